"""Running dry on equal dice, and the exact chance of it."""

from collections import Counter
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import comb, prod

from companion.asks import Procedure, confirm
from companion.dice.distribution import Distribution, Work
from companion.dice.pool import Pool
from companion.engine.table import Table
from companion.games.flesh_wound.schema import SIDES, Rules
from companion.games.flesh_wound.upkeep import run_dry
from companion.model.fighter import Fighter, WeaponState

_NUMBERS = {1: "one", 2: "two", 3: "three", 4: "four", 5: "five", 6: "six"}


def check_capacity(
    table: Table[Rules], shooter: Fighter, carried: WeaponState, capacity: int, faces: list[int]
) -> None:
    """`faces` is the dice as they lie after any re-roll."""
    face, equal = Counter(faces).most_common(1)[0]
    if equal >= capacity:
        group = f"{_NUMBERS.get(equal, equal)} {face}s reach" if equal > 1 else "any die reaches"
        run_dry(table, shooter, carried, f"{group} Capacity {capacity}")


def ask_if_dry(table: Table[Rules], shooter: Fighter, carried: WeaponState, capacity: int | None) -> Procedure[None]:
    """For a shot that was rolled on the table. `capacity` is None where its dice couldn't empty the weapon."""
    name = table.rules.weapon_name(carried)
    if capacity == 1:
        run_dry(table, shooter, carried, "any die reaches Capacity 1")
    elif capacity and (yield from confirm(f"Did the {name} run dry, on {capacity} equal dice?")):
        run_dry(table, shooter, carried, f"the dice reached Capacity {capacity}")


@lru_cache(maxsize=256)
def chance_of_running_dry(pools: tuple[Pool, ...], capacity: int) -> Fraction:
    """A re-roll makes some faces likelier than others, but faces that it treats alike stay equally likely.

    So this finds how many dice end in each group of like faces, and then whether they can share it out safely.
    """
    dice = sum(pool.dice_each for pool in pools)
    groups = _like_faces(set(pools))
    # One number holds the counts: a digit in base `dice + 1` for each group but the first, which has the rest.
    digits = [0, *((dice + 1) ** place for place in range(len(groups) - 1))]
    worth = {face: digit for group, digit in zip(groups, digits, strict=True) for face in group}
    counts = Distribution.certain(0)
    for pool, checks in Counter(pools).items():
        counts += _final_faces(pool, groups).map(lambda faces: sum(worth[face] for face in faces)).times(checks)
    safe = [_safe_shares(len(group), dice, capacity) for group in groups]
    Work().spend(20 * len(counts.weights), counts.total.bit_length(), 4 * dice)
    loaded = Fraction(0)
    for number, weight in counts.weights.items():
        others = [number // digit % (dice + 1) for digit in digits[1:]]
        each = zip(safe, [dice - sum(others), *others], strict=True)
        loaded += weight * prod(shares[count] for shares, count in each)
    return 1 - loaded / counts.total


def _like_faces(pools: set[Pool]) -> list[list[int]]:
    picked = [pool.reroll.faces for pool in pools] + [pool.failing for pool in pools if pool.reroll.failures]
    groups: dict[tuple[bool, ...], list[int]] = {}
    for face in range(1, SIDES + 1):
        groups.setdefault(tuple(face in faces for faces in picked), []).append(face)
    return list(groups.values())


def _final_faces(pool: Pool, groups: list[list[int]]) -> Distribution[tuple[int, ...]]:
    """One check's dice after its re-roll. The first face of each group stands for all of it."""
    sizes = {group[0]: len(group) for group in groups}

    def thrown(lying: tuple[int, ...], places: list[int]) -> Distribution[tuple[int, ...]]:
        ways = product(*(sizes if place in places else [face] for place, face in enumerate(lying)))
        return Distribution({faces: prod(sizes[faces[place]] for place in places) for faces in ways})

    first = thrown((0,) * pool.dice_each, list(range(pool.dice_each)))
    return first.then(lambda faces: thrown(faces, pool.again(faces)[0]))


def _safe_shares(faces: int, dice: int, capacity: int) -> list[Fraction]:
    """For each number of dice on this many equally likely faces, the chance that none shows `capacity` times."""
    Work().spend(faces * dice * min(dice, capacity), 4 * dice, dice)
    ways = [1] + [0] * dice
    for _ in range(faces):
        ways = [sum(comb(n, k) * ways[n - k] for k in range(min(n, capacity - 1) + 1)) for n in range(dice + 1)]
    return [Fraction(count, faces**n) for n, count in enumerate(ways)]
