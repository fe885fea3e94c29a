"""campaign.toml as people read and edit it."""

import codecs
import tomllib
from pathlib import Path

import pytest
import tomli_w

from companion.model.campaign import Battle, Campaign, Turn
from companion.model.fighter import Condition, Fighter
from companion.storage import access, files, statefile
from companion.storage.replay import Moment
from companion.storage.store import Store
from tests.storage.support import (
    JOURNAL,
    SNAPSHOT,
    STATE,
    as_if_killed,
    assert_sound,
    check,
    damage,
    edit,
    event_for,
    hit,
    kept,
    labels,
    play,
    sample,
    save,
    text_of,
    told,
)

NEWCOMER = '\n[fighters.f4]\nid = "f4"\nname = "Osk"\nside = "Blue"\n'


def test_awkward_values_come_back_exactly() -> None:
    state = sample('Say "hi" \\ $x {y}')
    state.turn = Turn("opening", [], "")
    state.battles = [Battle(1, winner=None), Battle(2, winner="", kills={"f1": 0})]
    state.purses = {"Red": {}, "a.b c": {"gold": 0}}
    state.fighters["f1"].conditions = [Condition("prone")]
    state.fighters["f1"].weapons[0].carriers = 0
    state.fighters["f1"].lasting = {"a": False, "b": 1.0, "c": "", "d": 0}
    state.house = {"none": None, "list": [], "table": {}, "mixed": [1, None, {"a": None}, []], "end": "a\n[end]\nb"}
    back = statefile.parse(statefile.dump(Moment(state, 7, "0a1b2c3d")))
    assert back == (state, 7, "0a1b2c3d")
    assert repr(back.state.fighters) == repr(state.fighters)


def test_zeros_are_written_and_blanks_are_not(folder: Path) -> None:
    document = tomllib.loads(text_of(folder))
    assert document["fighters"]["f2"].items() >= {"damage": 0, "out": False}.items()
    assert "weapons" not in document["fighters"]["f2"]
    assert list(document)[-2:] == ["rules", "end"]


@pytest.mark.parametrize("snapshot", [True, False])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_edit_saved_on_windows_is_one_undo_step(folder: Path, encoding: str, snapshot: bool) -> None:
    before = play(folder, 2)
    text = text_of(folder).replace("ammo = 7", "ammo = 9").replace('"Vex"', '"Vexa"')
    (folder / STATE).write_bytes(text.replace("\n", "\r\n").encode(encoding))
    if not snapshot:
        (folder / SNAPSHOT).unlink()
    with Store.open(folder, check) as store:
        assert (store.state.fighters["f2"].ammo, store.state.fighters["f1"].name) == (9, "Vexa")
        assert "was applied" in told(store)
        assert "fighters.f2.ammo 7 → 9" in [entry.text for entry in store.undo().entries]
    assert_sound(folder, before)


def test_comments_and_reordering_are_no_edit(folder: Path) -> None:
    state = play(folder, 1)
    document = dict(reversed(tomllib.loads(text_of(folder)).items()))
    document["fighters"] = dict(reversed(document["fighters"].items()))
    save(folder, "# Ours\n" + tomli_w.dumps(document))
    with Store.open(folder, check) as store:
        assert (labels(store), list(store.state.fighters), told(store)) == (["f1 1"], list(state.fighters), "")


@pytest.mark.parametrize("snapshot", [True, False])
def test_files_that_went_through_git_on_windows_open_quietly(folder: Path, snapshot: bool) -> None:
    state = play(folder, 3)
    if not snapshot:
        (folder / SNAPSHOT).unlink()
    for name in (STATE, JOURNAL):
        (folder / name).write_bytes(codecs.BOM_UTF8 + (folder / name).read_bytes().replace(b"\n", b"\r\n"))
    assert_sound(folder, state)
    with Store.open(folder, check) as store:
        store.undo()
        assert labels(store) == ["f1 2", "f1 1"]


def test_an_edit_during_play_is_applied_on_top_of_later_commands(store: Store) -> None:
    hit(store, 2)
    assert not store.refresh()
    edit(store.folder, "ammo = 7", "ammo = 9")
    assert store.refresh()
    assert (damage(store), store.state.fighters["f2"].ammo) == (2, 9)
    assert not store.refresh()
    assert labels(store) == ["edit of campaign.toml", "f1 2", "f1 1"]


def test_a_checkpoint_leaves_a_waiting_edit_for_the_next_opening(store: Store) -> None:
    edit(store.folder, "ammo = 7", "ammo = 9")
    hit(store, 2)
    store.close()
    with Store.open(store.folder, check) as reopened:
        assert (damage(reopened), reopened.state.fighters["f2"].ammo) == (2, 9)


def test_an_edit_saved_while_the_checkpoint_is_written_survives(store: Store, monkeypatch: pytest.MonkeyPatch) -> None:
    hit(store)
    dump = statefile.dump
    with monkeypatch.context() as patch:
        patch.setattr(statefile, "dump", lambda moment: edit(store.folder, "ammo = 7", "ammo = 9") or dump(moment))
        store.checkpoint()
    assert store.refresh()
    assert store.state.fighters["f2"].ammo == 9


def test_an_editor_that_never_reloads_changes_only_what_is_typed_in_it(store: Store) -> None:
    first = text_of(store.folder)
    save(store.folder, first.replace("damage = 0", "damage = 5", 1).replace("ammo = 7", "ammo = 9"))
    store.refresh()
    hit(store)
    store.checkpoint()
    save(store.folder, first.replace("damage = 0", "damage = 5", 1))
    store.refresh()
    assert (damage(store), store.state.fighters["f2"].ammo) == (6, 7)


def test_a_file_caught_empty_in_the_middle_of_a_save_is_not_damage(
    store: Store, monkeypatch: pytest.MonkeyPatch
) -> None:
    edited = text_of(store.folder).replace("ammo = 7", "ammo = 9")
    save(store.folder, "")
    monkeypatch.setattr(access.time, "sleep", lambda _: save(store.folder, edited))
    assert store.refresh()
    assert told(store) == "Your edit of campaign.toml was applied. Undo takes it back."


def test_an_untouched_file_is_not_read_again(store: Store, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(access.time, "time_ns", lambda: 2**62)
    store.refresh()
    reads = []
    monkeypatch.setattr(files, "read", lambda *arguments: reads.append(arguments))
    assert (store.refresh(), reads) == (False, [])


def test_a_fighter_added_by_hand_keeps_its_id_to_itself(store: Store) -> None:
    save(store.folder, text_of(store.folder) + NEWCOMER)
    store.refresh()
    assert (store.state.fighters["f4"].name, store.state.next_id) == ("Osk", 5)


def test_an_edit_never_lands_on_a_different_weapon(store: Store) -> None:
    store.commit(event_for(store.state, "drop", lambda draft: draft.fighters["f1"].weapons.pop(0)))
    edit(store.folder, 'state = "ready"', 'state = "jammed"')
    assert not store.refresh()
    assert "the game has changed fighters.f1.weapons[1].state" in told(store)


def test_an_edit_never_replaces_a_fighter_added_since(store: Store) -> None:
    def recruit(draft: Campaign) -> None:
        draft.fighters["f4"] = Fighter("f4", "Tuck", "Blue")

    store.commit(event_for(store.state, "recruit", recruit))
    save(store.folder, text_of(store.folder) + NEWCOMER)
    assert not store.refresh()
    assert "the game has changed fighters.f4" in told(store)


def test_an_oddity_that_the_game_made_does_not_block_edits(store: Store) -> None:
    store.commit(event_for(store.state, "odd", lambda draft: draft.fighters["f1"].engaged.append("f9")))
    store.checkpoint()
    edit(store.folder, "ammo = 7", "ammo = 9")
    assert store.refresh()


@pytest.mark.parametrize("while_open", [True, False])
@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("ammo = 7", "amo = 7", 'fighters.f2.amo isn\'t a key: did you mean "ammo"?'),
        ("[turn]", "[trun]", 'did you mean "turn"?'),
        ('state = "ready"', 'state = "jamed"', 'weapons[1].state can\'t be "jamed": did you mean "jammed"?'),
        ("ammo = 7", 'ammo = "7"', "fighters.f2.ammo: expected a whole number, got text"),
        ("ammo = 7", "ammo = -1", "fighters.f2.ammo: expected a whole number >= 0"),
        ("ammo = 7", "ammo = 7000000", "limit of 1,000,000"),
        ("ammo = 7", "ammo = ", "isn't valid TOML"),
        ("models = 1", "models = 501", "limit of 500"),
        ('name = "Vex"\n', "", "fighters.f1.name is missing"),
        ('"Vex"', '"V\\u001b[2J"', "fighters.f1.name holds a control character (U+001B)"),
        ('"Vex"', '" "', "fighters.f1.name can't be empty"),
        ('"Vex"', '"zoË  [/]"', "f1 and f2 share the name"),
        ('id = "f2"', 'id = "f7"', 'fighters.f2.id is "f7"'),
        ('active = "f1"', 'active = "Vex"', 'turn.active is "Vex"'),
        ('side = "Red"', 'side = "Green"', 'turn.side is "Green"'),
        ("ammo = 7", 'engaged = ["f9"]', 'fighters.f2.engaged has "f9"'),
        ('label = "pistol"', 'label = "carbine"', "two weapons with one label"),
        ('kind = "pistol"', 'kind = "laser"', 'There is no weapon "laser"'),
        ("range = 24", "range = nan", "rules.weapons.carbine.range must be a number"),
        ("range = 24", "range = 2024-01-01", "is a date"),
        ("range = 24", f"range = {'[' * 50}{']' * 50}", "nested more than"),
        ("[rules.weapons.carbine]\nrange = 24\n\n[rules.weapons.pistol]", "[rules.guns]", "its rules can't use it"),
        ("format = 2\n", "", "its format is missing"),
        ("journal_sum =", "# journal_sum =", "its journal_sum is missing"),
        ("journal_line = 2", "journal_line = 222222222", "its journal_line"),
        ("[end]\n", "[end]\nammo = 3\n", "keys under [end]"),
    ],
)
def test_a_bad_edit_is_named_kept_and_not_applied(
    store: Store, old: str, new: str, said: str, while_open: bool
) -> None:
    hit(store)
    store.checkpoint()
    state, folder = store.state, store.folder if while_open else as_if_killed(store.folder)
    edit(folder, old, new)
    bad = (folder / STATE).read_bytes()
    with store if while_open else Store.open(folder, check) as opened:
        assert not opened.refresh()
        notice = told(opened)
        assert (opened.state, labels(opened), kept(folder)) == (state, ["f1 1"], [bad])
    assert said in notice
    assert "damaged/campaign-" in notice
    assert notice.isprintable()
    assert statefile.parse((folder / STATE).read_bytes()).state == state


def test_one_windows_1252_letter_in_an_edit_garbles_no_other_name(folder: Path) -> None:
    (folder / STATE).write_bytes((folder / STATE).read_bytes().replace(b'"Vex"', b'"Ren\xe9e"'))
    assert [fighter.name for fighter in play(folder, 0).fighters.values()] == ["Renée", "Zoë [/]", "グリム"]
