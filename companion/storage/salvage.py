"""The most that can be recovered when the journal doesn't lead to the latest state."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from companion.errors import StorageError
from companion.model.campaign import Campaign
from companion.model.change import Misfit
from companion.storage import files, replay, shelf
from companion.storage.checkpoint import Checkpoints, Snapshot
from companion.storage.edits import described
from companion.storage.faults import sense_fault
from companion.storage.journal import NO_LINE, Journal, Line, state_line
from companion.storage.reading import Check, Reading
from companion.storage.replay import Moment
from companion.text import count_of


class Remains(NamedTuple):
    folder: Path
    journal: Journal
    seen: str  # the checksum of campaign.toml
    shown: Moment | None  # what that file holds
    problem: str  # or why it can't be read
    snapshot: Snapshot | None


class Attempt(NamedTuple):
    source: str
    state: Campaign
    lost: int  # journal lines whose changes aren't in the state
    stacks: Line  # the last line that is


def unusable(problem: str) -> str:
    return f"{files.STATE} couldn't be used: {problem}{'' if problem.endswith('?') else '.'}"


def salvage(found: Remains, check: Check, load: Callable[[Path], Reading]) -> Reading:
    certain = _end_of(found.journal)
    cached = Moment(found.snapshot.state, found.snapshot.line) if found.snapshot else None
    trusted = cached or certain
    known = trusted.state if trusted else None
    shown, problem = found.shown, found.problem
    if shown and (problem := sense_fault(shown.state, check, known)):
        shown = None
    reached = max(shown.line if shown else 0, cached.line if cached else 0)
    causes = [unusable(problem)] if problem else []
    if not (certain and certain.line == found.journal.tip.n):
        causes.append(f"{files.JOURNAL} was {'damaged' if found.journal.path.exists() else 'missing'}.")
    elif reached > certain.line:
        causes.append(f"{files.JOURNAL} lacked its latest lines.")

    # In order of preference, as campaign.toml may hold an edit.
    starts = {files.STATE: shown, "its journal": certain, "the app's own copy of the state": cached}
    if newest := next(_readable_backups(found.folder, load), None):
        backup, saved = newest
        if not reached and saved.line > found.journal.tip.n:
            return _from_backup(found, backup, saved, causes)
        if found.journal.tip.n < saved.journal.tip.n <= reached:
            found, certain = found._replace(journal=saved.journal), _end_of(saved.journal)
            causes.append(f"The log up to {backup.date} was taken from a backup.")
        starts[f"the backup of {backup.date}"] = Moment(saved.state, saved.line)

    lines = sorted(found.journal.lines(), key=lambda line: line.n)
    horizon = max(reached, lines[-1].n if lines else 0)
    usable = [(source, start) for source, start in starts.items() if start and start.line <= horizon]
    attempts = [attempt for source, start in usable for attempt in _attempts(source, start, lines, horizon)]
    for attempt in sorted(attempts, key=lambda attempt: attempt.lost):
        if not sense_fault(attempt.state, check, known or attempt.state):
            whole = certain if certain and certain.line == found.journal.tip.n else None
            return _recovered(found, attempt, horizon, whole, causes)
    raise StorageError(
        f"This campaign can't be opened. {' '.join(causes)} No backup could stand in, and nothing was changed. "
        f"Mend {files.STATE} by hand, or put back a copy of either file, in {found.folder}."
    )


def _end_of(journal: Journal) -> Moment | None:
    return replay.furthest(journal, journal.tip.n)


def _readable_backups(folder: Path, load: Callable[[Path], Reading]) -> Iterator[tuple[shelf.Backup, Reading]]:
    for backup in shelf.backups(folder):
        try:
            yield backup, load(backup.path)
        except (StorageError, OSError):
            continue


def _from_backup(found: Remains, backup: shelf.Backup, reading: Reading, causes: list[str]) -> Reading:
    """Takes the backup's journal too, as it has more of the history."""
    pending = state_line(reading.line + 1, reading.state, reading.journal.tip, found.seen)
    outcome = f"The campaign was recovered from the backup of {backup.date} ({backup.reason}): later play is missing."
    checkpoints = Checkpoints(found.folder, found.seen)
    notice = " ".join([*causes, outcome])
    return Reading(reading.journal, reading.state, checkpoints, pending, [files.STATE, files.JOURNAL], [notice])


def _attempts(source: str, start: Moment, lines: list[Line], horizon: int) -> Iterator[Attempt]:
    """The start carried through every later line that can be read and, in case that makes no sense, to the first gap.

    A line holds the values that it set, so most of them still apply after a gap.
    """
    state, reached, lost = start.state, start.line, 0
    stacks = next((line for line in reversed(lines) if line.n <= reached), NO_LINE)
    before_gap = None
    for line in lines:
        if line.n <= reached:
            continue
        try:
            following = replay.after(state, line)
        except Misfit:
            continue
        if line.n > reached + 1:
            before_gap = before_gap or Attempt(source, state, horizon - reached, stacks)
        lost = 0 if line.state else lost + line.n - reached - 1
        state, reached, stacks = following, line.n, line
    yield Attempt(source, state, lost + horizon - reached, stacks)
    if before_gap:
        yield before_gap


def _recovered(
    found: Remains, attempt: Attempt, horizon: int, journal_end: Moment | None, causes: list[str]
) -> Reading:
    """Adds the whole state to the journal, so that once again it alone can rebuild the campaign."""
    journal, number = found.journal, horizon + 1
    pending = state_line(number, attempt.state, attempt.stacks, found.seen)
    outcome = f"The campaign was recovered from {attempt.source}"
    if attempt.lost:
        outcome += f", all but {count_of(attempt.lost, 'command')}: check the roster against the table."
    elif not journal.tip.n:
        outcome += ", without its log and undo steps."
    elif journal_end and journal_end.line < horizon and journal_end.state != attempt.state:
        event = described("recovery of lost steps", journal_end.state, attempt.state)
        pending = structs.replace(pending, kind="step", undo=number, redo=0, below=journal.tip.undo, event=event)
        outcome += ", and the missing commands became one undo step."
    else:
        outcome += "."
    untouched = attempt.source == files.STATE or (found.snapshot and found.snapshot.seen == found.seen)
    sound = journal_end and not journal.torn and journal.path.parent == found.folder
    damaged = ([] if untouched else [files.STATE]) + ([] if sound else [files.JOURNAL])
    notice = " ".join([*causes, outcome])
    return Reading(journal, attempt.state, Checkpoints(found.folder, found.seen), pending, damaged, [notice])
