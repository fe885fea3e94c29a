"""Files that a sync service or a person has mixed from two copies of one campaign."""

import shutil

import pytest

from companion.storage import backups
from companion.storage.restoring import restore
from companion.storage.store import Store, peek
from tests.storage.support import (
    JOURNAL,
    SNAPSHOT,
    STATE,
    as_if_killed,
    assert_sound,
    check,
    edit,
    hit,
    kept,
    play,
    save,
    spoil_line,
    text_of,
    told,
)

NEWCOMER = '\n[fighters.f4]\nid = "f4"\nname = "Osk"\nside = "Blue"\n'


def played(folder, fighter, times):
    with Store.open(folder, check) as store:
        hit(store, times, fighter)
        return store.state


def set_aside(folder):
    return [peek(backup.path).state for backup in backups.backups(folder) if backup.kind == "set-aside"]


@pytest.mark.parametrize("snapshot", ["ours", "theirs", "none"])
@pytest.mark.parametrize("arrives", [[STATE], [JOURNAL]], ids=["state", "journal"])
@pytest.mark.parametrize("their_steps", [2, 3, 4])
def test_two_histories_are_never_mixed_and_neither_is_lost(folder, their_steps, arrives, snapshot):
    play(folder, 1)
    other = as_if_killed(folder)
    both = [played(folder, "f2", 3), played(other, "f3", their_steps)]
    for name in [*arrives, SNAPSHOT] if snapshot == "theirs" else arrives:
        shutil.copy(other / name, folder)
    if snapshot == "none":
        (folder / SNAPSHOT).unlink()
    with Store.open(folder, check) as store:
        assert "restore the backup" in told(store)
    both.remove(store.state)
    assert set_aside(folder) == both
    assert_sound(folder, store.state)
    restore(folder, backups.backups(folder)[0])
    assert_sound(folder, both[0])


@pytest.mark.parametrize("arrives", [[STATE], [JOURNAL], [STATE, JOURNAL]])
def test_nor_while_the_campaign_is_open(store, arrives):
    other = as_if_killed(store.folder)
    hit(store, 2, "f2")
    both = [store.state, played(other, "f3", 2)]
    for name in arrives:
        shutil.copy(other / name, store.folder)
    store.refresh()
    both.remove(store.state)
    assert (set_aside(store.folder), "restore the backup" in told(store)) == (both, True)


def test_a_damaged_journal_is_not_laid_over_another_copys_state(folder):
    other = as_if_killed(folder)
    theirs = played(other, "f3", 2)
    play(folder, 4)
    spoil_line(folder, 2)
    shutil.copy(other / STATE, folder)
    (folder / SNAPSHOT).unlink()
    assert [fighter.damage for fighter in play(folder, 0).fighters.values()] == [4, 0, 0]
    assert set_aside(folder) == [theirs]


def test_play_that_only_went_further_elsewhere_arrives_quietly(folder):
    other = as_if_killed(folder)
    theirs = play(other, 3)
    for name in (JOURNAL, STATE):
        shutil.copy(other / name, folder)
        assert_sound(folder, theirs)


@pytest.mark.parametrize("snapshot", [True, False])
def test_an_older_file_put_back_keeps_a_fighter_added_by_hand(folder, snapshot):
    before, older = play(folder, 1), text_of(folder)
    save(folder, older + NEWCOMER)
    state = play(folder, 1)
    save(folder, older)
    if not snapshot:
        (folder / SNAPSHOT).unlink()
    with Store.open(folder, check) as store:
        assert (store.state, "f4" in state.fighters) == (state, True)
        assert not snapshot or ("an older copy" in told(store) and set_aside(folder) == [before])


def test_an_older_file_with_a_new_edit_is_refused_where_it_would_delete_a_fighter(folder):
    older = text_of(folder)
    save(folder, older + NEWCOMER)
    state = play(folder, 0)
    save(folder, older.replace("ammo = 7", "ammo = 9"))
    with Store.open(folder, check) as store:
        assert (store.state, len(kept(folder))) == (state, 1)
        assert "it lacks Osk" in told(store)


def test_an_earlier_edit_put_back_does_not_take_back_a_later_one(folder):
    edit(folder, "ammo = 7", "ammo = 9")
    first = text_of(folder)
    play(folder, 0)
    save(folder, first + NEWCOMER)
    state = play(folder, 0)
    save(folder, first)
    assert play(folder, 0) == state


@pytest.mark.parametrize(
    "name",
    [
        "journal (Tom's conflicted copy 2025-01-05).jsonl",
        "campaign.sync-conflict-20250105-190102-ABCDEFG.toml",
        "campaign-DESKTOP-4F2.toml",
        "campaign 2.toml",
    ],
)
def test_a_conflict_copy_is_named_and_left_alone(folder, name):
    (folder / name).write_bytes(b"theirs")
    with Store.open(folder, check) as store:
        assert name in told(store)
    assert (folder / name).read_bytes() == b"theirs"
