"""The most that can be recovered when the journal doesn't lead to the latest state."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from companion.errors import StorageError
from companion.model.campaign import Campaign
from companion.model.change import Misfit
from companion.storage import backups, files, replay
from companion.storage.checkpoint import Checkpoints, Snapshot
from companion.storage.edits import described
from companion.storage.faults import sense_fault
from companion.storage.journal import Journal
from companion.storage.lines import NO_LINE, JournalLine, state_line
from companion.storage.loaded import Check, Loaded
from companion.storage.replay import Moment
from companion.text import count_of

_SNAPSHOT = "the app's own copy of the state"


class CampaignFiles(NamedTuple):
    folder: Path
    journal: Journal
    seen: str  # the checksum of campaign.toml
    shown: Moment | None  # what that file holds
    problem: str  # or why it can't be read
    snapshot: Snapshot | None


class Candidate(NamedTuple):
    source: str
    state: Campaign
    lost: int  # journal lines whose changes aren't in the state
    stacks: JournalLine  # the last line that is


def unusable(problem: str) -> str:
    return f"{files.STATE} couldn't be used: {problem}{'' if problem.endswith('?') else '.'}"


def recover(found: CampaignFiles, check: Check, load: Callable[[Path], Loaded]) -> Loaded:
    certain = _end_of(found.journal)
    cached = found.snapshot.moment if found.snapshot else None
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
        causes.append(f"{files.JOURNAL} lacked its latest lines, or is from another copy of this campaign.")
    elif found.journal.torn:
        causes.append(f"The end of {files.JOURNAL} was damaged, and was dropped: check the last command in the log.")

    # In order of preference, as campaign.toml may hold an edit.
    starts = {files.STATE: shown, "its journal": certain, _SNAPSHOT: cached}
    if newest := next(_readable_backups(found.folder, load), None):
        backup, saved = newest
        if not reached and saved.line > found.journal.tip.n:
            return _from_backup(found, backup, saved, causes)
        if found.journal.tip.n < saved.journal.tip.n <= reached:
            found, certain = found._replace(journal=saved.journal), _end_of(saved.journal)
            causes.append(f"The log up to {backup.date} was taken from a backup.")
        checksum = "" if saved.pending or saved.journal.is_old else saved.journal.tip.sum
        starts[f"the backup of {backup.date}"] = Moment(saved.state, saved.line, checksum)

    lines = sorted(found.journal.lines(), key=lambda line: line.n)
    horizon = max(reached, lines[-1].n if lines else 0)
    usable = [(source, start) for source, start in starts.items() if start and start.line <= horizon]
    foreign = {source: start for source, start in usable if _of_another_history(start, found.journal)}
    candidates = [Candidate(source, start.state, horizon, NO_LINE) for source, start in foreign.items()]
    for source, start in usable:
        if source not in foreign:
            candidates += _candidates(source, start, lines, horizon)
    for candidate in sorted(candidates, key=lambda candidate: candidate.lost):
        if not sense_fault(candidate.state, check, known or candidate.state):
            whole = certain if certain and certain.line == found.journal.tip.n else None
            loaded = _recovered(found, candidate, horizon, whole, causes)
            for source in foreign.keys() & {files.STATE, _SNAPSHOT}:
                why = f"The state in {source} is from another copy of this campaign, and is set aside."
                loaded.keep(foreign[source].state, source, why)
            return loaded
    raise StorageError(
        f"This campaign can't be opened. {' '.join(causes)} No backup could stand in, and nothing was changed. "
        f"Mend {files.STATE} by hand, or put back a copy of either file, in {found.folder}."
    )


def _of_another_history(start: Moment, journal: Journal) -> bool:
    """The journal's later lines must never be laid over such a state."""
    if not start.sum or journal.is_old:
        return False
    if line := journal.get(start.line):
        return line.sum != start.sum
    following = journal.get(start.line + 1)
    return following is not None and following.state is None and following.prev != start.sum


def _end_of(journal: Journal) -> Moment | None:
    return replay.furthest(journal, journal.tip.n)


def _readable_backups(folder: Path, load: Callable[[Path], Loaded]) -> Iterator[tuple[backups.Backup, Loaded]]:
    for backup in backups.backups(folder):
        if backup.kind == "set-aside":
            continue
        try:
            yield backup, load(backup.path)
        except (StorageError, OSError):
            continue


def _from_backup(found: CampaignFiles, backup: backups.Backup, loaded: Loaded, causes: list[str]) -> Loaded:
    """Takes the backup's journal too, as it has more of the history."""
    pending = state_line(loaded.line + 1, loaded.state, loaded.journal.tip, found.seen)
    outcome = f"The campaign was recovered from the backup of {backup.date} ({backup.reason}): later play is missing."
    checkpoints = Checkpoints(found.folder, found.seen)
    notice = " ".join([*causes, outcome])
    return Loaded(loaded.journal, loaded.state, checkpoints, pending, [files.STATE, files.JOURNAL], [notice])


def _candidates(source: str, start: Moment, lines: list[JournalLine], horizon: int) -> Iterator[Candidate]:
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
            before_gap = before_gap or Candidate(source, state, horizon - reached, stacks)
        lost = 0 if line.state else lost + line.n - reached - 1
        state, reached, stacks = following, line.n, line
    yield Candidate(source, state, lost + horizon - reached, stacks)
    if before_gap:
        yield before_gap


def _recovered(
    found: CampaignFiles, candidate: Candidate, horizon: int, journal_end: Moment | None, causes: list[str]
) -> Loaded:
    """Adds the whole state to the journal, so that once again it alone can rebuild the campaign."""
    journal, number = found.journal, horizon + 1
    pending = state_line(number, candidate.state, candidate.stacks, found.seen)
    outcome = f"The campaign was recovered from {candidate.source}"
    if candidate.lost:
        outcome += f", all but {count_of(candidate.lost, 'command')}: check the roster against the table."
    elif not journal.tip.n:
        outcome += ", without its log and undo steps."
    elif journal_end and journal_end.line < horizon and journal_end.state != candidate.state:
        event = described("recovery of lost steps", journal_end.state, candidate.state)
        pending = structs.replace(pending, kind="step", undo=number, redo=0, below=journal.tip.undo, event=event)
        outcome += ", and the missing commands became one undo step."
    else:
        outcome += "."
    untouched = candidate.source == files.STATE or (found.snapshot and found.snapshot.seen == found.seen)
    sound = journal_end and not journal.torn and journal.path.parent == found.folder
    damaged = ([] if untouched else [files.STATE]) + ([] if sound else [files.JOURNAL])
    notice = " ".join([*causes, outcome])
    loaded = Loaded(journal, candidate.state, Checkpoints(found.folder, found.seen), pending, damaged, [notice])
    if journal_end and sound and journal_end.line < horizon:
        loaded.keep(journal_end.state, "the journal's last state", "The journal's own last state is set aside.")
    return loaded
