"""Rolls a planned attack: its steps and side rolls in order, then the damage, then what follows for the attacker."""

from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from msgspec.structs import replace

from companion import limits
from companion.asks import Number, Procedure, ask_number, confirm
from companion.dice.amount import roll_amounts
from companion.dice.pool import Wording, roll_checks
from companion.engine.attack import Attack, NoOdds, Odds, Order, Outcome, reported
from companion.engine.conditions import inflict
from companion.engine.effects import Effects
from companion.engine.sequence import Hit, Wound, condition_given
from companion.engine.sequence_dice import Damage, roll_damage, roll_step, roll_steps
from companion.engine.sequence_odds import Volley, mean_past, wounds_of
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.custom import counters, harm, odds, trackers, weapons
from companion.games.custom.language import ResultRule
from companion.games.custom.planning import AttackPlan, DicePlan, FreeVolley, carriers_in, cast_of, plan_attack
from companion.games.custom.results import ResultApplier, injure, name_of_test, shrug_wording, wound_with
from companion.games.custom.scene import Scene
from companion.games.custom.schema import Rules, symbol_name
from companion.games.custom.wording import words_of
from companion.model.fighter import Fighter, WeaponState
from companion.text import count_of, keyword


class RulesetAttack(Attack[Any, AttackPlan]):
    verb = "shoot"

    def __init__(self, options: type) -> None:
        self.options = options

    def effects(
        self, table: Table[Rules], order: Order[Any], target: Fighter | None, carried: WeaponState | None
    ) -> Effects:
        return Scene(table, cast_of(self.verb, order, target, carried))

    def usable(self, table: Table[Rules], fighter: Fighter) -> list[WeaponState]:
        rules = table.rules

        def rank(carried: WeaponState) -> tuple[bool, bool, bool]:
            is_makeshift = not self.ranged and rules.serves(rules.weapon(carried), ranged=True)
            return carried.state != "ready", is_makeshift, _is_used(fighter, carried)

        return sorted((each for each in fighter.weapons if rules.serves(rules.weapon(each), self.ranged)), key=rank)

    def weapons_in_a_script(self, table: Table[Rules], fighter: Fighter) -> list[WeaponState]:
        """A weapon with no range keeps its place in the fighter's list, where the screen prefers a blade."""

        def rank(carried: WeaponState) -> tuple[bool, bool, bool, int]:
            is_gun = weapons.is_gun_in_melee(table.rules.weapon(carried), self.verb)
            return is_gun, carried.state != "ready", _is_used(fighter, carried), fighter.weapons.index(carried)

        return sorted(self.usable(table, fighter), key=rank)[:1]

    def plan(self, table: Table[Rules], order: Order[Any]) -> AttackPlan:
        return plan_attack(table, cast_of(self.verb, order, order.target, order.weapon if order.weapons else None))

    def odds(self, table: Table[Rules], order: Order[Any], plan: AttackPlan) -> Odds:
        if not plan.has_odds:
            raise NoOdds(f"{table.rules.name} leaves these dice to the table, so there are no odds.")
        return odds.odds_of(table, plan)

    def resolve(self, table: Table[Rules], order: Order[Any], plan: AttackPlan) -> Procedure[Outcome]:
        attack, target = table.rules.attacks[self.verb], order.targets[0]
        if attack.left_to_players:
            question = f"How much damage got through to {target.name}?"
            damage = yield Number(question, 0, 9999, 0, 0)
            return (yield from self.apply_result(table, order, plan, [(target, int(damage))]))
        models, rolling = target.models, _Rolling(table, plan)
        self._begin(table, order, plan)
        yield from rolling.all()
        yield from self._end(table, order, plan, rolling.lost, rolling.results, attack.after)
        points = rolling.lost or rolling.felt  # one with no health left loses none, and is injured all the same
        dealt = f"{points} damage" if points else "no harm"
        if target.full_models > 1 and target.models < models:
            dealt = f"{models - target.models} slain"
        words = [count_of(rolling.hits, "hit"), dealt] if rolling.hits else ["miss"]
        summary = ", ".join([*words, *rolling.conditions_given(), *table.losses(order.weapons)])
        return Outcome(rolling.hits, summary, rolling.attempts, float(mean_past(rolling.volleys, attack.hit_step)))

    def apply_result(
        self, table: Table[Rules], order: Order[Any], plan: AttackPlan, harm: list[tuple[Fighter, int]]
    ) -> Procedure[Outcome]:
        attack, (target, amount) = table.rules.attacks[self.verb], harm[0]
        scene = Scene(table, plan.cast)
        self._begin(table, order, plan)
        felt = yield from _without_overkill(table, plan, amount)
        lost = yield from wound_with(scene, [Damage(felt, "unit")], models=plan.models)
        results = ResultApplier(table, plan.dice_plan.scene.cast)
        tagged = yield from _ask_for_tags(table.rules.tags_counted[self.verb])
        results.symbols.update(tagged)
        for each in results.that_hold(attack.rolls):
            if each.test:
                yield from _ask_for_failures(results, each)
        # A table that a tag calls for, such as a jam's, isn't among the dice that the damage stands for.
        unrolled = [each for each in attack.after if not each.test and (not each.table or table.rules.tags_read(each))]
        yield from self._end(table, order, plan, lost, ResultApplier(table, plan.cast.knowing(tagged)), unrolled)
        return reported(table, order, [(target, amount)])

    def _begin(self, table: Table[Rules], order: Order[Any], plan: AttackPlan) -> None:
        for why, costs in plan.costs.items():
            counters.pay(table, order.attacker, costs, words_of(why))
        if not self.ranged and table.rules.fight.engages and order.attacker.in_play and order.targets[0].in_play:
            table.engage(order.attacker, order.targets[0])

    def _end(
        self,
        table: Table[Rules],
        order: Order[Any],
        plan: AttackPlan,
        dealt: int,
        results: ResultApplier,
        after: list[ResultRule],
    ) -> Procedure[None]:
        attacker, target, deed = order.attacker, order.targets[0], table.rules.turn.deeds.get(plan.deed)
        yield from results.apply([*after, *(deed.then if deed and plan.deed == self.verb else [])])
        trackers.count(table, trackers.ATTACKS[self.verb], attacker, 1)
        trackers.count(table, trackers.DEALT, attacker, dealt)
        if table.in_battle:
            trackers.CHOSEN.set(attacker, " ".join(plan.chosen))
        if table.in_battle and not self.ranged:
            trackers.FOE.set(attacker, target.id)
            trackers.FOE.set(target, attacker.id)
        for carried in order.weapons:
            if table.in_battle:
                trackers.USED_BY.set(carried, trackers.USED_BY.get(carried) + carriers_in(plan.cast))
            if not weapons.is_gun_in_melee(table.rules.weapon(carried), self.verb):
                weapons.use(table, attacker, carried)


class RulesetMelee(RulesetAttack):
    verb = "fight"
    ranged = False
    answers_odds = True


def _is_used(fighter: Fighter, carried: WeaponState) -> bool:
    return fighter.carrying(carried) <= trackers.USED_BY.get(carried)


def _without_overkill(table: Table[Rules], plan: AttackPlan, amount: int) -> Procedure[int]:
    """What a unit loses of a `result=` whose wounds don't spill over. They are taken to be as large as they can be."""
    assert plan.cast.target
    unit, wounds = plan.cast.target, list(wounds_of(plan.dice_plan.first))
    target = harm.target_of(table.rules, unit, plan.models)
    first_model = target.models.health - target.models.lost
    if target.models.number < 2 or amount <= first_model or all(wound.spread == "unit" for wound in wounds):
        return amount
    sizes = {size for wound in wounds for size in wound.damage.distribution().weights}
    largest = max(1, *sizes)
    if largest == 1:
        return amount
    whole, rest = divmod(amount, largest)
    felt, _ = harm.allot(target, [*[Damage(largest, "model")] * whole, Damage(rest, "model")])
    if len(sizes) > 1 or rest or plan.free or any(wound.shrug for wound in wounds):
        question = f"Damage doesn't spill over. How much of the {amount} did {unit.name} lose?"
        felt = yield from ask_number(question, first_model, min(amount, target.left), felt)
    if felt < min(amount, target.left):
        table.log.note(f"{amount - felt} of the {amount} damage is lost: it doesn't spill over to the next model")
    return felt


def _ask_for_tags(tags: list[str]) -> Procedure[dict[str, int]]:
    counts = {}
    for tag in tags:
        question = f'How many dice came up "{words_of(tag)}"?'
        counts[symbol_name("hit", tag)] = yield from ask_number(question, 0, limits.DICE_PER_ROLL, 0)
    return counts


def _ask_for_failures(results: ResultApplier, side_roll: ResultRule) -> Procedure[None]:
    """The table rolled it all, so only the players know how a test that belongs to the attack went."""
    name, most = name_of_test(results.rules, side_roll.test), results.times(side_roll)
    if most == 1:
        failures = int((yield from confirm(f"Did {results.bearer.name} fail the {name}?")))
    else:
        failures = yield from ask_number(f"How often did {results.bearer.name} fail the {name}?", 0, most, 0)
    for _ in range(failures):
        yield from results.after_test(side_roll.test, False)


class _Rolling:
    """One attack while its dice are rolled."""

    def __init__(self, table: Table[Rules], plan: AttackPlan) -> None:
        self._table, self._plan = table, plan
        self._attack = table.rules.attacks[plan.cast.verb]
        assert plan.cast.target
        self._attacker, self._target = plan.cast.attacker, plan.cast.target
        self._conditions = list(self._target.conditions)
        self.results = ResultApplier(table, plan.cast)
        self.hits = self.attempts = self.lost = self.felt = self._backfires = 0
        self._tagged: Counter[str] = Counter()
        self.volleys = odds.free_volleys(plan, self._attack.hit_step)
        # Planning again must see everyone as they were declared, whatever the side rolls have done since.
        self._declared = _as_it_stands(table, plan) if plan.reads_symbols else None

    def all(self) -> Procedure[None]:
        injuring = Scene(self._table, self._plan.cast)
        for volley in self._plan.free:
            yield from self._free_hits(volley)
        dice_plan = self._plan.dice_plan
        hits: Sequence[Hit | Wound] | None = None
        for step in self._attack.steps:
            if step.side_roll:
                yield from self.results.apply([step.side_roll])
                continue
            dice_plan = self._dice_plan()
            hits = (yield from self._first_dice(dice_plan)) if hits is None else self._again(dice_plan, step.key, hits)
            hits = yield from self._step(dice_plan, step.key, hits)
        dice_plan = self._dice_plan()
        hits = (yield from self._first_dice(dice_plan)) if hits is None else self._again(dice_plan, None, hits)
        if not self._attack.chain:
            self.hits += len(hits)
        self.volleys.append(Volley.of(self._dice, dice_plan.first))
        yield from self._wound(injuring, [hit for hit in hits if isinstance(hit, Wound)])
        if self._backfires:
            yield from injure(self._table, self._attacker, self._backfires)
        self.results.symbols.update(self._tagged)

    def _dice_plan(self) -> DicePlan:
        if self._declared is None:
            return self._plan.dice_plan
        scene = Scene(self._declared.table, self._declared.cast.knowing(self.results.symbols))
        return DicePlan(scene, self._attack.chain)

    def _again(self, dice_plan: DicePlan, key: str | None, hits: Sequence[Hit | Wound]) -> Sequence[Hit | Wound]:
        if dice_plan is self._plan.dice_plan:
            return hits
        planned = {tags: dice_plan.waiting_at(key, tags) for tags in {hit.tags for hit in hits}}
        return [planned[hit.tags] for hit in hits]

    def _first_dice(self, dice_plan: DicePlan) -> Procedure[list[Hit | Wound]]:
        (self._dice,) = yield from roll_amounts(
            self._table.log, [dice_plan.dice], "for attacks", "attack", self._attacker
        )
        _refuse_too_many(self._dice)
        self.attempts += self._dice
        return [dice_plan.first] * self._dice

    def _step(self, dice_plan: DicePlan, key: str, hits: Sequence[Hit | Wound]) -> Procedure[list[Hit | Wound]]:
        # The marks that natural faces give must fall on the real target, and not on the copy that was planned from.
        step = dice_plan.steps[key]._replace(effects=self._plan.dice_plan.scene)
        passed = yield from roll_step(self._table, step, hits)
        self._backfires += passed.backfires
        self._tagged.update(symbol_name("hit", tag) for branch in passed.branches for tag in branch.counted)
        if key == self._attack.hit_step:
            self.hits += len(passed.onward)
        if passed.onward and key != "hit":  # the shared attack gives the marks of a hit, once it is over
            marking = (each for each in dice_plan.scene.at(key) if each.effect.mark and each.effect.on == key)
            inflict(self._table, self._target, map(condition_given, marking))
        return passed.onward

    def _free_hits(self, volley: FreeVolley) -> Procedure[None]:
        log, wording = self._table.log, Wording(f"for {volley.name}", "hit", volley.name)
        (dice,) = yield from roll_amounts(log, [volley.dice], f"for {volley.name} dice", "attack", self._attacker)
        _refuse_too_many(dice)
        hits = (yield from roll_checks(log, [volley.pool] * dice, wording, self._attacker)).passes
        if not volley.pool.dice_each:
            log.note(f"{volley.name}: {count_of(hits, 'hit')}")
        self.attempts, self.hits = self.attempts + dice, self.hits + hits
        wounds = yield from roll_steps(
            self._table, list(volley.dice_plan.steps.values()), [volley.dice_plan.first] * hits
        )
        yield from self._wound(volley.dice_plan.scene, wounds)

    def _wound(self, scene: Scene, wounds: list[Wound]) -> Procedure[None]:
        table, target = self._table, self._target
        felt = yield from roll_damage(table, wounds, self._attacker, target, shrug_wording(table.rules))
        self.felt += sum(each.points for each in felt)
        why = count_of(len(felt), "wound")
        self.lost += yield from wound_with(scene, felt, why, self._plan.models)

    def conditions_given(self) -> list[str]:
        """With those for a hit or for harm, which the shared attack gives once this one has ended."""
        target = self._target
        if not target.in_play:
            return []
        new = [each.label for each in target.conditions if each not in self._conditions]
        scene = Scene(self._table, self._plan.cast)
        for point, happened in (("hit", self.hits), ("damage", self.felt)):
            marks = (keyword(each.effect.mark) for each in scene.at(point) if happened and each.effect.mark)
            new += [words_of(mark) for mark in marks if not target.has(mark)]
        return list(dict.fromkeys(new))


def _refuse_too_many(dice: int) -> None:
    if dice > limits.DICE_PER_ROLL:
        raise InputError(f"That is {dice:,} dice, and the limit is {limits.DICE_PER_ROLL:,}: split the attack.")


def _as_it_stands(table: Table[Rules], plan: AttackPlan) -> Scene:
    state = table.state
    frozen = replace(state, purses=deepcopy(state.purses), pools=dict(state.pools))
    return Scene(Table(frozen, table.game, table.rules), deepcopy(plan.cast))
