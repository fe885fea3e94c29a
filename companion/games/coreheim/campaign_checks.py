"""Finds what is wrong with the tables and names that a Coreheim ruleset has for between battles."""

from collections.abc import Iterator
from typing import Any

from companion.games.coreheim.campaign_schema import ExplorationPlace
from companion.rulebook.schema import D66, Fault, Row, coverage_faults, unlisted
from companion.rulebook.warband_checks import dice_faults, given

_D12 = range(1, 13)


def campaign_faults(rules: Any) -> Iterator[Fault]:
    """`rules` is Coreheim's `Rules`, which imports this module."""
    stats = rules.defaults.__struct_fields__
    sums = range(1, 6 * rules.exploration.kept + 1)
    yield from coverage_faults("exploration.finds", rules.exploration.finds.values(), sums)
    yield from coverage_faults("heroes.injuries", rules.heroes.injuries.values(), D66)
    yield from coverage_faults("henchmen.injuries", rules.henchmen.injuries.values(), _D12)
    yield from coverage_faults("heroes.advances", rules.heroes.advances.values(), _D12)
    yield from coverage_faults("henchmen.advances", rules.henchmen.advances.values(), _D12)
    bands = [Row(roll=band.warriors, text="") for band in rules.market.values()]
    yield from coverage_faults("market", bands, range(1, 31))
    yield from unlisted("experience.starting", "profile", rules.experience.starting, rules.profiles)
    yield from unlisted("experience.best", "stat", rules.experience.best, stats)
    if rules.warband.currency != "gold":
        yield "warband.currency", 'must be "gold": shards are sold for it.'
    for key, limits in rules.races.items():
        yield from unlisted(f"races.{key}", "stat", limits, stats)
    for key, effect in rules.after_effects.items():
        yield from unlisted(f"after_effects.{key}", "item", [key], rules.items)
        yield from unlisted(f"after_effects.{key}.worsens", "stat", effect.worsens, stats)
    yield from _skill_faults(rules)
    for key, place in rules.exploration.places.items():
        yield from _place_faults(rules, f"exploration.places.{key}.finds", place)


def _skill_faults(rules: Any) -> Iterator[Fault]:
    known = [*rules.skill_lists, *(skill for skills in rules.skill_lists.values() for skill in skills)]
    for key, recruit in rules.recruits.items():
        yield from unlisted(f"recruits.{key}.race", "race", given(recruit.race), rules.races)
        yield from unlisted(f"recruits.{key}.lore", "lore", given(recruit.lore), rules.lores)
        yield from unlisted(f"recruits.{key}.skills", "skill list or skill", recruit.skills, known)
    for key, each in rules.lists.items():
        named = [*each.promoted_skills, *(name for names in each.skills.values() for name in names)]
        yield from unlisted(f"lists.{key}", "skill list or skill", named, known)
    for key, study in rules.studies.items():
        yield from unlisted(f"studies.{key}", "item", [key], rules.items)
        yield from unlisted(f"studies.{key}.lore", "lore", given(study.lore), rules.lores)
        yield from unlisted(f"studies.{key}", "skill list", given(study.skill_list, study.needs), rules.skill_lists)


def _place_faults(rules: Any, key: str, place: ExplorationPlace) -> Iterator[Fault]:
    for number, find in enumerate(place.finds, 1):
        at = f"{key}[{number}]"
        yield from unlisted(f"{at}.lists", "list", find.lists, rules.lists)
        yield from unlisted(f"{at}.items", "item", find.items, rules.items)
        yield from unlisted(f"{at}.recruits", "profile", find.recruits, rules.profiles)
        yield from dice_faults(f"{at}.gold", find.gold)
        yield from dice_faults(f"{at}.hoard", find.hoard)
