"""Reads a unit's abilities: those that the ruleset knows by their words as stats and traits, the rest as reminders."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from companion.engine import list_names as names
from companion.engine.army_list import Guess, Selection
from companion.games.custom.army_lists import Ability, words_in
from companion.games.custom.importing.profiles import Profiles
from companion.games.custom.importing.units import Group, Unit
from companion.games.custom.schema import Rules
from companion.rulebook.effects import as_name
from companion.text import shorten

_LONGEST_TEXT = 1_000
_LONGEST_GAP = 8  # the words that a * can stand for
_BRACKETS = re.compile(r"\s*\([^()0-9]*\)")


@dataclass
class Granted:
    """What abilities give one group of models."""

    stats: dict[str, int] = field(default_factory=dict)
    traits: list[str] = field(default_factory=list)
    guesses: list[Guess] = field(default_factory=list)


class _Listed(NamedTuple):
    name: str
    text: str
    is_rule: bool  # a rule's text is the rulebook's, and a profile's is this unit's own
    bearers: list[Group]


class Abilities:
    def __init__(self, rules: Rules, profiles: Profiles, unit: Unit) -> None:
        self._rules, self._profiles, self._unit = rules, profiles, unit
        self._granted = {id(group): Granted() for group in unit.groups}
        self._listed = [each for selection in unit.shared for each in self._listed_on(selection, unit.groups)]
        for group in unit.groups:
            for place, selection in enumerate(group.held):
                self._listed += self._listed_on(selection, unit.groups if group.leads and not place else [group])
        selections = [*unit.shared, *(each for group in unit.groups for each in group.held)]
        weapons = (line for each in selections for line in each.lines if profiles.is_weapon(line))
        self._of_weapons = {_spaced(trait) for line in weapons for trait in profiles.weapon_traits(line)}
        self._texts = [(each.name, _spaced(each.text)) for each in self._listed if not each.is_rule]
        for listed in self._listed:
            self._read(listed)

    def of(self, group: Group) -> Granted:
        return self._granted[id(group)]

    def _listed_on(self, selection: Selection, bearers: list[Group]) -> Iterator[_Listed]:
        for name, text in selection.rules.items():
            yield _Listed(name, text[:_LONGEST_TEXT], True, bearers)
        for line in selection.lines:
            if not (self._profiles.is_model(line) or self._profiles.is_weapon(line)):
                text = " ".join(line.values.values()).replace("^", "").replace("**", "")
                yield _Listed(line.name, text[:_LONGEST_TEXT], False, bearers)

    def _read(self, listed: _Listed) -> None:
        name = _BRACKETS.sub("", listed.name).strip() or listed.name
        named = _named_in(" ".join(_BRACKETS.findall(listed.name)), listed.bearers)
        bearers = named or listed.bearers
        spaced = _spaced(name)
        if listed.is_rule and any(trait.startswith(spaced) for trait in self._of_weapons):
            return
        known = self._rules.army_lists.abilities
        stands_for = next((each for each in known if each.stat and _is_name_of(each, spaced)), None)
        # A list also prints the rules that an ability speaks of, whether or not the unit has them.
        speaker = next((other for other, text in self._texts if other != listed.name and spaced in text), "")
        is_described = self._rules.glossary.trait(name).key in self._rules.glossary.traits
        if stands_for:
            if not (listed.is_rule and speaker):
                self._read_stat(listed._replace(name=name if named else listed.name, bearers=bearers), name, stands_for)
        elif listed.is_rule and speaker and is_described:
            text = f"lists {name}, which seems only to explain {speaker}, and so isn't applied."
            self.of(bearers[0]).guesses.append(Guess(text, "traits"))
        else:
            for group in bearers:
                self.of(group).traits.append(name if named else listed.name)
            for sentence in [] if listed.is_rule else re.split(r"(?<=\.)\s+", listed.text):
                for ability in known:
                    if found := _said(ability, sentence):
                        self._read_sentence(listed._replace(bearers=bearers), sentence, ability, found)

    def _read_stat(self, listed: _Listed, name: str, ability: Ability) -> None:
        """An ability that is named for a stat always gives it, and a condition in it is something to check."""
        in_name = _said(ability, name)
        text = "" if listed.is_rule and in_name else listed.text
        found = in_name or _said(ability, f"{name} {text}")
        bearers, stat = _named_in(text, listed.bearers) or listed.bearers, as_name(ability.stat)
        if not found:
            # The rule is often printed beside the ability that gives its number.
            if sum(_spaced(name) in _spaced(each.name) for each in self._listed) < 2:
                self.of(bearers[0]).guesses.append(Guess(f"lists {name} without a number, so it isn't applied.", stat))
            return
        self._give(bearers, ability, found)
        if "*" in name or name != listed.name or self._is_conditional(f"{listed.name} {text}"):
            words = shorten(f"{listed.name}: {text}".strip(": "), 200)
            self.of(bearers[0]).guesses.append(Guess(f'always gets {found[1]} here, but the list says "{words}"', stat))

    def _read_sentence(self, listed: _Listed, sentence: str, ability: Ability, found: re.Match[str]) -> None:
        if self._is_conditional(sentence):
            text = f'has {listed.name}, which holds only at times and isn\'t applied: "{shorten(sentence, 200)}"'
            self.of(listed.bearers[0]).guesses.append(Guess(text, as_name(ability.stat) or "traits"))
        elif " unit " in _spaced(sentence):
            self._give(_named_in(sentence, self._unit.groups) or self._unit.groups, ability, found)
        else:
            self._give(_named_in(sentence, listed.bearers) or listed.bearers, ability, found)

    def _is_conditional(self, text: str) -> bool:
        return any(_spaced(words) in _spaced(text) for words in self._rules.army_lists.unless)

    def _give(self, bearers: list[Group], ability: Ability, found: re.Match[str]) -> None:
        for granted in map(self.of, bearers):
            if ability.stat:
                stat = as_name(ability.stat)
                best = min if self._rules.STATS[stat].kind == "roll" else max
                granted.stats[stat] = best(int(found[1]), granted.stats.get(stat, int(found[1])))
            else:
                granted.traits.append(" ".join(found[1] if word == "X" else word for word in ability.trait.split()))


def _spaced(text: str) -> str:
    """Its words, each between spaces, so that `in` finds whole words."""
    return f" {' '.join(words_in(text))} "


def _is_name_of(ability: Ability, name: str) -> bool:
    """Whether the name is one of its wordings, with or without the number."""
    words = [word for word in name.split() if not word[0].isdecimal()]
    return any(words == [word for word in words_in(phrase) if word not in ("x", "x+")] for phrase in ability.says)


def _said(ability: Ability, text: str) -> re.Match[str] | None:
    spaced = _spaced(text)
    return next(filter(None, (_pattern(phrase).search(spaced) for phrase in ability.says)), None)


@lru_cache(maxsize=256)
def _pattern(phrase: str) -> re.Pattern[str]:
    numbers = {"x": "([1-9][0-9]?) ", "x+": r"([1-9][0-9]?)\+ "}
    parts = ("".join(numbers.get(word, f"{re.escape(word)} ") for word in words_in(part)) for part in phrase.split("*"))
    return re.compile(" " + rf"(?:\S+ ){{0,{_LONGEST_GAP}}}?".join(parts))


def _named_in(text: str, groups: list[Group]) -> list[Group]:
    """The models that the text names. `Guard Sergeant` doesn't name the Guards too."""
    said = names.words(text)
    own = [(group, names.words(names.head(name))) for group in groups for name in (group.name, group.line.name)]
    named = [(group, words) for group, words in own if words and words <= said]
    longest = {words for _, words in named if not any(words < other for _, other in named)}
    return [group for group in groups if any(each is group and words in longest for each, words in named)]
