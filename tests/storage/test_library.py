"""The list of campaigns, and their backups."""

import os
import time
from collections.abc import Callable
from pathlib import Path

import pytest

from companion import paths
from companion.errors import InputError, StorageError
from companion.storage import backups, library
from companion.storage.restoring import restore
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
    labels,
    play,
    sample,
)


def names(archived: bool = False) -> list[str]:
    return [summary.name for summary in library.campaigns(archived)]


def test_any_names_get_safe_folders_of_their_own() -> None:
    wanted = ["灰の街", "鉄の森", "A b", "a-b", "../x", "CON", "[/]", "_archive", "x" * 100]
    folders = [library.create(sample(name)) for name in wanted]
    assert {folder.parent for folder in folders} == {paths.campaigns_folder()}
    assert [library.find(name) for name in wanted] == folders
    assert len(set(folders)) == len(wanted)


@pytest.mark.parametrize(("name", "said"), [("ASHFALL ", "already"), ("a\x1b", "control"), (" ", "empty")])
def test_a_taken_or_bad_name_is_refused(folder: Path, name: str, said: str) -> None:
    other = library.create(sample("Other"))
    for make in (lambda: library.create(sample(name)), lambda: library.rename(other, name)):
        with pytest.raises(InputError, match=said):
            make()
    with pytest.raises(InputError, match=said):
        library.duplicate(other, name)
    assert sorted(names()) == ["Ashfall", "Other"]


def test_the_list_is_latest_first_and_includes_open_and_damaged_campaigns(store: Store) -> None:
    broken = library.create(sample("Broken"))
    for name in (STATE, JOURNAL, SNAPSHOT):
        (broken / name).write_text("?")
        os.utime(broken / name, (time.time() - 60,) * 2)
    (paths.campaigns_folder() / "notes.txt").write_text("not a campaign")
    hit(store)
    first, second = library.campaigns()
    assert (first.name, first.game_name, first.fighters, first.turn) == ("Ashfall", "Demo Game", 3, store.state.turn)
    assert (first.problem, second.folder, "can't be opened" in second.problem) == ("", broken, True)


def test_there_are_no_campaigns_before_the_first() -> None:
    assert names() == []
    with pytest.raises(InputError, match="there are none"):
        library.find("x")


def test_a_campaign_is_found_by_name_folder_start_or_path(folder: Path) -> None:
    second, elsewhere = library.create(sample("Ashfall Two")), as_if_killed(folder)
    assert [library.find(word) for word in ("ASHFALL", "ashfall-two", "ashfall t")] == [folder, second, second]
    assert library.find(str(elsewhere)) == library.find(str(elsewhere / STATE)) == elsewhere.resolve()
    for word, said in (("ash", "could be"), ("Ashfal Two", 'did you mean "Ashfall Two"'), ("\0", "no campaign")):
        with pytest.raises(InputError, match=said):
            library.find(word)


def test_a_folder_without_a_campaign_is_not_written_to(tmp_path: Path) -> None:
    with pytest.raises(StorageError, match="no campaign in"):
        Store.open(tmp_path, check)
    assert contents(tmp_path) == {}


def test_an_example_is_adopted_under_free_names_and_left_untouched(folder: Path) -> None:
    play(folder, 2)
    example = as_if_killed(folder)
    (example / SNAPSHOT).unlink()
    (example / ".lock").unlink(missing_ok=True)  # on Windows it goes with its holder
    before = contents(example)
    for name in ("Ashfall 2", "Ashfall 3"):
        with Store.open(library.adopt_example(example), check) as store:
            assert (store.take_notices(), labels(store)) == ([], ["f1 2", "f1 1"])
            store.undo()
            store.undo()
            assert store.state == sample(name)
    assert contents(example) == before


def test_a_rename_moves_the_folder_and_is_not_a_step(store: Store) -> None:
    hit(store, 2)
    store.undo()
    store.close()
    moved = library.rename(store.folder, "Cinders")
    assert (moved.name, library.rename(moved, "CINDERS"), names()) == ("cinders", moved, ["CINDERS"])
    with Store.open(moved, check) as renamed:
        assert [renamed.redo().label, renamed.undo().label, renamed.undo().label] == ["f1 2", "f1 2", "f1 1"]
    assert_sound(moved, sample("CINDERS"))


def test_a_duplicate_goes_its_own_way(folder: Path) -> None:
    original = play(folder, 1)
    assert play(library.duplicate(folder, "Copy"), 1).fighters["f1"].damage == 2
    assert_sound(folder, original)


def test_a_rename_does_not_slip_an_unchecked_edit_in(folder: Path) -> None:
    edit(folder, 'kind = "pistol"', 'kind = "laser"')
    with pytest.raises(StorageError, match="Open it once"):
        library.rename(folder, "Cinders")
    assert play(folder, 0) == sample()


def test_an_archived_campaign_frees_its_name_and_comes_back_under_another(folder: Path) -> None:
    play(folder, 2)
    archived = library.archive(folder)
    assert (names(), names(archived=True)) == ([], ["Ashfall"])
    with pytest.raises(InputError, match="is archived"):
        library.find("ashfall")
    assert library.archive(library.create(sample())) != archived
    library.create(sample())
    back = peek(library.unarchive(archived))
    assert (back.state.name, damage(back), len(names(archived=True))) == ("Ashfall 2", 2, 1)


@pytest.mark.parametrize(
    "action",
    [
        lambda folder: library.rename(folder, "B"),
        lambda folder: library.duplicate(folder, "B"),
        library.archive,
        lambda folder: restore(folder, backups.backups(folder)[0]),
    ],
    ids=["rename", "duplicate", "archive", "restore"],
)
def test_an_open_campaign_is_left_alone(store: Store, action: Callable[[Path], object]) -> None:
    store.backup("battle 1")
    with pytest.raises(StorageError, match="open in a window"):
        action(store.folder)
    assert names() == ["Ashfall"]


def test_backups_rotate_and_even_the_oldest_can_be_restored(store: Store) -> None:
    for number in range(1, backups.KEPT + 3):
        hit(store)
        store.backup(f"Battle {number}: ../灰")
    store.close()
    found = backups.backups(store.folder)
    assert [backup.reason for backup in found] == [f"Battle {n}: ../灰" for n in range(backups.KEPT + 2, 2, -1)]
    restore(store.folder, found[-1])
    assert labels(peek(store.folder)) == ["f1 3", "f1 2", "f1 1"]


def test_a_restore_keeps_the_name_and_can_itself_be_taken_back(store: Store) -> None:
    store.backup("battle 1")
    hit(store, 2)
    store.close()
    folder = library.rename(store.folder, "Cinders")
    present = peek(folder).state
    restore(folder, backups.backups(folder)[0])
    assert_sound(folder, sample("Cinders"))
    restore(folder, backups.backups(folder)[0])
    assert_sound(folder, present)


def test_a_ruined_backup_is_refused_and_the_campaign_stands(store: Store) -> None:
    store.backup("battle 1")
    hit(store)
    store.close()
    for path in backups.backups(store.folder)[0].path.iterdir():
        path.write_text("?")
    (backup,) = backups.backups(store.folder)
    with pytest.raises(StorageError, match="choose another"):
        restore(store.folder, backup)
    assert_sound(store.folder, store.state)


def test_starting_a_battle_again_and_again_evicts_no_other_backup(store: Store) -> None:
    for reason in ["before battle 1", "before battle 2", *["before battle 3", "before battle 4"] * 12]:
        store.backup(reason)
    assert [backup.reason[-1] for backup in backups.backups(store.folder)] == ["4", "3", "2", "1"]


def test_nor_does_restoring_again_and_again(store: Store) -> None:
    store.backup("before battle 1")
    store.close()
    (first,) = backups.backups(store.folder)
    for _ in range(backups.KEPT + 2):
        restore(store.folder, first)
    assert backups.backups(store.folder)[backups.KEPT :] == [first]
