from collections import Counter
from fractions import Fraction

import pytest
from icepool import Die, d

from companion.asks import Landed, Roll
from companion.commands.attacks import make_order
from companion.engine.table import Table
from companion.model.change import copy_of


def test_a_shot_agrees_with_icepool(table):
    table.do("set Gnaw armour=3 cover=1 damage=24\naim Ana damage")
    plain, critical = ((roll + 2 - d(2)).clip(0, None) for roll in (d(8), 2 @ d(8)))
    dealt = Die([0, plain, critical], times=[11, 8, 1])
    assert table.odds("Ana Gnaw awl") == {
        "hit": Fraction(9, 20),
        "harm": dealt.probability(">", 0),
        "out": dealt.probability(">=", 6),
        "mean": dealt.mean(),
        "empty": 0,
    }


def test_a_defence_in_melee_agrees_with_icepool(table):
    table.do("set Ana armour=2 damage=26\nengage Gnaw Ana")
    plain, doubled = ((roll - d(4)).clip(0, None) for roll in (d(6), d(6) * 2))
    dealt = Die([0, plain, doubled], times=[14, 5, 1])
    assert table.odds("Gnaw Ana pepperbox") == {
        "hit": Fraction(6, 20),
        "harm": dealt.probability(">", 0),
        "out": dealt.probability(">=", 6) + (dealt.probability(4) + dealt.probability(5)) / 3,
        "mean": dealt.mean(),
        "empty": 1,
    }


@pytest.mark.parametrize(("mod", "hit"), [(20, Fraction(19, 20)), (-20, Fraction(1, 20))])
def test_naturals_keep_every_attack_uncertain(table, mod, hit):
    assert table.odds(f"Ana Gnaw mod={mod}")["hit"] == table.odds(f"Gnaw Ana mod={mod}")["hit"] == hit


def declare(view, attack, attacker, target, weapon):
    table = Table(copy_of(view.state), view.game, view.rules)
    fighters = {fighter.name: fighter for fighter in table.state.fighters.values()}
    order = make_order(attack, table, fighters[attacker], [fighters[target]], [fighters[attacker].weapon(weapon)])
    return table, order, attack.plan(table, order)


def faces_worth_trying(roll):
    """One face for each run of d20 faces that the rules treat alike, with the length of the run."""
    if roll.sides != 20:
        return [(face, 1) for face in range(1, roll.sides + 1)]
    lowest = int(roll.needs.removesuffix("+"))
    return [(1, 1), (lowest - 1, lowest - 2), (lowest, 20 - lowest), (20, 1)]


def every_ending(view, attack, *words):
    """Plays the real procedure with every face of every die."""
    totals, waiting = Counter(), [([], Fraction(1))]
    while waiting:
        faces, chance = waiting.pop()
        table, order, plan = declare(view, attack, *words)
        steps = attack.resolve(table, order, plan)
        try:
            ask = next(steps)
            for face in faces:
                ask = steps.send(Landed([face]))
        except StopIteration as done:
            totals["hit"] += chance * done.value.hits
            totals["out"] += chance * order.target.out
        else:
            assert isinstance(ask, Roll)
            waiting += [([*faces, face], chance * ways / ask.sides) for face, ways in faces_worth_trying(ask)]
    return totals


@pytest.mark.parametrize(
    ("before", "words"),
    [
        ("set Ana damage=27 shock=9", "Gnaw Ana sting"),
        ("set Ana damage=28 shock=10 armour=1", "Gnaw Ana sting"),
        ("set Gnaw damage=26 shock=9\nset Ana shock=4", "Ana Gnaw sting"),
        ("set Bram damage=27 shock=11 armour=1", "Ana Bram nail"),
    ],
)
def test_odds_match_playing_out_every_die(table, before, words):
    table.do("weapon sting damage=d3 traits=Shock\nweapon nail type=melee damage=d3")
    table.do(f"equip Ana sting\nequip Gnaw sting\nequip Ana nail\n{before}")
    view = table.referee.view()
    attack = view.game.melee if "nail" in words else view.game.shooting
    odds = attack.odds(*declare(view, attack, *words.split()))
    assert every_ending(view, attack, *words.split()) == {"hit": odds.hit, "out": odds.out}


def test_the_odds_count_the_larger_shock_die(table_with):
    table = table_with('[shock.on-edge]\nnext_die = "d12"')
    table.do("set Gnaw shock=2")
    assert table.odds("Ana Gnaw howler")["out"] == Fraction(11, 20) * Fraction(11, 20) * Fraction(3, 12)


@pytest.mark.parametrize("words", ["Ana Gnaw doom", "Gnaw Ana mortar"])
def test_seeded_shots_agree_with_the_odds(table_with, words):
    table = table_with(seed=3)
    target = table.id_of(words.split()[1])
    table.do("set Gnaw armour=2\nset Ana armour=1")
    odds = table.odds(f"{words} mod=4")
    hit, mean = table.sample(
        f"shoot {words} mod=4", 250, lambda result: (result["hits"], table.referee.state.fighters[target].damage)
    )
    assert hit == pytest.approx(odds["hit"], abs=0.08)
    assert mean == pytest.approx(odds["mean"], rel=0.15)
