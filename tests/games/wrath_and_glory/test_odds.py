from fractions import Fraction
from random import Random

import icepool
import pytest

from companion.asks import Landed, Number, Pick, drive
from companion.commands.attacks import make_order
from companion.commands.binding import read_words
from companion.engine.table import Table
from companion.model.change import copy_of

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


def declared(table, line, state):
    referee = table.referee
    call = referee.read(line)
    draft = Table(state, referee.game, referee.view().rules)
    attack = referee.game.shooting if call.name == "shoot" else referee.game.melee
    order = make_order(attack, draft, **read_words(draft, referee.commands[call.name], call.words))
    return attack, draft, order, attack.plan(draft, order)


@pytest.mark.parametrize(
    ("setup", "line"),
    [
        ("show", "shoot Ada Cy ripper 5 full-auto shift=1 determination"),
        ("engage Cy Bo", "shoot Ada Cy gun 5"),
        ("show", "shoot Ada Cy bomb 4 caught=Cy,Di dodge=Cy"),
        ("show", "shoot Ada Rats,Cy gun 5 spray"),
        ("setting criticals=simple", "fight Ada Cy bonus=2"),
    ],
)
def test_seeded_attacks_agree_with_the_odds(table, setup, line):
    random, runs = Random(11), 500

    def answer(ask):
        if isinstance(ask, Pick | Number):
            return ask.default
        return Landed(random.randint(1, ask.sides) for _ in range(ask.count))

    table.do(setup)
    hits = dealt = harmed = 0
    for _ in range(runs):
        attack, draft, order, plan = declared(table, line, copy_of(table.referee.state))
        outcome = drive(attack.resolve(draft, order, plan), answer)
        damage = order.target.damage + order.target.full_models - order.target.models
        hits, dealt, harmed = hits + outcome.hits, dealt + damage, harmed + (damage > 0)
    attack, *planned = declared(table, line, table.referee.state)
    odds = attack.odds(*planned)
    assert hits / runs == pytest.approx(outcome.expected_hits, rel=0.12)
    assert harmed / runs == pytest.approx(float(odds.harm), abs=0.06)
    assert dealt / runs == pytest.approx(float(odds.damage.mean()), rel=0.15)
