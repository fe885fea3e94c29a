"""What a fighter does besides attacking: moving, reloading, the ruleset's own deeds, and rolling on its tables."""

from functools import partial

from companion.asks import Procedure
from companion.engine.command import FIGHTER, Command, Param, optional
from companion.engine.kinds import OneOf, Whole
from companion.engine.names import CarriedWeapon
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.custom import counters, trackers, weapons
from companion.games.custom.language import Deed
from companion.games.custom.planning import refusals_that_hold
from companion.games.custom.reading import Cast
from companion.games.custom.results import ResultApplier, name_of_table, table_die
from companion.games.custom.scene import Scene
from companion.games.custom.schema import Rules
from companion.games.custom.wording import words_of
from companion.model.fighter import Fighter, WeaponState
from companion.text import keyword, title

SHARED_DEEDS = ("move", "shoot", "fight", "reload")


def commands_of(rules: Rules) -> tuple[Command, ...]:
    """A deed that only gives an option's timing is no command."""
    timings = {each.deed for attack in rules.attacks.values() for each in attack.options.values()}
    commands = []
    for key, deed in rules.turn.deeds.items():
        if key not in SHARED_DEEDS and (key not in timings or deed.then):
            weapon = [optional("weapon", CarriedWeapon())] if rules.needs_weapon(deed) else []
            commands.append(Command(keyword(key), deed.help or title(key), (FIGHTER, *weapon), partial(_do, key)))
    if rules.tables:
        which = Param("which", OneOf(list(rules.tables), "table"), "On which table?")
        times = optional("times", Whole(1, 99), "How many rolls?")
        commands.append(Command("table", "Roll on one of the game's tables", (FIGHTER, which, times), _roll_on))
    return tuple(commands)


def refusals(table: Table[Rules], cast: Cast, key: str) -> list[str]:
    deed = table.rules.turn.deeds.get(key)
    if deed is None or not (deed.refuse or deed.costs):
        return []
    return [*refusals_that_hold(Scene(table, cast), deed.refuse), *counters.shortfalls(table, cast.bearer, deed.costs)]


def _carry_out(table: Table[Rules], cast: Cast, key: str) -> Procedure[None]:
    """The action has been paid for."""
    deed = table.rules.turn.deeds.get(key, Deed())
    table.forbid(*refusals(table, cast, key))
    counters.pay(table, cast.bearer, deed.costs, words_of(key))
    yield from ResultApplier(table, cast, words_of(key)).apply(deed.then)


def _do(key: str, table: Table[Rules], fighter: Fighter, weapon: WeaponState | None = None) -> Procedure[None]:
    table.log.title(f"{fighter.name}: {words_of(key)}")
    if weapon is None and table.rules.needs_weapon(table.rules.turn.deeds[key]):
        if not fighter.weapons:
            raise InputError(f"{fighter.does('has')} no weapon: equip one first.")
        allowed = [each for each in fighter.weapons if not refusals(table, Cast(fighter, carried=each), key)]
        weapon = yield from table.pick_weapon("With which weapon?", allowed or fighter.weapons)
    yield from table.act(fighter, key)
    yield from _carry_out(table, Cast(fighter, carried=weapon), key)


def move(table: Table[Rules], fighter: Fighter) -> Procedure[None]:
    yield from _carry_out(table, Cast(fighter), "move")
    trackers.MOVED.set(fighter, True)


def reload(table: Table[Rules], fighter: Fighter, carried: WeaponState) -> Procedure[None]:
    """A `reload` deed with results of its own decides for itself whether the weapon is ready."""
    table.forbid(weapons.reload_refusal(table, fighter, carried))
    yield from table.act(fighter, "reload")
    yield from _carry_out(table, Cast(fighter, carried=carried), "reload")
    if not table.rules.can_set_weapon(table.rules.turn.deeds.get("reload", Deed()).then):
        weapons.reload(table, fighter, carried)


def _roll_on(table: Table[Rules], fighter: Fighter, which: str, times: int = 1) -> Procedure[None]:
    table.log.title(f"{fighter.does('rolls')} on {name_of_table(table.rules, which)}")
    cast = Cast(fighter)
    yield from ResultApplier(table, cast).roll_on(which, [table_die(Scene(table, cast), which)] * times)
