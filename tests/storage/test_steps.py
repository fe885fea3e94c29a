"""Commit, undo, redo and the story."""

import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

from companion.errors import InputError, StorageError
from companion.model.campaign import Campaign
from companion.model.change import Change, Misfit
from companion.model.event import Event, Tally
from companion.model.fighter import Fighter
from companion.model.log import Entry
from companion.storage import journal
from companion.storage.store import CHECKPOINT_EVERY, Store
from tests.storage.support import (
    JOURNAL,
    as_if_killed,
    assert_sound,
    check,
    contents,
    damage,
    event_for,
    hit,
    labels,
    play,
    sample,
    text_of,
    wound,
)


def test_a_commit_is_on_disk_before_any_checkpoint(store: Store) -> None:
    before = store.state
    hit(store, 3)
    assert before == sample()
    assert_sound(as_if_killed(store.folder), store.state)


def test_undo_and_redo_survive_restarts(folder: Path) -> None:
    play(folder, 3)
    with Store.open(folder, check) as store:
        assert [store.undo().label, store.undo().label] == ["f1 3", "f1 2"]
    with Store.open(folder, check) as store:
        assert store.redo().label == "f1 2"
        assert (damage(store), labels(store)) == (2, ["f1 2", "f1 1"])


def test_a_new_step_clears_redo_even_if_it_changes_nothing(store: Store) -> None:
    hit(store)
    store.undo()
    store.commit(Event("note"))
    with pytest.raises(InputError, match="Nothing to redo"):
        store.redo()
    assert store.undo().label == "note"
    with pytest.raises(InputError, match="Nothing to undo"):
        store.undo()


def test_amendments_hide_what_they_replace_until_undone(store: Store) -> None:
    store.commit(Event("shot"))
    for label in ("amended", "amended again"):
        store.commit(Event(label, replaces=next(store.story())[0]))
    assert labels(store) == ["amended again"]
    assert [number for number, _ in store.steps()] == [4, 3, 2]
    store.undo()
    store.undo()
    assert labels(store) == ["shot"]


def test_a_story_being_read_is_unmoved_by_later_play(store: Store) -> None:
    hit(store, 3)
    begun, unbegun = store.story(), store.story()
    next(begun)
    store.undo()
    store.undo()
    hit(store, 2, "f2")
    assert [event.label for _, event in begun] == ["f1 2", "f1 1"]
    assert len(list(unbegun)) == 3


def test_lines_longer_than_a_read_block_are_found(folder: Path) -> None:
    events = [Event(str(size), entries=[Entry("note", "é" * size)]) for size in (5, 90_000, 8_150, 20_000, 1)]
    with Store.open(folder, check) as store:
        for event in events:
            store.commit(event)
    with Store.open(folder, check) as store:
        assert [event for _, event in store.story()] == events[::-1]


@pytest.mark.parametrize(
    "event",
    [
        Event("negative", [Change(["fighters", "f1", "damage"], 0, -1)]),
        Event("nobody", [Change(["fighters", "f9", "damage"], 0, 1)]),
        Event("unreadable", tallies=[Tally("f1", "Vex", "Red", expected_hits=float("nan"))]),
    ],
    ids=lambda event: event.label,
)
def test_an_event_that_does_not_fit_writes_nothing(store: Store, event: Event) -> None:
    before = contents(store.folder)
    with pytest.raises(Misfit):
        store.commit(event)
    assert (contents(store.folder), store.state) == (before, sample())


def test_a_closed_store_refuses_to_write(store: Store) -> None:
    store.close()
    store.close()
    with pytest.raises(StorageError, match="isn't open"):
        hit(store)


def _random_event(state: Campaign, rng: random.Random) -> Event:
    def recruit(draft: Campaign) -> None:
        key = f"f{draft.next_id}"
        draft.fighters[key] = Fighter(key, f"Recruit {key}", "Blue")
        draft.next_id += 1

    someone = rng.choice(list(state.fighters))
    choices = [
        wound(state, someone),
        event_for(state, "recruit", recruit),
        event_for(state, "dismiss", lambda draft: someone != "f1" and draft.fighters.pop(someone)),
        event_for(state, "house rule", lambda draft: draft.house.update(odd=rng.choice([None, [], {"a": 1.5}]))),
    ]
    return rng.choice(choices)


@pytest.mark.parametrize("seed", range(3))
def test_random_play_with_restarts_matches_two_plain_stacks(folder: Path, seed: int) -> None:
    rng = random.Random(seed)
    past, future = [sample()], []
    store = Store.open(folder, check)
    for _ in range(200):
        action = rng.choice(["commit"] * 6 + ["undo"] * 4 + ["redo"] * 3 + ["restart", "checkpoint"])
        if action == "commit":
            store.commit(_random_event(store.state, rng))
            past, future = [*past, store.state], []
        elif action == "undo" and len(past) > 1:
            store.undo()
            future.append(past.pop())
        elif action == "redo" and future:
            store.redo()
            past.append(future.pop())
        elif action == "restart":
            killed = as_if_killed(store.folder) if rng.random() < 0.5 else store.folder
            store.close()
            store = Store.open(killed, check)
        elif action == "checkpoint":
            store.checkpoint()
        assert (store.state, list(store.state.fighters)) == (past[-1], list(past[-1].fighters))
        assert (len(labels(store)), store.take_notices()) == (len(past) - 1, [])
    for _ in past[1:]:
        store.undo()
    assert store.state == sample()
    store.close()


def test_a_commit_is_one_write_and_one_sync(store: Store, monkeypatch: pytest.MonkeyPatch) -> None:
    calls = []
    write = os.write
    monkeypatch.setattr(os, "write", lambda file, data: calls.append("write") or write(file, data))
    monkeypatch.setattr(os, "fsync", lambda _: calls.append("sync"))
    hit(store)
    assert calls == ["write", "sync"]


def test_opening_after_a_long_game_and_a_kill_reads_only_the_tail(
    store: Store, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(os, "fsync", lambda _: None)
    hit(store, CHECKPOINT_EVERY * 15 + 20)
    assert f"journal_line = {CHECKPOINT_EVERY * 15 + 1}" in text_of(store.folder)
    lengths = []
    rows = journal._rows

    def measured(file, start, stop):
        for end, row in rows(file, start, stop):
            lengths.append(len(row))
            yield end, row

    monkeypatch.setattr(journal, "_rows", measured)
    with Store.open(as_if_killed(store.folder), check) as reopened:
        assert reopened.state == store.state
    assert sum(lengths) < (store.folder / JOURNAL).stat().st_size / 8


@pytest.mark.skipif(sys.platform == "win32", reason="Windows locks through filelock")
def test_an_ordinary_opening_imports_nothing_slow_and_skips_the_check(folder: Path) -> None:
    play(folder, 1)
    program = (
        "import pathlib, sys; from companion.storage import library, store; "
        "store.Store.open(library.find('Ashfall'), sys.exit).close(); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert not {"tomllib", "tomli_w", "filelock", "shutil", "companion.storage.recovery"} & set(loaded)
