"""Who each fighter id stood for at some point of a campaign. Names and sides change, and fighters leave."""

from collections.abc import Iterable
from typing import NamedTuple

from companion.model.campaign import Campaign
from companion.model.change import Change
from companion.model.event import Event


class Identity(NamedTuple):
    name: str
    side: str


Identities = dict[str, Identity]


class BattleLog(NamedTuple):
    events: list[Event]  # oldest first, with the steps after the battle
    roster: Identities  # as the battle ended


def identities(state: Campaign) -> Identities:
    return {key: Identity(fighter.name, fighter.side) for key, fighter in state.fighters.items()}


def follow(roster: Identities, changes: Iterable[Change]) -> None:
    """Brings the roster up to date with these changes."""
    for change in changes:
        match change.path, change.after:
            case ["fighters", str(key)], {"name": name, "side": side}:
                roster[key] = Identity(name, side)
            case ["fighters", str(key)], _:
                roster.pop(key, None)
            case ["fighters", str(key), "name"], name if key in roster:
                roster[key] = Identity(name, roster[key].side)
            case ["fighters", str(key), "side"], side if key in roster:
                roster[key] = Identity(roster[key].name, side)
