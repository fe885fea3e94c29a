"""Turns an ordinary 40k army list into Fluffhammer units. It is imported only when a list is."""

from collections import Counter
from collections.abc import Iterator
from itertools import count

from companion import limits
from companion.engine.army_list import ArmyList, Conversion, Recruit
from companion.errors import InputError
from companion.games.fluffhammer.importing.arming import Body, arm, entries
from companion.games.fluffhammer.importing.armoury import Armoury
from companion.games.fluffhammer.importing.lines import require_convertible
from companion.games.fluffhammer.importing.profiles import convert_profile, unapplied_saves
from companion.games.fluffhammer.importing.squads import Squad, short_name, squads_in
from companion.games.fluffhammer.schema import Rules
from companion.text import fold, listing

# A leader who differs from its squad only in these stays in it.
_LEADER_STATS = ("a", "ld", "i")


def convert(rules: Rules, army: ArmyList) -> Conversion:
    require_convertible(army)
    problems: list[str] = []
    reminders: list[str] = []
    armoury = Armoury(rules, problems)
    recruits: dict[str, Recruit] = {}
    for squad in (squad for top in army.selections for squad in squads_in(top)):
        if extras := list(dict.fromkeys(filter(None, squad.extras))):
            reminders.append(f"{squad.name}: the players apply {listing(extras, most=30)} themselves.")
        for recruit in _recruits(rules, squad, armoury, problems):
            stem = recruit.name[: limits.NAME_LENGTH - 10]
            names = (stem if copy == 1 else f"{stem}-{copy}" for copy in count(1))
            recruit.name = next(name for name in names if fold(name) not in recruits)
            recruits[fold(recruit.name)] = recruit
            if len(recruits) > limits.FIGHTERS:
                raise InputError(f"This roster has more than the limit of {limits.FIGHTERS:,} units.")
    if not recruits:
        raise InputError("This roster has no models in it: add some units in BattleScribe first.")
    if armoury.reminders:
        reminders.insert(
            0, f"These rules of weapons are only reminders: {listing(armoury.reminders.values(), most=60)}."
        )
    # The log is cut short, so what may need correcting comes first.
    return Conversion(list(recruits.values()), armoury.added, list(dict.fromkeys(problems + reminders)))


def _recruits(rules: Rules, squad: Squad, armoury: Armoury, problems: list[str]) -> Iterator[Recruit]:
    problems += squad.problems
    bodies = _bodies(rules, squad, problems)
    if not bodies:
        problems += [f"{gear.line.name} is left out: no model of {squad.name} carries it." for gear in squad.shared]
        return
    arm(squad, bodies, armoury, problems)
    problems += unapplied_saves(rules, squad, bodies[0].stats)
    bodies.sort(key=lambda body: not any(member.heads_squad for member in body.members))
    names = [squad.name, *(short_name(body.members[0].line.name) for body in bodies[1:])]
    if apart := [name for name, body in zip(names[1:], bodies[1:], strict=True) if not body.stats["av"]]:
        problems.append(f"{squad.name}: a unit has one profile, so {listing(apart)} must stand apart from it.")
    for name, body in zip(names, bodies, strict=True):
        if body.models > limits.MODELS:
            raise InputError(f"{name} has {body.models:,} models, and a unit can have at most {limits.MODELS}.")
        yield Recruit(name, body.stats | {"models": body.models, "weapons": entries(name, body, armoury, problems)})


def _bodies(rules: Rules, squad: Squad, problems: list[str]) -> list[Body]:
    """The squad's main body comes first, and its vehicles last."""
    sizes: Counter[str] = Counter()
    for member in squad.members:
        sizes[member.line.name] += member.number
    bodies: dict[str, Body] = {}
    for member in sorted(squad.members, key=lambda each: -sizes[each.line.name]):
        stats = convert_profile(rules, member.line, problems)
        alike = {stat: value for stat, value in stats.items() if stat not in _LEADER_STATS}
        body = bodies.setdefault(repr(alike) + (member.line.name if stats["av"] else ""), Body(stats))
        body.members.append(member)
        if "ld" in stats:
            body.stats["ld"] = max(body.stats["ld"], stats["ld"])
        if lost := [f"{stat.upper()} {stats[stat]}" for stat in ("a", "i") if stats[stat] != body.stats[stat]]:
            problems.append(f"{member.line.name} plays with the profile of its unit, without its own {listing(lost)}.")
    return sorted(bodies.values(), key=lambda body: bool(body.stats["av"]))
