"""Converts ordinary 40k weapons, and finds each a key that no different weapon has."""

import re
from itertools import count
from typing import Any

import msgspec

from companion import limits
from companion.engine.army_list import StatLine
from companion.errors import InputError
from companion.games.fluffhammer.importing.lines import cells
from companion.games.fluffhammer.schema import Rules, Weapon
from companion.rulebook.checking import weapon_keys
from companion.rulebook.values import Trait, read_spelled
from companion.text import fold, keyword, shorten, slug

_KINDS = {"assault": "burst", "pistol": "burst", "heavy": "braced", "ordnance": "braced", "ordinance": "braced"}
_FIRE_TYPE = re.compile(rf"({'|'.join(_KINDS)}|rapid[ -]?fire) ?([0-9]{{1,2}})?\*?(?: (?![0-9d])(.*))?")
_SALVO = re.compile(r"salvo ?([1-9][0-9]?) ?/ ?([1-9][0-9]?)")
_INCHES = re.compile(r"(?:<=? ?|up to |([0-9]{1,3})\W* ?(?:-|–|to) ?)?([0-9]{1,4}) ?(?:[\"”]|''|′′|in)?\*?")
_NO_RANGE = ("", "-", "–", "—", "melee", "n/a")


class _Unconvertible(Exception):
    """Its text follows the weapon's name."""


class Armoury:
    """The weapons of one import."""

    def __init__(self, rules: Rules, problems: list[str]) -> None:
        self.added: dict[str, dict[str, Any]] = {}
        self.weapons = dict(rules.weapons)
        self.reminders: dict[str, str] = {}  # the special rules that the weapons keep, by key
        self._rules = rules
        self._problems = problems

    def key_for(self, line: StatLine) -> str | None:
        """None, with the reason listed, for a weapon that can't be converted."""
        name = line.name[: limits.NAME_LENGTH - 20].strip() or "Weapon"
        try:
            values = self._convert(name, cells(line))
        except _Unconvertible as reason:
            self._problems.append(f"{name} is left out: {reason}.")
            return None
        weapon = msgspec.convert(values, Weapon, dec_hook=read_spelled)
        self.reminders |= {trait.key: str(trait) for trait in weapon.traits if trait.key != "blast"}
        return self._stock(name, values, weapon)

    def _stock(self, name: str, values: dict[str, Any], weapon: Weapon) -> str:
        known = {keyword(each.name): key for key, each in self.weapons.items() if each.name}
        known |= {keyword(key): key for key in self.weapons}
        stem = slug(name, "weapon")
        for attempt in count():
            suffix = ("", "imported", f"imported {attempt}")[min(attempt, 2)]
            key = keyword(f"{stem} {suffix}")
            if key not in known:
                break
            if _essence(self.weapons[known[key]]) == _essence(weapon):
                return known[key]
        shown = f"{name} ({suffix})" if suffix else name
        if suffix:
            self._problems.append(f"{name} differs from the weapon already called {stem}, so it is added as {key}.")
        self.added[key], self.weapons[key] = {"name": shown} | values, msgspec.structs.replace(weapon, name=shown)
        return key

    def _convert(self, name: str, values: dict[str, str]) -> dict[str, Any]:
        reach, kind = fold(values["range"]), values.get("type", "")
        words = [word for part in re.split(r"[,;]", kind) if (word := part.strip()) not in ("", "-")]
        fire = next((found for word in words if (found := _fire_type(fold(word)))), None)
        words = [word for word in words if fold(word) not in ("melee", fire[0] if fire else "")]
        weapon: dict[str, Any] = {"strength": _strength(values["s"]), "pen": self._pen(values["ap"])}
        if re.match(r"template|hellstorm|flame", reach):
            weapon |= {"range": "template", "modes": ["spray"]}
        elif reach in _NO_RANGE:
            # Grenades and bombs are listed like melee weapons, but aren't what a model fights with.
            thrown = re.search(r"(grenade|bomb)s?\b", fold(name)) or "melee" not in fold(f"{kind} {reach}")
            if thrown and weapon["strength"].isdecimal():
                raise _Unconvertible("it has no range, and isn't a weapon that a model fights with")
            weapon["range"] = "melee"
        else:
            weapon |= self._gun(name, reach, fire, kind)
        if fire and fire.re is _FIRE_TYPE and fire[3]:
            words.append(fire[3])
        traits = [self._trait(word) for word in words]
        return weapon | ({"traits": traits} if traits else {})

    def _gun(self, name: str, reach: str, fire: re.Match[str] | None, kind: str) -> dict[str, Any]:
        inches = _INCHES.fullmatch(reach)
        if not inches or not int(inches[2]):
            raise _Unconvertible(f'its range, "{shorten(reach)}", isn\'t a number of inches')
        if not fire or (fire[2] and not int(fire[2])):
            raise _Unconvertible(f'its type, "{shorten(kind)}", has no fire mode to match')
        if int(inches[1] or 0):
            self._problems.append(f'{name} loses its minimum range of {inches[1]}".')
        if fire.re is _SALVO:
            self._problems.append(f"{name} is Salvo, which is read as Burst {fire[1]} or Braced {fire[2]}.")
            return {"range": _checked("range", int(inches[2])), "modes": [f"burst {fire[1]}", f"braced {fire[2]}"]}
        numbers, rapid = self._rules.conversion, fire[1] not in _KINDS
        modes = ["single", f"burst {numbers.rapid_fire_burst}"] if rapid else [f"{_KINDS[fire[1]]} {int(fire[2] or 1)}"]
        return {"range": _checked("range", int(inches[2]) + numbers.rapid_fire_range * rapid), "modes": modes}

    def _pen(self, spelled: str) -> int | str:
        if fold(spelled).strip("* ") in _NO_RANGE:
            return "-"
        if not (found := re.fullmatch(r"([1-6])\*?", spelled)):
            raise _Unconvertible(f'its AP, "{shorten(spelled)}", isn\'t a number from 1 to 6')
        return max(0, self._rules.conversion.pen_from - int(found[1]))

    def _trait(self, word: str) -> str:
        trait = Trait.parse(re.sub(r"(?i)^([0-9]+)\W* (.*blast)$", r"\2 (\1)", word[:80]).replace("”", '"').strip())
        diameters = {keyword(name): inches for name, inches in self._rules.conversion.blasts.items()}
        if trait.key == "blast" or trait.key in diameters:
            return f"Blast ({trait.rating or diameters.get(trait.key, 1)})"
        return str(trait)


def _fire_type(word: str) -> re.Match[str] | None:
    return _FIRE_TYPE.fullmatch(word) or _SALVO.fullmatch(word)


def _strength(spelled: str) -> str:
    """Lists write the bearer's Strength in many ways: `User`, `As user`, `-`, `S+1`, `User x2`, `2x`."""
    word = re.sub(r"^(?:as)?(?:user|u\b|s(?=$|[+x×]))|\*$", "", fold(spelled).replace(" ", ""))
    word = re.sub(r"^([0-9])[x×]$", r"x\1", word)
    try:
        return str(_checked("strength", "user" if word in ("", "-") else word))
    except _Unconvertible:
        raise _Unconvertible(f'its Strength, "{shorten(spelled)}", isn\'t a number') from None


def _checked(key: str, value: object) -> Any:
    try:
        return weapon_keys(Rules)[key].read(value)
    except InputError:
        raise _Unconvertible(f"its {key} is beyond what a weapon can have") from None


def _essence(weapon: Weapon) -> tuple[object, ...]:
    modes = [str(mode) for mode in weapon.fire_modes]
    return weapon.range, str(weapon.strength), weapon.piercing, modes, set(weapon.traits)
