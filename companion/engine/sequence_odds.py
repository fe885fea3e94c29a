"""Folds a planned sequence into exact odds: one attack die is followed to a small distribution, then repeated."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from math import lcm
from operator import add
from typing import NamedTuple, TypeVar

from companion.dice.distribution import Distribution, Work, binomial
from companion.engine.allocation import Models
from companion.engine.sequence import Branch, Hit, Wound

S = TypeVar("S", bound=Hashable)
NOTHING = Distribution.certain(0)
_MOST_HEALTH_COUNTED_OUT = 40  # above it, following the dice is less work than counting the wounds for each model
_STEPS_PER_STATE = 20


class Volley(NamedTuple):
    """Attack dice that are all alike."""

    dice: Distribution[int]
    first: Hit | Wound

    @staticmethod
    def of(dice: int, first: Hit | Wound) -> "Volley":
        return Volley(Distribution.certain(dice), first)


def chance_of_any(volleys: Sequence[Volley], point: str) -> Fraction:
    """That at least one hit gets past this step."""
    none = Fraction(1)
    for dice, first in volleys:
        each = _past(first, point).chance(lambda count: count == 0)
        bits = max(dice.weights) * each.denominator.bit_length()
        Work().spend(len(dice.weights), bits, bits)
        none *= sum(chance * each**count for count, chance in dice.items())
    return 1 - none


def mean_past(volleys: Sequence[Volley], point: str) -> Fraction:
    """How many hits get past this step, on average."""
    return sum((dice.mean() * _past(first, point).mean() for dice, first in volleys), Fraction(0))


def damage_dealt(volleys: Sequence[Volley]) -> Distribution[int]:
    """All the points of damage that get through, wherever they land."""
    return _added(tuple(volleys), by_wounds=False)


def harm_done(volleys: Sequence[Volley], target: Models) -> tuple[Distribution[int], Fraction]:
    """The damage, and the chance that it leaves no model. A wound that kills outright counts as the health it takes."""
    return _harm_done(tuple(volleys), target)


@lru_cache(maxsize=64)
def _harm_done(volleys: tuple[Volley, ...], target: Models) -> tuple[Distribution[int], Fraction]:
    wounds = {wound for _, first in volleys for wound in wounds_of(first)}
    spreads = {wound.spread for wound in wounds}
    left = max(1, target.all_health - target.lost)
    if spreads == {"outright"}:
        kills = _added(volleys, by_wounds=True)
        damage = kills.map(lambda count: count * target.health - target.lost if count else 0)
    elif "outright" in spreads:
        damage = _folded(volleys, target, None)
    else:
        damage = _added(volleys, by_wounds=False)
        if any(wound.spread == "model" and max(_points(wound).weights) > 1 for wound in wounds):
            alike = {_points(wound) for wound in wounds}
            if spreads == {"model"} and len(alike) == 1 and target.health <= _MOST_HEALTH_COUNTED_OUT:
                return damage, _chance_of_enough(_added(volleys, by_wounds=True), alike.pop(), target)
            return damage, _folded(volleys, target, target.lost + left).chance(lambda harm: harm >= left)
    return damage, damage.chance(lambda harm: harm >= left)


def _chance_of_enough(wounds: Distribution[int], points: Distribution[int], target: Models) -> Fraction:
    """Where all wounds are alike and none spills over, each model takes its own number of those that do any harm."""
    felt = Distribution({dealt: weight for dealt, weight in points.weights.items() if dealt})
    needed = _wounds_to_fell(felt, target.health - target.lost)
    if target.number > 1:
        needed += _wounds_to_fell(felt, target.health).times(target.number - 1)
    Work().spend(len(needed.weights), wounds.total.bit_length(), needed.total.bit_length())
    enough, at_least = 0, wounds.total
    for count in range(1, max(wounds.weights) + 1):
        at_least -= wounds.weights.get(count - 1, 0)
        enough += at_least * needed.weights.get(count, 0)
    return Fraction(enough, wounds.total * needed.total)


@lru_cache(maxsize=64)
def _wounds_to_fell(points: Distribution[int], health: int) -> Distribution[int]:
    work, standing, felled = Work(), {0: 1}, []
    while standing:
        work.spend(len(standing) * len(points.weights), max(standing.values()).bit_length())
        after: dict[int, int] = {}
        for taken, weight in standing.items():
            for dealt, share in points.weights.items():
                total = min(health, taken + dealt)
                after[total] = after.get(total, 0) + weight * share
        felled.append(after.pop(health, 0))
        standing = after
    return Distribution(
        {count: weight * points.total ** (len(felled) - count) for count, weight in enumerate(felled, 1)}
    )


def fold_wounds(volleys: Sequence[Volley], start: S, wounded: Callable[[S, Wound, int], S]) -> Distribution[S]:
    """Any state of the target, followed wound by wound. `wounded` is given each wound with the points that it deals."""
    work = Work()

    def repeated(states: Distribution[S], count: Distribution[int], hit: Hit | Wound) -> Distribution[S]:
        parts = []
        for done in range(max(count.weights) + 1):
            if done:
                work.spend(_STEPS_PER_STATE * len(states.weights))
                states = states.then(lambda state: after(state, hit))
            parts.append((count.weights.get(done, 0), states))
        return Distribution.mix(parts)

    @cache
    def after(state: S, hit: Hit | Wound) -> Distribution[S]:
        if isinstance(hit, Wound):
            return _points(hit).map(lambda points: wounded(state, hit, points))
        parts = []
        for weight, branch in _outcomes(hit):
            states = Distribution.certain(state)
            for count, each in branch.onward:
                states = repeated(states, count.distribution(), each)
            parts.append((weight, states))
        return Distribution.mix(parts)

    states = Distribution.certain(start)
    for dice, first in volleys:
        states = repeated(states, dice, first)
    return states


def tags_counted(volley: Volley, tags: Sequence[str]) -> Distribution[tuple[int, ...]]:
    """How many dice are given each of these tags, which the steps must count."""
    none = Distribution.certain((0,) * len(tags))

    def added(first: tuple[int, ...], second: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(map(add, first, second))

    def repeated(count: Distribution[int], hit: Hit | Wound) -> Distribution[tuple[int, ...]]:
        sums = [none]
        for _ in range(max(count.weights)):
            sums.append(sums[-1].combine(of_one(hit), added))
        return count.then(lambda number: sums[number])

    @cache
    def of_one(hit: Hit | Wound) -> Distribution[tuple[int, ...]]:
        if isinstance(hit, Wound):
            return none
        parts = []
        for weight, branch in _outcomes(hit):
            counts = Distribution.certain(tuple(int(tag in branch.counted) for tag in tags))
            for count, each in branch.onward:
                counts = counts.combine(repeated(count.distribution(), each), added)
            parts.append((weight, counts))
        return Distribution.mix(parts)

    return repeated(volley.dice, volley.first)


def _outcomes(hit: Hit) -> list[tuple[int, Branch]]:
    """Each branch with its weight."""
    weights = hit.pool.results().weights
    return [(sum(weights[result] for result in results), branch) for results, branch in hit.branches]


def wounds_of(first: Hit | Wound) -> Iterator[Wound]:
    if isinstance(first, Wound):
        yield first
        return
    for following in {each for _, branch in first.branches for _, each in branch.onward}:
        yield from wounds_of(following)


def _repeated(count: Distribution[int], each: Distribution[int]) -> Distribution[int]:
    return count.then(each.times)


@lru_cache(maxsize=256)
def _past(hit: Hit | Wound, point: str) -> Distribution[int]:
    if isinstance(hit, Wound):
        return Distribution.certain(1)

    def onward(branch: Branch) -> Iterator[Distribution[int]]:
        for count, each in branch.onward:
            yield count.distribution() if hit.point == point else _repeated(count.distribution(), _past(each, point))

    return Distribution.mix((weight, sum(onward(branch), NOTHING)) for weight, branch in _outcomes(hit))


@lru_cache(maxsize=256)
def _points(wound: Wound) -> Distribution[int]:
    rolled = wound.damage.distribution()
    if wound.shrug is None:
        return rolled
    felt = 1 - wound.shrug.chance
    return rolled.then(lambda points: binomial(points, felt))


@lru_cache(maxsize=512)
def _of_one(hit: Hit | Wound, by_wounds: bool) -> Distribution[int]:
    """The points of damage that one hit comes to, or the number of wounds that do any."""
    if isinstance(hit, Wound):
        return _points(hit).map(lambda points: min(1, points)) if by_wounds else _points(hit)

    def onward(branch: Branch) -> Iterator[Distribution[int]]:
        return (_repeated(count.distribution(), _of_one(each, by_wounds)) for count, each in branch.onward)

    return Distribution.mix((weight, sum(onward(branch), NOTHING)) for weight, branch in _outcomes(hit))


@lru_cache(maxsize=64)
def _added(volleys: tuple[Volley, ...], by_wounds: bool) -> Distribution[int]:
    parts = [_repeated(dice, _of_one(first, by_wounds)) for dice, first in volleys]
    return sum(parts[1:], parts[0]) if parts else NOTHING


@lru_cache(maxsize=1024)
def _harm_of_one(hit: Hit | Wound, health: int, taken: int) -> Distribution[int]:
    """The health that one hit takes from models of which the first has taken this much."""
    if isinstance(hit, Wound):
        models = Models(1, health)
        return _points(hit).map(lambda points: models.after(taken, points, hit.spread) - taken)

    def following(branch: Branch) -> Distribution[int]:
        lost = Distribution.certain(taken)
        for count, each in branch.onward:
            lost = _after_dice(lost, Volley(count.distribution(), each), health, None)
        return lost + -taken

    return Distribution.mix((weight, following(branch)) for weight, branch in _outcomes(hit))


def _folded(volleys: Sequence[Volley], target: Models, most: int | None) -> Distribution[int]:
    """The health taken where the order of the wounds matters. Counting stops at `most` lost in all."""
    lost = Distribution.certain(target.lost)
    for volley in volleys:
        lost = _after_dice(lost, volley, target.health, most)
    return lost + -target.lost


def _after_dice(lost: Distribution[int], volley: Volley, health: int, most: int | None) -> Distribution[int]:
    work, parts = Work(), []
    weights = dict(lost.weights)
    for count in range(max(volley.dice.weights) + 1):
        if count:
            weights = _after_die(weights, volley.first, health, most, work)
        if count in volley.dice.weights:
            parts.append((volley.dice.weights[count], Distribution(weights)))
    return Distribution.mix(parts)


def _after_die(weights: dict[int, int], hit: Hit | Wound, health: int, most: int | None, work: Work) -> dict[int, int]:
    # What a die does depends only on the damage that the first model has, so there are few cases.
    cases = {taken: _harm_of_one(hit, health, taken) for taken in {lost % health for lost in weights}}
    common = lcm(*(case.total for case in cases.values()))
    rows = {
        taken: [(harm, weight * (common // case.total)) for harm, weight in case.weights.items()]
        for taken, case in cases.items()
    }
    steps = len(weights) * max(map(len, rows.values()))
    work.spend(steps, max(weights.values()).bit_length(), common.bit_length())
    following: dict[int, int] = {}
    for lost, weight in weights.items():
        for harm, share in rows[lost % health]:
            total = lost + harm if most is None or lost + harm < most else most
            following[total] = following.get(total, 0) + weight * share
    return following
