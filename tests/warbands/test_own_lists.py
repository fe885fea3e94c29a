"""Lists that a player wrote for a game that has none."""

import re
from pathlib import Path

import pytest

from companion.errors import InputError

MANUAL = (Path(__file__).parents[2] / "docs" / "warbands.md").read_text(encoding="utf-8")
LISTS = re.search(r'extends = "flesh-wound"\n(.*?)```', MANUAL, re.S)[1]


def test_a_campaign_in_credits(players):
    table = players("flesh-wound", LISTS)
    table.do("found Dogs scavengers\nhire Vex side=Dogs profile=bruiser\nbuy Vex carbine")
    assert table.shown["purses"]["Dogs"] == {"credits": 185}
    assert list(table["Vex"]["weapons"]) == ["carbine"]
    assert "2 hands slots" in table.forbidden("buy Vex carbine")
    table.do("found Cats scav\nhire side=Cats profile=trooper\nset Trooper traits=haggler\nbuy Trooper carbine")
    assert table.shown["purses"]["Cats"] == {"credits": 240}
    assert "Cats has no leader" in table.log("start first=Dogs scenario=roll dice=3,4")
    table.do("finish winner=Dogs stepwise")
    assert table.shown["aftermath"][-5:] == ["objectives", "selling", "searching", "buying", "hiring"]
    health = table["Vex"]["stats"]["health"]
    table.do("search Vex stim dice=4,4\nbuy Vex stim dice=5\naward Vex 2")
    assert (table["Vex"]["stats"]["health"], table.shown["purses"]["Dogs"]) == (health + 1, {"credits": 170})
    assert table.result("standings")["standings"] == [
        {"place": 1, "side": "Dogs", "rating": 12, "won": 1, "drawn": 0, "lost": 0},
        {"place": 2, "side": "Cats", "rating": 10, "won": 0, "drawn": 0, "lost": 1},
    ]


def test_a_game_written_in_toml_can_have_lists(players):
    lists = 'warband = { gold = 100 }\nlists.gang.warriors = ["thug"]\nrecruits.thug.price = 30\nprofiles.thug = {}\n'
    table = players("tracker", lists + "items.flag.price = 5")
    table.do("found Dogs gang\nhire Rex side=Dogs profile=thug count=2\nbuy Rex-1 flag")
    assert (table.shown["purses"]["Dogs"]["gold"], table["Rex-1"]["kit"]) == (35, ["flag"])
    assert "need 60" in table.forbidden("hire side=Dogs profile=thug count=2")


def test_a_ruleset_without_lists_says_so(players):
    table = players("flesh-wound")
    assert "no warband lists" in table.refused("found Dogs any")
    table.do("add A side=a\nadd B side=b")
    assert "Scenario: Ambush" in table.log("start first=a scenario=Ambush")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"bruiser", "trooper"]', '"bruiser", "troper"]', 'lists.scavengers.warriors: .* did you mean "trooper"'),
        ('kind = "gun"', 'kind = "guns"', "items.carbine.kind"),
        ('price_dice = "d6"', 'price_dice = "luck"', "dice and numbers alone"),
        ("price = 40,", 'price = 40, stats = { bs = "x" },', "recruits.trooper.stats.bs"),
        ("item.carbine", "item.carbin", 'did you mean "item.carbine"'),
    ],
)
def test_a_name_that_leads_nowhere_is_a_fault(players, old, new, words):
    with pytest.raises(InputError, match=words):
        players("flesh-wound", LISTS.replace(old, new))
