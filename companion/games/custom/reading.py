"""What a ruleset's expressions read at one moment of play."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

from companion import limits
from companion.dice.amount import Amount
from companion.engine.effects import Effects
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.custom import trackers
from companion.games.custom.schema import WEAPON_KEY, Rules, Weapon
from companion.games.custom.values import DiceValue, RollNeeded
from companion.model.fighter import Fighter, WeaponState
from companion.rulebook.dotted_names import as_value, read_fighter
from companion.rulebook.effects import as_name
from companion.rulebook.expression import Expression, Lookup, Value, as_amount
from companion.text import keyword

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


class Reading(Effects):
    """It remembers what it has read, so make a new one once the table has changed."""

    rules: Rules

    def __init__(self, table: Table[Rules], cast: Cast) -> None:
        self.table, self.cast = table, cast
        self._stats: dict[str, Any] = {}
        self._under_way: set[str] = set()
        turn = table.state.turn
        facts = {"round": turn.round if turn else 0, **cast.facts}
        super().__init__(table.rules, cast.attacker, cast.target, cast.carried, facts)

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
        if name == "moved" and fighter is self.attacker and self.cast.verb == "shoot":
            return int(trackers.has_moved(self.table, fighter))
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
            return RollNeeded.parse(value) if stat.kind == "roll" else DiceValue.parse(value)
        return value

    def _adjusted(self, name: str, value: Value) -> Value:
        """A weapon's key, with the effects on it. `damage` and a step's key are points of their own."""
        point = keyword(name)
        if point not in self._by_point or self._points[point].help != WEAPON_KEY:
            return value
        if self._points[point].rolled:
            adjusted = self._unless_circular(name, lambda: _plain_amount(self.amount(point, as_amount(value))))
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


def _plain_amount(amount: Amount) -> Value:
    """An amount that effects have changed, in a form that can be added to and multiplied."""
    if not amount.dice:
        return amount.result(0)
    if amount.scale != 1 or amount.most is not None or amount.least:
        raise InputError(f"A weapon's dice ({amount}) can only be added to or set: put `times` or a bound on `dice`.")
    return Amount(amount.plus + amount.shift, amount.dice)
