"""Writes fighters as a sheet that imports back to the same fighters."""

import csv
import io
from typing import Any

from companion.engine.game import game_at
from companion.engine.table import Table
from companion.errors import InputError
from companion.exchange.rosters.cells import guarded, joined
from companion.exchange.rosters.csv_rows import STATUSES
from companion.exchange.rosters.joining import lasting_trackers
from companion.model.campaign import Campaign
from companion.model.fighter import Condition, Fighter, Value, WeaponState
from companion.rulebook.checking import stat_keys
from companion.text import slug

NOTHING = "none"


def exported_fighters(table: Table[Any], side: str | None) -> list[Fighter]:
    fighters = table.state.of_side(side) if side else list(table.state.fighters.values())
    if not fighters:
        raise InputError(f"{table.state.name} has no fighters to export: add some first.")
    return fighters


def file_name(state: Campaign, side: str | None) -> str:
    return f"{slug(state.name, 'campaign')}-{slug(side or '', 'roster')}.csv"


def roster_csv(table: Table[Any], fighters: list[Fighter]) -> str:
    rows = [_sheet(table, fighter) | _extras(table, fighter) for fighter in fighters]
    always = _sheet(table, fighters[0])
    headers = [header for header in rows[0] if header in always or any(row[header] != "" for row in rows)]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(headers)
    writer.writerows([_cell(row[header]) for header in headers] for row in rows)
    return text.getvalue()


def for_spreadsheets(text: str) -> bytes:
    """Excel takes a file for UTF-8 only where it starts with a byte-order mark."""
    return text.encode("utf-8-sig")


def weapon_entry(fighter: Fighter, weapon: WeaponState, word: str) -> str:
    """The weapon as a profile would list it, by this key or name."""
    if weapon.carriers is None:
        return word
    return f"{word}*{max(1, min(weapon.carriers, fighter.full_models))}"


def _portable(key: str, name: str) -> str:
    """The key, unless it leaves out letters of the name: another campaign may then use it for something else."""
    return key if name.isascii() or slug(name) == key else name


def _cell(value: Value) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return guarded(value) if isinstance(value, str) else str(value)


def _sheet(table: Table[Any], fighter: Fighter) -> dict[str, Value]:
    profile = table.rules.profiles.get(fighter.profile, {})
    weapons = [
        weapon_entry(fighter, weapon, _portable(weapon.kind, table.rules.weapon(weapon).name))
        for weapon in fighter.weapons
        if weapon.carriers != 0
    ]
    return {
        "name": fighter.name,
        "side": fighter.side,
        "profile": _portable(fighter.profile, profile.get("name", "")),
        **{stat: fighter.stats.get(stat, "") for stat in stat_keys(table.game.schema)},
        # An empty cell would bring back the profile's own.
        "weapons": joined(weapons) or (NOTHING if profile.get("weapons") else ""),
        "traits": joined(fighter.traits) or (NOTHING if profile.get("traits") else ""),
    }


def _condition(condition: Condition) -> str:
    """`limp`, `limp (3)` with its rounds, or `limp (level 2) (3)`."""
    text = condition.name
    if condition.level > 1:
        text += f" (level {condition.level})"
    return f"{text} ({condition.rounds})" if condition.rounds else text


def _extras(table: Table[Any], fighter: Fighter) -> dict[str, Value]:
    """Columns that are written only where somebody has something in them."""
    profile, counters = table.rules.profiles.get(fighter.profile, {}), table.game.counters
    is_unit = "models" in counters or max(fighter.full_models, profile.get("models", 1)) > 1
    conditions = (_condition(each) for each in fighter.conditions if each.lasting)
    return {
        "models": fighter.full_models if is_unit else "",
        "ammo": fighter.ammo if "ammo" in counters or fighter.ammo or profile.get("ammo") else "",
        "kit": joined(fighter.kit),
        # A number is written even at 0, since a new recruit may start with more.
        **{
            each.key: each.get(fighter) if type(each.default) is int else fighter.lasting.get(each.key, "")
            for each in lasting_trackers(game_at(table))
        },
        "damage taken": fighter.damage or "",
        "shock taken": fighter.shock or "",
        "models left": fighter.models if fighter.models < fighter.full_models else "",
        "conditions": joined(conditions),
        "status": joined(status for status in STATUSES if getattr(fighter, status)),
    }
