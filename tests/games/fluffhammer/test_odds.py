from fractions import Fraction

import pytest
from icepool import Die, d6

from companion.commands.attacks import forecast, make_order
from companion.engine.table import Table
from companion.referee.validation import game_of, rules_of


def passes(needs, again=7):
    return d6.map(lambda face: 1 if face >= needs else (d6 >= again).if_else(1, 0))


def chained(*steps):
    """One die through each step in turn."""
    result = Die([1])
    for step in steps:
        result = result * step
    return result


def expected(hits, damage, health):
    return {
        "hit": hits.probability(">", 0),
        "harm": damage.probability(">", 0),
        "out": damage.probability(">=", health),
        "mean": damage.mean(),
        "empty": 0,
    }


def test_a_volley_with_both_rerolls_matches_icepool(table):
    table.do("set Mob models=10 bs=7\nequip Mob repeater\nset Ogres armour=9 damage=1")
    hit = passes(2, 5)
    assert table.odds("Mob Ogres repeater 9 spray") == expected(
        60 @ hit, 60 @ chained(hit, passes(4), 1 - passes(2, 4)), 8
    )


def test_killing_outright_counts_what_each_model_had_left(table):
    table.do("set Ogres models=2 damage=2")
    kills = 2 @ chained(passes(4), passes(2))
    assert table.odds("Ash Ogres cannon 9") == expected(2 @ passes(4), kills.map({1: 1, 2: 4}), 4)


def test_a_blast_matches_icepool(table):
    lands = d6.map(lambda face: 1 if face >= 5 else (2 @ d6 <= 3).if_else(1, 0))
    assert table.odds("Ash Mob lobber 9") == expected(lands, chained(lands, passes(2)), 12)
    assert table.odds("Ash Mob lobber 9 caught=Mob:4") == expected(lands, lands * (4 @ passes(2)), 12)


def test_a_vehicle_matches_icepool(table):
    assert table.odds("Ash Wagon cannon 9") == expected(2 @ passes(3), 2 @ chained(passes(3), passes(4)), 2)


def test_mixed_melee_weapons_are_counted_in_their_order(table):
    table.do("add Thugs side=north profile=ranger models=2 a=1 weapons=maul*1\nset Ogres models=1 damage=1")
    state = table.referee.state
    game = game_of(state)
    at = Table(state, game, rules_of(state))
    thugs, ogres = (state.fighters[table.id_of(name)] for name in ("Thugs", "Ogres"))
    odds = forecast(game.melee, at, make_order(game.melee, at, thugs, [ogres])).odds()
    assert (odds.hit, odds.out) == (Fraction(3, 4), Fraction(5, 12))
    assert odds.damage.mean() == 2 * Fraction(5, 12) + Fraction(1, 4)


@pytest.mark.parametrize("words", ["Ash Mob repeater 5 mod=3 cover=5", "Ash Mob lobber 25 single"])
def test_seeded_shots_agree_with_the_odds(table_with, words):
    table = table_with(seed=11)
    odds = table.odds(words)
    mob = table.id_of("Mob")
    hit, mean = table.sample(
        f"shoot {words}", 300, lambda result: (result["hits"] > 0, 12 - table.referee.state.fighters[mob].models)
    )
    assert hit == pytest.approx(odds["hit"], abs=0.08)
    assert mean == pytest.approx(odds["mean"], rel=0.17)
