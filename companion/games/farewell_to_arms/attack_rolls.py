"""The d20 of an attack, rolled by the attacker or, in defence, by its target."""

from typing import Literal

from msgspec.structs import replace

from companion.dice.pool import CheckResult, Keep, Pool, Reroll
from companion.engine.attack_effects import with_marking_faces
from companion.engine.effects import Effects
from companion.games.farewell_to_arms.schema import D20

# How an attack came out. `doubled` is the attacker's natural 20 or the defender's 1, and `botched` is the reverse.
Verdict = Literal["doubled", "hit", "miss", "botched"]
_OTHER_DIE: dict[Keep, Keep] = {"": "", "best": "worst", "worst": "best"}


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
