"""Blasts and templates: where they land, and who is under them."""

from fractions import Fraction

from companion.asks import Number, Procedure, clock_direction, pick_fighters, roll
from companion.dice.distribution import Distribution, binomial
from companion.dice.pool import Wording, roll_checks
from companion.engine.attack import Order
from companion.engine.table import Table
from companion.games.fluffhammer.joining import models_with_characters, unit_of
from companion.games.fluffhammer.planning import ShotOptions, ShotPlan
from companion.games.fluffhammer.schema import SIDES, Rules
from companion.model.fighter import Fighter
from companion.text import count_of


def scatter(table: Table[Rules], shooter: Fighter, plan: ShotPlan, label: str) -> Procedure[int]:
    """How far one blast lands from where it was aimed."""
    assert plan.scatter
    bs = plan.bs
    die = yield from roll_checks(table.log, [plan.scatter], Wording("scatter die", label=label), shooter)
    if die.passes:
        return 0
    faces = yield from roll(2, SIDES, "scatter distance", shooter, needs=f"{bs} or less in all to stay put")
    distance = max(0, sum(faces) - bs)
    landing = f"scatters {table.rules.distance(distance)}" if distance else "stays on target"
    if distance and not (die.faces.on_table or faces.on_table):
        landing += f" {(yield from clock_direction())}"
    table.log.dice(f"2d6 less BS {bs}", faces, landing)
    return distance


def catch(
    table: Table[Rules], order: Order[ShotOptions], plan: ShotPlan, on_target: int
) -> Procedure[list[tuple[Fighter, int]]]:
    """The hits on each unit, from all the markers together. Unless told, each marker on target catches one model."""
    usual = max(1, on_target)
    if order.options.caught is not None:
        return [(unit, usual if count is None else count) for unit, count in order.options.caught]
    what = "template" if plan.weapon.template else "blast"
    markers = f"the {what}" if plan.shots == 1 else f"the {what}s"
    among = [
        unit
        for unit in table.state.fighters.values()
        if unit is order.target or (unit.in_play and not (plan.weapon.template and unit is order.attacker))
        if unit is order.target or not unit_of(table.state, unit)  # a character counts as one of its unit's models
    ]
    likely = [order.target] if order.target and on_target else []
    # An amended shot keeps its answers by their prompts, and one that now lands elsewhere must ask again.
    landing = "" if plan.weapon.template else f"{count_of(on_target, 'marker')} on target. "
    caught = []
    for unit in (yield from pick_fighters(f"{landing}Who is under {markers}?", among, likely)):
        most = models_with_characters(table.state, unit) * plan.shots
        prompt = f"How many models of {unit.name} are under {markers}" + (", added up?" if plan.shots > 1 else "?")
        count = (yield Number(prompt, 0, most, usual, usual)) if most > 1 else 1
        caught.append((unit, int(count)))
    return caught


def chance_on_target(plan: ShotPlan) -> Fraction:
    """A template always is."""
    if plan.scatter is None:
        return Fraction(1)
    direct = plan.scatter.chance
    return direct + (1 - direct) * Distribution.die(SIDES).times(2).chance(lambda inches: inches <= plan.bs)


def models_caught(markers: int, models: int, on_target: Fraction) -> Distribution[int]:
    """Where this many models are shared evenly among the markers, and a stray marker catches none."""
    fewer, fuller = divmod(models, markers)

    def under(count: int, each: int) -> Distribution[int]:
        return binomial(count, on_target).map(lambda landed: landed * each)

    return under(markers - fuller, fewer) + under(fuller, fewer + 1)
