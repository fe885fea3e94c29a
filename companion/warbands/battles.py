"""What a battle's start and its finish do for the warbands on a list that take part."""

from typing import Any

from companion.asks import Procedure, pick_one
from companion.engine.table import Table
from companion.model.campaign import Battle
from companion.text import count_of, listing
from companion.verbs import side_does
from companion.warbands import hiring
from companion.warbands.hooks import hooks_at
from companion.warbands.list_limits import problems
from companion.warbands.members import heroes, is_hired_sword, list_of, profile_name, rating, warbands
from companion.warbands.scenarios import choose_scenario
from companion.warbands.upkeep import unpaid

_NOTHING = "\0nothing"


def prepare(table: Table[Any], battle: Battle, scenario: str) -> Procedure[None]:
    """Once the sides are known, and before the first turn."""
    listed = warbands(table, battle.sides)
    for side in listed:
        for problem in problems(table, side):
            table.log.warning(problem)
        if owed := unpaid(table, side):
            table.log.warning(f"{side_does(side, 'has')} paid no upkeep to {listing(each.name for each in owed)}")
        record = table.state.side_record(side)
        record.finds, record.searchers, record.upkeep_due, record.veterans = [], [], [], None
    if listed:
        battle.ratings = {side: rating(table, side) for side in battle.sides}
        table.log.note("Ratings: " + ", ".join(f"{side} {value}" for side, value in battle.ratings.items()))
    yield from choose_scenario(table, battle, scenario)
    for side in listed:
        yield from _help_underdog(table, battle, side)


def underdog_points(table: Table[Any], ratings: dict[str, int], side: str) -> int:
    """With more than two sides, the gap is to the second-highest rating."""
    ranked = sorted(ratings.values(), reverse=True)
    gap = ranked[1 if len(ranked) > 2 else 0] - ratings[side]
    return sum(gap >= step for step in table.rules.warband.underdog)


def free_hired_swords(table: Table[Any], side: str) -> dict[str, str]:
    """The names, by profile, of those that the warband has room for."""
    chosen = list_of(table, side)
    swords = [key for key in (chosen.warriors if chosen else []) if table.rules.recruits[key].upkeep is not None]
    return {key: profile_name(table, key) for key in swords if not hiring.room_refusals(table, side, key)}


def _help_underdog(table: Table[Any], battle: Battle, side: str) -> Procedure[None]:
    """A script spends nothing, and can use `award`."""
    points = underdog_points(table, battle.ratings, side)
    if points:
        table.log.note(
            f"{side_does(side, 'is')} the underdog, with {count_of(points, 'point')}: each is 1 XP or a hired sword"
        )
    for point in range(1, points + 1):
        learners = {f"\0{hero.id}": hero for hero in heroes(table, side)}
        choices = [(key, f"1 XP for {hero.name}") for key, hero in learners.items()]
        choices += [(key, f"{name}, free for this battle") for key, name in free_hired_swords(table, side).items()]
        choices.append((_NOTHING, "Nothing"))
        prompt = f"{side_does(side, 'is')} the underdog. What is point {point} of {points} spent on?"
        key = yield from pick_one(prompt, choices, choices[0][0] if table.attended else _NOTHING)
        if key in learners:
            hooks_at(table).award(table, [learners[key]], 1, "underdog")
        elif key != _NOTHING:
            (sword,) = yield from hiring.take_on(table, side, key)
            battle.fielded.append(sword.id)


def conclude(table: Table[Any], battle: Battle) -> None:
    """As the battle finishes: heroes who didn't go out may search, and upkeep falls due."""
    for side in warbands(table, battle.sides):
        record = table.state.side_record(side)
        record.searchers = [hero.id for hero in heroes(table, side) if hero.id in battle.fielded and not hero.out]
        record.upkeep_due = [each.id for each in table.state.of_side(side) if is_hired_sword(each)]
