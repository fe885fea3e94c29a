"""Reading a campaign folder, without writing to it."""

from pathlib import Path

from companion.errors import InputError, StorageError
from companion.model.campaign import Campaign
from companion.storage import files, migrations, replay
from companion.storage.checkpoint import Checkpoints, Snapshot, read_snapshot
from companion.storage.journal import Journal, step_line
from companion.storage.reading import Check, Complete, Reading, as_edited
from companion.storage.replay import Moment
from companion.text import shorten

# A state file further ahead of the journal than this has been mistyped.
_LONGEST_LOSS = 1_000_000


def load(folder: Path, check: Check, remembered: Snapshot | None = None, complete: Complete = as_edited) -> Reading:
    """`remembered` is the state of a window that has the campaign open, which is newer than the snapshot on disk."""
    # In the order opposite to writing, so that a reader beside a writer never finds the journal behind.
    snapshot = remembered or read_snapshot(folder)
    data = files.read(folder / files.STATE)
    journal = Journal(folder / files.JOURNAL)
    seen, last = files.checksum(data), journal.tip.n
    if journal.format > migrations.FORMAT:
        raise migrations.NewerFormat(journal.format)

    state = None
    if snapshot and snapshot.line <= last and journal.mark(snapshot.line) == snapshot.mark:
        state = replay.moved(journal, Moment(snapshot.state, snapshot.line), last)
    if snapshot and state and snapshot.seen == seen:
        checkpoints = Checkpoints(folder, seen, snapshot.written, 0 if remembered else snapshot.line)
        reading = Reading(journal, state, checkpoints)
    else:
        reading = _compare_files(folder, check, complete, journal, data, snapshot, state)
    if journal.torn and files.JOURNAL not in reading.damaged:
        reading.damaged.append(files.JOURNAL)
        reading.notices.append(
            f"The end of {files.JOURNAL} was cut short or damaged, and was dropped. Check the last command in the log."
        )
    return reading


def _compare_files(
    folder: Path,
    check: Check,
    complete: Complete,
    journal: Journal,
    data: bytes | None,
    snapshot: Snapshot | None,
    state: Campaign | None,
) -> Reading:
    """The slower way, for when the snapshot doesn't vouch for both files. `state` is what it led to, if anything."""
    from companion.storage import salvage, statefile

    seen, last = files.checksum(data), journal.tip.n
    shown, problem = None, ""
    try:
        shown = statefile.parse(data)
    except InputError as error:
        problem = str(error)
    if shown and shown.line > last + _LONGEST_LOSS:
        shown, problem = None, "its journal_line isn't the number that the app wrote"

    since = snapshot.line if snapshot and state else 0
    if shown and snapshot and not state and snapshot.seen != seen and shown.line == last:
        snapshot = None  # both files were replaced, and it is left over from the old ones
    state = state or (replay.rebuilt(journal, last) if shown else None)
    if not state or max(shown.line if shown else 0, snapshot.line if snapshot else 0) > last:
        found = salvage.Remains(folder, journal, seen, shown, problem, snapshot)
        return salvage.salvage(found, check, lambda backup: load(backup, check))

    reading = Reading(journal, state, Checkpoints(folder, seen))
    if shown:
        try:
            _apply_edit(reading, shown, seen, max(since, shown.line), check, complete)
        except InputError as error:
            problem = str(error)
        else:
            if shown.line == last and not reading.pending and journal.format == migrations.FORMAT:
                reading.checkpoints = Checkpoints(folder, seen, written=last)
    if problem:
        reading.damaged.append(files.STATE)
        reading.notices.append(
            f"{salvage.unusable(problem)} The campaign was rebuilt from its journal, with every command in it."
        )
    return reading


def _apply_edit(reading: Reading, shown: Moment, seen: str, since: int, check: Check, complete: Complete) -> None:
    from companion.storage.edits import as_last_saved, edit_event

    journal, last = reading.journal, reading.journal.tip.n
    # A kill may have come after the journal took this file in, and before the file was rewritten.
    if any(line and line.seen == seen for line in map(journal.get, range(last, since, -1))):
        return
    original = as_last_saved(journal, reading.state, shown.line)
    if event := edit_event(original, shown.state, reading.state, check, complete):
        reading.pending = step_line(journal.tip, event, seen, edited=shown.line)
        reading.state = replay.after(reading.state, reading.pending)
        reading.notices.append(f"Your edit of {files.STATE} was applied. Undo takes it back.")


def require_campaign(folder: Path) -> None:
    """Refuses a folder that mustn't be touched, even with a lock file."""
    if not files.holds_campaign(folder):
        raise StorageError(f"There is no campaign in {shorten(str(folder), 200)}: check the path.")
    migrations.refuse_newer(folder)
