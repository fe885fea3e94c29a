"""Turns an ordinary 40k army list into Fluffhammer units. It is imported only when a list is."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from companion import limits
from companion.engine.rosters import ArmyList, Conversion, Recruit
from companion.errors import InputError
from companion.games.fluffhammer.importing.armoury import Armoury
from companion.games.fluffhammer.importing.lines import require_convertible
from companion.games.fluffhammer.importing.profiles import convert_profile
from companion.games.fluffhammer.importing.squads import Gear, Member, Squad, short_name, squads_in
from companion.games.fluffhammer.schema import Rules
from companion.text import fold, listing

# A leader who differs from its squad only in these stays in it.
_LEADER_STATS = ("a", "ld", "i")


@dataclass
class _Body:
    """The models of a squad that can play as one unit, the commonest first."""

    stats: dict[str, Any]
    members: list[Member] = field(default_factory=list)
    carriers: Counter[str] = field(default_factory=Counter)

    @property
    def models(self) -> int:
        return sum(member.number for member in self.members)


def convert(rules: Rules, army: ArmyList) -> Conversion:
    require_convertible(army)
    problems: list[str] = []
    armoury = Armoury(rules, problems)
    recruits: dict[str, Recruit] = {}
    for squad in (squad for top in army.selections for squad in squads_in(top)):
        for recruit in _recruits(rules, squad, armoury, problems):
            stem = recruit.name[: limits.NAME_LENGTH - 10]
            names = (stem if copy == 1 else f"{stem}-{copy}" for copy in count(1))
            recruit.name = next(name for name in names if fold(name) not in recruits)
            recruits[fold(recruit.name)] = recruit
            if len(recruits) > limits.FIGHTERS:
                raise InputError(f"This roster has more than the limit of {limits.FIGHTERS:,} units.")
    if not recruits:
        raise InputError("This roster has no models in it: add some units in BattleScribe first.")
    return Conversion(list(recruits.values()), armoury.added, list(dict.fromkeys(problems)))


def _recruits(rules: Rules, squad: Squad, armoury: Armoury, problems: list[str]) -> Iterator[Recruit]:
    problems += squad.problems
    bodies = _bodies(rules, squad, problems)
    if extras := list(dict.fromkeys(filter(None, squad.extras))):
        problems.append(f"{squad.name}: the players apply {listing(extras, most=30)} themselves.")
    if not bodies:
        problems += [f"{gear.line.name} is left out: no model of {squad.name} carries it." for gear in squad.shared]
        return
    for body in bodies:
        _arm(body, armoury, problems)
    for gear in squad.shared:
        _share(squad, gear, bodies, armoury, problems)
    bodies.sort(key=lambda body: not any(member.heads_squad for member in body.members))
    names = [squad.name, *(short_name(body.members[0].line.name) for body in bodies[1:])]
    if apart := [name for name, body in zip(names[1:], bodies[1:], strict=True) if not body.stats["av"]]:
        problems.append(f"{squad.name}: a unit has one profile, so {listing(apart)} must stand apart from it.")
    for name, body in zip(names, bodies, strict=True):
        if body.models > limits.MODELS:
            raise InputError(f"{name} has {body.models:,} models, and a unit can have at most {limits.MODELS}.")
        yield Recruit(name, body.stats | {"models": body.models, "weapons": _entries(name, body, armoury, problems)})


def _bodies(rules: Rules, squad: Squad, problems: list[str]) -> list[_Body]:
    """The squad's main body comes first, and its vehicles last."""
    sizes: Counter[str] = Counter()
    for member in squad.members:
        sizes[member.line.name] += member.number
    bodies: dict[str, _Body] = {}
    for member in sorted(squad.members, key=lambda each: -sizes[each.line.name]):
        stats = convert_profile(rules, member.line, problems)
        alike = {stat: value for stat, value in stats.items() if stat not in _LEADER_STATS}
        body = bodies.setdefault(repr(alike) + (member.line.name if stats["av"] else ""), _Body(stats))
        body.members.append(member)
        if "ld" in stats:
            body.stats["ld"] = max(body.stats["ld"], stats["ld"])
        if lost := [f"{stat.upper()} {stats[stat]}" for stat in ("a", "i") if stats[stat] != body.stats[stat]]:
            problems.append(f"{member.line.name} plays with the profile of its unit, without its own {listing(lost)}.")
    return sorted(bodies.values(), key=lambda body: bool(body.stats["av"]))


def _arm(body: _Body, armoury: Armoury, problems: list[str]) -> None:
    for member in body.members:
        own: Counter[str] = Counter()
        for gear in member.gear:
            if key := armoury.key_for(gear.line):
                own[key] += gear.number
        for key, number in own.items():
            body.carriers[key] += min(number, member.number)
            if number > member.number:
                name = armoury.weapons[key].name or key
                problems.append(f"{member.line.name} lists its {name} ×{number} once, as a model uses one weapon.")


def _share(squad: Squad, gear: Gear, bodies: list[_Body], armoury: Armoury, problems: list[str]) -> None:
    """A weapon listed beside the models is for all of them, or else for as many of the main body as it numbers."""
    if not (key := armoury.key_for(gear.line)):
        return
    main = bodies[0]
    if gear.for_all and gear.number == 1:
        for body in [body for body in bodies if not body.stats["av"]] or bodies:
            body.carriers[key] = body.models
        return
    main.carriers[key] += gear.number
    if gear.number == 1 < main.models:
        problems.append(f"{squad.name}: one model gets the {gear.line.name}, as the list doesn't say who has it.")


def _entries(name: str, body: _Body, armoury: Armoury, problems: list[str]) -> list[str]:
    """The gun that most models carry comes first, since that is the one that a shot offers."""

    def usefulness(key: str) -> tuple[bool, bool, bool, int]:
        weapon = armoury.weapons[key]
        return not weapon.ranged, "grenade" in key, "pistol" in key, -min(body.carriers[key], body.models)

    keys = sorted(body.carriers, key=usefulness)
    if spare := keys[limits.WEAPONS_PER_FIGHTER :]:
        problems.append(f"{name} can carry {limits.WEAPONS_PER_FIGHTER} weapons, so it goes without {listing(spare)}.")
    return [
        key if body.carriers[key] >= body.models else f"{key}*{body.carriers[key]}"
        for key in keys[: limits.WEAPONS_PER_FIGHTER]
    ]
