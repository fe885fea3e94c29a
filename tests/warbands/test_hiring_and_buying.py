import re
from random import Random

import pytest

from companion.errors import InputError, RuleRefusal
from companion.warbands import hiring, list_limits, market

CLUB = """
found Reik reikland
hire Boss side=Reik profile=captain
hire Bows side=Reik profile=marksman count=3
found Rats eshin
hire Skrit side=Rats profile=assassin
"""
QUIET_BATTLE = "start first=Reik\nfinish winner=Reik skip=exploration,experience"


@pytest.fixture
def table(players):
    table = players("coreheim", "settings.rout_tests = false")
    table.do(CLUB)
    return table


def gold(table, side="Reik"):
    return table.shown["purses"][side]["gold"]


def warband(table, side="Reik"):
    return table.shown["warbands"][side]


def test_each_limit_is_named(table):
    table.do("buy Boss sword,spear,pistol,pistol,light-armour")
    refusals = {
        "hire Twin side=Reik profile=captain": "only 1 of Captain",
        "hire Z side=Reik profile=zombie": "isn't on Reik's list",
        "hire M side=Reik profile=militia count=6": "at most 5 members",
        "hire G side=Reik profile=greatsword count=3\nadjust Reik.gold=9\nhire side=Reik profile=militia": "needs 25",
        "buy Boss shield": "2 melee slots",
        "buy Boss halberd": "1 two-hander slot",
        "buy Boss pistol": "1 missile slot",
        "buy Boss heavy-armour": "1 armour slot",
        "buy Boss dagger": "only 1 of Dagger",
        "buy Bows spear": "isn't on Bows-1's equipment list: it takes Weapons Training",
        "buy Boss rope-and-hook": "has fought 1 battle",
        "buy stash weeping-blade side=Reik": "only for Skaven Clan Eshin",
        "buy Skrit ithilmar-sword": "rare (10)",
        "sell-item G-1 heavy-armour": "came with G-1",
        "pass Boss Skrit sword": "different warbands",
        "pass Boss Bows sword": "needs 3 of Sword, not 1",
        "found Reik undead": "on a list already",
    }
    for lines, words in refusals.items():
        *before, line = lines.splitlines()
        for each in before:
            table.do(each)
        assert words in table.forbidden(line)


def test_a_forced_purchase_takes_what_there_is(table):
    table.do("adjust Reik.gold=20")
    assert "55 gold short" in table.log("buy Bows-2 crossbow force")
    assert gold(table) == 0 and "crossbow" in table["Bows-3"]["weapons"]


def test_items_move_between_a_group_a_hero_and_the_stash(table):
    table.do("buy Bows bow\npass Bows Boss bow")
    assert warband(table)["stash"] == ["bow", "bow"] and list(table["Bows-2"]["weapons"]) == ["dagger"]
    table.do("pass Boss Bows bow")
    assert warband(table)["stash"] == [] and list(table["Bows-3"]["weapons"]) == ["dagger", "bow"]
    table.do("dismiss Bows-3\nsell-item stash bow side=Reik\nsell-item Bows bow refund")
    assert gold(table) == 365 - 21 + 3 + 14
    assert warband(table)["groups"] == {"Bows": ["Bows-1", "Bows-2"]}


def test_a_list_changes_stats_prices_and_the_rating(table):
    table.do("hire Sarge side=Reik profile=sergeant\nhire Vermin side=Rats profile=stormvermin\nbuy Vermin warplock")
    assert table["Sarge"]["stats"]["ld"] == 4
    assert [table["Vermin"]["stats"][stat] for stat in ("save", "i")] == [9, 7]
    table.do("hire side=Rats profile=rat-ogre\nhire side=Rats profile=skryre")
    assert gold(table, "Rats") == 500 - 70 - 80 - 25 - 155 - 35
    assert (warband(table, "Rats")["size"], warband(table, "Rats")["rating"]) == (3, 15 + 20 + 15 + 10)
    table.do("found Port marienburg\nhire Grog side=Port profile=ogre gear=great-weapon")
    assert gold(table, "Port") == 460 and list(table["Grog"]["weapons"]) == ["great-weapon"]


def test_a_spell_makes_room_for_three_giant_rats_only(table):
    table.do("hire Clan side=Rats profile=clanrat count=14 force\nset Skrit traits+=children-of-the-horned-rat")
    assert "15 warriors" in table.forbidden("hire side=Rats profile=clanrat")
    table.do("hire Pet side=Rats profile=giant-rat count=3")
    assert "18 warriors" in table.forbidden("hire side=Rats profile=giant-rat")
    assert list(warband(table, "Rats")["groups"]) == ["Clan"]


def test_a_rare_item_is_searched_for_after_a_battle(table):
    table.do(f"{QUIET_BATTLE}\nset Boss traits+=streetwise")
    assert "rare (8)" in table.forbidden("buy Boss pistol")
    assert table.result("search Boss elven-cloak dice=4,5") == {"passed": True}
    assert "no search left" in table.forbidden("search Boss pistol")
    table.do("buy Boss elven-cloak dice=3")
    assert gold(table) == 365 - 105 and warband(table)["finds"] == []
    assert "heroes only" in table.forbidden("buy Bows rope-and-hook")


def test_an_unpaid_hired_sword_leaves_and_keeps_its_experience(table):
    table.do("hire Elf side=Reik profile=elven-ranger\nhire Dwarf side=Reik profile=dwarf-slayer\nset Dwarf xp=1")
    table.do(f"adjust Reik.gold=26\n{QUIET_BATTLE}")
    assert gold(table) == 6 and "Dwarf" not in table.shown["fighters"]
    table.restart()
    table.do("found Nuns sisters\nhire side=Nuns profile=dwarf-slayer")
    assert (table["Dwarf"]["side"], table["Dwarf"]["tracked"]["xp"]) == ("Nuns", 1)


def test_a_group_is_reinforced_within_the_veterans_on_offer(table):
    table.do(f"buy Bows bow\n{QUIET_BATTLE}\naward Bows 3\nreinforce Bows dice=5")
    assert gold(table) == 365 - 21 - 32
    assert (table["Bows-4"]["tracked"]["xp"], list(table["Bows-4"]["weapons"])) == (3, ["dagger", "bow"])
    assert "have 2 XP in all" in table.forbidden("reinforce Bows")
    table.do("hire Green side=Reik profile=marksman\nbuy Green bow")
    assert "differ in experience" in table.forbidden("merge Bows Green")
    table.do("merge Bows Green force")
    assert len(warband(table)["groups"]["Bows"]) == 5 and table["Bows-1"]["tracked"]["xp"] == 0


def test_a_side_made_with_add_is_put_on_a_list(table):
    table.do("add Otto side=Old profile=sergeant\nadd Mange side=Old profile=giant-rat\nadjust Old.gold=12")
    assert "on no list" in table.forbidden("hire side=Old profile=captain")
    log = table.log("found Old reikland")
    assert "Old has no leader" in log and "Giant rat isn't on Old's list" in log
    assert (gold(table, "Old"), table["Otto"]["stats"]["ld"]) == (12, 4)


def test_offers_say_what_a_choice_would_do_and_change_nothing(table):
    view, before = table.referee.view(), table.shown
    boss = view.state.fighters[table.id_of("Boss")]
    armour = next(offer for offer in market.item_offers(view, "Reik", boss) if offer.key == "heavy-armour")
    assert (armour.price, list(map(str, armour.changes))) == (50, ["I 5+ → 7+", "Save - → 9+"])
    captain, sergeant, *_ = hiring.hire_offers(view, "Reik")
    assert (captain.have, captain.most, len(captain.refusals)) == (1, 1, 1)
    assert (sergeant.refusals, sergeant.sample.stats["ld"], sergeant.sample.lasting["xp"]) == ([], 4, 6)
    assert list_limits.problems(view, "Reik") == [] and table.shown == before


def test_the_purse_equals_its_log(players):
    table, random = players("coreheim", seed=1), Random(1)
    rules, sides = table.referee.view().rules, ["Reik", "Rats"]
    logged = dict.fromkeys(sides, 0)
    script = CLUB.strip().splitlines()
    for _ in range(250):
        view = table.referee.view()
        side, item = random.choice(sides), random.choice(list(rules.items))
        who = random.choice([each.name for each in view.state.fighters.values()] or ["nobody"])
        own = random.choice(["sword", "bow", "light-armour", "pistol"])
        lines = [
            f"hire side={side} profile={random.choice(list(rules.recruits))} count={random.randint(1, 2)}",
            *(f'buy "{who}" {each}' for each in (item, own)),
            *(f'{name} "{who}" {own}' for name in ("sell-item", "pass stash")),
            *(f'{name} "{who}"' for name in ("dismiss", "dismiss refund", "reinforce")),
            *("start first=Reik", "finish winner=Rats take=advances", "finish"),
        ]
        try:
            log = table.log(script.pop(0) if script else random.choice(lines) + random.choice(["", " force"]))
        except (InputError, RuleRefusal):
            continue
        for each, before, after in re.findall(r"(\w+): gold (\d+) → (\d+) \(", log):
            assert int(before) == logged[each]
            logged[each] = int(after)
        purses = table.referee.state.purses
        assert logged == {each: purses.get(each, {}).get("gold", 0) for each in sides}
    assert len(table.referee.state.battles) > 3


def test_a_captive_gets_nothing_and_is_offered_no_deal(table):
    table.do("start first=Reik\nset Skrit out=true\nfinish winner=Reik stepwise\nstep injuries dice=1,5")
    with pytest.raises(RuleRefusal, match="Skrit is a captive"):
        table.asked("buy Skrit sword")
    assert "Against the rules: Skrit is a captive" in table.log("buy Skrit sword")
    (ask,) = table.asked("step buying", ["\0done"])
    assert [(each.label, each.aside) for each in ask.choices[1:]] == [
        ("Boss", "Reik"),
        ("Bows (3)", "Reik"),
        ("The stash", "Reik"),
        ("The stash", "Rats"),
    ]


def test_a_search_shows_the_roll_that_this_hero_needs(table):
    table.do("set Boss kit+=cathayan-silks\nstart first=Reik\nfinish winner=Reik stepwise")
    asks = table.asked("step searching", ["\0done"], ["\0done"])
    assert [next(each.aside for each in ask.choices if each.key == "pistol") for ask in asks] == ["7+, 58%", "8+, 42%"]


def test_henchmen_who_joined_without_a_group_can_merge_and_be_reinforced(table):
    table.do("add Mob side=Reik profile=militia count=2\nmerge Mob-1 Mob-2\nreinforce Mob")
    assert warband(table)["groups"]["Mob"] == ["Mob-1", "Mob-2", "Mob-3"]
    assert "in no group" in table.refused("reinforce Boss")


def test_a_hired_sword_counts_each_objective_as_a_hero_does_and_a_group_counts_one(table):
    table.do("hire Scout side=Reik profile=halfling-scout\nstart first=Reik scenario=docks\nfinish stepwise")
    table.asked("step objectives", [table.id_of("Scout"), table.id_of("Bows-1")], 3)
    assert [table[name]["tracked"]["xp"] for name in ("Scout", "Bows-2")] == [3, 1]


def test_a_fanatic_is_not_offered_an_objective(table):
    table.do("found Gobs night-goblins\nhire Nob side=Gobs profile=boss\nhire Loon side=Gobs profile=fanatic")
    table.do("start first=Reik sides=Reik,Gobs scenario=docks\nfinish stepwise")
    (ask,) = table.asked("step objectives", [])
    assert {table.id_of("Nob"), table.id_of("Loon")} & {each.key for each in ask.choices} == {table.id_of("Nob")}
