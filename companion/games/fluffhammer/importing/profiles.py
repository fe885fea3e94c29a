"""Converts the profile of an ordinary 40k model into stats."""

import re
from collections.abc import Iterator
from typing import Any

from companion.engine.army_list import StatLine
from companion.errors import InputError
from companion.games.fluffhammer.importing.lines import cells, is_vehicle
from companion.games.fluffhammer.importing.squads import Squad
from companion.games.fluffhammer.schema import Rules
from companion.rulebook.checking import stat_keys
from companion.text import fold, shorten

_NONE = ("", "-", "–", "—", "n/a")
_WARGEAR_SAVE = re.compile(r"(?:([2-6])\+{1,2}|\+([2-6])) (inv|armou?r save)")
_MODEL = {"ws": "ws", "bs": "bs", "s": "s", "t": "t", "health": "w", "i": "i", "a": "a", "ld": "ld"}
_VEHICLE = {"ws": "ws", "bs": "bs", "s": "s", "health": "hp", "i": "i", "a": "a", "av": "front"}


def convert_profile(rules: Rules, line: StatLine, problems: list[str]) -> dict[str, Any]:
    values, vehicle = cells(line), is_vehicle(line)
    stats: dict[str, Any] = {}
    for stat, key in (_VEHICLE if vehicle else _MODEL).items():
        spelled = values.get(key, "")
        number = re.match(r"[0-9]{1,3}(?![0-9]|\s*[dD][0-9])", spelled)
        try:
            stats[stat] = stat_keys(Rules)[stat].read(number[0] if number else "0" if fold(spelled) in _NONE else "?")
        except InputError:
            stats[stat] = getattr(rules.defaults, stat)
            problems.append(f'{line.name} has {key.upper()} "{shorten(spelled)}", which is read as {stats[stat]}.')
        else:
            if number and spelled[number.end() :].strip("* "):
                problems.append(f'{line.name} has {key.upper()} "{shorten(spelled)}", which is read as {number[0]}.')
    if vehicle:
        if any(values.get(facing, values["front"]) != values["front"] for facing in ("side", "rear")):
            problems.append(f"{line.name} has only its front armour, {stats['av']}, as its av.")
        return stats | {"armour": 0, "invulnerable": 0, "traits": ["vehicle"]}
    monstrous = re.search(r"monstrous|gargantuan|\bf?mc\b", fold(values.get("type", "")))
    return stats | _saves(rules, line, problems) | {"av": 0, "traits": ["monstrous"] if monstrous else []}


def unapplied_saves(rules: Rules, squad: Squad, stats: dict[str, Any]) -> Iterator[str]:
    """Wargear gives its saves in prose, often for one model or on conditions, so the players decide."""
    if stats["av"]:
        return
    for line in squad.wargear:
        better: dict[str, int] = {}
        for before, after, kind in _WARGEAR_SAVE.findall(fold(" ".join(line.values.values()))):
            needs = before or after
            if kind.startswith("inv"):
                if int(needs) < (stats["invulnerable"] or 7):
                    better.setdefault("invulnerable", int(needs))
            elif (armour := rules.conversion.armour.get(needs, 0)) > stats["armour"]:
                better.setdefault("armour", armour)
        if better:
            values = " ".join(f"{stat}={value}" for stat, value in better.items())
            yield f"{squad.name}: its profile lacks the save of its {line.name}. If that counts, set {values}."


def _saves(rules: Rules, line: StatLine, problems: list[str]) -> dict[str, int]:
    """`3+`, `3+/4++`, `-/5+` or `5++`: a second save, or one with two plus signs, is invulnerable."""
    values = cells(line)
    spelled = fold(values.get("save", ""))
    found = re.fullmatch(r"(?:([2-6])\+?|[-–—])?\*?(?:(?:^|[ /(,]+)([2-6])(?:\+{1,2}|\+? ?inv?\w*)\*?\)?)?", spelled)
    if not found and spelled not in _NONE:
        found = re.match(r"([2-6])\+()", spelled)
        read_as = f"{found[1]}+" if found else "no save"
        problems.append(f'{line.name} has the save "{shorten(spelled)}", which is read as {read_as}.')
    armour, second = found.groups("") if found else ("", "")
    listed = re.match(r"[2-6]", values.get("invulnerable", ""))
    return {"armour": rules.conversion.armour.get(armour, 0), "invulnerable": int(listed[0] if listed else second or 0)}
