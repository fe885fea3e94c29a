"""Turns the weapons that models hold into the ruleset's weapons, with their carriers and copies."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from companion import limits
from companion.engine import list_names as names
from companion.engine.army_list import Guess, Selection, StatLine
from companion.engine.list_conversion import weapon_key
from companion.errors import InputError
from companion.games.custom.importing.profiles import Profiles
from companion.games.custom.schema import Rules, Weapon
from companion.rulebook.document import build
from companion.text import slug


class Armoury:
    """The campaign's weapons, and those that one import adds."""

    def __init__(self, rules: Rules, profiles: Profiles) -> None:
        self.added: dict[str, dict[str, Any]] = {}
        self.guesses: list[Guess] = []
        self.remarks: list[str] = []
        self.reminders: dict[str, str] = {}  # the traits that the ruleset doesn't describe, by key
        self._rules, self._profiles = rules, profiles
        self._weapons = dict(rules.weapons)
        self._keys: dict[str, str] = {}  # by name and values

    def totals(self, held: list[Selection]) -> Counter[str]:
        """How many of each weapon these selections come to."""
        totals: Counter[str] = Counter()
        wrappers = {id(each.children[0]): each for each in held if len(each.children) == 1}
        for selection in held:
            lines = [line for line in selection.lines if self._profiles.is_weapon(line)]
            for key, line in dict(self._keys_for(selection, lines)).items():
                totals[key] += selection.number * _copies(selection, wrappers.get(id(selection)), line)
        return totals

    def _keys_for(self, selection: Selection, lines: list[StatLine]) -> Iterator[tuple[str, StatLine]]:
        read = [(_name_of(line), line, *self._profiles.weapon(line)) for line in lines]
        shooting = [name for name, _, values, _ in read if values["range"] != "melee"]
        fighting = [name for name, _, values, _ in read if values["range"] == "melee"]
        for alike in (shooting, fighting):
            if len(set(alike)) > 1 and selection.kind not in ("model", "unit"):
                self.remarks.append(f"{selection.name} is a weapon for each of its profiles: use only one at a time.")
        for name, line, values, guessed in read:
            is_second_use = values["range"] == "melee" and name in shooting
            key = self._key(f"{name} (melee)" if is_second_use else name, values)
            self.guesses += [Guess(text, value, "weapon", key) for value, text in guessed.items()]
            yield key, line

    def _key(self, name: str, values: dict[str, Any]) -> str:
        identity = repr((name.lower(), values))
        if identity not in self._keys:
            if len(self._keys) >= limits.WEAPONS_PER_LIST:
                raise InputError(f"This roster has more than the limit of {limits.WEAPONS_PER_LIST} kinds of weapon.")
            weapon = build({"game": "", "name": "", "weapons": {"new": values}}, type(self._rules)).weapons["new"]
            label = self._difference(weapon, self._weapons.get(slug(name, "weapon")))
            key, suffix = weapon_key(self._weapons, name, label, lambda other: _is_same(other, weapon))
            if key not in self._weapons:
                shown = f"{name} ({suffix})" if suffix else name
                self.added[key], self._weapons[key] = {"name": shown} | values, replace(weapon, name=shown)
            glossary = self._rules.glossary
            sources = glossary.of_weapon(weapon.traits)
            self.reminders |= {each.key: each.name for each in sources if each.key not in glossary.traits}
            self._keys[identity] = key
        return self._keys[identity]

    def _difference(self, weapon: Weapon, namesake: Weapon | None) -> str:
        """What tells two weapons of one name apart: `A 6 Hit 2+`."""
        figures = [
            f"{stat.name or key.upper()} {getattr(weapon, key)}{'+' if stat.kind == 'roll' else ''}"
            for key, stat in self._rules.WEAPON_KEYS.items()
            if namesake and getattr(weapon, key) and getattr(weapon, key) != getattr(namesake, key)
        ]
        return " ".join(figures[:2])[:30].strip() or "imported"


def _is_same(one: Weapon, other: Weapon) -> bool:
    figures = [replace(each, name="", traits=[]) for each in (one, other)]
    return figures[0] == figures[1] and set(one.traits) == set(other.traits)


def _name_of(line: StatLine) -> str:
    """Without the arrow that marks one profile of several."""
    return re.sub(r"^\W+", "", line.name).replace('"', "")[:60].strip() or "Weapon"


def _copies(selection: Selection, wrapper: Selection | None, line: StatLine) -> int:
    """`2 Lascannons` is two, whether it holds the profile or a selection of one. A profile of that name is one."""
    if names.copies(_name_of(line)) > 1 or selection.kind == "model":
        return 1
    if wrapper and wrapper.number == selection.number and names.copies(selection.name) == 1:
        is_of_it = names.words(names.without_count(wrapper.name)) == names.words(selection.name)
        return names.copies(wrapper.name) if is_of_it else 1
    return names.copies(selection.name)


def weapon_entries(shares: list[tuple[int, Counter[str]]], models: int) -> list[str]:
    """`shares` has the size of each group and its totals. A model's second copy of a weapon is an entry of its own."""
    carriers: Counter[tuple[str, int]] = Counter()
    for number, totals in shares:
        for key, total in totals.items():
            for copy, before in enumerate(range(0, total, number)[: limits.WEAPONS_PER_FIGHTER + 1]):
                carriers[key, copy] += min(number, total - before)
    entries = []
    for (key, _), count in carriers.items():
        whole, rest = divmod(count, models)
        entries += [key] * whole
        if rest:
            entries.append(f"{key}*{rest}")
    return entries
