"""A player's own weapon or profile keeps its meaning when the ruleset gains one under the same key."""

import tomllib
from pathlib import Path

import pytest

from companion.referee.campaigns import load_ruleset
from companion.rulebook.added_later import PARTS, later_keys

FIXTURES = Path(__file__).parents[1] / "fixtures"
OWN = """
[weapons]
Flail = { range = "melee", to_hit = 1 }
lance.to_hit = 2

[profiles]
vampire = { ws = 7 }
zombie = { counts_as = ["zombie"], ws = 7 }
"""
SCRIPT = """
weapon flail range=melee to_hit=1
weapon lance to_hit=2
profile vampire ws=7
profile zombie like=zombie ws=8
profile zombie ws=7
"""


def assert_own_and_changed(table):
    table.do("add Vlad side=a profile=vampire\nadd Husk side=a profile=zombie")
    count, husk, weapons = table["Vlad"], table["Husk"], table.referee.view().rules.weapons
    assert (count["stats"]["ws"], count["stats"]["health"], count["traits"], count["weapons"]) == (7, 1, [], {})
    assert not count["tracked"].get("xp")
    assert (husk["stats"]["ws"], husk["stats"]["m"]) == (7, 6) and "undead" in husk["traits"]
    assert (weapons["Flail" if "Flail" in weapons else "flail"].traits, weapons["lance"].to_hit) == ([], 2)
    assert weapons["lance"].has("couched")


def test_a_file_replaces_or_changes_a_later_entry(players):
    assert_own_and_changed(players("coreheim", OWN))


def test_commands_do_the_same_and_it_survives_an_update_and_an_export(players):
    table = players("coreheim")
    table.do(SCRIPT + "rules update")
    exported = Path(table.result("export-rules")["path"]).read_text(encoding="utf-8")
    table.restart()
    assert_own_and_changed(table)
    assert_own_and_changed(players("coreheim", exported.replace('extends = "coreheim"', "")))


def test_the_start_of_a_name_means_the_older_entry(players):
    table = players("coreheim")
    table.do("add Boss side=a profile=ca\nequip Boss sp\nequip Boss fl\nadd Squig side=a profile=cav")
    assert list(table["Boss"]["weapons"]) == ["duelling-pistol", "sword", "spear", "flail"]
    assert "animal" in table["Squig"]["traits"]
    assert "could be" in table.refused("equip Boss s")


@pytest.mark.parametrize("frozen", sorted(FIXTURES.glob("format-*/*")), ids=lambda path: "/".join(path.parts[-2:]))
def test_whatever_a_release_lacked_is_listed_as_added_later(frozen):
    released = tomllib.loads((frozen / "campaign.toml").read_text(encoding="utf-8"))["rules"]
    shipped = load_ruleset(frozen.name).document
    for part in PARTS:
        assert set(shipped[part]) - set(released[part]) - set(later_keys(shipped, part)) == set()
