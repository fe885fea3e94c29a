"""What wounds do to a unit: casualties, healing, and the count of both."""

from companion.engine.allocation import Models
from companion.engine.table import Table
from companion.games.fluffhammer.joining import characters_in
from companion.games.fluffhammer.schema import Rules
from companion.model.fighter import Fighter
from companion.text import count_of


def models_of(rules: Rules, unit: Fighter) -> Models:
    return Models(unit.models, rules.stats(unit).health, unit.damage)


def health_left(rules: Rules, unit: Fighter) -> int:
    return max(0, models_of(rules, unit).all_health - unit.damage)


def take_wounds(table: Table[Rules], unit: Fighter, amount: int, why: str = "") -> None:
    """Wounds go on one model until it falls. Those that the unit can't take go on a character that is with it."""
    if not unit.models:
        return
    characters, spare = characters_in(table.state, unit), amount - health_left(table.rules, unit)
    fallen, rest = divmod(unit.damage + amount, table.rules.stats(unit).health)
    if fallen:
        table.lose_models(unit, fallen, why)
    if unit.models:
        table.hurt(unit, rest - unit.damage, "the next model" if fallen else why)
    for character in characters:
        if (taken := min(spare, health_left(table.rules, character))) > 0:
            take_wounds(table, character, taken, f"hit last, after {unit.name}")
            spare -= taken


def reassess(table: Table[Rules], unit: Fighter) -> None:
    take_wounds(table, unit, 0, "no health left")
    if unit.models:
        table.bring_back(unit)
    else:
        unit.damage = 0
        table.put_out(unit, "no models left")


class Casualties:
    """What one attack has cost the units that it struck."""

    def __init__(self, table: Table[Rules]) -> None:
        self._table = table
        self._before: dict[str, tuple[Fighter, int, int]] = {}

    def watch(self, unit: Fighter) -> None:
        for each in (unit, *characters_in(self._table.state, unit)):
            self._before.setdefault(each.id, (each, each.models, health_left(self._table.rules, each)))

    def summary(self, hits: int, noun: str = "hit") -> str:
        slain, damage, out = 0, 0, []
        for unit, models, health in self._before.values():
            if models and not unit.models:
                out.append(f"{unit.does('is')} out")
            if unit.full_models > 1 and unit.models < models:
                slain += models - unit.models
            else:
                damage += health - health_left(self._table.rules, unit)
        harm = [f"{count} {what}" for count, what in ((slain, "slain"), (damage, "damage")) if count]
        return ", ".join([count_of(hits, noun), *(harm or ["no harm"]), *out]) if hits else "miss"
