"""What happens by itself as the turn moves on, and who opens each round."""

from companion.asks import Procedure, pick_one, roll_one
from companion.engine.table import Table
from companion.games.custom import trackers
from companion.games.custom.language import EventRule
from companion.games.custom.reading import Cast
from companion.games.custom.results import ResultApplier
from companion.games.custom.schema import Rules
from companion.model.fighter import Fighter
from companion.text import title
from companion.verbs import side_does

MOST_TIES = 20


def happen(table: Table[Rules], at: str, own: list[Fighter]) -> Procedure[None]:
    """`own` is whoever has the turn: one fighter, one side, or everyone."""
    why = f"{title(at)} phase" if at in table.rules.turn.phases else ""
    for event in table.rules.turn.events:
        if event.at == at:
            for bearer in _bearers(table, event, own):
                foe = table.state.fighters.get(trackers.FOE.get(bearer))
                name = bearer.name if event.who.endswith("fighters") else bearer.side
                yield from ResultApplier(table, Cast(bearer, foe), why, name).apply([event])


def _bearers(table: Table[Rules], event: EventRule, own: list[Fighter]) -> list[Fighter]:
    """A side is stood for by its first fighter."""
    among = own if event.who.startswith("own") else table.state.in_play()
    among = [each for each in among if each.in_play and not table.state.has_withdrawn(each.side)]
    if event.who.endswith("fighters"):
        return among
    first: dict[str, Fighter] = {}
    for fighter in among:
        first.setdefault(fighter.side, fighter)
    return list(first.values())


def roll_off(table: Table[Rules], sides: list[str], had_it: str | None) -> Procedure[str]:
    """The highest die goes first. A tie goes against the side that had it, or else is rolled again."""
    tied = sides
    for _ in range(MOST_TIES):
        if len(tied) == 1:
            break
        rolls = {}
        for side in tied:
            by = next(iter(table.state.in_play(side)), None)
            rolls[side] = yield from roll_one(table.rules.die.sides, "to go first", by)
            table.log.dice(f"{side_does(side, 'rolls')} to go first", [rolls[side]])
        tied = [side for side in tied if rolls[side] == max(rolls.values())]
        if len(tied) > 1:
            tied = [side for side in tied if side != had_it]
    return tied[0]


def choose_opener(table: Table[Rules]) -> Procedure[None]:
    """For each round but the first. The others keep their order behind it."""
    turn, rule = table.state.turn, table.rules.turn.first
    assert turn
    present = table.state.sides_in_play()
    sides = [side for side in turn.sides if side in present and side not in turn.withdrawn]
    if rule == "same" or len(sides) < 2:
        return
    if rule == "roll":
        first = yield from roll_off(table, sides, turn.sides[0])
    elif rule == "ask":
        first = yield from pick_one("Who goes first?", [(side, side) for side in sides], sides[0])
    else:  # `turn.side` is still the side that went last, and so finished last
        first = sides[(sides.index(turn.side) + 1) % len(sides)] if turn.side in sides else sides[0]
    place = turn.sides.index(first)
    turn.sides = turn.sides[place:] + turn.sides[:place]
    table.log.note(f"{side_does(first, 'goes')} first")
