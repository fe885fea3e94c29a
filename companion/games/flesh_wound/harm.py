"""What hits do to a fighter."""

from companion.engine.table import Table
from companion.games.flesh_wound.schema import Rules
from companion.model.fighter import Fighter
from companion.text import count_of


def damage_per_hit(table: Table[Rules], victim: Fighter, damage: int) -> int:
    return max(0, damage - table.rules.stats(victim).armour)


def health_left(table: Table[Rules], fighter: Fighter) -> int:
    return table.game.health(table, fighter).left


def strike(table: Table[Rules], victim: Fighter, damage: int, hits: int = 1) -> int:
    """Returns the damage dealt."""
    if not hits:
        return 0
    armour = table.rules.stats(victim).armour
    dealt = hits * damage_per_hit(table, victim, damage)
    why = f"{count_of(hits, 'hit')} of Damage {damage}" + (f" less armour {armour}" if armour else "")
    if dealt:
        table.hurt(victim, dealt, why)
        table.game.reassess(table, victim)
    else:
        table.log.note(f"{victim.name} is unhurt ({why})")
    return dealt


def harm_summary(hits: int, damage: int) -> str:
    return (count_of(hits, "hit") if hits else "miss") + (f", {damage} damage" if hits or damage else "")
