HOUSE = """
[traits]
marksman.effects = [{ on = "hit", add = 1 }, { on = "hit", ignore = ["range"] }]
steady.effects = [{ on = "hit", reroll = "failures" }]
dum-dum.effects = [{ on = "damage", add = "d2" }, { on = "armour", set = 0 }]
venom.effects = [{ on = "hit", mark = "prone" }, { on = "hit", natural = 1, mark = "hidden" }]
deft.effects = [{ on = "test", when = "test.reload or test.cooling", add = 3 }]
charmed.effects = [{ on = "test", when = "test.stray", reroll = "failures" }]
"""


def test_an_effect_shows_by_name_and_changes_the_check(table_with):
    table = table_with(HOUSE)
    table.do("set Ada traits=marksman")
    log = table.log("shoot Ada Cy burp 25 dice=8,9,1")
    assert "+1 Marksman" in log
    assert "Marksman ignores" in log
    assert table["Cy"]["damage"] == 4


def test_capacity_reads_the_dice_as_they_lie_after_a_reroll(table_with):
    table = table_with(HOUSE)
    table.do("set Ada traits=steady\nshoot Ada Cy snub 3 dice=9,9,1,2")
    assert table.weapon("Ada", "snub") == ("ready", 0)
    table.do("shoot Ada Cy snub 3 dice=3,9,3")
    assert table.weapon("Ada", "snub") == ("empty", 1)


def test_effects_on_damage_and_armour_reach_a_stray_too(table_with):
    table = table_with(HOUSE)
    table.do("weapon snub traits=dum-dum\nset Cy armour=3\nset Di armour=3")
    table.do("shoot Ada Cy snub 3 los=Di dice=1,9,2,5,1")
    assert (table["Cy"]["damage"], table["Di"]["damage"]) == (3, 2)


def test_only_the_weapon_of_a_pair_that_hits_gives_its_condition(table_with):
    table = table_with(HOUSE)
    table.do("weapon sun traits=venom damage=1\nshoot Ada Cy snub+sun 3 dice=1,2,8,9")
    assert table["Cy"]["conditions"] == []
    table.do("shoot Ada Cy sun 3 los=Di dice=1,9,7")
    assert (table["Cy"]["conditions"], table["Di"]["conditions"]) == (["prone", "hidden"], ["prone"])


def test_reloading_cooling_and_strays_take_effects(table_with):
    table = table_with(HOUSE)
    table.do("set Ada traits=deft burp.state=empty burp.wait=3 sun.state=cooling sun.wait=3\nset Di traits=charmed")
    assert "+3 Deft" in table.log("reload Ada burp dice=9")
    table.do("tick Ada dice=7")
    assert (table.weapon("Ada", "burp"), table.weapon("Ada", "sun")) == (("empty", 1), ("cooling", 1))
    assert not table.result("test Ada grit dice=9")["passed"]
    table.do("shoot Ada Cy snub 3 los=Di dice=1,9,8,2")
    assert table["Di"]["damage"] == 0


def test_a_mark_on_damage_comes_only_from_the_weapon_of_a_pair_that_did_harm(table_with):
    table = table_with(HOUSE + 'barbed.effects = [{ on = "damage", mark = "prone" }]')
    table.do("weapon hook like=pistol traits=barbed\nadd Duo side=x weapons=hook,pistol\nadd Mark side=y health=20")
    table.do("shoot Duo Mark hook+pistol 1 dice=9,8,1,2")
    assert (table["Mark"]["damage"], table["Mark"]["conditions"]) == (4, [])
    table.do("shoot Duo Mark hook+pistol 1 dice=1,8,9,8")
    assert table["Mark"]["conditions"] == ["prone"]
