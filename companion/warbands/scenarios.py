"""Choosing a battle's scenario, and the experience that its objectives give."""

from typing import Any

from companion.asks import Choice, Procedure, ask_number, pick_fighters, pick_one
from companion.engine.table import Table
from companion.model.campaign import Battle
from companion.rulebook.warbands import Scenario
from companion.text import listing, title
from companion.verbs import side_does
from companion.warbands.hooks import hooks_at
from companion.warbands.members import groups, is_hero, is_hired_sword, living, rating, warbands
from companion.warbands.purse import roll_total

ROLL = "roll"
_NONE = "\0none"
_MOST_COUNTED = 20


def scenario_of(table: Table[Any], battle: Battle) -> Scenario | None:
    found: Scenario | None = table.rules.scenarios.get(battle.scenario)
    return found


def scenario_name(table: Table[Any], key: str) -> str:
    """A ruleset without scenarios takes any word for one."""
    scenario = table.rules.scenarios.get(key)
    return (scenario.name if scenario else "") or title(key)


def choose_scenario(table: Table[Any], battle: Battle, given: str) -> Procedure[None]:
    """Where none is given, only the players of warbands on a list are asked, and a script has none."""
    every = table.rules.scenarios
    choices = [Choice(key, scenario_name(table, key), each.win, str(each.roll or "")) for key, each in every.items()]
    if not given and every and warbands(table, battle.sides):
        first = [(ROLL, f"Roll {table.rules.warband.scenario_roll}")] if any(s.roll for s in every.values()) else []
        offered = ROLL if first and table.attended else _NONE
        given = yield from pick_one("Which scenario?", [*first, *choices, (_NONE, "None")], offered)
    if given == ROLL and every:
        lowest = min(battle.sides, key=lambda side: rating(table, side))
        dice, roller = table.rules.warband.scenario_roll, living(table, lowest)[0]
        label = f"{side_does(lowest, 'rolls')} for the scenario"
        total = yield from roll_total(table, dice, "for the scenario", roller, label)
        given = next((key for key, each in every.items() if each.roll and total in each.roll), "")
        if not given:
            given = yield from pick_one(f"{total} is a free choice. Which scenario?", choices, choices[0][0])
    if given not in ("", _NONE):
        battle.scenario = given
        _describe(table, battle)


def _describe(table: Table[Any], battle: Battle) -> None:
    scenario = scenario_of(table, battle) or Scenario()
    table.log.note(" ".join(filter(None, [f"Scenario: {scenario_name(table, battle.scenario)}.", scenario.text])))
    if scenario.win:
        table.log.note(f"To win: {scenario.win}")
    if scenario.defender and len(battle.sides) > 1:
        table.log.note(_who_defends(table, battle.sides))


def _who_defends(table: Table[Any], sides: list[str]) -> str:
    if len(sides) == 2:
        lowest = min(rating(table, side) for side in sides)
        tied = [side for side in sides if rating(table, side) == lowest]
        return "Roll off to choose who defends" if tied[1:] else f"{tied[0]}, rated lower, chooses to attack or defend"
    strengths = {side: (rating(table, side), len(table.state.in_play(side))) for side in sides}
    tied = [side for side in sides if strengths[side] == max(strengths.values())]
    return f"{listing(tied)} roll off to defend" if tied[1:] else f"{tied[0]}, rated highest, defends"


def has_objectives(table: Table[Any], battle: Battle) -> bool:
    scenario = scenario_of(table, battle)
    return bool(scenario and scenario.objectives and warbands(table, battle.sides))


def award_objectives(table: Table[Any], battle: Battle) -> Procedure[None]:
    """A script names nobody, and can use `award`."""
    hooks, sides = hooks_at(table), warbands(table, battle.sides)
    fielded = [each for each in table.state.by_ids(battle.fielded) if each.side in sides and not each.dead]
    earners = [each for each in fielded if hooks.earns_experience(table, each) and hooks.meets_objectives(table, each)]
    for objective in (scenario_of(table, battle) or Scenario()).objectives:
        among = list(filter(is_hero, earners)) if objective.heroes_only else earners
        for group in groups(table, (yield from pick_fighters(objective.ask, among))):
            times = 1
            if objective.how_many and (is_hero(group[0]) or is_hired_sword(group[0])):
                times = yield from ask_number(f"How many {objective.how_many}, {group[0].name}?", 1, _MOST_COUNTED, 1)
            hooks.award(table, group, times * objective.xp, scenario_name(table, battle.scenario))
