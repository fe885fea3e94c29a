"""Tells what kind of roster a file is by what it holds, and reads it."""

import re
from pathlib import Path
from typing import Any

from companion import limits
from companion.engine.army_list import ArmyList
from companion.engine.game import game_at
from companion.engine.table import Table
from companion.errors import InputError
from companion.exchange.rosters.battlescribe import is_json, read_army_list
from companion.exchange.rosters.joining import Roster
from companion.exchange.rosters.other_formats import refuse_by_start
from companion.games import game_for, schema_for
from companion.rulebook import files
from companion.rulebook.document import build
from companion.text import decode, listing, printable, read_bytes, shorten

_XML = re.compile(r"\s*<(?:\?xml|!|(?:\w+:)?(?:roster|catalogue|gameSystem)\b)", re.IGNORECASE)
_TOML = re.compile(r"""(?:\s|#.*)*+(?:["']?(?!sep\b)[\w.-]+["']?[ \t]*=|\[\[?[\w. -]+\]\]?[ \t]*(?:#.*)?\n)""", re.I)
_OUR_KEYS = re.compile(r"""^[ \t]*(?:["']?(?:format|game|extends)["']?[ \t]*=|\[\[fighters\]\])""", re.I | re.M)
HEAD_BYTES = 20_000


def source_name(path: Path) -> str:
    return shorten(path.name, limits.NAME_LENGTH)


def read_roster(table: Table[Any], path: Path) -> Roster:
    """Reads the whole file and changes nothing."""
    data, source = read_bytes(path, limits.ROSTER_BYTES), source_name(path)
    head = decode(data[:HEAD_BYTES])
    refuse_by_start(data[:HEAD_BYTES], head, source)
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")) or _XML.match(head) or is_json(head):
        return _read_army_list(table, data, source)
    # Any two signs will do, so that a damaged warband is still told what is wrong with it as a warband.
    if sum(map(bool, (_TOML.match(head), _OUR_KEYS.search(head), path.suffix.lower() == ".toml"))) >= 2:
        from companion.exchange.rosters.warband import read_warband

        return read_warband(table, data, source)
    from companion.exchange.rosters.csv_import import read_csv

    return read_csv(table, data, source)


def _read_army_list(table: Table[Any], data: bytes, source: str) -> Roster:
    army = read_army_list(data, source)
    if refusal := game_at(table).army_list_refusal(table.rules, army):
        raise InputError(f"{refusal} {_who_takes(army)}".strip())
    converted = table.game.convert_army_list(table, army)
    if not converted.recruits:
        raise InputError(f"{source} holds no models with stats: add units to it in BattleScribe, and save it again.")
    name = shorten(" ".join(army.name.split()), limits.NAME_LENGTH)
    notes = [f"The list's notes: {shorten(army.notes, 1000)}"] if army.notes else []
    return Roster(converted.recruits, converted.weapons, converted.problems, converted.guesses, name=name, notes=notes)


def _who_takes(army: ArmyList) -> str:
    """Reads every installed ruleset, so it is only for a list that has been refused."""
    takers = []
    for path in files.installed():
        ruleset = files.load(path, schema_for)
        if not ruleset.faults:
            game = game_for(ruleset.document)
            if game.army_list_refusal(build(ruleset.document, game.schema), army) is None:
                takers.append(printable(f"{ruleset.id} ({ruleset.name})"))
    return f"The ruleset {listing(takers, 'or', 4)} takes it: import it into a campaign of that game." if takers else ""
