"""A ruleset's traits and conditions, found by any of their names."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from pathlib import Path

import msgspec

from companion.errors import InputError
from companion.model.fighter import Fighter
from companion.rulebook.effects import ConditionRule, Rule, Source, TraitRule, as_name
from companion.rulebook.expression import Expression, Value, as_amount
from companion.rulebook.values import Trait, read_spelled
from companion.text import keyword, title

# Ratings that stay in a trait's key: `poisoned-(4+)`, `sustained-hits-d3`.
_RATING_IN_KEY = re.compile(r"(.+?)(?:-\(?|\()(?:([0-9]{1,2})\+{1,2}|([0-9]?d[0-9]{1,2}(?:\+[0-9])?))\)?")


class Entries(msgspec.Struct, forbid_unknown_fields=True):
    traits: dict[str, TraitRule] = {}
    conditions: dict[str, ConditionRule] = {}


def fallback_for(path: Path | None, traits: Iterable[str], conditions: Iterable[str]) -> Entries:
    """The entries of this file. It is only parsed if the ruleset leaves one of them undescribed."""
    described = {f"traits.{key}" for key in traits} | {f"conditions.{key}" for key in conditions}
    if path is None or described.issuperset(re.findall(r"(?m)^\[(.+)\]$", path.read_text(encoding="utf-8"))):
        return Entries()
    return _read_entries(path)


@cache
def _read_entries(path: Path) -> Entries:
    import tomllib

    return msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8")), Entries, dec_hook=read_spelled)


class Glossary:
    def __init__(
        self,
        traits: Mapping[str, TraitRule],
        conditions: Mapping[str, str | ConditionRule],
        fallback: Entries,
        built_in: Iterable[str],
    ) -> None:
        """`fallback` has the effects of what the ruleset doesn't describe. `built_in` is what the game's code reads."""
        self.traits = fallback.traits | {keyword(key): rule for key, rule in traits.items()}
        self.conditions = dict(fallback.conditions)
        for key, rule in conditions.items():
            if isinstance(rule, str):
                rule = msgspec.structs.replace(self.conditions.get(keyword(key), ConditionRule()), text=rule)
            self.conditions[keyword(key)] = rule
        self.built_in = frozenset(built_in)
        self._other_names = {keyword(name): key for key, rule in self.traits.items() for name in rule.also}
        self._found: dict[str, Source] = {}
        self._for_everyone = [self.trait(key) for key, rule in self.traits.items() if rule.everyone]
        rules = (*self.traits.values(), *self.conditions.values())
        self.changes_stats = any(effect.stat for rule in rules for effect in rule.effects)
        by_place: dict[str, Rule] = {f"traits.{key}": rule for key, rule in self.traits.items()}
        by_place |= {f"conditions.{key}": rule for key, rule in self.conditions.items()}
        self._linked = {place: rule for place, rule in by_place.items() if rule.includes or rule.suspends}

    def trait(self, spelled: Trait | str) -> Source:
        """Any word is a trait. One that the ruleset doesn't describe has no effects."""
        text = str(spelled)
        if text not in self._found:
            self._found[text] = self._read_trait(text)
        return self._found[text]

    def _read_trait(self, text: str) -> Source:
        try:
            trait = Trait.parse(text)
        except InputError:  # a save edited by hand may hold anything
            trait = Trait(keyword(text))
        key, shown = trait.key, str(trait)
        rating: Value | None = trait.rating
        if self._describes(keyword(text)):  # a name that ends in a number
            key, rating = keyword(text), None
        elif (rated := _RATING_IN_KEY.fullmatch(key)) and self._describes(rated[1]):
            key, rating = rated[1], int(rated[2]) if rated[2] else _dice(rated[3])
        if key not in self.traits:
            key = self._other_names.get(key, key)
        rule = self.traits.get(key, TraitRule())
        if rule.name or text == keyword(text):  # a fighter's traits are stored as keywords
            shown = rule.name or " ".join(word.capitalize() for word in key.split("-"))
            if rating is not None:
                shown += f" ({as_amount(rating)})"
        if rating is None:
            rating = 1 if rule.rating is None else rule.rating
        return Source(key, shown, rating, rule.effects, f"traits.{key}")

    def _describes(self, key: str) -> bool:
        return key in self.traits or key in self._other_names

    def condition(self, name: str, level: int = 1) -> Source:
        rule = self.conditions.get(name, ConditionRule())
        shown = rule.name or title(name)
        return Source(name, shown if level == 1 else f"{shown} {level}", level, rule.effects, f"conditions.{name}")

    def reminder(self, condition: str) -> str:
        """The condition in a few words; nothing for one that the ruleset doesn't list."""
        return self.conditions[condition].text if condition in self.conditions else ""

    def of_fighter(self, fighter: Fighter, items: Iterable[str] = ()) -> list[Source]:
        """The traits that everyone has, its own, these items of its kit, its conditions, and all that they include."""
        conditions = (self.condition(each.name, each.level) for each in fighter.conditions)
        own = [*_each_once([*self._for_everyone, *map(self.trait, (*fighter.traits, *items))]), *conditions]
        if not any(source.place in self._linked for source in own):
            return own
        rules = (self._linked.get(source.place) for source in self._with_included(own, set()))
        return self._with_included(own, {self.trait(name).place for rule in rules if rule for name in rule.suspends})

    def _with_included(self, own: list[Source], suspended: set[str]) -> list[Source]:
        sources = [source for source in own if source.place not in suspended]
        seen = suspended | {source.place for source in sources}
        for source in sources:  # it grows as it is read
            rule = self._linked.get(source.place)
            for included in map(self.trait, rule.includes if rule else ()):
                if included.place not in seen:
                    seen.add(included.place)
                    sources.append(included)
        return sources

    def of_weapon(self, traits: Iterable[Trait]) -> list[Source]:
        return _each_once(map(self.trait, traits))

    def has(self, traits: Iterable[Trait | str], key: str) -> bool:
        """Whether one of these traits is this one, under any of its names."""
        return any(self.trait(each).key == key for each in traits)

    def is_applied(self, source: Source) -> bool:
        """False for a reminder, which the players must apply themselves."""
        if source.effects or source.place in self._linked:
            return True
        return source.key in self.built_in or as_name(source.key) in self._read_by_effects

    @cached_property
    def _read_by_effects(self) -> set[str]:
        """A keyword such as Vehicle has no effects of its own, and still counts where another's `when` reads it."""
        return {
            name.rpartition(".")[2]
            for rule in (*self.traits.values(), *self.conditions.values())
            for effect in rule.effects
            for _, expression in effect.expressions()
            for name in expression.names
            if name.startswith(("attacker.", "target.", "bearer.", "weapon."))
        }

    def reads_level(self, source: Source) -> bool:
        """Whether a higher level of this condition changes anything that the app works out."""
        expressions = (expression for effect in source.effects for _, expression in effect.expressions())
        return any(expression.names & {"level", "rating"} for expression in expressions)

    def label(self, source: Source) -> str:
        return source.name if self.is_applied(source) else f"{source.name} (reminder)"


def _dice(notation: str) -> Value | None:
    try:
        return Expression.parse(notation).value(lambda name: 0)
    except InputError:
        return None


def _each_once(sources: Iterable[Source]) -> list[Source]:
    """A trait that is listed twice counts once, with its last rating."""
    return list({source.key: source for source in sources}.values())
