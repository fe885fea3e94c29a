"""Rolls a planned sequence: all the hits that wait at a step are rolled together, step after step."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from companion import limits
from companion.asks import Procedure
from companion.dice.amount import roll_amounts
from companion.dice.pool import Wording, roll_checks
from companion.engine.conditions import inflict
from companion.engine.sequence import Branch, Hit, Spread, Step, Wound
from companion.engine.table import Table
from companion.errors import InputError
from companion.model.fighter import Fighter
from companion.text import count_of, in_brackets


class Passed(NamedTuple):
    """What came of one step."""

    by_hit: list[list[Hit | Wound]]  # what each of the hits that were given has become
    backfires: int
    branches: list[Branch]  # the way that each of them went

    @property
    def onward(self) -> list[Hit | Wound]:
        return [each for following in self.by_hit for each in following]


class Damage(NamedTuple):
    """One wound, ready to be put on a model."""

    points: int
    spread: Spread
    tags: frozenset[str] = frozenset()


def roll_step(
    table: Table[Any], step: Step, hits: Sequence[Hit | Wound], *, every_face: bool = False
) -> Procedure[Passed]:
    """Every one of these hits must be waiting at this step. They stay in the order of their first dice.

    `every_face` is for hits that differ in what follows the sequence, so that a count of passes won't do.
    """
    waiting = [hit for hit in hits if isinstance(hit, Hit) and hit.point == step.point]
    assert len(waiting) == len(hits), f"a hit isn't waiting at {step.point}"
    log = table.log
    if step.no_roll:
        unrolled = Counter(hit.pool.why for hit in waiting if not hit.pool.dice_each and not hit.pool.certain)
        for why, count in unrolled.items():
            some = f" for {count} of {len(waiting)}" if count < len(waiting) else ""
            log.note(f"{step.no_roll}{some}{in_brackets(why)}")
    # Hits that look alike may be bound for different ends, and then it matters which die passed.
    alike = not every_face and len({hit.pool for hit in waiting}) == len(set(waiting))
    pools = [hit.pool for hit in waiting]
    checks = yield from roll_checks(log, pools, step.wording, step.roller, in_order=step.in_order, every_face=not alike)
    branches = [hit.after(result) for hit, result in zip(waiting, checks.results, strict=True)]
    if set_off := Counter(rule for branch in branches for rule in branch.rules):
        log.note(", ".join(f"{rule} on {count_of(count, 'die', 'dice')}" for rule, count in set_off.items()))
    amounts = [amount for branch in branches for amount, _ in branch.onward]
    counts = iter((yield from roll_amounts(log, amounts, "for hits", "hit", step.effects.attacker)))
    by_hit = []
    total = 0
    for branch in branches:
        following: list[Hit | Wound] = []
        for _, each in branch.onward:
            total += (count := next(counts))
            if total > limits.DICE_PER_ROLL:
                raise InputError(f"That comes to over {limits.DICE_PER_ROLL:,} hits, the limit: split the attack.")
            following += [each] * count
        by_hit.append(following)
    if total != (plain := sum(bool(branch.onward) for branch in branches)):
        log.note(f"{plain} {'counts' if plain == 1 else 'count'} as {total}")
    if step.effects.target:
        inflict(table, step.effects.target, (mark for branch in branches for mark in branch.marks))
    return Passed(by_hit, sum(branch.backfires for branch in branches), branches)


def roll_steps(table: Table[Any], steps: Sequence[Step], hits: Sequence[Hit | Wound]) -> Procedure[list[Wound]]:
    """Takes these hits through the rest of their sequence, which begins with the first of these steps."""
    for step in steps:
        hits = (yield from roll_step(table, step, hits)).onward
    wounds = [each for each in hits if isinstance(each, Wound)]
    assert len(wounds) == len(hits), "the steps end before the sequence does"
    return wounds


def roll_damage(
    table: Table[Any], wounds: Sequence[Wound], attacker: Fighter, victim: Fighter, shrugging: Wording | None = None
) -> Procedure[list[Damage]]:
    """The damage dice of all the wounds, and then the rolls to ignore each point, which `shrugging` names."""
    rolled = yield from roll_amounts(table.log, [wound.damage for wound in wounds], "for damage", "point", attacker)
    if sum(points for wound, points in zip(wounds, rolled, strict=True) if wound.shrug) > limits.DICE_PER_ROLL:
        raise InputError(f"That is over {limits.DICE_PER_ROLL:,} points of damage to roll for: split the attack.")
    pools = [wound.shrug for wound, points in zip(wounds, rolled, strict=True) if wound.shrug for _ in range(points)]
    # Where damage doesn't spill over, it matters which wound an ignored point belonged to.
    whose_matters = any(wound.spread != "unit" and points > 1 for wound, points in zip(wounds, rolled, strict=True))
    wording = shrugging or Wording("to ignore damage", "point")
    checks = yield from roll_checks(table.log, pools, wording, victim, every_face=whose_matters)
    results = iter(checks.results)
    damage = []
    for wound, points in zip(wounds, rolled, strict=True):
        ignored = sum(next(results).passed for _ in range(points)) if wound.shrug else 0
        if points > ignored:
            damage.append(Damage(points - ignored, wound.spread, wound.tags))
    return damage
