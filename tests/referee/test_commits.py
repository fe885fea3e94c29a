import errno
import os

from companion import paths
from companion.games.flesh_wound import shooting


def test_undo_and_redo_say_what_they_took_back_and_survive_a_restart(table):
    table.do("shoot Ada Cy burp 5 dice=4,4,4")
    after = table.shown
    table.restart()
    assert table.log("undo") == "Undone: Ada shoots Cy · Burp ×3 · 5 yd"
    table.restart()
    assert "Redone: Ada shoots Cy" in table.log("redo")
    assert table.shown == after


def test_looking_is_no_undo_step(table):
    table.do("damage Cy 1\nshow\nodds Ada Cy burp 5\nundo")
    assert table["Cy"]["damage"] == 0


def test_a_refusal_late_in_a_command_leaves_no_trace_in_the_next(table):
    table.refused("shoot Ada Cy burp 5 dice=1,1,1,1")
    table.do("move Ada")
    assert (table["Cy"]["damage"], table.weapon("Ada", "burp")) == (0, ("ready", 0))


def test_a_bug_is_rolled_back_logged_and_survived(table, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(shooting, "check_capacity", lambda *_: 1 / 0)
        message = table.refused("shoot Ada Cy burp 5 dice=1,2,3", "bug")
    assert str(paths.error_log()) in message
    assert "ZeroDivisionError" in paths.error_log().read_text(encoding="utf-8")
    table.do("shoot Ada Cy burp 5 dice=1,9,10")
    assert table["Cy"]["damage"] == 2


def test_a_full_disk_is_told_at_once_and_play_goes_on_once_it_is_mended(table, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as disk:
        disk.setattr(os, "fsync", full)
        assert "Not saved" in table.refused("damage Cy 5", "io")
    table.do("damage Cy 1")
    table.restart()
    assert table["Cy"]["damage"] == 1


def test_an_edit_by_hand_is_one_undo_step_and_a_senseless_one_is_set_aside(table):
    table.close()
    file = table.folder / "campaign.toml"
    file.write_text(
        file.read_text(encoding="utf-8").replace("luck = 8", "luck = 9"), encoding="utf-8-sig", newline="\r\n"
    )
    table.restart()
    assert table["Bo"]["stats"]["luck"] == 9
    table.do("undo")
    table.close()
    file.write_text(file.read_text(encoding="utf-8").replace("luck = 8", "luk = 8"), encoding="utf-8")
    table.restart()
    assert 'did you mean "luck"' in " ".join(table.referee.store.take_notices())
    assert table["Bo"]["stats"]["luck"] == 8


def test_a_journal_line_grows_with_the_change_and_not_with_the_roster(table_with):
    def size_of_a_shot(table):
        table.do("start first=north\nshoot Ada Cy burp 5 dice=1,2,9")
        return len((table.folder / "journal.jsonl").read_bytes().splitlines()[-1])

    small, large = table_with(), table_with()
    large.do("add Rat side=south count=200")
    assert size_of_a_shot(large) == size_of_a_shot(small)


def test_an_edit_by_hand_gets_what_the_same_commands_would_give(table):
    table.close()
    file = table.folder / "campaign.toml"
    newcomer = '[fighters.f9]\nid = "f9"\nname = "Osk"\nside = "South"\n\n[end]'
    edited = (
        file.read_text(encoding="utf-8").replace("damage = 0", "damage = 12", 1).replace("\n[end]", f"\n{newcomer}")
    )
    file.write_text(edited, encoding="utf-8")
    table.restart()
    assert (table["Ada"]["out"], table["Osk"]["side"], table["Osk"]["stats"]["bs"]) == (True, "south", 5)
    table.do("undo")
    assert (table["Ada"]["out"], list(table.shown["fighters"])) == (False, ["Ada", "Bo", "Cy", "Di"])


def test_a_new_battle_is_journalled_without_the_earlier_ones(table):
    table.do("start first=north title=Opener\nfinish\nstart first=north")
    _, event = next(table.referee.store.story())
    assert "Opener" not in repr(event.changes)
    table.do("undo")
    table.restart()
    assert table.shown["battles"] == 1
    table.do("redo")
    assert table.shown["battles"] == 2
