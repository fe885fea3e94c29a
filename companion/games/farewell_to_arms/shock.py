"""The SHOCK track. The total gives a condition, and the condition has the effect, so players can lift it."""

from companion.asks import Procedure, with_rolls
from companion.dice.notation import Dice
from companion.engine.table import Table
from companion.games.farewell_to_arms.checks import roll_amount
from companion.games.farewell_to_arms.schema import Rules, ShockRow
from companion.model.fighter import Fighter
from companion.model.tracker import Tracker
from companion.text import keyword

# Without it, an effect that has run out would come back while the total stands.
_LANDED_ON = Tracker("shock-landed-on", 0, "lasting")


def effects(rules: Rules, fighter: Fighter) -> list[ShockRow]:
    return [rules.shock[condition.name] for condition in fighter.conditions if condition.name in rules.shock]


def next_die(rules: Rules, fighter: Fighter) -> Dice | None:
    """The die that takes the place of this fighter's next SHOCK roll."""
    return next((row.next_die for row in effects(rules, fighter) if row.next_die), None)


def is_frozen(rules: Rules, fighter: Fighter) -> bool:
    return any(row.no_attacks for row in effects(rules, fighter))


def is_fatal(rules: Rules, total: int) -> bool:
    landing = rules.shock_row(total)
    return landing is not None and landing[1].kills


def take(table: Table[Rules], fighter: Fighter, dice: Dice) -> Procedure[None]:
    gained = yield from roll_amount(table, next_die(table.rules, fighter) or dice, "SHOCK", fighter, "+{}")
    if not gained:
        return
    _set_total(table, fighter, fighter.shock + gained)
    rounds = 0
    if timer := _timer(table.rules, fighter.shock):
        rounds = max(1, (yield from roll_amount(table, timer, "rounds of SHOCK", fighter)))
    _land(table, fighter, rounds)


def lose(table: Table[Rules], fighter: Fighter, amount: int) -> Procedure[None]:
    """The old effect ends, and the lower total sets off none."""
    if not (amount and fighter.shock):
        return
    _set_total(table, fighter, max(0, fighter.shock - amount))
    _LANDED_ON.set(fighter, fighter.shock)
    for condition in table.rules.shock:
        table.unmark(fighter, condition)
    if timer := _timer(table.rules, fighter.shock):
        yield from with_rolls(timer.roll("rounds of SHOCK", fighter), retired=True)


def _set_total(table: Table[Rules], fighter: Fighter, total: int) -> None:
    table.log.change(f"{fighter.name}: SHOCK", fighter.shock, total)
    fighter.shock = total


def _timer(rules: Rules, total: int) -> Dice | None:
    """The dice for how many rounds this total's effect lasts, where it runs out."""
    landing = rules.shock_row(total)
    return landing[1].rounds if landing else None


def follow_correction(table: Table[Rules], fighter: Fighter) -> None:
    """A total that was set by hand rolls nothing, so a timed effect gets its longest count."""
    if fighter.shock != _LANDED_ON.get(fighter):
        timer = _timer(table.rules, fighter.shock)
        _land(table, fighter, max(1, *timer.distribution().weights) if timer else 0)


def _land(table: Table[Rules], fighter: Fighter, rounds: int) -> None:
    _LANDED_ON.set(fighter, fighter.shock)
    landing = table.rules.shock_row(fighter.shock)
    for condition in table.rules.shock:
        if not landing or condition != landing[0]:
            table.unmark(fighter, condition)
    if landing:
        condition, row = landing
        why = f"SHOCK {fighter.shock}"
        if keyword(row.text) != condition:
            why += f": {row.text}"
        if row.kills:
            table.put_out(fighter, why)
        else:
            table.mark(fighter, condition, why, rounds=rounds, lasting=True)
