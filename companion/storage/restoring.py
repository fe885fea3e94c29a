"""Going back to a backup."""

from contextlib import suppress
from pathlib import Path

from msgspec import structs

from companion.errors import StorageError
from companion.storage import backups, files, lock
from companion.storage.checkpoint import Checkpoints
from companion.storage.lines import state_line
from companion.storage.loaded import Loaded, accept_any
from companion.storage.loading import load


def restore(folder: Path, backup: backups.Backup) -> None:
    """Goes back to the backup's state and history, after a backup of the present. The campaign keeps its name."""
    with files.reporting("The backup wasn't restored", folder), lock.held(folder):
        try:
            past = load(backup.path, accept_any)
        except StorageError as error:
            raise StorageError(f"The backup of {backup.date} is damaged or gone: choose another.") from error
        try:
            present = load(folder, accept_any)
        except StorageError:
            present = past
        seen = files.checksum(files.read(folder / files.STATE))
        backups.take(folder, "before a restore", "safety")
        # Line numbers never go back, so swapping the journal is the whole restore: the other files are just behind.
        state = structs.replace(past.state, name=present.state.name)
        pending = state_line(max(past.line, present.line) + 1, state, past.journal.tip, seen)
        restored = Loaded(past.journal, state, Checkpoints(folder, seen), pending)
        restored.settle(folder)
        with suppress(OSError):
            restored.checkpoints.write(restored.journal, state)
        backups.rotate(folder)
