"""Blasts and Flamers: where they land, whom they catch, and who dodges."""

from companion.asks import Procedure, pick_fighters, roll
from companion.engine.table import Table
from companion.games.wrath_and_glory.icons import IconDice, roll_icons
from companion.games.wrath_and_glory.options import too_big_to_dodge
from companion.games.wrath_and_glory.plan import AttackPlan
from companion.games.wrath_and_glory.schema import Rules
from companion.games.wrath_and_glory.stances import FULL_DEFENCE
from companion.games.wrath_and_glory.vocabulary import SIDES
from companion.model.fighter import Fighter
from companion.rulebook.schema import row_for
from companion.text import listing


def scatter(table: Table[Rules], shooter: Fighter) -> Procedure[tuple[int, str]]:
    """How far a failed Blast moves, and that in words with its direction."""
    rules = table.rules
    faces = yield from roll(2, SIDES, "scatter", shooter, needs="a direction, then a distance")
    metres = faces[1] * rules.numbers.scatter_per_pip
    direction = row_for(rules.scatter.values(), faces[0]).text
    working = f"{faces[1]} x {rules.numbers.scatter_per_pip} = {rules.distance(metres)}"
    table.log.dice("Scatter", faces, f"row {faces[0]}: {direction}; {working}")
    return metres, f"scatters {rules.distance(metres)} {direction}"


def under_blast(table: Table[Rules], plan: AttackPlan, landing: str, centre: list[Fighter]) -> Procedure[list[Fighter]]:
    radius = table.rules.distance(plan.blast)
    caught = plan.caught
    if caught is None:
        among = [*(each for each in centre if not each.in_play), *table.state.in_play()]
        caught = yield from pick_fighters(f"The Blast {landing}. Who is within {radius}?", among, centre)
    table.log.note(f"Within {radius} of the Blast: {listing(each.name for each in caught) or 'nobody'}")
    return caught


def in_line(table: Table[Rules], plan: AttackPlan, apart: list[Fighter]) -> Procedure[list[Fighter]]:
    """Those whom a Flamer hits on the way. `apart` is the shooter and all who were judged by their Defence."""
    settled = {fighter.id for fighter in apart}
    caught = plan.caught
    if caught is None:
        others = [fighter for fighter in table.state.in_play() if fighter.id not in settled]
        caught = yield from pick_fighters("Who else is in the Flamer's line?", others)
    caught = [fighter for fighter in caught if fighter.id not in settled]
    if caught:
        table.log.note(f"Also in the Flamer's line: {listing(fighter.name for fighter in caught)}")
    return caught


def dodge(table: Table[Rules], plan: AttackPlan, victims: list[Fighter]) -> Procedure[dict[str, int]]:
    """Full Defence. Returns the Resilience that each dodger gains, by id."""
    rules, dodgers = table.rules, plan.dodgers
    if dodgers is None and (plan.blast or plan.flamer) and not too_big_to_dodge(rules, plan.weapon):
        prompt = f"Who dodges, for more Resilience{' now and no actions next turn' if table.in_battle else ''}?"
        dodgers = yield from pick_fighters(prompt, [victim for victim in victims if victim.in_play])
    gained = {}
    for fighter in dodgers or []:
        if not any(fighter is victim for victim in victims):
            table.log.note(f"{fighter.name} isn't caught, and needn't dodge")
            continue
        table.forbid(table.absence(fighter))
        dice = IconDice(rules.stats(fighter).initiative, tuple(rules.numbers.icons))
        pool = yield from roll_icons(table.log, dice, "dodge", fighter)
        gained[fighter.id] = rules.numbers.dodge_resilience + pool.icons
        table.log.dice(fighter.does("dodges"), pool.dice(), f"+{gained[fighter.id]} Resilience")
        if table.in_battle:
            table.mark(fighter, FULL_DEFENCE, "loses its next turn's actions")
    return gained
