import re
from fractions import Fraction

import icepool
import pytest

from tests.support.effect_mixes import mix
from tests.support.exact import assert_exact

MIXED = ("hit", "dn", "defence", "ed", "brutal", "damage", "ap", "resilience", "ed-face", "shock", "mortal-shock")
ICONS = icepool.Die([0, 0, 0, 1, 1, 2])
BRUTAL = icepool.Die([0, 0, 1, 1, 2, 2])
D3 = icepool.d(3)
# (results of 36, Wounds, Mortal Wounds)
CRITICALS = [
    (12, D3, 0),
    (9, 0, 1),
    (3, 0, D3),
    (1, 0, D3 + 1),
    (3, 0, 0),
    (3, D3 + 1, 0),
    (3, 0, D3 + 3),
    (2, icepool.d6, 0),
]


def wounds_by_icepool(pool, dn, over, ed, ed_die, determination):
    """`over` is the weapon's damage less Resilience."""
    stopped = determination @ ICONS

    def critical(excess):
        if excess <= 0:
            return (1 - stopped).clip(0)
        rows = [(excess + wounds - stopped).clip(0) + mortal for _, wounds, mortal in CRITICALS]
        return icepool.Die(rows, times=[share for share, *_ in CRITICALS])

    def shot(wrath, others):
        icons, sixes = others[0] + (wrath > 3) + (wrath == 6), others[1] + (wrath == 6)
        if icons < dn:
            return 0
        excess = (ed + min(sixes, (icons - dn) // 2)) @ ed_die + over
        return excess.map(critical) if wrath == 6 else (excess - stopped).clip(0)

    others = icepool.d6.map(lambda face: icepool.Vector(((face > 3) + (face == 6), int(face == 6))))
    return icepool.map(shot, icepool.d6, (pool - 1) @ others)


@pytest.mark.parametrize(
    ("words", "figures"),
    [
        ("popper 8", (4, 2, -1, 1, ICONS, 0)),
        ("ripper 5 cover determination", (5, 3, 3, 3, BRUTAL, 2)),
    ],
)
def test_odds_match_icepool(table, words, figures):
    table.do("damage Cy 4")
    wounds, (pool, dn, *_) = wounds_by_icepool(*figures), figures
    assert table.odds(f"Ada Cy {words}") == {
        "hit": (pool @ ICONS).probability(">=", dn),
        "harm": wounds.probability(">", 0),
        "out": wounds.probability(">", 5),
        "mean": wounds.mean(),
        "empty": Fraction(1, 18),
    }


def test_odds_against_a_mob_count_members(table):
    def removed(wrath, others, ed):
        spare = others + (wrath > 3) + (wrath == 6) - 2
        return 0 if spare < 0 else 2 + spare if ed == 2 else int(wrath == 6)

    members = icepool.map(removed, icepool.d6, 3 @ ICONS, ICONS)
    table.do("set Rats models=4")
    odds = table.odds("Ada Rats popper 8 spray")
    assert (odds["mean"], odds["out"], odds["empty"]) == (members.mean(), members.probability(">=", 4), 1)


@pytest.mark.parametrize(
    ("words", "chance"),
    [
        ("Cy needle 15", 0),
        ("Cy bomb 4", 0),
        ("Cy gun 40", 0),
        ("Di gun 15", 0),
        ("Di gun 15 aim=safe", Fraction(1, 18)),
        ("Cy gun 15 complication=empty", Fraction(1, 6)),
        ("Cy gun 15 complication=jam", 0),
    ],
)
def test_the_chance_of_running_empty(table, words, chance):
    table.do("engage Di Bo")
    assert table.odds(f"Ada {words}")["empty"] == chance


# Small enough to run down every branch: two dice to hit.
TINY = "set Ada agility=1 bs=1 ws=0 initiative=2\nset Cy defence=1 health=2 toughness=1 initiative=1"
SIMPLE = '[settings]\ncriticals = "simple"\n[numbers]\nsimple_critical_ed = 0\n'


@pytest.mark.parametrize(
    ("setup", "line"),
    [
        ("set Ada bs=0", "shoot Ada Cy popper 8 complication=empty"),
        ("set Ada bs=0\nweapon gun ed=0", "shoot Ada Cy gun 15"),
        ("weapon gun ed=0\nsetting criticals=simple", "shoot Ada Cy gun 15 shift=0 complication=none determination"),
        ("engage Cy Bo\nsetting criticals=simple", "shoot Ada Cy gun 15 shift=0"),
        (
            "weapon bomb ed=0\nset Ada bs=0\nsetting criticals=simple",
            "shoot Ada Cy bomb 4 caught=Cy dodge=Cy complication=none",
        ),
        ("session\nset Ada bs=0\nweapon gun ed=0 traits=rending-1", "shoot Ada Cy gun 15 wrath complication=empty"),
        (
            "set Ada bs=0\nmark Cy exhausted\nadjust glory=1\nweapon gun ed=0",
            "shoot Ada Cy gun 15 glory-critical=1 complication=none",
        ),
        (
            "set Ada bs=0\nset Cy traits=npc,power-field\nweapon gun damage=0 ed=0 mortal=d2",
            "shoot Ada Cy gun 15 determination complication=none",
        ),
        (
            "damage Ada 10\nset Ada traumatic-injuries=1\nset Cy defence=0\nweapon gun ed=0\nsetting criticals=simple",
            "shoot Ada Cy gun 15 complication=empty",
        ),
        ("set Ada willpower=1\nweapon gun damage=0 ed=0 mortal=d2 traits=psychic", "shoot Ada Cy gun 15 unbound"),
        (
            "weapon gun ed=0 traits=flamer,rending-1\nsetting criticals=simple",
            "shoot Ada Cy gun 15 sweep complication=none",
        ),
        ("set Rats models=3 defence=1", "shoot Ada Rats popper 8 complication=none"),
    ],
)
def test_the_odds_are_what_the_dice_do(table_with, setup, line):
    table = table_with("[numbers]\nsimple_critical_ed = 0\n")
    table.do(f"{TINY}\n{setup}")
    assert_exact(table, line, fields=fields_for(line))


def fields_for(line):
    """Health is counted differently here: a fighter stands at 0, and a Mob loses whole members."""
    return ("hit", "out", "empty") if "Rats" in line else ("hit", "out", "empty", "damage")


@pytest.mark.parametrize("seed", range(8))
def test_the_odds_hold_under_any_mix_of_effects(table_with, seed):
    limits = '[traits.small]\neffects = [{ on = "hit", at_most = 1 }, { on = "ed", at_most = 1 }]\n'
    mixed = re.sub(r"at_least = \d", "at_least = 1", mix("wrath-and-glory", seed, MIXED, count=4))
    table = table_with(SIMPLE + limits + mixed)
    table.do(f"{TINY}\nset Ada traits=mixed,small")
    assert_exact(table, "fight Ada Cy maul shift=0 complication=none")
