"""Tells which selections of an army list are models, since their `type` is unreliable."""

import re
from collections.abc import Iterator

from companion.engine import list_names as names
from companion.engine.army_list import Selection, StatLine
from companion.games.fluffhammer.importing.stat_lines import is_model, is_weapon
from companion.text import fold

_RANK = re.compile(
    r"\b(sergeant|sgt|champion|leader|chief|boss|nob|exarch|superior|justicar|prime|alpha|captain|commissar|officer"
    r"|lord|apothecary|medic|bearer)\W*$"
)
_PROMOTION = re.compile(r"\b(upgrade|promot)")


def holds_models(selection: Selection) -> bool:
    return any(is_model(line) for each in selection.walk() for line in each.lines)


def is_model_without_profile(selection: Selection, root: Selection, lines: list[StatLine]) -> bool:
    """`lines` are its own, or the one of its name that the list prints elsewhere."""
    below = [each for child in selection.children for each in child.walk()]
    name = names.words(names.head(selection.name))
    if any(is_model(line) for line in lines) or any(each.kind == "model" and not each.lines for each in below):
        return False
    if holds_models(selection):
        # Troopers may hold their leader.
        return selection.kind == "model" and selection.number > sum(e.number for e in below if holds_models(e))
    if any(name & names.words(line.name) for line in lines):
        return False
    if selection.kind == "model":
        return True
    if selection is root:
        return selection.kind == "unit" and selection.points > 0
    bought_in_numbers = not lines and selection.number > 1 and selection.points > 0
    return bought_in_numbers and names.is_named_after(selection.name, root.name)


def is_lone_model(selection: Selection, root: Selection) -> bool:
    """An upgrade with no profile that is surely one more model: it is named like one, and has weapons of its own."""
    named_like_one = _has_a_rank(selection) or names.is_named_after(selection.name, root.name)
    return named_like_one and _holds_weapons(selection) and not _PROMOTION.search(fold(selection.name))


def may_be_a_model(selection: Selection) -> bool:
    """An upgrade with no profile that could as well be a promotion, or a bundle of wargear."""
    name = selection.name
    is_wargear = names.sounds_like_weapon(name) or names.is_plural(name) or names.is_standard_issue(name)
    return _has_a_rank(selection) or (selection.points > 0 and _holds_weapons(selection) and not is_wargear)


def _has_a_rank(selection: Selection) -> bool:
    return bool(_RANK.search(fold(names.without_brackets(names.head(selection.name)))))


def _holds_weapons(selection: Selection) -> bool:
    below = (each for child in selection.children for each in child.walk())
    return any(names.sounds_like_weapon(each.name) or any(map(is_weapon, each.lines)) for each in below)


def rank_of(selection: Selection) -> Selection | None:
    """The upgrade that holds a model's only profile, where its rank is a choice listed beside its weapons."""
    holders = [each for each in selection.walk() for line in each.lines if is_model(line)]
    if selection.kind != "model" or len(holders) != 1 or any(each.kind == "unit" for each in selection.walk()):
        return None
    rank = holders[0]
    return rank if rank.kind == "upgrade" and rank.number == selection.number else None


def share_out(
    selection: Selection, lines: list[StatLine], remarks: list[str]
) -> tuple[list[StatLine], dict[int, StatLine]]:
    """Of a selection's model profiles, those that are models themselves, and those that selections under it take.

    Many lists print a squad's profiles on the squad, and count its models in selections that have none.
    """
    lending = {}
    if lines and selection.kind != "model":
        lending = {id(child): line for child, line in _borrowers(selection, lines)}
        below = [
            line.name for child in selection.children for each in child.walk() for line in each.lines if is_model(line)
        ]
        taken = {*below, *(line.name for line in lending.values())}
        lines = [line for line in lines if line.name not in taken]
    variants = [line for line in lines if any(names.is_variant(line.name, other.name) for other in lines)]
    remarks += [f'"{line.name}" is taken for a second profile of one model, and not used.' for line in variants]
    return [line for line in lines if line not in variants], lending


def _borrowers(selection: Selection, lines: list[StatLine]) -> Iterator[tuple[Selection, StatLine]]:
    for child in selection.children:
        if any(map(is_model, child.lines)) or not child.number:
            continue
        name = names.words(child.name)
        line = max(lines, key=lambda each: (len(name & names.words(each.name)), -len(names.words(each.name))))
        armed = any(map(is_weapon, child.lines))
        is_a_weapon = any(is_weapon(each) and names.words(each.name) == name for each in child.lines)
        named_for_it = names.words(names.head(child.name)) == names.words(line.name)
        seems_a_model = child.kind == "model" and (name & names.words(line.name) or not armed)
        if (named_for_it or seems_a_model) and not is_a_weapon and not holds_models(child):
            yield child, line
        elif child.kind != "unit":
            yield from _borrowers(child, lines)
