"""Small games that aren't shipped, each for one part of the language."""

from fractions import Fraction

import pytest

from companion.referee import campaigns
from tests.support.exact import assert_exact

HEAD = 'game = "custom"\nname = "Mine"\n'
SMALLEST = (
    HEAD
    + """
[stats]
quality = { kind = "roll", default = 4 }
defense = { kind = "roll", default = 4 }

[shoot]
dice = "weapon.attacks * weapon.carriers"
options.cover = { key = "c", help = "Most of the target is in cover" }
refuse = [{ when = "distance > weapon.range", why = "Out of range" }]

[[shoot.steps]]
key = "hit"
needs = "attacker.quality"
always = { pass = [6], fail = [1] }

[[shoot.steps]]
key = "block"
by = "target"
needs = "target.defense"
goes_on = "fail"
modifiers = [{ add = "-weapon.ap", why = "AP" }, { when = "cover", add = 1, why = "cover" }]

[weapons]
gun = { range = 24, attacks = 2, ap = 1 }
"""
)
PAIR = "add Us side=a weapons=gun\nadd Them side=b"

# A second die for a 7, a table for each critical, and injuries of which the worst counts.
RUINS = (
    HEAD
    + """
stats = { bs = 3, t = 3, armour = 0, luck = "4+", rage = "D3" }
weapon_keys = { s = 3 }
harm.injury = "injury"
conditions.down = "on the ground"
weapons = { gun = { range = 24 }, sword = { range = "melee", s = 4 } }

[shoot]
hits_after = "again"
steps = [
    { key = "hit", needs = "7 - attacker.bs", always = { pass = [6], fail = [1] } },
    { key = "again", when = "hit.needs > 6", needs = "hit.needs - 3" },
    { key = "wound", needs = "4 + target.t - weapon.s", modifiers = [{ natural = 6, tag = "critical" }] },
    { key = "critical", when = "hit.critical", needs = 1, modifiers = [{ natural = "4+", tag = "master" }] },
    { key = "save", by = "target", needs = "target.armour", modifiers = [{ when = "hit.master", result = "fail" }] },
]
damage = "2 if hit.critical else 1"
modifiers = [{ on = "injury", when = "hit.master", add = 2, why = "master stroke" }]

[fight]
like = "shoot"
steps = [{ key = "hit", needs = 3 }]

[tables.injury]
counts = "highest"
rows = [{ roll = "1-4", mark = "down" }, { roll = "5-6", out = true }]
"""
)


@pytest.fixture
def game(players, write):
    def make(text, script=PAIR, seed=None):
        table = players(write(text), seed=seed)
        table.do(script)
        return table

    return make


@pytest.mark.parametrize(("weapon", "harm"), [("attacks = 2, ap = 1", "7/16"), ('attacks = "D2"', "17/72")])
def test_a_game_needs_no_turn_no_health_and_no_weapon_keys(game, weapon, harm):
    table = game(SMALLEST.replace("attacks = 2, ap = 1", weapon))
    assert table.odds("Us Them gun 5 cover")["harm"] == Fraction(harm)
    assert table.forbidden("shoot Us Them gun 25").startswith("Out of range.")
    table.do("start first=a\nshoot Us Them result=1")
    assert table["Them"]["out"]


def test_an_attack_is_amended_undone_and_reopened(game):
    table = game(SMALLEST)
    table.do("shoot Us Them gun 5 dice=4,1,4")
    assert table["Them"]["out"]
    table.restart()
    table.do("amend cover")
    assert not table["Them"]["out"]
    table.do("undo")
    assert table["Them"]["out"]


def test_a_second_die_criticals_and_the_worst_injury(game):
    table = game(RUINS, f"{PAIR} armour=5\nequip Us sword")
    assert (table["Us"]["stats"]["luck"], table["Us"]["stats"]["rage"]) == (4, "D3")
    assert [36 * table.odds(f"Us Them gun mod={mod}")["hit"] for mod in (-2, -3, -5, -6)] == [6, 3, 1, 0]
    assert_exact(table, "shoot Us Them gun mod=-3")
    table.do("fight Us Them sword dice=3,6,1,4,4,3")
    assert (table["Them"]["out"], table["Them"]["conditions"]) == (False, ["down"])
    table.do("shoot Us Them gun dice=4,6,4,1,3")
    assert table["Them"]["out"]


def test_the_step_that_hits_may_have_any_name_any_die_and_roll_low(game):
    table = game(
        HEAD
        + """
die = "d20"
stats = { skill = 12, health = 9 }
weapon_keys = { normal = 1, critical = 3 }
weapons.gun = { range = 10, traits = ["Steady"] }
conditions.pinned = ""
traits.steady.effects = [{ on = "hit", add = 2 }, { on = "hit", mark = "pinned", level = "target.pinned + 1" }]
harm.out = "bearer.pinned >= 2"
shoot.damage = "weapon.critical if hit.critical else weapon.normal"
shoot.steps = { key = "aim", needs = "attacker.skill", under = true, modifiers = { natural = 1, tag = "critical" } }
"""
    )
    assert assert_exact(table, "shoot Us Them gun mod=1").damage.mean() == Fraction(17, 20)
    table.do("shoot Us Them dice=1\nshoot Us Them dice=15")
    assert (table["Them"]["damage"], table["Them"]["out"]) == (3, False)
    table.do("shoot Us Them dice=14")
    assert table["Them"]["out"]


def test_special_dice_give_the_hits_and_a_mishap_leads_to_a_test(game):
    table = game(
        HEAD
        + """
stats.health = 3
weapons.gun = {}
shoot = { dice = "special.hit", steps = [{ table = "special", dice = 2 }, { key = "hit", needs = 3 }] }
tests.jam = { needs = 4, fail = { weapon = "jammed" } }
[tables.special]
die = "d3"
rows = [{ roll = 1, test = "jam" }, { roll = 2, shows = { hit = 1 } }, { roll = 3, shows = { hit = 2 } }]
"""
    )
    odds = assert_exact(table, "shoot Us Them gun", fields=("hit", "out", "damage"))
    assert odds.empty == 1 - Fraction(5, 6) ** 2
    assert table.hits("shoot Us Them dice=1,3,2,3,4") == 2
    assert table.weapon("Us", "gun")[0] == "jammed"


def test_a_magazine_reloads_a_cooldown_and_uses(players):
    table = players("tracker")
    table.do(
        "weapon gun magazine=2 reload=2\nadd Us side=a weapons=gun,cannon,grenades\nadd Them side=b\nstart first=a"
    )
    assert "is loaded" in table.forbidden("reload Us gun")
    table.do("shoot Us Them gun\nshoot Us Them gun result=3\nreload Us")
    assert "1 reload to go" in table.forbidden("shoot Us Them gun")
    table.do("reload Us\nshoot Us Them gun\nshoot Us Them cannon\nshoot Us Them grenades\nfight Us Them grenades")
    assert [table.weapon("Us", each)[0] for each in ("gun", "cannon", "grenades")] == ["ready", "cooling", "spent"]
    waits = []
    for _ in range(3):
        table.do("next\nnext")
        waits.append(table.weapon("Us", "cannon"))
    assert waits == [("cooling", 2), ("cooling", 1), ("ready", 0)]
    table.do("finish winner=a\nstart first=a\nshoot Us Them gun\nshoot Us Them grenades")
    assert [table.weapon("Us", each)[0] for each in ("gun", "grenades")] == ["ready", "ready"]
    assert table["Them"]["damage"] == 0


def test_counters_of_each_kind_and_a_deed_with_a_shared_name(game):
    table = game(
        SMALLEST
        + """
[counters]
focus = { start = 1 }
scars = { lasting = true }
dread = { for = "table", start = 2 }
[turn]
order = "sides"
events = [{ at = "turn end", add = { dread = 1 } }, { at = "round start", who = "all fighters", add = { focus = 1 } }]
deeds.heal = { costs = { focus = 2 }, then = { add = { scars = "dread", quality = -1 } } }
""",
        f"{PAIR}\nadd More side=a\nstart first=a\ndo-heal Us",
    )
    assert (table["Us"]["tracked"]["scars"], table["Us"]["stats"]["quality"]) == (2, 3)
    assert "costs 2 focus" in table.forbidden("do-heal Us")
    table.do("next\nset Us focus=5")
    assert table.shown["pools"] == {"dread": 4}
    table.do("finish winner=a\nstart first=a")
    assert (table["Us"]["tracked"]["focus"], table["Us"]["tracked"]["scars"], table.shown["pools"]["dread"]) == (
        2,
        2,
        2,
    )


def test_a_result_rolls_for_levels_and_counters(game):
    deeds = 'conditions.pinned = ""\ncounters.luck = {}\n'
    deeds += 'turn.deeds.steady.then = { unmark = "pinned", level = "d3", add = { luck = "d6 + 1" } }'
    table = game(HEAD + deeds, "add Us side=a\nmark Us pinned level=4\nsteady Us dice=3,2")
    assert (table["Us"]["conditions"], table["Us"]["tracked"]["luck"]) == (["pinned"], 3)
    table.do("steady Us dice=1,1")
    assert table["Us"]["conditions"] == []


def test_rules_update_takes_up_stats_options_and_steps_in_a_battle(game, write):
    table = game(SMALLEST, f"{PAIR} defense=6\nweapon spare like=gun\nstart first=a")
    changed = SMALLEST.replace("defense = {", "luck = 5\nshield = {").replace("target.defense", "target.shield")
    changed = (
        changed.replace("-weapon.ap", "0")
        .replace(", ap = 1", "")
        .replace("options.cover", "options.fog = {}\noptions.cover")
    )
    write(changed + '[[shoot.steps]]\nkey = "luck"\nby = "target"\nneeds = "target.luck - fog"')
    table.refused("shoot Us Them gun 5 fog")
    table.do("rules update\nshoot Us Them gun 5 fog dice=4,1,1,4")
    table.restart()
    assert table["Them"]["stats"] == {"quality": 4, "luck": 5, "shield": 4, "health": 1}
    assert not table["Them"]["out"]
    table.do("undo\nundo")
    assert table["Them"]["stats"]["defense"] == 6
    table.refused("shoot Us Them gun 5 fog")


def test_prices_lists_and_scenarios(game):
    table = game(
        SMALLEST
        + """
[profiles]
guard = { quality = 3 }
[warband]
currency = "marks"
gold = 100
[lists.watch]
warriors = ["guard"]
[recruits]
guard = { price = 30, uses = ["basic"] }
[equipment]
basic.items = ["gun", "scope"]
[items]
gun = { price = 10 }
scope = { price = 5 }
[traits]
scope.effects = [{ on = "hit", add = 1 }]
[scenarios.raid]
win = "carry off the lantern"
""",
        "found a watch\nhire Us side=a profile=guard\nbuy Us gun,scope\nadd Them side=b",
    )
    assert table.shown["purses"]["a"] == {"marks": 55}
    assert table.odds("Us Them gun 5")["hit"] == Fraction(35, 36)
    assert "lantern" in table.log("start first=a scenario=raid")


def test_a_roster_a_warband_and_the_rules_travel(game, players, tmp_path):
    table = game(SMALLEST, "weapon big like=gun attacks=3\nadd Us side=a quality=2 models=3 weapons=big*2")
    table.do(f'export "{tmp_path / "us.csv"}"\nsave-warband a\nexport-rules "{tmp_path / "all.toml"}"')
    other = players(str(tmp_path / "all.toml"))
    other.do(f'import "{tmp_path / "us.csv"}"')
    assert other["Us"] == table["Us"]
    third = players("mine")
    third.do("recruit a")
    assert third["Us"] == table["Us"]


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("attacker.quality", "attacker.qualty", 'shoot.steps[1].needs: there is no name "attacker.qualty": did you'),
        ("weapon.attacks", "weapon.atacks", 'did you mean "weapon.attacks"'),
        ('when = "cover"', 'when = "covered"', 'shoot.steps[2].modifiers[2].when: there is no name "covered"'),
        ('key = "block"', 'key = "hit"', 'two steps have the key "hit"'),
        ('key = "block"', 'key = "damage"', "is a name in the game itself too"),
        ('"attacker.quality"', '"block.needs"', "must come from an earlier step"),
        ('"attacker.quality"', '"d6"', "a plain number is needed"),
        ("pass = [6]", "pass = [7]", "a d6 never shows 7"),
        ('key = "c"', 'key = "w"', "options.cover.key: must be one small letter"),
        ("options.cover", "options.target = {}\noptions.cover", 'every attack has "target" already'),
        ("options.cover", 'options."a b!" = {}\noptions.cover', "start its name with a letter"),
        ("quality = {", "models = 1\nquality = {", 'stats.models: "models" already has a meaning'),
        ("default = 4", 'default = "x"', "stats.quality.default"),
        ('kind = "roll"', 'kind = "rol"', 'did you mean "roll"'),
        ("[weapons]", '[tables.t]\nrows = [{ roll = "1-5" }]\n[weapons]', "tables.t.rows: no row covers 6"),
        ("[weapons]", '[tables.t]\nrows = [{ roll = "1-6", table = "t" }]\n[weapons]', "can lead back to itself"),
        ("[weapons]", '[tests.t]\nneeds = 4\nfail.mark = "x"\n[weapons]', "tests.t.fail[1].mark: there is no cond"),
        ("[weapons]", '[[turn.events]]\nat = "round-start"\n[weapons]', 'did you mean "round start"'),
        ("[weapons]", '[turn]\nopening = "dawn"\n[weapons]', "turn.opening"),
        ("[weapons]", "[weapon_keys]\nattacks = 1\nap = 0\npower = {}\n[weapons]", "weapons.gun.power: is missing"),
    ],
)
def test_a_fault_is_named_by_its_key(write, old, new, fault):
    assert old in SMALLEST
    assert fault in " ".join(campaigns.load_ruleset(write(SMALLEST.replace(old, new, 1))).faults)


def test_a_weapon_with_a_range_and_the_trait_melee_fights_without_using_its_shots(players, write):
    weapons = (
        'spear = { range = 8, attacks = 1, uses = 1, traits = ["Melee"] }\nknife = { range = "melee", attacks = 2 }'
    )
    table = players(write(f'{SMALLEST}{weapons}\n[fight]\nlike = "shoot"'))
    table.do("add Us side=a weapons=gun,spear,knife\nadd Them side=b health=9")
    assert "not a weapon to fight with" in table.refused("fight Us Them gun")
    assert "Knife" in table.log("fight Us Them dice=1,1")
    assert table.hits("fight Us Them spear dice=4,1") == 1
    assert table.hits("shoot Us Them spear 5 dice=4,1") == 1
    assert "spent" in table.forbidden("fight Us Them spear")


def test_a_modifier_without_a_reason_is_put_into_words(players, write):
    far = '[[shoot.modifiers]]\non = "hit"\nwhen = "distance>weapon.range / 2"\nadd = -1'
    table = players(write(SMALLEST + far))
    table.do(PAIR)
    assert "-1 to hit distance is over weapon's Range / 2" in table.log("odds Us Them 20")


def test_a_script_that_names_no_weapon_fights_with_the_first_that_can(players):
    table = players("tracker")
    table.do("add Us side=a weapons=musket,blade\nadd Them side=b\nfight Us Them result=1")
    assert table.weapon("Us", "musket") == ("empty", 2)
