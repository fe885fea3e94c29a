"""A campaign's own rules: settings, weapons and profiles, and taking up a changed ruleset file."""

from typing import Any

from companion.asks import Procedure, confirm
from companion.commands.roster import LINE, line_values
from companion.commands.rule_changes import change_entry, differences, read_typed
from companion.commands.ruleset_source import source_rules
from companion.commands.trait_hints import hint_at_near_traits
from companion.engine.command import Param, command, named
from companion.engine.kinds import Name, OneOf, Pairs
from companion.engine.names import Listed, find_listed, listed_names
from companion.engine.recruiting import read_values, starting_stats
from companion.engine.table import Table
from companion.errors import Declined, InputError
from companion.games import game_for
from companion.rulebook.added_later import as_change, later_keys, only_changes
from companion.rulebook.checking import check, profile_keys, setting_keys, stat_keys, weapon_keys, without_keys_dropped
from companion.rulebook.document import Document, build, effective, merged, overruled, selected
from companion.rulebook.schema import faults_in_words
from companion.text import count_of, free_key, keyword, shown_value

MOST_CHANGES_SHOWN = 200


@command(
    "setting",
    "Change a ruleset setting for this campaign",
    Param("changes", Pairs(lambda scope: setting_keys(scope.table.game.schema)), "Which setting?", positional=False),
    family="House rules",
)
def setting(table: Table[Any], changes: dict[str, str]) -> None:
    keys = setting_keys(table.game.schema)
    values = read_typed(table, keys, changes, "setting")
    table.log.title(
        "Setting: " + ", ".join(f"{keys[key].label} = {shown_value(value)}" for key, value in values.items())
    )
    change_entry(table, ("settings",), values, keys)


def _define(table: Table[Any], what: str, name: str, like: str, line: str, typed: dict[str, str]) -> None:
    keys = (weapon_keys if what == "weapon" else profile_keys)(table.game.schema)
    table.log.title(f"House rule: {what} {name}")
    values = line_values(table, "weapon" if what == "weapon" else "stats", line) | read_typed(
        table, keys, typed, f"{what} key"
    )
    listed = listed_names(table.rules, what)
    key = next((key for key, shown in listed.items() if keyword(name) in (keyword(key), keyword(shown))), None)
    if key is None:
        key = free_key(name, what, [*listed, *listed.values()])
        values = {"name": name if name != key else ""} | values
    if "counts_as" in values:
        values["counts_as"] = [find_listed(listed, each, what) for each in values["counts_as"]]
    part, before = f"{what}s", effective(table.state)
    had = before.get(part, {}).get(like or key, {}).get("traits", [])
    values = _copied(table, what, like, key) | values
    if key in later_keys(table.state.rules, part):
        values = _over_later_entry(table, part, key, values, changing=like == key)
        if key in later_keys(before, part) and name != key and like != key:
            values = {"name": name} | values
    change_entry(table, (part, key), values, keys)
    if key in later_keys(before, part) and not only_changes(key, table.state.house[part][key]):
        table.log.warning(f"This replaces the ruleset's {listed[key]}. To change it instead, undo and add like={key}")
    hint_at_near_traits(table, values.get("traits", []), had)


def _over_later_entry(table: Table[Any], part: str, key: str, values: Document, changing: bool) -> Document:
    """A change to an entry that was added later must keep that key in `counts_as`, or it would replace the entry."""
    own = table.state.house.get(part, {}).get(key)
    if only_changes(key, own) if own is not None else changing:
        usual = own or as_change(table.state.rules, part, key)
        return values | {"counts_as": list(dict.fromkeys([key, *values.get("counts_as", usual["counts_as"])]))}
    return values


def _copied(table: Table[Any], what: str, like: str, key: str) -> Document:
    """What the weapon or profile `key` takes from the one that it is like."""
    if like in ("", key):
        return {}
    original = effective(table.state)[f"{what}s"][like]
    lineage = table.rules.weapon_lineage(like) if what == "weapon" else table.rules.profile_lineage(like)
    values = {name: value for name, value in original.items() if name != "name"}
    # The whole lineage is written, so that it holds in a warband that travels without the copies in between.
    return values | {"counts_as": [each for each in lineage if each != key]}


@command(
    "weapon",
    "Make or change a weapon",
    Param("id", Name(), "What is the weapon called?"),
    named("like", Listed("weapon"), "A weapon to start from"),
    LINE,
    named("values", Pairs(lambda scope: weapon_keys(scope.table.game.schema))),
    family="House rules",
)
def weapon(table: Table[Any], id: str, like: str = "", line: str = "", values: dict[str, str] | None = None) -> None:
    _define(table, "weapon", id, like, line, values or {})


@command(
    "profile",
    "Make or change a profile",
    Param("id", Name(), "What is the profile called?"),
    named("like", Listed("profile"), "A profile to start from"),
    LINE,
    named("values", Pairs(lambda scope: profile_keys(scope.table.game.schema))),
    family="House rules",
)
def profile(table: Table[Any], id: str, like: str = "", line: str = "", values: dict[str, str] | None = None) -> None:
    _define(table, "profile", id, like, line, values or {})


@command(
    "rules",
    "Take up changes to the ruleset's file (update), or only list them (diff)",
    Param("action", OneOf(("update", "diff"), "action"), "Update the rules, or only list the changes?"),
    family="House rules",
)
def rules(table: Table[Any], action: str) -> Procedure[None]:
    state = table.state
    fresh = source_rules(state)
    if fresh["game"] != state.rules["game"]:
        raise InputError(
            f"The file is now for {fresh['game']}, not {state.rules['game']}: start a new campaign for it."
        )
    before = effective(state)
    # What fighters still carry, and what the campaign has changed, stays whole even if the file has dropped it.
    needed: dict[str, set[str]] = {
        "weapons": {weapon.kind for fighter in state.fighters.values() for weapon in fighter.weapons},
        "profiles": set(),
        **{part: set() for part in ("traits", "conditions") if part in state.house},
    }
    kept = {
        part: {
            key: before[part][key]
            for key in sorted(keys | set(state.house.get(part, ())))
            if key not in fresh.get(part, ())
        }
        for part, keys in needed.items()
    }
    house = merged(state.house, kept)
    game = game_for(fresh)
    house = without_keys_dropped(house, table.game.schema, game.schema)
    after, faults = check(overruled(fresh, house), game.schema, fresh)
    if faults:
        problems = faults_in_words(faults)
        raise InputError(f"The new rules don't fit this campaign's house rules. {problems}")
    changes = list(differences(before, after))
    table.log.title("Rules update" if action == "update" else "Rules compared", count_of(len(changes), "change"))
    for line in changes[:MOST_CHANGES_SHOWN]:
        table.log.effect(line)
    for key in kept["weapons"]:
        table.log.note(f"weapons.{key} is no longer in the file, and is kept as a house rule")
    for line in differences(selected(state.rules, state.house), selected(fresh, state.house)):
        table.log.note(f"This campaign keeps its own value, where the file has {line}")
    if action == "diff" or fresh == state.rules:
        table.only_looked = True
        return
    if changes and not (yield from confirm("Apply these changes to the campaign?", default=True)):
        raise Declined("The rules stay as they were.")
    state.rules, state.house = fresh, selected(after, house)
    order = table.rules.turn.order
    table.game, table.rules = game, build(after, game.schema)
    _refit_stats(table)
    if turn := state.turn:
        phases = table.rules.turn.phases
        if order != table.rules.turn.order or (turn.stage == "phase" and turn.phase not in (phases or [None])):
            raise InputError("The new rules change the turn under way: finish the battle, then update.")


def _refit_stats(table: Table[Any]) -> None:
    """A game written in TOML may have gained or dropped a stat, or narrowed what one takes."""
    if not table.rules.declared_stats():
        return
    keys = stat_keys(table.game.schema)
    for fighter in table.state.fighters.values():
        kept = {stat: value for stat, value in fighter.stats.items() if stat in keys}
        try:
            fighter.stats = starting_stats(table, fighter.profile, read_values(table, kept))
        except InputError as error:
            raise InputError(f"The new rules don't fit {fighter.name}: set its stat, then update. {error}") from None


COMMANDS = (setting, weapon, profile, rules)
