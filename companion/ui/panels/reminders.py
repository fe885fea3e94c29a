"""What the players must apply to an attack themselves."""

from collections.abc import Iterable
from typing import Any

from companion.engine.table import Table
from companion.model.fighter import Fighter, WeaponState
from companion.ui.kit.line import Line, clip


def reminder_lines(
    table: Table[Any], attacker: Fighter, weapons: Iterable[WeaponState], targets: Iterable[Fighter], width: int
) -> list[Line]:
    """One line that names each trait or condition in this attack that changes no die."""
    rules, glossary = table.rules, table.rules.glossary
    own = [*glossary.of_weapon(t for each in weapons for t in rules.weapon(each).traits), *rules.sources(attacker)]
    names = [source.name for source in own if not glossary.is_applied(source)]
    for target in targets:
        names += [f"target's {source.name}" for source in rules.sources(target) if not glossary.is_applied(source)]
    return [Line(clip(f"Reminder: {', '.join(dict.fromkeys(names))}", width), "dim")] if names else []
