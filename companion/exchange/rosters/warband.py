"""A side as a file that another campaign can recruit: what lasts between battles, and nothing of the one under way."""

import tomllib
from collections.abc import Callable
from typing import Annotated, Any, Literal

import msgspec
import tomli_w
from msgspec import Meta, Struct

from companion import limits
from companion.engine.army_list import ConvertedUnit
from companion.engine.game import game_at
from companion.engine.names import listed_names
from companion.engine.table import Table
from companion.errors import InputError
from companion.exchange.house_rules import shipped_base
from companion.exchange.rosters.csv_export import weapon_entry
from companion.exchange.rosters.joining import Arrival, Roster, lasting_trackers
from companion.exchange.rosters.warband_lists import PARTS, Belongings, belongings_of, keys_in_use
from companion.exchange.rosters.warband_rules import rules_in_use
from companion.exchange.rosters.weapon_cells import Catalogue
from companion.model.campaign import Record
from companion.model.fighter import Condition, Fighter, Value
from companion.rulebook.document import Document, effective, split_carried
from companion.rulebook.reading import Reader, keys_of
from companion.rulebook.schema import Fault, faults_in_words
from companion.text import clean_name, decode, free_key, keyword, listing, printable, shorten, title

FORMAT = 2  # a warband that needs nothing of it is written as format 1, which every release reads
MOST_BYTES = 2_000_000

Amount = Annotated[int, Meta(ge=0, le=limits.NUMBER)]


class _Part(Struct, kw_only=True, omit_defaults=True):
    pass


class _Wear(_Part, kw_only=True):
    """What lasts on one of a fighter's weapons. Reloading and cooling are done by the next battle."""

    weapon: Annotated[int, Meta(ge=1)]  # its place in `weapons`
    state: Literal["ready", "broken", "spent"] = "ready"
    trackers: dict[str, Any] = {}


class _Member(_Part, kw_only=True):
    name: str
    profile: str = ""
    weapons: list[str] = []
    traits: list[str] = []
    kit: list[str] = []
    models: Annotated[int, Meta(ge=1, le=limits.MODELS)] = 1
    models_left: Amount | None = None
    ammo: Amount = 0
    damage: Amount = 0
    shock: Amount = 0
    out: bool = False
    stats: dict[str, Any] = {}
    conditions: dict[str, Amount] = {}  # with the rounds left, or 0
    levels: dict[str, Annotated[int, Meta(ge=1, le=limits.NUMBER)]] = {}  # of those conditions, where it isn't 1
    trackers: dict[str, Any] = {}
    wear: list[_Wear] = []


class _Results(_Part, kw_only=True):
    won: Amount = 0
    drawn: Amount = 0
    lost: Amount = 0


class _Warband(_Part, kw_only=True):
    format: int
    name: str
    game: str
    warband_list: str = ""
    stash: list[str] = []
    record: _Results | None = None
    purse: dict[str, Amount] = {}
    list_rules: dict[str, dict[str, Any]] = {}  # the house rules that its list relies on, by part
    weapons: dict[str, dict[str, Any]] = {}  # the house weapons that it carries
    traits: dict[str, dict[str, Any]] = {}  # the house traits and conditions that it uses
    conditions: dict[str, dict[str, Any]] = {}
    fighters: list[_Member] = []


def warband_toml(table: Table[Any], name: str, side: str, fighters: list[Fighter]) -> str:
    base = shipped_base(table.state)
    shipped = base.document if base else {}
    used = keys_in_use(table, side, fighters)
    described = rules_in_use(table, fighters, shipped, used["traits"])
    belongings = belongings_of(table, side, used, shipped)
    own = _weapon_documents(table)
    carried = dict.fromkeys([*(weapon.kind for fighter in fighters for weapon in fighter.weapons), *used["weapons"]])
    warband = _Warband(
        format=1,
        name=name,
        game=table.rules.warband_game,
        warband_list=belongings.warband_list,
        stash=belongings.stash,
        record=_Results(**msgspec.structs.asdict(belongings.record)) if belongings.record.played else None,
        purse=table.purse(side),
        list_rules=belongings.rules,
        weapons={key: own[key] for key in carried if own[key] != shipped.get("weapons", {}).get(key)},
        traits=described["traits"],
        conditions=described["conditions"],
        fighters=[_member(fighter) for fighter in fighters],
    )
    has_levels = any(member.levels for member in warband.fighters)
    if warband.warband_list or warband.traits or warband.conditions or has_levels:
        warband.format = FORMAT
    heading = "# A Skirmish Companion warband. Bring it into a campaign with recruit or import.\n"
    return heading + tomli_w.dumps(msgspec.to_builtins(warband))


def _weapon_documents(table: Table[Any]) -> dict[str, Document]:
    return dict(effective(table.state).get("weapons", {}))


def _member(fighter: Fighter) -> _Member:
    weapons = [weapon for weapon in fighter.weapons if weapon.carriers != 0]
    wear = [
        _Wear(weapon=place, state=w.state if w.state in ("broken", "spent") else "ready", trackers=w.lasting)
        for place, w in enumerate(weapons, 1)
    ]
    return _Member(
        name=fighter.name,
        profile=fighter.profile,
        weapons=[weapon_entry(fighter, weapon, weapon.kind) for weapon in weapons],
        traits=fighter.traits,
        kit=fighter.kit,
        models=fighter.full_models,
        models_left=fighter.models if fighter.models < fighter.full_models else None,
        ammo=fighter.ammo,
        damage=fighter.damage,
        shock=fighter.shock,
        out=fighter.out,
        stats=fighter.stats,
        conditions={condition.name: condition.rounds for condition in fighter.conditions if condition.lasting},
        levels={each.name: each.level for each in fighter.conditions if each.lasting and each.level > 1},
        trackers=fighter.lasting,
        wear=[each for each in wear if each.state != "ready" or each.trackers],
    )


def parse_toml(data: bytes, source: str) -> Document:
    if len(data) > MOST_BYTES:
        raise InputError(f"{source} is larger than a warband's limit of {MOST_BYTES:,} bytes. Is it the right file?")
    text = decode(data)
    try:
        return {keyword(key): value for key, value in tomllib.loads(text).items()}
    except (ValueError, RecursionError) as error:
        reason = "it nests too deeply" if isinstance(error, RecursionError) else shorten(str(error), 200)
        curly = " TOML needs straight quotes, and this file has curly ones." if "“" in text or "”" in text else ""
        spaces = " It holds no-break spaces, which TOML doesn't take for spaces." if "\xa0" in text else ""
        raise InputError(
            f"{source} is not valid TOML: {reason}. Mend that place and try again.{curly}{spaces}"
        ) from None


def read_warband(table: Table[Any], data: bytes, source: str) -> Roster:
    warband = _checked(parse_toml(data, source), source)
    if keyword(warband.game) != keyword(table.rules.warband_game):
        goes_by_name = table.rules.warband_game != table.rules.game
        renamed = " If they are one game, put this name on the file's game line."
        raise InputError(
            f"{source} is a warband for {shorten(warband.game)}, and this campaign plays {table.rules.name}: "
            f"recruit it in a campaign of its own game.{renamed if goes_by_name else ''}"
        )
    roster = Roster(name=clean_name(warband.name, f"The name in {source}"), purse=warband.purse)
    roster.described = {"traits": warband.traits, "conditions": warband.conditions}
    find_weapon = _bring_weapons(table, warband, roster)
    roster.belongings = _belongings(warband, source, find_weapon)
    for place, member in enumerate(warband.fighters, 1):
        where = f"fighter {place} ({shorten(member.name)})"
        try:
            roster.recruits.append(_recruit(table, member, where, find_weapon, roster))
        except InputError as error:
            raise InputError(f"{source}, {where}: {error}") from None
    return roster


def _belongings(warband: _Warband, source: str, find_weapon: Callable[[str], str | None]) -> Belongings:
    for part in warband.list_rules:
        if part not in (*PARTS, "warband"):
            raise InputError(f'{source}: list_rules has no part "{shorten(part)}": use {listing(PARTS, "or")}.')
    stash = [clean_name(key, f"An item of the stash in {source}") for key in warband.stash]
    return Belongings(
        warband_list=keyword(warband.warband_list),
        stash=[(find_weapon(key) if key in warband.weapons else None) or keyword(key) for key in stash],
        record=Record(**msgspec.structs.asdict(warband.record or _Results())),
        rules=warband.list_rules,
    )


def _bring_weapons(table: Table[Any], warband: _Warband, roster: Roster) -> Callable[[str], str | None]:
    """Returns what finds this campaign's key for a weapon of the warband.

    A weapon is known by its name, since two campaigns can give one key to different weapons.
    """
    own, names = _weapon_documents(table), listed_names(table.rules, "weapon")
    keys: dict[str, str] = {}
    for key, weapon in warband.weapons.items():
        name = str(weapon.get("name") or title(key))
        alike = [each for each in own if keyword(name) in (keyword(names[each]), keyword(each))]
        # The warband's own weapon isn't the one that the ruleset has since gained under its name.
        later = [each for each in alike if each in table.rules.added_later.weapons]
        alike = [each for each in alike if each not in later or own[each] | {"name": ""} == weapon | {"name": ""}]
        if alike:
            keys[key] = key if key in alike else alike[0]
            if own[keys[key]] | {"name": ""} != weapon | {"name": ""}:
                roster.problems.append(
                    f"The warband's \"{shorten(key)}\" differs from this campaign's, which is the one that counts."
                )
        else:
            keys[key] = free_key(name, "weapon", [*names, *warband.weapons]) if key in own else key
            roster.weapons[keys[key]] = weapon | {"name": name} if later else weapon
            names[keys[key]] = name
    catalogue = Catalogue(names)
    return lambda entry: keys.get(entry) or catalogue.find(entry)


def _checked(document: Document, source: str) -> _Warband:
    if "fighters" not in document and ("extends" in document or "turn" in document):
        raise InputError(f"{source} is a ruleset, not a roster: give it to a new campaign as its rules.")
    if "rules" in document and "ruleset" in document:
        raise InputError(f"{source} is a whole campaign: open it, and use save-warband on the side that you want.")
    version = document.get("format")
    if isinstance(version, int) and version > FORMAT:
        raise InputError(
            f"{source} is a warband of format {shorten(str(version))}, and this version reads format {FORMAT}: "
            "upgrade Skirmish Companion."
        )
    faults: list[Fault] = []
    clean = Reader(faults).table(document, keys_of(_Warband), "")
    if faults:
        problems = faults_in_words(faults[:5])
        raise InputError(f"{source} can't be read as a warband. {problems}")
    warband = msgspec.convert(clean, _Warband)
    if warband.format < 1:
        raise InputError(f"{source}: there is no warband format {warband.format}: write format = {FORMAT}.")
    if not warband.fighters:
        raise InputError(f"{source} lists no fighters: add a [[fighters]] table for each.")
    return warband


def _recruit(
    table: Table[Any], member: _Member, where: str, find_weapon: Callable[[str], str | None], roster: Roster
) -> ConvertedUnit:
    if spare := [each.weapon for each in member.wear if each.weapon > len(member.weapons)]:
        raise InputError(f"wear is for weapon {spare[0]}, and it lists {len(member.weapons)}: count them from 1.")
    levels = {keyword(name): level for name, level in member.levels.items()}
    if loose := [name for name in levels if name not in map(keyword, member.conditions)]:
        raise InputError(f'levels has "{shorten(loose[0])}", and conditions doesn\'t: list it there too.')
    profiles = [*table.rules.profiles, *roster.belongings.rules.get("profiles", {})]
    arrival = Arrival(
        member.name,
        {},
        member.profile if member.profile in profiles else "",
        place=where,
        side=roster.name,
        kit=list(member.kit),
        ammo=member.ammo,
        damage=member.damage,
        shock=member.shock,
        models_left=member.models_left,
        out=member.out,
        conditions=[
            Condition(keyword(name), rounds, True, levels.get(keyword(name), 1))
            for name, rounds in member.conditions.items()
        ],
        # One that the file leaves out has run down to its default, whatever a new recruit would start with.
        trackers={each.key: each.default for each in lasting_trackers(game_at(table))} | _trackers(member.trackers),
    )
    if member.profile and not arrival.profile and not member.stats:
        raise InputError(f'there is no profile "{shorten(member.profile)}" in this campaign: give its stats instead.')
    wear = {each.weapon: each for each in member.wear}
    entries: list[str] = []
    for place, entry in enumerate(member.weapons, 1):
        name, carriers = split_carried(entry)
        if key := find_weapon(name):
            if place in wear:
                arrival.weapon_states[len(entries)] = wear[place].state, _trackers(wear[place].trackers)
            entries.append(f"{key}*{carriers}" if carriers else key)
        else:
            arrival.kit = [*(arrival.kit or []), name]
            roster.problems.append(f'{member.name}: there is no weapon "{shorten(name)}" here, so it is kept as kit.')
    arrival.values = member.stats | {"weapons": entries, "traits": member.traits, "models": member.models}
    return arrival


def _trackers(values: dict[str, Any]) -> dict[str, Value]:
    for key, value in values.items():
        is_number = isinstance(value, int | float) and abs(value) <= limits.NUMBER
        if not (is_number or (isinstance(value, str) and printable(value) == value)):
            raise InputError(f"trackers.{key} must be a number up to {limits.NUMBER:,}, true, false or plain text.")
    return values
