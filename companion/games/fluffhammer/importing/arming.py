"""Decides how many models of an imported unit carry each weapon."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from companion import limits
from companion.games.fluffhammer.importing.armoury import Armoury
from companion.games.fluffhammer.importing.lines import is_character
from companion.games.fluffhammer.importing.squads import Gear, Member, Squad
from companion.text import listing, title

# What a weapon is for, in the order that a unit lists them.
_GUN, _PISTOL, _GRENADE, _MELEE = range(4)


@dataclass
class Body:
    """The models of a squad that can play as one unit, the commonest first."""

    stats: dict[str, Any]
    members: list[Member] = field(default_factory=list)
    carriers: Counter[str] = field(default_factory=Counter)

    @property
    def models(self) -> int:
        return sum(member.number for member in self.members)


def arm(squad: Squad, bodies: list[Body], armoury: Armoury, problems: list[str]) -> None:
    """A weapon listed beside the models is for all of them, or else for as many of the main body as it numbers."""
    for body in bodies:
        _arm_members(body, armoury, problems)
    main, unplaced = bodies[0], []
    for gear, key in _converted(squad.shared, armoury):
        if gear.number > 1:
            main.carriers[key] += gear.number
        elif gear.for_all:
            for body in [body for body in bodies if not body.stats["av"]] or bodies:
                body.carriers[key] = body.models
        else:
            unplaced.append((gear, key))
    issued = _issue_standard_weapons(squad, main, unplaced, armoury, problems)
    for gear, key in unplaced:
        if key not in issued:
            main.carriers[key] += 1
            if main.models > 1:
                problems.append(f"{squad.name}: one model gets the {gear.line.name}, as the list doesn't say who.")


def entries(name: str, body: Body, armoury: Armoury, problems: list[str]) -> list[str]:
    """The gun that most models carry comes first, since that is the one that a shot offers."""
    keys = sorted(body.carriers, key=lambda key: (_role(key, armoury), -min(body.carriers[key], body.models)))
    if spare := keys[limits.WEAPONS_PER_FIGHTER :]:
        problems.append(f"{name} can carry {limits.WEAPONS_PER_FIGHTER} weapons, so it goes without {listing(spare)}.")
    return [
        key if body.carriers[key] >= body.models else f"{key}*{body.carriers[key]}"
        for key in keys[: limits.WEAPONS_PER_FIGHTER]
    ]


def _arm_members(body: Body, armoury: Armoury, problems: list[str]) -> None:
    for member in body.members:
        own: Counter[str] = Counter()
        for gear, key in _converted(member.gear, armoury):
            own[key] += gear.number
        body.carriers.update({key: min(number, member.number) for key, number in own.items()})
        if copies := [f"{_name(key, armoury)} ×{number}" for key, number in own.items() if number > member.number]:
            problems.append(f"{member.line.name} keeps one of {listing(copies)}, as a model uses one weapon.")


def _issue_standard_weapons(
    squad: Squad, body: Body, unplaced: list[tuple[Gear, str]], armoury: Armoury, problems: list[str]
) -> set[str]:
    """Lists often number a squad's own weapon 1, or print it only on the leader. Unlike an upgrade, it is free."""
    leaders = [member for member in body.members[1:] if is_character(member.line)]
    led = [pair for leader in leaders for pair in _converted(leader.gear, armoury)]
    leaders_own = Counter(key for _, key in led)
    troops = body.models - sum(leader.number for leader in leaders)
    carried = body.carriers - leaders_own
    candidates = [*unplaced, *((gear, key) for gear, key in led if _role(key, armoury) == _GUN)]
    issued: list[str] = []
    for role in (_GUN, _PISTOL, _MELEE) if troops > 1 else ():
        armed = sum(count for key, count in carried.items() if _role(key, armoury) == role)
        source = next((gear.source for gear, key in candidates if gear.free and _role(key, armoury) == role), None)
        if 2 * armed < troops:
            issued += [key for gear, key in candidates if gear.source == source and key not in issued]
    for key in issued:
        body.carriers[key] = body.models
    if issued:
        names, fix = listing(_name(key, armoury) for key in issued), f"{issued[0]}.carriers=N"
        problems.append(
            f"{squad.name}: all {body.models} models get the {names}, which the list has once and for no points. "
            f"If fewer carry it, set {fix}."
        )
    return set(issued)


def _converted(listed: list[Gear], armoury: Armoury) -> list[tuple[Gear, str]]:
    return [(gear, key) for gear in listed if (key := armoury.key_for(gear.line))]


def _role(key: str, armoury: Armoury) -> int:
    if not armoury.weapons[key].ranged:
        return _MELEE
    return _GRENADE if "grenade" in key else _PISTOL if "pistol" in key else _GUN


def _name(key: str, armoury: Armoury) -> str:
    return armoury.weapons[key].name or title(key)
