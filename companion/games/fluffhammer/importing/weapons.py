"""Converts the profile of an ordinary 40k weapon."""

import math
import re
from dataclasses import dataclass, field
from typing import Any

from companion.engine.army_list import is_dash
from companion.errors import InputError
from companion.games.fluffhammer.importing.special_rules import rules_in_name, weapon_rule
from companion.games.fluffhammer.importing.squads import Gear
from companion.games.fluffhammer.importing.stat_lines import cells
from companion.games.fluffhammer.schema import Rules
from companion.rulebook.checking import weapon_keys
from companion.rulebook.values import Trait
from companion.text import fold, keyword, shorten

_MODES = {"assault": "burst", "pistol": "burst", "heavy": "braced", "ordnance": "braced", "ordinance": "braced"}
_MODES |= {"primary weapon": "braced", "primary": "braced", "destroyer": "braced", "grenade": "burst"}
_DICE = r"([0-9]?) ?d([36])(?: ?\+ ?([0-9]{1,2}))?"
_FIRE_TYPE = re.compile(
    rf"(?P<type>{'|'.join(_MODES)}|rapid[ -]?fire) ?(?P<shots>{_DICE}|[0-9]{{1,2}}|x\b)?\*?(?:[ /]+(?P<rest>.*))?"
)
_SALVO = re.compile(r"salvo ?([1-9][0-9]?) ?/ ?([1-9][0-9]?)")
_INCHES = re.compile(r"(?:<=? ?|up to |([0-9]{1,3})\W* ?(?:-|–|to) ?)?([0-9]{1,4}) ?(?:[\"”]|''|′′|in)?\*?")
_UNLIMITED_RANGE = 240  # inches: across any table
_WOUNDS_ON_A_FIXED_ROLL = ("sniper", "poisoned", "fleshbane")


class Unconvertible(Exception):
    """Its text says what is wrong with the weapon."""


class NotAWeapon(Unconvertible):
    """Wargear with a weapon's profile, which nobody will miss."""


@dataclass
class Converted:
    name: str
    values: dict[str, Any] = field(default_factory=dict)  # as a ruleset has them
    guesses: dict[str, str] = field(default_factory=dict)  # by the key of the value
    remarks: list[str] = field(default_factory=list)

    def guess(self, key: str, what: str, spelled: str, read_as: object) -> None:
        listed = f'{what} "{shorten(spelled, 30)}"' if spelled else f"a blank {what}"
        self.guesses[key] = f"{listed} is read as {read_as}."


def convert_weapon(rules: Rules, gear: Gear) -> Converted:
    weapon, listed = Converted(gear.line.name), cells(gear.line)
    reach, kind = fold(listed["range"]), listed.get("type", "")
    parts = re.split(r"[,;](?![^(]*\))", f"{kind}, {listed.get('specialrules', '')}")
    words = [word for part in parts if not is_dash(word := part.strip()) and word]
    fire = next((found for word in words if (found := _fire_type(fold(word)))), None)
    words = [word for word in words if fold(word) not in ("melee", fire[0] if fire else "")]
    if fire and fire.re is _FIRE_TYPE and fire["rest"] and not fire["rest"].isdecimal():
        words.append(fire["rest"])
    traits = _traits(rules, weapon, words, gear)
    if re.match(r"template|hellstorm|flame|torrent", reach):
        weapon.values |= {"range": "template", "modes": ["spray"]}
    elif reach in ("", "melee") or is_dash(reach):
        # Grenades and bombs are listed like melee weapons, but aren't what a model fights with.
        thrown = re.search(r"(grenade|bomb)s?\b", fold(weapon.name))
        if listed["s"].isdecimal() and (thrown or "melee" not in fold(f"{kind} {reach}")):
            reason = "it has no range, and isn't a weapon that a model fights with"
            raise NotAWeapon(reason) if thrown else Unconvertible(reason)
        weapon.values["range"] = "melee"
    else:
        weapon.values["range"] = _range(weapon, listed["range"])
        _add_modes(rules, weapon, fire, kind)
    weapon.values |= {
        "strength": _strength(rules, weapon, listed["s"], traits),
        "pen": _pen(rules, weapon, listed["ap"]),
    }
    if traits:
        weapon.values["traits"] = [str(trait) for trait in traits]
    return weapon


def _fire_type(word: str) -> re.Match[str] | None:
    return _SALVO.fullmatch(word) or _FIRE_TYPE.fullmatch(word)


def _average(spelled: str) -> int | None:
    """Of dice such as `2d6` or `d3+1`, rounded up."""
    dice = re.match(_DICE, fold(spelled))
    return math.ceil(int(dice[1] or 1) * (int(dice[2]) + 1) / 2 + int(dice[3] or 0)) if dice else None


def _range(weapon: Converted, spelled: str) -> int:
    reach = fold(spelled)
    if inches := _INCHES.fullmatch(reach):
        if int(inches[1] or 0):
            weapon.remarks.append(f'loses its minimum range of {inches[1]}"')
        return int(inches[2])
    if re.match(r"infinit|unlimited|∞", reach):
        guessed = _UNLIMITED_RANGE
    else:
        guessed = _average(reach) or max(map(int, re.findall(r"[0-9]{1,4}", reach)), default=0)
    if not guessed:
        raise Unconvertible(f'its range, "{shorten(spelled)}", isn\'t a number of inches')
    weapon.guess("range", "range", spelled, f'{guessed}"')
    return guessed


def _add_modes(rules: Rules, weapon: Converted, fire: re.Match[str] | None, kind: str) -> None:
    if fire is None:
        modes = ["burst 1"]
        weapon.guess("modes", "type", kind, "Burst 1")
    elif fire.re is _SALVO:
        modes = [f"burst {fire[1]}", f"braced {fire[2]}"]
        weapon.remarks.append(f"is Salvo, which is read as Burst {fire[1]} or Braced {fire[2]}")
    elif fire["type"] in _MODES:
        shots = fire["shots"] or "1"
        exact = shots.isdecimal() and int(shots) > 0
        modes = [f"{_MODES[fire['type']]} {int(shots) if exact else _average(shots) or 1}"]
        if not exact or (fire["rest"] or "").isdecimal():
            weapon.guess("modes", "type", fire[0].title(), modes[0].title())
    else:
        modes = ["single", f"burst {rules.conversion.rapid_fire_burst}"]
        weapon.values["range"] += rules.conversion.rapid_fire_range
    weapon.values |= {"range": _checked("range", weapon.values["range"]), "modes": modes}


def _strength(rules: Rules, weapon: Converted, spelled: str, traits: list[Trait]) -> str:
    """Lists write the bearer's Strength in many ways: `User`, `As user`, `-`, `S+1`, `User x2`, `2x`."""
    first, *others = re.split(r"/(?<!n/)|\(", fold(spelled).replace(" ", ""))
    word = re.sub(r"^([0-9])[x×]$", r"x\1", first.rstrip("*"))
    word = re.sub(r"^(?:as)?(?:user|u\b|s(?=$|[+x×]))(?=(.?))", lambda found: "" if found[1] else "user", word)
    guessed: object = None
    if is_dash(word) and weapon.values["range"] == "melee":
        word = "user"
    elif word == "d":
        guessed = rules.harm.most_strength
    elif average := _average(word):
        guessed = average
    elif word in ("", "x") or is_dash(word):
        if not (weapon.values["range"] == "melee" or any(trait.key in _WOUNDS_ON_A_FIXED_ROLL for trait in traits)):
            raise Unconvertible(f'its Strength, "{shorten(spelled)}", isn\'t a number')
        guessed = "user"
    try:
        strength = str(_checked("strength", str(guessed or word)))
    except Unconvertible:
        raise Unconvertible(f'its Strength, "{shorten(spelled)}", isn\'t a number') from None
    if guessed or others:
        weapon.guess("strength", "Strength", spelled, "its bearer's" if strength == "user" else strength)
    return strength


def _pen(rules: Rules, weapon: Converted, spelled: str) -> int | str:
    found = re.match(r"([1-6])(?![0-9])", spelled)
    pen = max(0, rules.conversion.pen_from - int(found[1])) if found else "-"
    if not (re.fullmatch(r"[1-6]\*?", spelled) or is_dash(spelled.strip("* "))):
        weapon.guess("pen", "AP", spelled, f"Pen {pen}" if found else "no Pen")
    return pen


def _traits(rules: Rules, weapon: Converted, words: list[str], gear: Gear) -> list[Trait]:
    """Those of its type, then those that only its name or its selection states."""
    traits = {trait.key: trait for word in words if (trait := weapon_rule(word) or _other_trait(rules, word))}
    for trait in rules_in_name(weapon.name):
        traits.setdefault(trait.key, trait)
    if added := [trait for trait in gear.rules if trait.key not in traits]:
        traits |= {trait.key: trait for trait in added}
        # It is no longer the plain weapon that its profile is named for.
        if gear.listed_as and fold(gear.listed_as) != fold(weapon.name):
            weapon.name = gear.listed_as
        elif named := rules_in_name(str(added[0])):
            weapon.name = f"{named[0]} {weapon.name}"
    return list(traits.values())


def _other_trait(rules: Rules, word: str) -> Trait:
    trait = Trait.parse(re.sub(r"(?i)^([0-9]+)\W* (.*blast)$", r"\2 (\1)", word[:80]).replace("”", '"').strip())
    diameters = {keyword(name): inches for name, inches in rules.conversion.blasts.items()}
    if trait.key == "blast" or trait.key in diameters:
        return Trait("blast", trait.rating or diameters.get(trait.key, 1))
    return trait


def _checked(key: str, value: object) -> Any:
    try:
        return weapon_keys(Rules)[key].read(value)
    except InputError:
        raise Unconvertible(f"its {key} is beyond what a weapon can have") from None
