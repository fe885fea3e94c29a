from pathlib import Path

import pytest

from companion.errors import StorageError
from companion.storage import lock
from companion.storage.store import Store, peek
from tests.storage.support import JOURNAL, check, contents, damage, edit, hit, labels, told


def test_the_second_window_is_read_only_and_follows_the_first(store: Store) -> None:
    with Store.open(store.folder, check) as second:
        assert (second.read_only, "another window" in told(second)) == (True, True)
        for action in (hit, Store.undo, Store.redo):
            with pytest.raises(StorageError, match="another window"):
                action(second)
        hit(store, 2)
        assert second.refresh()
        assert (second.state, labels(second)) == (store.state, labels(store))
        store.checkpoint()
        assert (second.refresh(), told(second)) == (False, "")


def test_the_second_window_writes_nothing_whatever_it_finds(store: Store) -> None:
    edit(store.folder, "ammo = 7", "amo = 7")
    with (store.folder / JOURNAL).open("ab") as journal:
        journal.write(b'{"n":2,"ki')
    before = contents(store.folder)
    with Store.open(store.folder, check) as second:
        second.backup("never")
        assert len(second.take_notices()) == 1
    assert contents(store.folder) == before


def test_the_second_window_takes_over_when_the_first_closes(store: Store) -> None:
    with Store.open(store.folder, check) as second:
        hit(store, 2)
        store.close()
        hit(second, 1, "f2")
        assert (second.read_only, labels(second)) == (False, ["f2 1", "f1 2", "f1 1"])
        assert "no longer read-only" in told(second)
        assert second.refresh()


def test_a_command_planned_on_a_stale_state_does_not_overwrite_play(store: Store) -> None:
    with Store.open(store.folder, check) as second:
        hit(store, 2)
        store.close()
        with pytest.raises(StorageError, match="changed elsewhere"):
            hit(second)
        hit(second)
        assert damage(second) == 3


def test_peeking_never_takes_the_lock(folder: Path) -> None:
    seen = peek(folder)
    seen.refresh()
    with Store.open(folder, check) as store:
        hit(store)
    assert (seen.refresh(), damage(seen), seen.read_only) == (True, 1, True)


def test_the_portable_lock_admits_one_holder(folder: Path) -> None:
    for _ in range(2):
        release = lock.acquire_portably(folder / ".lock")
        assert release
        assert lock.acquire_portably(folder / ".lock") is None
        release()
