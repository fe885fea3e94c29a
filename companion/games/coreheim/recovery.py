"""The Recovery phase: rout tests, and fallen warriors getting up."""

from companion.asks import Procedure
from companion.engine.command import FIGHTER, command
from companion.engine.due import opponents
from companion.engine.table import Table
from companion.errors import RuleRefusal
from companion.games.coreheim.d12 import stat_test
from companion.games.coreheim.schema import Rules
from companion.games.coreheim.vocabulary import LISTED
from companion.games.coreheim.warriors import KNOCKED_DOWN, STOOD_UP, STUNNED, has, is_down, is_leader
from companion.model.fighter import Fighter
from companion.text import possessive
from companion.verbs import side_does
from companion.warbands.members import is_hired_sword, record_of


def is_recovery(table: Table[Rules], phase: str | None) -> bool:
    """A turn without a phase of that name recovers as it begins."""
    phases = table.rules.turn.phases
    return phase == ("recovery" if "recovery" in phases else next(iter(phases), None))


def recover(table: Table[Rules], side: str) -> Procedure[None]:
    if reason := rout_test_due(table, side):
        yield from _rout_test(table, side, reason)
    if table.state.has_withdrawn(side):
        return
    warriors = table.state.in_play(side)
    for warrior in warriors:
        if warrior.has(KNOCKED_DOWN) and not warrior.has(STUNNED):
            table.unmark(warrior, KNOCKED_DOWN, "stands up: half a move, no charge")
            STOOD_UP.set(warrior, True)
    for warrior in warriors:
        if warrior.has(STUNNED) and (netter := _netted_by(table, warrior)):
            table.log.note(f"{warrior.name} stays stunned, in {possessive(netter.name)} net")
        elif warrior.has(STUNNED):
            warrior.conditions = [each for each in warrior.conditions if each.name not in (STUNNED, KNOCKED_DOWN)]
            table.mark(warrior, KNOCKED_DOWN, "no longer stunned")


def _netted_by(table: Table[Rules], warrior: Fighter) -> Fighter | None:
    if "entangling" not in table.rules.glossary.traits:
        return None
    for enemy in opponents(table, warrior):
        if not is_down(enemy) and any(table.rules.weapon(each).has("entangling") for each in enemy.weapons):
            return enemy
    return None


def number_out(table: Table[Rules], side: str) -> int:
    """How many of this warband have gone out in this battle."""
    return _heads(table, [warrior for warrior in table.state.of_side(side) if warrior.out and warrior.fielded])


def _heads(table: Table[Rules], warriors: list[Fighter]) -> int:
    """A mount counts too, and goes with its rider."""
    return len(warriors) + sum(LISTED.get(each) and has(table, each, "mounted") for each in warriors)


def rout_test_due(table: Table[Rules], side: str) -> str | None:
    """Why this warband must test, if it must. The last one on the field has nobody to flee from."""
    on_field = _on_field(table)
    if not table.rules.settings.rout_tests or side not in on_field or len(on_field) < 2:
        return None
    out, left = number_out(table, side), _heads(table, table.state.in_play(side))
    own_list = table.rules.lists.get(record_of(table, side).warband_list)
    if out >= ((own_list and own_list.rout) or table.rules.rout.out):
        return f"{out} out"
    return f"only {left} left" if left <= table.rules.rout.left else None


def _on_field(table: Table[Rules]) -> list[str]:
    sides = dict.fromkeys(warrior.side for warrior in table.state.in_play())
    return [side for side in sides if not table.state.has_withdrawn(side)]


def _rout_test(table: Table[Rules], side: str, reason: str) -> Procedure[None]:
    table.log.note(f"{side} must test for rout ({reason})")
    standing = [warrior for warrior in table.state.in_play(side) if not is_down(warrior)]
    if not standing:
        _flee(table, side, "nobody is standing to take the test")
        return

    def precedence(warrior: Fighter) -> tuple[bool, bool, int]:
        return not is_leader(warrior), LISTED.get(warrior) and is_hired_sword(warrior), table.rules.stats(warrior).ld

    tester = min(standing, key=precedence)
    if not (yield from stat_test(table, tester, "ld", "rout")):
        _flee(table, side, "failed rout test")


def _flee(table: Table[Rules], side: str, why: str) -> None:
    assert table.state.turn is not None
    table.state.turn.withdrawn.append(side)
    table.log.warning(f"{side_does(side, 'routs')} from the battle ({why})")
    for warrior in table.state.of_side(side):
        table.disengage(warrior)
    if len(remaining := _on_field(table)) == 1:
        table.log.note(f"Only {side_does(remaining[0], 'is')} left on the field: finish the battle")


@command("rout", "Have this warrior's warband flee by choice", FIGHTER)
def rout(table: Table[Rules], fighter: Fighter) -> None:
    turn, side = table.state.turn, fighter.side
    if turn is None or side not in _on_field(table) or side not in turn.sides:
        raise RuleRefusal(f"{side_does(side, 'is')} in no battle to flee from.", forceable=False)
    table.log.title(f"{side_does(side, 'flees')}")
    out, needed = number_out(table, side), table.rules.rout.voluntary
    in_time = turn.side == side and is_recovery(table, turn.phase)
    battered = out >= needed or rout_test_due(table, side)
    table.forbid(
        None if in_time else "A warband chooses to rout in its own Recovery phase.",
        None
        if battered
        else f"A warband may choose to rout with {needed} warriors out, and {side_does(side, 'has')} {out}.",
    )
    _flee(table, side, "by choice")
