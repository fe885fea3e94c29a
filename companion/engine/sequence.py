"""An attack as a chain of rolls, with every effect worked out. `sequence_dice` rolls it and `sequence_odds` folds it.

A game lists its `Step`s and says what a wound is. `plan_hit` follows one attack die through them, and gives a frozen
tree: a `Hit` waits at one step, and each result of its roll leads to more hits at the next, or in the end to `Wound`s.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from companion import limits
from companion.dice.amount import ONE, Amount
from companion.dice.pool import CheckResult, Pool, Wording
from companion.engine.effects import Effects
from companion.errors import InputError
from companion.model.fighter import Fighter
from companion.rulebook.acting import Acting
from companion.text import keyword

# unit: what one model can't absorb goes on to the next. model: it is lost. outright: any damage kills one model.
Spread = Literal["unit", "model", "outright"]


class Step(NamedTuple):
    point: str
    wording: Wording
    effects: Effects
    pool: Callable[[Effects], Pool]  # is given `effects` with one hit's tags, and calls their `pool`
    saves: bool = False  # the target rolls it, and a pass stops the hit
    in_order: bool = False  # hits that need different numbers are still one roll
    no_roll: str = ""  # what the log says where no die is rolled: "No save". Nothing if left out
    by: Fighter | None = None  # who rolls it, where that isn't as `saves` says
    counted: frozenset[str] = frozenset()  # tags whose dice are counted, even those that don't go on

    @property
    def roller(self) -> Fighter:
        if self.by:
            return self.by
        return self.effects.target if self.saves and self.effects.target else self.effects.attacker


class Wound(Struct, frozen=True, cache_hash=True):
    """A hit that nothing has stopped."""

    damage: Amount = ONE
    spread: Spread = "unit"
    shrug: Pool | None = None  # rolled for each point of damage, which a pass ignores
    tags: frozenset[str] = frozenset()


class Branch(Struct, frozen=True):
    """What follows from one result of a roll."""

    onward: "tuple[tuple[Amount, Hit | Wound], ...]" = ()  # how many of what
    rules: tuple[str, ...] = ()  # the names of those that its natural face set off
    marks: tuple[tuple[str, int, str], ...] = ()  # for the target: a condition, its level and the rule
    backfires: int = 0
    counted: frozenset[str] = frozenset()  # those of the step's counted tags that this die is given


class Hit(Struct, frozen=True, cache_hash=True):
    """An attack die that has got as far as the step `point`."""

    point: str
    pool: Pool
    branches: tuple[tuple[frozenset[CheckResult], Branch], ...]  # between them, every result that the pool can give
    tags: frozenset[str] = frozenset()

    def after(self, result: CheckResult) -> Branch:
        return next(branch for results, branch in self.branches if result in results)


def plan_hit(
    steps: Sequence[Step], wound: Callable[[frozenset[str]], Wound], tags: frozenset[str] = frozenset()
) -> Hit | Wound:
    """One attack die from the first of these steps on. `wound` is given the tags of a hit that gets through them."""
    planned: dict[tuple[int, frozenset[str]], Hit | Wound] = {}

    def at(place: int, tags: frozenset[str]) -> Hit | Wound:
        if (place, tags) not in planned:
            if len(planned) > limits.KINDS_OF_HIT:
                raise InputError("These effects tag hits in too many ways to work out: use fewer tags.")
            if place == len(steps):
                planned[place, tags] = replace(wound(tags), tags=tags)
            else:
                planned[place, tags] = _hit(steps[place], tags, lambda more: at(place + 1, more))
        return planned[place, tags]

    return at(0, tags)


def _hit(step: Step, tags: frozenset[str], following: Callable[[frozenset[str]], Hit | Wound]) -> Hit:
    effects = step.effects.tagged(tags)
    pool = step.pool(effects)
    on_any = [each for each in effects.at(step.point) if each.effect.extra_hits or each.effect.hits or each.effect.tag]
    on_faces = [] if not pool.dice_each else effects.on_faces(step.point, pool.needs)
    waiting = [(each, each.faces("natural", pool.sides)) for each in on_faces if each.effect.verbs() != ["result"]]
    for each in (*on_any, *on_faces):
        for words in _hits_in_words(each):
            effects.note_effect(each, words)
    alike: dict[tuple[bool, tuple[Acting, ...]], list[CheckResult]] = {}
    for result in sorted(pool.results().weights):
        set_off = tuple(each for each, faces in waiting if result.face in faces)
        alike.setdefault((result.passed != step.saves, set_off), []).append(result)
    branches = [
        (frozenset(results), _counting(step, _branch(goes_on, on_any, set_off, tags, following), on_any, set_off))
        for (goes_on, set_off), results in alike.items()
    ]
    special = {result.face for results, branch in branches if branch.rules for result in results}
    return Hit(step.point, replace(pool, special=frozenset(special)), tuple(branches), tags)


def _branch(
    goes_on: bool,
    on_any: Sequence[Acting],
    set_off: Sequence[Acting],
    tags: frozenset[str],
    following: Callable[[frozenset[str]], Hit | Wound],
) -> Branch:
    backfiring = [each for each in set_off if each.effect.backfire]
    backfires = sum(max(0, each.whole("backfire")) for each in backfiring)
    if not goes_on:
        return Branch(rules=_names(backfiring), backfires=backfires)
    acting = [*on_any, *set_off]
    copies, extra = ONE, Amount()
    for each in acting:
        if each.effect.hits:
            copies = _product(copies, each.amount("hits"))
        if each.effect.extra_hits:
            extra += each.amount("extra_hits")
    onward = [(copies, following(tags | {keyword(each.effect.tag) for each in acting if each.effect.tag}))]
    if extra.dice or extra.result(0):
        # An extra hit is an ordinary one, so only what happens to every hit happens to it.
        for each in on_any:
            if each.effect.hits:
                extra = _product(extra, each.amount("hits"))
        onward.append((extra, following(tags | {keyword(each.effect.tag) for each in on_any if each.effect.tag})))
    marks = tuple(condition_given(each) for each in set_off if each.effect.mark)
    return Branch(tuple(onward), _names(set_off), marks, backfires)


def _counting(step: Step, branch: Branch, on_any: Sequence[Acting], set_off: Sequence[Acting]) -> Branch:
    if not step.counted:
        return branch
    by_face = [each for each in set_off if keyword(each.effect.tag) in step.counted]
    tagging = [*on_any, *by_face] if branch.onward else by_face
    counted = step.counted & {keyword(each.effect.tag) for each in tagging}
    return replace(branch, rules=tuple(dict.fromkeys([*branch.rules, *_names(by_face)])), counted=counted)


def condition_given(acting: Acting) -> tuple[str, int, str]:
    """The condition that an effect marks, its level, and the rule's name."""
    return keyword(acting.effect.mark), max(1, acting.whole("level")) if acting.effect.level else 1, acting.source.name


def _names(acting: Sequence[Acting]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each.source.name for each in acting))


def _product(first: Amount, second: Amount) -> Amount:
    if first.dice and second.dice:
        raise InputError(f"Two effects each roll for a number of hits ({first} and {second}): make one a plain number.")
    return first.repeated(second.result(0)) if first.dice else second.repeated(first.result(0))


def _hits_in_words(acting: Acting) -> Iterator[str]:
    if acting.effect.hits:
        yield f"each counts as {acting.amount('hits')}"
    if acting.effect.extra_hits:
        yield f"each adds {acting.amount('extra_hits')}"


def plain_path(first: Hit | Wound) -> Iterator[Hit | Wound]:
    """The way of a hit that shows no special face, or else of the first that goes on at all."""
    here: Hit | Wound | None = first
    while here is not None:
        yield here
        if isinstance(here, Wound):
            return
        going_on = sorted((branch for _, branch in here.branches if branch.onward), key=lambda each: bool(each.rules))
        here = going_on[0].onward[0][1] if going_on else None


def chain_in_words(steps: Sequence[Step], first: Hit | Wound) -> str:
    """Every number that real dice will need: `hit 5+, wound 4+, save 3+`."""
    by_point = {step.point: step for step in steps}
    parts = []
    for each in plain_path(first):
        if isinstance(each, Wound):
            if each.damage != ONE:
                parts.append(f"damage {each.damage}")
            if each.shrug:
                parts.append(f"ignore {each.shrug}")
        elif each.pool.dice_each:
            wording = by_point[each.point].wording
            parts.append(f"{wording.noun or wording.label} {each.pool}")
        elif by_point[each.point].no_roll and not each.pool.certain:
            parts.append(by_point[each.point].no_roll.lower())
    return ", ".join(parts)


def damage_of(effects: Effects, base: Amount = ONE, spread: Spread = "unit") -> tuple[Amount, Spread]:
    """What the effects on `damage` make of one wound. Of several spreads, the target's has the last word."""
    for each in effects.at("damage"):
        if each.effect.spread and each.effect.spread != spread:
            was, spread = spread, each.effect.spread
            words = {
                "unit": "no outright kill" if was == "outright" else "damage spills over",
                "model": "damage stays on one model",
                "outright": "kills outright",
            }
            effects.note_effect(each, words[spread])
    return effects.amount("damage", base), spread
