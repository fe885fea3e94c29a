"""Exact odds of an attack on its first target. Burn comes in later rounds, so it isn't counted."""

from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from companion.dice.amount import Amount
from companion.dice.distribution import Distribution
from companion.dice.notation import Dice
from companion.engine.attack import Odds
from companion.engine.modifier import total
from companion.engine.table import Table
from companion.games.farewell_to_arms import shock
from companion.games.farewell_to_arms.attack_rolls import Verdict, as_attackers, verdict_of
from companion.games.farewell_to_arms.checks import amounts
from companion.games.farewell_to_arms.harm import downed_row
from companion.games.farewell_to_arms.planning import AttackPlan, Victim
from companion.games.farewell_to_arms.protection import Protection
from companion.games.farewell_to_arms.schema import Rules
from companion.games.farewell_to_arms.status import hp, is_npc
from companion.games.farewell_to_arms.weapons import takes_ammo
from companion.model.fighter import Fighter


class ShockState(NamedTuple):
    total: int
    next_die: Dice | None  # it takes the place of the next SHOCK roll


def chance_to_hit(plan: AttackPlan) -> Fraction:
    return 1 - plan.pool.chance if plan.defended else plan.pool.chance


def attack_odds(table: Table[Rules], attacker: Fighter, plan: AttackPlan) -> Odds:
    victim, hit = plan.first, chance_to_hit(plan)
    verdicts = plan.pool.results().map(lambda result: verdict_of(as_attackers(result, plan.defended)))

    def dealt(verdict: Verdict) -> Distribution[int]:
        if verdict in ("miss", "botched") or plan.breaking:
            return Distribution.certain(0)
        doubled = verdict == "doubled"
        return _dealt(
            plan.weapon.damage,
            total(plan.damage_modifiers),
            victim.damage,
            victim.protection,
            throws=2 if doubled and not plan.defended else 1,
            factor=2 if doubled and plan.defended else 1,
        )

    hits = [(chance, dealt(verdict)) for verdict, chance in verdicts.items() if verdict in ("hit", "doubled")]
    return Odds(
        hit=hit,
        out=hit * _chance_to_fell(table, victim, Distribution.mix(hits)) if hits else Fraction(0),
        damage=verdicts.then(dealt),
        empty=Fraction(takes_ammo(table.rules, plan.weapon) and bool(attacker.engaged)),
    )


@lru_cache(maxsize=256)
def _dealt(
    dice: Dice, bonus: int, change: Amount, protection: Protection, *, throws: int, factor: int
) -> Distribution[int]:
    """The damage of a hit, past armour."""
    rolled = dice.distribution().times(throws) + Amount(dice=change.dice).distribution() + bonus
    damage = rolled.map(lambda each: factor * change.result(each))
    return damage.combine(protection.stops(), protection.lets_through)


def _chance_to_fell(table: Table[Rules], victim: Victim, dealt: Distribution[int]) -> Fraction:
    """That a hit puts the target out, by its wounds or by SHOCK."""
    rules, target = table.rules, victim.fighter
    left = hp(table, target)
    down = dealt.chance(lambda damage: damage >= max(1, left))
    past_saving = dealt.chance(lambda damage: damage >= max(1, left - rules.settings.lowest_hp + 1))
    rolls = Fraction(0) if is_npc(target) else down - past_saving

    before = ShockState(target.shock, shock.next_die(rules, target))
    states = Distribution.certain(before)
    if victim.shock_test:
        steady = victim.shock_test.chance
        states = Distribution.mix([(steady, states), (1 - steady, _shaken(rules, before, rules.settings.shock_die))])

    lives = Fraction(0)
    for state, chance in states.items():
        if not shock.is_fatal(rules, state.total):
            gets_up = rolls * _chance_to_get_up(rules, state, victim.protection.downed) if rolls else 0
            lives += chance * (1 - down + gets_up)
    return 1 - lives


def _shaken(rules: Rules, before: ShockState, dice: Dice) -> Distribution[ShockState]:
    def land(gained: int) -> ShockState:
        landing = rules.shock_row(before.total + gained)
        return ShockState(before.total + gained, landing[1].next_die if landing else None) if gained else before

    return amounts(before.next_die or dice).map(land)


def _chance_to_get_up(rules: Rules, state: ShockState, bonus: int) -> Fraction:
    sides, ways = rules.table_dice.downed, Fraction(0)
    for face in range(1, sides + 1):
        row = downed_row(rules, face + bonus)
        if row.hp and row.shock:
            ways += _shaken(rules, state, row.shock).chance(lambda after: not shock.is_fatal(rules, after.total))
        elif row.hp:
            ways += 1
    return ways / sides
