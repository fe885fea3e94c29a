"""The enemies' morale: when a test is due, and what a failed one does."""

from companion.asks import Procedure, pick_one
from companion.dice.pool import Pool, Wording, roll_check
from companion.engine.command import command, optional
from companion.engine.due import Due
from companion.engine.names import SideName
from companion.engine.syntax import quote
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.farewell_to_arms.schema import MoraleRow, Rules, needed_table
from companion.games.farewell_to_arms.status import LEADER, RETREATED, SURRENDERED, is_npc
from companion.model.fighter import Fighter
from companion.model.tracker import Tracker

_REASONS = {"leader": "their leader is dead", "half": "half of them are dead", "lone": "it is alone and badly hurt"}
# On each enemy: the keys of the reasons that its side has been tested for, or has let pass.
_SETTLED = Tracker("morale-settled", "", "this_battle")


def _standing(table: Table[Rules]) -> dict[str, list[Fighter]]:
    sides: dict[str, list[Fighter]] = {}
    for fighter in filter(is_npc, table.state.in_play()):
        sides.setdefault(fighter.side, []).append(fighter)
    return sides


def _reasons(table: Table[Rules], standing: list[Fighter]) -> list[str]:
    """The keys of those that hold now for the side of these enemies, and aren't settled."""
    fielded = table.state.battles[-1].fielded if table.in_battle else []
    dead = [each for each in table.state.by_ids(fielded) if each.out and is_npc(each) and each.side == standing[0].side]
    health = table.rules.stats(standing[0]).health
    holds = {
        "leader": any(LEADER in each.traits for each in dead),
        "half": len(dead) >= len(standing),
        "lone": len(standing) == 1 and 3 * (health - standing[0].damage) < health,
    }
    settled = {key for each in standing for key in _SETTLED.get(each).split()}
    return [key for key in holds if holds[key] and key not in settled]


def _settle(standing: list[Fighter], reasons: list[str]) -> None:
    for each in standing:
        _SETTLED.set(each, " ".join([*_SETTLED.get(each).split(), *reasons]))


def morale_due(table: Table[Rules]) -> list[Due]:
    listed = []
    for side, standing in _standing(table).items():
        if table.rules.morale and (reasons := _reasons(table, standing)):
            words, why = {"side": quote(side)}, _REASONS[reasons[0]]
            listed.append(Due(standing[0], "morale", words=words, why=why, warn=True, in_order=True))
    return listed


def let_pass(table: Table[Rules]) -> None:
    """A test that the players haven't made by the end of the round isn't offered again."""
    for standing in _standing(table).values():
        _settle(standing, _reasons(table, standing))


@command("morale", "Test the enemies' morale", optional("side", SideName(), "Whose morale?"))
def morale(table: Table[Rules], side: str | None = None) -> Procedure[dict[str, bool]]:
    rules, sides = table.rules, _standing(table)
    rows = needed_table(rules.morale, "morale")
    if side is None and len(sides) > 1:
        likeliest = max(sides, key=lambda each: bool(_reasons(table, sides[each])))
        side = yield from pick_one("Whose morale?", [(each, each) for each in sides], likeliest)
    standing = sides.get(side or next(iter(sides), ""))
    if not standing:
        raise InputError(f"Only enemies test morale, and no npc{f' of {side}' if side else ''} is standing.")
    reasons = _reasons(table, standing)
    why = f" ({', '.join(_REASONS[key] for key in reasons)})" if reasons else ""
    heading = table.log.title(f"Morale of {standing[0].side}{why}")
    _settle(standing, reasons)
    bravest = max(standing, key=lambda each: rules.stats(each).morale)
    pool = table.test_pool(bravest, Pool(6, rules.stats(bravest).morale, under=True, added=2), [], "morale")
    passed = yield from roll_check(table.log, pool, Wording("morale", label="Morale,"), bravest)
    if passed:
        heading.outcome = "they stand"
    else:
        row = yield from table.roll_on(rows, rules.table_dice.morale, "broken morale", bravest)
        heading.outcome = row.text
        _break(table, standing, row)
    return {"passed": passed}


def _break(table: Table[Rules], standing: list[Fighter], row: MoraleRow) -> None:
    own = standing[0].side
    others = sorted((each for each in table.state.in_play() if each.side != own), key=is_npc)
    for fighter in standing:
        if row.effect == "change-sides" and others:
            table.disengage(fighter)
            table.log.change(f"{fighter.name}: side", own, others[0].side)
            fighter.side = others[0].side
        elif row.effect in ("retreat", "surrender"):
            table.mark(fighter, RETREATED if row.effect == "retreat" else SURRENDERED, lasting=True)
            table.put_out(fighter, "morale")
