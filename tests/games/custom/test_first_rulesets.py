"""What an author is likely to write at the first try: it either works, or is told why not."""

from fractions import Fraction

import pytest

from companion.referee import campaigns
from tests.support.exact import assert_exact

SCRAP = """
game = "custom"
name = "Scrap"
stats = { aim = 3, plate = 2, health = 5 }
weapons.gun = { range = 30, burst = 2 }

[shoot]
dice = "weapon.burst"
options.cover = {}
refuse = [{ when = "distance > weapon.range", why = "Out of range" }]
after = [{ table = "jam", dice = "hit.jam" }]

[[shoot.steps]]
key = "hit"
under = true
needs = "attacker.aim"
modifiers = [{ natural = 6, tag = "jam", why = "jam" }]

[tables.jam]
rows = [{ roll = "1-3", text = "Clears" }, { roll = "4-6", text = "Click", weapon = "empty" }]
"""
SHOT = "shoot Us Them gun 5"


@pytest.fixture
def game(players, write):
    def make(text):
        table = players(write(text))
        table.do("add Us side=a weapons=gun\nadd Them side=b")
        return table

    return make


def test_a_face_that_misses_can_jam_the_weapon(game):
    table = game(SCRAP)
    assert table.odds("Us Them gun 5")["empty"] == 1 - Fraction(11, 12) ** 2
    assert_exact(table, SHOT)
    assert "jam" not in table.log(f"{SHOT} dice=5,1").lower()
    log = table.log(f"{SHOT} dice=6,6,1,4")
    assert "jam on 2 dice" in log
    assert "[1] [4] Clears, Click" in log
    assert table["Us"]["weapons"]["gun"]["state"] == "empty"


def test_tags_are_counted_at_a_later_step_after_special_dice(game):
    text = SCRAP.replace('modifiers = [{ natural = 6, tag = "jam", why = "jam" }]', "").replace(
        "burst = 2", "burst = 1"
    )
    text = text.replace("[[shoot.steps]]", '[[shoot.steps]]\ntable = "surge"\n[[shoot.steps]]')
    text += """
[tables.surge]
die = "d2"
rows = [{ roll = 1 }, { roll = 2, shows = { more = 1 } }]
[[shoot.steps]]
key = "wound"
die = "d2"
needs = 2
modifiers = [{ natural = 1, when = "surge.more", tag = "jam" }]
"""
    table = game(text)
    assert table.odds("Us Them gun 5")["empty"] == Fraction(1, 16)
    assert_exact(table, SHOT)


def test_an_outcome_from_the_table_asks_for_the_jams(game):
    table = game(SCRAP.replace('{ table = "jam", dice = "hit.jam" }', '{ when = "hit.jam > 1", weapon = "jammed" }'))
    (ask,) = table.asked(f"{SHOT} result=1", 2)
    assert ask.prompt == 'How many dice came up "jam"?'
    assert table["Us"]["weapons"]["gun"]["state"] == "jammed"


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("[tables.jam]", '[[shoot.steps]]\ntable = "jam"\nwhen = "hit.jam"\n[tables.jam]', 'steps[2]: "hit.jam" isn'),
        ('"weapon.burst"', '"weapon.burst + hit.jam"', 'shoot.dice: "hit.jam" isn'),
        ("natural = 6,", 'natural = 6, when = "hit.needs < 6",', "reads this step's number as `needs`"),
    ],
)
def test_a_name_that_would_read_as_0_is_a_fault(write, old, new, fault):
    assert fault in " ".join(campaigns.load_ruleset(write(SCRAP.replace(old, new))).faults)


@pytest.mark.parametrize(
    ("old", "new", "doubt"),
    [
        ("health = 5", "Wounds = 5", "damage comes off `health`, which is 1"),
        ("distance > weapon.range", "cover", "nothing stops a shot beyond a weapon's range"),
    ],
)
def test_a_likely_slip_is_doubted(write, old, new, doubt):
    assert not campaigns.load_ruleset(write(SCRAP)).doubts
    assert doubt in " ".join(campaigns.load_ruleset(write(SCRAP.replace(old, new))).doubts)


def test_a_ladder_names_an_option_only_where_it_is_chosen(game):
    ladder = 'ladder = [{ when = "attacker.aim > target.plate + cover", needs = 4 }, { needs = 3 }]'
    table = game(SCRAP.replace('needs = "attacker.aim"', ladder))
    assert "(Aim 3 vs Plate 2):" in table.log(f"{SHOT} dice=5,5")
    assert "(Aim 3 vs Plate 2, cover):" in table.log(f"{SHOT} cover dice=5,5")


def test_a_deed_that_is_free_and_always_allowed_is_never_due(game):
    table = game(SCRAP + '[turn.deeds.duck]\nthen = { text = "It ducks" }')
    table.do(f"start first=a\n{SHOT} dice=5,5")
    assert table.result("show")["due"] == []


@pytest.mark.parametrize(("limit", "state"), [("magazine", "empty"), ("uses", "spent")])
def test_a_shot_that_jams_still_uses_its_round(game, limit, state):
    text = SCRAP.replace("burst = 2", f"burst = 1, {limit} = 2").replace('weapon = "empty"', 'weapon = "jammed"')
    table = game(text + '[turn.deeds.clear]\nthen = { weapon = "ready" }')
    assert "2 → 1" in table.log(f"{SHOT} dice=6,4")
    table.do(f"clear Us\n{SHOT} dice=6,4")
    assert table["Us"]["weapons"]["gun"]["state"] == "jammed"
    table.do("clear Us")
    assert table["Us"]["weapons"]["gun"]["state"] == state
