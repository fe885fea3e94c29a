"""Rolling the advances that experience has earned. A group of henchmen rolls once for all."""

from collections import Counter

from companion.asks import Choice, Procedure, confirm, pick_fighter, pick_one
from companion.engine.command import FIGHTER, command, named
from companion.engine.kinds import OneOf, Scope
from companion.engine.table import Table
from companion.games.coreheim import learning
from companion.games.coreheim.campaign_schema import Advance, Stat
from companion.games.coreheim.d12 import STAT_NAMES
from companion.games.coreheim.leaders import succeed_lost_leaders
from companion.games.coreheim.ranks import is_better, is_hired_sword, is_listed, stepped, terms_of
from companion.games.coreheim.schema import D12, SIDES, Rules
from companion.games.coreheim.warriors import ADVANCES, IMPROVED
from companion.model.campaign import Battle
from companion.model.fighter import Fighter
from companion.rulebook.schema import row_for
from companion.verbs import side_does
from companion.warbands import hiring
from companion.warbands.away import is_away
from companion.warbands.members import GROUP, HERO, group_name, group_of, heroes, is_hero, is_leader

_MOST_AT_ONCE = 50  # a mistyped count of advances must not hold up the table
_ROLL_AGAIN = "\0again"


def roll_advances(table: Table[Rules], battle: Battle) -> Procedure[None]:
    for warrior in list(table.state.fighters.values()):
        for _ in range(min(ADVANCES.get(warrior), _MOST_AT_ONCE)):
            # An advance can cost a magister its life, or another hero its place.
            if warrior.side in battle.sides and not warrior.dead and warrior.id in table.state.fighters:
                yield from _advance(table, warrior)
    yield from succeed_lost_leaders(table, battle.sides)


def _preferences(scope: Scope) -> list[str]:
    warrior = scope.values.get("fighter")
    return [*STAT_NAMES, *learning.lesson_keys(scope.table, warrior)]


@command(
    "advance",
    "Roll an advance that a warrior or its group has earned",
    FIGHTER,
    named("pick", OneOf(_preferences, "stat or skill"), "What to take, if the roll gives a choice"),
)
def advance(table: Table[Rules], fighter: Fighter, pick: str = "") -> Procedure[None]:
    table.log.title(f"{group_name(group_of(table, fighter))} advances")
    table.forbid(
        f"{fighter.name} is dead." if fighter.dead else None,
        "Advances are rolled between battles." if table.in_battle and not is_away(fighter) else None,
        None if ADVANCES.get(fighter) else f"{fighter.name} has no advance to roll: experience earns them.",
    )
    yield from _advance(table, fighter, pick)
    yield from succeed_lost_leaders(table, [fighter.side])


def _advance(table: Table[Rules], warrior: Fighter, preferred: str = "") -> Procedure[None]:
    group = group_of(table, warrior)
    for member in group:
        ADVANCES.set(member, max(0, ADVANCES.get(member) - 1))
    yield from _roll_advance(table, [warrior, *(each for each in group if each is not warrior)], preferred)


def _advances_as_hero(table: Table[Rules], warrior: Fighter) -> bool:
    return is_hero(warrior) or is_hired_sword(table, warrior)


def _roll_advance(table: Table[Rules], group: list[Fighter], preferred: str, talent: bool = True) -> Procedure[None]:
    """Without `talent`, that result is rolled again."""
    warrior = group[0]
    if all(_obstacle(table, warrior, row_for(_rows(table, warrior), face), talent) for face in D12):
        table.log.note(f"{group_name(group)} can gain nothing more from an advance")
        return
    row = yield from _roll_row(table, warrior, talent)
    if len(group) > 1 and (yield from confirm(f"{group_name(group)} rolled {row.text}. Roll again, and keep that?")):
        row = yield from _roll_row(table, warrior, talent)
    if row.grants == "talent":
        yield from _promote(table, group, preferred)
    elif row.grants == "skill":
        for member in group:
            yield from learning.learn(table, member, preferred)
    elif row.improves:
        yield from _improve(table, group, row, preferred)


def _rows(table: Table[Rules], warrior: Fighter) -> list[Advance]:
    return list((table.rules.heroes if _advances_as_hero(table, warrior) else table.rules.henchmen).advances.values())


def _roll_row(table: Table[Rules], warrior: Fighter, talent: bool) -> Procedure[Advance]:
    while True:
        row = yield from table.roll_on(_rows(table, warrior), SIDES, "advance", warrior)
        if not (obstacle := _obstacle(table, warrior, row, talent)):
            return row
        table.log.note(f"Rolled again: {obstacle}")


def _obstacle(table: Table[Rules], warrior: Fighter, row: Advance, talent: bool) -> str | None:
    """Why this row can't be taken, if it can't. A warband on a list may make room for one more hero."""
    if row.grants == "talent":
        if _advances_as_hero(table, warrior):
            return "it is a hero already"
        if not talent:
            return "no more talent this time"
        if _has_room_for_a_hero(table, warrior.side) or is_listed(table, warrior):
            return None
        return f"{side_does(warrior.side, 'has')} {len(heroes(table, warrior.side))} heroes"
    if row.grants or not row.improves or _open_stats(table, warrior, row):
        return None
    return "that can improve no further"


def _has_room_for_a_hero(table: Table[Rules], side: str) -> bool:
    return len(heroes(table, side)) < table.rules.warband.most_heroes


def _promote(table: Table[Rules], group: list[Fighter], preferred: str) -> Procedure[None]:
    side = group[0].side
    if not _has_room_for_a_hero(table, side):
        choices = [(hero.id, f"Dismiss {hero.name}") for hero in heroes(table, side) if not is_leader(hero)]
        prompt = f"{group_name(group)} has talent, and {side_does(side, 'has')} no room for another hero."
        key = yield from pick_one(prompt, [(_ROLL_AGAIN, "Roll again"), *choices], _ROLL_AGAIN)
        if key == _ROLL_AGAIN:
            table.log.note(f"Rolled again: {side_does(side, 'has')} {len(heroes(table, side))} heroes")
            yield from _roll_advance(table, group, preferred, talent=False)
            return
        table.log.effect(f"{table.state.fighters[key].name} is dismissed")
        yield from hiring.dismiss(table, table.state.fighters[key])
    hero = yield from pick_fighter("Who becomes a hero?", group)
    hero.traits.append(HERO)
    IMPROVED.clear(hero)
    GROUP.clear(hero)
    table.log.effect(f"{hero.name} becomes a hero, and rolls a hero's advance")
    yield from learning.pick_skill_lists(table, hero)
    yield from _roll_advance(table, [hero], preferred)
    if rest := [each for each in group if each is not hero]:
        yield from _roll_advance(table, rest, preferred, talent=False)


def _open_stats(table: Table[Rules], warrior: Fighter, row: Advance) -> list[Stat]:
    """A henchman improves each stat only once, bar its profile's repeats."""
    raised = Counter([] if _advances_as_hero(table, warrior) else IMPROVED.get(warrior).split())
    may_repeat = raised.total() - len(raised) < terms_of(table, warrior).repeats
    fresh = (stat for stat in row.improves if not raised[stat] or (raised[stat] == 1 and may_repeat))
    stats = table.rules.own_stats(warrior)
    return [stat for stat in fresh if is_better(stat, _improved(table, warrior, stat, row), getattr(stats, stat))]


def _improved(table: Table[Rules], warrior: Fighter, stat: Stat, row: Advance) -> int:
    value = stepped(table, warrior, stat, row.steps)
    best = table.rules.races.get(terms_of(table, warrior).race, table.rules.experience.best).get(stat, value)
    return best if is_better(stat, value, best) else value


def _improve(table: Table[Rules], group: list[Fighter], row: Advance, preferred: str) -> Procedure[None]:
    first = group[0]
    stats = {str(stat): stat for stat in _open_stats(table, first, row)}
    choices = [Choice(key, f"{STAT_NAMES[key]} to {_improved(table, first, stat, row)}") for key, stat in stats.items()]
    key = yield from learning.choose(f"What does {group_name(group)} improve?", choices, preferred)
    for warrior in group:
        table.set_stat(warrior, key, _improved(table, warrior, stats[key], row), "advance")
        if not _advances_as_hero(table, warrior):
            IMPROVED.set(warrior, f"{IMPROVED.get(warrior)} {key}".strip())
