"""Runs an attack's real procedure down every branch of its dice, to check its odds fraction for fraction."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import comb
from typing import NamedTuple

import msgspec

from companion.asks import Landed, Pick, Roll
from companion.commands.attacks import forecast, read_order
from companion.engine.attack_effects import plan_attack
from companion.engine.table import Table
from companion.model.change import copy_of
from companion.model.fighter import Fighter

MOST_BRANCHES = 20_000


class End(NamedTuple):
    """One way that an attack can end."""

    hit: bool
    lost: int  # the first target's health, over all its models
    out: bool
    empty: bool


class TooManyBranches(Exception):
    pass


def branches(procedure, most=MOST_BRANCHES):
    """Each result of `procedure()` with its chance. Questions get the answers that a script gets."""
    waiting, runs = [((), Fraction(1))], 0
    while waiting:
        answers, chance = waiting.pop()
        if (runs := runs + 1) + len(waiting) > most:
            raise TooManyBranches
        running, given = procedure(), list(answers)
        try:
            ask, place = next(running), 0
            while True:
                if place == len(given):
                    (first, share), *others = _ways(ask, most)
                    waiting += [((*given, way), chance * odds) for way, odds in others]
                    given.append(first)
                    chance *= share
                answer = Landed(given[place]) if isinstance(ask, Roll) else given[place]
                ask, place = running.send(answer), place + 1
        except StopIteration as done:
            yield done.value, chance


def _ways(ask, most):
    if not isinstance(ask, Roll):
        return [(list(ask.default) if isinstance(ask, Pick) else ask.default, 1)]
    faces = range(1, ask.sides + 1)
    if ask.app_only:
        return [([1] * ask.count, 1)]
    if ask.passes is None:
        if ask.sides**ask.count > most:
            raise TooManyBranches
        return [(way, Fraction(1, ask.sides**ask.count)) for way in product(faces, repeat=ask.count)]
    # The roll itself says that only the number of successes matters.
    passing = [face for face in faces if ask.passes(face)]
    failing = [face for face in faces if face not in passing]
    each = Fraction(len(passing), ask.sides)
    ways = [
        (
            passing[-1:] * hits + failing[:1] * (ask.count - hits),
            comb(ask.count, hits) * each**hits * (1 - each) ** (ask.count - hits),
        )
        for hits in range(ask.count + 1)
    ]
    return [way for way in ways if way[1]]


def _health_left(table, fighter):
    health = table.rules.stats(fighter).health
    return max(0, fighter.models * health - fighter.damage)


def _put_back(changed, fresh):
    for field in fresh.__struct_fields__:
        setattr(changed, field, getattr(fresh, field))


def ends(players, line, most=MOST_BRANCHES):
    """The chance of each `End` of a `shoot` or `fight`, and the odds that the app gives for it."""
    referee = players.referee
    call, view = referee.read(line), referee.view()
    attack, command = referee.game.attacks[call.name], referee.commands[call.name]
    shot = forecast(attack, view, read_order(attack, view, command, call.words))
    saved = msgspec.json.encode(view.state.fighters)
    read = msgspec.json.Decoder(dict[str, Fighter]).decode
    state = msgspec.structs.replace(copy_of(view.state), battles=[])
    table = Table(state, view.game, view.rules, force=True)
    order = read_order(attack, table, command, call.words)
    plan, target = plan_attack(attack, table, order), order.targets[0]
    before = _health_left(table, target)

    def once():
        # The plan points at these fighters and weapons, so they are put back in place for each run.
        for fighter, fresh in zip(state.fighters.values(), read(saved).values(), strict=True):
            for weapon, fresh_weapon in zip(fighter.weapons, fresh.weapons, strict=True):
                _put_back(weapon, fresh_weapon)
            fresh.weapons = fighter.weapons
            _put_back(fighter, fresh)
        state.pools = dict(view.state.pools)
        outcome = yield from attack.resolve(Table(state, view.game, view.rules, force=True), order, plan)
        empty = any(weapon.state in ("empty", "cooling") for weapon in order.weapons)
        return End(outcome.hits > 0, before - _health_left(table, target), target.out, empty)

    found = Counter()
    for end, chance in branches(once, most):
        found[end] += chance
    assert sum(found.values()) == 1
    return found, shot.odds(), before


def assert_exact(players, line, *, fields=("hit", "out", "damage", "empty"), most=MOST_BRANCHES):
    """The odds must equal what the dice do. Leave `damage` out of `fields` where some can be wasted on a model."""
    found, odds, left = ends(players, line, most)

    def chance(holds):
        return sum((share for end, share in found.items() if holds(end)), Fraction(0))

    for field in set(fields) & {"hit", "out", "empty"}:
        rolled = chance(lambda end, field=field: getattr(end, field))
        assert getattr(odds, field) == rolled, (
            f"{line}: {field} is {rolled} by the dice, {getattr(odds, field)} by the odds"
        )
    if "damage" in fields:
        for lost in range(left + 1):
            expected = odds.damage.chance(lambda dealt, lost=lost: min(dealt, left) == lost)
            assert expected == chance(lambda end, lost=lost: end.lost == lost), f"{line}: the chance of {lost} damage"
    return odds
