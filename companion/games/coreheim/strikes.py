"""Plans a shot, blow or spell as a sequence: to hit, who is hit, to wound, to save, and the injury."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby

from msgspec.structs import replace

from companion.dice.amount import ONE, Amount
from companion.dice.pool import Pool, Wording
from companion.engine.attack import Plan
from companion.engine.effects import Effects
from companion.engine.modifier import Modifier
from companion.engine.sequence import Hit, Step, Wound, damage_of, plain_path, plan_hit
from companion.games.coreheim.armour import armour_against
from companion.games.coreheim.schema import SIDES, Rules
from companion.games.coreheim.warriors import is_down
from companion.games.coreheim.wounds import InjuryDie, plan_injury
from companion.model.fighter import Fighter
from companion.text import count_of, listing, possessive

CRITICAL = "critical"
Tags = frozenset[str]


class Wounding:
    """What a hit from one weapon does to one warrior."""

    def __init__(
        self,
        rules: Rules,
        effects: Effects,
        ap: int = 0,
        injury: int = 0,
        *,
        criticals: bool = True,
        saves: bool = True,
    ) -> None:
        assert effects.target
        self.victim = effects.target
        self.effects = effects
        self.injury: InjuryDie = plan_injury(rules, effects, injury)
        self.criticals = criticals
        self.rules, self._ap, self._saves = rules, ap, saves
        # Each kind of hit is planned once, for the panel, the odds and the dice alike.
        self.to_wound, self.wounds, self.whole = cache(self._hit), cache(self._wounds), cache(self._whole)
        name = self.victim.name
        wounding, saving = Wording("to wound", "wound", f"To wound {name}"), f"{possessive(name)} save"
        self.wound_step = Step("wound", wounding, effects, self._to_wound, in_order=True)
        self.save_step = Step(
            "save", Wording("to save", "save", saving), effects, self._to_save, saves=True, in_order=True
        )

    def _hit(self, tags: Tags) -> Hit | Wound:
        """A hit as it waits for the roll to wound, which most groups don't play."""
        return plan_hit([self.wound_step], lambda _: Wound(), tags)

    def _wounds(self, tags: Tags) -> tuple[int, Hit | Wound]:
        """How many wounds a hit is, and each of them as it waits for its save."""
        count = 1
        if CRITICAL in tags and self.criticals:
            count = max(1, self.effects.number("critical", self.rules.combat.critical_wounds))
        return count, plan_hit([self.save_step], lambda tags: Wound(damage_of(self.effects.tagged(tags))[0]), tags)

    def _whole(self, tags: Tags) -> Hit | Wound:
        """Both of those as one tree."""
        return grafted(self.to_wound(tags), self.wounds)

    def _to_wound(self, effects: Effects) -> Pool:
        pool = effects.pool("wound", Pool(SIDES, self.rules.settings.wound_roll or None))
        return replace(pool, certain=True) if pool.needs is None and pool.certain is None else pool

    def _to_save(self, effects: Effects) -> Pool:
        if not self._saves:
            return Pool(SIDES, None, certain=False)
        if (ap := max(0, effects.number("ap", self._ap))) > 0:
            ap = max(0, effects.number("extra-ap", ap))
        armour = armour_against(self.rules, effects)
        why = f"armour {armour}+, AP {ap}" if armour and ap else ""
        pool = effects.pool("save", Pool(SIDES, armour + ap if armour else None, why=why))
        if pool.certain is False and armour:
            return replace(pool, why=listing(each.source.name for each in effects.at("save") if each.effect.result))
        return pool if pool.chance else replace(pool, certain=False)


def grafted(tree: Hit | Wound, following: Callable[[Tags], tuple[int, Hit | Wound]]) -> Hit | Wound:
    """The tree, with whatever gets through it going on as that many of something more."""
    if isinstance(tree, Wound):
        return tree

    def onward(count: Amount, each: Hit | Wound) -> tuple[Amount, Hit | Wound]:
        if isinstance(each, Hit):
            return count, grafted(each, following)
        times, more = following(each.tags)
        return count.repeated(times), more

    branches = (
        (results, replace(branch, onward=tuple(onward(*each) for each in branch.onward)))
        for results, branch in tree.branches
    )
    return replace(tree, branches=tuple(branches))


@dataclass(eq=False)
class Strike:
    """One attack die. Dice that are alike share one of these."""

    target: Fighter
    effects: Effects
    to_hit: Hit  # it ends at the hit, and a `Wounding` takes it from there
    harms: list[Wounding]  # for the target or, in a melee where a hit lands at random, for each warrior in it
    whole: Hit | Wound  # from the roll to hit to the unsaved wounds, where it lands on the target

    @property
    def victims(self) -> list[Fighter]:
        return [harm.victim for harm in self.harms]

    def harm_to(self, victim: Fighter) -> Wounding | None:
        return next((harm for harm in self.harms if harm.victim is victim), None)


def plan_strike(effects: Effects, base: Pool, own: Sequence[Modifier], harms: list[Wounding]) -> Strike:
    """Every effect that could act is noted in `effects.shown` by the time that this returns."""
    assert effects.target
    step = Step("hit", Wording("to hit"), effects, lambda each: each.pool("hit", base, own))
    to_hit = plan_hit([step], lambda _: Wound())
    assert isinstance(to_hit, Hit)
    harm = next(harm for harm in harms if harm.victim is effects.target)
    if not harm.criticals:
        to_hit = _without_criticals(to_hit)
    return Strike(effects.target, effects, to_hit, harms, grafted(to_hit, lambda tags: (1, harm.whole(tags))))


def _without_criticals(to_hit: Hit) -> Hit:
    """A face that would have been critical isn't drawn or logged as one."""
    plain: set[int] = set()
    branches = []
    for results, branch in to_hit.branches:
        if any(CRITICAL in each.tags for _, each in branch.onward) and len(branch.rules) == 1:
            plain.update(result.face for result in results)
            onward = tuple((count, Wound(tags=each.tags - {CRITICAL})) for count, each in branch.onward)
            branch = replace(branch, onward=onward, rules=())
        branches.append((results, branch))
    return replace(to_hit, pool=replace(to_hit.pool, special=to_hit.pool.special - plain), branches=tuple(branches))


@dataclass(kw_only=True, eq=False, repr=False)
class StrikePlan(Plan):
    strikes: list[Strike]


def assign(targets: Sequence[Fighter], count: int) -> list[Fighter]:
    """A target for each strike. The last one named takes all that remain."""
    if not count:
        return []
    return [*targets, *(targets[-1] for _ in range(count - len(targets)))]


def assignment_refusal(targets: Sequence[Fighter], count: int, noun: str) -> str | None:
    if len(targets) in (1, count):
        return None
    return f"That is {len(targets)} names for {count_of(count, noun)}: give one name per {noun}, or one for all."


def distinct(warriors: Iterable[Fighter]) -> list[Fighter]:
    return list({warrior.id: warrior for warrior in warriors}.values())


def needs_in_words(strikes: Sequence[Strike], noun: str) -> str:
    """`2 shots, 9+`, or `1 shot at Rat, 9+; 1 shot at Ogre, 11+`."""
    return _in_words(strikes, noun, lambda strike: f", {strike.to_hit.pool}")


def crib(strikes: Sequence[Strike], noun: str) -> str:
    """Every number that real dice will need: `2 shots: hit 9+, save 11+, out on 9+`."""
    return _in_words(strikes, noun, lambda strike: f": {_chain(strike)}")


def _in_words(strikes: Sequence[Strike], noun: str, numbers: Callable[[Strike], str]) -> str:
    split = len(distinct(strike.target for strike in strikes)) > 1
    words = {strike: (f" at {strike.target.name}" if split else "") + numbers(strike) for strike in set(strikes)}
    runs = groupby(words[strike] for strike in strikes)
    return "; ".join(count_of(len(list(run)), noun) + text for text, run in runs) or f"no {noun}s"


def _chain(strike: Strike) -> str:
    pool = strike.to_hit.pool
    parts = ["hit without a roll" if pool.certain else f"hit {pool}"]
    for each in list(plain_path(strike.whole))[1:]:
        if isinstance(each, Wound):
            if each.damage != ONE:
                parts.append(f"damage {each.damage}")
        elif each.pool.dice_each:
            parts.append(f"{each.point} {each.pool}")
        elif each.point == "save":
            parts.append("saves without a roll" if each.pool.certain else "no save")
    harm = strike.harm_to(strike.target)
    if harm and not is_down(strike.target):
        parts.append(harm.injury.in_brief(harm.rules))
    elif harm and harm.injury.can_put_out:
        parts.append("a wound puts it out")
    return ", ".join(parts)


def modifiers_of(strikes: Sequence[Strike]) -> list[Modifier]:
    """Each once, and those to hit first. One that doesn't hold for all the targets says whom it is for."""
    names: dict[Modifier, dict[str, None]] = {}
    for strike in dict.fromkeys(strikes):
        for modifier in strike.effects.shown:
            names.setdefault(_plainly(modifier), {})[strike.target.name] = None
    targets = len(distinct(strike.target for strike in strikes))
    return [
        modifier._replace(reason=f"{modifier.reason} for {listing(whom)}") if len(whom) < targets else modifier
        for modifier, whom in sorted(names.items(), key=lambda each: bool(each[0].unit) or not each[0].amount)
    ]


def _plainly(modifier: Modifier) -> Modifier:
    """A lower save is a better one, so a shield's -2 would read as a penalty."""
    if modifier.unit != "armour" or not modifier.amount:
        return modifier
    return Modifier(0, f"{modifier.reason}: save {abs(modifier.amount)} {'better' if modifier.amount < 0 else 'worse'}")


def toughness(rules: Rules, target: Fighter) -> list[Modifier]:
    amount = rules.stats(target).t
    return [Modifier(amount, "Toughness")] if amount else []


def most_wounds(strikes: Sequence[Strike]) -> int:
    """The most that these strikes could do to any one of their targets."""
    totals: Counter[str] = Counter()
    for strike, count in Counter(strikes).items():
        totals[strike.target.id] += count * _most(strike.whole)
    return max(totals.values(), default=0)


def _most(tree: Hit | Wound) -> int:
    def highest(amount: Amount) -> int:
        return amount.result(sum(count * sides for count, sides in amount.dice))

    if isinstance(tree, Wound):
        return highest(tree.damage)
    return max(sum(highest(count) * _most(each) for count, each in branch.onward) for _, branch in tree.branches)
