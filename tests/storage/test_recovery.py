"""Damaged, missing and mismatched files."""

import random
import shutil
from pathlib import Path

import pytest

from companion.errors import InputError, StorageError
from companion.model.campaign import Campaign
from companion.storage import statefile
from companion.storage.lines import decode_row
from companion.storage.migrations import FORMAT
from companion.storage.store import Store, peek
from tests.storage.support import (
    JOURNAL,
    SNAPSHOT,
    STATE,
    as_if_killed,
    assert_sound,
    check,
    contents,
    damage,
    edit,
    hit,
    keep_lines,
    kept,
    labels,
    play,
    save,
    spoil_line,
    text_of,
    told,
)


def remove(folder: Path, *names: str) -> None:
    for name in names:
        (folder / name).unlink()


def test_a_state_file_cut_at_any_line_is_damage(folder: Path) -> None:
    rows = (folder / STATE).read_bytes().splitlines(keepends=True)
    for count in range(len(rows)):
        with pytest.raises(InputError):
            statefile.parse(b"".join(rows[:count]))


@pytest.mark.parametrize("snapshot", [True, False])
@pytest.mark.parametrize("problem", ["missing", "empty", "cut short"])
def test_a_lost_state_file_is_rebuilt_with_its_history(folder: Path, problem: str, snapshot: bool) -> None:
    state = play(folder, 3)
    save(folder, text_of(folder).partition("[fighters.f3]")[0] if problem == "cut short" else "")
    remove(folder, *[STATE] * (problem == "missing"), *[SNAPSHOT] * (not snapshot))
    with Store.open(folder, check) as store:
        assert f"it is {problem}" in told(store)
        assert (len(labels(store)), len(kept(folder))) == (3, problem == "cut short")
    assert_sound(folder, state)


@pytest.mark.parametrize("garbage", [b"", b"{", b"\xff\xfe", b'{"format": 1}'])
def test_a_damaged_snapshot_goes_unnoticed(folder: Path, garbage: bytes) -> None:
    state = play(folder, 2)
    (folder / SNAPSHOT).write_bytes(garbage)
    assert_sound(folder, state)


@pytest.mark.parametrize("ending", [b"", b"\n", b"\0" * 4096])
def test_a_torn_last_line_is_dropped_and_play_goes_on(store: Store, ending: bytes) -> None:
    hit(store, 3)
    folder = as_if_killed(store.folder)
    torn = (folder / JOURNAL).read_bytes()[:-20] + ending
    (folder / JOURNAL).write_bytes(torn)
    with Store.open(folder, check) as reopened:
        assert (damage(reopened), kept(folder)) == (2, [torn])
        assert "cut short" in told(reopened)
        hit(reopened, 2)
    assert_sound(folder, reopened.state)


def test_a_last_line_that_lacks_only_its_newline_counts(folder: Path) -> None:
    play(folder, 2)
    (folder / JOURNAL).write_bytes((folder / JOURNAL).read_bytes().rstrip())
    state = play(folder, 1)
    assert state.fighters["f1"].damage == 3
    assert_sound(folder, state)


def test_a_missing_journal_starts_again_from_the_state_file_and_its_edits(folder: Path) -> None:
    play(folder, 3)
    remove(folder, JOURNAL)
    edit(folder, "ammo = 7", "ammo = 9")
    with Store.open(folder, check) as store:
        assert "journal.jsonl was missing" in told(store)
        assert (damage(store), store.state.fighters["f2"].ammo, labels(store)) == (3, 9, [])
        hit(store)
    assert_sound(folder, store.state)


def test_a_missing_journal_gets_its_older_history_from_a_backup(store: Store) -> None:
    hit(store, 2)
    store.backup("battle 2")
    hit(store, 2)
    store.close()
    remove(store.folder, JOURNAL)
    with Store.open(store.folder, check) as reopened:
        assert (damage(reopened), labels(reopened)) == (4, ["recovery of lost steps", "f1 2", "f1 1"])
    assert_sound(store.folder, store.state)


@pytest.mark.parametrize("also_lost", [SNAPSHOT, STATE])
def test_steps_missing_from_the_end_of_the_journal_become_one(folder: Path, also_lost: str) -> None:
    state = play(folder, 5)
    keep_lines(folder, 3)
    remove(folder, also_lost)
    with Store.open(folder, check) as store:
        assert "lacked its latest lines" in told(store)
        store.undo()
        assert (damage(store), labels(store)) == (2, ["f1 2", "f1 1"])
        store.redo()
    assert_sound(folder, state)


def test_an_older_pair_of_files_put_back_is_not_overruled_by_the_snapshot(folder: Path) -> None:
    state = play(folder, 1)
    older = as_if_killed(folder)
    play(folder, 3)
    for name in (STATE, JOURNAL):
        shutil.copy(older / name, folder)
    with Store.open(folder, check) as store:
        assert 'restore the backup "as last played here"' in told(store)
    assert_sound(folder, state)


def test_old_damage_is_skipped_by_the_log_and_stops_undo(folder: Path) -> None:
    play(folder, 4)
    spoil_line(folder, 4)
    with Store.open(folder, check) as store:
        assert labels(store) == labels(store) == ["f1 4", "f1 2", "f1 1"]
        assert told(store).count("Line 4") == 1
        store.undo()
        with pytest.raises(StorageError, match=r"line 4 .* restore a backup"):
            store.undo()
        assert damage(store) == 3


@pytest.mark.parametrize("line", [1, 3])
def test_damage_that_the_state_file_covers_loses_no_state(folder: Path, line: int) -> None:
    state = play(folder, 4)
    spoil_line(folder, line)
    remove(folder, SNAPSHOT)
    with Store.open(folder, check) as store:
        assert "journal.jsonl was damaged. The campaign was recovered from campaign.toml. " in told(store)
        assert labels(store)[0] == "f1 4"
    assert_sound(folder, state)


def _killed_with_a_gap(store: Store) -> Path:
    for fighter in ("f1", "f2", "f3"):
        hit(store, 1, fighter)
    folder = as_if_killed(store.folder)
    spoil_line(folder, 3)
    return folder


def test_commands_after_a_damaged_line_are_still_applied(store: Store) -> None:
    folder = _killed_with_a_gap(store)
    with Store.open(folder, check) as reopened:
        assert [fighter.damage for fighter in reopened.state.fighters.values()] == [1, 0, 1]
        assert "all but 1 command:" in told(reopened)
    assert_sound(folder, reopened.state)


def test_recovery_stops_at_the_gap_if_the_rest_makes_no_sense(store: Store) -> None:
    def in_order(state: Campaign) -> None:
        if state.fighters["f3"].damage > state.fighters["f2"].damage:
            raise InputError("Out of order.")

    with Store.open(_killed_with_a_gap(store), in_order) as reopened:
        assert [fighter.damage for fighter in reopened.state.fighters.values()] == [1, 0, 0]
        assert "all but 2 commands:" in told(reopened)
        assert labels(reopened) == ["f1 1"]


@pytest.mark.parametrize("journal", ["garbage", "cut", "missing"])
def test_a_backup_stands_in_when_every_file_is_lost(store: Store, journal: str) -> None:
    hit(store, 2)
    store.backup("battle 2")
    state, folder = store.state, store.folder
    hit(store, 2)
    store.close()
    keep_lines(folder, 1)
    remove(folder, SNAPSHOT, STATE, *[JOURNAL] * (journal == "missing"))
    if journal == "garbage":
        spoil_line(folder, 1)
    with Store.open(folder, check) as reopened:
        assert "(battle 2): later play is missing" in told(reopened)
        assert (labels(reopened), len(kept(folder))) == (["f1 2", "f1 1"], journal != "missing")
    assert_sound(folder, state)


def test_a_backup_and_the_lines_after_it_lose_nothing(store: Store) -> None:
    hit(store, 2)
    store.backup("battle 2")
    hit(store, 2)
    store.close()
    spoil_line(store.folder, 1)
    remove(store.folder, SNAPSHOT, STATE)
    with Store.open(store.folder, check) as reopened:
        assert reopened.state == store.state
        assert "from the backup" in told(reopened)


def test_a_campaign_past_recovery_is_left_as_it_is_and_unlocked(folder: Path) -> None:
    play(folder, 1)
    edit(folder, 'kind = "pistol"', 'kind = "laser"')
    remove(folder, SNAPSHOT, JOURNAL)
    before = contents(folder)
    with pytest.raises(StorageError, match=r"no weapon \"laser\".*Mend campaign.toml"):
        Store.open(folder, check)
    assert contents(folder) == before
    edit(folder, "laser", "pistol")
    assert play(folder, 1).fighters["f1"].damage == 2


@pytest.mark.parametrize("lines_left", [None, 0, 2])
def test_a_journal_lost_during_play_loses_no_state(store: Store, lines_left: int | None) -> None:
    hit(store, 3)
    if lines_left is None:
        remove(store.folder, JOURNAL)
    else:
        keep_lines(store.folder, lines_left)
    hit(store)
    assert (damage(store), "recovered" in told(store)) == (4, True)
    assert_sound(as_if_killed(store.folder), store.state)


def test_peeking_at_damage_recovers_it_without_writing(folder: Path) -> None:
    state = play(folder, 2)
    remove(folder, JOURNAL, SNAPSHOT)
    (folder / ".lock").unlink(missing_ok=True)  # on Windows it goes with its holder
    before = contents(folder)
    with peek(folder) as seen:
        seen.refresh()
        seen.backup("never")
        assert seen.state == state
        with pytest.raises(StorageError):
            hit(seen)
    assert contents(folder) == before


@pytest.mark.parametrize("name", [STATE, JOURNAL, SNAPSHOT])
def test_random_damage_to_any_one_file_loses_nothing(folder: Path, name: str) -> None:
    rng = random.Random(name)
    state = play(folder, 8)
    for _ in range(25):
        copy = as_if_killed(folder)
        data = (copy / name).read_bytes()
        start = rng.randrange(len(data) - 1)
        rest = rng.choice([b"", b"\0" + rng.randbytes(rng.randrange(200)) + data[start + rng.randrange(300) :]])
        (copy / name).write_bytes(data[:start] + rest)
        with Store.open(copy, check) as store:
            assert store.state == state
            hit(store)
            assert labels(store)[0] == "f1 9"
        with Store.open(copy, check) as store:
            assert (damage(store), told(store)) == (9, "")


def test_any_one_changed_byte_of_a_line_is_damage(folder: Path) -> None:
    play(folder, 1)
    row = (folder / JOURNAL).read_bytes().splitlines()[-1]
    assert decode_row(row, FORMAT)
    for place in range(len(row)):
        assert decode_row(row[:place] + bytes([row[place] ^ 1]) + row[place + 1 :], FORMAT) is None


def test_a_changed_digit_is_never_played_on(folder: Path) -> None:
    state = play(folder, 3)
    (folder / JOURNAL).write_bytes((folder / JOURNAL).read_bytes().replace(b'"after":3', b'"after":8'))
    remove(folder, SNAPSHOT)
    with Store.open(folder, check) as store:
        assert (store.state, "damaged/journal" in told(store)) == (state, True)


def test_a_damaged_last_line_is_told_even_when_the_state_file_is_lost_too(folder: Path) -> None:
    play(folder, 3)
    spoil_line(folder, 4)
    remove(folder, SNAPSHOT, STATE)
    with Store.open(folder, check) as store:
        assert (damage(store), "check the last command" in told(store)) == (2, True)
