"""Saves from other versions, and the manual's account of this one."""

from pathlib import Path

import msgspec
import pytest

from companion import limits
from companion.errors import StorageError
from companion.model.campaign import Battle, Campaign, Side, Turn
from companion.model.event import Event
from companion.model.fighter import Condition, Fighter, WeaponState
from companion.storage import backups, library, migrations
from companion.storage.lines import JournalLine
from companion.storage.migrations import Document, Migration
from companion.storage.restoring import restore
from companion.storage.store import Store, peek
from tests.storage.support import (
    JOURNAL,
    STATE,
    as_format_1,
    assert_sound,
    check,
    contents,
    damage,
    edit,
    hit,
    labels,
    play,
    sample,
    spoil_line,
    told,
)

MANUAL = Path(__file__).parents[2] / "docs" / "saves.md"
FORMAT_PAGE = MANUAL.parent / "reference" / "save-format.md"


@pytest.mark.parametrize(
    ("name", "old", "new"), [(STATE, b"format = 2", b"format = 3\n?!"), (JOURNAL, b'"format":2', b'"format":3')]
)
def test_a_newer_save_is_refused_untouched(folder: Path, name: str, old: bytes, new: bytes) -> None:
    (folder / name).write_bytes((folder / name).read_bytes().replace(old, new))
    before = contents(folder)
    for attempt in (lambda: Store.open(folder, check), lambda: library.rename(folder, "B"), lambda: peek(folder)):
        with pytest.raises(StorageError, match=r"format 3.*Upgrade the app"):
            attempt()
    assert contents(folder) == before
    assert "newer" in library.campaigns()[0].problem


def _rename_in_state(state: Document) -> None:
    for fighter in state["fighters"].values():
        fighter["damage"] = fighter.pop("hurt")


def _rename_in_line(line: Document) -> None:
    for change in line.get("event", line).get("changes", []):
        change["path"] = ["damage" if key == "hurt" else key for key in change["path"]]


@pytest.fixture
def older(folder: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """A save from a made-up format that said `hurt` for `damage`."""
    with Store.open(folder, check) as store:
        hit(store, 3)
        store.undo()
    as_format_1(folder)
    for name in (STATE, JOURNAL):
        (folder / name).write_bytes((folder / name).read_bytes().replace(b"damage", b"hurt"))
    monkeypatch.setitem(migrations.MIGRATIONS, 1, Migration(_rename_in_state, _rename_in_line))
    return folder


def test_an_older_save_is_backed_up_then_upgraded_with_its_history(older: Path) -> None:
    before = contents(older)
    with Store.open(older, check) as store:
        assert "upgraded" in told(store)
        assert (store.redo().label, damage(store)) == ("f1 3", 3)
    (backup,) = backups.backups(older)
    for name in (STATE, JOURNAL):
        assert contents(backup.path)[name] == before[name]
        assert b"hurt" not in contents(older)[name]
    assert_sound(older, store.state)


def test_an_older_save_is_read_without_being_upgraded(older: Path) -> None:
    before = contents(older)
    assert (damage(peek(older)), labels(peek(older))) == (2, ["f1 2", "f1 1"])
    assert contents(older) == before


def test_an_edit_to_an_older_save_is_applied(older: Path) -> None:
    edit(older, "hurt = 2", "hurt = 6")
    assert play(older, 1).fighters["f1"].damage == 7


def test_a_backup_in_an_older_format_can_be_restored(older: Path) -> None:
    play(older, 3)
    restore(older, backups.backups(older)[0])
    assert labels(peek(older)) == ["f1 2", "f1 1"]


def test_the_manual_names_every_key() -> None:
    manual = FORMAT_PAGE.read_text(encoding="utf-8")
    kinds: list[type[msgspec.Struct]] = [Campaign, Turn, Battle, Side, Fighter, WeaponState, Condition]
    kinds += [JournalLine, Event]
    assert [name for kind in kinds for name in kind.__struct_fields__ if f"`{name}`" not in manual] == []


def test_the_manual_gives_every_limit() -> None:
    manual = MANUAL.read_text(encoding="utf-8")
    rows = [f"| {value:,} | `{name}` |" for name, value in vars(limits).items() if name.isupper()]
    assert [row for row in rows if row not in manual] == []


@pytest.mark.parametrize("spoiled", [1, 3])
def test_a_damaged_format_1_journal_keeps_its_other_lines(folder: Path, spoiled: int) -> None:
    state = play(folder, 3)
    as_format_1(folder)
    spoil_line(folder, spoiled)
    with Store.open(folder, check) as store:
        assert {"f1 1", "f1 3"} <= set(labels(store))
    assert_sound(folder, state)


def test_a_format_1_campaign_comes_out_of_the_archive_and_takes_a_new_name(folder: Path) -> None:
    play(folder, 2)
    as_format_1(folder)
    archived = library.archive(folder)
    library.create(sample())
    with Store.open(library.unarchive(archived), check) as store:
        assert (store.state.name, labels(store), told(store)) == ("Ashfall 2", ["f1 2", "f1 1"], "")


def test_an_unedited_format_1_state_file_beside_the_upgraded_journal_is_no_edit(folder: Path) -> None:
    state = play(folder, 2)
    as_format_1(folder)
    old = (folder / STATE).read_bytes()
    play(folder, 0)
    (folder / STATE).write_bytes(old)
    assert_sound(folder, state)
