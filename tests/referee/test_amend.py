import pytest

from companion.engine.syntax import quote
from companion.referee import demos
from companion.referee.referee import Referee
from companion.storage import library
from companion.text import keyword
from tests.support.screen import GAMES


def faces(reply):
    return [roll.faces for roll in reply.rolls]


def test_amend_resolves_the_same_dice_under_new_options(table):
    table.do("start first=north\nshoot Ada Cy burp 5 dice=7,6,1")
    assert table.hits("amend 20") == 1
    assert (table["Cy"]["damage"], table["Ada"]["actions"]) == (2, {"action": 1})


def test_amendments_stack_and_each_is_one_undo_step(table):
    table.do("shoot Ada Cy burp 5 dice=7,6,1\namend mod=-1\namend 10")
    table.restart()
    damage = [table["Cy"]["damage"]]
    for line in ("amend no-mod", "undo", "undo", "undo", "undo"):
        table.do(line)
        damage.append(table["Cy"]["damage"])
    assert damage == [2, 4, 2, 4, 6, 0]


def test_spare_faces_are_dropped_and_missing_ones_are_given(table):
    table.do("shoot Ada Cy burp 5 dice=4,4,4")
    assert faces(table.do("amend rof=2")) == [[4, 4]]
    assert table.weapon("Ada", "burp") == ("ready", 0)
    assert faces(table.do("amend rof=3 los=Di dice=9,5")) == [[4, 4, 9], [5]]
    assert table["Di"]["damage"] == 2


def test_each_fighter_keeps_its_own_roll(table):
    table.do("shoot Ada Cy burp 5 los=Bo,Di dice=1,9,10,3,7")
    assert faces(table.do("amend 5 los=Bo dice=2")) == [[1, 9, 10], [7], [2]]


def test_the_target_can_be_amended(table):
    table.do("shoot Ada Cy burp 5 dice=1,2,3\namend target=Di")
    assert (table["Cy"]["damage"], table["Di"]["damage"]) == (0, 6)


def test_steps_since_the_shot_stand_unless_they_depend_on_it(table):
    table.do("start first=north\nshoot Ada Cy burp 5 dice=7,6,1\nnote hm\nnext\namend 20\namend 10")
    assert (table["Cy"]["damage"], table.turn["side"]) == (4, "south")
    table.do("damage Cy 1")
    assert "undo back to the attack" in table.refused("amend 20")


def test_the_story_shows_only_the_amended_shot(table):
    table.do("shoot Ada Cy burp 5 dice=7,6,1\namend 10\namend 20")
    shots = [event.entries[0].text for _, event in table.referee.store.story() if event.call]
    assert shots == ["Ada shoots Cy · Burp ×3 · 20 yd"]


def test_a_reroll_changes_only_the_dice_that_are_named(table):
    table.do("shoot Ada Cy burp 5 dice=1,9,2")
    assert faces(table.do("reroll 2 dice=3")) == [[1, 3, 2]]
    assert "from 1 to 3" in table.refused("reroll 4")


def test_there_must_be_a_shot_and_a_change(table):
    assert "no attack to amend" in table.refused("amend 5")
    table.do("shoot Ada Cy burp 5 dice=1,9,2")
    assert "Say what to change" in table.refused("amend")


def test_a_name_that_holds_an_option_can_be_amended_to(table):
    table.do('add "Task force A" side=south\nshoot Ada Cy burp 5 dice=1,9,10\namend target="Task force A"')
    assert table["Task force A"]["damage"] == 2


def test_a_later_step_that_only_read_the_outcome_refuses_and_counts_the_undos(table):
    table.do("set Cy health=2\nstart first=north\nshoot Ada Cy burp 20 dice=7,6,9\namend 21\nnext\nmove Cy\nnote hm")
    assert not table["Cy"]["out"]
    assert '"Cy moves' in (refusal := table.refused("amend 5"))
    assert "(3 undos)" in refusal
    table.do("undo\nundo\nundo\namend 5")
    assert table["Cy"]["out"]


def test_a_kill_stands_once_the_battle_has_counted_it(table):
    table.do("set Cy health=2\nstart first=north\nshoot Ada Cy burp 5 dice=7,6,9\nfinish winner=north")
    assert "(1 undo)" in table.refused("amend 20")


def test_a_step_from_before_the_last_amendment_is_checked_too(table):
    table.do("set Cy health=2\nshoot Ada Cy burp 20 dice=7,6,9\nengage Cy Bo\ndisengage Cy\namend 21")
    assert "(3 undos)" in table.refused("amend 5")


def test_an_amendment_follows_fighters_through_a_swap_of_names(table):
    table.do("shoot Ada Cy burp 5 los=Di dice=1,2,9,10\nrename Ada Zed\nrename Cy Ada\nrename Di Cy")
    log = table.log("amend 6")
    assert log.startswith("Zed shoots Ada")
    assert "Di" not in log
    assert [table[name]["damage"] for name in ("Zed", "Ada", "Cy")] == [0, 4, 2]
    table.restart()
    table.do("rename Zed Yan\namend target=Cy los=-")
    assert [table[name]["damage"] for name in ("Yan", "Ada", "Cy")] == [0, 0, 4]


def test_a_name_of_a_newcomer_is_not_taken_for_the_start_of_another(table):
    table.do("add Rat-10 side=south\nshoot Ada Cy burp 5 dice=1,2,3\nadd Rat-1 side=south")
    assert "Rat-1 came after that attack" in table.refused("amend target=Rat-1")


def test_an_answer_given_on_screen_outlives_a_rename(table):
    table.asked("shoot Ada Cy burp 5 dice=1,2,9,10", [table.id_of("Di")])
    table.do("rename Ada Jess\namend 6")
    assert table["Di"]["damage"] == 2


def test_an_import_since_the_shot_stands_without_its_file(table, tmp_path):
    (file := tmp_path / "band.csv").write_text("name,side\nEve,south\n", encoding="utf-8")
    table.do(f'shoot Ada Cy burp 5 dice=7,6,1\nimport "{file}"')
    file.unlink()
    table.do("amend 20")
    assert (table["Cy"]["damage"], table["Eve"]["side"]) == (2, "south")


def as_format_1(table, line):
    """Gives a command whose words aren't kept."""
    table.do(line)
    _, event = next(table.referee.store.steps())
    table.do("undo")
    event.other_call = None
    table.referee.store.commit(event)


def test_a_step_without_its_words_stands_only_if_it_cannot_depend_on_the_shot(table):
    table.do("shoot Ada Cy burp 5 dice=7,6,1")
    as_format_1(table, "note hm")
    as_format_1(table, "rename Cy Zed")
    assert table.log("amend 20").startswith("Ada shoots Zed")
    as_format_1(table, "move Zed")
    assert "can't be run again" in table.refused("amend 5")


def test_ones_and_failures_are_picked_from_the_roll_that_is_named(table):
    table.do("roll (3d6 4+) + (2d8 5+) dice=1,3,6,1,8")
    assert faces(table.do("reroll ones 2 dice=2")) == [[1, 3, 6], [2, 8]]
    assert faces(table.do("reroll failures 1 dice=4,5")) == [[4, 5, 6], [2, 8]]
    assert "no ones" in table.refused("reroll ones")
    assert "pick out a roll" in table.refused("reroll ones to wound")
    table.do("shoot Ada Cy burp 5 los=Di dice=1,2,9,1")
    assert faces(table.do("reroll ones stray dice=2")) == [[1, 2, 9], [2]]
    assert faces(table.do("reroll ones dice=3")) == [[3, 2, 9], [2]]


def test_bare_places_mean_the_attack_even_after_a_test_or_roll(table):
    table.do("shoot Ada Cy burp 5 dice=1,9,2\ntest Bo luck dice=10\nroll 2d6 dice=1,2")
    assert faces(table.do("reroll 2 dice=3")) == [[1, 3, 2]]
    assert table.result("reroll test 1 dice=1") == {"passed": True}
    assert table.result("reroll roll ones dice=6") == {"total": 8}
    assert faces(table.do("reroll attack ones dice=4")) == [[4, 3, 2]]
    assert len([event for _, event in table.referee.store.story() if event.rolls]) == 3


def test_a_test_is_rerolled_across_a_shot_and_the_shot_amended_across_that(table):
    table.do("test Bo luck dice=10\nshoot Ada Cy burp 5 dice=7,6,1\namend 10\nreroll test 1 dice=1\namend 20")
    assert table["Cy"]["damage"] == 2


@pytest.mark.parametrize("game", GAMES)
def test_every_games_test_says_which_faces_fail(game):
    with Referee.open(library.adopt_example(demos.example(game)), seed=1) as referee:
        name, stat = quote(referee.state.in_play()[0].name), keyword(referee.game.tested_stats[1])
        first = next(
            reply.rolls[0] for _ in range(50) if not (reply := referee.run(f"test {name} {stat}")).result["passed"]
        )
        passing = next(face for face in range(first.sides, 0, -1) if face not in first.fails)
        free = first.faces[1:] if first.faces[0] == first.first_stays_on else first.faces
        dice = ",".join(str(passing) for face in free if face in first.fails)
        assert referee.run(f"reroll failures dice={dice}").result["passed"]


def test_a_wrath_die_that_shows_1_stays_when_the_failures_are_rerolled(players):
    table = players("wrath-and-glory")
    table.do("add Ada side=north strength=4\ntest Ada strength dice=1,1,3,6")
    assert faces(table.do("reroll failures dice=4,5")) == [[1, 4, 5, 6]]


def test_a_later_step_that_an_earlier_release_worded_otherwise_still_holds(table, monkeypatch):
    table.do("start first=north\nshoot Ada Cy burp 5 dice=7,6,1")
    with monkeypatch.context() as earlier:
        earlier.setattr("companion.commands.battle._ending", lambda *_: "Other words")
        assert "Other words" in table.log("next")
    assert table.hits("amend 20") == 1
