"""Gives each imported weapon a key that no different weapon has."""

from typing import Any

import msgspec

from companion import limits
from companion.engine.army_list import Guess
from companion.engine.list_conversion import weapon_key
from companion.games.fluffhammer.importing.special_rules import is_applied
from companion.games.fluffhammer.importing.squads import Gear
from companion.games.fluffhammer.importing.stat_lines import cells
from companion.games.fluffhammer.importing.weapons import convert_weapon
from companion.games.fluffhammer.schema import Rules, Weapon
from companion.rulebook.values import read_spelled
from companion.text import fold, slug, title


class WeaponKeys:
    """The campaign's weapons, and those that one import adds."""

    def __init__(self, rules: Rules, remarks: list[str]) -> None:
        self.added: dict[str, dict[str, Any]] = {}
        self.guesses: list[Guess] = []
        self.pistols: set[str] = set()
        self.reminders: dict[str, str] = {}  # the special rules that the game doesn't apply, by key
        self._weapons = dict(rules.weapons)
        self._rules = rules
        self._remarks = remarks

    def __getitem__(self, key: str) -> Weapon:
        return self._weapons[key]

    def name(self, key: str) -> str:
        return self[key].name or title(key)

    def key_for(self, gear: Gear) -> str:
        """Raises Unconvertible."""
        converted = convert_weapon(self._rules, gear)
        name = converted.name[: limits.NAME_LENGTH - 20].strip() or "Weapon"
        weapon = msgspec.convert(converted.values, Weapon, dec_hook=read_spelled)
        key = self._find_or_add(name, converted.values, weapon)
        self._remarks += [f"{name} {remark}." for remark in converted.remarks]
        self.guesses += [Guess(text, value, "weapon", key) for value, text in converted.guesses.items()]
        self.reminders |= {trait.key: str(trait) for trait in weapon.traits if not is_applied(trait)}
        if "pistol" in fold(cells(gear.line).get("type", "")):
            self.pistols.add(key)
        return key

    def _find_or_add(self, name: str, values: dict[str, Any], weapon: Weapon) -> str:
        key, suffix = weapon_key(self._weapons, name, "imported", lambda other: _figures(other) == _figures(weapon))
        if key in self._weapons:
            return key
        shown = f"{name} ({suffix})" if suffix else name
        if suffix:
            stem = slug(name, "weapon")
            self._remarks.append(f"{name} differs from the weapon already called {stem}, so it is added as {key}.")
        self.added[key], self._weapons[key] = {"name": shown} | values, msgspec.structs.replace(weapon, name=shown)
        return key


def _figures(weapon: Weapon) -> tuple[object, ...]:
    modes = [str(mode) for mode in weapon.fire_modes]
    return weapon.range, str(weapon.strength), weapon.piercing, modes, set(weapon.traits)
