"""Plays tests and tables out on a copy of the table, down every branch, for their exact odds."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import cache, cached_property, partial, reduce
from itertools import product
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from companion.asks import Landed, Procedure, Roll
from companion.dice.amount import Amount
from companion.dice.distribution import Distribution, Work
from companion.engine.table import Table
from companion.games.custom import harm
from companion.games.custom.language import ResultRule
from companion.games.custom.reading import Cast
from companion.games.custom.results import ResultApplier, rows_for, second_chance, table_die, test_pool
from companion.games.custom.scene import Scene
from companion.games.custom.schema import Rules
from companion.model.fighter import Fighter

_STEPS_PER_PLAY = 250  # playing one result out takes about as long as this many steps of arithmetic
_TRIALS_KEPT = 32
_DRY = ("empty", "jammed", "cooling")
_Saved = tuple[dict[str, Fighter], dict[str, dict[str, int]], dict[str, int]]
_DECODER = msgspec.json.Decoder(_Saved)
Act = Callable[[ResultApplier], Procedure[object]]


class State(NamedTuple):
    """All that results can change, frozen."""

    saved: bytes  # the fighters concerned, the purses and the pools
    symbols: frozenset[tuple[str, int]] = frozenset()
    out: bool = False
    dry: bool = False


Play = Callable[[State], Distribution[State]]


class Trial:
    """Plays results out for one cast, down every branch, and changes nothing."""

    def __init__(self, table: Table[Rules], cast: Cast, start: State) -> None:
        self.start = start
        self.take_up(table, cast)
        self.landing, self.one_roll, self.on_table = cache(self._landing), cache(self._one_roll), cache(self._on_table)
        self.tested = cache(self._tested)

    def take_up(self, table: Table[Rules], cast: Cast) -> None:
        self._table, self._cast, self._work = table, cast, Work()

    def open(self, state: State) -> ResultApplier:
        self._work.spend(_STEPS_PER_PLAY)
        self._people, purses, pools = _DECODER.decode(state.saved)
        real, cast = self._table, self._cast
        draft = replace(real.state, fighters=real.state.fighters | self._people, purses=purses, pools=pools, battles=[])
        attacker = self._people[cast.attacker.id]
        target = self._people[cast.target.id] if cast.target else None
        carried = attacker.weapon(cast.carried.label) if cast.carried else None
        cast = cast._replace(attacker=attacker, target=target, carried=carried)
        results = ResultApplier(Table(draft, real.game, real.rules, force=True), cast)
        results.symbols = Counter(dict(state.symbols))
        return results

    def close(self, results: ResultApplier) -> State:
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

    def _remembering(self, play: Play) -> Play:
        """Plays each state out once. Symbols that only the hits read are set aside, since they can't change it."""
        played, read = cache(play), self._table.rules.names_for_rolls

        def play_once(state: State) -> Distribution[State]:
            aside = Counter({name: count for name, count in state.symbols if name not in read})
            ends = played(state._replace(symbols=state.symbols - set(aside.items())))
            return ends.map(lambda end: end._replace(symbols=frozenset((aside + Counter(dict(end.symbols))).items())))

        return play_once

    def _landing(self, key: str, total: int) -> Play:
        return self._remembering(lambda state: self.after(state, lambda results: results.land_on(key, total)))

    def _one_roll(self, key: str, dice: tuple[Amount, ...]) -> Play:
        """One roll on a table, of one die or of the one that counts among several."""
        rolled_on = self._table.rules.tables[key]
        natural = self._table.rules.die_of(rolled_on).totals()
        each = (natural.map(die.result) if die.dice else Distribution.certain(die.result(0)) for die in dice)
        totals = reduce(lambda a, b: a.combine(b, max if rolled_on.counts == "highest" else min), each)
        # Totals that land on the same rows are played out once.
        alike: dict[tuple[int, ...], int] = {}
        rows = totals.map(lambda total: alike.setdefault(tuple(map(id, rows_for(rolled_on, total))), total))

        @cache
        def play(state: State) -> Distribution[State]:
            if state.out and self._cast.about_target:  # further injuries can't change that
                return Distribution.certain(state)
            return rows.then(lambda total: self.landing(key, total)(state))

        return play

    def _on_table(self, state: State, key: str, dice: tuple[Amount, ...]) -> Distribution[State]:
        if not dice:
            return Distribution.certain(state)
        if self._table.rules.tables[key].counts != "every":
            return self.one_roll(key, dice)(state)
        states = Distribution.certain(state)
        for count in range(1, len(dice)):  # each builds on the last, which is remembered
            states = self.on_table(state, key, dice[:count])
        return states.then(self.one_roll(key, dice[-1:]))

    @cached_property
    def after_rolls(self) -> Distribution[State]:
        """Where the attack's own tests, tables and results lead."""
        return self.through(Distribution.certain(self.start), self._table.rules.attacks[self._cast.verb].rolls)

    def through(self, states: Distribution[State], results: list[ResultRule]) -> Distribution[State]:
        for result in results:
            states = states.then(self._remembering(partial(self._side_roll, result)))
        return states

    def _side_roll(self, result: ResultRule, state: State) -> Distribution[State]:
        results = self.open(state)
        if not results.that_hold([result]):
            return Distribution.certain(state)
        if result != ResultRule(when=result.when, table=result.table, test=result.test, dice=result.dice):
            return self.after(state, lambda each: each.apply([result]))
        times = results.times(result)
        self._work.spend(times * times)
        if result.table:
            die = table_die(Scene(results.table, results.cast), result.table)
            return self.on_table(state, result.table, (die,) * times)
        states = Distribution.certain(state)
        if times:
            fails = 1 - test_pool(results.table, results.cast, result.test).chance
            if again := second_chance(results.table, results.cast, result.test):
                fails *= 1 - again.chance
            passes = Distribution.chance_of(1 - fails)
            for _ in range(times):
                ways = states.combine(passes, lambda now, passed: (bool(passed), now))
                states = ways.then(lambda way: self.tested(result.test, *way))
        return states

    def _tested(self, key: str, passed: bool, state: State) -> Distribution[State]:
        test = self._table.rules.tests[key]
        if not (test.passes if passed else test.fails):
            return Distribution.certain(state)
        return self.after(state, lambda results: results.after_test(key, passed))

    @cached_property
    def wounded(self) -> State:
        """The bearer with no health left."""
        results = self.open(self.start)
        harm.lose_health(results.table, results.bearer, harm.target_of(results.rules, results.bearer).left)
        return self.close(results)


def trial_of(table: Table[Rules], cast: Cast) -> Trial:
    """The last one for the same fighters, where nothing that its rolls read has changed."""
    state, people = table.state, [cast.attacker, *filter(None, [cast.target])]
    people += state.by_ids([key for each in people for key in each.engaged])
    start = State(msgspec.json.encode(({each.id: each for each in people}, state.purses, state.pools)))
    scene, known = Scene(table, cast), table.rules.trials
    read = tuple(scene.read(name) for name in sorted(table.rules.names_for_rolls))
    key = (start, read, cast.verb, cast.about_target, cast.carried and cast.carried.label, table.in_battle)
    if key not in known:
        if len(known) >= _TRIALS_KEPT:
            known.clear()
        known[key] = Trial(table, cast, start)
    trial: Trial = known[key]
    trial.take_up(table, cast)
    return trial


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
