"""Kinds of value that name something on the table: fighters, sides and weapons."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from companion import limits
from companion.asks import Choice
from companion.engine.kinds import NO, NOBODY, YES, Kind, ListOf, Scope, Whole
from companion.engine.syntax import quote, split, split_list, unquote
from companion.errors import InputError
from companion.model.campaign import Campaign
from companion.model.fighter import Fighter, WeaponState
from companion.rulebook.schema import Rules
from companion.text import clean_name, fold, keyword, match, title


def find_fighter(state: Campaign, name: str) -> Fighter:
    wanted = fold(name)
    for fighter in state.fighters.values():
        if fold(fighter.name) == wanted:
            return fighter
    return match(name, {fighter.name: fighter for fighter in state.fighters.values()}, "fighter")


def find_weapon(rules: Rules[Any, Any], fighter: Fighter, name: str) -> WeaponState:
    if not fighter.weapons:
        raise InputError(f"{fighter.does('carries')} no weapons: add one with equip.")
    by_name = {keyword(rules.weapon_name(weapon)): weapon for weapon in fighter.weapons}
    by_label = {keyword(weapon.label): weapon for weapon in fighter.weapons}
    known = by_name | by_label
    # The start of a name that fits two copies of one weapon means the first copy.
    fitting = [weapon for label, weapon in known.items() if label.startswith(keyword(name))]
    if name and keyword(name) not in known and len({weapon.kind for weapon in fitting}) == 1:
        return fitting[0]
    try:
        return match(keyword(name), known, "weapon")
    except InputError as error:
        raise InputError(str(error).replace("There is no", f"{fighter.does('has')} no", 1)) from None


def find_listed(entries: dict[str, str], name: str, what: str) -> str:
    """The key of a ruleset's weapon or profile, from its key or its name."""
    known = {keyword(shown): key for key, shown in entries.items() if shown} | {keyword(key): key for key in entries}
    return match(keyword(name), known, what)


def find_entry(rules: Rules[Any, Any], name: str, what: str) -> str:
    """A weapon's or profile's key. The start of a name means an entry that was added later only if it fits no other."""
    entries = listed_names(rules, what)
    later = rules.added_later.weapons if what == "weapon" else rules.added_later.profiles
    wanted = fold(keyword(name))
    spellings = {key: (fold(keyword(key)), fold(keyword(shown))) for key, shown in entries.items()}
    fitting = [key for key in entries if any(each.startswith(wanted) for each in spellings[key])]
    older = [key for key in fitting if key not in later]
    exact = [key for key in fitting if wanted in spellings[key]]
    if wanted and len(older) == 1 and not exact:
        return older[0]
    return find_listed(entries, name, what)


def spelled_side(state: Campaign, name: str) -> str:
    """An existing side's own spelling, or else the name of a new side."""
    name = clean_name(name, "A side's name")
    return next((side for side in state.known_sides() if fold(side) == fold(name)), name)


class FighterName(Kind):
    """Any fighter can be named. `offered` says who is worth offering on screen."""

    hint = "NAME"

    def __init__(self, offered: Callable[[Fighter, Scope], bool] = lambda fighter, _: fighter.in_play) -> None:
        self._offered = offered

    def read(self, raw: str, scope: Scope) -> Any:
        return find_fighter(scope.table.state, unquote(raw))

    def choices(self, scope: Scope) -> list[Choice]:
        named = [value for value in scope.values.values() if isinstance(value, Fighter)]
        return [
            Choice(quote(fighter.name), f"{fighter.name} ({fighter.side})")
            for fighter in scope.table.state.fighters.values()
            if self._offered(fighter, scope) and not any(fighter is other for other in named)
        ]


def anyone(fighter: Fighter, scope: Scope) -> bool:
    return True


def enemies(fighter: Fighter, scope: Scope) -> bool:
    """Those who oppose the command's first fighter."""
    actor = next((value for value in scope.values.values() if isinstance(value, Fighter)), None)
    return scope.table.state.opposes(actor, fighter) if actor else fighter.in_play


class Fighters(ListOf):
    """`A,B` as a list of fighters, each once."""

    def __init__(self) -> None:
        super().__init__(FighterName())

    def read(self, raw: str, scope: Scope) -> list[Fighter]:
        return list({fighter.id: fighter for fighter in super().read(raw, scope)}.values())


class FighterGroups(Fighters):
    """`A,B/C` as one list of fighters per shot."""

    def read(self, raw: str, scope: Scope) -> Any:
        return [Fighters.read(self, group, scope) for group in split(raw, "/")]


class FighterCounts(Fighters):
    """`A:3,B` as (fighter, number) pairs, with None where no number is given."""

    def read(self, raw: str, scope: Scope) -> Any:
        counts: dict[str, tuple[Fighter, int | None]] = {}
        for name, *number in (split(part, ":") for part in split_list(raw) if part != NOBODY):
            fighter = self.kind.read(name, scope)
            counts[fighter.id] = fighter, Whole(0, limits.MODELS).read(":".join(number), scope) if number else None
        return list(counts.values())


class Some(Struct, frozen=True):
    """Whom an option holds for: `fighter in options.cover`."""

    everyone: bool = False
    ids: frozenset[str] = frozenset()

    def __contains__(self, fighter: Fighter) -> bool:
        return self.everyone or fighter.id in self.ids

    def __bool__(self) -> bool:
        return self.everyone or bool(self.ids)


class ForSome(Fighters):
    """`cover` holds for all targets, and `cover=Rat` for those named."""

    stands_alone = True

    def read(self, raw: str, scope: Scope) -> Any:
        if raw.lower() in YES + NO:
            return Some(everyone=raw.lower() in YES)
        return Some(ids=frozenset(fighter.id for fighter in super().read(raw, scope)))


class SideName(Kind):
    """One of the roster's sides. With `or_new`, any other name makes a new side."""

    hint = "SIDE"

    def __init__(self, or_new: bool = False) -> None:
        self.or_new = or_new

    def read(self, raw: str, scope: Scope) -> str:
        if self.or_new:
            return spelled_side(scope.table.state, unquote(raw))
        return match(unquote(raw), {side: side for side in _sides(scope.table.state)}, "side")

    def choices(self, scope: Scope) -> list[Choice]:
        return [Choice(quote(side), side) for side in _sides(scope.table.state)]


def _sides(state: Campaign) -> list[str]:
    """A warband that has been founded counts before it has hired anyone."""
    founded = [side for side, record in state.side_records.items() if record.warband_list]
    return list(dict.fromkeys([*state.sides(), *founded]))


class CarriedWeapon(Kind):
    """A weapon of the fighter named by an earlier parameter."""

    hint = "WEAPON"

    def __init__(self, bearer: str = "fighter", offered: Callable[[WeaponState], bool] = lambda _: True) -> None:
        self._bearer = bearer
        self._offered = offered

    def read(self, raw: str, scope: Scope) -> WeaponState:
        return find_weapon(scope.table.rules, scope.values[self._bearer], unquote(raw))

    def choices(self, scope: Scope) -> list[Choice]:
        bearer: Fighter | None = scope.values.get(self._bearer)
        weapons = filter(self._offered, bearer.weapons if bearer else [])
        return [Choice(quote(weapon.label), scope.table.rules.weapon_name(weapon)) for weapon in weapons]


class Listed(Kind):
    """The key of one of the ruleset's weapons or profiles."""

    def __init__(self, what: str) -> None:
        self._what = what
        self.hint = what.upper()

    def _entries(self, scope: Scope) -> dict[str, str]:
        return listed_names(scope.table.rules, self._what)

    def read(self, raw: str, scope: Scope) -> str:
        return find_entry(scope.table.rules, unquote(raw), self._what)

    def choices(self, scope: Scope) -> list[Choice]:
        return [Choice(quote(key), name) for key, name in self._entries(scope).items()]


def listed_names(rules: Rules[Any, Any], what: str) -> dict[str, str]:
    """The name on screen of each of the ruleset's weapons or profiles."""
    if what == "weapon":
        return {key: weapon.name or title(key) for key, weapon in rules.weapons.items()}
    return {key: profile.get("name") or title(key) for key, profile in rules.profiles.items()}
