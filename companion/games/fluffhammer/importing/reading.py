"""Finds the units in an army list, the models in each, and who carries what."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from companion.engine import list_names as names
from companion.engine.army_list import ArmyList, Guess, Selection, StatLine
from companion.games.fluffhammer.importing import stat_lines
from companion.games.fluffhammer.importing.models import (
    holds_models,
    is_lone_model,
    is_model_without_profile,
    may_be_a_model,
    rank_of,
    share_out,
)
from companion.games.fluffhammer.importing.special_rules import rules_in_name, weapon_rule
from companion.games.fluffhammer.importing.squads import Extra, Gear, Member, Squad, on_foot
from companion.games.fluffhammer.importing.stat_lines import is_model, is_weapon
from companion.rulebook.values import Trait
from companion.text import fold, possessive

# These print rules that a model may gain in play, or only refer to.
_FOR_REFERENCE = re.compile(r"psychic|discipline|warlord|\bpowers\b|\btraits?\b|reaction")


def squads_in(army: ArmyList) -> Iterator[Squad]:
    """A top selection and all under it are one squad, but for any unit within it, which is its own."""
    lines = [line for top in army.selections for each in top.walk() for line in each.lines]
    printed = {names.words(line.name): line for line in reversed(lines)}
    for top in army.selections:
        waiting = [top]
        while waiting:
            reader = _SquadReader(waiting.pop(0), printed)
            yield reader.read()
            waiting += reader.units_within


class _Inherited(NamedTuple):
    """What a selection takes from those above it."""

    bearer: Member | None = None
    standard: bool = False
    plural: bool = False
    points: float = 0
    for_reference: bool = False


class _SquadReader:
    def __init__(self, root: Selection, printed: dict[frozenset[str], StatLine]) -> None:
        self.units_within: list[Selection] = []
        self._root = root
        self._printed = printed  # every profile in the list, by name
        self._squad = Squad(root.custom_name or names.short(root.name), root.name)
        self._lent: dict[int, StatLine] = {}
        self._ranks: set[int] = set()
        self._without_profile: list[Member] = []
        self._beside_models: list[tuple[Extra, Selection, _Inherited]] = []

    def read(self) -> Squad:
        self._visit(self._root, _Inherited())
        for member in self._without_profile:
            self._find_profile(member)
        if not (self._squad.members or self.units_within) and any(each.points > 0 for each in self._root.walk()):
            self._squad.remarks.append(f"{self._squad.name} is left out: the list gives it no model's profile.")
        holders = on_foot(self._squad.members)
        models = sum(member.number for member in holders)
        for extra, selection, inherited in self._beside_models:
            extra.holders = holders
            # A squad buys its armour once.
            once_for_all = (
                inherited.standard or inherited.plural or not inherited.points or "armo" in fold(selection.name)
            )
            extra.is_certain = selection.number >= models or (selection.number == 1 and once_for_all)
        return self._squad

    def _visit(self, selection: Selection, inherited: _Inherited) -> None:
        if not selection.number:
            return
        is_root, squad = selection is self._root, self._squad
        if not is_root and selection.kind == "unit" and (holds_models(selection) or self._is_bought_apart(selection)):
            self.units_within.append(selection)
            return
        first_member = len(squad.members)
        inherited = self._count_models(selection, inherited)
        counts_models = len(squad.members) > first_member
        if counts_models or is_root or holds_models(selection):
            inherited = _Inherited(inherited.bearer)
        else:
            inherited = inherited._replace(
                standard=inherited.standard or names.is_standard_issue(selection.name),
                plural=inherited.plural or names.is_plural(selection.name),
                points=inherited.points + max(0, selection.points),
                for_reference=inherited.for_reference or bool(_FOR_REFERENCE.search(fold(selection.name))),
            )
        lines = selection.lines if counts_models or is_root else self._lines_of(selection)
        self._add_weapons(selection, lines, inherited, is_a_model=counts_models or is_root)
        if not (lines or selection.children or counts_models or is_root or id(selection) in self._ranks):
            self._note_bare_name(selection, inherited)
        if selection.notes:
            squad.notes.append(selection.notes)
        for child in selection.children:
            self._visit(child, inherited)
        self._add_extras(selection, lines, inherited, squad.members[first_member:])

    def _is_bought_apart(self, selection: Selection) -> bool:
        """A unit within the squad that lacks a profile, such as its transport."""
        lent = any(id(each) in self._lent for each in selection.walk())
        return selection.points > 0 and bool(selection.children) and not selection.lines and not lent

    def _count_models(self, selection: Selection, inherited: _Inherited) -> _Inherited:
        own: list[StatLine] = []
        lending: dict[int, StatLine] = {}
        if id(selection) not in self._ranks:
            bearer = inherited.bearer
            own = list({line.name: line for line in selection.lines if is_model(line)}.values())
            upgrades_all = bearer and selection.kind == "upgrade" and selection.number == bearer.number
            if bearer and upgrades_all and len(own) == 1 and names.is_variant(own[0].name, bearer.line.name):
                bearer.line = own[0]
                return inherited
            own, lending = share_out(selection, own, self._squad.remarks)
        self._lent |= lending
        if id(selection) in self._lent:
            own = [self._lent[id(selection)]]
        elif rank := rank_of(selection):
            own = [line for line in rank.lines if is_model(line)]
            self._ranks.add(id(rank))
        members = [Member(line, selection.number, selection.custom_name if len(own) == 1 else "") for line in own]
        lends_below = any(id(each) in self._lent for each in selection.walk())
        if not own and not lends_below and self._is_model_without_profile(selection, inherited):
            members = [Member(StatLine(selection.name, ""), selection.number, selection.custom_name)]
            self._without_profile += members
        self._squad.members += members
        if members and not lending and (len(members) == 1 or selection.kind == "model"):
            members[0].heads_squad = selection is self._root
            return inherited._replace(bearer=members[0])
        return inherited

    def _is_model_without_profile(self, selection: Selection, inherited: _Inherited) -> bool:
        """Where it can't tell, it says no, and leaves a guess."""
        lines, bearer = self._lines_of(selection), inherited.bearer
        if is_model_without_profile(selection, self._root, lines):
            return True
        is_wargear = inherited.standard or inherited.for_reference or (bearer and not bearer.heads_squad)
        if lines or is_wargear or selection is self._root or holds_models(selection):
            return False
        if not bearer and is_lone_model(selection, self._root):
            return True
        if may_be_a_model(selection):
            text = f"{selection.name} isn't counted as a model, as the list gives it no profile."
            self._squad.guesses.append(Guess(text, "models"))
        return False

    def _find_profile(self, member: Member) -> None:
        """Its own from elsewhere in the list, or else that of a model in its squad."""
        elsewhere = self._printed.get(names.words(member.line.name))
        if elsewhere and is_model(elsewhere):
            member.line = elsewhere
            return
        others = [each for each in self._squad.members if each not in self._without_profile and not each.is_vehicle]
        who = f"{member.number} {member.name}" if member.number > 1 else member.name
        if others:
            lender = min(others, key=lambda each: (each.is_character, -each.number))
            values = stat_lines.cells(lender.line) | {"type": stat_lines.type_without_character(lender.line)}
            member.line = replace(member.line, values=values)
            member.guesses.append(Guess(f"the list has no profile for {who}, so {possessive(lender.name)} is used."))
        else:
            member.guesses.append(Guess(f"the list has no profile for {who}, so the ruleset's defaults are used."))

    def _lines_of(self, selection: Selection) -> list[StatLine]:
        """A list may print a weapon or wargear once, and only name it after that."""
        if selection.lines or selection.children:
            return selection.lines
        line = self._printed.get(names.words(names.plain_weapon(selection.name)))
        return [line] if line and not is_model(line) else []

    def _note_bare_name(self, selection: Selection, inherited: _Inherited) -> None:
        if names.sounds_like_weapon(selection.name):
            guess = Guess(f"goes without its {selection.name}, as the list has no profile for it.", command="equip")
            (inherited.bearer or self._squad).guesses.append(guess)
        elif selection.points > 0 and not selection.rules:
            self._squad.extras.append(Extra(selection.name, "", is_rule=False))

    def _add_weapons(
        self, selection: Selection, lines: list[StatLine], inherited: _Inherited, is_a_model: bool
    ) -> None:
        weapons = [line for line in lines if is_weapon(line)]
        is_one_weapon = len(weapons) == 1 and not is_a_model
        bare_below = [each for child in selection.children for each in child.walk() if not each.lines + each.children]
        named_below = {names.words(names.plain_weapon(each.name)) for each in bare_below}
        for line in weapons:
            if is_a_model and names.words(line.name) in named_below:
                continue  # the selection that names it says how many there are
            gear = Gear(
                line,
                selection.number,
                copies=1 if is_a_model else names.copies(selection.name),
                for_all=selection is self._root or inherited.standard or (inherited.plural and not inherited.points),
                plural=inherited.plural,
                points=inherited.points,
                source=id(selection),
                rules=[] if is_a_model else _weapon_rules(selection, line, weapons),
                listed_as=names.without_count(selection.name) if is_one_weapon else "",
            )
            (inherited.bearer.gear if inherited.bearer else self._squad.shared).append(gear)

    def _add_extras(
        self, selection: Selection, lines: list[StatLine], inherited: _Inherited, within: list[Member]
    ) -> None:
        wargear = [line for line in lines if not is_model(line) and not is_weapon(line)]
        extras = [Extra(line.name, ". ".join(line.values.values()), is_rule=False) for line in wargear]
        context = ". ".join(extra.text for extra in extras)
        is_weapon_alone = any(map(is_weapon, lines)) and not within
        # A weapon's own rules go with the weapon.
        types = fold(" ".join(stat_lines.cells(line).get("type", "") for line in lines if is_weapon(line)))
        rules = {
            name: text
            for name, text in selection.rules.items()
            if not (is_weapon_alone and (weapon_rule(name) or fold(names.without_brackets(name)) in types))
        }
        extras += [Extra(name, text, True, "" if within else context) for name, text in rules.items()]
        self._squad.extras += extras
        if inherited.for_reference:
            return
        reference_lines = {line.name for line in wargear if _FOR_REFERENCE.search(fold(line.kind))}
        bearer = inherited.bearer
        for extra in extras:
            if extra.name in reference_lines or (extra.is_rule and reference_lines and not within):
                continue
            if within:
                # A character's rules aren't its retinue's, and a squad's aren't its transport's.
                first = within[0]
                is_lone = first.number == 1 and selection.kind == "model"
                is_its_own = bearer is first and (first.is_character or first.is_vehicle or is_lone)
                extra.holders = within[:1] if is_its_own else on_foot(within)
            elif bearer:
                extra.holders = [bearer]
                extra.is_certain = selection.number >= bearer.number or (selection.number == 1 and not inherited.points)
            else:
                self._beside_models.append((extra, selection, inherited))


def _weapon_rules(selection: Selection, line: StatLine, weapons: list[StatLine]) -> list[Trait]:
    """Where a selection holds several profiles, its rules may be for any one of them."""
    upgrades = [child.name for child in selection.children if not child.lines and not child.children]
    stated = [trait for name in (*selection.rules, *upgrades) if (trait := weapon_rule(name))]
    named = rules_in_name(names.head(selection.name))
    if len(weapons) == 1:
        return named + stated
    claimed = fold(" ".join(f"{each.name} {' '.join(each.values.values())}" for each in weapons if each is not line))
    return [trait for trait in named if trait not in rules_in_name(claimed)]
