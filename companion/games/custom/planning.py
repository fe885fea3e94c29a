"""Plans an attack from its ruleset's steps, on the shared sequence."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec.structs import replace

from companion.dice.amount import ONE, Amount
from companion.dice.pool import Pool, Wording
from companion.engine import sequence
from companion.engine.attack import Order, Plan
from companion.engine.effects import Effects
from companion.engine.sequence import Hit, Wound, chain_in_words, damage_of, plan_hit
from companion.engine.table import Table
from companion.games.custom import counters, trackers
from companion.games.custom.language import AttackRules, Refusal, StepRule
from companion.games.custom.reading import Cast
from companion.games.custom.results import ResultApplier, name_of_table, shrug_pool, table_die, test_pool
from companion.games.custom.scene import Scene
from companion.games.custom.schema import Rules, symbol_name
from companion.games.custom.wording import words_of
from companion.model.fighter import Fighter, WeaponState
from companion.rulebook.effects import as_name
from companion.rulebook.expression import as_amount
from companion.text import count_of, title


class DicePlan:
    """The attack's dice and where each can go, given the symbols that have been rolled so far."""

    def __init__(self, scene: Scene, steps: list[StepRule]) -> None:
        self.scene = scene
        self.steps = {step.key: _planned(scene, step) for step in steps}
        self.first = self.waiting_at(steps[0].key if steps else None, frozenset())
        if not (scene.rules.harm.injury or scene.rules.symbols):
            self.first = _untagged(self.first)

    def waiting_at(self, key: str | None, tags: frozenset[str]) -> Hit | Wound:
        """A hit with these tags that has got as far as this step, or through them all."""
        keys = list(self.steps)
        ahead = [self.steps[each] for each in keys[keys.index(key) :]] if key else []
        return plan_hit(ahead, self._wound, tags)

    def _wound(self, tags: frozenset[str]) -> Wound:
        scene = self.scene.tagged(tags)
        assert scene.attack
        base = as_amount(scene.read("weapon.damage")) if "damage" in scene.rules.WEAPON_KEYS else ONE
        if scene.attack.damage:
            base = scene.rolled(scene.attack.damage)
        damage, spread = damage_of(scene, base, "unit" if scene.rules.harm.spills else "model")
        if scene.rules.harm.injury:
            table_die(scene, scene.rules.harm.injury)  # for the notes that its effects leave
        return Wound(damage, spread, shrug_pool(scene))

    @property
    def dice(self) -> Amount:
        scene = self.scene
        assert scene.attack
        base = scene.rolled(scene.attack.dice) if scene.attack.dice else Amount(carriers_in(scene.cast))
        return scene.amount("dice", base)


@lru_cache(maxsize=256)
def _untagged(hit: Hit | Wound) -> Hit | Wound:
    """Once nothing will read its tags. Hits that are then alike let the players type a count in place of faces."""
    if isinstance(hit, Wound):
        return replace(hit, tags=frozenset())
    branches = tuple(
        (results, replace(branch, onward=tuple((count, _untagged(each)) for count, each in branch.onward)))
        for results, branch in hit.branches
    )
    return replace(hit, branches=branches, tags=frozenset())


class FreeVolley(NamedTuple):
    name: str
    dice: Amount
    pool: Pool  # what each die needs to be a hit
    dice_plan: DicePlan  # from the step after the hits are counted


@dataclass(kw_only=True)
class AttackPlan(Plan):
    cast: Cast
    dice_plan: DicePlan  # as if the special dice showed the most that they can
    reads_symbols: frozenset[str]  # those that change the hits, so that they must be planned again
    free: list[FreeVolley]
    models: int  # how many of the target's it can harm
    chosen: list[str]  # its options
    costs: dict[str, dict[str, int]]  # the counters that each chosen option, and the deed, uses up


def carriers_in(cast: Cast) -> int:
    carriers = cast.facts["carriers"]
    assert isinstance(carriers, int)
    return carriers


def cast_of(verb: str, order: Order[Any], target: Fighter | None, carried: WeaponState | None) -> Cast:
    options = dict(vars(order.options))
    attacking = options.pop("firing" if verb == "shoot" else "fighting")
    facts = {
        "distance": order.distance() if verb == "shoot" else 0,
        "ranged": verb == "shoot",
        "melee": verb == "fight",
        "carriers": attacking or _yet_to_attack(order.attacker, carried),
    }
    return Cast(order.attacker, target, carried, options | facts, verb)


def _yet_to_attack(unit: Fighter, carried: WeaponState | None) -> int:
    if carried is None:
        return unit.models
    waiting = unit.carrying(carried) - trackers.USED_BY.get(carried)
    return waiting if waiting > 0 else unit.carrying(carried)


def _planned(scene: Scene, step: StepRule) -> sequence.Step:
    def pool(effects: Effects) -> Pool:
        assert isinstance(effects, Scene)
        return effects.step_pool(step.key)

    words = words_of(step.key)
    wording = Wording(f"to {words}", words, title(words))
    if step.name:
        wording = Wording(f"for {step.name}", label=step.name[0].upper() + step.name[1:])
    no_roll = ""
    if step.has_number and not step.when:
        no_roll = f"No {step.name or words}" if step.by == "target" else f"Can't {step.name or words}"
    roller = scene.target if step.by == "target" else scene.attacker
    counted = frozenset(scene.rules.tags_counted[scene.cast.verb])
    return sequence.Step(
        step.key, wording, scene, pool, step.stops_on_a_pass, no_roll=no_roll, by=roller, counted=counted
    )


def plan_attack(table: Table[Rules], cast: Cast) -> AttackPlan:
    rules, attack = table.rules, table.rules.attacks[cast.verb]
    most, side_rolls = _side_rolls_at_most(table, cast)
    scene = Scene(table, cast.knowing(most))
    dice_plan = DicePlan(scene, attack.chain)
    free = list(_free_volleys(table, scene, attack))
    assert cast.target
    models = scene.number("models", cast.target.models)
    chosen = {name: option for name, option in attack.options.items() if cast.facts[as_name(name)]}
    deed = attack.deed_with(chosen) or cast.verb
    # Where a unit's weapons attack one by one, they are all one deed, such as overwatch.
    paid = trackers.CHOSEN.get(cast.attacker).split() if rules.limits_weapons else []
    prices = {name: option.costs for name, option in chosen.items() if not (option.deed and name in paid)}
    if deed in rules.turn.deeds:
        prices[deed] = prices.get(deed, {}) | rules.turn.deeds[deed].costs
    costs = sum(map(Counter, prices.values()), Counter[str]())
    read = scene.names_read | rules.names_read[cast.verb] if rules.symbols else set()
    weapon = scene.weapon
    banded = weapon is not None and len(weapon.bands) > 1
    needs, chain = _in_words(dice_plan, free, side_rolls)
    return AttackPlan(
        needs=needs,
        chain=chain,
        modifiers=scene.shown,
        refusals=[*_refusals(scene, deed), *counters.shortfalls(table, cast.attacker, costs)],
        measured=cast.verb == "shoot" and (banded or "distance" in rules.names_read["shoot"]),
        has_odds=not attack.left_to_players,
        deed=deed,
        takes=_takes(scene, deed),
        cast=cast,
        dice_plan=dice_plan,
        reads_symbols=frozenset(read & rules.symbols),
        free=free,
        models=models,
        chosen=list(chosen),
        costs=prices,
    )


def _side_rolls_at_most(table: Table[Rules], cast: Cast) -> tuple[dict[str, int], list[str]]:
    """The most of each symbol that the attack can show, and its tables and tests in a few words."""
    attack, results, words = table.rules.attacks[cast.verb], ResultApplier(table, cast), []
    for each in attack.rolls:
        if not (each.table or each.test) or not results.that_hold([each]) or not (times := results.times(each)):
            continue
        if each.test:
            words.append(f"{words_of(each.test)} {test_pool(table, results.cast, each.test)}")
            continue
        name = name_of_table(table.rules, each.table)
        words.append(name if times == 1 else f"{times} × {name}")
        rows = table.rules.tables[each.table].rows
        for symbol in {symbol for row in rows for symbol in row.shows}:
            results.symbols[symbol_name(each.table, symbol)] += times * max(row.shows.get(symbol, 0) for row in rows)
    return dict(results.symbols), words


def _free_volleys(table: Table[Rules], scene: Scene, attack: AttackRules) -> Iterator[FreeVolley]:
    keys = [step.key for step in attack.chain]
    later = attack.chain[keys.index(attack.hit_step) + 1 :] if keys else []
    for each in attack.free_hits:
        dice = scene.rolled(each.dice) if scene.holds(each.when) else Amount()
        if dice.dice or dice.result(0):
            sides = table.rules.die.sides
            pool = Pool(sides, scene.whole(each.needs)) if each.needs else Pool(sides, None, certain=True)
            yield FreeVolley(each.name, dice, pool, DicePlan(Scene(table, scene.cast._replace(carried=None)), later))


def refusals_that_hold(scene: Scene, refusals: list[Refusal]) -> Iterator[str]:
    """One that reads the distance waits until it is measured."""
    unmeasured = scene.cast.facts.get("distance", 0) is None
    for each in refusals:
        if not (unmeasured and "distance" in each.when.names) and scene.holds(each.when):
            yield f"{each.why.removesuffix('.')}."


def _refusals(scene: Scene, deed: str) -> Iterator[str]:
    assert scene.attack
    unit, carried, deeds = scene.attacker, scene.carried, scene.rules.turn.deeds
    carrying = unit.carrying(carried) if carried else unit.models
    if carriers_in(scene.cast) > carrying:
        yield f"Only {count_of(carrying, 'model')} of {unit.name} can attack with that."
    elif not carrying:
        yield f"No model of {unit.name} still carries that."
    yield from refusals_that_hold(scene, scene.attack.refuse + (deeds[deed].refuse if deed in deeds else []))


def _takes(scene: Scene, deed: str) -> dict[str, int] | None:
    takes = scene.rules.turn.deeds[deed].takes if deed in scene.rules.turn.deeds else {}
    if not takes or not scene.table.in_battle:
        return None
    kind = next(iter(takes))
    return takes | {kind: max(0, scene.number("actions", takes[kind]))}


def _in_words(dice_plan: DicePlan, free: list[FreeVolley], side_rolls: list[str]) -> tuple[str, str]:
    """The first roll, and every number that real dice will need."""
    assert dice_plan.scene.attack
    if dice_plan.scene.attack.left_to_players:
        return "Your own dice, then the damage", ""
    dice = dice_plan.dice
    count = f"{dice} dice" if dice.dice else count_of(dice.result(0), "die", "dice")
    steps = list(dice_plan.steps.values())
    chain = f"{count}: {chain_in_words(steps, dice_plan.first) or 'no roll'}"
    for volley in free:
        chain = f"{volley.name} {volley.dice} at {volley.pool}; {chain}"
    first = dice_plan.first
    needs = f"{count}, {first.pool}" if isinstance(first, Hit) else count
    return needs, "; ".join([chain, *filter(None, [", ".join(side_rolls)])])
