"""Exact odds. The steps are folded by the shared sequence; tests and tables are played out on a copy of the table."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import product
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from companion.asks import Landed, Procedure, Roll
from companion.dice.amount import ONE, Amount
from companion.dice.distribution import Distribution, Work
from companion.engine.attack import Odds
from companion.engine.sequence import Branch, Hit, Wound
from companion.engine.sequence_odds import Volley, chance_of_any, damage_dealt, fold_wounds, harm_done
from companion.engine.table import Table
from companion.games.custom import harm, weapons
from companion.games.custom.language import Result
from companion.games.custom.planning import AttackPlan, Strike
from companion.games.custom.results import Results, rows_for, second_chance, table_die, test_pool
from companion.games.custom.scene import Cast, Scene
from companion.games.custom.schema import Rules
from companion.model.fighter import Fighter

_STEPS_PER_PLAY = 250  # playing one result out takes about as long as this many steps of arithmetic
_DRY = ("empty", "jammed", "cooling")
_Saved = tuple[dict[str, Fighter], dict[str, dict[str, int]], dict[str, int]]
_DECODER = msgspec.json.Decoder(_Saved)
Act = Callable[[Results], Procedure[object]]


class State(NamedTuple):
    """All that results can change, frozen."""

    saved: bytes  # the fighters concerned, the purses and the pools
    symbols: frozenset[tuple[str, int]] = frozenset()
    out: bool = False
    dry: bool = False


class Trial:
    """Plays results out for one cast, down every branch, and changes nothing."""

    def __init__(self, table: Table[Rules], cast: Cast) -> None:
        self._table, self._cast, self._work = table, cast, Work()
        state, people = table.state, [cast.attacker, *filter(None, [cast.target])]
        people += state.by_ids([key for each in people for key in each.engaged])
        self.start = State(msgspec.json.encode(({each.id: each for each in people}, state.purses, state.pools)))
        self.landing = cache(self._landing)

    def open(self, state: State) -> Results:
        self._work.spend(_STEPS_PER_PLAY)
        self._people, purses, pools = _DECODER.decode(state.saved)
        real, cast = self._table, self._cast
        draft = replace(real.state, fighters=real.state.fighters | self._people, purses=purses, pools=pools, battles=[])
        attacker = self._people[cast.attacker.id]
        target = self._people[cast.target.id] if cast.target else None
        carried = attacker.weapon(cast.carried.label) if cast.carried else None
        cast = cast._replace(attacker=attacker, target=target, carried=carried)
        results = Results(Table(draft, real.game, real.rules, force=True), cast)
        results.symbols = Counter(dict(state.symbols))
        return results

    def close(self, results: Results) -> State:
        state, carried = results.table.state, results.cast.carried
        saved = msgspec.json.encode((self._people, state.purses, state.pools))
        dry = carried is not None and carried.state in _DRY
        return State(saved, frozenset((+results.symbols).items()), results.bearer.out, dry)

    def after(self, state: State, act: Act) -> Distribution[State]:
        """Where one act can lead, with whatever rolls it calls for."""
        ends: list[tuple[Fraction, Distribution[State]]] = []
        waiting: list[tuple[list[tuple[int, ...]], Fraction]] = [([], Fraction(1))]
        while waiting:
            rolled, chance = waiting.pop()
            results = self.open(state)
            if ask := _next_roll(act(results), rolled):
                self._work.spend(ask.sides ** min(ask.count, 30))
                ways = list(product(range(1, ask.sides + 1), repeat=ask.count))
                waiting += [([*rolled, way], chance / len(ways)) for way in ways]
            else:
                ends.append((chance, Distribution.certain(self.close(results))))
        return Distribution.mix(ends)

    def _landing(self, key: str, total: int, state: State) -> Distribution[State]:
        return self.after(state, lambda results: results.land_on(key, total))

    def on_table(self, state: State, key: str, dice: Sequence[Amount]) -> Distribution[State]:
        rolled_on = self._table.rules.tables[key]
        natural = self._table.rules.die_of(rolled_on).totals()
        rolls = [natural.map(die.result) if die.dice else Distribution.certain(die.result(0)) for die in dice]
        while rolled_on.counts != "every" and len(rolls) > 1:
            rolls.append(rolls.pop().combine(rolls.pop(), max if rolled_on.counts == "highest" else min))
        # Totals that land on the same rows are played out once.
        alike: dict[tuple[int, ...], int] = {}
        states = Distribution.certain(state)
        for totals in rolls:
            rows = totals.map(lambda total: alike.setdefault(tuple(map(id, rows_for(rolled_on, total))), total))
            states = states.combine(rows, lambda now, total: (total, now)).then(lambda pair: self.landing(key, *pair))
        return states

    def side_roll(self, result: Result, state: State) -> Distribution[State]:
        results = self.open(state)
        if not results.that_hold([result]):
            return Distribution.certain(state)
        if result != Result(when=result.when, table=result.table, test=result.test, dice=result.dice):
            return self.after(state, lambda each: each.apply([result]))
        times = results.times(result)
        self._work.spend(times * _STEPS_PER_PLAY)
        if result.table:
            die = table_die(Scene(results.table, results.cast), result.table)
            return self.on_table(state, result.table, [die] * times)
        states = Distribution.certain(state)
        if times:
            fails = 1 - test_pool(results.table, results.cast, result.test).chance
            if again := second_chance(results.table, results.cast, result.test):
                fails *= 1 - again.chance
            taken = cache(partial(self._tested, result.test, Distribution.chance_of(1 - fails)))
            for _ in range(times):
                states = states.then(taken)
        return states

    def _tested(self, key: str, passes: Distribution[int], state: State) -> Distribution[State]:
        return passes.then(lambda passed: self.after(state, lambda results: results.after_test(key, bool(passed))))


def _next_roll(procedure: Procedure[object], rolled: list[tuple[int, ...]]) -> Roll | None:
    """The roll that it asks for after these, unless it ends first."""
    try:
        ask = next(procedure)
        for faces in rolled:
            ask = procedure.send(Landed(faces))
    except StopIteration:
        return None
    assert isinstance(ask, Roll)
    return ask


def free_volleys(plan: AttackPlan, hit_step: str) -> list[Volley]:
    volleys = []
    for each in plan.free:
        results = each.pool.results().weights
        onward = {True: Branch(((ONE, each.strike.first),)), False: Branch()}
        branches = tuple((frozenset({result}), onward[result.passed]) for result in results)
        volleys.append(Volley(each.dice.distribution(), Hit(hit_step, each.pool, branches)))
    return volleys


def odds_of(table: Table[Rules], plan: AttackPlan) -> Odds:
    attack = table.rules.attacks[plan.cast.verb]
    symbols, dry = _side_rolls(table, plan)
    injuries = Trial(table, plan.cast._replace(about_target=True)) if table.rules.harm.injury else None
    hit = out = Fraction(0)
    damages = []
    for shown, chance in symbols.items():
        strike = (
            Strike(Scene(table, plan.cast.knowing(dict(shown))), attack.chain) if plan.reads_symbols else plan.strike
        )
        volleys = [*free_volleys(plan, attack.hit_step), Volley(strike.dice.distribution(), strike.first)]
        damage, falls = _harm(table, plan, strike, volleys, injuries)
        hit += chance * chance_of_any(volleys, attack.hit_step)
        out += chance * falls
        damages.append((chance, damage))
    return Odds(hit, out, damages[0][1] if len(damages) == 1 else Distribution.mix(damages), dry)


def _side_rolls(table: Table[Rules], plan: AttackPlan) -> tuple[Distribution[frozenset[tuple[str, int]]], Fraction]:
    """The symbols that change the hits, and the chance that the weapon is left unready."""
    attack, carried = table.rules.attacks[plan.cast.verb], plan.cast.carried
    rolls = [*filter(None, (step.side_roll for step in attack.steps)), *attack.after]
    weapon = table.rules.weapon(carried) if carried else None
    sure = weapon is not None and carried is not None and weapons.stops_after_use(weapon, carried)
    if not (rolls and (plan.reads_symbols or table.rules.results_stop_weapons)):
        return Distribution.certain(frozenset()), Fraction(sure)
    trial = Trial(table, plan.cast)
    states = Distribution.certain(trial.start)
    for result in rolls:
        states = states.then(partial(trial.side_roll, result))
    symbols = states.map(lambda state: frozenset(each for each in state.symbols if each[0] in plan.reads_symbols))
    return symbols, Fraction(1) if sure else states.chance(lambda state: state.dry)


def _harm(
    table: Table[Rules], plan: AttackPlan, strike: Strike, volleys: list[Volley], injuries: Trial | None
) -> tuple[Distribution[int], Fraction]:
    assert plan.cast.target
    target = harm.target_of(table.rules, plan.cast.target, plan.models)
    if not (target.whole and target.models.number):
        return damage_dealt(volleys), Fraction(0)
    if injuries is None:
        return harm_done(volleys, target.models)
    key = table.rules.harm.injury
    die_of = cache(lambda tags: table_die(strike.scene.tagged(tags), key))

    def wounded(so_far: tuple[int, tuple[Amount, ...]], wound: Wound, points: int) -> tuple[int, tuple[Amount, ...]]:
        lost, rolls = target.after(so_far[0], points, wound.spread)
        return lost, so_far[1] + (die_of(wound.tags),) * rolls

    def chances() -> Iterator[Fraction]:
        none: tuple[Amount, ...] = ()
        for (_, dice), chance in fold_wounds(volleys, (0, none), wounded).items():
            if dice:
                results = injuries.open(injuries.start)
                harm.lose_health(results.table, results.bearer, target.left)
                yield chance * injuries.on_table(injuries.close(results), key, dice).chance(lambda state: state.out)

    return damage_dealt(volleys), sum(chances(), Fraction(0))
