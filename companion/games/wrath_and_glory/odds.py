"""Exact odds for the first target. Damage is counted in Wounds or, against a Mob, in members."""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from companion.dice.distribution import Distribution
from companion.dice.notation import Dice
from companion.engine.attack import Odds, Order
from companion.games.wrath_and_glory.complications import chance_of_empty
from companion.games.wrath_and_glory.criticals import bought, critical_ed
from companion.games.wrath_and_glory.dying import INJURIES, fatal_injuries
from companion.games.wrath_and_glory.harm import half_up, is_mob
from companion.games.wrath_and_glory.icon_odds import IconResult, icon_odds, icon_results
from companion.games.wrath_and_glory.icons import IconDice
from companion.games.wrath_and_glory.impact import CriticalExtra, Impact, LeastHarm, RawHarm, harm_of, least_harm
from companion.games.wrath_and_glory.plan import AttackPlan
from companion.games.wrath_and_glory.schema import Rules
from companion.model.fighter import Fighter

# For each row of the Critical Hit table: how many results it covers, its three kinds of dice, and what Glory adds.
CriticalRows = tuple[tuple[int, Dice | None, Dice | None, Dice | None, CriticalExtra], ...]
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
    tests = _on_target(plan.final_pool, plan.dn(order.target), shifts, risky)
    hit = tests.chance(lambda result: result.passed)
    if target is None:
        return Odds(hit, Fraction(0), NOTHING, empty)
    if order.options.disarm:
        return Odds(hit, Fraction(0), NOTHING, empty)
    if is_mob(target):
        damage, left = _members_removed(rules, order, plan, target, tests), target.models
    else:
        damage, left = _wounds(rules, order, plan, target, tests), _wounds_to_put_out(rules, target)
    return Odds(hit, damage.chance(lambda dealt: dealt >= max(1, left)), damage, empty)


def _wounds_to_put_out(rules: Rules, target: Fighter) -> int:
    """For one who is already Dying, those that kill it."""
    health = rules.stats(target).guard.health
    if not (rules.dying and target.fights_on):
        return health + 1 - target.damage
    if INJURIES.get(target) + 1 >= fatal_injuries(rules, target):
        return 1
    return rules.dying.annihilation * health + 1


def expected_hits(order: Order[Any], plan: AttackPlan) -> float:
    def mean(target: Fighter | None) -> Fraction:
        risky = bool(plan.bystanders) if plan.blast or target is None else target.id in plan.bystanders
        most = target.models if target and is_mob(target) else 1
        tests = _on_target(plan.final_pool, plan.dn(target), False, risky)
        return tests.map(lambda result: min(most, plan.members_struck(result.spare)) if result.passed else 0).mean()

    if plan.missed:
        return 0.0
    return float(mean(order.target) if plan.blast else sum(map(mean, order.targets)))


@lru_cache(maxsize=256)
def _on_target(pool: IconDice, dn: int, shifts: bool, risky: bool) -> Distribution[IconResult]:
    """With `risky`, a Complication sends the attack astray, which is no hit."""
    return icon_results(pool, dn, shifts).map(
        lambda result: IconResult(False) if risky and result.complicated else result
    )


def _is_struck(plan: AttackPlan, target: Fighter, result: IconResult) -> bool:
    if plan.blast and plan.caught is not None:
        return any(target is caught for caught in plan.caught)
    return result.passed


def _dodged(rules: Rules, plan: AttackPlan, target: Fighter) -> Distribution[int]:
    if not any(target is dodger for dodger in plan.dodgers or []):
        return NOTHING
    dice = IconDice(rules.stats(target).initiative, tuple(rules.numbers.icons))
    return icon_odds(dice) + rules.numbers.dodge_resilience


def _excess(impact: Impact, more_ed: Distribution[int], dodged: Distribution[int]) -> Distribution[int]:
    """Damage less Resilience, with -1 for any shortfall."""
    icons = more_ed.then(lambda more: icon_odds(impact.ed.plus(more)))
    return icons.combine(dodged, lambda scored, gained: max(-1, impact.damage + scored - impact.to_beat(gained)))


def _members_removed(
    rules: Rules, order: Order[Any], plan: AttackPlan, mob: Fighter, tests: Distribution[IconResult]
) -> Distribution[int]:
    if mortal := plan.weapon.mortal:
        return tests.then(lambda result: mortal.distribution() if _is_struck(plan, mob, result) else NOTHING)
    impact, dodged = plan.impact_on(mob, False), _dodged(rules, plan, mob)
    beats = {
        critical: _excess(impact, Distribution.certain(critical_ed(rules, critical)), dodged).map(lambda over: over > 0)
        for critical in (False, True)
    }

    def struck(result: IconResult) -> tuple[int, bool]:
        if not _is_struck(plan, mob, result):
            return 0, False
        members = plan.members_struck(result.spare) if result.passed and mob is order.target else half_up(plan.blast)
        return members, result.critical and not plan.psychic

    return _removed(tests.map(struck), beats[False], beats[True])


@lru_cache(maxsize=64)
def _removed(
    struck: Distribution[tuple[int, bool]], beats: Distribution[bool], critical_beats: Distribution[bool]
) -> Distribution[int]:
    """`struck` has the members that are hit, and whether it is a Critical Hit, which removes at least one."""

    def removed(hit: tuple[int, bool]) -> Distribution[int]:
        members, critical = hit
        return (critical_beats if critical else beats).map(lambda beaten: members if beaten else int(critical))

    return struck.then(removed)


def _wounds(
    rules: Rules, order: Order[Any], plan: AttackPlan, target: Fighter, tests: Distribution[IconResult]
) -> Distribution[int]:
    options, by_table = order.options, rules.settings.criticals == "table"
    determined = options.determination and target in options.determination
    dice = IconDice(plan.impact_on(target, False).determination if determined else 0, tuple(rules.numbers.icons))
    defender = Defender(_dodged(rules, plan, target), icon_odds(dice))
    rows = _critical_rows(rules, options.glory_critical or 0, plan.impact_on(target, False).mortal_shock)
    # The ED of each kind of hit are gathered first, so that the costly steps are taken once for each kind.
    more_ed: dict[tuple[Impact, bool], Counter[int]] = defaultdict(Counter)
    misses = 0
    for result, weight in tests.weights.items():
        if _is_struck(plan, target, result):
            spare, critical = result.spare if plan.may_shift(order, target) else 0, result.critical and not plan.psychic
            elsewhere = min(spare, int(plan.sweeps) + int(bool(options.shift_glory)))
            shifts = spare - elsewhere if options.shift is None else min(spare - elsewhere, options.shift)
            kind = plan.impact_on(target, shifts + elsewhere > 0), critical and by_table
            more_ed[kind][shifts // plan.weapon.potency + critical_ed(rules, critical)] += weight
        else:
            misses += weight
    hits = []
    for (impact, on_table), counts in more_ed.items():
        if plan.weapon.mortal:
            harm = (plan.weapon.mortal.distribution() + Distribution(counts)).map(lambda mortal: RawHarm(mortal=mortal))
            wounds = _after_determination(impact, harm, defender)
        else:
            wounds = _wounds_of(impact, Distribution(counts), defender, rows if on_table else None, least_harm(rules))
        hits.append((counts.total(), wounds))
    return Distribution.mix([(misses, NOTHING), *hits])


def _critical_rows(rules: Rules, glory: int, shock_counts: bool) -> CriticalRows:
    return tuple(
        (
            share,
            row.wounds,
            row.mortal,
            row.shock if shock_counts else None,
            bought(row, glory),
        )
        for share, row in rules.critical_shares
    )


def _after_determination(impact: Impact, harm: Distribution[RawHarm], defender: Defender) -> Distribution[int]:
    return harm.combine(defender.determination, lambda dealt, icons: impact.taken(dealt, icons).wounds)


@lru_cache(maxsize=256)
def _wounds_of(
    impact: Impact, more_ed: Distribution[int], defender: Defender, rows: CriticalRows | None, least: LeastHarm
) -> Distribution[int]:
    excess = _excess(impact, more_ed, defender.dodged)
    if rows is None:
        harm = excess.map(lambda over: harm_of(over, None, least))
    else:
        harm = excess.combine(_critical_extras(rows), lambda over, extra: harm_of(over, extra, least))
    return _after_determination(impact, harm, defender)


@lru_cache(maxsize=8)
def _critical_extras(rows: CriticalRows) -> Distribution[CriticalExtra]:
    def amount(dice: Dice | None) -> Distribution[int]:
        return dice.distribution() if dice else NOTHING

    def extras(
        wounds: Dice | None, mortal: Dice | None, shock: Dice | None, glory: CriticalExtra
    ) -> Distribution[CriticalExtra]:
        rolled = amount(wounds).combine(amount(mortal), CriticalExtra)
        return rolled.combine(amount(shock), lambda extra, more: extra.plus(CriticalExtra(shock=more)).plus(glory))

    return Distribution.mix((row[0], extras(*row[1:])) for row in rows)
