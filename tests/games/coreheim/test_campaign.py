"""What warbands on a list do before and after a battle."""

import pytest

CLUB = """
found Reik reikland
hire Boss side=Reik profile=captain
hire Sarge side=Reik profile=sergeant
hire Kid side=Reik profile=youngblood
hire Bows side=Reik profile=marksman count=3
buy Boss sword,light-armour,pistol
found Dead undead
hire Vlad side=Dead profile=vampire
hire Ghoul side=Dead profile=crypt-ghoul
"""
STEPS = "exploration injuries experience advances gold selling searching buying hiring rating"


@pytest.fixture
def table(players):
    table = players("coreheim", "settings.rout_tests = false")
    table.do(CLUB)
    return table


def after(table, *fallen, winner="-", start=""):
    table.do(f"start first=Reik {start}")
    for name in fallen:
        table.do(f"set {name} out=true")
    table.do(f"finish stepwise winner={winner}")


def third_battle(table, *fallen):
    after(table)
    after(table)
    after(table, *fallen)


def xp(table, name):
    return table[name]["tracked"]["xp"]


def stash(table, side="Reik"):
    return table.shown["warbands"][side]["stash"]


def purse(table, side="Reik"):
    return table.shown["purses"][side]


def labels(ask):
    return [choice.label for choice in ask.choices]


def test_another_warband_is_untouched_and_misses_nothing(table):
    table.do("found Nuns sisters\nhire Ma side=Nuns profile=superior\nhire Nov side=Nuns profile=novice")
    table.do("set Ma misses=1 damage=1\nmark Ma addled\nbench Nov")
    before = table["Ma"], table["Nov"]
    table.do("start first=Reik sides=Reik,Dead\nhire Late side=Nuns profile=augur")
    assert table["Ma"]["benched"] and table["Late"]["benched"]
    assert "in a battle" in table.forbidden("buy Boss axe")
    table.do("finish stepwise")
    assert (table["Ma"], table["Nov"]) == before and not table["Late"]["benched"]
    assert table.shown["aftermath"] == STEPS.split()
    table.do("start first=Reik bench=Ma,Nov,Late\nfinish stepwise")
    assert table["Ma"]["tracked"]["misses"] == 1


def test_the_screen_asks_for_the_scenario_and_the_underdogs_points(table):
    table.do("set Boss xp=74")
    _, underdog, *_ = table.asked("start first=Reik", ["stake-out"], ["\0" + table.id_of("Vlad")], ["warlock"], [])
    assert "point 1 of 2" in underdog.prompt and xp(table, "Vlad") == 21
    table.do("finish stepwise")
    table.asked("step objectives", [table.id_of("Bows-2"), table.id_of("Bows-3"), table.id_of("Warlock")])
    assert [xp(table, name) for name in ("Bows-1", "Bows-3", "Warlock")] == [1, 1, 1]
    table.do("step upkeep")
    assert purse(table, "Dead")["gold"] == 355 - 15


@pytest.mark.parametrize(("dice", "name"), [("1,1", "Dragon Hunt"), ("3,4", "Skirmish"), ("5,5", "Defend the Find")])
def test_the_scenario_roll(table, dice, name):
    assert f"Scenario: {name}" in table.log(f"start first=Reik scenario=roll dice={dice}")


def test_like_dice_lead_to_a_place(table):
    after(table, winner="Reik")
    for dice, gold, found in [
        ("3,3,1,2,5,1", 0, ["sword"]),
        ("3,3,6,6,1", 0, ["power-scroll"]),
        ("5,5,5,5,1,2,3,1", 6, ["dwarven-ale", "dwarven-ale"]),
        ("1,1,1,4,3,1", 0, ["elven-wine"]),
        ("6,6,6,6,1", 0, ["halberd"]),
    ]:
        table.do(f"step exploration dice={dice}")
        assert (purse(table)["gold"] - 263, stash(table)) == (gold, found)
        assert ("Warhound" in table.shown["fighters"]) == (found == ["halberd"])
        assert table.shown["warbands"]["Reik"]["problems"] == []
        table.do("undo")


def test_a_survivor_a_ranger_and_a_scenario_change_the_dice(table):
    after(table)
    table.do("step exploration dice=5,5,1,1\nhire Elf side=Reik profile=elven-ranger")
    after(table, "Vlad", start="scenario=defend")
    _, which, _ = table.asked("step exploration dice=1,2,5,6,4", 1, ["0"], 0)
    assert labels(which)[0] == "6 6 4 2: 4 shards and Shrine, moving a 5 to 6"
    assert (purse(table)["shards"], stash(table)) == (2 + 4, ["power-scroll"])


def test_no_hero_dies_in_the_first_two_battles_and_a_leader_is_then_succeeded(table):
    after(table, "Boss")
    table.do("step injuries dice=1,1" + ",5,5" * 4)
    assert not table["Boss"]["dead"]
    after(table)
    after(table, "Boss", "Vlad", winner="Reik")
    table.do("set Kid traits+=smuggler\nstep injuries dice=1,1,1,1" + ",5,5" * 4 + "\nstep experience")
    assert table["Boss"]["dead"] and not table["Vlad"]["dead"]
    assert (table["Boss"]["weapons"], table["Boss"]["kit"], stash(table)) == ({}, [], ["light-armour", "pistol"])
    assert "leader" in table["Sarge"]["traits"] and xp(table, "Sarge") == 7
    table.do("hire Heir side=Reik profile=captain")
    assert "leader" not in table["Sarge"]["traits"]


def test_a_dead_leader_of_a_side_made_with_add_is_succeeded(players):
    table = players("coreheim", "settings.rout_tests = false")
    table.do("add Cap side=a profile=captain\nadd Kid side=a profile=youngblood\nadd Sarge side=a profile=sergeant")
    table.do("add Foe side=b\nstart first=a\nset Cap out=true\nfinish skip=exploration dice=1,1")
    assert ["leader" in table[name]["traits"] for name in ("Kid", "Sarge")] == [False, True]


def test_shackles_take_a_captive_who_is_ransomed_or_killed(table):
    table.do("set Vlad kit=shackles")
    third_battle(table, "Boss")
    table.do("step injuries dice=1,2")
    assert table["Boss"]["conditions"] == ["captured"] and table["Vlad"]["kit"] == []
    assert stash(table, "Dead") == ["sword", "pistol", "light-armour"]
    table.do("captive Boss ransom gold=40 gear")
    assert (purse(table)["gold"], purse(table, "Dead")["gold"], table["Boss"]["stats"]["save"]) == (223, 395, 11)
    table.do("undo\ncaptive Boss kill")
    assert table["Boss"]["dead"] and xp(table, "Vlad") == 21 and "leader" in table["Sarge"]["traits"]


def test_an_immortal_is_held_for_one_battle(table):
    after(table, "Vlad")
    table.do("step injuries dice=1,5\nstart first=Reik")
    assert table["Vlad"]["benched"]
    table.do("finish stepwise")
    assert table["Vlad"]["conditions"] == []


def test_injury_rolls_by_kind_of_warrior(table):
    table.do("found Port marienburg\nhire Elf side=Port profile=elven-ranger\nfound Cult possessed")
    table.do("hire Thing side=Cult profile=possessed\nfound Gobs night-goblins\nhire Troll side=Gobs profile=river")
    table.do("set Boss kit+=horse")
    after(table, "Elf", "Thing", "Troll", "Boss", "Vlad")
    table.do("step injuries dice=3,2,5,5,3,6,3,1,2,5")
    assert not table["Elf"]["dead"] and table["Troll"]["stats"]["m"] == 6 and table["Thing"]["stats"]["m"] == 8
    assert table["Boss"]["kit"] == ["horse"] and table["Vlad"]["stats"]["bs"] == 0


def test_drugs_are_used_up_and_a_skill_eases_an_injury(table):
    table.do("set Boss kit=crimson-shade traits+=veteran\nset Sarge kit=mandrake-root,dwarven-ale")
    after(table, "Boss")
    table.do("step injuries dice=2,6,1,4")
    assert [table["Boss"]["stats"][stat] for stat in ("i", "ws")] == [7, 9] and table["Sarge"]["kit"] == []
    table.do("start first=Reik")
    assert (table["Boss"]["stats"]["ws"], table["Sarge"]["stats"]["t"]) == (8, 1)
    table.do("finish stepwise")
    assert (table["Boss"]["stats"]["ws"], table["Sarge"]["stats"]["t"]) == (9, 0)


def test_a_group_gains_once_for_putting_out_a_hero(table):
    table.do("buy Bows bow\nhire Slow side=Dead profile=zombie\nstart first=Reik\nnext shooting\nset Vlad damage=1")
    table.do("shoot Bows-2 Vlad bow 10 dice=9,12\nfinish winner=Reik stepwise\nstep experience")
    assert [xp(table, name) for name in ("Bows-1", "Bows-3", "Boss", "Ghoul", "Slow")] == [2, 2, 22, 1, 0]
    assert [table[name]["tracked"]["advances"] for name in ("Bows-1", "Boss")] == [1, 0]


def test_a_group_advances_as_one_and_talent_leaves_it(table):
    table.do("award Bows 4")
    table.asked("advance Bows-1 dice=1,8", ["yes"])
    assert [table[f"Bows-{n}"]["stats"]["ld"] for n in (1, 2, 3)] == [7, 7, 7]
    table.asked("advance Bows-1 dice=10,7,11,8,1", ["no"], [table.id_of("Bows-2")], ["speed"], ["academic"], ["no"])
    assert [table[f"Bows-{n}"]["stats"][stat] for n, stat in ((1, "i"), (2, "i"), (2, "a"))] == [5, 7, 2]
    assert table.shown["warbands"]["Reik"]["groups"] == {"Bows": ["Bows-1", "Bows-3"]}
    table.do("set Bows-2 advances=1\nset Boss traits+=arms-expert")
    (ask,) = table.asked("advance Bows-2 dice=12", ["streetwise"])
    assert {"dodge", "smuggler"} <= (keys := {choice.key for choice in ask.choices})
    assert not {"swordsman", "arms-expert"} & keys


def test_advances_keep_to_the_race_and_the_skill_lists(table):
    table.do("set Vlad advances=3 t=-1\nadvance Vlad dice=5\nadvance Vlad dice=5,8")
    assert [table["Vlad"]["stats"][stat] for stat in ("t", "ws", "bs")] == [-2, 5, 0]
    assert "can't learn Sniper" in table.forbidden("advance Vlad pick=sniper dice=12")
    table.do("found Gobs night-goblins\nhire Whirl side=Gobs profile=fanatic\nset Whirl advances=3")
    table.do("advance Whirl dice=8\nadvance Whirl dice=8\nadvance Whirl dice=8,4")
    assert [table["Whirl"]["stats"][stat] for stat in ("ld", "ws")] == [7, 8]


def test_a_map_and_a_manual_are_used_up(table):
    table.do("set Kid kit=mordheim-map\nhire Nec side=Dead profile=necromancer\nbuy Nec pit-fighter-manual force")
    assert table["Nec"]["tracked"]["skill-lists"] == "combat" and table["Nec"]["kit"] == []
    table.do("pass Kid Boss mordheim-map dice=4")
    assert table["Boss"]["tracked"]["misses"] == 1
    table.do("undo\npass Kid Boss mordheim-map dice=5")
    assert "streetwise" in table["Boss"]["traits"]


def test_spells_are_chosen_learnt_and_eased(table):
    table.do("found Cult possessed\nhire Mage side=Cult profile=magister\nset Mage advances=1")
    table.asked("hire Thing side=Cult profile=possessed", ["mind-twist"])
    table.do("set Thing advances=1\nadvance Thing pick=mind-twist dice=11")
    assert table["Thing"]["tracked"]["eased"] == "mind-twist"
    # Knowing Cabal Ritual reads the 25 as 26, and the roll is what the lesson costs a magister.
    table.do("advance Mage pick=cabal-ritual dice=11,2,5")
    assert {"wizard", "cabal-ritual"} <= set(table["Mage"]["traits"]) and table["Mage"]["stats"]["ws"] == 11
    table.do("buy Boss tome-of-magic force dice=1\nbuy Sarge tome-of-magic force")
    assert table["Boss"]["traits"][-2:] == ["wind-of-amull", "wizard"] and table["Sarge"]["kit"] == ["tome-of-magic"]


def test_each_deal_of_a_trading_step_is_undone_by_itself(table):
    after(table)
    table.asked("step buying", ["3"], ["bow"])
    table.asked("step hiring", ["Reik"], ["militia"], 2)
    assert table.shown["aftermath"][:2] == ["hiring", "buying"] and purse(table)["gold"] == 263 - 21 - 50
    table.do("undo")
    table.asked("step selling", ["0"], ["light-armour"])
    table.asked("step selling", ["\0done"])
    assert "selling" not in table.shown["aftermath"] and purse(table)["gold"] == 263 - 21 + 12


def test_a_rabble_rouser_frees_its_own_henchmen_to_shoot_at_one_hero(table):
    table.do("set Boss traits+=rabble-rouser\nbuy Bows bow\nequip Kid bow\nadd Stray side=Others profile=marksman")
    assert "names nobody" in table.log("start first=Reik")
    table.do("undo")
    (ask,) = table.asked("start first=Reik scenario=skirmish", [table.id_of("Vlad")])
    assert labels(ask) == ["Vlad (Dead)"]
    table.do("next shooting")
    assert table.hits("shoot Bows-1 Vlad closest=Stray dice=1") == 0
    assert "closest" in table.forbidden("shoot Kid Vlad closest=Stray")
    assert "closest enemy" in table.forbidden("shoot Stray Vlad closest=Kid")


def test_going_on_from_a_step_for_deals_is_no_skip(table):
    after(table)
    assert "done" in table.log("buy Boss axe\nskip buying")
    assert "skipped" in table.log("skip searching")
