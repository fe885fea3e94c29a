"""Turns an ordinary 40k army list into Fluffhammer units. It is imported only when a list is."""

from collections import Counter
from collections.abc import Iterator

from companion.engine.army_list import ArmyList, Conversion, ConvertedUnit, Guess
from companion.engine.list_conversion import add_recruit, notes_as_kit, refuse_too_many_models
from companion.errors import InputError
from companion.games.fluffhammer.importing.arming import SquadPart, arm, weapon_entries
from companion.games.fluffhammer.importing.profiles import convert_profile
from companion.games.fluffhammer.importing.reading import squads_in
from companion.games.fluffhammer.importing.squads import Squad
from companion.games.fluffhammer.importing.wargear import apply_wargear
from companion.games.fluffhammer.importing.weapon_keys import WeaponKeys
from companion.games.fluffhammer.schema import Rules
from companion.text import listing

# A leader who differs from its squad only in these stays in it.
_LEADER_STATS = ("a", "ld", "i")


def convert(rules: Rules, army: ArmyList) -> Conversion:
    remarks: list[str] = []
    reminders: list[str] = []
    weapons = WeaponKeys(rules, remarks)
    recruits: dict[str, ConvertedUnit] = {}
    for squad in squads_in(army):
        for recruit in _recruits(rules, squad, weapons, remarks):
            add_recruit(recruits, recruit)
        unapplied = [extra.name for extra in squad.extras if extra.name and not extra.applied]
        if unapplied and squad.members:
            names_once = listing(dict.fromkeys(unapplied), most=30)
            reminders.append(f"{squad.name}: the players apply {names_once} themselves.")
    if not recruits:
        raise InputError("This roster has no models in it: add some units in BattleScribe first.")
    if weapons.reminders:
        remarks.append(f"These rules of weapons are only reminders: {listing(weapons.reminders.values(), most=60)}.")
    problems = list(dict.fromkeys(remarks + reminders))
    return Conversion(list(recruits.values()), weapons.added, problems, list(dict.fromkeys(weapons.guesses)))


def _recruits(rules: Rules, squad: Squad, weapons: WeaponKeys, remarks: list[str]) -> Iterator[ConvertedUnit]:
    remarks += squad.remarks
    if not squad.members:
        remarks += [f"{gear.line.name} is left out: no model of {squad.name} carries it." for gear in squad.shared]
        return
    for member in squad.members:
        convert_profile(rules, member, squad, remarks)
    apply_wargear(rules, squad)
    parts = _parts(squad, remarks)
    parts[0].guesses += squad.guesses
    arm(squad, parts, weapons, remarks)
    parts.sort(key=lambda part: not any(member.heads_squad for member in part.members))
    names = [squad.name, *(part.members[0].name for part in parts[1:])]
    if apart := [name for name, part in zip(names[1:], parts[1:], strict=True) if not part.is_vehicle]:
        remarks.append(f"{squad.name}: a unit has one profile, so {listing(apart)} must stand apart from it.")
    for name, part in zip(names, parts, strict=True):
        refuse_too_many_models(name, part.models)
        entries = weapon_entries(name, part, weapons, remarks)
        recruit = ConvertedUnit(name, part.stats | {"models": part.models, "weapons": entries})
        guesses = [guess for member in part.members for guess in member.guesses] + part.guesses
        if not entries and not any(guess.command == "equip" for guess in guesses):
            guesses.append(Guess("is unarmed, as the list gives it no weapon's profile.", command="equip"))
        recruit.guesses = list(dict.fromkeys(guesses))
        if part is parts[0] and squad.notes:
            recruit.kit = notes_as_kit(squad.notes)
        yield recruit


def _parts(squad: Squad, remarks: list[str]) -> list[SquadPart]:
    """The squad's main part comes first, and its vehicles last."""
    sizes: Counter[str] = Counter()
    for member in squad.members:
        sizes[member.line.name] += member.number
    parts: dict[str, SquadPart] = {}
    for member in sorted(squad.members, key=lambda each: (-sizes[each.line.name], each.is_character)):
        stats = member.stats
        alike = {stat: value for stat, value in stats.items() if stat not in _LEADER_STATS}
        part = parts.setdefault(repr(alike) + (member.name if member.is_vehicle else ""), SquadPart(dict(stats)))
        part.members.append(member)
        if "ld" in stats:
            part.stats["ld"] = max(part.stats["ld"], stats["ld"])
        if lost := [f"{stat.upper()} {stats[stat]}" for stat in ("a", "i") if stats[stat] != part.stats[stat]]:
            remarks.append(f"{member.name} plays with the profile of its unit, without its own {listing(lost)}.")
    return sorted(parts.values(), key=lambda part: part.is_vehicle)
