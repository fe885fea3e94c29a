"""Tells the kinds of profile in an ordinary 40k list apart."""

import re

from companion.engine.army_list import StatLine
from companion.text import fold

_SYNONYMS = {
    "sv": "save",
    "armoursave": "save",
    "armorsave": "save",
    "strength": "s",
    "str": "s",
    "toughness": "t",
    "wounds": "w",
    "initiative": "i",
    "attacks": "a",
    "leadership": "ld",
    "weaponskill": "ws",
    "ballisticskill": "bs",
    "f": "front",
    "fa": "front",
    "frontarmour": "front",
    "armourfront": "front",
    "hullpoints": "hp",
    "unittype": "type",
    "armourpenetration": "ap",
    "weapontype": "type",
    "invulnerablesave": "invulnerable",
    "inv": "invulnerable",
    "move": "m",
    "movement": "m",
}
_CHARACTER = re.compile(r"character|\bch\b", re.IGNORECASE)


def cells(line: StatLine) -> dict[str, str]:
    """Its values, each under one spelling of its key."""
    spelled = ((re.sub(r"[^a-z]", "", fold(key)), value) for key, value in line.values.items())
    return {_SYNONYMS.get(key, key): value for key, value in spelled}


def is_vehicle(line: StatLine) -> bool:
    keys = cells(line).keys()
    return "front" in keys and bool(keys & {"bs", "hp"})


def is_model(line: StatLine) -> bool:
    keys = cells(line).keys()
    return is_vehicle(line) or (keys >= {"t", "w"} and bool(keys & {"ws", "bs", "save"}))


def is_weapon(line: StatLine) -> bool:
    return not is_model(line) and cells(line).keys() >= {"range", "s", "ap"}


def is_character(line: StatLine) -> bool:
    return bool(_CHARACTER.search(cells(line).get("type", "")))


def type_without_character(line: StatLine) -> str:
    return _CHARACTER.sub("", cells(line).get("type", ""))
