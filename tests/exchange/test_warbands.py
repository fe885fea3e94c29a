import tomllib
from pathlib import Path

import msgspec
import pytest

from companion import paths
from companion.games import game_ids
from companion.rulebook.document import effective

NAIL_GUN = '[weapons.nail-gun]\ntype = "firearm"\nrange = 8\ndamage = 1\n'
HEAD = 'format = 1\nname = "Reavers"\ngame = "flesh-wound"\n'
VEX = '[[fighters]]\nname = "Vex"\n'


@pytest.fixture
def veterans(players):
    table = players("flesh-wound", NAIL_GUN + '[weapons.unused]\ntype = "melee"\ndamage = 1\n')
    table.do("""add Vex side=Reavers profile=seer bs=9 ammo=4 weapons=nail-gun,pistol,knife
        add Lost side=Reavers
        add Grim side=Blue
        set Vex damage=2 shock=1 kit=rope pistol.state=empty knife.state=broken
        set Lost dead=yes
        mark Vex limp lasting
        mark Vex prone
        engage Vex Grim
        save-warband Reavers""")
    return table


def test_a_warband_brings_what_lasts_and_leaves_the_battle_behind(veterans, table):
    table.do("recruit reav")
    vex = table["Vex"]
    assert list(table.shown["fighters"]) == ["Vex"]
    assert (vex["side"], vex["stats"]["bs"], vex["traits"], vex["kit"]) == ("Reavers", 9, ["third-eye"], ["rope"])
    assert (vex["damage"], vex["shock"], vex["ammo"], vex["conditions"], vex["engaged"]) == (2, 1, 4, ["limp"], [])
    states = {label: weapon["state"] for label, weapon in vex["weapons"].items()}
    assert states == {"nail-gun": "ready", "pistol": "ready", "knife": "broken"}
    assert table.referee.state.house == tomllib.loads(NAIL_GUN)
    table.do("undo")
    assert (table.referee.state.fighters, table.referee.state.house) == ({}, {})


@pytest.mark.parametrize("game", game_ids())
def test_a_warband_of_any_game_comes_back_the_same(players, game):
    first, second = players(game, seed=1), players(game, seed=1)
    for profile in first.referee.view().rules.profiles:
        first.do(f'add "A {profile}" side=Red profile={profile}')
    first.do("save-warband Red")
    second.do("recruit Red")
    assert msgspec.to_builtins(second.referee.state.fighters) == msgspec.to_builtins(first.referee.state.fighters)
    assert second.shown["purses"] == first.shown["purses"]


def test_trackers_and_the_purse_travel_but_a_side_keeps_its_own_purse(table, players, sheet):
    file = sheet(f"{HEAD}[purse]\ngold = 40\n{VEX}trackers = {{ xp = 7 }}\n", "notes.txt")
    table.do(f"import {file}\nsave-warband Reavers")
    other = players("flesh-wound")
    other.do("recruit Reavers")
    assert other.referee.state.purses == {"Reavers": {"gold": 40}}
    assert other.referee.state.fighters[other.id_of("Vex")].lasting == {"xp": 7}
    assert "The purse of Reavers stays. The warband's was 40 gold" in other.log("recruit Reavers")
    assert other.referee.state.purses == {"Reavers": {"gold": 40}}


def test_a_warband_never_changes_a_weapon_that_the_campaign_has(veterans, players):
    other = players("flesh-wound", NAIL_GUN.replace("damage = 1", "damage = 5"))
    assert '"nail-gun" differs' in other.log("recruit Reavers side=Green")
    assert other.referee.view().rules.weapons["nail-gun"].damage == 5
    assert other["Vex"]["side"] == "Green"


def test_saving_again_keeps_a_copy_and_names_with_one_slug_stay_apart(veterans, table):
    veterans.do("set Vex bs=2\nsave-warband Reavers\nsave-warband Reavers 影\nsave-warband Blue 影!")
    names = sorted(path.name for path in paths.warbands_folder().iterdir())
    assert names == ["reavers.toml", "reavers.toml.bak", "影-2.toml", "影.toml"]
    (ask,) = table.asked("recruit", ['"影-2.toml"'])
    assert [choice.label for choice in ask.choices] == ["Reavers (1 fighter)", "影! (1 fighter)", "影 (1 fighter)"]
    table.do("recruit 影")
    assert (table["Grim"]["side"], table["Vex"]["stats"]["bs"]) == ("影!", 2)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (HEAD.replace("flesh-wound", "chess") + VEX, "a warband for chess"),
        (HEAD.replace("1", "3") + "novelty = 1\n", "upgrade"),
        (HEAD, "no fighters"),
        (HEAD + VEX + "wepons = []\n", 'did you mean "weapons"'),
        (HEAD + VEX + VEX + "stats = { bs = 500 }\n", "fighter 2 (Vex): bs: must be"),
        (HEAD + VEX + "trackers = { xp = [1] }\n", "trackers.xp"),
        (HEAD + VEX + "wear = [{ weapon = 3 }]\n", "weapon 3"),
        (HEAD + VEX + "models_left = 3\n", "3 models are left"),
        (HEAD + VEX.replace("Vex", "V\\u001b"), "name"),
        (HEAD + '[weapons.x]\ntype = "firearm"\ndamage = 1\n' + VEX, "weapons.x.range"),
        (HEAD + "[[fighters]\n", "not valid TOML"),
    ],
)
def test_a_faulty_warband_is_refused_whole(table, sheet, text, words):
    assert words in table.refused(f"recruit {sheet(text, 'w.toml')}")


def test_recruiting_an_unknown_warband_says_how_to_get_one(table):
    assert "save-warband" in table.refused("recruit Reavers")


def test_exported_house_rules_stand_alone_and_make_the_same_game(veterans, players):
    veterans.do("setting check=over\nweapon nail-gun damage=3\nprofile Scav bs=2 weapons=nail-gun")
    path = Path(veterans.result("export-rules")["path"])
    Path(veterans.referee.state.source).unlink()
    assert path.parent == paths.rulesets_folder()
    written = tomllib.loads(path.read_text(encoding="utf-8"))
    assert (written["extends"], sorted(written["weapons"])) == ("flesh-wound", ["nail-gun", "unused"])
    assert players(path.stem).referee.state.rules == effective(veterans.referee.state)


def test_a_campaign_without_house_rules_has_none_to_export(table):
    assert "no house rules" in table.refused("export-rules")


@pytest.mark.parametrize(("language", "fighters"), [("csv", 7), ("toml", 1)])
def test_the_manuals_examples_import_cleanly(table, sheet, language, fighters):
    manual = (Path(__file__).parents[2] / "docs" / "rosters.md").read_text(encoding="utf-8")
    example = manual.split(f"```{language}\n")[1].split("```")[0]
    result = table.result(f"import {sheet(example)}")
    assert (len(result["fighters"]), result["problems"]) == (fighters, [])
