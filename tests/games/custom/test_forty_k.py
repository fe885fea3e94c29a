import json
from fractions import Fraction

import pytest

from companion.dice.distribution import in_a_hurry
from tests.support.exact import assert_exact


@pytest.fixture
def armed(duel):
    def make(*traits, us="", them="", **keys):
        keys = {"range": 24, "skill": 3, "traits": list(traits)} | keys
        return duel("forty-k", ", ".join(f"{key} = {json.dumps(value)}" for key, value in keys.items()), us, them)

    return make


def test_the_ladder_to_wound(armed):
    table = armed("Torrent", strength=6, them="save = 0")
    needed = {}
    for toughness in (3, 4, 6, 7, 11, 12):
        table.do(f"set Them t={toughness}")
        needed[toughness] = 7 - 6 * table.odds("Us Them gun 5")["harm"]
    assert needed == {3: 2, 4: 3, 6: 4, 7: 5, 11: 5, 12: 6}


def test_modifiers_to_hit_are_added_up_and_then_held(armed):
    table = armed("Heavy", "Indirect Fire", skill=4, them='traits = ["Stealth"]')
    words = ("", "stationary", "stationary mod=3", "mod=-3", "unseen stationary mod=2")
    assert [6 * table.odds(f"Us Them gun 5 {each}")["hit"] for each in words] == [2, 3, 4, 2, 3]


@pytest.mark.parametrize(
    ("save", "ap", "traits", "fails"),
    [(3, 0, [], 2), (4, 0, [], 2), (3, -1, [], 2), (2, -1, [], 1), (4, 0, ["Ignores Cover"], 3), (5, -3, [], 6)],
)
def test_cover(armed, save, ap, traits, fails):
    table = armed("Torrent", *traits, ap=ap, them=f"save = {save}")
    assert table.odds("Us Them gun 5 cover")["harm"] == Fraction(fails, 12)


def test_a_melee_has_no_cover_or_stealth_and_a_lance_needs_a_charge(armed):
    table = armed("Lance", range="melee", them='models = 3, traits = ["Stealth"]')
    table.do("fight Us Them gun cover dice=3,3")
    table.do("fight Us Them gun cover charging dice=3,3,3")
    assert (table["Them"]["models"], table["Us"]["engaged"]) == (2, ["Them"])


def test_the_order_of_the_dice(armed):
    table = armed(
        *("Sustained Hits D3", "Lethal Hits", "Twin-linked", "Hazardous"),
        attacks="D3",
        damage="D3",
        us="health = 4",
        them="models = 3, health = 2, feel_no_pain = 5",
    )
    attacks, hit, sustained, wound, again, saves, damage, shrugs = (
        "3",
        "6,3,1",
        "2",
        "4,1,2",
        "4,1",
        "1,6,2",
        "3,1",
        "1,1,1,1",
    )
    dice = ",".join([attacks, hit, sustained, wound, again, saves, damage, shrugs, "1"])
    assert table.hits(f"shoot Us Them gun 20 dice={dice}") == 4
    assert (table["Them"]["models"], table["Them"]["damage"], table["Us"]["damage"]) == (2, 1, 3)


def test_a_lethal_hit_is_no_critical_wound_and_torrent_no_critical_hit(armed):
    table = armed("Lethal Hits", "Devastating Wounds", them="models = 3, invulnerable = 2")
    table.do("shoot Us Them gun 5 dice=6,2")
    assert table["Them"]["models"] == 3
    table.do("shoot Us Them gun 5 dice=5,6")
    assert table["Them"]["models"] == 2
    table.do('weapon gun traits=Torrent,"Sustained Hits 2"')
    assert table.hits("shoot Us Them gun 5 dice=1") == 1


def test_saves_can_be_typed_as_a_count_after_lethal_hits(armed):
    table = armed("Lethal Hits", attacks=2, them="models = 3")
    attempt = table.referee.begin(table.referee.read("shoot Us Them gun 5 dice=6,4,5"))
    attempt.attended, attempt.dice_mode = True, lambda roll: "table"
    saves = table.referee.advance(attempt).ask
    assert (saves.purpose, saves.count, saves.passes is not None) == ("to save", 2, True)


@pytest.mark.parametrize("trait", ["Anti-Epic Hero 2+", "anti-epic-hero (2+)", "Anti-Epic Hero 2"])
def test_anti_names_any_keyword(armed, trait):
    table = armed("Torrent", trait, "Anti-Fly 5+", them='t = 9, save = 0, traits = ["Epic Hero", "Fly"]')
    assert table.odds("Us Them gun 5")["harm"] == Fraction(5, 6)
    table.do("set Them traits=Fly")
    assert table.odds("Us Them gun 5")["harm"] == Fraction(2, 6)
    table.do("set Them traits=Infantry")
    assert table.odds("Us Them gun 5")["harm"] == Fraction(1, 6)


def test_more_attacks_count_for_each_model(armed):
    table = armed("Torrent", "Blast", "Rapid Fire D3+1", attacks="D6", us="models = 2", them="models = 14, save = 0")
    assert table.odds("Us Them gun 12.5")["mean"] == Fraction(7, 2) + 2
    assert table.odds("Us Them gun 12")["mean"] == Fraction(7, 2) + 2 + 3
    assert table.odds("Us Them gun 12 firing=1")["mean"] == Fraction(17, 4)


def test_damage_is_halved_before_it_is_reduced(armed):
    table = armed("Torrent", damage=5, them='save = 0, health = 9, traits = ["Halves Damage", "Reduces Damage 1"]')
    table.do("shoot Us Them gun 5 dice=4")
    assert table["Them"]["damage"] == 2


@pytest.mark.parametrize(
    ("traits", "keys", "them"),
    [
        (["Sustained Hits 1", "Lethal Hits"], {}, "models = 2"),
        (["Torrent", "Twin-linked", "Anti-Fly 4+", "Devastating Wounds"], {}, 'invulnerable = 4, traits = ["Fly"]'),
        (["Torrent"], {"attacks": 2, "damage": "D3"}, "models = 2, health = 2, save = 0"),
        (["Torrent", "Melta 1"], {}, "health = 2, feel_no_pain = 5"),
    ],
)
def test_the_odds_are_what_the_dice_do(armed, traits, keys, them):
    assert_exact(armed(*traits, them=them, **keys), "shoot Us Them gun 5", fields=("hit", "out"))


def test_forty_dice_get_their_odds_while_the_screen_waits(armed):
    them = "models = 20, health = 3, feel_no_pain = 5"
    table = armed("Sustained Hits 2", "Lethal Hits", attacks=4, damage="D3", us="models = 10", them=them)
    with in_a_hurry():
        odds = table.odds("Us Them gun 5")
    assert odds["mean"] == 40 * (Fraction(1, 6) + Fraction(5, 12)) * Fraction(1, 2) * 2 * Fraction(2, 3)


def test_a_turn(armed):
    table = armed("One Shot", us="models = 5", them="models = 5")
    table.do("equip Us rifle\nset Them models=2\nstart first=a\nnext\nadvance Us dice=3\nnext")
    assert table.shown["purses"] == {"a": {"cp": 1}, "b": {"cp": 1}}
    assert "Assault" in table.forbidden("shoot Us Them gun 5")
    table.do("unmark Us advanced\nshoot Us Them gun 5 firing=1 dice=1")
    assert table.weapon("Us", "gun")[0] == "spent"
    table.do("shoot Us Them rifle 20 firing=4 dice=1,1,1,1\nshoot Us Them rifle 20 dice=1")
    assert "Every model" in table.forbidden("shoot Us Them rifle 20")
    table.do("next\nnext\nnext dice=3,3")
    assert (table["Them"]["conditions"], table["Them"]["stats"]["oc"]) == (["battle-shocked"], 0)
    assert "Battle-shocked" in table.forbidden("stratagem Them")
    table.do("next")
    assert table.hits("shoot Us Them rifle 20 overwatch dice=5,5,5,5,6,1") == 1
    table.do("stratagem Us")
    assert "has 0" in table.forbidden("stratagem Us")
    table.do("engage Us Them\nfall-back Them dice=2,3")
    assert (table["Them"]["models"], table["Them"]["engaged"]) == (1, [])
    table.do("next\n" * 8 + "next dice=6,6")
    assert table["Them"]["conditions"] == []


def test_a_result_does_not_spill_over(duel):
    table = duel("forty-k", "range = 24, attacks = 4, damage = 2", them="models = 3, health = 3")
    assert "1 of the 6 damage is lost" in table.log("shoot Us Them gun result=6")
    assert (table["Them"]["models"], table["Them"]["damage"]) == (2, 2)


def test_the_screen_asks_what_a_result_of_rolled_damage_took(duel):
    table = duel("forty-k", 'range = 24, attacks = 4, damage = "D6"', them="models = 9")
    table.do("shoot Us Them gun result=5")
    assert table["Them"]["models"] == 8
    (question,) = table.asked("shoot Us Them gun result=5", 2)
    assert (question.low, question.high, table["Them"]["models"]) == (1, 5, 6)


def test_odds_take_a_melee_weapon(duel):
    table = duel("forty-k", 'range = "melee", traits = ["Lance"]', them="save = 0")
    assert [12 * table.odds(f"Us Them {words}")["out"] for words in ("", "gun", "gun charging")] == [3, 3, 4]
    assert "no option firing" in table.refused("odds Us Them gun firing=1")


def test_a_side_shows_its_command_points_in_a_battle(duel):
    table = duel("forty-k", "range = 24", us="models = 5")
    table.do("start first=a")
    view = table.referee.view()
    assert [view.game.side_summary(view, side) for side in "ab"] == ["5 models  CP 1", "CP 1"]
