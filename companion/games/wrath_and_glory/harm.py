"""Wounds and Shock, the conditions that follow from them, and Mobs."""

from companion.asks import Procedure
from companion.engine.table import Table
from companion.games.wrath_and_glory.schema import Rules
from companion.model.fighter import Fighter
from companion.text import count_of

DYING, EXHAUSTED, ON_FIRE = "dying", "exhausted", "on-fire"


def is_mob(fighter: Fighter) -> bool:
    return fighter.full_models > 1


def half_up(number: int) -> int:
    return (number + 1) // 2


def is_dying(rules: Rules, fighter: Fighter) -> bool:
    return not is_mob(fighter) and fighter.damage > rules.stats(fighter).guard.health


def suffer(table: Table[Rules], fighter: Fighter, wounds: int, why: str = "") -> None:
    """Wounds that nothing can stop. Each removes one member of a Mob."""
    if is_mob(fighter):
        table.lose_models(fighter, wounds, why)
    else:
        table.hurt(fighter, wounds, why)
        follow_vitals(table, fighter)


def follow_vitals(table: Table[Rules], fighter: Fighter) -> None:
    """Gives and takes `exhausted` and `dying`. They last as Wounds and Shock do, past the end of a battle."""
    guard, dying = table.rules.stats(fighter).guard, is_dying(table.rules, fighter)
    for name, holds, why in (
        (EXHAUSTED, fighter.shock > guard.max_shock, f"{fighter.shock} Shock is above its {guard.max_shock}"),
        (DYING, dying, f"{count_of(fighter.damage, 'Wound')} is above its {guard.health}"),
    ):
        if holds:
            table.mark(fighter, name, why, lasting=True)
        elif (condition := fighter.condition(name)) and condition.lasting:  # one that the GM marked stays
            table.unmark(fighter, name)
    if dying:
        table.put_out(fighter, DYING)


def reassess(table: Table[Rules], fighter: Fighter) -> None:
    follow_vitals(table, fighter)
    if not fighter.models:
        table.put_out(fighter, "no models left")
    elif not is_dying(table.rules, fighter):
        table.bring_back(fighter)


def heal(table: Table[Rules], fighter: Fighter, amount: int) -> None:
    if is_mob(fighter):
        models = min(fighter.full_models, fighter.models + amount)
        table.log.change(f"{fighter.name}: models", fighter.models, models)
        fighter.models = models
    table.mend(fighter, amount)
    reassess(table, fighter)


def rest(table: Table[Rules], fighter: Fighter) -> None:
    table.mend(fighter, fighter.damage, "rest")
    table.set_shock(fighter, 0, "rest")
    for name in (EXHAUSTED, DYING):
        table.unmark(fighter, name)
    reassess(table, fighter)


def rest_everyone(table: Table[Rules]) -> None:
    for fighter in table.state.fighters.values():
        if not fighter.dead:
            rest(table, fighter)


def burn(table: Table[Rules], fighter: Fighter) -> Procedure[None]:
    if fighter.has(ON_FIRE) and fighter.in_play:
        dice = table.rules.numbers.fire_wounds
        thrown = yield from dice.roll("burning", fighter)
        table.log.dice(f"{fighter.does('burns')} ({dice})", thrown.dice, count_of(thrown.total, "Mortal Wound"))
        suffer(table, fighter, thrown.total, "on fire")
