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
from companion.games.fluffhammer.strikes import Strike, suffer
from companion.text import count_of

RESULT_QUESTION = "How many unsaved wounds got through"


def most_wounds(volleys: Iterable[tuple[int, Strike]]) -> int | None:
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


def take_result(table: Table[Rules], strikes: list[Strike], count: int) -> Procedure[Outcome]:
    """The strikes are those of each weapon, on one unit. Saves and Feel No Pain have been rolled."""
    attacker, victim = strikes[0].effects.attacker, strikes[0].victim
    casualties = Casualties(table)
    casualties.watch(victim)
    # The commonest weapon comes last, and deals whatever the players don't put down to another.
    usual = _wound(strikes[-1])
    wounds: list[Wound] = []
    for strike in strikes[:-1]:
        if _wound(strike) != usual and (left := count - len(wounds)) and strike.effects.carried:
            prompt = f"How many of them came from the {table.rules.weapon_name(strike.effects.carried)}?"
            wounds += [_wound(strike)] * int((yield Number(prompt, 0, left, 0, 0, most=left)))
    yield from suffer(table, strikes[0], wounds + [usual] * (count - len(wounds)))
    summary = casualties.summary(count, "wound") if count else "no harm"
    if any(branch.backfires for strike in strikes for branch in _branches(strike.first)):
        prompt = f"How many unsaved wounds did {attacker.name} take from its own weapons?"
        if own := int((yield Number(prompt, 0, 9999, 0, 0, most=9999))):
            take_wounds(table, attacker, own, f"{count_of(own, 'wound')} from its own weapon")
            summary += f", {count_of(own, 'wound')} to {attacker.name}"
    return Outcome(min(count, 1), summary, 0, 0, struck=[victim] if count else [])


def _wound(strike: Strike) -> Wound:
    """What an ordinary unsaved wound does. The table may report one even where the app sees no way through."""
    *_, last = plain_path(strike.first)
    return replace(last, shrug=None, tags=frozenset()) if isinstance(last, Wound) else Wound()
