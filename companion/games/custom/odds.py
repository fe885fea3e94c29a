"""An attack's exact odds: its steps folded by the shared sequence, and its tests and tables tried out."""

from fractions import Fraction
from functools import cache

from companion.dice.amount import ONE, Amount
from companion.dice.distribution import Distribution
from companion.engine.attack import Odds
from companion.engine.sequence import Branch, Hit, Wound
from companion.engine.sequence_odds import (
    Volley,
    chance_of_any,
    damage_dealt,
    fold_wounds,
    harm_done,
    tags_counted,
    wounds_of,
)
from companion.engine.table import Table
from companion.games.custom import harm, weapons
from companion.games.custom.planning import AttackPlan, DicePlan
from companion.games.custom.results import table_die
from companion.games.custom.scene import Scene
from companion.games.custom.schema import Rules, symbol_name
from companion.games.custom.trial import State, Trial, trial_of


def free_volleys(plan: AttackPlan, hit_step: str) -> list[Volley]:
    volleys = []
    for each in plan.free:
        results = each.pool.results().weights
        onward = {True: Branch(((ONE, each.dice_plan.first),)), False: Branch()}
        branches = tuple((frozenset({result}), onward[result.passed]) for result in results)
        volleys.append(Volley(each.dice.distribution(), Hit(hit_step, each.pool, branches)))
    return volleys


def odds_of(table: Table[Rules], plan: AttackPlan) -> Odds:
    attack = table.rules.attacks[plan.cast.verb]
    symbols, dry = _side_rolls(table, plan)
    injuries = trial_of(table, plan.cast._replace(about_target=True)) if table.rules.harm.injury else None
    hit = out = Fraction(0)
    damages = []
    for shown, chance in symbols.items():
        dice_plan = _dice_plan(table, plan, shown)
        volleys = [*free_volleys(plan, attack.hit_step), Volley(dice_plan.dice.distribution(), dice_plan.first)]
        damage, falls = _harm(table, plan, dice_plan, volleys, injuries)
        hit += chance * chance_of_any(volleys, attack.hit_step)
        out += chance * falls
        damages.append((chance, damage))
    return Odds(hit, out, damages[0][1] if len(damages) == 1 else Distribution.mix(damages), dry)


def _dice_plan(table: Table[Rules], plan: AttackPlan, shown: frozenset[tuple[str, int]]) -> DicePlan:
    if not plan.reads_symbols:
        return plan.dice_plan
    return DicePlan(Scene(table, plan.cast.knowing(dict(shown))), table.rules.attacks[plan.cast.verb].chain)


def _after_rolls(table: Table[Rules], plan: AttackPlan) -> Distribution[State]:
    attack, tags = table.rules.attacks[plan.cast.verb], table.rules.tags_counted[plan.cast.verb]
    trial = trial_of(table, plan.cast)
    if not tags:
        return trial.after_rolls
    names = [symbol_name("hit", tag) for tag in tags]

    def with_tags(state: State) -> Distribution[State]:
        dice_plan = _dice_plan(table, plan, state.symbols)
        counts = tags_counted(Volley(dice_plan.dice.distribution(), dice_plan.first), tags)
        return counts.map(lambda each: state._replace(symbols=state.symbols | set(zip(names, each, strict=True))))

    before = trial.through(Distribution.certain(trial.start), attack.side_rolls)
    return trial.through(before.then(with_tags), attack.after)


def _side_rolls(table: Table[Rules], plan: AttackPlan) -> tuple[Distribution[frozenset[tuple[str, int]]], Fraction]:
    """The symbols that change the hits, and the chance that the weapon is left unready."""
    attack, carried = table.rules.attacks[plan.cast.verb], plan.cast.carried
    weapon = table.rules.weapon(carried) if carried else None
    sure = weapon is not None and carried is not None and weapons.stops_after_use(weapon, carried, plan.cast.verb)
    if not (attack.rolls and (plan.reads_symbols or table.rules.results_stop_weapons)):
        return Distribution.certain(frozenset()), Fraction(sure)
    states = _after_rolls(table, plan)
    symbols = states.map(lambda state: frozenset(each for each in state.symbols if each[0] in plan.reads_symbols))
    return symbols, Fraction(1) if sure else states.chance(lambda state: state.dry)


def _harm(
    table: Table[Rules], plan: AttackPlan, dice_plan: DicePlan, volleys: list[Volley], injuries: Trial | None
) -> tuple[Distribution[int], Fraction]:
    assert plan.cast.target
    target = harm.target_of(table.rules, plan.cast.target, plan.models)
    if not (target.whole and target.models.number):
        return damage_dealt(volleys), Fraction(0)
    if injuries is None:
        return harm_done(volleys, target.models)
    key = table.rules.harm.injury
    die_of = cache(lambda tags: table_die(dice_plan.scene.tagged(tags), key))

    def wounded(so_far: tuple[int, tuple[Amount, ...]], wound: Wound, points: int) -> tuple[int, tuple[Amount, ...]]:
        lost, rolls = target.after(so_far[0], points, wound.spread)
        return lost, so_far[1] + (die_of(wound.tags),) * rolls

    damage = damage_dealt(volleys)
    none: tuple[int, tuple[Amount, ...]] = (0, ())
    wounds = [wound for volley in volleys for wound in wounds_of(volley.first)]
    if len({(wound.spread, die_of(wound.tags)) for wound in wounds}) == 1 and wounds[0].spread == "unit":
        # Such wounds add up, so their total says how many injury rolls there are.
        ends = damage.map(lambda points: wounded(none, wounds[0], points))
    else:
        ends = fold_wounds(volleys, none, wounded)
    out = Fraction(0)
    for (_, dice), chance in ends.items():
        if dice:
            out += chance * injuries.on_table(injuries.wounded, key, dice).chance(lambda state: state.out)
    return damage, out
