"""Rolls planned strikes: all the dice to hit, then who is hit, then each victim's wounds, saves and injury."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from companion.asks import Procedure, refuse_too_many, roll
from companion.dice.amount import roll_amounts
from companion.dice.pool import Wording
from companion.engine.attack import Blow, Outcome
from companion.engine.conditions import inflict
from companion.engine.effects import Effects
from companion.engine.sequence import Hit, Step, Wound
from companion.engine.sequence_dice import roll_step
from companion.engine.sequence_odds import Volley, mean_past
from companion.engine.table import Table
from companion.games.coreheim.facts import takes_the_dose
from companion.games.coreheim.schema import SIDES, Rules
from companion.games.coreheim.strikes import Strike, Tags, Wounding, crib, distinct, modifiers_of
from companion.games.coreheim.warriors import COATED
from companion.games.coreheim.wounds import plain_injury, take_wounds
from companion.model.fighter import Fighter
from companion.text import count_of, listing


class _Scored(NamedTuple):
    """A hit that has yet to land on anyone."""

    strike: Strike
    tags: Tags
    marks: tuple[tuple[str, int, str], ...]


def resolve_strikes(table: Table[Rules], attacker: Fighter, strikes: Sequence[Strike]) -> Procedure[Outcome]:
    _use_poison(table, attacker, strikes)
    scored = yield from _roll_to_hit(table, attacker, strikes)
    landed = yield from _land(table, attacker, scored)
    summary = [count_of(len(scored), "hit") if scored else "miss"]
    struck = [each for each in distinct(v for strike in strikes for v in strike.victims) if each.id in landed]
    harmed_by: list[Blow] = []
    for victim in struck:
        summary.append((yield from _suffer(table, attacker, victim, landed[victim.id], harmed_by)))
    hit_by = [Blow(victim, hit.strike.effects.carried) for victim in struck for hit in landed[victim.id]]
    volleys = [Volley.of(count, strike.to_hit) for strike, count in Counter(strikes).items()]
    expected = float(mean_past(volleys, "hit"))
    return Outcome(
        len(scored), ", ".join(summary), len(strikes), expected, struck=struck, hit_by=hit_by, harmed_by=harmed_by
    )


def log_and_resolve(table: Table[Rules], roller: Fighter, strikes: Sequence[Strike]) -> Procedure[Outcome]:
    """For a spell, fall or hazard, whose plan no shared command has logged."""
    modifiers = ", ".join(map(str, modifiers_of(strikes)))
    table.log.modifier(crib(strikes, "attack") + (f" ({modifiers})" if modifiers else ""))
    return (yield from resolve_strikes(table, roller, strikes))


def apply_wounds(
    table: Table[Rules], attacker: Fighter, strikes: Sequence[Strike], wounds: list[tuple[Fighter, int]]
) -> Procedure[Outcome]:
    """Where the table has rolled as far as the saves. Each victim's wounds count as from its first strike's weapon."""
    _use_poison(table, attacker, strikes)
    summary, struck = [], []
    for victim, count in wounds:
        harm = next(filter(None, (strike.harm_to(victim) for strike in strikes)), None)
        if count:
            injury = harm.injury if harm else plain_injury(table, victim)
            summary.append((yield from take_wounds(table, victim, [injury] * count, attacker)))
            struck.append(victim)
    total = sum(count for _, count in wounds)
    return Outcome(
        len(struck), ", ".join([count_of(total, "wound") if total else "no harm", *summary]), 0, 0, struck=struck
    )


def _use_poison(table: Table[Rules], attacker: Fighter, strikes: Sequence[Strike]) -> None:
    if table.in_battle and not COATED.get(attacker):
        poisoned = (strike.effects.carried for strike in dict.fromkeys(strikes) if takes_the_dose(strike.effects))
        if carried := next(poisoned, None):
            COATED.set(attacker, carried.label)
            table.log.effect(f"{table.weapon_of(attacker, carried)} carries the poison for this battle")


def _roll_to_hit(table: Table[Rules], attacker: Fighter, strikes: Sequence[Strike]) -> Procedure[list[_Scored]]:
    if not strikes:
        return []
    names = listing(target.name for target in distinct(strike.target for strike in strikes))
    # These effects have no target, since a hit's marks go to whomever it lands on.
    untargeted = Effects(table.rules, attacker)
    step = Step(
        "hit", Wording("to hit", "hit", f"To hit {names}"), untargeted, lambda _: strikes[0].to_hit.pool, in_order=True
    )
    passed = yield from roll_step(table, step, [each.to_hit for each in strikes], every_face=len(set(strikes)) > 1)
    hitting = [strike for strike, hits in zip(strikes, passed.by_hit, strict=True) if hits]
    for name, count in Counter(each.target.name for each in hitting if each.to_hit.pool.certain).items():
        table.log.note(f"{count_of(count, 'hit')} on {name} without a roll")
    rolled = (each.to_hit.pool for each in hitting if each.harms[0].criticals and each.to_hit.pool.dice_each)
    if any((pool.needs or 0) >= SIDES for pool in rolled):
        table.log.note(f"Only a {SIDES} could hit, so it is no critical")
    return [
        _Scored(strike, hit.tags, branch.marks)
        for strike, hits, branch in zip(strikes, passed.by_hit, passed.branches, strict=True)
        for hit in hits
    ]


def _land(table: Table[Rules], attacker: Fighter, scored: list[_Scored]) -> Procedure[dict[str, list[_Scored]]]:
    """The hits that each warrior takes, by its id."""
    landed: dict[str, list[_Scored]] = {}
    for ids, run in groupby(scored, lambda hit: [victim.id for victim in hit.strike.victims]):
        hits, among = list(run), table.state.by_ids(ids)
        victims = [among[0] for _ in hits]
        if len(among) > 1:
            key = ", ".join(f"{face} for {warrior.name}" for face, warrior in enumerate(among, 1))
            faces = yield from roll(len(hits), len(among), "for who is hit", attacker, needs=key)
            victims = [among[face - 1] for face in faces]
            table.log.dice(f"Who is hit ({key})", faces, ", ".join(victim.name for victim in victims))
        for victim, hit in zip(victims, hits, strict=True):
            landed.setdefault(victim.id, []).append(hit)
    return landed


def _suffer(
    table: Table[Rules], attacker: Fighter, victim: Fighter, hits: list[_Scored], harmed_by: list[Blow]
) -> Procedure[str]:
    """All of one attack's hits on one warrior. Adds to `harmed_by`, and returns a few words on what came of them."""
    harms = [harm for hit in hits if (harm := hit.strike.harm_to(victim))]
    waiting = [(harm, harm.to_wound(hit.tags)) for harm, hit in zip(harms, hits, strict=True)]
    wounding = yield from _roll(table, harms[0].wound_step, waiting)
    wounds: list[tuple[Wounding, Hit | Wound]] = []
    for harm, hit in wounding:
        count, wound = harm.wounds(hit.tags)
        wounds += [(harm, wound)] * count
    if len(wounds) > len(wounding):
        table.log.note(f"With criticals, that is {count_of(len(wounds), 'wound')}")
    _log_no_save(table, victim, [wound for _, wound in wounds])
    unsaved = yield from _roll(table, harms[0].save_step, wounds)
    amounts = [wound.damage for _, wound in unsaved if isinstance(wound, Wound)]
    points = yield from roll_amounts(table.log, amounts, "for damage", "wound", attacker)
    refuse_too_many(sum(points), "for injuries")
    injuries = [harm.injury for (harm, _), count in zip(unsaved, points, strict=True) for _ in range(count)]
    harmed_by += [Blow(victim, harm.effects.carried) for (harm, _), count in zip(unsaved, points, strict=True) if count]
    if injuries:
        words = yield from take_wounds(table, victim, injuries, attacker)
    else:
        words = f"{victim.name} saves" if wounds and not unsaved else f"{victim.name} is unhurt"
    inflict(table, victim, (mark for hit in hits for mark in hit.marks))
    return words


def _roll(
    table: Table[Rules], step: Step, waiting: list[tuple[Wounding, Hit | Wound]]
) -> Procedure[list[tuple[Wounding, Hit | Wound]]]:
    """One step for hits from any of the attacker's weapons. Each that goes on stays with its own weapon."""
    unlike = len({harm for harm, _ in waiting}) > 1
    passed = yield from roll_step(table, step, [hit for _, hit in waiting], every_face=unlike)
    return [(harm, hit) for (harm, _), hits in zip(waiting, passed.by_hit, strict=True) for hit in hits]


def _log_no_save(table: Table[Rules], victim: Fighter, wounds: list[Hit | Wound]) -> None:
    pools = [wound.pool for wound in wounds if isinstance(wound, Hit)]
    for why, count in Counter(pool.why for pool in pools if pool.certain is False and pool.why).items():
        table.log.note(f"{victim.name} has no save against {count_of(count, 'wound')} ({why})")
