"""What is due, the outcome alone, and what the screen asks."""

import pytest

from companion.errors import InputError
from companion.model.event import Call
from companion.referee.attempt import PAID_BY
from companion.referee.faces import GivenFaces


def due(table):
    view = table.referee.view()
    return [(each.fighter.name, each.command) for each in view.game.due(view)]


def test_what_is_due_follows_the_watch_the_ammo_and_a_free_attack(table):
    table.do("watch Bram\nstart")
    assert due(table) == [("Bram", "shoot")]
    table.do("next dice=6\nset Ana shock=1\nset Bram ammo=0")
    assert due(table) == [("Bram", "fight"), ("Ana", "shoot")]
    table.do("next\nshoot Gnaw Ana dice=20")
    assert due(table) == [("Ana", "shoot"), ("Rot", "fight")]


def test_a_jam_is_due_and_a_frozen_grvnt_has_nothing_to_do(table):
    table.do("start first=line\nset Ana shock=5\nset Bram musket.state=jammed")
    assert due(table) == [("Bram", "clear")]


def test_the_outcome_alone_spends_ammo_and_applies_the_keywords(table):
    table.do("set Gnaw armour=2 cover=1\naim Ana hit")
    log = table.log("shoot Ana Gnaw,Rot doom result=5,0")
    assert "d20: hit 10+, damage d12, armour d2, Shock test 12+" in log
    gnaw = table["Gnaw"]
    assert (gnaw["damage"], gnaw["stats"]["armour"], gnaw["stats"]["cover"], gnaw["shock"]) == (5, 1, 0, 0)
    assert (table["Rot"]["conditions"], table["Ana"]["ammo"], table["Ana"]["tracked"].get("aim", "")) == (
        ["burning"],
        8,
        "",
    )


def test_the_screen_asks_what_the_d20_would_have_told(table):
    assert table.asked("shoot Ana Gnaw pepperbox result=3") == []
    table.asked("shoot Ana Gnaw pepperbox result=0", ["fumble jam"])
    assert table.weapon("Ana", "pepperbox")[0] == "jammed"
    table.do("set Ana armour=2")
    table.asked("shoot Gnaw Ana howler result=4", ["doubled"], ["yes"], GivenFaces([3]), dice="table")
    assert (table["Ana"]["stats"]["armour"], table["Ana"]["shock"]) == (1, 3)


def test_the_outcome_alone_still_rolls_at_0_hp(table):
    table.do("fight Gnaw Ana spade result=30 dice=2")
    assert (table["Ana"]["damage"], table["Ana"]["engaged"]) == (28, ["Gnaw"])


def test_dice_that_cannot_matter_are_not_asked_for(table_with):
    table = table_with(seed=1)
    assert table.asked("rest Ana night", dice="table") == []
    table.do("set Gnaw damage=29")
    asks = table.asked("shoot Ana Gnaw howler", GivenFaces([15]), GivenFaces([2]), dice="table")
    assert [ask.about for ask in asks] == ["Howler", "Howler"]


def test_morale_has_no_outcome_before_its_dice(table):
    attempt = table.referee.begin(table.referee.read("morale"))
    attempt.attended, attempt.dice_mode = True, lambda _: "table"
    assert table.referee.advance(attempt).table.log.entries[0].outcome == ""
    assert table.log("morale dice=1,1").splitlines()[0].endswith("they stand")


def test_nothing_is_shown_or_offered_that_cannot_matter(table):
    def offers_loot(name):
        view = table.referee.view()
        fighter = next(each for each in view.state.fighters.values() if each.name == name)
        return view.game.is_worth_offering(view, fighter, "loot")

    assert "Impact" not in table.log("odds Ana Gnaw awl")
    table.do("set Gnaw armour=1")
    assert "Impact" in table.log("odds Ana Gnaw awl")
    assert not offers_loot("Ana")
    table.do("damage Rot 30")
    assert (offers_loot("Ana"), offers_loot("Gnaw")) == (True, False)


def test_one_who_joined_after_a_roll_cannot_pay_for_its_reroll(players):
    table = players("farewell-to-arms", seed=1)
    table.do("add Ash side=a\ntest Ash agility\nadd Late side=a\nset Late omens=2")
    attempt = table.referee.begin(Call("reroll", {"which": "test 1", PAID_BY: table.id_of("Late")}))
    with pytest.raises(InputError, match="joined after"):
        table.referee.advance(attempt)
