"""What the Roster and Weapons panels show."""

from companion.engine.display import RosterColumn, WeaponColumn, stat_column
from companion.engine.table import Table
from companion.games.coreheim import warriors
from companion.games.coreheim.armour import save_in_words
from companion.games.coreheim.recovery import number_out, rout_test_due
from companion.games.coreheim.schema import Rules
from companion.model.fighter import Fighter, WeaponState
from companion.rulebook.values import shown_stat
from companion.text import count_of, signed, title
from companion.warbands.members import rating


def _reach(table: Table[Rules], warrior: Fighter, carried: WeaponState) -> str:
    reach = table.rules.weapon(carried).range
    return "" if isinstance(reach, str) else table.rules.distance(reach)


def _shots(table: Table[Rules], warrior: Fighter, carried: WeaponState) -> int | str:
    weapon = table.rules.weapon(carried)
    return weapon.shots if weapon.ranged and weapon.shots > 1 else ""


ROSTER_COLUMNS = (
    RosterColumn("BS", lambda table, warrior: f"{bs}+" if (bs := table.rules.stats(warrior).bs) else "-"),
    stat_column("WS", "ws", "+", phases=("combat",)),
    RosterColumn("Sv", save_in_words),
    RosterColumn("T", lambda table, warrior: signed(table.rules.stats(warrior).t) or 0),
    stat_column("M", "m", phases=("charge", "movement")),
    stat_column("A", "a", phases=("combat",)),
    stat_column("I", "i", "+"),
    stat_column("Ld", "ld", "+"),
    RosterColumn("XP", lambda table, warrior: warriors.XP.get(warrior)),
)
WEAPON_COLUMNS = (
    WeaponColumn("Range", _reach),
    WeaponColumn("Hit", lambda table, _, weapon: signed(table.rules.weapon(weapon).to_hit)),
    WeaponColumn("AP", lambda table, _, weapon: table.rules.weapon(weapon).ap or ""),
    WeaponColumn("Shots", _shots),
)


def stat_line(table: Table[Rules], warrior: Fighter) -> dict[str, str]:
    """In the lists' order, and with what a shield adds to the save."""
    stats = table.rules.stats(warrior)
    values = {"M": stats.m, "A": stats.a, "W": stats.health, "T": stats.t}
    values |= {"WS": stats.ws, "BS": stats.bs, "I": stats.i, "Ld": stats.ld}
    return {name: shown_stat(value) for name, value in values.items()} | {"Save": save_in_words(table, warrior)}


def badges(table: Table[Rules], warrior: Fighter) -> list[str]:
    if warrior.dead:
        return []
    turn = table.state.turn
    shown = _this_turn(table, warrior) if warrior.in_play and (turn is None or turn.side == warrior.side) else []
    if warrior.in_play and table.state.has_withdrawn(warrior.side):
        shown = ["fled"]
    if advances := warriors.ADVANCES.get(warrior):
        shown.append(f"{count_of(advances, 'advance')} due")
    if misses := warriors.MISSES.get(warrior):
        shown.append(f"misses {count_of(misses, 'battle')}")
    if warriors.is_hero(warrior):
        shown.append("leader" if warriors.is_leader(warrior) else "hero")
    return shown


def done(table: Table[Rules], warrior: Fighter) -> list[str]:
    own = _this_turn(table, warrior) if warriors.is_its_turn(table, warrior) else []
    return [*own, "fought"] if warrior.spent.get("fight") else own


def _this_turn(table: Table[Rules], warrior: Fighter) -> list[str]:
    inches, charged, cast = warriors.MOVED.get(warrior), warriors.CHARGED.get(warrior), warriors.HAS_CAST.get(warrior)
    deeds = {
        "stood up": warriors.STOOD_UP.get(warrior),
        "charged": charged,
        "failed charge": warriors.FAILED_CHARGE.get(warrior),
        f"moved {table.rules.distance(inches)}": inches and not charged,
        "moved": warriors.MOVED_UNMEASURED.get(warrior) and not inches,
        "fell": warriors.FELL.get(warrior),
        "cast": cast,
        "fired": warrior.spent.get("shoot") and not cast,
    }
    return [word for word, holds in deeds.items() if holds]


def side_summary(table: Table[Rules], side: str) -> str:
    parts = [f"rating {rating(table, side)}"]
    if table.state.has_withdrawn(side):
        parts.insert(0, "routed")
    elif table.in_battle:
        if rout_test_due(table, side):
            parts.insert(0, "rout tests")
        if out := number_out(table, side):
            parts.insert(0, f"{out} out")
    return ", ".join(parts)


def weapon_notes(table: Table[Rules], warrior: Fighter, carried: WeaponState) -> list[str]:
    """The weapon's traits, and its bearer's skills that work with it."""
    rules, weapon = table.rules, table.rules.weapon(carried)
    fitting = {
        "quick-shot": weapon.ranged and (not weapon.has("single-shot") or rules.is_kind(carried.kind, "pistol")),
        "crack-shot": weapon.ranged,
        "yeoman": rules.is_kind(carried.kind, "bow"),
        "gunslinger": rules.is_kind(carried.kind, "pistol"),
    }
    skills = [title(skill).title() for skill in warrior.traits if fitting.get(skill)]
    traits = map(rules.glossary.label, rules.glossary.of_weapon(weapon.traits))
    return [", ".join(dict.fromkeys([*traits, *skills]))]
