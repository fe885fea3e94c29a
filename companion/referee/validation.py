"""A campaign's typed rules, and whether a state from outside makes sense under them."""

from typing import Any

import msgspec

from companion.engine.game import Game
from companion.engine.names import spelled_side
from companion.engine.recruiting import starting_stats
from companion.engine.table import Table
from companion.errors import InputError
from companion.games import game_for, schema_for
from companion.model.campaign import Campaign
from companion.model.change import copy_of
from companion.rulebook.checking import check, stat_keys
from companion.rulebook.document import build, effective
from companion.rulebook.reading import Reader
from companion.rulebook.schema import Fault, Rules, faults_in_words, unlisted
from companion.text import printable


def game_of(state: Campaign) -> Game[Any]:
    return game_for(state.rules)


def rules_of(state: Campaign) -> Rules[Any, Any]:
    schema = schema_for(state.rules)
    try:
        rules: Rules[Any, Any] = build(effective(state), schema)
    except (msgspec.ValidationError, InputError):
        # Rules edited by hand may hold any spelling that a ruleset file may.
        clean, faults = check(effective(state), schema)
        _refuse([(f"rules.{key}", problem) for key, problem in faults])
        rules = build(clean, schema)
    return rules


def table_of(state: Campaign) -> Table[Any]:
    return Table(state, game_of(state), rules_of(state))


def check_state(state: Campaign) -> None:
    """For a state that was edited by hand or recovered."""
    schema = schema_for(state.rules)
    faults = [(f"rules.{key}", problem) for key, problem in check(effective(state), schema)[1]]
    _refuse(faults)
    rules = rules_of(state)
    for fighter in state.fighters.values():
        place = f"fighters.{fighter.id}"
        before = len(faults)
        if Reader(faults).table(
            fighter.stats, stat_keys(schema), f"{place}.stats", partial=True
        ) != fighter.stats and before == len(faults):
            faults.append((f"{place}.stats", "write keys in small letters, and numbers without quotes."))
        faults += unlisted(f"{place}.weapons", "weapon", (weapon.kind for weapon in fighter.weapons), rules.weapons)
        if fighter.models > fighter.full_models:
            faults.append((f"{place}.models", "is more than full_models: raise that too."))
    if turn := state.turn:
        stages = ["opening", *(["phase"] if rules.turn.order == "sides" else ["choosing", "acting"])]
        faults += unlisted("turn.stage", "stage", [turn.stage], stages)
        faults += unlisted("turn.side", "side in the battle called", [turn.side], turn.sides)
        if turn.stage == "phase" and rules.turn.phases:
            faults += unlisted("turn.phase", "phase", [turn.phase or ""], rules.turn.phases)
        if turn.stage == "acting" and turn.active not in state.fighters:
            faults.append(("turn.active", 'must be the id of the fighter who is acting, or set stage = "choosing".'))
    _refuse(faults)


def complete_edit(before: Campaign, edited: Campaign) -> Campaign:
    """Gives an edit by hand what `add` and `set` would: default stats, a side's spelling, and being out."""
    game = game_of(edited)
    old, table = Table(before, game, rules_of(before)), Table(copy_of(edited), game, rules_of(edited))
    for fighter in table.state.fighters.values():
        was = before.fighters.get(fighter.id)
        fighter.stats = starting_stats(table, fighter.profile) | fighter.stats if was is None else fighter.stats
        if was is None or was.side != fighter.side:
            fighter.side = spelled_side(before, fighter.side)
        if was and was.out == fighter.out and game.vitals(old, was) != game.vitals(table, fighter):
            game.reassess(table, fighter)
    return table.state


def _refuse(faults: list[Fault]) -> None:
    if faults:
        raise InputError(printable(faults_in_words(faults[:5])))
