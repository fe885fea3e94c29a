"""Conditions, traits and combat options, by the numbers that they give."""

import re
from pathlib import Path

import pytest

MANUAL = Path(__file__).parents[3] / "docs" / "wrath-and-glory.md"


def crib(table, line):
    """From `result=0`, which logs the numbers and rolls nothing."""
    text = re.search(r"Rolled on the table: (.*?) \(", table.log(f"{line} result=0 force"))[1]
    table.do("undo")
    return text.replace(" against", "")


SHOT, BLOW = "shoot Ada Cy gun 15", "fight Ada Cy maul"
NUMBERS = [
    ("", SHOT, "4 dice, DN 2: 7+1 ED Res 6"),
    ("mark Ada blinded", f"{SHOT} dark=2", "4 dice, DN 6: 7+1 ED Res 6"),
    ("mark Ada fear\nmark Ada terror\nmark Ada poisoned", SHOT, "4 dice, DN 6: 7+1 ED Res 6"),
    ("mark Ada frenzied\nmark Ada fear", f"{BLOW} all-out", "5 dice, DN 2: 8+1 ED Res 6"),
    ("mark Ada hindered level=3\nmark Ada pinned", SHOT, "4 dice, DN 7: 7+1 ED Res 6"),
    ("mark Cy prone", SHOT, "4 dice, DN 3: 7+1 ED Res 6"),
    (
        "set Cy defence=9\nmark Cy prone\nmark Cy restrained\nmark Cy vulnerable level=2",
        BLOW,
        "3 dice, DN 3: 7+1 ED Res 6",
    ),
    ("", f"{SHOT} called=2 surprise ed=1 dark=3", "6 dice, DN 7: 7+6 ED Res 6"),
    ("", f"{BLOW} charge dark=3", "4 dice, DN 4: 7+1 ED Res 6"),
    ("set Cy size=tiny", f"{SHOT} cover through=4", "4 dice, DN 4: 7+1 ED Res 10"),
    ("set Cy size=huge traits+=vehicle\nweapon gun traits=arc-2,unwieldy-1", SHOT, "6 dice, DN 3: 7+3 ED Res 6"),
    ("weapon gun traits=assault,supercharge", f"{SHOT} sprint supercharge", "4 dice, DN 4: 7+4 ED Res 6"),
    ("weapon maul traits=force", BLOW, "3 dice, DN 2: 5+1 ED Res 6"),
    ("weapon maul traits=force\nset Ada traits=psyker,powered-2", BLOW, "3 dice, DN 2: 11+1 ED Res 6"),
    ("weapon maul traits=parry\nequip Cy maul", BLOW, "3 dice, DN 3: 7+1 ED Res 6"),
    ("weapon gun traits=spread", "shoot Ada Cy,Di gun 5", "5 dice, DN 2/3: 7+1 ED Res 6"),
    ("weapon gun traits=spread", "shoot Ada Rats gun 5", "8 dice, DN 2: 7+1 ED Res 6"),
    ("weapon gun traits=Waaagh!\nset Ada traits=ork damage=1", SHOT, "5 dice, DN 3: 7+2 ED Res 6"),
    ("weapon gun traits=warp\nset Cy resilience=15", SHOT, "4 dice, DN 2: 11+1 ED Res 15"),
    ("set Cy traits+=invulnerable,shield-2", "shoot Ada Cy ripper 15", "4 dice, DN 4: 7+1 ED Res 8"),
    ("set Ada traits=deadshot", f"{SHOT} aim called=2", "5 dice, DN 4: 7+5 ED Res 6"),
    ("set Ada traits=dual-wield", "shoot Ada Cy,Di gun 15", "4 dice, DN 4/5: 7+1 ED Res 6"),
    ("set Ada traits=dual-wield", "shoot Ada Cy,Di gun+popper 15", "4 dice, DN 2/5: 7+1 ED Res 6; 5+1 ED Res 6"),
    ("set Ada traits=storm-of-death rank=3", "fight Ada Cy,Di,Rats maul", "3 dice, DN 2/3/2: 7+1 ED Res 6"),
    ("set Cy traits+=sidestep rank=2", f"{BLOW} reaction", "3 dice, DN 6: 7+1 ED Res 10"),
    ("equip Ada smite\nset Ada psychic-mastery=3", "shoot Ada Cy smite 2 unbound", "7 dice, DN 2: d3 Mortal Wounds"),
    ("equip Ada smite", "shoot Ada Cy smite 2 aim", "3 dice, DN 2: d3 Mortal Wounds"),
]


@pytest.fixture
def table(table_with):
    """With the manual's talents and power."""
    return table_with(re.search(r'extends = "wrath-and-glory"\n(.*?)```', MANUAL.read_text("utf-8"), re.DOTALL)[1])


def test_each_rule_gives_its_numbers(table):
    for setup, line, expected in NUMBERS:
        for step in setup.splitlines():
            table.do(step)
        assert crib(table, line) == expected, setup or line
        for _ in setup.splitlines():
            table.do("undo")


@pytest.mark.parametrize(
    ("setup", "dice", "expected"),
    [
        ("weapon gun traits=agonising", "4,4,2,2,4", (2, 2, [])),
        ("weapon gun traits=agonising\nmark Cy exhausted", "4,4,2,2,4", (4, 0, ["exhausted"])),
        ("weapon gun traits=rad-2", "4,4,2,2,4", (3, 0, [])),
        ("weapon gun traits=rending-2", "4,4,6,2,1,1", (3, 0, [])),
        ('weapon gun traits="Inflict (On Fire)","Inflict (Poisoned 4)"', "4,4,2,2,1", (1, 0, ["on-fire", "poisoned"])),
        ("set Cy traits+=power-field", "6,2,2,2,1,3,1,6,1 determination", (0, 2, [])),
    ],
)
def test_traits_change_the_harm(table, setup, dice, expected):
    table.do(f"{setup}\n{SHOT} dice={dice}")
    assert (table["Cy"]["damage"], table["Cy"]["shock"], table["Cy"]["conditions"]) == expected


def test_a_complication_hurts_a_supercharger_floors_the_weak_and_disables_the_weapon(table):
    table.forbidden(f"{SHOT} supercharge")
    table.do(f"weapon gun traits=supercharge\n{SHOT} supercharge dice=1,2,2,2,4,1,5")
    assert (table["Ada"]["damage"], table["Ada"]["conditions"]) == (5, ["malfunction"])
    assert "can't be used" in table.log(f"{SHOT} dice=2,2,2,2")
    table.do("recover Ada dice=6,6,4\nshoot Ada Cy cannon 15 complication=none dice=1,2,2,2")
    assert table["Ada"]["conditions"] == ["prone"]


def test_a_power_deals_mortal_wounds_and_perils_in_place_of_a_complication(table):
    table.do("equip Ada smite\nset Ada psychic-mastery=2")
    assert table.result("shoot Ada Cy smite 30 dice=1,6,6,6,6,2") == {"hits": 1, "perils": 0}
    assert table["Cy"]["damage"] == 3


def test_conditions_run_out_bleed_and_slow(table):
    table.do("start first=crew\nmark Ada staggered\nmark Ada hindered\nmark Ada bleeding\nset Ada traits=bulk-2")
    table.forbidden("run Ada")
    table.do("fight Ada Cy maul all-out dice=2,2,2,2,2\nnext")
    assert (table["Ada"]["conditions"], table["Ada"]["damage"], table["Ada"]["stats"]["speed"]) == (
        ["bleeding", "all-out"],
        1,
        4,
    )


def test_a_wounded_ork_ignores_its_armours_weight(table):
    table.do("add Grod side=cult profile=ork-boy\nset Grod traits+=bulk-2,cumbersome,ere-we-go")
    table.forbidden("sprint Grod")
    assert "up to 18 m" in table.log("damage Grod 1\nsprint Grod")


def test_what_a_release_allowed_is_refused_on_screen_and_noted_in_a_script(table):
    table.do("mark Ada exhausted")
    assert "Against the rules" in table.log(f"{SHOT} aim dice=2,2,2,2,2")
    with pytest.raises(Exception, match="plain attack"):
        table.asked(f"{SHOT} aim")
    table.forbidden(f"{SHOT} called=1")


def test_remedies_are_due_once_a_turn_and_cost_what_they_say(table):
    table.do("start first=crew\nmark Ada poisoned level=2\nmark Ada prone\nmark Bo fear level=2")
    assert [each["words"] for each in table.shown["due"][:2]] == [{"remedy": "prone"}, {"remedy": "poisoned"}]
    table.do("recover Ada prone\nrecover Ada outlast dice=6,4")
    table.forbidden("recover Ada outlast")
    assert "no Aim" in table.log("aim Ada")
    table.do("recover Ada patient=Bo dice=6,6,6")
    assert (table["Bo"]["conditions"], table["Ada"]["actions"]["combat"]) == ([], 0)


def test_freeing_its_only_weapon_is_due_before_an_attack(table):
    table.do("shoot Bo Cy gun 15 complication=stuck dice=1,2,2,2\nstart first=crew\nactivate Bo")
    assert table.shown["due"][0]["words"] == {"remedy": "stuck"}


def test_ignoring_fire_may_hinder_and_catching_breath_ends_exhaustion(table):
    table.do("session\nmark Ada on-fire\nrecover Ada endure dice=2,2,2\nset Bo shock=9\ncatch-breath Bo")
    assert table["Ada"]["conditions"] == ["on-fire", "hindered"]
    assert (table["Bo"]["conditions"], table["Bo"]["shock"], table["Bo"]["tracked"]["wrath"]) == ([], 3, 1)


def test_pinning_and_interaction_last_until_their_maker_next_acts(table):
    table.do("start first=crew\npin Ada Cy,Di,Rats gun dice=6,6,2,2\nnext")
    assert [table[name]["conditions"] for name in ("Cy", "Di", "Rats")] == [["pinned"], ["pinned"], []]
    assert [crib(table, f"shoot Cy {name} gun 15")[:12] for name in ("Ada", "Bo")] == ["4 dice, DN 4", "4 dice, DN 2"]
    assert "vulnerable 2" in table.log("next\ninteract Bo Cy tech vulnerable dice=6,6,2")
    table.do("next\nnext\nnext\nactivate Ada")
    assert (table["Cy"]["conditions"], table.weapon("Ada", "gun")[0]) == (["vulnerable"], "empty")


def test_full_defence_and_sidestep_out_of_turn_cost_the_next_one(table):
    table.do("set Di traits+=sidestep\nstart first=crew\ndefend Cy dice=6,1")
    assert crib(table, SHOT).startswith("4 dice, DN 5")
    table.do("fight Ada Di maul reaction dice=2,2,2\nnext\nactivate Di")
    assert (table["Di"]["actions"]["movement"], table["Cy"]["actions"]["combat"]) == (0, 0)


def test_leaving_a_melee_gives_a_free_blow_once_a_round_and_falling_back_none(table):
    table.do("engage Ada Cy\nstart first=crew\nfall-back Ada")
    assert table.shown["due"][0]["fighter"] == "Ada"
    table.do("undo\nmove Ada\ndisengage Ada")
    assert table.shown["due"][0]["words"] == {"reflexive": ""}
    table.do("fight Cy Ada reflexive dice=2,2,2")
    assert (table["Cy"]["engaged"], table["Cy"]["actions"]["combat"], table.turn["active"]) == ([], 1, "Ada")
    table.forbidden("fight Cy Ada reflexive")


def test_seizing_and_an_ambush_change_who_goes(table):
    table.do("session\nstart first=cult\nambush crew")
    table.forbidden("seize Di")
    table.do("undo\nnext\nseize Di")
    assert (table.turn["active"], table.shown["pools"]["ruin"]) == ("Di", 1)
    assert "twice running" in table.forbidden("seize Rats")
    table.do("undo\nambush crew")
    assert table.turn["side"] == "cult"


def test_fear_a_fall_and_a_disarm(table):
    table.do("mark Bo frenzied\nfear Ada,Bo 2 terror dice=4,2\nfall Di 16 dice=2,3")
    table.do("shoot Rats Cy gun 15 disarm dice=4,4,2,2,2,2,2,2,2,1,6,4")
    assert (table["Ada"]["conditions"], table["Di"]["damage"]) == (["terror"], 6)
    assert (table["Cy"]["conditions"], table["Cy"]["damage"]) == (["dropped-weapon"], 0)


def test_dual_wield_has_a_weapon_and_a_damage_roll_for_each_target(table):
    both = "shoot Ada Cy,Di gun+popper 8"
    table.forbidden(both)
    table.do('set Ada traits=dual-wield\nweapon popper damage=9 traits="Inflict Bleeding"')
    table.do(f"{both} complication=jam dice=1,4,4,4,2,4,6")
    assert [(table[name]["damage"], table[name]["conditions"]) for name in ("Cy", "Di")] == [(2, []), (5, ["bleeding"])]
    assert [table["Ada"]["weapons"][name]["state"] for name in ("gun", "popper")] == ["jammed", "ready"]
    for wrong in ("Cy ripper+popper 8", "Cy,Di ripper+torch 8", "Cy,Di ripper+popper 20"):
        table.refused(f"shoot Ada {wrong}")
