"""Reading a campaign folder, without writing to it."""

from pathlib import Path

from companion.errors import InputError, StorageError
from companion.model.campaign import Campaign
from companion.storage import files, migrations, replay
from companion.storage.checkpoint import Checkpoints, Snapshot, read_snapshot
from companion.storage.journal import Journal
from companion.storage.loaded import Check, Complete, Loaded, as_edited
from companion.storage.replay import Moment
from companion.storage.steps import step_line
from companion.text import shorten

# A state file further ahead of the journal than this has been mistyped.
_LONGEST_LOSS = 1_000_000


def load(folder: Path, check: Check, remembered: Snapshot | None = None, complete: Complete = as_edited) -> Loaded:
    """`remembered` is the state of a window that has the campaign open, which is newer than the snapshot on disk."""
    # In the order opposite to writing, so that a reader beside a writer never finds the journal behind.
    snapshot = remembered or read_snapshot(folder)
    data = files.read(folder / files.STATE)
    journal = Journal(folder / files.JOURNAL)
    seen = files.checksum(data)
    if journal.format > migrations.FORMAT:
        raise migrations.NewerFormat(journal.format)
    if snapshot and journal.tip.n and snapshot.format < journal.format:
        snapshot = None  # left over from before the upgrade

    state = None
    if snapshot and journal.has(snapshot.line, snapshot.sum):
        state = replay.moved(journal, snapshot.moment, journal.tip.n)
    if snapshot and state and snapshot.seen == seen:
        checkpoints = Checkpoints(folder, seen, snapshot.written, 0 if remembered else snapshot.line)
        loaded = Loaded(journal, state, Checkpoints(folder, seen) if journal.is_old else checkpoints)
    else:
        loaded = _compare_files(folder, check, complete, journal, data, snapshot, state)
    if journal.torn and files.JOURNAL not in loaded.damaged:
        loaded.damaged.append(files.JOURNAL)
        loaded.notices.append(
            f"The end of {files.JOURNAL} was cut short or damaged, and was dropped. Check the last command in the log."
        )
    return loaded


def _compare_files(
    folder: Path,
    check: Check,
    complete: Complete,
    journal: Journal,
    data: bytes | None,
    snapshot: Snapshot | None,
    state: Campaign | None,
) -> Loaded:
    """The slower way, for when the snapshot doesn't vouch for both files. `state` is what it led to, if anything."""
    from companion.storage import recovery, statefile

    seen, last = files.checksum(data), journal.tip.n
    shown, problem = None, ""
    try:
        shown = statefile.parse(data)
    except InputError as error:
        problem = str(error)
    if shown and shown.line > last + _LONGEST_LOSS:
        shown, problem = None, "its journal_line isn't the number that the app wrote"

    trusted = snapshot if state else None
    state = state or replay.rebuilt(journal, last)
    both_replaced = shown and snapshot and snapshot.seen != seen and shown.line == last
    journal_is_behind = (shown and shown.line > last) or (snapshot and snapshot.line > last and not both_replaced)
    if not state or journal_is_behind or not (shown or snapshot):
        found = recovery.CampaignFiles(folder, journal, seen, shown, problem, None if both_replaced else snapshot)
        return recovery.recover(found, check, lambda backup: load(backup, check))

    loaded = Loaded(journal, state, Checkpoints(folder, seen))
    if shown:
        try:
            _take_in(loaded, shown, seen, trusted, check, complete)
        except InputError as error:
            problem = str(error)
        if shown == (state, last, journal.tip.sum):
            loaded.checkpoints = Checkpoints(folder, seen, written=last)
    # A restore replaces the journal too, but says so in its last line.
    if snapshot and not journal.has(snapshot.line, snapshot.sum) and journal.tip.seen != snapshot.seen:
        why = f"{files.JOURNAL} was replaced by one that lacks the last play on this machine. Play goes on from it."
        loaded.keep(snapshot.state, "as last played here", why)
    if problem:
        loaded.damaged.append(files.STATE)
        loaded.notices.append(
            f"{recovery.unusable(problem)} The campaign was rebuilt from its journal, with every command in it."
        )
    return loaded


def _take_in(
    loaded: Loaded, shown: Moment, seen: str, snapshot: Snapshot | None, check: Check, complete: Complete
) -> None:
    """Tells whether campaign.toml is edited, older or of another history. Raises InputError for a bad edit."""
    from companion.storage.edits import as_last_saved, edit_event

    journal, now = loaded.journal, loaded.state
    written = replay.state_at(journal, now, shown.line)
    # A kill may have come after the journal took this file in, and before the file was rewritten.
    later_lines = map(journal.get, range(journal.tip.n, shown.line, -1))
    if shown.state == written or any(line and line.seen == seen for line in later_lines):
        if snapshot and shown.line < snapshot.written:
            why = f"{files.STATE} was an older copy with no new edit, so play goes on from the journal."
            loaded.keep(shown.state, f"an older {files.STATE}", why)
        return
    # Format 1 has no sums to compare, so where both files are of it, a difference has to count as an edit.
    if written is None or not (journal.has(shown.line, shown.sum) or (journal.is_old and not shown.sum)):
        why = (
            f"{files.STATE} and {files.JOURNAL} are from two copies of this campaign that were played apart, as after "
            f"a sync conflict. They were not mixed: play goes on from the journal, and the state in {files.STATE} is "
            "set aside."
        )
        loaded.keep(shown.state, f"another copy's {files.STATE}", why)
        return
    if event := edit_event(as_last_saved(journal, written, shown), shown.state, now, check, complete):
        loaded.pending = step_line(journal, now, event, seen, edited=shown.line)
        loaded.state = replay.after(now, loaded.pending)
        loaded.notices.append(f"Your edit of {files.STATE} was applied. Undo takes it back.")


def require_campaign(folder: Path) -> None:
    """Refuses a folder that mustn't be touched, even with a lock file."""
    if not files.holds_campaign(folder):
        raise StorageError(f"There is no campaign in {shorten(str(folder), 200)}: check the path.")
    migrations.refuse_newer(folder)
