"""Turns an army list into units, as the ruleset's [army_lists] says. It is imported only when a list is."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from companion import limits
from companion.engine import list_names as names
from companion.engine.army_list import ArmyList, Conversion, ConvertedUnit, Guess, Selection
from companion.engine.list_conversion import add_recruit, notes_as_kit, refuse_too_many_models
from companion.errors import InputError
from companion.games.custom.importing.abilities import Abilities
from companion.games.custom.importing.arming import Armoury, weapon_entries
from companion.games.custom.importing.profiles import Profiles
from companion.games.custom.importing.units import Group, Unit, UnitReader
from companion.games.custom.schema import Rules
from companion.text import listing, shorten


@dataclass
class _AlikeModels:
    """The models of a unit that have the same stats, and so can be one fighter."""

    stats: dict[str, Any]
    groups: list[Group] = field(default_factory=list)
    traits: list[str] = field(default_factory=list)
    guesses: list[Guess] = field(default_factory=list)

    @property
    def models(self) -> int:
        return sum(group.number for group in self.groups)


def convert(rules: Rules, army: ArmyList) -> Conversion:
    profiles = Profiles(rules)
    armoury = Armoury(rules, profiles)
    recruits: dict[str, ConvertedUnit] = {}
    remarks: list[str] = []
    for root in filter(lambda selection: selection.number, army.selections):
        if sum(1 + len(each.lines) + len(each.rules) for each in root.walk()) > limits.ENTRIES_PER_UNIT:
            raise InputError(
                f"{shorten(root.name)} has more than the limit of {limits.ENTRIES_PER_UNIT:,} selections, "
                "profiles and rules, which no real unit does."
            )
        unit = UnitReader(profiles, root).unit
        if unit.groups:
            for recruit in _recruits(root, unit, _alike_models(rules, profiles, unit), armoury, remarks):
                add_recruit(recruits, recruit)
        else:
            weapons = [line.name for each in root.walk() for line in each.lines if profiles.is_weapon(line)]
            remarks += [f"{name} is left out: no model carries it." for name in weapons]
    if armoury.reminders:
        remarks.append(f"These rules of weapons are only reminders: {listing(armoury.reminders.values(), most=60)}.")
    problems = list(dict.fromkeys(remarks + armoury.remarks))
    return Conversion(list(recruits.values()), armoury.added, problems, list(dict.fromkeys(armoury.guesses)))


def _alike_models(rules: Rules, profiles: Profiles, unit: Unit) -> list[_AlikeModels]:
    """In the list's order."""
    abilities = Abilities(rules, profiles, unit)
    kinds: dict[str, _AlikeModels] = {}
    for group in unit.groups:
        stats, guesses = profiles.stats(group.line, [other.line for other in unit.groups])
        granted = abilities.of(group)
        for stat, value in granted.stats.items():
            if rules.STATS[stat].kind == "roll" and stats[stat]:
                value = min(value, stats[stat])
            with suppress(InputError):
                stats[stat] = profiles.stat_keys[stat].read(value)
        applied = {each.name for each in map(rules.glossary.trait, granted.traits) if each.effects}
        alike = kinds.setdefault(repr((stats, sorted(applied))), _AlikeModels(stats))
        alike.groups.append(group)
        alike.traits += granted.traits
        alike.guesses += guesses + granted.guesses
    return list(kinds.values())


def _recruits(
    root: Selection, unit: Unit, kinds: list[_AlikeModels], armoury: Armoury, remarks: list[str]
) -> Iterator[ConvertedUnit]:
    main = max(kinds, key=lambda alike: alike.models)
    # The unit's name goes to the model that bears it, or to a lone hero listed before its escort, or to the most.
    named = next((alike for alike in kinds if names.words(alike.groups[0].name) == names.words(root.name)), main)
    if named is main and kinds[0].models == 1 and any("hero" in each.lower() for each in root.categories):
        named = kinds[0]
    if apart := [alike.groups[0].name for alike in kinds if alike is not named]:
        remarks.append(f"{unit.name}: a unit has one profile, so {listing(apart)} must stand apart from it.")
    for alike in sorted(kinds, key=lambda alike: alike is not named):
        name = unit.name if alike is named else alike.groups[0].name
        refuse_too_many_models(name, alike.models)
        shares = [(group.number, armoury.totals(group.held)) for group in alike.groups]
        bare = sum(max(0, number - totals.total()) for number, totals in shares)
        if alike is main and (shared := armoury.totals(unit.shared)):
            shares.append((alike.models, _shared_out(shared, alike, bare, len(kinds))))
        elif bare:
            who = "is unarmed" if bare == alike.models else f"has no weapon for {bare} of its models"
            alike.guesses.append(Guess(f"{who}, as the list gives none.", command="equip"))
        held = [*unit.shared, *(each for group in alike.groups for each in group.held)]
        # A list files the keyword of a faction under a heading: `Faction: Necrons`.
        keywords = [word.rpartition(":")[2].strip() for each in (root, *held) for word in each.categories]
        traits = [trait[: limits.NAME_LENGTH] for trait in dict.fromkeys([*alike.traits, *keywords]) if trait]
        values = alike.stats | {
            "models": alike.models,
            "traits": traits,
            "weapons": weapon_entries(shares, alike.models),
        }
        recruit = ConvertedUnit(name, values, guesses=list(dict.fromkeys(alike.guesses)))
        if alike is named:
            recruit.guesses[:0] = dict.fromkeys(unit.guesses)
            recruit.kit = notes_as_kit(each.notes for each in root.walk() if each.notes) or None
        yield recruit


def _shared_out(shared: Counter[str], alike: _AlikeModels, bare: int, kinds: int) -> Counter[str]:
    """Weapons listed for the unit and not for a model. Where all are listed once, each stands for every model's."""
    if bare > 1 and max(shared.values()) == 1:
        alike.guesses.append(Guess(f"lists its weapons once for {bare} models, so each gets them.", command="equip"))
        return Counter(dict.fromkeys(shared, bare))
    if kinds > 1 or bare > shared.total():
        alike.guesses.append(Guess("has weapons that the list gives to no one model: check them.", command="equip"))
    return shared
