"""`trait` and `condition`, and where what they make must travel."""

import shutil
import tomllib
from fractions import Fraction
from pathlib import Path

import pytest

from companion.commands.traits import read_effect
from companion.referee import campaigns
from companion.referee.referee import Referee
from companion.ui.play.rule_forms import starting_points
from tests.support.frozen import FIXTURES
from tests.support.screen import GAMES

ROSTER = """
add Ash side=north weapons=lasgun health=3
add Bo side=south health=3
"""
MARKSMAN = 'trait Marksman on=hit add=1 when="distance > 12" fighters=Ash'


@pytest.fixture
def scenario():
    return "fluffhammer", "", ROSTER


def to_hit(table, distance=14):
    return table.odds(f"Ash Bo lasgun {distance} single")["hit"]


def effects(table, key="marksman"):
    return table.referee.state.house["traits"][key]["effects"]


def test_a_trait_acts_is_saved_and_is_one_undo_step(table):
    assert "Marksman: +1 to hit when distance > 12" in table.log(MARKSMAN)
    table.restart()
    assert (to_hit(table, 9), to_hit(table)) == (Fraction(2, 3), Fraction(5, 6))
    table.do("undo")
    assert (to_hit(table), table["Ash"]["traits"], table.referee.state.house) == (Fraction(2, 3), [], {})


def test_which_effect_a_command_is_about(table):
    table.do(f"{MARKSMAN}\ntrait marksman add=2 when=-")
    assert effects(table) == [{"on": "hit", "add": 2}]
    table.do("trait marksman on=penetrate dice-added=2\ntrait marksman on=hit reroll=ones")
    assert effects(table) == [{"on": "hit", "reroll": "ones"}, {"on": "penetrate", "dice": 2}]
    assert "effect=N" in table.refused("trait marksman add=1")
    assert "It has 2 effects" in table.refused("trait marksman effect=3 drop")
    table.do("trait marksman on=hit add=1 effect=new\ntrait marksman effect=2 drop\ntrait Copy like=marksman")
    assert effects(table, "copy") == [{"on": "hit", "reroll": "ones"}, {"on": "hit", "add": 1}]
    assert "a reminder" in table.log("trait marksman drop")
    assert to_hit(table) == Fraction(2, 3)


def test_a_shipped_trait_can_be_changed_and_put_back(table):
    assert "Its text still says" in table.log("trait Twin-linked on=hit reroll=ones weapons=lasgun")
    assert to_hit(table) == Fraction(7, 9)
    table.do("trait twin-linked drop")
    assert to_hit(table) == Fraction(8, 9)


@pytest.mark.parametrize(
    ("line", "way_out"),
    [
        ("trait X on=hti add=1", 'on: there is no point "hti": did you mean "hit"?'),
        ('trait X on=hit add=1 when="distanse > 3"', 'did you mean "distance"?'),
        ("trait X on=hit ad=1", 'did you mean "add"?'),
        ("trait X add=1", "say where it acts"),
        ("trait X on=hit", "does nothing"),
        ("trait X on=hit add=1/0", "divides by zero"),
        ("trait X drop", "of its own"),
        ("condition X ends=-", "can't be left empty"),
        ("condition X ends=soon", "next turn"),
    ],
)
def test_a_faulty_rule_is_refused_with_the_way_out(table, line, way_out):
    assert way_out in table.refused(line)


def test_a_condition_that_another_rule_gives_cannot_be_dropped(table):
    table.do("condition Dazzled stat=bs add=-1\ntrait Flash on=hit mark=dazzled")
    assert "Another rule needs it" in table.refused("condition dazzled drop")


def test_a_stat_that_divides_by_zero_can_be_mended(table):
    table.do("trait Odd stat=bs add=1/bearer.damage\nadd Cy side=north traits=odd weapons=lasgun")
    assert "divides by zero" in table.refused("odds Cy Bo 9")
    table.do("trait odd add=1")
    assert table.odds("Cy Bo 9 single")["hit"] == Fraction(5, 6)


def test_silly_numbers_are_refused_at_once(table_with, tmp_path):
    table = table_with(seed=1)
    table.do("set Ash models=30 a=2\ntrait Frenzy on=attacks times=999999 fighters=Ash")
    assert "2,000" in table.refused("fight Ash Bo")
    effects = ",".join(['{ on = "hit", add = 1 }'] * 20)
    text = 'extends = "fluffhammer"\n' + "".join(f"traits.t{n}.effects = [{effects}]\n" for n in range(101))
    (tmp_path / "x.toml").write_text(text, encoding="utf-8")
    assert "the limit is 2,000" in campaigns.load_ruleset(str(tmp_path / "x.toml")).faults[0]


def test_reminders_say_so_and_a_near_miss_gets_a_hint(table):
    hint = 'is only a reminder: did you mean "Twin-linked"?'
    for line in ("set Ash traits=twinlinked", "add Cy side=north traits=twin-linkd", "weapon lasgun traits=twinlinked"):
        assert hint in table.log(line)
    assert "reminder" not in table.log("set Ash traits+=shred")
    assert "(reminder)" in table.log("mark Ash soaked")
    table.do("condition soaked stat=bs add=-1")
    assert "(-1 BS)" in table.log("mark Bo soaked")


def test_exported_rules_and_an_update_keep_them(table, players, tmp_path):
    table.do(f"{MARKSMAN}\ncondition Dazzled stat=bs add=-level ends=round")
    other = players(table.result(f'export-rules "{tmp_path / "club.toml"}"')["path"])
    other.do(f"{ROSTER}set Ash traits=marksman\nmark Ash dazzled level=2\ntrait marksman add=2")
    assert to_hit(other) == Fraction(2, 3)
    (tmp_path / "club.toml").write_text('extends = "fluffhammer"', encoding="utf-8")
    assert "conditions.dazzled: removed" in other.log("rules diff")
    other.do("rules update")
    assert other.referee.state.house["traits"]["marksman"]["name"] == "Marksman"
    assert to_hit(other) == Fraction(5, 6)


def test_a_warband_brings_the_rules_that_it_uses_and_its_levels(table, players):
    assert tomllib.loads(Path(table.result("save-warband north")["path"]).read_text("utf-8"))["format"] == 1
    table.do("condition Dazzled stat=ws add=-1\ntrait Flash on=hit mark=dazzled weapons=lasgun\ntrait Unused text=no")
    table.do(
        "condition Limp stat=bs add=-level ends=never\nmark Ash limp level=2\ntrait Keen on=hit add=1 fighters=Ash"
    )
    table.do('weapon Odd like=lasgun\ntrait Fussy on=hit add=1 when="weapon.odd" fighters=Ash\nsave-warband north')
    other = players("fluffhammer")
    other.do("weapon lasgun traits=flash\nadd Bo side=south health=3")
    assert ["only a reminder" in each for each in other.result("recruit north")["problems"]].count(True) == 1
    house = other.referee.state.house
    assert (set(house["traits"]), set(house["conditions"])) == ({"flash", "keen", "fussy"}, {"limp", "dazzled"})
    assert to_hit(other) == to_hit(table) == Fraction(1, 2)
    other.do("trait keen add=2")
    assert any('"keen" differs' in each for each in other.result("recruit north side=east")["problems"])


def test_levels_survive_a_csv_file(table, players, tmp_path):
    table.do("mark Ash limp level=2 rounds=3 lasting\nmark Ash scar-2 lasting")
    other = players("fluffhammer")
    other.do(f'import "{table.result("export")["path"]}"')
    (tmp_path / "typed.csv").write_text("name,side,conditions\nCy,east,Pinned 3; Scar 2", encoding="utf-8")
    other.do(f'import "{tmp_path / "typed.csv"}"')
    found = [(c.name, c.level, c.rounds) for each in other.referee.state.fighters.values() for c in each.conditions]
    assert found == [("limp", 2, 3), ("scar-2", 1, 0), ("pinned", 3, 0), ("scar-2", 1, 0)]


@pytest.mark.parametrize("game", GAMES)
def test_a_campaign_of_format_1_takes_them_and_keeps_its_own_rules(game, tmp_path):
    with Referee.open(shutil.copytree(FIXTURES / "format-1" / game, tmp_path / "copy")) as referee:

        def sizes():
            glossary = referee.view().rules.glossary
            return {key: len(rule.effects) for key, rule in (glossary.traits | glossary.conditions).items()}

        before, odds = sizes(), referee.run("odds Zo Foe-2 1").result
        glossary = referee.view().rules.glossary
        for what, keys in (("trait", glossary.traits), ("condition", glossary.conditions)):
            for key in list(keys)[:2]:
                referee.run(f"{what} {key} text=reworded")
        referee.run(f"condition Hardy stat={next(iter(referee.view().rules.stat_bounds))} add=2")
        assert (sizes(), referee.run("odds Zo Foe-2 1").result) == (before | {"hardy": 1}, odds)


@pytest.mark.parametrize("game", GAMES)
def test_each_effect_that_the_form_offers_is_sound_and_the_first_acts(game, tmp_path):
    with Referee.open(shutil.copytree(FIXTURES / "format-1" / game, tmp_path / "copy")) as referee:
        rules = referee.view().rules
        offers = list(starting_points(rules))
        assert len(dict(offers)) == len(offers) > 6
        assert all(read_effect(rules, effect).verbs() for _, effect in offers)
        before = referee.run("odds Zo Foe-2 1").result["hit"]
        referee.run("trait Clumsy on=hit add=-1 fighters=Zo")
        assert Fraction(referee.run("odds Zo Foe-2 1").result["hit"]) < Fraction(before)


def test_a_misspelt_original_is_doubted(tmp_path):
    (tmp_path / "x.toml").write_text('extends = "fluffhammer"\nweapons.flamer.counts_as = ["lasgn"]', encoding="utf-8")
    assert campaigns.load_ruleset(str(tmp_path / "x.toml")).doubts == [
        'x.toml: weapons.flamer.counts_as: there is no weapon "lasgn": did you mean "lasgun"?'
    ]
