"""An attack that was rolled on the table, of which only the unsaved wounds are known."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from companion.asks import Number, Procedure
from companion.dice.amount import ONE
from companion.engine.attack import Outcome
from companion.engine.sequence import Branch, Hit, Wound, plain_path
from companion.engine.table import Table
from companion.games.fluffhammer.harm import Casualties, take_wounds
from companion.games.fluffhammer.schema import Rules
from companion.games.fluffhammer.strikes import WeaponAttack, share_wounds, suffer
from companion.text import count_of

RESULT_QUESTION = "How many unsaved wounds got through"


def most_wounds(volleys: Iterable[tuple[int, WeaponAttack]]) -> int | None:
    """One for each die, unless an effect can turn a hit into several."""
    total = 0
    for dice, strike in volleys:
        if any([count for count, _ in branch.onward] not in ([], [ONE]) for branch in _branches(strike.first)):
            return None
        total += dice
    return total


def _branches(first: Hit | Wound) -> Iterator[Branch]:
    waiting, seen = [first], set()
    while waiting:
        here = waiting.pop()
        if isinstance(here, Hit) and id(here) not in seen:
            seen.add(id(here))
            for _, branch in here.branches:
                yield branch
                waiting += [following for _, following in branch.onward]


def take_result(table: Table[Rules], strikes: list[WeaponAttack], count: int) -> Procedure[Outcome]:
    """The strikes are those of each weapon, on one unit. Saves and Feel No Pain have been rolled."""
    attacker, victim = strikes[0].effects.attacker, strikes[0].victim
    casualties = Casualties(table)
    casualties.watch(victim)
    # The commonest weapon comes last, and deals whatever the players don't put down to another.
    usual = _wounds(strikes[-1])
    shares: list[tuple[WeaponAttack, int]] = []
    left = count
    for strike in strikes[:-1]:
        if _wounds(strike) != usual and left and strike.effects.carried:
            prompt = f"How many of them came from the {table.rules.weapon_name(strike.effects.carried)}?"
            share = int((yield Number(prompt, 0, left, 0, 0, most=left)))
            shares.append((strike, share))
            left -= share
    yield from _suffer_shares(table, [*shares, (strikes[-1], left)])
    summary = casualties.summary(count, "wound") if count else "no harm"
    if any(branch.backfires for strike in strikes for branch in _branches(strike.first)):
        prompt = f"How many unsaved wounds did {attacker.name} take from its own weapons?"
        if own := int((yield Number(prompt, 0, 9999, 0, 0, most=9999))):
            take_wounds(table, attacker, own, f"{count_of(own, 'wound')} from its own weapon")
            summary += f", {count_of(own, 'wound')} to {attacker.name}"
    return Outcome(min(count, 1), summary, 0, 0, struck=[victim] if count else [])


def _suffer_shares(table: Table[Rules], shares: list[tuple[WeaponAttack, int]]) -> Procedure[None]:
    """Each share is a weapon and its number of unsaved wounds."""
    first = shares[0][0]
    if not first.hit_last:
        yield from suffer(table, first, [_wound(strike) for strike, count in shares for _ in range(count)])
        return
    for strike, count in shares:
        for taker, wounds in share_wounds(table, strike, [frozenset()] * count):
            yield from suffer(table, taker, [_wound(taker)] * len(wounds))


def _wounds(strike: WeaponAttack) -> list[Wound]:
    """On the unit, and on each of its characters."""
    return [_wound(each) for each in (strike, *strike.hit_last)]


def _wound(strike: WeaponAttack) -> Wound:
    """What an ordinary unsaved wound does. The table may report one even where the app sees no way through."""
    *_, last = plain_path(strike.first)
    return replace(last, shrug=None, tags=frozenset()) if isinstance(last, Wound) else Wound()
