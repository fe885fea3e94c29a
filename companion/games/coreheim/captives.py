"""What a captor does with the warrior that it holds."""

from companion import limits
from companion.asks import Procedure, ask_number, confirm, pick_fighter, pick_one
from companion.engine.command import FIGHTER, Param, command, named
from companion.engine.kinds import Flag, OneOf, Whole
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.coreheim import injuries, losses
from companion.games.coreheim.experience import gain
from companion.games.coreheim.leaders import succeed_lost_leaders
from companion.games.coreheim.schema import Rules
from companion.model.campaign import Battle
from companion.model.fighter import Fighter
from companion.verbs import side_does
from companion.warbands import gear
from companion.warbands.members import heroes
from companion.warbands.purse import earn, gold_of, pay, too_dear

_FATES = {"ransom": "Ransom it", "free": "Let it go", "kill": "Kill it"}


def settle_new_captives(table: Table[Rules], battle: Battle) -> Procedure[None]:
    """A script holds them, and can use `captive`."""
    for warrior in table.state.by_ids(battle.fallen):
        if captor := losses.captor_of(table, warrior):
            choices = {"hold": "Hold it for now"} | _FATES
            prompt = f"What does {captor} do with {warrior.name}? The command captive can settle it later."
            fate = yield from pick_one(prompt, choices.items(), "hold")
            if fate != "hold":
                yield from _settle(table, warrior, fate)


def _settle(
    table: Table[Rules], warrior: Fighter, fate: str, gold: int | None = None, with_gear: bool | None = None
) -> Procedure[None]:
    captor = losses.captor_of(table, warrior)
    if fate == "kill":
        yield from _execute(table, warrior, captor)
        return
    if fate == "ransom":
        if gold is None:
            most = gold_of(table, warrior.side)
            gold = yield from ask_number(f"How much does {warrior.side} pay? It has {most} gold.", 0, most, 0)
        table.forbid(too_dear(table, warrior.side, gold, "the ransom"))
        paid = min(gold, gold_of(table, warrior.side))
        pay(table, warrior.side, gold, f"ransom of {warrior.name}")
        earn(table, captor, paid, f"ransom of {warrior.name}")
    if with_gear is None and (held := losses.gear_held(table, warrior)):
        with_gear = yield from confirm(f"Does {warrior.name} get back {gear.items_in_words(table, held)}?")
    losses.release(table, warrior, "ransomed" if fate == "ransom" else "let go", bool(with_gear))


def _execute(table: Table[Rules], warrior: Fighter, captor: str) -> Procedure[None]:
    losses.release(table, warrior, f"{side_does(captor, 'kills')} it")
    if killers := [hero for hero in heroes(table, captor) if not hero.has(losses.CAPTURED)]:
        killer = yield from pick_fighter(f"Who kills {warrior.name}?", killers)
        gain(table, [killer], table.rules.experience.captive_killed, f"killed {warrior.name}")
    if injuries.IMMORTAL in warrior.traits:
        yield from injuries.suffer(table, warrior, injuries.multiple_injuries(table, "it is immortal"))
    else:
        yield from losses.kill(table, warrior)


@command(
    "captive",
    "Settle what a captor does with the warrior that it holds",
    FIGHTER,
    Param("fate", OneOf(_FATES, "fate"), "What does its captor do?"),
    named("gold", Whole(0, limits.NUMBER), "The ransom"),
    named("gear", Flag(), "It gets back the gear that its captor still has"),
)
def captive(
    table: Table[Rules], fighter: Fighter, fate: str, gold: int | None = None, gear: bool | None = None
) -> Procedure[None]:
    captor = losses.captor_of(table, fighter)
    if not captor:
        raise InputError(f"No warband holds {fighter.name}. For a captive of no list, unmark captured frees it.")
    if (gold is not None) != (fate == "ransom") and (gold is not None or not table.attended):
        raise InputError("A ransom needs gold=N, and nothing else takes it.")
    table.log.title(f"{side_does(captor, 'deals')} with {fighter.name}", fate)
    yield from _settle(table, fighter, fate, gold, gear)
    yield from succeed_lost_leaders(table, [fighter.side])
