"""One moment of play as a ruleset's expressions see it, with the effects that are at work in it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from companion import limits
from companion.dice.amount import Amount
from companion.dice.pool import NO_FACES, Pool
from companion.engine.effects import Effects
from companion.engine.modifier import Modifier
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.custom import trackers
from companion.games.custom.language import Roll, Step
from companion.games.custom.schema import WEAPON_KEY, Rules, Weapon
from companion.games.custom.values import Dice, RollNeeded
from companion.model.fighter import Fighter, WeaponState
from companion.rulebook.acting import Acting, effects_of
from companion.rulebook.effects import Faces, as_name
from companion.rulebook.expression import Expression, Lookup, Value, as_amount
from companion.rulebook.readings import as_value, read_fighter
from companion.text import keyword, stat_title

T = TypeVar("T")


class Cast(NamedTuple):
    """Who and what a scene is about. Outside an attack, the fighter in question is the attacker."""

    attacker: Fighter
    target: Fighter | None = None
    carried: WeaponState | None = None
    facts: Mapping[str, object] = {}  # the plain names, options and symbols
    verb: str = ""  # `shoot` or `fight`
    about_target: bool = False  # results fall on the target, which is then the bearer

    @property
    def bearer(self) -> Fighter:
        return self.target if self.about_target and self.target else self.attacker

    def knowing(self, facts: Mapping[str, object]) -> "Cast":
        return self._replace(facts={**self.facts, **facts})


class Scene(Effects):
    """It remembers what it has read, so make a new one once the table has changed."""

    rules: Rules

    def __init__(self, table: Table[Rules], cast: Cast, tags: frozenset[str] = frozenset()) -> None:
        self.table, self.cast = table, cast
        self.attack = table.rules.attacks.get(cast.verb)
        self._steps = {step.key: step for step in self.attack.chain} if self.attack else {}
        self._stats: dict[str, Any] = {}
        self._pools: dict[str, Pool] = {}
        self._twins = {tags: self}
        self._under_way: set[str] = set()
        turn = table.state.turn
        facts = {"round": turn.round if turn else 0, **cast.facts}
        super().__init__(table.rules, cast.attacker, cast.target, cast.carried, facts)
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
        return super().at(point) if point in self._by_point and not self._is_skipped(point) else []

    def note(self, *modifiers: Modifier | str) -> None:
        # A tagged hit's own numbers would read as if they held for every hit. The dice log gives them with its roll.
        if not self.tags:
            super().note(*modifiers)

    def note_effect(self, acting: Acting, words: str) -> None:
        rule = self.rules.glossary.traits.get(acting.source.key)
        if rule and rule.text and (acting.effect.natural or self.tags):
            words = rule.text  # it says in one phrase what several effects do between them
        elif symbols := [name for _, each in acting.effect.expressions() for name in each.names & self.rules.symbols]:
            words = f"by the {symbols[0].partition('.')[0].replace('_', ' ')} dice"
        super().note_effect(acting, words)

    # Working out the ruleset's own expressions

    def holds(self, when: Expression | None) -> bool:
        return when is None or bool(self._work_out(when, Expression.number))

    def whole(self, expression: Expression) -> int:
        return self._work_out(expression, Expression.whole)

    def rolled(self, expression: Expression) -> Amount:
        return self._work_out(expression, Expression.amount)

    def _work_out(
        self, expression: Expression, how: Callable[[Expression, Lookup], T], read: Lookup | None = None
    ) -> T:
        try:
            return how(expression, read or self.read)
        except InputError as error:
            if str(error)[0].islower() and not str(error).startswith("traits."):
                raise InputError(f'In the ruleset, "{expression}" {error}') from None
            raise

    def read(self, name: str) -> Value:
        """A distance that isn't measured yet reads as 0."""
        if name == "distance":
            return as_value(self._facts.get(name)) or 0
        return self._read(self.cast.bearer, name)

    # Names

    def _read(self, bearer: Fighter | None, name: str) -> Value:
        group, _, rest = name.partition(".")
        if group in ("attacker", "target", "bearer"):
            fighter = {"attacker": self.attacker, "target": self.target, "bearer": bearer}[group]
            return self._of_fighter(fighter, rest) if fighter else 0
        if group == "weapon":
            return self._of_carried(rest)
        if group == "side":
            return self._of_side((bearer or self.attacker).side, rest)
        if rest == "needs" and keyword(group) in self._steps:
            pool = self._unless_circular(name, lambda: self.step_pool(keyword(group)))
            return (pool.needs or 0) if pool and pool.dice_each else 0
        if group == "hit" and name not in self._facts:
            return int(keyword(rest) in self.tags)
        if name == "band":
            return self._band
        if counter := self._counter(name, "table"):
            return self.table.state.pools.get(counter, 0)
        return super()._read(bearer, name)

    def _counter(self, name: str, owner: str) -> str | None:
        counters = self.rules.counters.items()
        return next((key for key, counter in counters if counter.owner == owner and as_name(key) == name), None)

    def stats_of(self, fighter: Fighter) -> Any:
        if fighter.id not in self._stats:
            self._stats[fighter.id] = self.rules.stats(fighter)
        return self._stats[fighter.id]

    def _of_fighter(self, fighter: Fighter, name: str) -> Value:
        stats = self.stats_of(fighter)
        if name == "remaining":
            if fighter.full_models > 1:
                return Fraction(fighter.models, fighter.full_models)
            return Fraction(max(0, stats.health - fighter.damage), stats.health)
        if name == "has_turn":
            return int(self.table.state.turn is not None and self.table.state.turn.side == fighter.side)
        if name.startswith("carrying."):
            trait, glossary = keyword(name.removeprefix("carrying.")), self.rules.glossary
            having = [each for each in fighter.weapons if glossary.has(self.rules.weapon(each).traits, trait)]
            return min(fighter.models, sum(map(fighter.carrying, having)))
        return read_fighter(fighter, stats, self._of["attacker" if fighter is self.attacker else "target"], name)

    def _of_side(self, side: str, name: str) -> Value:
        if counter := self._counter(name, "side"):
            return self.table.purse(side).get(counter, 0)
        fielded = [fighter for fighter in self.table.state.of_side(side) if fighter.fielded]
        if name == "size":
            return len(fielded)
        if name == "out":
            return sum(fighter.out for fighter in fielded)
        return sum(fighter.in_play and fighter.has(keyword(name)) for fighter in fielded)

    @property
    def weapon(self) -> Weapon | None:
        return self.rules.weapon(self.carried) if self.carried else None

    @property
    def _band(self) -> int:
        distance = self._facts.get("distance")
        bands = self.weapon.bands if self.weapon else []
        return 1 + sum(distance > end for end in bands) if isinstance(distance, int | float) else 1

    def _of_carried(self, name: str) -> Value:
        carried = self.carried
        if name == "carriers":
            return as_value(self._facts.get("carriers")) or (self.attacker.carrying(carried) if carried else 0)
        if name == "range" or name in self.rules.WEAPON_KEYS:
            return self._adjusted(name, as_value(self._as_written(name)) or 0)
        if carried and name == "used":
            return int(0 < self.attacker.carrying(carried) <= trackers.USED_BY.get(carried))
        if carried and name in trackers.WEAPON_NAMES:
            return int(carried.state == name)
        return super()._read(None, f"weapon.{name}")

    def _as_written(self, name: str) -> object:
        """Without a weapon, a key has its default."""
        weapon = self.weapon
        if name == "range":
            return (weapon.bands or [limits.NUMBER])[-1] if weapon and weapon.ranged else 0
        stat = self.rules.WEAPON_KEYS[name]
        value = getattr(weapon, name) if weapon else stat.default or 0
        if isinstance(value, list):
            return value[min(self._band, len(value)) - 1]
        if not weapon and stat.kind in ("roll", "dice"):
            return RollNeeded.parse(value) if stat.kind == "roll" else Dice.parse(value)
        return value

    def _adjusted(self, name: str, value: Value) -> Value:
        """A weapon's key, with the effects on it. `damage` and a step's key are points of their own."""
        point = keyword(name)
        if point not in self._by_point or self._points[point].help != WEAPON_KEY:
            return value
        if self._points[point].rolled:
            adjusted = self._unless_circular(name, lambda: plain_amount(self.amount(point, as_amount(value))))
            return value if adjusted is None else adjusted
        number = self._unless_circular(name, lambda: self.number(point, as_amount(value).plus))
        return value if number is None else number

    def _unless_circular(self, name: str, work_out: Callable[[], T]) -> T | None:
        """An effect on a number that reads the same number gets it as it is written."""
        if name in self._under_way:
            return None
        self._under_way.add(name)
        try:
            return work_out()
        finally:
            self._under_way.remove(name)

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

    def _step_pool(self, step: Step) -> Pool:
        goes_on = Pool(self.rules.die_of(step).sides, None, certain=not step.stops_on_a_pass)
        if self._is_skipped(step.key):
            return goes_on
        assert self.attack
        first_hit = "hit" if "hit" in self._steps else self.attack.hit_step
        mod = as_amount(self.read("mod")).plus if step.key == first_hit else 0
        pool = self.roll_pool(step, step.key, [Modifier(mod, "from the players", "to hit", "mod")] if mod else [])
        failed_by_effect = any(each.effect.result for each in self.at(step.key))
        return pool if step.has_number or pool.needs is not None or failed_by_effect else goes_on

    def roll_pool(self, roll: Roll, point: str, own: list[Modifier]) -> Pool:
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

    def _plain_pool(self, roll: Roll, needs: int | None, why: str) -> Pool:
        die = self.rules.die_of(roll)

        def faces(listed: Faces | None) -> frozenset[int]:
            return listed.on(die.sides, self.read) if listed else NO_FACES

        always, never = faces(roll.always.passes), faces(roll.always.fails)
        return Pool(die.sides, needs, roll.under, always, never, added=die.count, why=why)

    def _needs(self, roll: Roll) -> tuple[int | None, str]:
        """The number to reach and, for a ladder, what it compared."""
        if roll.needs:
            return self._number_needed(roll.needs), ""
        compared: dict[str, Value] = {}

        def read(name: str) -> Value:
            compared[name] = self.read(name)
            return compared[name]

        for rung in roll.ladder:
            if rung.when is None or self._work_out(rung.when, Expression.number, read):
                why = " vs ".join(f"{_titles([name])} {value}" for name, value in compared.items())
                return self._number_needed(rung.needs), why
        return None, ""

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


def plain_amount(amount: Amount) -> Value:
    """An amount that effects have changed, in a form that can be added to and multiplied."""
    if not amount.dice:
        return amount.result(0)
    if amount.scale != 1 or amount.most is not None or amount.least:
        raise InputError(f"A weapon's dice ({amount}) can only be added to or set: put `times` or a bound on `dice`.")
    return Amount(amount.plus + amount.shift, amount.dice)


def _titles(names: Iterable[str]) -> str:
    return ", ".join(stat_title(name.rpartition(".")[2]) for name in sorted(names))
