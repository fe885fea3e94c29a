"""What the roster and the weapons panel show."""

from companion.engine.display import RosterColumn, WeaponColumn, stat_column
from companion.engine.table import Table
from companion.engine.units import models_left
from companion.games.fluffhammer import units
from companion.games.fluffhammer.joining import unit_of
from companion.games.fluffhammer.schema import Rules
from companion.model.fighter import Fighter, WeaponState


def _toughness(table: Table[Rules], unit: Fighter) -> str:
    stats = table.rules.stats(unit)
    return f"AV{stats.av}" if units.is_vehicle(table.rules, unit) else str(stats.t)


def _armour(table: Table[Rules], unit: Fighter) -> str:
    stats = table.rules.stats(unit)
    if units.is_vehicle(table.rules, unit):
        return "-"
    return f"{stats.armour}/{stats.invulnerable}+" if stats.invulnerable else str(stats.armour)


def _range(table: Table[Rules], unit: Fighter, carried: WeaponState) -> str:
    reach = table.rules.weapon(carried).range
    return reach if isinstance(reach, str) else table.rules.distance(reach)


def _strength(table: Table[Rules], unit: Fighter, carried: WeaponState) -> int:
    return table.rules.weapon(carried).strength.of(table.rules.stats(unit).s, table.rules.harm.most_strength)


def _modes(table: Table[Rules], unit: Fighter, carried: WeaponState) -> str:
    return "/".join(mode.label for mode in table.rules.weapon(carried).fire_modes)


ROSTER_COLUMNS = (
    stat_column("BS", "bs"),
    RosterColumn("T", _toughness),
    RosterColumn("Arm", _armour),
    stat_column("W", "health"),
    stat_column("WS", "ws", phases=("assault",)),
    stat_column("S", "s", phases=("assault",)),
    stat_column("A", "a", phases=("assault",)),
    stat_column("I", "i"),
    stat_column("Ld", "ld"),
)
WEAPON_COLUMNS = (
    WeaponColumn("Rng", _range),
    WeaponColumn("S", _strength),
    WeaponColumn("Pen", lambda table, _, carried: table.rules.weapon(carried).pen),
    WeaponColumn("Fire", _modes),
)


def badges(table: Table[Rules], unit: Fighter) -> list[str]:
    if not unit.in_play:
        return []
    health = table.rules.stats(unit).health
    # What it did in its own turn is stale in the enemy's, except that a big target moved.
    own_turn = table.state.turn is None or table.state.turn.side == unit.side
    joined = unit_of(table.state, unit)
    shown = (
        (joined, "joined"),
        (joined, joined.name if joined else ""),  # apart, so that a narrow roster keeps the first word
        (unit.full_models > 1 and unit.damage, f"one at {health - unit.damage}/{health}"),
        (own_turn and units.RAN.get(unit), "ran"),
        (own_turn and units.FIRED_SINGLE.get(unit) and not unit.has(units.BRACED), "no charge"),
        (units.MOVED.get(unit) and (own_turn or units.bulk(table.rules, unit)), "moved"),
    )
    return [badge for holds, badge in shown if holds]


def weapon_badge(table: Table[Rules], unit: Fighter, carried: WeaponState) -> str:
    carrying = units.carriers(table.rules, unit, carried)
    words = [f"×{carrying}"] if unit.full_models > 1 else []
    if (loaded := units.loaded(carried, carrying)) < carrying:
        words.append(f"{loaded} unspent")
    turn = table.state.turn
    if turn and turn.side == unit.side and carrying and table.rules.weapon(carried).ranged:
        free = units.yet_to_fire(table, unit, carried, carrying)
        if free < loaded:
            words.append(f"{free} to fire" if free else "done")
    return " ".join(words)


def side_summary(table: Table[Rules], side: str) -> str:
    return models_left([unit for unit in table.state.of_side(side) if unit.fielded])
