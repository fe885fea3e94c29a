"""The keys of [army_lists], which say how a list builder's file is read. `importing` does the reading."""

import re
from collections.abc import Iterable, Iterator
from typing import Annotated

from msgspec import Meta

from companion.games.custom.language import few
from companion.rulebook.effects import as_name
from companion.rulebook.schema import Fault, Section, about, unlisted
from companion.text import fold, listing, shorten

MOST_GAPS = 2  # each * of a phrase multiplies the ways to match it
Words = Annotated[str, Meta(max_length=200)]


class Ability(Section, kw_only=True):
    """What a list gives in words, and the ruleset as a stat or a trait."""

    says: Annotated[list[Words], few("Its wordings, in a name or a text. X is a number, and * a few words")]
    stat: Annotated[str, about("The stat that X is")] = ""
    trait: Annotated[Words, about('The trait that it gives, such as "Armoured X"')] = ""


class ArmyLists(Section, kw_only=True):
    systems: Annotated[list[Words], few("The game systems that it takes, each as some words of its name")] = []
    models: Annotated[list[Words], few('The types of profile that are models, such as "Unit"')] = []
    weapons: Annotated[list[Words], few("The types that are weapons; so is any with every weapon key")] = []
    stats: Annotated[dict[str, list[str]], about("By stat, its characteristics, besides its own key and title")] = {}
    weapon_keys: Annotated[dict[str, list[str]], about("The same for weapon keys, `range` and `traits`")] = {}
    abilities: Annotated[list[Ability], few("The abilities that are read; any other is a trait of its own name")] = []
    unless: Annotated[list[Words], few("Words that make such an ability hold only at times")] = []

    def refusal(self, game: str, system: str) -> str | None:
        if any(set(words_in(each)) <= set(words_in(system)) for each in self.systems):
            return None
        taken = listing((f'"{each}"' for each in self.systems), "or", 4)
        return (
            f'This army list is for "{shorten(system, 60) or "an unnamed game"}", and {game} takes only lists '
            f"whose game's name has the words {taken}."
        )

    def faults(self, stats: Iterable[str], weapon_keys: Iterable[str]) -> Iterator[Fault]:
        if self == ArmyLists():
            return
        if not (self.systems and all(map(words_in, self.systems))):
            yield "army_lists.systems", "is missing: give the game's name as BattleScribe has it, or some words of it."
        if not self.models:
            yield "army_lists.models", 'is missing: give the type of profile that a model has, such as "Unit".'
        yield from unlisted("army_lists.stats", "stat", map(as_name, self.stats), stats)
        keys = [*weapon_keys, "range", "traits"]
        yield from unlisted("army_lists.weapon_keys", "weapon key", map(as_name, self.weapon_keys), keys)
        for number, ability in enumerate(self.abilities, 1):
            place = f"army_lists.abilities[{number}]"
            if bool(ability.stat) == bool(ability.trait):
                yield place, "give either `stat` or `trait`."
            elif ability.stat:
                yield from unlisted(f"{place}.stat", "stat", [as_name(ability.stat)], stats)
            needs_number = ability.stat or "X" in ability.trait.split()
            for phrase in ability.says:
                if needs_number and sum(word in ("x", "x+") for word in words_in(phrase)) != 1:
                    yield f"{place}.says", f'"{phrase}" needs one X, where the number stands.'
                if phrase.count("*") > MOST_GAPS or not words_in(phrase):
                    yield f"{place}.says", f'"{phrase}" needs some words, and can have * at most {MOST_GAPS} times.'


def words_in(text: str) -> list[str]:
    """Without punctuation, but for the plus of a roll. `40,000` is one word."""
    return re.findall(r"[^\W_]+\+?", re.sub(r"(?<=[0-9])[,. ](?=000)|['’]", "", fold(text)))
