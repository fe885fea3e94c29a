"""What the roster and the weapon panel show."""

from companion.engine.display import RosterColumn, WeaponColumn, stat_column
from companion.engine.table import Table
from companion.games.farewell_to_arms.gear import UNCOUNTED, left_of
from companion.games.farewell_to_arms.schema import COVERS, Rules
from companion.games.farewell_to_arms.status import (
    FREE_ATTACKS,
    OMENS,
    ON_WATCH,
    SEARCHED,
    aim_of,
    in_hand,
    in_watch_phase,
    is_npc,
)
from companion.games.farewell_to_arms.weapons import ammo_cost, slow_change
from companion.model.fighter import Fighter, WeaponState
from companion.text import count_of


def _modifier_column(title: str, stat: str) -> RosterColumn:
    return RosterColumn(title, lambda table, fighter: f"{getattr(table.rules.stats(fighter), stat):+d}")


ROSTER_COLUMNS = (
    RosterColumn("Ammo", lambda _, fighter: "-" if is_npc(fighter) else fighter.ammo),
    stat_column("Arm", "armour"),
    RosterColumn("SHOCK", lambda _, fighter: fighter.shock or "-"),
    RosterColumn("Omens", lambda _, fighter: OMENS.get(fighter) or "-"),
    _modifier_column("Pre", "presence"),
    _modifier_column("Agi", "agility"),
    _modifier_column("Str", "strength"),
    _modifier_column("Tou", "toughness"),
    RosterColumn("Kit", lambda _, fighter: len(fighter.kit) or "-"),
)
WEAPON_COLUMNS = (
    WeaponColumn("Dmg", lambda table, _, weapon: table.rules.weapon(weapon).damage),
    WeaponColumn("Type", lambda table, _, weapon: table.rules.weapon(weapon).type),
)


def badges(table: Table[Rules], fighter: Fighter) -> list[str]:
    if not fighter.in_play:
        return ["searched"] if SEARCHED.get(fighter) else []
    words = []
    if free := FREE_ATTACKS.get(fighter):
        words.append(count_of(free, "free attack").removeprefix("1 "))
    if aim := aim_of(fighter):
        words.append(f"aim: {aim}")
    if cover := table.rules.stats(fighter).cover:
        words.append(f"{COVERS[cover]} cover".replace("partial", "part"))
    return words


def side_summary(table: Table[Rules], side: str) -> str:
    standing, turn = table.state.in_play(side), table.state.turn
    watching = sum(fighter.has(ON_WATCH) for fighter in standing)
    if turn is None or in_watch_phase(table):
        return f"{watching} On Watch" if watching else ""
    if turn.side != side or table.turn.time_is_up:
        return f"{len(standing)} standing"
    return f"{sum(any(table.turn.left(fighter).values()) for fighter in standing)} to act"


def weapon_badge(table: Table[Rules], fighter: Fighter, carried: WeaponState) -> str:
    marks = {
        "in hand": carried is in_hand(fighter),
        "wield first": slow_change(table, fighter, carried) is not None,
        "no Ammo": fighter.ammo < ammo_cost(table.rules, fighter, table.rules.weapon(carried)),
    }
    words = [words for words, holds in marks.items() if holds]
    if (left := left_of(table.rules, carried)) is not None:
        words.append(f"{table.rules.settings.supply_die if left == UNCOUNTED else left or 'none'} left")
    return ", ".join(words)


def weapon_notes(table: Table[Rules], carried: WeaponState) -> list[str]:
    weapon = table.rules.weapon(carried)
    glossary = table.rules.glossary
    keywords = ", ".join(map(glossary.label, glossary.of_weapon(weapon.keywords)))
    return [note for note in (keywords, weapon.effects, weapon.description) if note]
