"""Exact odds for the first target. Damage is counted in Wounds or, against a Mob, in members."""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from companion.dice.distribution import Distribution
from companion.dice.notation import Dice
from companion.engine.attack import Odds, Order
from companion.games.wrath_and_glory.blow import Blow, Extra, Harm, Thresholds, harm_of, thresholds
from companion.games.wrath_and_glory.complications import chance_of_empty
from companion.games.wrath_and_glory.damage import critical_ed
from companion.games.wrath_and_glory.harm import half_up, is_mob
from companion.games.wrath_and_glory.icon_odds import Fall, falls, icon_odds
from companion.games.wrath_and_glory.icons import IconDice
from companion.games.wrath_and_glory.plan import AttackPlan
from companion.games.wrath_and_glory.schema import Rules
from companion.model.fighter import Fighter
from companion.rulebook.schema import D66

# For each row of the Critical Hit table: how many results it covers, its Wounds and its Mortal Wounds.
CriticalRows = tuple[tuple[int, Dice | None, Dice | None], ...]
NOTHING = Distribution.certain(0)


class Defender(NamedTuple):
    """The rolls that a victim makes against a hit."""

    dodged: Distribution[int]  # the Resilience that it gains
    determination: Distribution[int]  # Icons


def attack_odds(rules: Rules, order: Order[Any], plan: AttackPlan) -> Odds:
    empty = chance_of_empty(rules, order, plan)
    if plan.missed:
        return Odds(Fraction(0), Fraction(0), NOTHING, empty)
    target = order.target or next(iter(plan.caught or []), None)
    shifts = target is not None and plan.may_shift(order, target)
    risky = order.target is not None and order.target.id in plan.bystanders
    tests = _on_target(plan.pool, plan.dn(order.target), shifts, risky)
    hit = tests.chance(lambda fall: fall.passed)
    if target is None:
        return Odds(hit, Fraction(0), NOTHING, empty)
    if is_mob(target):
        damage, left = _members_removed(rules, order, plan, target, tests), target.models
    else:
        damage, left = _wounds(rules, order, plan, target, tests), rules.stats(target).guard.health + 1 - target.damage
    return Odds(hit, damage.chance(lambda dealt: dealt >= max(1, left)), damage, empty)


def expected_hits(order: Order[Any], plan: AttackPlan) -> float:
    def mean(target: Fighter | None) -> Fraction:
        risky = bool(plan.bystanders) if plan.blast or target is None else target.id in plan.bystanders
        most = target.models if target and is_mob(target) else 1
        tests = _on_target(plan.pool, plan.dn(target), False, risky)
        return tests.map(lambda fall: min(most, plan.members_struck(fall.spare)) if fall.passed else 0).mean()

    if plan.missed:
        return 0.0
    return float(mean(order.target) if plan.blast else sum(map(mean, order.targets)))


@lru_cache(maxsize=256)
def _on_target(pool: IconDice, dn: int, shifts: bool, risky: bool) -> Distribution[Fall]:
    """With `risky`, a Complication sends the attack astray, which is no hit."""
    return falls(pool, dn, shifts).map(lambda fall: Fall(False) if risky and fall.complicated else fall)


def _is_struck(plan: AttackPlan, target: Fighter, fall: Fall) -> bool:
    if plan.blast and plan.caught is not None:
        return any(target is caught for caught in plan.caught)
    return fall.passed


def _dodged(rules: Rules, plan: AttackPlan, target: Fighter) -> Distribution[int]:
    if not any(target is dodger for dodger in plan.dodgers or []):
        return NOTHING
    dice = IconDice(rules.stats(target).initiative, tuple(rules.numbers.icons))
    return icon_odds(dice) + rules.numbers.dodge_resilience


def _excess(blow: Blow, more_ed: Distribution[int], dodged: Distribution[int]) -> Distribution[int]:
    """Damage less Resilience, with -1 for any shortfall."""
    icons = more_ed.then(lambda more: icon_odds(blow.ed.plus(more)))
    return icons.combine(dodged, lambda scored, gained: max(-1, blow.damage + scored - blow.to_beat(gained)))


def _members_removed(
    rules: Rules, order: Order[Any], plan: AttackPlan, mob: Fighter, tests: Distribution[Fall]
) -> Distribution[int]:
    blow, dodged = plan.blow_on(mob, False), _dodged(rules, plan, mob)
    beats = {
        critical: _excess(blow, Distribution.certain(critical_ed(rules, critical)), dodged).map(lambda over: over > 0)
        for critical in (False, True)
    }

    def removed(fall: Fall) -> Distribution[int]:
        if not _is_struck(plan, mob, fall):
            return NOTHING
        members = plan.members_struck(fall.spare) if fall.passed and mob is order.target else half_up(plan.blast)
        return beats[fall.critical].map(lambda beaten: members if beaten else int(fall.critical))

    return tests.then(removed)


def _wounds(
    rules: Rules, order: Order[Any], plan: AttackPlan, target: Fighter, tests: Distribution[Fall]
) -> Distribution[int]:
    options, by_table = order.options, rules.settings.criticals == "table"
    determined = options.determination and target in options.determination
    dice = IconDice(plan.blow_on(target, False).determination if determined else 0, tuple(rules.numbers.icons))
    defender = Defender(_dodged(rules, plan, target), icon_odds(dice))
    most_shifts = plan.pool.size if options.shift is None else options.shift
    if not plan.may_shift(order, target):
        most_shifts = 0
    rows = tuple((sum(roll in row.roll for roll in D66), row.wounds, row.mortal) for row in rules.criticals.values())
    # The ED of each kind of hit are gathered first, so that the costly steps are taken once for each kind.
    more_ed: dict[tuple[Blow, bool], Counter[int]] = defaultdict(Counter)
    misses = 0
    for fall, weight in tests.weights.items():
        if _is_struck(plan, target, fall):
            shifts = min(fall.spare, most_shifts)
            kind = plan.blow_on(target, shifts > 0), fall.critical and by_table
            more_ed[kind][shifts + critical_ed(rules, fall.critical)] += weight
        else:
            misses += weight
    hits = [
        (ed.total(), _wounds_of(blow, Distribution(ed), defender, rows if on_table else None, thresholds(rules)))
        for (blow, on_table), ed in more_ed.items()
    ]
    return Distribution.mix([(misses, NOTHING), *hits])


@lru_cache(maxsize=256)
def _wounds_of(
    blow: Blow, more_ed: Distribution[int], defender: Defender, rows: CriticalRows | None, least: Thresholds
) -> Distribution[int]:
    excess = _excess(blow, more_ed, defender.dodged)
    if rows is None:
        harm = excess.map(lambda over: harm_of(over, None, least))
    else:
        harm = excess.combine(_critical_extras(rows), lambda over, extra: harm_of(over, extra, least))
    return harm.combine(defender.determination, Harm.wounds_after)


@lru_cache(maxsize=8)
def _critical_extras(rows: CriticalRows) -> Distribution[Extra]:
    def amount(dice: Dice | None) -> Distribution[int]:
        return dice.distribution() if dice else NOTHING

    return Distribution.mix((share, amount(wounds).combine(amount(mortal), Extra)) for share, wounds, mortal in rows)
