"""One `Game` for each ruleset, with its declarations taken from the file."""

from functools import lru_cache
from typing import Any

import msgspec

from companion.asks import Procedure, Steps
from companion.engine.aftermath import full_recovery
from companion.engine.army_list import ArmyList, Conversion
from companion.engine.due import Due
from companion.engine.game import AftermathStep, Game
from companion.engine.hooks import Gauge
from companion.engine.table import Table
from companion.engine.units import UnitGame
from companion.errors import InputError
from companion.games.custom import counters, deeds, due, events, harm, panels, trackers, weapons
from companion.games.custom.attacks import RulesetAttack, RulesetMelee
from companion.games.custom.declarations import build_schema
from companion.games.custom.options import options_class
from companion.games.custom.reading import Cast
from companion.games.custom.results import ResultApplier, injure
from companion.games.custom.schema import Rules
from companion.model.fighter import Fighter, WeaponState
from companion.rulebook.checking import check
from companion.rulebook.document import Document, build
from companion.rulebook.effects import as_name
from companion.rulebook.schema import Topic, faults_in_words
from companion.text import printable


class RulesetGame(UnitGame[Rules]):
    aftermath = (AftermathStep("recovery", "Everyone returns to full strength", full_recovery),)

    def begin_battle(self, table: Table[Rules]) -> Steps:
        counters.begin_battle(table)
        return events.happen(table, "battle start", table.state.in_play())

    def initiative(self, table: Table[Rules], sides: list[str]) -> Procedure[str]:
        if table.rules.turn.first == "roll":
            return events.roll_off(table, sides, None)
        return super().initiative(table, sides)

    def begin_round(self, table: Table[Rules]) -> Procedure[None]:
        assert table.state.turn
        trackers.clear_tallies(table)
        if table.state.turn.round > 1:
            yield from events.choose_opener(table)
        yield from events.happen(table, "round start", table.state.in_play())

    def end_round(self, table: Table[Rules]) -> Procedure[None]:
        trackers.clear_tallies(table)
        yield from events.happen(table, "round end", table.state.in_play())

    def begin_turn(self, table: Table[Rules], fighter: Fighter) -> Procedure[None]:
        weapons.begin_turn(fighter)
        if table.rules.turn.order == "activations":
            yield from events.happen(table, "turn start", [fighter])

    def begin_phase(self, table: Table[Rules], side: str, phase: str | None) -> Procedure[None]:
        trackers.clear_tallies(table)
        if phase == next(iter(table.rules.turn.phases), None):
            yield from events.happen(table, "turn start", table.state.in_play(side))
        if phase:
            yield from events.happen(table, phase, table.state.in_play(side))

    def end_turn(self, table: Table[Rules], fighter: Fighter) -> Procedure[None]:
        weapons.cool_down(table, fighter)
        if not trackers.TURN_ENDED.get(fighter):
            whole_side = table.in_battle and table.rules.turn.order == "sides"
            own = table.state.in_play(fighter.side) if whole_side else [fighter]
            for each in own:
                trackers.TURN_ENDED.set(each, True)
            yield from events.happen(table, "turn end", own)
            trackers.clear_tallies(table)
        trackers.TURN_ENDED.clear(fighter)

    def end_fallen_turn(self, table: Table[Rules], fighter: Fighter) -> Procedure[None]:
        yield from events.happen(table, "turn end", [])
        trackers.clear_tallies(table)

    def due(self, table: Table[Rules]) -> list[Due]:
        return due.due(table)

    def is_worth_offering(self, table: Table[Rules], fighter: Fighter, command: str) -> bool:
        return due.is_worth_offering(table, fighter, command)

    def enlisted(self, table: Table[Rules], fighter: Fighter) -> None:
        counters.give_starting(table, fighter, is_new=True)

    def purse(self, table: Table[Rules]) -> dict[str, int]:
        return {key: counter.start for key, counter in table.rules.counters.items() if counter.owner == "side"}

    def army_list_refusal(self, rules: Rules, army: ArmyList) -> str | None:
        if not rules.army_lists.systems:
            return super().army_list_refusal(rules, army)
        return rules.army_lists.refusal(rules.name, army.system)

    def convert_army_list(self, table: Table[Rules], army: ArmyList) -> Conversion:
        from companion.games.custom.importing import convert

        return convert(table.rules, army)

    def injure(self, table: Table[Rules], fighter: Fighter, amount: int) -> Steps:
        return injure(table, fighter, amount)

    def vitals(self, table: Table[Rules], fighter: Fighter) -> tuple[int, ...]:
        return (*super().vitals(table, fighter), harm.out_by_rule(table, fighter))

    def reassess(self, table: Table[Rules], fighter: Fighter) -> None:
        harm.reassess(table, fighter)

    def move(self, table: Table[Rules], fighter: Fighter, distance: float | None) -> Steps:
        return deeds.move(table, fighter)

    def reload(self, table: Table[Rules], fighter: Fighter, weapon: WeaponState) -> Steps:
        return deeds.reload(table, fighter, weapon)

    def test(self, table: Table[Rules], fighter: Fighter, stat: str, modifier: int) -> Procedure[bool]:
        key = next(key for key in table.rules.tests if as_name(key) == stat)
        return ResultApplier(table, Cast(fighter)).take_test(key, modifier=modifier)

    def badges(self, table: Table[Rules], fighter: Fighter) -> list[str]:
        return panels.badges(table, fighter)

    def needless(self, table: Table[Rules], fighter: Fighter) -> set[str]:
        stats = table.rules.stats(fighter)
        lacking = {name for name, stat in table.rules.STATS.items() if stat.kind == "roll" and not getattr(stats, name)}
        return lacking if fighter.full_models > 1 else lacking | {"models"}

    def side_summary(self, table: Table[Rules], side: str) -> str:
        return panels.side_summary(table, side)

    def weapon_wait(self, table: Table[Rules], fighter: Fighter, weapon: WeaponState) -> Gauge | None:
        return weapons.wait_of(table.rules.weapon(weapon), weapon)

    def weapon_badge(self, table: Table[Rules], fighter: Fighter, weapon: WeaponState) -> str:
        return panels.weapon_badge(table, fighter, weapon)

    def topics(self, table: Table[Rules]) -> list[Topic]:
        return panels.topics(table.rules)


def build_game(document: Document) -> Game[Any]:
    """Equal rulesets give the very same game."""
    return _game(msgspec.json.encode(document))


@lru_cache(maxsize=16)
def _game(encoded: bytes) -> Game[Any]:
    rules = _rules(msgspec.json.decode(encoded))
    own = rules.counters.items()
    declarations = {
        "schema": type(rules),
        "shooting": RulesetAttack(options_class("shoot", rules.attacks["shoot"])),
        "melee": RulesetMelee(options_class("fight", rules.attacks["fight"])),
        "ruleset_commands": deeds.commands_of(rules),
        "trackers": (trackers.MOVED, *(counters.tracker_of(key, each) for key, each in own if each.owner == "fighter")),
        "pools": tuple(key for key, each in own if each.owner == "table"),
        "tested_stats": tuple(key for key in rules.tests if key not in rules.weapon_tests),
        "roster_columns": panels.roster_columns(rules),
        "weapon_columns": panels.weapon_columns(rules),
    }
    game: Game[Any] = type("DeclaredGame", (RulesetGame,), declarations)()
    return game


def _rules(document: Document) -> Rules:
    schema = build_schema(document)
    try:
        return build(document, schema)
    except (msgspec.ValidationError, InputError):
        # Rules edited by hand may hold any spelling that a ruleset file may.
        clean, faults = check(document, schema)
        if faults:
            raise InputError(printable(faults_in_words((f"rules.{key}", text) for key, text in faults[:5]))) from None
        return build(clean, schema)
