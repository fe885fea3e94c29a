"""Decides how many models of an imported unit carry each weapon."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from companion import limits
from companion.engine.army_list import Guess
from companion.games.fluffhammer.importing.squads import Gear, Member, Squad
from companion.games.fluffhammer.importing.weapon_keys import WeaponKeys
from companion.games.fluffhammer.importing.weapons import NotAWeapon, Unconvertible
from companion.text import fold, listing

# What a weapon is for, in the order that a unit lists them.
_GUN, _PISTOL, _GRENADE, _MELEE = range(4)
# No gun is an upgrade for fewer points than this, so a lower price can't be for every model.
_CHEAPEST_GUN = 5

Armed = tuple[Gear, str]  # with its weapon's key


@dataclass
class SquadPart:
    """The models of a squad that can play as one unit, the commonest first."""

    stats: dict[str, Any]
    members: list[Member] = field(default_factory=list)
    carriers: Counter[str] = field(default_factory=Counter)
    guesses: list[Guess] = field(default_factory=list)

    @property
    def models(self) -> int:
        return sum(member.number for member in self.members)

    @property
    def is_vehicle(self) -> bool:
        return self.members[0].is_vehicle

    @property
    def fires_several(self) -> bool:
        """Whether a second copy of a gun is of any use to one of its models."""
        return self.is_vehicle or "monstrous" in self.stats["traits"]

    def copies(self, gear: Gear) -> int:
        return gear.copies if self.fires_several else 1


def arm(squad: Squad, parts: list[SquadPart], weapons: WeaponKeys, remarks: list[str]) -> None:
    _Arming(squad, parts, weapons, remarks).run()


def weapon_entries(name: str, part: SquadPart, weapons: WeaponKeys, remarks: list[str]) -> list[str]:
    """The gun that most models carry comes first, since that is the one that a shot offers."""
    entries = []
    for key in sorted(+part.carriers, key=lambda key: (_role(key, weapons), -min(part.carriers[key], part.models))):
        total = part.carriers[key]
        if not part.fires_several or _role(key, weapons) == _MELEE:
            total = min(total, part.models)
        each, rest = divmod(total, part.models)
        entries += [key] * min(each, limits.WEAPONS_PER_FIGHTER + 1)
        if rest:
            entries.append(f"{key}*{rest}")
    if spare := entries[limits.WEAPONS_PER_FIGHTER :]:
        remarks.append(f"{name} can carry {limits.WEAPONS_PER_FIGHTER} weapons, so it goes without {listing(spare)}.")
    return entries[: limits.WEAPONS_PER_FIGHTER]


def _role(key: str, weapons: WeaponKeys) -> int:
    if not weapons[key].ranged:
        return _MELEE
    if "grenade" in key and "launcher" not in key:
        return _GRENADE
    return _PISTOL if key in weapons.pistols or "pistol" in key else _GUN


class _Arming:
    def __init__(self, squad: Squad, parts: list[SquadPart], weapons: WeaponKeys, remarks: list[str]) -> None:
        self._squad = squad
        self._weapons = weapons
        self._remarks = remarks
        self._parts = parts
        self._main = parts[0]
        # A leader with a profile of its own is still one of the squad, and gets what every model gets.
        self._on_foot = [part for part in parts if not part.is_vehicle] or parts
        self._leaders = [
            member
            for part in self._on_foot
            for member in part.members
            if member.is_character and not member.heads_squad and member is not self._main.members[0]
        ]
        self._leader_parts = [part for part in self._on_foot[1:] if part.members[0] in self._leaders]
        self._troops = sum(member.number for member in self._main.members if member not in self._leaders)
        self._leaders_gear: list[Armed] = []
        self._troops_carry: Counter[str] = Counter()

    def run(self) -> None:
        for part in self._parts:
            for member in part.members:
                self._arm_member(part, member)
        listed_once = []
        for gear, key in self._converted(self._squad.shared, self._main):
            if gear.number > 1:
                self._deal(key, gear.number * self._main.copies(gear))
            elif gear.for_all:
                for part in self._on_foot:
                    part.carriers[key] = max(part.carriers[key], part.models * part.copies(gear))
                self._troops_carry[key] = self._troops
            else:
                listed_once.append((gear, key))
        issued = self._issue_standard_weapons(listed_once) if self._troops > 1 else set()
        upgrades = [(gear, key) for gear, key in listed_once if key not in issued]
        for_all = [self._is_for_all(gear, key, upgrades) for gear, key in upgrades]
        for (gear, key), everyone in zip(upgrades, for_all, strict=True):
            if everyone:
                self._give_to_all(key, "listed once, seemingly for the whole squad")
            else:
                self._main.carriers[key] += self._main.copies(gear)
                if self._main.models > 1:
                    text = f"one model gets the {self._weapons.name(key)}, as the list doesn't say who."
                    self._main.guesses.append(Guess(text, f"{key}.carriers"))

    def _arm_member(self, part: SquadPart, member: Member) -> None:
        own: Counter[str] = Counter()
        converted = self._converted(member.gear, part)
        for gear, key in converted:
            own[key] += gear.number * part.copies(gear)
            if member.number > 1 and gear.number == 1 and not part.fires_several:
                own[key] = max(own[key], self._carriers_among(member, part, gear, key, converted))
        if not part.fires_several:
            if copies := [f"{self._weapons.name(key)} ×{total}" for key, total in own.items() if total > member.number]:
                self._remarks.append(f"{member.name} keeps one of {listing(copies)}, as a model uses one weapon.")
            own = Counter({key: min(total, member.number) for key, total in own.items()})
        part.carriers.update(own)
        if member in self._leaders:
            self._leaders_gear += converted
        elif part is self._main:
            self._troops_carry.update(own)

    def _carriers_among(self, member: Member, part: SquadPart, gear: Gear, key: str, listed: list[Armed]) -> int:
        """For a weapon numbered 1 under several models. A free one with no rival is theirs, and not one model's."""
        role = _role(key, self._weapons)
        rivals = [each for each, other in listed if each.source != gear.source and _role(other, self._weapons) == role]
        if gear.for_all:
            return member.number
        if gear.points or any(each.number > 1 or not each.points for each in rivals):
            return 1
        text = f"all {member.number} get the {self._weapons.name(key)}, listed once and for no points."
        part.guesses.append(Guess(text, f"{key}.carriers"))
        return member.number

    def _deal(self, key: str, number: int) -> None:
        """To the main part, and what is left over to those who stand apart."""
        self._troops_carry[key] += number
        for part in self._on_foot:
            share = number if part.fires_several else min(number, max(0, part.models - part.carriers[key]))
            part.carriers[key] += share
            number -= share

    def _issue_standard_weapons(self, listed_once: list[Armed]) -> set[str]:
        """Lists often number a squad's own weapon 1, or print it only on the leader. Unlike an upgrade, it is free."""
        leaders_guns = [(gear, key) for gear, key in self._leaders_gear if _role(key, self._weapons) == _GUN]
        free = [(gear, key) for gear, key in listed_once + leaders_guns if not gear.points]
        issued: set[str] = set()
        for role in (_GUN, _PISTOL, _GRENADE, _MELEE):
            source = next((gear.source for gear, key in free if _role(key, self._weapons) == role), None)
            if 2 * self._armed(role) < self._troops:
                for key in dict.fromkeys(key for gear, key in free if gear.source == source and key not in issued):
                    self._give_to_all(key, "listed once and for no points")
                    issued.add(key)
        return issued

    def _is_for_all(self, gear: Gear, key: str, upgrades: list[Armed]) -> bool:
        """An upgrade for every model is numbered 1 too. It shows in a plural name, or in a gun's price."""
        role = _role(key, self._weapons)
        if self._troops < 2 or self._armed(role) == self._main.models - 1:
            return False
        if gear.plural:
            return True
        guns = {each.source for each, other in upgrades if _role(other, self._weapons) == _GUN}
        if guns != {gear.source} or self._armed(_GUN):
            return False
        models = self._troops + sum(leader.number for leader in self._leaders)
        priced_for_all = gear.points >= _CHEAPEST_GUN * models and gear.points % models == 0
        return "support" in fold(self._squad.listed_as) or (priced_for_all and not self._armed(_MELEE))

    def _armed(self, role: int) -> int:
        return sum(number for key, number in self._troops_carry.items() if _role(key, self._weapons) == role)

    def _give_to_all(self, key: str, reason: str) -> None:
        role = _role(key, self._weapons)
        lacking = [
            part for part in self._leader_parts if all(_role(own, self._weapons) != role for own in +part.carriers)
        ]
        for part in (self._main, *lacking):
            part.carriers[key] = part.models
            who = f"all {part.models} get the" if part.models > 1 else "gets its squad's"
            text = f"{who} {self._weapons.name(key)}, {reason}."
            part.guesses.append(Guess(text, f"{key}.carriers"))
        self._troops_carry[key] = self._troops

    def _converted(self, listed: list[Gear], part: SquadPart) -> list[Armed]:
        converted = []
        for gear in listed:
            try:
                converted.append((gear, self._weapons.key_for(gear)))
            except NotAWeapon as reason:
                self._remarks.append(f"{gear.line.name} is left out: {reason}.")
            except Unconvertible as reason:
                part.guesses.append(Guess(f"goes without its {gear.line.name}: {reason}.", command="equip"))
        return converted
