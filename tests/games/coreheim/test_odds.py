from fractions import Fraction

import icepool
import pytest
from icepool import d12

from companion.commands.attacks import forecast, make_order
from tests.support.effect_mixes import mix
from tests.support.exact import assert_exact


def by_icepool(lowest, count, *, save=13, left=1, die=d12, wound=1, among=1, down=False):
    """Follows each die through the rules, sharing nothing with the product's arithmetic."""

    def unsaved(face, lands_on, to_wound):
        if face < lowest or lands_on != 1 or to_wound < wound:
            return 0
        return (2 if face == 12 and lowest < 12 else 1) @ (d12 < save).if_else(1, 0)

    def is_out(wounds):
        if down or wounds < left:
            return down and wounds > 0
        return d12.highest(wounds - left + 1) >= 9

    wounds = count @ icepool.map(unsaved, die, icepool.d(among), d12)
    hits = count @ icepool.map(lambda face, on: int(face >= lowest and on == 1), die, icepool.d(among))
    return {
        "hit": 1 - hits.probability(0),
        "harm": 1 - wounds.probability(0),
        "out": wounds.map(is_out).probability(True),
        "mean": wounds.mean(),
        "empty": 0,
    }


@pytest.mark.parametrize(
    ("setup", "words", "expected"),
    [
        ("show", "Crow yew-bow", {"lowest": 6, "count": 1}),
        ("show", "Crow organ mod=-6", {"lowest": 12, "count": 3}),
        ("set Dreg damage=2", "Dreg organ cover", {"lowest": 7, "count": 3, "save": 8, "left": 2}),
        ("set Dreg damage=4", "Dreg windlass", {"lowest": 4, "count": 1, "save": 11}),
        ("setting wound_roll=5", "Dreg organ", {"lowest": 6, "count": 3, "save": 8, "left": 4, "wound": 5}),
        ("mark Dreg knocked-down", "Dreg organ", {"lowest": 6, "count": 3, "save": 8, "down": True}),
        ("mark Dreg stunned", "Dreg organ", {"lowest": 6, "count": 3, "down": True}),
        ("show", "Crow,Esk,Crow organ", {"lowest": 6, "count": 2}),
        ("show", "Crow,Esk,Crow organ dist=12,1,13", {"lowest": 6, "count": 1}),
        ("engage Crow Esk", "Crow,Esk,Dreg organ", {"lowest": 6, "count": 2, "among": 2}),
        ("show", "Crow blunderbuss caught=Esk,Crow", {"lowest": 4, "count": 1}),
    ],
)
def test_shooting_odds_match_icepool(table, setup, words, expected):
    table.do(setup)
    assert table.odds(f"Anna {words}") == by_icepool(**expected)


def fight_odds(table, target):
    view = table.referee.view()
    anna, victim = (view.state.fighters[table.id_of(name)] for name in ("Anna", target))
    odds = forecast(view.game.melee, view, make_order(view.game.melee, view, anna, [victim])).odds()
    return {"hit": odds.hit, "harm": odds.harm, "out": odds.out, "mean": odds.damage.mean(), "empty": odds.empty}


def test_fighting_odds_match_icepool(table):
    table.do("set Anna a=3")
    assert fight_odds(table, "Dreg") == by_icepool(7, 3, save=8, left=4)
    table.do("mark Dreg knocked-down")
    assert fight_odds(table, "Dreg") == by_icepool(7, 3, save=8, die=d12.highest(2), down=True)
    table.do("mark Dreg stunned")
    assert fight_odds(table, "Dreg") == {"hit": 1, "harm": 1, "out": 1, "mean": Fraction(3), "empty": 0}


@pytest.mark.parametrize(
    ("setup", "line"),
    [
        ("set Dreg health=1\nengage Dreg Esk\nset Esk health=3", "shoot Anna Dreg yew-bow mod=-6"),
        ("set Dreg health=2\nsetting wound_roll=3", "shoot Anna Dreg windlass"),
        ("mark Dreg knocked-down\nequip Bert club", "fight Bert Dreg"),
        ("set Crow traits=shambling\nmark Crow stunned", "shoot Anna Crow yew-bow"),
        ("set Crow health=2\nequip Bert sword\nequip Bert axe\nset Bert traits=swordsman", "fight Bert Crow mod=-4"),
        ("set Dreg health=3\nequip Bert great-weapon\nset Bert traits=decapitate", "fight Bert Dreg"),
        ("set Dreg health=2\nequip Bert dagger\nset Bert traits=backstab,poisoner", "fight Bert Dreg"),
    ],
)
def test_the_odds_are_exactly_what_the_dice_do(table, setup, line):
    table.do(setup)
    # In a melee, a hit on another warrior counts for the shooter but not in the target's odds.
    assert_exact(table, line, fields=("out", "damage") if "engage" in setup else ("hit", "out", "damage"))


@pytest.mark.parametrize("seed", [*range(1, 9), 10, 11])  # the others have too many branches to walk
def test_the_odds_are_exact_with_any_mix_of_effects(table_with, seed):
    points = ["hit", "wound", "critical", "ap", "armour", "save", "damage"]
    table = table_with(house=mix("coreheim", seed, points))
    table.do("set Anna traits=mixed\nset Dreg health=30")
    assert_exact(table, "shoot Anna Dreg windlass mod=-6" if seed % 2 else "fight Anna Dreg maul mod=-4")
