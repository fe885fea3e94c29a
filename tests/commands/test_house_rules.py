from pathlib import Path

import pytest

from companion.commands.ruleset_source import source_has_changed


def edit_source(table, old, new):
    source = Path(table.referee.state.source)
    assert old in source.read_text(encoding="utf-8")
    source.write_text(source.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def test_a_weapon_made_in_the_middle_of_a_battle_fires_and_can_be_undone(table):
    table.do('start first=north\nweapon "Nail gun" like=burp damage=5 rof=1\nequip Ada nail')
    table.do("shoot Ada Cy nail 5 dice=1")
    assert table["Cy"]["damage"] == 5
    table.do("undo\nundo\nundo")
    table.refused("equip Ada nail")


def test_changing_a_weapon_changes_those_already_carried(table):
    table.do("weapon burp damage=1\nshoot Ada Cy burp 5 dice=1,2,3")
    assert table["Cy"]["damage"] == 3


def test_an_incomplete_weapon_or_profile_is_refused_with_what_is_missing(table):
    assert "damage: is missing" in table.refused("weapon stick type=melee")
    assert 'did you mean "burp"' in table.refused("profile scav weapons=burb")


def test_a_campaign_plays_by_its_own_copy_until_the_rules_are_updated(table):
    table.do("setting unarmed_damage=4")
    edit_source(table, "rof = [3, 2], damage = 2", "rof = [3, 2], damage = 1")
    table.restart()
    assert source_has_changed(table.referee.state)
    assert table.odds("Ada Cy burp 1")["mean"] * 10 == 42
    assert "weapons.burp.damage: 2 → 1" in table.log("rules update")
    assert (table.odds("Ada Cy burp 1")["mean"] * 10, table.shown["settings"]["unarmed_damage"]) == (21, 4)
    assert not source_has_changed(table.referee.state)
    table.do("undo")
    assert table.odds("Ada Cy burp 1")["mean"] * 10 == 42


def test_on_screen_an_update_shows_its_changes_and_asks_first(table):
    edit_source(table, "rof = [3, 2], damage = 2", "rof = [3, 2], damage = 1")
    (question,) = table.asked("rules update", ["yes"])
    assert "Apply" in question.prompt


def test_an_update_keeps_a_dropped_weapon_that_is_still_carried(table):
    edit_source(table, "burp = {", "belch = {")
    assert "kept as a house rule" in table.log("rules update")
    assert table.hits("shoot Ada Cy burp 5 dice=1,2,9") == 2


def test_an_update_from_a_broken_or_missing_file_changes_nothing(table):
    edit_source(table, "capacity = 3, reload = 3", "capcity = 3, reload = 3")
    assert 'did you mean "capacity"' in table.refused("rules update")
    Path(table.referee.state.source).unlink()
    assert "is gone" in table.refused("rules update")


def test_comparing_the_rules_is_no_undo_step(table):
    table.do("damage Cy 1\nundo\nrules diff\nrules update\nredo")
    assert table["Cy"]["damage"] == 1


@pytest.mark.parametrize("meanwhile", ["show", "setting check=over", "weapon stick like=burp"])
def test_an_own_value_outlasts_a_file_that_passes_through_it(table, meanwhile):
    table.do("weapon burp damage=1")
    edit_source(table, "rof = [3, 2], damage = 2", "rof = [3, 2], damage = 1")
    table.do(f"rules update\n{meanwhile}")
    edit_source(table, "rof = [3, 2], damage = 1", "rof = [3, 2], damage = 5")
    assert "keeps its own value, where the file has weapons.burp.damage: 1 → 5" in table.log("rules update")
    table.restart()
    assert table.referee.view().rules.weapons["burp"].damage == 1


def test_a_changed_weapon_still_follows_the_file_in_its_other_values(table):
    table.do("weapon burp range=30")
    edit_source(table, "rof = [3, 2], damage = 2", "rof = [3, 2], damage = 5")
    table.do("rules update")
    assert table.referee.view().rules.weapons["burp"].damage == 5


@pytest.mark.parametrize(("original", "skill"), [("pistol", "gunslinger"), ("bow", "yeoman")])
def test_a_skill_holds_for_a_copy_of_a_copy(players, original, skill):
    table = players("coreheim")
    table.do(f"weapon First like={original}\nweapon Second like=first")
    table.do(f"add Otto side=a weapons={original},second traits={skill}\nadd Rat side=b")
    unhindered = table.odds(f"Otto Rat {original} 3")
    assert table.odds("Otto Rat second 3 moved=2") == unhindered


def test_a_copy_keeps_its_lineage_in_a_warband(players):
    table, other = players("coreheim"), players("coreheim")
    table.do("weapon First like=bow\nweapon Second like=first\nadd Otto side=a weapons=second traits=yeoman")
    table.do("save-warband a")
    other.do("recruit a\nadd Rat side=b")
    assert other.odds("Otto Rat second 3 moved=2") == other.odds("Otto Rat second 3")


def test_a_copy_can_be_cut_from_its_original_and_a_circle_does_no_harm(players):
    table = players("coreheim")
    table.do("weapon First like=bow\nweapon bow counts_as=first\nadd Otto side=a weapons=first traits=yeoman")
    table.do("add Rat side=b")
    steady = table.odds("Otto Rat first 3 moved=2")["hit"]
    table.do("weapon first counts_as=-")
    assert table.odds("Otto Rat first 3 moved=2")["hit"] < steady
    assert 'did you mean "pistol"' in table.refused("weapon first counts_as=pistl").lower()


def test_a_copied_profile_starts_with_its_originals_experience(players):
    table = players("coreheim")
    table.do("profile Boss like=captain\nprofile Overboss like=boss\nadd Otto side=a profile=overboss")
    assert table["Otto"]["tracked"]["xp"] == 20


def test_special_ammo_fits_a_copy(players):
    table = players("wrath-and-glory")
    table.do("weapon Relic like=boltgun\nweapon Torch like=lasgun\nadd Ada side=a weapons=relic,torch ammo=3")
    assert "Piercing" in table.log("load Ada relic piercing")
    assert "choose from standard" in table.refused("load Ada torch piercing")
