"""Wounds and Shock, the conditions that follow from them, and Mobs."""

from companion.asks import Procedure, confirm
from companion.dice.amount import Amount, roll_amounts
from companion.engine.table import Table
from companion.games.wrath_and_glory import dying
from companion.games.wrath_and_glory.dying import DYING
from companion.games.wrath_and_glory.glory import is_threat, restore_wrath
from companion.games.wrath_and_glory.schema import Rules
from companion.games.wrath_and_glory.stances import FEAR, TERROR
from companion.model.fighter import Fighter
from companion.model.tracker import Tracker
from companion.text import count_of, listing

EXHAUSTED, ON_FIRE = "exhausted", "on-fire"
# The rules make these two conditions lasting as well, so one that a player made lasting has to be told apart.
_PLAYERS_OWN = {name: Tracker(f"marked-{name}", False, "lasting") for name in (EXHAUSTED, DYING)}


def is_mob(fighter: Fighter) -> bool:
    return fighter.full_models > 1


def half_up(number: int) -> int:
    return (number + 1) // 2


def is_over_max(rules: Rules, fighter: Fighter) -> bool:
    return not is_mob(fighter) and fighter.damage > rules.stats(fighter).guard.health


def suffer(table: Table[Rules], fighter: Fighter, wounds: int, why: str = "", attack: bool = False) -> Procedure[None]:
    """Wounds that nothing can stop. Each removes one member of a Mob."""
    if is_mob(fighter):
        table.lose_models(fighter, wounds, why)
    else:
        was_dying = take_wounds(table, fighter, wounds, why)
        yield from follow_wounds(table, fighter, wounds, was_dying, attack)


def take_wounds(table: Table[Rules], fighter: Fighter, wounds: int, why: str) -> bool:
    """Records them, unless the fighter is already Dying. Returns whether it was."""
    was_dying = fighter.fights_on
    if not was_dying:
        table.hurt(fighter, wounds, why)
    return was_dying


def follow_wounds(table: Table[Rules], fighter: Fighter, wounds: int, was_dying: bool, attack: bool) -> Procedure[None]:
    """`attack` says that the Wounds are known to come from one attack."""
    follow_vitals(table, fighter)
    prompt = f"Was that one attack? So many Wounds from one kill {fighter.name}."
    if dying.annihilates(table.rules, fighter, wounds) and (attack or (yield from confirm(prompt))):
        dying.kill(table, fighter, f"annihilated by {count_of(wounds, 'Wound')} at once")
        return
    if wounds and was_dying:
        yield from dying.traumatic_injury(table, fighter, f"in place of {count_of(wounds, 'Wound')}")
    elif fighter.fights_on and not was_dying:
        yield from dying.memorable_injury(table, fighter)


def _thresholds(rules: Rules, fighter: Fighter) -> list[tuple[str, bool, str]]:
    """Each condition that follows from Shock or Wounds, whether it holds, and why it would."""
    guard = rules.stats(fighter).guard
    return [
        (EXHAUSTED, fighter.shock > guard.max_shock, f"{fighter.shock} Shock is above its {guard.max_shock}"),
        (DYING, is_over_max(rules, fighter), f"{count_of(fighter.damage, 'Wound')} is above its {guard.health}"),
    ]


def follow_vitals(table: Table[Rules], fighter: Fighter) -> None:
    """Gives and takes `exhausted` and `dying`. They last as Wounds and Shock do, past the end of a battle."""
    for name, holds, why in _thresholds(table.rules, fighter):
        condition = fighter.condition(name)
        if holds:
            table.mark(fighter, name, why, lasting=True)
        elif condition and condition.lasting and not _PLAYERS_OWN[name].get(fighter):
            table.unmark(fighter, name)
    if is_over_max(table.rules, fighter):
        dying.collapse(table, fighter)


def settle(table: Table[Rules], fighter: Fighter) -> None:
    """After each command: notes what the players have marked or corrected by hand."""
    if fighter.has(*_PLAYERS_OWN):
        for name, holds, _ in _thresholds(table.rules, fighter):
            if (condition := fighter.condition(name)) and condition.lasting and not holds:
                _PLAYERS_OWN[name].set(fighter, True)
    if fighter.lasting:
        for name, own in _PLAYERS_OWN.items():
            if not fighter.has(name):
                own.clear(fighter)
    if fighter.out or fighter.fights_on:
        dying.keep_fighting(table, fighter, fighter.out and is_over_max(table.rules, fighter))


def reassess(table: Table[Rules], fighter: Fighter) -> None:
    follow_vitals(table, fighter)
    if not fighter.models:
        table.put_out(fighter, "no models left")
    elif not is_over_max(table.rules, fighter):
        if fighter.fights_on:  # it is still Prone, so not back on its feet
            dying.keep_fighting(table, fighter, False)
            fighter.out = False
        table.bring_back(fighter)


def heal(table: Table[Rules], fighter: Fighter, amount: int, why: str = "") -> None:
    """For the Dying, healing counts from Max Wounds, so that any ends it."""
    if is_mob(fighter):
        models = min(fighter.full_models, fighter.models + amount)
        table.log.change(f"{fighter.name}: models", fighter.models, models)
        fighter.models = models
    if amount and fighter.fights_on:
        amount += fighter.damage - table.rules.stats(fighter).guard.health
    table.mend(fighter, amount, why)
    reassess(table, fighter)


def recover_shock(table: Table[Rules], fighter: Fighter, amount: int, why: str) -> None:
    """Any ends Exhausted, so what is left is at most Max Shock."""
    if amount:
        table.set_shock(fighter, min(fighter.shock - amount, table.rules.stats(fighter).guard.max_shock), why)
        _end(table, fighter, EXHAUSTED)


def _end(table: Table[Rules], fighter: Fighter, name: str) -> None:
    if not _PLAYERS_OWN[name].get(fighter):
        table.unmark(fighter, name)


def end_scene(table: Table[Rules], fighter: Fighter) -> None:
    """Hours pass outside a battle."""
    if table.rules.whole_combat and not table.in_battle:
        for condition in list(fighter.conditions):
            if condition.name in (FEAR, TERROR) and not condition.lasting:
                table.unmark(fighter, condition.name, "the scene is over")


def rest(table: Table[Rules], fighter: Fighter) -> Procedure[None]:
    rules = table.rules
    end_scene(table, fighter)
    if rules.dying and is_over_max(rules, fighter):
        if is_threat(fighter) and not fighter.fights_on:
            table.log.note(f"{fighter.does('is')} over its Max Wounds, and stays out")
            return
        prompt = f"{fighter.does('is')} Dying, and a Respite does nothing for that: it needs Medicae. Mend it anyway?"
        if table.attended and not (yield from confirm(prompt)):
            table.log.note(f"{fighter.does('is')} still Dying")
            return
        for name in rules.dying.conditions:
            if (condition := fighter.condition(name)) and not condition.lasting:
                table.unmark(fighter, name)
    table.mend(fighter, fighter.damage, "rest")
    table.set_shock(fighter, 0, "rest")
    for name in _PLAYERS_OWN:
        _end(table, fighter, name)
    reassess(table, fighter)
    if rules.whole_combat:
        restore_wrath(table, fighter)


def rest_everyone(table: Table[Rules]) -> Procedure[None]:
    for fighter in table.state.fighters.values():
        if not fighter.dead:
            yield from rest(table, fighter)


def burn(table: Table[Rules], fighter: Fighter) -> Procedure[None]:
    if fighter.has(ON_FIRE) and fighter.in_play:
        dice = table.rules.numbers.fire_wounds
        thrown = yield from dice.roll("burning", fighter)
        table.log.dice(f"{fighter.does('burns')} ({dice})", thrown.dice, count_of(thrown.total, "Mortal Wound"))
        yield from suffer(table, fighter, thrown.total, "on fire")


def bleed(table: Table[Rules], fighter: Fighter) -> Procedure[None]:
    """What effects do as its turn ends."""
    effects = table.test_effects(fighter)
    if causes := listing(each.source.name for each in effects.at("turn-end")):
        amount = effects.amount("turn-end", Amount())
        (wounds,) = yield from roll_amounts(table.log, [amount], "end of turn", "Mortal Wound", fighter)
        yield from suffer(table, fighter, wounds, causes)
