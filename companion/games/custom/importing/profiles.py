"""Tells the kinds of profile apart, and reads their free text as a ruleset's stats and weapon keys."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from companion.engine.army_list import Guess, StatLine, is_dash
from companion.errors import InputError
from companion.games.custom.language import Stat
from companion.games.custom.schema import Rules
from companion.numerals import plain_signs
from companion.rulebook.checking import stat_keys, weapon_keys
from companion.rulebook.effects import as_name
from companion.rulebook.reading import Key
from companion.text import fold, shorten

_DICE = re.compile(r"([0-9]{0,2}) ?d([0-9]{1,3})(?: ?([+-]) ?([0-9]{1,3}))?", re.IGNORECASE)


class Profiles:
    def __init__(self, rules: Rules) -> None:
        self._rules, self._lists = rules, rules.army_lists
        self.stat_keys, self._weapon_keys = stat_keys(type(rules)), weapon_keys(type(rules))
        self._stat_titles = _titles(rules.STATS, self._lists.stats)
        self._weapon_titles = _titles(rules.WEAPON_KEYS | {"range": Stat(), "traits": Stat()}, self._lists.weapon_keys)
        self._model_types = set(map(_plain, self._lists.models))
        self._weapon_types = set(map(_plain, self._lists.weapons))

    def is_model(self, line: StatLine) -> bool:
        return _plain(line.kind) in self._model_types

    def is_weapon(self, line: StatLine) -> bool:
        """Catalogues give some weapons a type of their own."""
        if _plain(line.kind) in self._weapon_types:
            return True
        keys = ("range", *self._rules.WEAPON_KEYS)
        return not self.is_model(line) and all(_cell(line, self._weapon_titles[key]) is not None for key in keys)

    def stats(self, line: StatLine, others: list[StatLine]) -> tuple[dict[str, Any], list[Guess]]:
        """A blank takes the value of one of the `others` in its unit, or else the ruleset's default."""
        values, guesses = self._rules.declared_stats(), []
        who = f"{line.name} " if any(other.name != line.name for other in others) else ""
        from_abilities = {as_name(ability.stat) for ability in self._lists.abilities}
        for name, stat in self._rules.STATS.items():
            cell = _cell(line, self._stat_titles[name])
            if not cell and name in from_abilities and not values[name]:
                continue
            lent = next(filter(None, (_cell(other, self._stat_titles[name]) for other in others)), "")
            value, is_sure = _read(self.stat_keys[name], stat, cell or lent)
            if value is not None:
                values[name] = value
            if line.values and not (cell and is_sure):
                guesses.append(Guess(who + _read_as(stat.name or name.upper(), cell, values[name]), name))
        return values, guesses

    def weapon(self, line: StatLine) -> tuple[dict[str, Any], dict[str, str]]:
        """Its keys, and a sentence for each one that was guessed."""
        values: dict[str, Any] = {}
        guessed = {}
        reach = _cell(line, self._weapon_titles["range"]) or ""
        distances = [min(float(each), 9999) for each in re.findall(r"[0-9]{1,9}(?:\.[0-9]{1,3})?", reach)]
        if distances:
            values["range"] = distances[:9]
        elif "melee" in fold(f"{reach} {line.kind}"):
            values["range"] = "melee"
        else:
            values["range"] = [9999]
            guessed["range"] = _read_as("range", reach, "no limit")
        values["range"] = self._weapon_keys["range"].read(values["range"])
        for name, stat in self._rules.WEAPON_KEYS.items():
            cell, key = _cell(line, self._weapon_titles[name]), self._weapon_keys[name]
            value, is_sure = _read(key, stat, cell or "")
            values[name] = key.read(1 if stat.default is None else stat.default) if value is None else value
            if not is_sure:
                guessed[name] = _read_as(stat.name or name.upper(), cell, values[name])
        values["traits"] = list(self.weapon_traits(line))
        return values, guessed

    def weapon_traits(self, line: StatLine) -> Iterator[str]:
        for part in re.split(r"[,;\[\]]|\. ", _cell(line, self._weapon_titles["traits"]) or ""):
            # Lists use several kinds of hyphen, and some put a space after that of Anti-.
            trait = re.sub(r"\s*[-‐‑–]\s*", "-", part).strip(" .*^")
            if trait and not is_dash(trait):
                yield trait[:100]


def _plain(title: str) -> str:
    return re.sub(r"[\W_]", "", fold(title))


def _titles(declared: dict[str, Stat], given: dict[str, list[str]]) -> dict[str, list[str]]:
    listed = {as_name(key): titles for key, titles in given.items()}
    return {
        name: [_plain(title) for title in (*listed.get(name, []), name, stat.name) if title]
        for name, stat in declared.items()
    }


def _cell(line: StatLine, titles: list[str]) -> str | None:
    """The first of these characteristics that is filled in; None if the profile has none of them."""
    values = {_plain(title): value for title, value in line.values.items()}
    found = [values[title] for title in titles if title in values]
    return next(filter(None, found), "") if found else None


def _read(key: Key, stat: Stat, cell: str) -> tuple[Any, bool]:
    """The value, or None, and whether the list plainly says so. A dash is the list's own 0."""
    if is_dash(cell):
        spellings, is_sure = ["0"], stat.kind == "roll" or not stat.default
    else:
        plain = plain_signs(cell).rstrip('"”″').strip()
        with suppress(InputError):
            return key.read(plain), True
        spellings, is_sure = re.findall(r"-?[0-9]{1,4}", plain)[:1], False
        if dice := _DICE.search(plain):
            count, sides, sign, bonus = dice.groups("")
            average = int(count or 1) * (int(sides) + 1) // 2 + int(f"{sign}{bonus or 0}")
            spellings = [dice[0], str(average)]
    for spelled in spellings:
        with suppress(InputError):
            return key.read(spelled), is_sure
    return None, False


def _read_as(title: str, cell: str | None, value: object) -> str:
    listed = f"{title} {shorten(cell, 20)}" if cell else f"a blank {title}"
    return f"has {listed}, which is read as {value}."
