from fractions import Fraction

import icepool
import pytest
from icepool import d12

from companion.commands.attacks import forecast, make_order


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
        ("set Dreg health=1\nengage Dreg Esk", "shoot Anna Dreg organ"),
        ("set Dreg health=2\nset Anna a=3\nsetting wound_roll=3", "fight Anna Dreg"),
    ],
)
def test_seeded_attacks_agree_with_the_odds(table_with, setup, line):
    table = table_with(seed=11)
    table.do(setup)
    odds = table.odds(line.removeprefix("shoot ")) if "shoot" in line else fight_odds(table, "Dreg")
    key = table.id_of("Dreg")

    def measure(_):
        victim = table.referee.state.fighters[key]
        return victim.damage > 0, victim.out

    harm, out = table.sample(line, 300, measure)
    assert harm == pytest.approx(odds["harm"], abs=0.08)
    assert out == pytest.approx(odds["out"], abs=0.06)
