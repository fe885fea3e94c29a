"""The d20 test, and the dice that give an amount."""

from typing import Literal

from msgspec.structs import replace

from companion.asks import Procedure
from companion.dice.distribution import Distribution
from companion.dice.notation import Dice
from companion.dice.pool import CheckResult, Keep, Pool, Reroll, Wording, roll_check
from companion.engine.attack_effects import with_marking_faces
from companion.engine.effects import Effects
from companion.engine.table import Table
from companion.games.farewell_to_arms.schema import D20, Rules
from companion.model.fighter import Fighter

# How an attack came out. `doubled` is the attacker's natural 20 or the defender's 1, and `botched` is the reverse.
Verdict = Literal["doubled", "hit", "miss", "botched"]
_OTHER_DIE: dict[Keep, Keep] = {"": "", "best": "worst", "worst": "best"}


def terms(stat: str, bonus: int, dr: int) -> str:
    return f"{stat.capitalize()} {bonus:+d}, DR {dr}"


def stat_pool(table: Table[Rules], fighter: Fighter, stat: str, dr: int, *tests: str) -> Pool:
    """`tests` is what effects can read as `test.NAME`, besides the stat."""
    bonus = getattr(table.rules.stats(fighter), stat)
    return table.test_pool(fighter, Pool(D20, dr - bonus, why=terms(stat, bonus, dr)), [], stat, *tests)


def stat_test(table: Table[Rules], fighter: Fighter, pool: Pool, purpose: str) -> Procedure[bool]:
    return roll_check(table.log, pool, Wording(purpose, label=f"{fighter.name}, {purpose},"), fighter)


def attack_pool(effects: Effects, needs: int) -> Pool:
    """A natural 20 always hits, and a natural 1 always misses."""
    base = Pool(D20, needs, always=frozenset({D20}), never=frozenset({1}), special=frozenset({1, D20}))
    return with_marking_faces(effects, effects.pool("hit", base))


def defence_pool(effects: Effects, needs: int) -> Pool:
    """The roll that a grvnt makes in place of its attacker's. What acts on the attack acts on it upside down."""
    attack = attack_pool(effects, _opposite(needs) + 1)
    mirrored = replace(
        attack,
        needs=1 if attack.needs is None else _opposite(attack.needs) + 1,
        always=frozenset(map(_opposite, attack.never - attack.always)),
        never=frozenset(map(_opposite, attack.always)),
        special=frozenset({1, D20}),
        keep=_OTHER_DIE[attack.keep],
        certain=None if attack.certain is None else not attack.certain,
        reroll=Reroll(),
    )
    pool = effects.pool("defence", mirrored)
    if not attack.reroll:
        return pool
    faces = pool.reroll.faces | frozenset(map(_opposite, attack.reroll.faces))
    if attack.reroll.failures:
        faces |= frozenset(range(1, D20 + 1)) - pool.failing
    why = ", ".join(filter(None, [attack.reroll.why, pool.reroll.why]))
    return replace(pool, reroll=Reroll(faces, pool.reroll.failures, why))


def _opposite(face: int) -> int:
    return D20 + 1 - face


def as_attackers(result: CheckResult, defended: bool) -> CheckResult:
    """A defence as the attacker's own roll would have shown it."""
    if not defended:
        return result
    return CheckResult(_opposite(result.face) if result.face else 0, not result.passed)


def verdict_of(result: CheckResult) -> Verdict:
    if result.passed:
        return "doubled" if result.face == D20 else "hit"
    return "botched" if result.face == 1 else "miss"


def roll_amount(table: Table[Rules], dice: Dice, purpose: str, by: Fighter, says: str = "{}") -> Procedure[int]:
    """Rolls and logs an amount, which is never below 0. `says` puts the amount in words."""
    thrown = yield from dice.roll(purpose, by)
    amount = max(0, thrown.total)
    table.log.dice(f"{by.name}, {purpose} ({dice})", thrown.dice, says.format(amount))
    return amount


def amounts(dice: Dice | None) -> Distribution[int]:
    """What `roll_amount` can give."""
    return dice.distribution().map(lambda total: max(0, total)) if dice else Distribution.certain(0)
