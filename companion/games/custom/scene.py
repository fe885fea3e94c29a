"""One moment of play, with the ruleset's modifiers among its effects, and the rolls that they make."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from msgspec.structs import replace

from companion.dice.pool import NO_FACES, Pool
from companion.engine.modifier import Modifier
from companion.engine.table import Table
from companion.games.custom.language import ModifierRule, RollRule, StepRule
from companion.games.custom.reading import Cast, Reading
from companion.games.custom.schema import Rules
from companion.games.custom.wording import words_of
from companion.model.fighter import Fighter
from companion.rulebook.acting import Acting, effects_of
from companion.rulebook.effects import Effect, Faces, as_name
from companion.rulebook.expression import Expression, Value, as_amount
from companion.text import keyword, stat_title


class Scene(Reading):
    def __init__(self, table: Table[Rules], cast: Cast, tags: frozenset[str] = frozenset()) -> None:
        self.attack = table.rules.attacks.get(cast.verb)
        self._steps = {step.key: step for step in self.attack.chain} if self.attack else {}
        self._pools: dict[str, Pool] = {}
        self._acting: dict[str, list[Acting]] = {}
        self._twins = {tags: self}
        super().__init__(table, cast)
        self.tags = tags
        if self.attack and "hit" not in self._steps:
            self.join_points(self.attack.hit_step, "hit")

    def join_points(self, point: str, other: str) -> None:
        """The effects at the other point act at this one too."""
        if point != other:
            self._by_point.setdefault(point, []).extend(self._by_point.get(other, []))

    @property
    def names_read(self) -> set[str]:
        """By any effect that is at work here."""
        effects = (each.effect for acting in self._by_point.values() for each in acting)
        return {name for effect in effects for _, expression in effect.expressions() for name in expression.names}

    def _all(self) -> Iterator[Acting]:
        sources = self.rules.modifier_sources
        own = [*sources[""], *sources[self.cast.verb]] if self.cast.verb else sources[""]
        yield from effects_of(own, partial(self._read, self.cast.bearer), lambda effect: True)
        yield from super()._all()

    def tagged(self, tags: frozenset[str]) -> "Scene":
        if tags not in self._twins:
            twin = self._twins[tags] = Scene(self.table, self.cast, tags)
            twin.shown, twin._twins, twin._stats = self.shown, self._twins, self._stats
        return self._twins[tags]

    def at(self, point: str) -> list[Acting]:
        if point in self._acting:
            return self._acting[point]
        acting = super().at(point) if point in self._by_point and not self._is_skipped(point) else []
        if not self._under_way:
            self._acting[point] = acting
        return acting

    def note(self, *modifiers: Modifier | str) -> None:
        # A tagged hit's own numbers would read as if they held for every hit. The dice log gives them with its roll.
        if not self.tags:
            super().note(*modifiers)

    def note_effect(self, acting: Acting, words: str) -> None:
        rule = self.rules.glossary.traits.get(acting.source.key)
        if isinstance(acting.effect, ModifierRule) and (acting.effect.natural or self.tags):
            return  # it is part of every attack, and the dice log names it when a die sets it off
        if rule and rule.text and any(map(_waits_for_a_face, rule.effects)):
            # Its text says in one phrase what several effects do between them.
            words = re.sub(r"\bX\b", str(acting.source.rating), rule.text)
        elif symbols := [name for _, each in acting.effect.expressions() for name in each.names & self.rules.symbols]:
            words = f"by the {symbols[0].partition('.')[0].replace('_', ' ')} dice"
        super().note_effect(acting, words)

    def _read(self, bearer: Fighter | None, name: str) -> Value:
        group, _, rest = name.partition(".")
        if rest == "needs" and keyword(group) in self._steps:
            pool = self._unless_circular(name, lambda: self.step_pool(keyword(group)))
            return (pool.needs or 0) if pool and pool.dice_each else 0
        return super()._read(bearer, name)

    # Rolls

    def _is_skipped(self, point: str) -> bool:
        step = self._steps.get(point)
        if step is None or step.when is None:
            return False
        return not self._unless_circular(f"{point}.when", lambda: self.holds(step.when))

    def step_pool(self, key: str) -> Pool:
        if key not in self._pools:
            self._pools[key] = self._step_pool(self._steps[key])
        return self._pools[key]

    def _step_pool(self, step: StepRule) -> Pool:
        goes_on = Pool(self.rules.die_of(step).sides, None, certain=not step.stops_on_a_pass)
        if self._is_skipped(step.key):
            return goes_on
        assert self.attack
        first_hit = "hit" if "hit" in self._steps else self.attack.hit_step
        mod = as_amount(self.read("mod")).plus if step.key == first_hit else 0
        pool = self.roll_pool(step, step.key, [Modifier(mod, "from the players", "to hit", "mod")] if mod else [])
        failed_by_effect = any(each.effect.result for each in self.at(step.key))
        return pool if step.has_number or pool.needs is not None or failed_by_effect else goes_on

    def roll_pool(self, roll: RollRule, point: str, own: list[Modifier]) -> Pool:
        """The roll with all its modifiers and effects. One that can't succeed, or can't fail, takes no dice."""
        needs, why = self._needs(roll)
        base = self._plain_pool(roll, needs, why)
        pool = self.pool(point, base, own, (roll.cap[0], roll.cap[1]) if roll.cap else None)
        if pool.needs is None:
            pool = replace(pool, always=pool.always - base.always)
        if roll.instead and pool.certain is None and (other := self._number_needed(roll.instead)):
            unmodified = self._plain_pool(roll, other, _titles(roll.instead.names) or "instead")
            unmodified = replace(unmodified, reroll=pool.reroll, keep=pool.keep, added=pool.added)
            pool = max(pool, unmodified, key=lambda each: each.chance)
        if pool.certain is None and pool.chance in (0, 1) and not self.on_faces(point, pool.needs):
            return replace(pool, certain=bool(pool.chance))
        return pool

    def _plain_pool(self, roll: RollRule, needs: int | None, why: str) -> Pool:
        die = self.rules.die_of(roll)

        def faces(listed: Faces | None) -> frozenset[int]:
            return listed.on(die.sides, self.read) if listed else NO_FACES

        always, never = faces(roll.always.passes), faces(roll.always.fails)
        return Pool(die.sides, needs, roll.under, always, never, added=die.count, why=why)

    def _needs(self, roll: RollRule) -> tuple[int | None, str]:
        """The number to reach and, for a ladder, what it compared."""
        if roll.needs:
            return self._number_needed(roll.needs), ""
        compared: dict[str, Value] = {}

        def read(name: str) -> Value:
            compared[name] = self.read(name)
            return compared[name]

        for rung in roll.ladder:
            if rung.when is None or self._work_out(rung.when, Expression.number, read):
                return self._number_needed(rung.needs), self._comparison(compared)
        return None, ""

    def _comparison(self, compared: dict[str, Value]) -> str:
        """`Strength 4 vs Toughness 3, cover`: an option is named only where it is chosen."""
        options = {as_name(key): option for key, option in self.attack.options.items()} if self.attack else {}
        flags = [name for name in compared if name in options and options[name].most == 1]
        numbers = " vs ".join(f"{_titles([name])} {value}" for name, value in compared.items() if name not in flags)
        return ", ".join(filter(None, [numbers, *(words_of(name) for name in flags if compared[name])]))

    def _number_needed(self, expression: Expression) -> int | None:
        """None where there is no roll: a name, a number or an `if` gives 0, or a sum reads a `roll` of 0."""
        lacking = False

        def read(name: str) -> Value:
            nonlocal lacking
            value = self.read(name)
            group, _, key = name.partition(".")
            stat = (self.rules.WEAPON_KEYS if group == "weapon" else self.rules.STATS).get(key)
            lacking |= stat is not None and stat.kind == "roll" and not value
            return value

        number = self._work_out(expression, Expression.whole, read)
        if " if " in str(expression) or expression.names <= {str(expression)}:
            return number or None
        return None if lacking else number


def _waits_for_a_face(effect: Effect) -> bool:
    """By itself, or by the tag that an earlier face gave."""
    return bool(effect.natural) or any(
        name.startswith("hit.") for _, each in effect.expressions() for name in each.names
    )


def _titles(names: Iterable[str]) -> str:
    return ", ".join(stat_title(name.rpartition(".")[2]) for name in sorted(names))
