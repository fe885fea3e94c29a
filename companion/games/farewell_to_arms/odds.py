"""Exact odds of an attack on its first target. Burn comes in later rounds, so it isn't counted."""

from fractions import Fraction
from functools import lru_cache

from companion.dice.distribution import Distribution
from companion.dice.notation import Dice
from companion.engine.attack import Odds
from companion.engine.modifier import total
from companion.engine.table import Table
from companion.games.farewell_to_arms import shock
from companion.games.farewell_to_arms.checks import D20, Check, amounts
from companion.games.farewell_to_arms.planning import AttackPlan
from companion.games.farewell_to_arms.schema import Rules
from companion.games.farewell_to_arms.status import hp, is_npc
from companion.model.fighter import Fighter
from companion.rulebook.schema import row_for

NATURAL = Fraction(1, D20)
# A SHOCK total, and the die that would take the place of the next SHOCK roll.
Nerves = tuple[int, Dice | None]


def chance_to_hit(plan: AttackPlan) -> Fraction:
    return 1 - plan.check.chance if plan.defended else plan.check.chance


def attack_odds(table: Table[Rules], attacker: Fighter, plan: AttackPlan) -> Odds:
    rules, weapon, target = table.rules, plan.weapon, plan.targets[0]
    hit = chance_to_hit(plan)
    armour = rules.armour_die(rules.stats(target).armour - weapon.rating("impact"))
    plain, doubled = _dealt(weapon.damage, total(plan.damage_modifiers), armour, plan.defended)
    on_a_hit = Distribution.mix([(hit - NATURAL, plain), (NATURAL, doubled)])
    return Odds(
        hit=hit,
        out=hit * _chance_to_fell(table, plan, on_a_hit),
        damage=Distribution.mix([(hit, on_a_hit), (1 - hit, Distribution.certain(0))]),
        empty=Fraction(weapon.type == "firearm" and bool(attacker.engaged)),
    )


@lru_cache(maxsize=256)
def _dealt(dice: Dice, bonus: int, armour: Dice | None, defended: bool) -> tuple[Distribution[int], Distribution[int]]:
    """The damage past armour of a plain hit, and of a natural 20 or a fumbled defence."""
    once = dice.distribution() + bonus
    twice = once.map(lambda damage: 2 * damage) if defended else once + dice.distribution()
    stopped = amounts(armour)
    return once.combine(stopped, _less), twice.combine(stopped, _less)


def _less(damage: int, stopped: int) -> int:
    return max(0, damage - stopped)


def _chance_to_fell(table: Table[Rules], plan: AttackPlan, dealt: Distribution[int]) -> Fraction:
    """That a hit puts the target out, by its wounds or by SHOCK."""
    rules, target = table.rules, plan.targets[0]
    left = hp(table, target)
    down = dealt.chance(lambda damage: damage >= max(1, left))
    past_saving = dealt.chance(lambda damage: damage >= max(1, left - rules.settings.lowest_hp + 1))
    rolls = Fraction(0) if is_npc(target) else down - past_saving

    before: Nerves = target.shock, shock.next_die(rules, target)
    nerves = Distribution.certain(before)
    if plan.weapon.has("shock"):
        check = Check("toughness", rules.stats(target).toughness, rules.settings.shock_dr)
        steady = Distribution.die(D20).chance(check.passes)
        nerves = Distribution.mix([(steady, nerves), (1 - steady, _shaken(rules, before, rules.settings.shock_die))])

    lives = Fraction(0)
    for each, chance in nerves.items():
        if not shock.is_fatal(rules, each[0]):
            lives += chance * (1 - down + (rolls and rolls * _chance_to_get_up(rules, each)))
    return 1 - lives


def _shaken(rules: Rules, nerves: Nerves, dice: Dice) -> Distribution[Nerves]:
    def land(gained: int) -> Nerves:
        landing = rules.shock_row(nerves[0] + gained)
        return (nerves[0] + gained, landing[1].next_die if landing else None) if gained else nerves

    return amounts(nerves[1] or dice).map(land)


def _chance_to_get_up(rules: Rules, nerves: Nerves) -> Fraction:
    sides, ways = rules.table_dice.downed, Fraction(0)
    for face in range(1, sides + 1):
        row = row_for(rules.downed.values(), face)
        if row.hp and row.shock:
            ways += _shaken(rules, nerves, row.shock).chance(lambda after: not shock.is_fatal(rules, after[0]))
        elif row.hp:
            ways += 1
    return ways / sides
