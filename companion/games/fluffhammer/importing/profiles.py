"""Converts the profile of an ordinary 40k model into stats."""

import re

from companion.engine.army_list import Guess, is_dash
from companion.engine.list_names import without_brackets
from companion.errors import InputError
from companion.games.fluffhammer.importing.squads import Member, Squad
from companion.games.fluffhammer.importing.stat_lines import cells
from companion.games.fluffhammer.schema import Rules
from companion.rulebook.checking import stat_keys
from companion.text import fold, possessive, shorten

_MODEL = {"ws": "ws", "bs": "bs", "s": "s", "t": "t", "health": "w", "i": "i", "a": "a", "ld": "ld"}
_VEHICLE = {"ws": "ws", "bs": "bs", "s": "s", "health": "hp", "i": "i", "a": "a", "av": "front"}
_NEVER_ZERO = ("t", "health", "av")
_ONLY_OF_WALKERS = ("ws", "s", "i", "a")
_USUAL_VEHICLE = {"health": 3, "av": 10}
_SAVES = re.compile(
    r"(?:\+?([2-6])\+?|[-–—])?\*?(?:(?:^|[ /(,]+)([2-6])(?:\+{1,2}|\+? ?inv?\w*|(?<=/.))\*?\)?|/[-–—])?"
)


def convert_profile(rules: Rules, member: Member, squad: Squad, remarks: list[str]) -> None:
    """Fills in the member's stats."""
    values = cells(member.line)
    if not values:
        member.stats = {stat: getattr(rules.defaults, stat) for stat in stat_keys(Rules)} | {"traits": []}
        return
    for stat, key in (_VEHICLE if member.is_vehicle else _MODEL).items():
        member.stats[stat] = _stat(rules, member, squad, stat, key)
    if member.is_vehicle:
        if any(values.get(facing, values["front"]) != values["front"] for facing in ("side", "rear")):
            remarks.append(f"{member.name} has only its front armour, {member.stats['av']}, as its av.")
        member.stats |= {"armour": 0, "invulnerable": 0, "traits": ["vehicle"]}
        return
    monstrous = re.search(r"monst(?:rous|er)|gargantuan|\b[fg]?mc\b", fold(values.get("type", "")))
    member.stats |= _saves(rules, member, squad) | {"av": 0, "traits": ["monstrous"] if monstrous else []}


def _stat(rules: Rules, member: Member, squad: Squad, stat: str, key: str) -> int:
    """A dash is the list's own 0. A blank is a slip, and takes the value of another model in the squad."""
    spelled = cells(member.line).get(key, "")
    if member.is_vehicle and stat in _ONLY_OF_WALKERS and not spelled:
        return 0
    if is_dash(spelled) and stat not in _NEVER_ZERO:
        return 0
    value, source = _number(stat, spelled), ""
    if value is not None and spelled.strip("* ").isdecimal():
        return value
    if value is None:
        lender, lent = _borrowed(member, squad, key)
        value = _number(stat, lent)
        source = "" if value is None else f"{possessive(without_brackets(lender))} "
    if value is None:
        value = getattr(rules.defaults, stat)
        value = _USUAL_VEHICLE.get(stat, value) if member.is_vehicle else value
    listed = f'{key.upper()} "{shorten(spelled, 20)}"' if spelled else f"a blank {key.upper()}"
    member.guesses.append(Guess(f"{member.name} has {listed}, which is read as {source}{value}.", stat))
    return value


def _number(stat: str, spelled: str) -> int | None:
    found = re.match(r"[0-9]{1,3}(?![0-9]|\s*[dD][0-9])", spelled)
    try:
        number = int(stat_keys(Rules)[stat].read(found[0])) if found else None
    except InputError:
        return None
    return None if number == 0 and stat in _NEVER_ZERO else number


def _borrowed(member: Member, squad: Squad, key: str) -> tuple[str, str]:
    """The name and value of the likest model that has this value."""
    others = [each for each in squad.members if each is not member and each.is_vehicle == member.is_vehicle]
    others.sort(key=lambda each: -len(cells(each.line).items() & cells(member.line).items()))
    return next(((each.name, value) for each in others if (value := cells(each.line).get(key))), ("", ""))


def _saves(rules: Rules, member: Member, squad: Squad) -> dict[str, int]:
    """`3+`, `3+/4++`, `2+/4`, `-/5+` or `5++`: a second save, or one with two plus signs, is invulnerable."""
    values = cells(member.line)
    spelled = fold(values.get("save", ""))
    found = _SAVES.fullmatch(re.sub(r" ?/ ?", "/", spelled)) if spelled else None
    armour, second = found.groups("") if found else ("", "")
    if not found and not is_dash(spelled):
        first = re.match(r"[2-6]", spelled or _borrowed(member, squad, "save")[1])
        armour = first[0] if first else ""
        listed = f'the save "{shorten(spelled, 20)}"' if spelled else "a blank save"
        read_as = f"{armour}+" if armour else "none"
        member.guesses.append(Guess(f"{member.name} has {listed}, which is read as {read_as}.", "armour"))
    apart = re.match(r"[2-6]", values.get("invulnerable", ""))
    return {"armour": rules.conversion.armour.get(armour, 0), "invulnerable": int(apart[0] if apart else second or 0)}
