"""Over Max Wounds: fighting on, injuries and death."""

from companion.asks import Procedure, confirm, roll_one
from companion.engine.table import Table
from companion.games.wrath_and_glory.glory import is_threat
from companion.games.wrath_and_glory.schema import Rules
from companion.games.wrath_and_glory.tables import InjuryRow
from companion.games.wrath_and_glory.vocabulary import SIDES
from companion.model.fighter import Fighter
from companion.model.tracker import Tracker
from companion.text import count_of, possessive

DYING = "dying"
INJURIES = Tracker("traumatic-injuries", 0, "lasting", "Its Traumatic Injuries")


def can_fight_on(rules: Rules, fighter: Fighter) -> bool:
    """Whether it is Dying when over its Max Wounds, and not simply out."""
    return rules.whole_combat and not fighter.dead and (not is_threat(fighter) or rules.settings.threats == "dying")


def collapse(table: Table[Rules], fighter: Fighter) -> None:
    """It is over its Max Wounds."""
    if not fighter.out:
        keep_fighting(table, fighter, True)
        table.put_out(fighter, DYING)
        if fighter.fights_on:
            lie_down(table, fighter)


def lie_down(table: Table[Rules], fighter: Fighter) -> None:
    for name in table.rules.dying.conditions if table.rules.dying else ():
        if not fighter.has(name):
            table.mark(fighter, name, "Dying")


def keep_fighting(table: Table[Rules], fighter: Fighter, over_max: bool) -> None:
    """A script from before the first session was written for a turn that skips the Dying, so it still does."""
    fights_on = over_max and can_fight_on(table.rules, fighter)
    if table.attended or table.state.sessions or not fights_on:
        fighter.passed_over = False
    elif not fighter.fights_on:
        fighter.passed_over = True
    fighter.fights_on = fights_on


def fatal_injuries(rules: Rules, fighter: Fighter) -> int:
    return rules.stats(fighter).tier + (rules.dying.injuries_over_tier if rules.dying else 0) + 1


def wrath_dice(fighter: Fighter) -> int:
    """How many dice of its pools are Wrath dice."""
    return 1 + INJURIES.get(fighter) if fighter.fights_on else 1


def annihilates(rules: Rules, fighter: Fighter, wounds: int) -> bool:
    if rules.dying is None or not fighter.out or fighter.dead:
        return False
    return wounds > rules.dying.annihilation * rules.stats(fighter).guard.health


def kill(table: Table[Rules], fighter: Fighter, why: str) -> None:
    table.log.effect(f"{fighter.does('is')} dead ({why})")
    table.tally(fighter).injuries = 1
    fighter.dead = True
    keep_fighting(table, fighter, False)
    table.disengage(fighter)


def traumatic_injury(table: Table[Rules], fighter: Fighter, why: str) -> Procedure[None]:
    rules, count = table.rules, INJURIES.get(fighter) + 1
    table.log.change(f"{fighter.name}: Traumatic Injuries", count - 1, count, why)
    table.tally(fighter).injuries = 1
    INJURIES.set(fighter, count)
    if count >= fatal_injuries(rules, fighter):
        kill(table, fighter, count_of(count, "Traumatic Injury", "Traumatic Injuries"))
    elif rules.dying:
        yield from _roll_injury(table, fighter, "Traumatic Injury", rules.dying.traumatic)


def memorable_injury(table: Table[Rules], fighter: Fighter) -> Procedure[None]:
    if table.rules.dying and not is_threat(fighter):
        yield from _roll_injury(table, fighter, "Memorable Injury", table.rules.dying.memorable)


def _roll_injury(table: Table[Rules], fighter: Fighter, kind: str, rows: dict[str, InjuryRow]) -> Procedure[None]:
    """Offered on screen, and left out of scripts. The result goes on the fighter's card."""
    if not table.attended or not (yield from confirm(f"Roll for {possessive(fighter.name)} {kind}?", default=True)):
        return
    row = yield from table.roll_on(rows.values(), SIDES, kind, fighter)
    text = row.text
    if row.sided:
        face = yield from roll_one(SIDES, "which side", fighter, needs="1-3 is the left")
        text = f"{'left' if face <= SIDES // 2 else 'right'} {text}"
        table.log.dice("Which side", [face], text)
    fighter.kit.append(f"{kind}: {text}")
