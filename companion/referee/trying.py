"""Tries a ruleset's weapons on its profiles, to find the faults that show only when an attack is made."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from random import Random

from companion import limits
from companion.commands.attacks import AnyAttack, verb
from companion.dice.distribution import TooMuchWork, in_a_hurry
from companion.engine.attack import NoOdds, options_of
from companion.engine.kinds import Flag
from companion.errors import CompanionError
from companion.referee.faults import recorded
from companion.referee.sandbox import Bout, Sandbox
from companion.rulebook.files import Ruleset
from companion.text import printable

_NEAR, _FAR = 1, 30


@dataclass
class Tried:
    attacks: int = 0
    is_complete: bool = True
    faults: dict[str, str] = field(default_factory=dict)  # by what went wrong, so that each is told once
    slow: dict[str, str] = field(default_factory=dict)  # by weapon, a bout whose odds would hold up the screen


def try_attacks(ruleset: Ruleset) -> Tried:
    sandbox, tried, random = Sandbox(ruleset), Tried(), Random(0)
    bouts, deadline = _bouts(sandbox), time.process_time() + limits.SECONDS_OF_TRYING
    for bout in islice(bouts, limits.ATTACKS_TRIED):
        for words in _ways(bout.attack):
            _try(sandbox, bout._replace(words=words), random, tried)
        tried.attacks += 1
        if time.process_time() > deadline:
            break
    tried.is_complete = next(bouts, None) is None
    return tried


def _bouts(sandbox: Sandbox) -> Iterator[Bout]:
    """Each weapon meets each profile, and is borne by each. Every weapon has one go before any has two."""
    profiles = list(sandbox.rules.profiles) or [""]
    unarmed = [sandbox.game.melee] if sandbox.game.melee else []
    for turn in range(len(profiles)):
        for place, weapon in enumerate([*sandbox.rules.weapons, ""]):
            target, attacker = profiles[(place + turn) % len(profiles)], profiles[turn]
            for attack in sandbox.attacks_with(weapon) if weapon else unarmed:
                yield Bout(attack, weapon, attacker, target)


def _ways(attack: AnyAttack) -> list[str]:
    """Near with no option, and far with every option that is on or off."""
    flags = " ".join(option.name for option in options_of(attack.options) if isinstance(option.kind, Flag))
    if attack.ranged:
        return [f"dist={_NEAR}", f"dist={_FAR} {flags}".strip()]
    return list(dict.fromkeys(["", flags]))


def _try(sandbox: Sandbox, bout: Bout, random: Random, tried: Tried) -> None:
    try:
        sandbox.roll(bout, random)
        shot = sandbox.forecast(bout)
        with in_a_hurry():
            shot.odds()
    except NoOdds:
        return
    except TooMuchWork:
        tried.slow.setdefault(bout.weapon, _in_words(bout))
    except CompanionError as error:
        if str(error) not in tried.faults:
            key = next(_keys_quoted(sandbox.ruleset.document, str(error)), verb(bout.attack))
            tried.faults[str(error)] = f"{printable(key)}: {error} It came up as {_in_words(bout)}."
    except Exception as error:
        if repr(error) not in tried.faults:
            tried.faults[repr(error)] = f"{verb(bout.attack)}: {recorded(error, _in_words(bout))}"


def _keys_quoted(part: object, message: str, key: str = "") -> Iterator[str]:
    """The dotted keys of the expressions that an error quotes."""
    if isinstance(part, dict):
        for name, value in part.items():
            yield from _keys_quoted(value, message, f"{key}.{name}" if key else name)
    elif isinstance(part, list):
        for number, value in enumerate(part, 1):
            yield from _keys_quoted(value, message, f"{key}[{number}]")
    elif isinstance(part, str) and part and f'"{part}"' in message:
        yield key


def _in_words(bout: Bout) -> str:
    attacker, target = bout.attacker or "a fighter", bout.target or "another"
    words = f"{attacker} attacked {target} with {bout.weapon or 'no weapon'}"
    return printable(f"{words} ({bout.words})" if bout.words else words)
