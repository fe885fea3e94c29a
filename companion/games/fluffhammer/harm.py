"""What hits do to a unit: wounds, saves and casualties."""

from dataclasses import dataclass
from fractions import Fraction

from companion.asks import Procedure
from companion.dice.distribution import Distribution
from companion.engine.table import Table
from companion.games.fluffhammer.rolls import Need, chance_of, rated, roll_pool, to_wound
from companion.games.fluffhammer.schema import Rules
from companion.games.fluffhammer.units import is_vehicle
from companion.model.fighter import Fighter
from companion.text import count_of


@dataclass(frozen=True)
class Impact:
    """What each hit of one weapon does to one unit."""

    victim: Fighter
    health: int
    wound: Need | None
    wound_reason: str
    save: Need | None = None
    save_reason: str = ""
    vehicle: bool = False
    outright: bool = False

    @property
    def chance(self) -> Fraction:
        """That a hit wounds and isn't saved."""
        return chance_of(self.wound) * (1 - chance_of(self.save))

    @property
    def explanation(self) -> str:
        verb = "penetrate" if self.vehicle else "wound"
        if not chance_of(self.wound):
            return f"Can't {verb}: {self.wound_reason}"
        wound = f"{self.wound_reason} {verb}s on {self.wound}" + " and kills outright" * self.outright
        if self.vehicle:
            return wound
        return f"{wound}; {self.save_reason}" + (f" saves on {self.save}" if self.save else ", so no save")

    def added(self, dealt: int, wounds: int) -> int:
        """The damage in all, once these unsaved wounds follow what has been dealt."""
        if not (self.outright and wounds):
            return dealt + wounds
        taken = min(self.victim.damage, self.health - 1)
        return ((taken + dealt) // self.health + wounds) * self.health - taken


def impact_on(rules: Rules, victim: Fighter, strength: int, pen: int, cover: int = 0) -> Impact:
    stats = rules.stats(victim)
    if is_vehicle(rules, victim):
        reason = f"d6 + S {strength} against AV {stats.av}"
        return Impact(victim, stats.health, Need(max(1, stats.av - strength)), reason, vehicle=True)
    armour = f"armour {stats.armour}" + (f" less Pen {pen}" if pen else "") if stats.armour else "no armour"
    saves = [
        (rated(rules, stats.armour - pen), armour),
        (Need(int(stats.invulnerable)) if stats.invulnerable else None, "invulnerable"),
        (Need(cover) if cover else None, "cover"),
    ]
    save, save_reason = max(saves, key=lambda each: chance_of(each[0]))
    wound, reason = to_wound(rules, strength, stats.t), f"S {strength} against T {stats.t}"
    outright = stats.health > 1 and strength >= rules.harm.outright_multiple * stats.t
    return Impact(victim, stats.health, wound, reason, save, save_reason, outright=outright)


def health_left(rules: Rules, unit: Fighter) -> int:
    return max(0, unit.models * rules.stats(unit).health - unit.damage)


def chance_of_wiping_out(rules: Rules, unit: Fighter, damage: Distribution[int]) -> Fraction:
    left = max(1, health_left(rules, unit))
    return damage.chance(lambda dealt: dealt >= left)


def strike(table: Table[Rules], attacker: Fighter, impact: Impact, hits: int) -> Procedure[None]:
    """Wound dice, saves and their re-rolls, and then the casualties."""
    if not hits:
        return
    victim = impact.victim
    table.log.modifier(impact.explanation)
    if impact.wound is None:
        return
    purpose, noun = ("to penetrate", "penetration") if impact.vehicle else ("to wound", "wound")
    wounds = yield from roll_pool(table, hits, impact.wound, purpose, noun, attacker)
    if impact.save:
        wounds -= yield from roll_pool(table, wounds, impact.save, "to save", "save", victim)
    why = count_of(wounds, f"unsaved {noun}" if impact.save else noun) + ", killing outright" * impact.outright
    take_wounds(table, victim, impact.added(0, wounds), why)


def take_wounds(table: Table[Rules], unit: Fighter, amount: int, why: str = "") -> None:
    """Wounds go on one model until it falls."""
    if not unit.models:
        return
    fallen, rest = divmod(unit.damage + amount, table.rules.stats(unit).health)
    if fallen:
        table.lose_models(unit, fallen, why)
    if unit.models:
        table.hurt(unit, rest - unit.damage, "the next model" if fallen else why)


def heal(table: Table[Rules], unit: Fighter, amount: int) -> None:
    """Healing is for the wounded model. Only a unit that is wiped out gets one back."""
    if amount and not unit.models and not unit.dead:
        table.log.change(f"{unit.name}: models", 0, 1)
        unit.models, unit.damage = 1, table.rules.stats(unit).health
    elif amount > unit.damage and unit.models < unit.full_models:
        table.log.note("Fallen models don't heal: to bring some back, set models")
    table.mend(unit, amount)
    reassess(table, unit)


def reassess(table: Table[Rules], unit: Fighter) -> None:
    take_wounds(table, unit, 0, "no health left")
    if unit.models:
        table.bring_back(unit)
    else:
        unit.damage = 0
        table.put_out(unit, "no models left")


class Toll:
    """What one attack has cost the units that it struck."""

    def __init__(self, table: Table[Rules]) -> None:
        self._table = table
        self._before: dict[str, tuple[Fighter, int, int]] = {}

    def watch(self, unit: Fighter) -> None:
        self._before.setdefault(unit.id, (unit, unit.models, health_left(self._table.rules, unit)))

    def summary(self, hits: int) -> str:
        slain, damage, out = 0, 0, []
        for unit, models, health in self._before.values():
            if models and not unit.models:
                out.append(f"{unit.name} is out")
            if unit.full_models > 1 and unit.models < models:
                slain += models - unit.models
            else:
                damage += health - health_left(self._table.rules, unit)
        harm = [f"{slain} slain"] * bool(slain) + [f"{damage} damage"] * bool(damage)
        return ", ".join([count_of(hits, "hit"), *(harm or ["no harm"]), *out]) if hits else "miss"
