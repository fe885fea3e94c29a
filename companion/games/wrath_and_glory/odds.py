"""Exact odds for the first target. Damage is counted in Wounds or, against a Mob, in members."""

from collections import Counter
from fractions import Fraction
from functools import lru_cache
from math import comb
from typing import Any, NamedTuple

from companion.dice.distribution import Distribution, Work
from companion.dice.notation import Dice
from companion.engine.attack import Odds, Order
from companion.games.wrath_and_glory.complications import chance_of_empty
from companion.games.wrath_and_glory.damage import critical_ed, resilience_against
from companion.games.wrath_and_glory.harm import half_up, is_mob
from companion.games.wrath_and_glory.icons import COMPLICATION_FACE, spare_sixes
from companion.games.wrath_and_glory.planning import AttackPlan
from companion.games.wrath_and_glory.schema import SIDES, Rules
from companion.model.fighter import Fighter
from companion.rulebook.schema import D66

Scores = tuple[int, ...]
# For each row of the Critical Hit table: how many results it covers, its Wounds and its Mortal Wounds.
CriticalRows = tuple[tuple[int, Dice | None, Dice | None], ...]
NOTHING = Distribution.certain(0)


class Test(NamedTuple):
    """One way that the pool can fall."""

    passed: bool
    astray: bool = False
    critical: bool = False
    spare: int = 0  # Icons above the DN or, where 6s can be Shifted, those 6s


class Blow(NamedTuple):
    """All that decides what a hit does to its victim."""

    damage: int
    ed_scores: Scores
    resilience: Distribution[int]
    determination: Distribution[int]
    criticals: CriticalRows
    critical_wounds: int


def attack_odds(rules: Rules, order: Order[Any], plan: AttackPlan) -> Odds:
    empty = chance_of_empty(rules, order, plan)
    if plan.missed:
        return Odds(Fraction(0), Fraction(0), NOTHING, empty)
    target = order.target or next(iter(plan.caught or []), None)
    shifts = target is not None and plan.may_shift(order, target)
    risky = order.target is not None and order.target.id in plan.bystanders
    tests = _tests(plan.pool, tuple(rules.numbers.icons), plan.dn(rules, order.target), risky, shifts)
    hit = tests.chance(lambda test: test.passed and not test.astray)
    if target is None:
        return Odds(hit, Fraction(0), NOTHING, empty)
    if is_mob(target):
        damage, left = _members_removed(rules, order, plan, target, tests), target.models
    else:
        damage, left = _wounds(rules, order, plan, target, tests), rules.stats(target).guard.health + 1 - target.damage
    return Odds(hit, damage.chance(lambda dealt: dealt >= max(1, left)), damage, empty)


def expected_hits(rules: Rules, order: Order[Any], plan: AttackPlan) -> float:
    def mean(target: Fighter | None) -> Fraction:
        risky = bool(plan.bystanders) if plan.blast or target is None else target.id in plan.bystanders
        tests = _tests(plan.pool, tuple(rules.numbers.icons), plan.dn(rules, target), risky, False)
        most = target.models if target and is_mob(target) else 1
        return tests.map(lambda t: min(most, plan.members_struck(t.spare)) if t.passed and not t.astray else 0).mean()

    if plan.missed:
        return 0.0
    return float(mean(order.target) if plan.blast else sum(map(mean, order.targets)))


@lru_cache(maxsize=512)
def _icons(count: int, scores: Scores) -> Distribution[int]:
    return Distribution(Counter(scores)).times(count)


@lru_cache(maxsize=64)
def _icons_and_sixes(count: int, scores: Scores) -> Distribution[tuple[int, int]]:
    Work().spend(count * count * max(scores), 3 * count, count)
    weights = {}
    for sixes in range(count + 1):
        others = _icons(count - sixes, scores[:-1])
        ways = comb(count, sixes) * (SIDES - 1) ** (count - sixes) // others.total
        for icons, weight in others.weights.items():
            weights[icons + sixes * scores[-1], sixes] = ways * weight
    return Distribution(weights)


@lru_cache(maxsize=256)
def _tests(pool: int, scores: Scores, dn: int, risky: bool, shifts: bool) -> Distribution[Test]:
    others = _icons_and_sixes(pool - 1, scores) if shifts else _icons(pool - 1, scores).map(lambda icons: (icons, 0))
    tests: Counter[tuple[bool, bool, bool, int]] = Counter()
    for wrath, score in enumerate(scores, 1):
        astray, six = risky and wrath == COMPLICATION_FACE, wrath == SIDES
        for (icons, sixes), weight in others.weights.items():
            spare = icons + score - dn
            if spare < 0:
                tests[False, astray, False, 0] += weight
            else:
                tests[True, astray, six, spare_sixes(sixes + six, spare, scores) if shifts else spare] += weight
    return Distribution({Test(*test): weight for test, weight in tests.items()})


def _is_struck(plan: AttackPlan, target: Fighter, test: Test) -> bool:
    if plan.blast and plan.caught is not None:
        return any(target is caught for caught in plan.caught)
    return test.passed and not test.astray


def _resilience(rules: Rules, plan: AttackPlan, target: Fighter) -> Distribution[int]:
    if not any(target is dodger for dodger in plan.dodgers or []):
        return Distribution.certain(resilience_against(rules, plan, target))
    dodged = _icons(rules.stats(target).initiative, tuple(rules.numbers.icons)) + rules.numbers.dodge_resilience
    return dodged.map(lambda gained: resilience_against(rules, plan, target, gained))


def _members_removed(
    rules: Rules, order: Order[Any], plan: AttackPlan, mob: Fighter, tests: Distribution[Test]
) -> Distribution[int]:
    resilience = _resilience(rules, plan, mob)
    beats = {}
    for critical in (False, True):
        ed = _icons(plan.ed + critical * critical_ed(rules), plan.ed_scores(rules))
        beats[critical] = ed.combine(resilience, lambda icons, needed: plan.damage + icons > needed)

    def removed(test: Test) -> Distribution[int]:
        if not _is_struck(plan, mob, test):
            return NOTHING
        aimed = test.passed and not test.astray and mob is order.target
        members = plan.members_struck(test.spare) if aimed else half_up(plan.blast)
        return beats[test.critical].map(lambda beaten: members if beaten else int(test.critical))

    return tests.then(removed)


def _wounds(
    rules: Rules, order: Order[Any], plan: AttackPlan, target: Fighter, tests: Distribution[Test]
) -> Distribution[int]:
    options, by_table = order.options, rules.settings.criticals == "table"
    toughness = rules.stats(target).toughness if options.determination and target in options.determination else 0
    most_shifts = 0 if not plan.may_shift(order, target) else plan.pool if options.shift is None else options.shift
    blow = Blow(
        plan.damage,
        plan.ed_scores(rules),
        _resilience(rules, plan, target),
        _icons(toughness, tuple(rules.numbers.icons)),
        tuple((sum(map(row.roll.__contains__, D66)), row.wounds, row.mortal) for row in rules.criticals.values()),
        rules.numbers.critical_wounds,
    )
    # The ED of each kind of hit are gathered first, so that the costly steps are taken once for each kind.
    ed: dict[bool, Counter[int]] = {False: Counter(), True: Counter()}
    misses = 0
    for test, weight in tests.weights.items():
        if _is_struck(plan, target, test):
            count = plan.ed + min(test.spare, most_shifts) + test.critical * critical_ed(rules)
            ed[test.critical and by_table][count] += weight
        else:
            misses += weight
    hits = [(counts.total(), _wounds_of(blow, Distribution(counts), kind)) for kind, counts in ed.items() if counts]
    return Distribution.mix([(misses, NOTHING), *hits])


@lru_cache(maxsize=256)
def _wounds_of(blow: Blow, ed: Distribution[int], on_table: bool) -> Distribution[int]:
    icons = ed.then(lambda count: _icons(count, blow.ed_scores))
    excess = icons.combine(blow.resilience, lambda scored, needed: max(0, blow.damage + scored - needed))
    if not on_table:
        return excess.combine(blow.determination, _less)
    return excess.then(lambda wounds: _critical(wounds, blow.determination, blow.criticals, blow.critical_wounds))


@lru_cache(maxsize=1024)
def _critical(excess: int, determination: Distribution[int], rows: CriticalRows, least: int) -> Distribution[int]:
    if not excess:
        return determination.map(lambda icons: _less(least, icons))
    extras = _critical_extras(rows)
    return extras.combine(determination, lambda extra, icons: _less(excess + extra[0], icons) + extra[1])


@lru_cache(maxsize=8)
def _critical_extras(rows: CriticalRows) -> Distribution[tuple[int, int]]:
    """Wounds and Mortal Wounds."""

    def amount(dice: Dice | None) -> Distribution[int]:
        return dice.distribution() if dice else NOTHING

    return Distribution.mix(
        (share, amount(wounds).combine(amount(mortal), lambda *both: both)) for share, wounds, mortal in rows
    )


def _less(wounds: int, icons: int) -> int:
    return max(0, wounds - icons)
