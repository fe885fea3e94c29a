"""Who is on the roster, and what they carry."""

import re
from typing import Any

from companion import limits
from companion.commands.arming import weapon_entries_for
from companion.commands.trait_hints import hint_at_near_traits
from companion.engine import recruiting, sides
from companion.engine.command import FIGHTER, Param, command, named, optional
from companion.engine.kinds import NOBODY, Kind, ListOf, Name, Pairs, Scope, Whole
from companion.engine.names import CarriedWeapon, Listed, SideName, listed_names
from companion.engine.syntax import split_list, unquote
from companion.engine.table import Table
from companion.errors import InputError
from companion.model.fighter import Fighter, WeaponState, they_do
from companion.rulebook.checking import recruit_keys
from companion.rulebook.document import Document
from companion.rulebook.schema import LineKind
from companion.text import fold, keyword, listing
from companion.verbs import side_does
from companion.warbands.gear import give, item_name, take
from companion.warbands.members import list_of


class _AsTyped(Kind):
    def read(self, raw: str, scope: Scope) -> str:
        return unquote(raw)


LINE = named("line", _AsTyped(), "Its values in a row, as a book prints them")
LIST_KEYS = ("weapons", "traits", "kit", "counts-as", "withdrawn", "also", "ignore", "includes", "suspends")
NEW_SIDE = SideName(or_new=True)
COUNT = named("count", Whole(1, limits.FIGHTERS), "How many")


def typed_value(key: str, raw: str) -> str | list[str]:
    """A `KEY=VALUE` word's value, for the ruleset reader."""
    return typed_list(key, raw) if keyword(key) in LIST_KEYS else unquote(raw)


def line_values(table: Table[Any], kind: LineKind, line: str) -> Document:
    """What `line=` gives. The log says how it was read."""
    if not line:
        return {}
    from companion.exchange.rosters.printed_lines import line_in_words, read_line

    printed = read_line(table, kind, line)
    table.log.note(f"The line is read as {line_in_words(table, kind, printed._replace(name=''))}")
    return printed.values


def typed_list(key: str, raw: str) -> list[str]:
    entries = [unquote(part) for part in split_list(raw) if part != NOBODY]
    if keyword(key) != "traits":
        return entries
    # A trait has a comma only inside brackets, so a list that is quoted whole is still a list.
    return [part.strip() for each in entries for part in re.split(r",(?![^(]*\))", each) if part.strip()]


@command(
    "add",
    "Add a fighter or unit",
    Param("name", Name(), "What is its name?"),
    Param("side", NEW_SIDE, "For which side?", positional=False),
    named("profile", Listed("profile"), "From which profile?", prompted=True),
    COUNT,
    LINE,
    named("arms", ListOf(_AsTyped()), "More weapons, each as a name or as a book prints it"),
    named("values", Pairs(lambda scope: recruit_keys(scope.table.game.schema))),
    family="Roster",
)
def add(
    table: Table[Any],
    name: str,
    side: str,
    profile: str = "",
    count: int | None = None,
    line: str = "",
    arms: list[str] | None = None,
    values: dict[str, str] | None = None,
) -> None:
    names = [name] if count is None else recruiting.numbered_names(table.state, name, count)
    heading = table.log.title("")
    sheet = line_values(table, "stats", line) | {key: typed_value(key, raw) for key, raw in (values or {}).items()}
    joined = [recruiting.enlist(table, each, side, profile, sheet) for each in names]
    for entry in weapon_entries_for(table, name, joined[0], arms or []):
        for fighter in joined:
            recruiting.equip(table, fighter, entry)
    heading.text = f"{they_do(joined, 'joins', most=4)} {side}"
    hint_at_near_traits(table, joined[0].traits, table.rules.profiles.get(profile, {}).get("traits", []))


@command(
    "copy",
    "Add a fresh copy of a fighter",
    FIGHTER,
    optional("name", Name(), "What is the copy's name?"),
    named("side", NEW_SIDE, "For which side?"),
    COUNT,
    family="Roster",
)
def copy(table: Table[Any], fighter: Fighter, name: str = "", side: str = "", count: int | None = None) -> None:
    sheet = fighter.stats | {"traits": fighter.traits, "models": max(1, fighter.full_models), "weapons": []}
    names = []
    for _ in range(count or 1):
        label = name if name and count is None else recruiting.free_name(table.state, name or fighter.name)
        twin = recruiting.enlist(table, label, side or fighter.side, fighter.profile, sheet | {"ammo": fighter.ammo})
        twin.weapons = [WeaponState(label=w.label, kind=w.kind, carriers=w.carriers) for w in fighter.weapons]
        names.append(twin.name)
    table.log.title(f"{fighter.does('is')} copied as {listing(names, most=4)}")


@command("remove", "Take a fighter off the roster", FIGHTER, family="Roster")
def remove(table: Table[Any], fighter: Fighter) -> None:
    table.log.title(f"{fighter.does('is')} removed")
    table.disengage(fighter)
    del table.state.fighters[fighter.id]


@command(
    "rename", "Give a fighter a new name", FIGHTER, Param("name", Name(), "What is the new name?"), family="Roster"
)
def rename(table: Table[Any], fighter: Fighter, name: str) -> None:
    table.log.title(f"{fighter.does('is')} now {name}")
    fighter.name = recruiting.unused_name(table.state, name, fighter)


@command(
    "rename-side",
    "Give a side a new name; it keeps its purse, score and record",
    Param("side", SideName(), "Rename which side?"),
    Param("name", Name(), "What is its new name?"),
    family="Roster",
)
def rename_side(table: Table[Any], side: str, name: str) -> None:
    if any(fold(other) == fold(name) and other != side for other in table.state.known_sides()):
        raise InputError(
            f'This campaign has, or had, a side called "{name}": choose another name, '
            "or move fighters there with set NAME side=SIDE."
        )
    table.log.title(f"{side_does(side, 'is')} now {name}")
    sides.rename_side(table.state, side, name)


class _Stocked(Listed):
    """A weapon of the ruleset, with `*3` where only some models get it."""

    def read(self, raw: str, scope: Scope) -> str:
        return unquote(raw)


class _Carried(CarriedWeapon):
    """A weapon, or by its whole name an item of kit."""

    def read(self, raw: str, scope: Scope) -> Any:
        kit = {keyword(entry): entry for entry in scope.values["fighter"].kit if _item(scope.table, entry)}
        return kit.get(keyword(unquote(raw))) or super().read(raw, scope)


def _item(table: Table[Any], name: str) -> str | None:
    """The key of the ruleset's item with this whole name, unless the name could mean a weapon."""
    weapons = listed_names(table.rules, "weapon")
    if any(keyword(each).startswith(keyword(name)) for each in (*weapons, *weapons.values())):
        return None
    key: str | None = table.rules.item_keys.get(keyword(name))
    return key


@command(
    "equip", "Give a fighter a weapon", FIGHTER, Param("weapon", _Stocked("weapon"), "Which weapon?"), family="Roster"
)
def equip(table: Table[Any], fighter: Fighter, weapon: str) -> None:
    if item := _item(table, weapon):
        table.log.title(f"{fighter.does('takes')} {item_name(table, item)}")
        give(table, fighter, item)
        if not list_of(table, fighter.side):
            table.log.note("Off a warband list this may be only a note: set the stat that it changes")
        return
    carried = recruiting.equip(table, fighter, weapon)
    table.log.title(f"{fighter.does('takes')} {table.rules.weapon_name(carried)}")


@command("unequip", "Take a weapon away", FIGHTER, Param("weapon", _Carried(), "Which weapon?"), family="Roster")
def unequip(table: Table[Any], fighter: Fighter, weapon: WeaponState | str) -> None:
    if isinstance(weapon, str):
        item = table.rules.item_keys[keyword(weapon)]
        table.log.title(f"{fighter.does('gives')} up {item_name(table, item)}")
        take(table, fighter, item)
        return
    table.log.title(f"{fighter.does('gives')} up {table.rules.weapon_name(weapon)}")
    fighter.weapons = [other for other in fighter.weapons if other is not weapon]


@command("bench", "Sit a fighter out", FIGHTER, family="Roster")
def bench(table: Table[Any], fighter: Fighter) -> None:
    table.log.title(f"{fighter.does('goes')} to the bench")
    table.disengage(fighter)
    fighter.benched = True


@command("field", "Bring a fighter off the bench", FIGHTER, family="Roster")
def field(table: Table[Any], fighter: Fighter) -> None:
    table.log.title(f"{fighter.does('takes')} the field")
    table.forbid(f"{fighter.does('is')} dead." if fighter.dead else None)
    fighter.benched = fighter.dead = False


COMMANDS = (add, copy, remove, rename, rename_side, equip, unequip, bench, field)
