"""An edit by hand: what it changed in the file that was edited, laid over the game as it is now."""

import re
from contextlib import suppress
from itertools import takewhile
from typing import Any

from msgspec import UNSET, Struct, structs

from companion.errors import InputError
from companion.model.campaign import Campaign
from companion.model.change import Change, Misfit, Path, diff, patched
from companion.model.event import Event
from companion.model.log import Entry
from companion.storage import files
from companion.storage.faults import dotted, sense_fault
from companion.storage.journal import Journal
from companion.storage.loaded import Check, Complete
from companion.storage.replay import Moment
from companion.storage.steps import steps_from
from companion.text import capitalised, shorten

_MOST_LOGGED = 12


def as_last_saved(journal: Journal, written: Campaign, edited: Moment) -> Campaign:
    """What the editor held before this edit: the state as the app wrote it, and any edits saved from it already."""
    held = written
    later_steps = takewhile(lambda step: step[0] > edited.line, steps_from(journal, journal.tip.undo))
    for number, event in reversed(list(later_steps)):
        if (step := journal.get(number)) and step.edited == edited.line:
            with suppress(Misfit):
                held = patched(held, [change for change in event.changes if change.path != ["next_id"]])
    # This may as well be a copy from before those edits, and a guess must not cost a fighter.
    for key, fighter in held.fighters.items():
        if key not in written.fighters and key not in edited.state.fighters:
            raise InputError(f"it lacks {fighter.name}, who was added by hand after that copy was written")
    return held


def edit_event(original: Campaign, edited: Campaign, now: Campaign, check: Check, complete: Complete) -> Event | None:
    """None if the edit changes nothing. Raises InputError with a phrase that says why it can't be applied."""
    changes = diff(original, edited)
    for change in changes:
        if _overtaken(change, original, now):
            raise InputError(f"the game has changed {dotted(tuple(change.path))} since that copy was written")
    try:
        merged = patched(now, changes)
    except Misfit:
        raise InputError("the game has changed too much since that copy was written") from None
    if merged == now:
        return None
    merged = _with_free_id(merged)
    if fault := sense_fault(merged, check, known=now):
        raise InputError(fault)
    return described(f"edit of {files.STATE}", now, complete(now, merged))


def described(label: str, before: Campaign, after: Campaign) -> Event:
    """A step that no command made, with a log of the values that it changed."""
    changes = diff(before, after)
    entries = [Entry("title", capitalised(label))]
    entries += [Entry("change", _wording(change)) for change in changes[:_MOST_LOGGED]]
    if len(changes) > _MOST_LOGGED:
        entries.append(Entry("note", f"and {len(changes) - _MOST_LOGGED} more"))
    in_battle = after.battles and (after.turn or after.aftermath)
    return Event(label, changes, entries, battle=after.battles[-1].number if in_battle else 0)


def _wording(change: Change) -> str:
    key = dotted(tuple(change.path))
    if change.before is UNSET or change.after is UNSET:
        return f"{key} {'added' if change.before is UNSET else 'removed'}"
    if isinstance(change.before, dict | list) or isinstance(change.after, dict | list):
        return f"{key} changed"
    return f"{key} {shorten(str(change.before), 30)} → {shorten(str(change.after), 30)}"


def _overtaken(change: Change, original: Campaign, now: Campaign) -> bool:
    """Whether the change would now land on something other than what the player was looking at."""
    path = change.path
    if path[0] == "fighters" and len(path) == 2 and change.before is UNSET and path[1] in now.fighters:
        return bool(now.fighters[str(path[1])].name != change.after["name"])
    for depth in range(1, len(path)):
        was, current = _at(original, path[:depth]), _at(now, path[:depth])
        if current is None or (isinstance(was, list) and list(map(_identity, was)) != list(map(_identity, current))):
            return True
    return False


def _identity(item: Any) -> Any:
    """What tells one weapon, condition or battle in a list from the next."""
    if isinstance(item, Struct):
        return next((getattr(item, name) for name in ("label", "name", "number") if hasattr(item, name)), None)
    return item


def _at(value: Any, path: Path) -> Any:
    try:
        for key in path:
            value = getattr(value, str(key)) if isinstance(value, Struct) else value[key]
    except (LookupError, TypeError):
        return None
    return value


def _with_free_id(state: Campaign) -> Campaign:
    """Keeps the next fighter that the app adds from taking the id of one added by hand."""
    taken = [int(key[1:]) for key in state.fighters if re.fullmatch(r"f[0-9]{1,9}", key)]
    return structs.replace(state, next_id=max(state.next_id, max(taken, default=0) + 1))
