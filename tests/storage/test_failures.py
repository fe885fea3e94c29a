"""A full disk, or a kill, at every call that writes."""

import errno
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

import pytest

from companion import paths
from companion.errors import StorageError
from companion.storage import backups, library
from companion.storage.restoring import restore
from companion.storage.store import Store
from tests.storage.support import (
    JOURNAL,
    STATE,
    as_if_killed,
    assert_sound,
    check,
    damage,
    edit,
    hit,
    keep_lines,
    labels,
    play,
    sample,
    text_of,
    told,
)


@contextmanager
def before_each_write(action: Callable[[], None]) -> Iterator[None]:
    """Writes go in halves, so that the action also comes in the middle of one."""
    busy = False

    def hooked(name: str, real: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any, **options: Any) -> Any:
            nonlocal busy
            if busy or (name == "open" and not arguments[1] & (os.O_WRONLY | os.O_RDWR)):
                return real(*arguments, **options)
            busy = True
            try:
                action()
            finally:
                busy = False
            if name == "write" and arguments[1] not in halves:
                half = len(arguments[1]) // 2 + 1
                halves.add(arguments[1][half:])
                return real(arguments[0], arguments[1][:half])
            return real(*arguments, **options)

        return call

    halves: set[bytes] = set()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", lambda _: None)
        for name in ("open", "write", "fsync", "ftruncate", "replace", "mkdir"):
            patch.setattr(os, name, hooked(name, getattr(os, name)))
        yield


class Fault:
    """Fails one call, and if it is `lasting`, all that follow."""

    def __init__(self, at: int, lasting: bool = True, code: int = errno.ENOSPC) -> None:
        self.at, self.lasting, self.code, self.calls = at, lasting, code, 0

    def __call__(self) -> None:
        self.calls += 1
        if self.calls == self.at or (self.lasting and self.calls > self.at):
            raise OSError(self.code, os.strerror(self.code))


def each_fault(lasting: bool = True) -> Iterator[Fault]:
    """A fault at each call in turn, until one comes too late to strike."""
    for at in count(1):
        fault = Fault(at, lasting)
        yield fault
        if fault.calls <= at and not (lasting and fault.calls == at):
            assert at > 3
            return


@pytest.fixture(autouse=True)
def no_syncing(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(os, "fsync", lambda _: None)


@pytest.mark.parametrize("lasting", [True, False])
@pytest.mark.parametrize("action", [hit, Store.undo, Store.redo])
@pytest.mark.parametrize("at", [1, 2, 3, 4], ids=["open", "write", "second half", "sync"])
def test_a_failed_step_changes_nothing_and_play_goes_on(
    store: Store, at: int, action: Callable[[Store], object], lasting: bool
) -> None:
    hit(store, 2)
    store.undo()
    state, journal = store.state, (store.folder / JOURNAL).read_bytes()
    with before_each_write(Fault(at, lasting)), pytest.raises(StorageError, match=r"Not saved.*Free some space"):
        action(store)
    assert (store.state, labels(store), store.refresh()) == (state, ["f1 1"], False)
    assert lasting or (store.folder / JOURNAL).read_bytes() == journal
    hit(store, 1, "f2")
    assert labels(store) == ["f2 1", "f1 1"]
    assert_sound(as_if_killed(store.folder), store.state)


def test_a_failed_checkpoint_is_told_once_and_made_good_later(store: Store) -> None:
    hit(store)
    with before_each_write(Fault(1)):
        store.checkpoint()
        store.checkpoint()
    assert told(store).count("Your play is saved in the journal") == 1
    store.checkpoint()
    assert "damage = 1" in text_of(store.folder)


@pytest.mark.parametrize("lasting", [True, False])
def test_a_checkpoint_or_backup_that_fails_anywhere_leaves_good_files(folder: Path, lasting: bool) -> None:
    for fault in each_fault(lasting):
        with Store.open(copy := as_if_killed(folder), check) as store:
            hit(store)
            with before_each_write(fault):
                store.backup("battle 1")
            assert backups.backups(copy) or "No backup was made" in told(store)
            assert not list(copy.rglob("*.new")) + list(copy.rglob(".new-*"))
            for path in [as_if_killed(copy)] + [backup.path for backup in backups.backups(copy)]:
                with Store.open(path, check) as reopened:
                    assert (reopened.state, told(reopened)) == (store.state, "")


MISHAPS: dict[str, Callable[[Path], object]] = {
    "edit": lambda folder: edit(folder, "ammo = 7", "ammo = 9"),
    "bad edit": lambda folder: edit(folder, "ammo = 7", "amo = 9"),
    "no journal": lambda folder: (folder / JOURNAL).unlink(),
    "short journal": lambda folder: keep_lines(folder, 2),
    "torn journal": lambda folder: (folder / JOURNAL).write_bytes((folder / JOURNAL).read_bytes() + b'{"n":'),
}


def _outcome(folder: Path) -> tuple[object, ...]:
    with Store.open(folder, check) as store:
        return store.state, labels(store)


@pytest.mark.parametrize("mishap", MISHAPS)
def test_a_repair_that_fails_anywhere_is_finished_once_the_disk_is_mended(folder: Path, mishap: str) -> None:
    play(folder, 3)
    MISHAPS[mishap](folder)
    expected = _outcome(as_if_killed(folder))
    for fault in each_fault():
        copy = as_if_killed(folder)
        with before_each_write(fault):
            store = Store.open(copy, check)
        with store:
            assert store.state == expected[0]
            hit(store)
            store.undo()
        assert _outcome(copy) == expected


@pytest.mark.parametrize("mishap", MISHAPS)
def test_a_kill_anywhere_in_a_repair_ends_as_if_there_had_been_none(folder: Path, mishap: str) -> None:
    play(folder, 3)
    MISHAPS[mishap](folder)
    kills: list[Path] = []
    with before_each_write(lambda: kills.append(as_if_killed(folder))):
        expected = _outcome(folder)
    assert len(kills) > 5
    assert [_outcome(killed) for killed in kills] == [expected] * len(kills)


def test_a_kill_anywhere_in_a_checkpoint_does_not_look_like_an_edit(store: Store) -> None:
    hit(store, 2)
    kills: list[Path] = []
    with before_each_write(lambda: kills.append(as_if_killed(store.folder))):
        store.checkpoint()
    assert len(kills) > 8
    for killed in kills:
        assert_sound(killed, store.state)


def test_an_edit_that_was_undone_stays_undone_though_its_file_was_never_rewritten(store: Store) -> None:
    edit(store.folder, "ammo = 7", "ammo = 9")
    with before_each_write(Fault(5)):
        assert store.refresh()
    store.undo()
    assert "ammo = 9" in text_of(store.folder)
    assert _outcome(as_if_killed(store.folder)) == (sample(), [])


def test_a_restore_cut_off_anywhere_leaves_the_present_or_the_past(store: Store) -> None:
    hit(store)
    store.backup("battle 1")
    past = store.state, labels(store)
    hit(store)
    present = store.state, labels(store)
    store.close()
    kills: list[Path] = []
    with before_each_write(lambda: kills.append(as_if_killed(store.folder))):
        restore(store.folder, backups.backups(store.folder)[0])
    outcomes = [_outcome(killed) for killed in kills]
    turn = outcomes.index(past)
    assert turn
    assert outcomes == [present] * turn + [past] * (len(kills) - turn)


@pytest.mark.parametrize("way", ["create", "duplicate"])
def test_a_new_campaign_is_made_whole_or_not_at_all(folder: Path, way: str) -> None:
    for fault in each_fault():
        name, made = f"New {fault.at}", None
        before = set(paths.campaigns_folder().iterdir())
        with before_each_write(fault), suppress(StorageError):
            made = library.create(sample(name)) if way == "create" else library.duplicate(folder, name)
        assert set(paths.campaigns_folder().iterdir()) - before == ({made} if made else set())
        if made:
            assert_sound(made, sample(name))


def test_a_read_only_folder_opens_and_can_be_played_once_mended(folder: Path) -> None:
    play(folder, 1)
    with before_each_write(Fault(1, code=errno.EROFS)):
        store = Store.open(folder, check)
        assert (store.read_only, damage(store), store.refresh()) == (True, 1, False)
        assert told(store).count("read-only: Read-only file system") == 1
        with pytest.raises(StorageError, match="writable"):
            store.undo()
    with store:
        hit(store)
        assert (store.read_only, damage(store)) == (False, 2)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows won't move a folder that is open")
def test_a_drive_unplugged_during_play_loses_nothing(store: Store, tmp_path: Path) -> None:
    hit(store, 2)
    store.folder.rename(tmp_path / "away")
    for _ in range(2):
        with pytest.raises(StorageError, match="is still there"):
            hit(store)
        assert (store.refresh(), damage(store)) == (False, 2)
    (tmp_path / "away").rename(store.folder)
    hit(store)
    assert labels(store) == ["f1 3", "f1 2", "f1 1"]


def test_a_file_held_by_another_program_is_retried(store: Store, monkeypatch: pytest.MonkeyPatch) -> None:
    refusals, replace = [PermissionError(errno.EACCES, "In use")] * 2, os.replace

    def held(source: Path, target: Path) -> None:
        if refusals and target.name == STATE:
            raise refusals.pop()
        replace(source, target)

    monkeypatch.setattr(os, "replace", held)
    hit(store)
    store.checkpoint()
    assert (refusals, told(store), "damage = 1" in text_of(store.folder)) == ([], "", True)


PLAYER = """
import pathlib, sys
from companion.storage.store import Store
from tests.storage.support import check, damage, hit
store = Store.open(pathlib.Path(sys.argv[1]), check)
while True:
    hit(store)
    print(damage(store), flush=True)
    if damage(store) % 3 == 0:
        store.checkpoint()
"""


def test_a_real_kill_keeps_every_result_shown_and_leaves_no_lock(folder: Path) -> None:
    rng = random.Random(1)
    for _ in range(5):
        command = [sys.executable, "-c", PLAYER, str(folder)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=Path(__file__).parents[2]) as player:
            assert player.stdout
            try:
                first = player.stdout.readline()
                with Store.open(folder, check) as second:
                    assert second.read_only
                time.sleep(rng.random() * 0.05)
            finally:
                player.kill()
            shown = int((first + player.stdout.read()).split()[-1])
        with Store.open(folder, check) as store:
            assert not store.read_only
            assert damage(store) in (shown, shown + 1)
            assert len(labels(store)) == damage(store)
