"""Finds the units in an army list, the models in each, and who carries what."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from companion.engine.army_list import Selection, StatLine
from companion.games.fluffhammer.importing.lines import is_model, is_weapon
from companion.text import fold

# A list names what every model has in the plural, or as standard wargear, and still numbers it 1.
_ISSUED_TO_ALL = re.compile(r"\b(standard|default|basic)\b|[^s]s$")


@dataclass
class Gear:
    line: StatLine
    number: int
    for_all: bool = False
    free: bool = True  # what a unit comes with costs no points, and an upgrade does
    source: int = 0  # the same for the profiles of one weapon


@dataclass
class Member:
    """Models of one profile."""

    line: StatLine
    number: int
    gear: list[Gear] = field(default_factory=list)
    heads_squad: bool = False  # the squad is named after it, as a character with a retinue


@dataclass
class Squad:
    name: str
    members: list[Member] = field(default_factory=list)
    shared: list[Gear] = field(default_factory=list)  # listed beside the models, and not under any
    extras: list[str] = field(default_factory=list)  # special rules and wargear, by name
    wargear: list[StatLine] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def squads_in(top: Selection) -> Iterator[Squad]:
    """A selection and all under it are one squad, but for any unit within it, which is its own."""
    waiting = [top]
    while waiting:
        root = waiting.pop(0)
        squad = Squad(short_name(root.name))
        waiting += _gather(squad, root)
        yield squad


def short_name(name: str) -> str:
    """Lists add qualifiers after a comma, and a name with one would need quotes in every command."""
    return re.split(r"[,\[]", name.replace('"', ""))[0].strip() or name.strip() or "Unit"


def _gather(squad: Squad, root: Selection) -> list[Selection]:
    """Fills the squad, and returns the units within it."""
    within: list[Selection] = []
    counted: set[int] = set()

    def visit(
        selection: Selection, bearer: Member | None, lent: dict[int, StatLine], for_all: bool, free: bool
    ) -> None:
        if not selection.number:
            return
        if selection is not root and selection.kind == "unit" and _holds_models(selection):
            within.append(selection)
            return
        own, lending = ([], {}) if id(selection) in counted else _share_out(squad, selection, bearer)
        lent = lent | lending
        if id(selection) in lent:
            own = [lent[id(selection)]]
        elif rank := _rank_of(selection):
            own = [line for line in rank.lines if is_model(line)]
            counted.add(id(rank))
        members = [Member(line, selection.number) for line in own]
        squad.members += members
        if members and not lending and (len(members) == 1 or selection.kind == "model"):
            bearer = members[0]
            bearer.heads_squad = selection is root
        elif not members and _lacks_a_profile(selection, lent):
            squad.problems.append(f'"{selection.name}" has no profile of a model, so it isn\'t counted as one.')
        if selection is not root:
            for_all = for_all or bool(_ISSUED_TO_ALL.search(fold(short_name(selection.name))))
        free = bool(members) or selection is root or (free and not selection.costs_points)
        for line in selection.lines:
            if is_weapon(line):
                gear = Gear(line, selection.number, for_all or selection is root, free, id(selection))
                (bearer.gear if bearer else squad.shared).append(gear)
            elif not is_model(line):
                squad.extras.append(line.name)
                squad.wargear.append(line)
        squad.extras += selection.rules
        for child in selection.children:
            visit(child, bearer, lent, for_all, free)

    visit(root, None, {}, False, True)
    return within


def _rank_of(selection: Selection) -> Selection | None:
    """The upgrade that holds a model's only profile, where its rank is a choice listed beside its weapons."""
    holders = [(each, line) for each in selection.walk() for line in each.lines if is_model(line)]
    if selection.kind != "model" or len(holders) != 1 or any(each.kind == "unit" for each in selection.walk()):
        return None
    rank = holders[0][0]
    return rank if rank.kind == "upgrade" and rank.number == selection.number else None


def _share_out(squad: Squad, selection: Selection, bearer: Member | None) -> tuple[list[StatLine], dict[int, StatLine]]:
    """Of a selection's model profiles, those that are models themselves, and those that selections under it take.

    Many lists print a squad's profiles on the squad, and count its models in selections that have none.
    """
    lines = list({line.name: line for line in selection.lines if is_model(line)}.values())
    upgrades_all = bearer and selection.kind == "upgrade" and selection.number == bearer.number
    if bearer and upgrades_all and len(lines) == 1 and _is_variant(lines[0], bearer.line):
        bearer.line = lines[0]
        return [], {}
    lending = {}
    if lines and selection.kind != "model":
        lending = {id(child): line for child, line in _borrowers(selection, lines)}
        below = [
            line.name for child in selection.children for each in child.walk() for line in each.lines if is_model(line)
        ]
        taken = {*below, *(line.name for line in lending.values())}
        lines = [line for line in lines if line.name not in taken]
    variants = [line for line in lines if any(_is_variant(line, other) for other in lines)]
    squad.problems += [f'"{line.name}" is taken for a second profile of one model, and not used.' for line in variants]
    return [line for line in lines if line not in variants], lending


def _borrowers(selection: Selection, lines: list[StatLine]) -> Iterator[tuple[Selection, StatLine]]:
    for child in selection.children:
        if any(map(is_model, child.lines)) or not child.number:
            continue
        name = _words(child.name)
        line = max(lines, key=lambda each: (len(name & _words(each.name)), -len(_words(each.name))))
        armed = any(map(is_weapon, child.lines))
        is_a_weapon = any(is_weapon(each) and _words(each.name) == name for each in child.lines)
        named_for_it = _words(re.split(r"(?i) w/| with ", child.name)[0]) == _words(line.name)
        seems_a_model = child.kind == "model" and (name & _words(line.name) or not armed)
        if (named_for_it or seems_a_model) and not is_a_weapon and not _holds_models(child):
            yield child, line
        elif child.kind != "unit":
            yield from _borrowers(child, lines)


def _lacks_a_profile(selection: Selection, lent: dict[int, StatLine]) -> bool:
    has_one = _holds_models(selection) or any(id(each) in lent for each in selection.walk())
    return selection.kind in ("model", "unit") and not has_one and not any(map(is_weapon, selection.lines))


def _holds_models(selection: Selection) -> bool:
    return any(is_model(line) for each in selection.walk() for line in each.lines)


def _is_variant(line: StatLine, of: StatLine) -> bool:
    """`Captain (Bike)` and `Captain on Bike` are the Captain again."""
    return bool(re.match(rf"{re.escape(fold(of.name))}( ?\(| on | in | with | w/)", fold(line.name)))


def _words(name: str) -> set[str]:
    return {re.sub(r"men$", "man", word.rstrip("sz")) for word in re.findall(r"\w+", fold(name))}
