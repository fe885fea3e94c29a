"""`set` and `adjust`: the table has the last word on every value."""

from collections.abc import Callable, Iterator
from functools import partial
from operator import setitem
from typing import Annotated, Any

from msgspec import Meta, Struct, inspect

from companion import limits
from companion.commands.edits import Edit, edited, edits_in
from companion.commands.trait_hints import hint_at_near_traits
from companion.engine.command import FIGHTER, Param, command
from companion.engine.counters import counts_of, fighter_counter
from companion.engine.kinds import Pairs, note_other_unit
from companion.engine.names import find_weapon, spelled_side
from companion.engine.recruiting import trait_words, unused_name
from companion.engine.sides import change_side
from companion.engine.table import Table
from companion.errors import InputError
from companion.model.campaign import Turn
from companion.model.fighter import Fighter, Readiness, WeaponState
from companion.rulebook.checking import stat_keys
from companion.rulebook.reading import COUNTER, Key, type_like, type_of
from companion.text import clean_name, keyword, shown_value, stat_title, title, unknown

MODELS = type_of(Annotated[int, Meta(ge=0, le=limits.MODELS)])


class Slot(Struct, frozen=True):
    """One value that can be corrected. The command and the form on screen are both made from these."""

    key: Key
    label: str
    value: Any
    write: Callable[[Any], None]
    shown: bool = True  # whether the form has a row for it


def _slot(name: str, kind: inspect.Type, label: str, bearer: object, field: str, shown: bool = True) -> Slot:
    return Slot(Key(name, kind, "", False), label, getattr(bearer, field), partial(setattr, bearer, field), shown)


def fighter_slots(table: Table[Any], fighter: Fighter) -> Iterator[Slot]:
    state, counters = table.state, table.game.counters
    words, text = type_of(list[str]), type_of(str)

    def special(name: str, kind: inspect.Type, value: Any, write: Callable[[Any], None], shown: bool = True) -> Slot:
        return Slot(Key(name, kind, "", False), title(name), value, write, shown)

    yield special("name", text, fighter.name, lambda name: setattr(fighter, "name", unused_name(state, name, fighter)))
    yield special("side", text, fighter.side, lambda side: change_side(table, fighter, spelled_side(state, side)))
    stats = table.rules.stats(fighter)
    yield _slot("damage", COUNTER, "Damage taken", fighter, "damage", shown=False)
    health = type_of(Annotated[int, Meta(ge=0, le=stats.health)])
    yield special(
        "health-left",
        health,
        max(0, stats.health - fighter.damage),
        lambda left: setattr(fighter, "damage", stats.health - left),
    )
    yield _slot("shock", COUNTER, "Shock", fighter, "shock", "shock" in counters)
    yield _slot("ammo", COUNTER, "Ammo", fighter, "ammo", "ammo" in counters)
    yield _slot("models", MODELS, "Models", fighter, "models", "models" in counters)
    yield _slot("full-models", MODELS, "Models at full strength", fighter, "full_models", "models" in counters)
    left = sum(table.turn.left(fighter).values())
    yield special("actions-left", COUNTER, left, partial(_set_actions_left, table, fighter), table.in_battle)
    if turn := state.turn:
        write = partial(_set_gone, fighter, turn)
        yield special("gone", type_of(bool), fighter.went >= turn.round, write, table.rules.turn.order == "activations")
    own = table.rules.own_stats(fighter)
    for name, key in stat_keys(table.game.schema).items():
        yield Slot(key, key.label, getattr(own, name), partial(setitem, fighter.stats, name))
    yield special("traits", words, fighter.traits, lambda traits: setattr(fighter, "traits", trait_words(traits)))
    yield special("kit", words, fighter.kit, lambda kit: setattr(fighter, "kit", list(map(clean_name, kit))))
    for tracker in table.game.trackers:
        key = Key(tracker.key, type_like(tracker.default), tracker.help, False)
        yield Slot(key, stat_title(tracker.key), tracker.get(fighter), partial(tracker.set, fighter))
    for name, count in counts_of(state, fighter).items():
        yield Slot(Key(name, COUNTER, "", False), stat_title(name), count, partial(fighter_counter(name).set, fighter))
    for flag in ("out", "dead", "benched"):
        yield _slot(flag, type_of(bool), title(flag), fighter, flag)
    for weapon in fighter.weapons:
        name = table.rules.weapon_name(weapon)
        key = Key(f"{weapon.label}.state", type_of(Readiness), "", False)
        yield Slot(key, name, weapon.state, partial(_set_readiness, table, fighter, weapon))
        waits = table.game.weapon_wait(table, fighter, weapon) is not None
        yield Slot(
            Key(f"{weapon.label}.wait", COUNTER, "", False),
            f"{name}, to go",
            weapon.wait,
            partial(_set_wait, weapon),
            waits,
        )
        key = Key(f"{weapon.label}.carriers", MODELS, "", False)
        write = partial(setattr, weapon, "carriers")
        yield Slot(key, f"{name}, carriers", fighter.carrying(weapon), write, fighter.full_models > 1)


def _set_gone(fighter: Fighter, turn: Turn, gone: bool) -> None:
    fighter.went = turn.round if gone else 0


def _set_actions_left(table: Table[Any], fighter: Fighter, wanted: int) -> None:
    budget = table.turn.budget(fighter)
    if not table.in_battle:
        raise InputError("Actions are only counted in a battle: start one first.")
    # A ruleset lists the kinds of action with the most wanted first, so those are the ones that are left.
    fighter.spent = {}
    for kind, count in budget.items():
        if used := max(0, count - wanted):
            fighter.spent[kind] = used
        wanted = max(0, wanted - count)
    if wanted and budget:
        fighter.spent[next(iter(budget))] = -wanted


def _set_readiness(table: Table[Any], fighter: Fighter, weapon: WeaponState, state: Readiness) -> None:
    if state != weapon.state:
        weapon.state, weapon.wait, weapon.this_turn = state, 0, {}
        wait = table.game.weapon_wait(table, fighter, weapon)
        weapon.wait = wait.full if wait else 0


def _set_wait(weapon: WeaponState, wait: int) -> None:
    if wait and weapon.state == "ready":
        raise InputError(f"A ready weapon waits for nothing: set {weapon.label}.state as well.")
    if not wait and weapon.wait:
        weapon.make_ready()
    weapon.wait = wait


def table_slots(table: Table[Any]) -> Iterator[Slot]:
    state = table.state
    if turn := state.turn:
        yield _slot("round", type_of(Annotated[int, Meta(ge=1, le=limits.ROUNDS)]), "Round", turn, "round")
        sides = inspect.LiteralType(tuple(turn.sides))
        yield Slot(Key("side", sides, "", False), "Side to play", turn.side, partial(_set_side, turn))
        if turn.stage == "phase" and table.rules.turn.phases:
            yield _slot("phase", inspect.LiteralType(tuple(table.rules.turn.phases)), "Phase", turn, "phase")
        withdrawn = Key("withdrawn", inspect.ListType(sides), "Sides that have left the field", False)
        yield Slot(withdrawn, "Withdrawn", turn.withdrawn, partial(setattr, turn, "withdrawn"))
    if battle := state.battle:
        rounds = Key("rounds", type_of(Annotated[int, Meta(ge=0, le=limits.ROUNDS)]), "0 is no limit", False)
        yield Slot(rounds, "Round limit", battle.round_limit, partial(setattr, battle, "round_limit"))
    for pool, amount in table.pools().items():
        yield Slot(Key(pool, COUNTER, "", False), title(pool), amount, partial(setitem, state.pools, pool))
    for side in state.sides_with_purses():
        for item, amount in table.purse(side).items():
            yield Slot(
                Key(f"{side}.{item}", COUNTER, "", False),
                f"{side}, {item}",
                amount,
                partial(_set_purse, table, side, item),
            )


def _set_side(turn: Turn, side: str) -> None:
    if side != turn.side:
        turn.side, turn.active = side, None
        turn.stage = "choosing" if turn.stage == "acting" else turn.stage


def _set_purse(table: Table[Any], side: str, item: str, amount: int) -> None:
    table.state.purses[side] = table.purse(side) | {item: amount}


def _correct(table: Table[Any], slots: list[Slot], edits: list[Edit], owner: str) -> set[str]:
    by_key = {keyword(slot.key.name): slot for slot in slots}
    typed: dict[str, Edit] = {}
    for edit in edits:
        key = keyword(edit.key)
        if key not in by_key:
            raise unknown("value to set called", key, [slot.key.name for slot in slots])
        if typed.setdefault(key, edit) is not edit:
            raise InputError(f'"{by_key[key].key.name}" is given twice: keep one.')
    # In the slots' own order, so that a weapon's state is set before its wait.
    for key, slot in by_key.items():
        if key in typed:
            value = edited(slot.key, slot.value, typed[key])
            note_other_unit(table, typed[key].raw, value)
            slot.write(value)
            table.log.change(f"{owner}{slot.label}", shown_value(slot.value) or "none", shown_value(value) or "none")
    return {by_key[key].key.name for key in typed}


def _in_full(table: Table[Any], fighter: Fighter, key: str) -> str:
    """A weapon's name may be cut short here too."""
    weapon, dot, field = key.rpartition(".")
    return f"{find_weapon(table.rules, fighter, weapon).label}.{field}" if dot else key


def _fighter_keys(scope: Any) -> list[str]:
    fighter = scope.values.get("fighter")
    return [slot.key.name for slot in fighter_slots(scope.table, fighter)] if fighter else []


@command(
    "set",
    "Correct anything about a fighter",
    FIGHTER,
    Param("changes", Pairs(_fighter_keys), "Set what? Write KEY=VALUE, KEY+=N or KEY-=N", positional=False),
    family="Table",
)
def set_values(table: Table[Any], fighter: Fighter, changes: dict[str, str]) -> None:
    table.log.title(f"{fighter.does('is')} corrected")
    edits = [edit._replace(key=_in_full(table, fighter, edit.key)) for edit in edits_in(changes)]
    vitals, traits = table.game.vitals(table, fighter), fighter.traits
    changed = _correct(table, list(fighter_slots(table, fighter)), edits, f"{fighter.name}: ")
    hint_at_near_traits(table, fighter.traits, traits)
    fighter.full_models = max(fighter.full_models, fighter.models, 1)
    if "out" not in changed and vitals != table.game.vitals(table, fighter):
        table.game.reassess(table, fighter)
    if not fighter.models:
        table.put_out(fighter, "no models left")
    if not fighter.in_play:
        table.disengage(fighter)
    table.tallies.clear()


@command(
    "adjust",
    "Correct the round or its limit, the side to play, the phase, a pool, a purse or a counter",
    Param("changes", Pairs(lambda scope: [s.key.name for s in table_slots(scope.table)]), "Adjust what?", False),
    family="Table",
)
def adjust(table: Table[Any], changes: dict[str, str]) -> None:
    table.log.title("The table is corrected")
    changed = _correct(table, list(table_slots(table)), edits_in(changes), "")
    if turn := table.state.turn:
        if changed & {"round", "side", "phase"}:
            turn.ended_round = 0
        for fighter in table.state.fighters.values():
            fighter.went = min(fighter.went, turn.round)


COMMANDS = (set_values, adjust)
