"""Weapons, armour, items, skills and keywords in a battle."""

import pytest

from companion.commands.attacks import forecast, read_order

ROSTER = """
add Ann side=red ws=8 bs=8 health=3
add Pal side=red
add Foe side=blue
add Far side=blue
found green reikland
hire Cap side=green profile=captain
"""


@pytest.fixture
def scenario():
    return "coreheim", "[settings]\nrout_tests = false\n", ROSTER


def crib(table, line):
    call, view = table.referee.read(line), table.referee.view()
    attack = table.referee.game.attacks[call.name]
    return forecast(attack, view, read_order(attack, view, table.referee.commands[call.name], call.words)).plan.chain


def arm(table, name, weapons="", traits="", kit=""):
    lines = [f"equip {name} {weapon}" for weapon in weapons.split()]
    lines += [f"set {name} {key}={value}" for key, value in (("traits", traits), ("kit", kit)) if value]
    table.do("\n".join(lines) or "show")


def check_rows(table, rows, expect):
    """One campaign serves every row, which is undone after it."""
    start = next(table.referee.store.steps(), None)
    for row in rows:
        expect(*row)
        while next(table.referee.store.steps(), None) != start:
            table.do("undo")


def test_what_a_blow_needs(table):
    def expect(weapons, traits, foe, words):
        arm(table, "Ann", weapons, traits)
        table.do(f"set Foe save=7 {foe}")
        assert words in crib(table, "fight Ann Foe"), (weapons, traits, foe)

    rows = [
        ("dagger", "", "", "1 attack: hit 9+, save 7+, out on 9+"),
        ("dagger dagger", "swashbuckler", "", "2 attacks: hit 8+"),
        ("fighting-claw fighting-claw", "", "", "2 attacks: hit 8+, save 7+"),
        ("flail spiked-gauntlet", "pit-trained", "", "2 attacks: hit 8+"),
        ("", "natural-weapons", "", "hit 8+"),
        ("", "monster,ap-2,butchery", "", "hit 8+, save 11+"),
        ("axe", "butchery", "", "save 11+"),
        ("sword", "butchery,swordsman", "", "save 7+, out on 7+"),
        ("great-weapon", "two-hander,decapitate", "", "hit 6+, save 7+, out on 7+"),
        ("sigmarite-great-hammer", "", "", "hit 6+, save 7+, out on 7+"),
        ("sword", "", "traits=sidestep", "hit 9+"),
        ("sword", "", "traits=sidestep,mounted", "hit 8+"),
        ("sword", "blessed-sight", "", "8+ on the better of two"),
        ("sword", "", "traits=natural-save", "save 5+"),
    ]
    check_rows(table, rows, expect)


def test_what_a_shot_needs(table):
    def expect(weapon, traits, foe, words, expected):
        arm(table, "Cap", weapon, traits, "serrated-bolts,superior-black-powder")
        table.do(f"set Foe {foe or 't=0'}")
        assert expected in crib(table, f"shoot Cap Foe {weapon} {words}"), (weapon, traits, foe)

    rows = [
        ("bow", "", "traits=hide-in-shadows", "", "hit 9+"),
        ("bow", "", "traits=hide-in-shadows", "cover", "hit 9+"),
        ("bow", "crack-shot", "traits=hide-in-shadows", "", "hit 8+"),
        ("sling", "snap-shot", "", "16", "1 shot: hit 7+, no save, out on 9+"),
        ("short-bow", "", "", "16", "1 out of range"),
        ("crossbow", "tilean-marksman", "", "moved=4", "hit 7+, no save, out on 8+"),
        ("rifle", "butchery", "save=7", "", "hit 5+, save 11+"),
        ("bow", "sniper", "", "elevated", "out on 7+"),
        ("bow", "sniper", "", "elevated near", "out on 9+"),
        ("bow", "", "traits=regeneration", "", "save 7+"),
        ("bow", "", "traits=shambling", "", "knocked down at worst"),
    ]
    check_rows(table, rows, expect)


def test_the_save_comes_from_what_is_worn(table):
    arm(table, "Ann", "bow club")

    def expect(weapons, kit, blow, shot):
        arm(table, "Cap", weapons, kit=kit)
        assert blow in crib(table, "fight Ann Cap"), (weapons, kit)
        assert shot in crib(table, "shoot Ann Cap"), (weapons, kit)

    rows = [
        ("", "shield", "save 11+", "save 11+"),
        ("sword", "shield,light-armour", "save 7+", "save 9+"),
        ("axe", "shield,heavy-armour,daemon-robes", "save 5+", "save 5+"),
        ("sword bow", "shield", "save 9+", "no save"),
        ("sword pistol", "shield,ithilmar-armour", "save 9+", "save 9+"),
        ("halberd", "shield", "no save", "save 11+"),
        ("", "troll-hide", "save 7+", "save 7+"),
        ("", "elven-cloak", "hit 8+", "hit 9+"),
    ]
    check_rows(table, rows, expect)


def test_kit_is_only_a_note_off_a_list(table):
    arm(table, "Foe", kit="heavy-armour,shield")
    assert "no save" in crib(table, "fight Ann Foe")


def test_injuries_are_eased_unless_concussion_cancels_that(table):
    def expect(weapon, foe, face, conditions):
        arm(table, "Ann", weapon)
        table.do(f"set Foe traits={foe}\nfight Ann Foe dice=11,{face}")
        assert table["Foe"]["conditions"] == conditions, (weapon, foe)

    rows = [
        ("club", "undead", 5, ["knocked-down"]),
        ("club", "jump-up", 4, []),
        ("gromril-axe", "no-pain", 5, ["stunned"]),
        ("gromril-axe", "jump-up", 4, ["knocked-down"]),
        ("gromril-axe", "no-pain,unshakable", 5, ["knocked-down"]),
        ("flail", "shambling", 9, []),
    ]
    check_rows(table, rows, expect)


def test_each_wound_rolls_for_injury_with_its_own_weapons_bonus(table):
    arm(table, "Ann", "sword axe", "swordsman")
    table.do("fight Ann Foe dice=9,9,2,8")
    assert table["Foe"]["conditions"] == ["stunned"]
    table.do("undo\nfight Ann Foe dice=9,9,7,8")
    assert table["Foe"]["out"]


def test_how_many_wounds_a_critical_is(table):
    def expect(weapon, traits, foe, face, wounds):
        arm(table, "Ann", weapon, traits)
        table.do(f"set Foe health=9 {foe}\nfight Ann Foe dice={face}")
        assert table["Foe"]["damage"] == wounds, (weapon, traits, foe)

    rows = [
        ("great-weapon", "decapitate", "", 12, 3),
        ("great-weapon", "decapitate", "traits=gritbastard", 12, 1),
        ("dagger", "backstab", "", 9, 2),
        ("dagger", "backstab", "t=-3", 12, 1),
    ]
    check_rows(table, rows, expect)


def test_poison_goes_on_one_weapon_and_one_arrow(table):
    arm(table, "Ann", "bow sword", "poisoner,quick-shot")
    table.do("set Foe health=9\nset Far health=9 traits=undead\nstart first=red\nnext shooting")
    assert table.hits("shoot Ann Far dice=1") == 0
    table.do("undo")
    assert table.hits("shoot Ann Foe quick dice=1,1,9") == 1
    assert table.hits("next\nfight Ann Foe dice=1") == 0


def test_a_flail_sweeps_everyone_in_reach_and_a_net_holds_the_stunned(table):
    arm(table, "Ann", "flail")
    table.do("engage Ann Far")
    assert table.hits("fight Ann Foe dice=8,8,1,5") == 2
    table.do("undo\nfight Ann Foe caught=Pal dice=2,8,9")
    assert table["Pal"]["out"]
    table.do("equip Ann net\nmark Far stunned\nstart first=blue")
    assert table["Far"]["conditions"] == ["stunned"]


def test_a_rider_charges_with_its_lance_and_then_draws_its_sword(table):
    arm(table, "Cap", "sword lance", kit="horse")
    table.do("set Foe save=5\ncharge Cap Foe diving")
    assert crib(table, "fight Cap Foe") == "1 attack: hit 4+, save 11+, out on 9+"
    table.do("tick Cap")
    assert "hit 8+, save 5+" in crib(table, "fight Cap Foe")


def test_hatred_frees_the_choice_of_target_and_a_blunderbuss_fires_into_a_melee(table):
    arm(table, "Ann", "bow blunderbuss", "hates-wizards")
    table.forbidden("shoot Ann Far closest=Foe")
    table.do("set Far traits=wizard\nshoot Ann Far closest=Foe dice=1")
    table.do("engage Pal Foe\nshoot Ann Foe blunderbuss dice=1")


def test_a_warrior_without_a_bs_does_not_shoot(table):
    table.do("equip Cap bow\nset Cap bs=0")
    assert "no BS" in table.forbidden("shoot Cap Foe")
    assert table.hits("shoot Cap Foe force dice=11") == 0


def test_the_strike_order_heeds_weapons_armour_and_whirlwind(table):
    arm(table, "Cap", "ithilmar-sword", kit="heavy-armour")
    table.do("start first=blue\nnext\ncharge Foe Cap")
    assert "Foe (charged), Cap (I 3)" in table.log("next combat")
    assert "Cap (I 3, by Whirlwind), Foe" in table.log("undo\nset Cap traits+=whirlwind\nnext combat")


def test_falls_jumps_and_climbs(table):
    assert table.hits("fall Ann 4 dice=5") == 0
    table.do("set Ann save=5\nfall Ann 4.5 dice=12")
    assert table["Ann"]["damage"] == 1
    assert table.hits("fall Ann 1.5") == 0
    assert table.result("jump Ann 5 dice=7,7")["passed"]
    assert not table.result("jump Ann 5 dice=7,6,4")["passed"]
    assert not table.result("jump Ann 8 dice=1")["passed"]
    assert table.hits("set Pal traits=alley-cat\nfall Pal 7") == 0
    assert table.result("set Cap kit=rope-and-hook\nclimb Cap dice=1,5")["passed"]
    assert table.hits("hazard Ann,Foe 7 dice=7,6,5") == 1
    table.do("equip Ann bow\nstart first=red\nnext movement\nfall Ann 2 dice=1\nnext")
    assert "fell" in table.forbidden("shoot Ann Foe")


def test_a_result_takes_the_weapons_injury_bonus(table):
    arm(table, "Ann", "sword", "swordsman")
    table.do("fight Ann Foe result=1 dice=7")
    assert table["Foe"]["out"]


def test_hatred_from_an_injury_follows_its_warband_to_a_new_name(table):
    table.do("equip Cap bow\nstart first=blue bench=Ann,Pal\nnext combat")
    table.do("fight Foe Cap dice=11,9\nfinish skip=exploration,experience,gold dice=6,5\nrename-side blue grey")
    table.do("shoot Cap Far closest=Foe dice=1")
    assert "closest enemy" in table.forbidden("shoot Cap Ann closest=Foe")


def test_a_shot_at_a_zombie_needs_no_injury_die_and_never_puts_it_out(table):
    table.do("equip Ann bow\nset Foe traits=shambling\nshoot Ann Foe dice=9,12\nundo\nshoot Ann Foe dice=9")
    table.do("shoot Ann Foe dice=9")
    assert (table["Foe"]["conditions"], table["Foe"]["out"]) == (["knocked-down"], False)


def test_a_rule_that_needs_a_position_is_a_reminder_when_it_matters(table):
    table.do("set Foe traits=death-throes\nset Ann traits=leap")
    assert "can't be intercepted" in table.log("charge Ann Foe")
    assert "hazard NAMES 7" in table.log("fight Ann Foe result=1 dice=9")
    assert table.hits("hazard Ann,Pal 7 dice=7,6") == 1
