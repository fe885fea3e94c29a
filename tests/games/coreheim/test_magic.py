import pytest

from companion.referee.faces import GivenFaces

ROSTER = """
add Wiz side=red traits=wizard,priest health=2
add Pal side=red profile=zombie
add Foe side=blue health=5 save=7 traits=hero,dodge
add Far side=blue health=5
found green undead
hire Nec side=green profile=necromancer
"""


@pytest.fixture
def scenario():
    return "coreheim", "[settings]\nrout_tests = false\n", ROSTER


def test_every_spell_can_be_cast(table_with):
    table = table_with(seed=1)
    table.do("set Pal traits=goblin,giant-rat")
    for key, spell in table.referee.view().rules.spells.items():
        if not spell.difficulty:
            assert "never cast" in table.refused(f"cast Wiz {key}")
            continue
        target = {"self": "", "friend": "Pal", "friends": "Pal"}.get(spell.at, "Foe")
        for form in ["", "boosted"] if spell.boosted else [""]:
            assert table.result(f"cast Wiz {key} {target} {form} mod=20 force")["passed"]
            table.do("undo")


def test_an_attack_spell_has_saves_but_no_criticals_or_dodge(table):
    assert table.result("cast Wiz silver-arrows Foe dice=5") == {"passed": False, "hits": 0}
    assert table.hits("cast Wiz silver-arrows Foe dice=6,7,12,6,7,6") == 2
    assert table["Foe"]["damage"] == 1
    assert table.hits("cast Wiz silver-arrows Far boosted dice=10,7,7,1,1,1") == 2
    assert table.hits("cast Wiz warp-lightning Far,Pal dice=6,12,1") == 1
    assert table["Far"]["damage"] == 4
    assert table.hits("cast Wiz silver-arrows Foe 13 dice=6") == 0


def test_who_may_cast_and_when(table):
    assert "doesn't know" in table.forbidden("cast Foe smite Wiz")
    assert "doesn't know" in table.forbidden("cast Nec smite Foe")
    table.do("cast Nec lichbourne dice=1\ncast Nec drain-life Foe dice=1")
    assert "doesn't know" in table.forbidden("cast Nec curse-of-years Foe")
    table.do("buy Nec shield")
    assert "armour" in table.forbidden("cast Nec lichbourne")
    table.do("equip Wiz bow\nstart first=red")
    table.forbidden("cast Wiz lichbourne")
    table.do("next movement\nmove Wiz 7\nnext\nengage Wiz Foe")
    assert "must pick Foe" in table.forbidden("cast Wiz smite Far")
    table.do("cast Wiz smite Foe dice=11")
    assert table["Foe"]["conditions"] == ["stunned"]
    table.forbidden("cast Wiz lichbourne")


def test_a_sustained_spell_ends_as_its_caster_falls_and_another_at_its_next_turn(table):
    table.do("cast Wiz mork-save-uz Pal dice=11")
    assert table["Pal"]["conditions"] == ["mork-save-uz"]
    table.do("mark Wiz knocked-down")
    assert table["Pal"]["conditions"] == []
    table.do("start first=red\nnext shooting\ncast Wiz curse-of-years Foe dice=4\nnext shooting\nnext shooting")
    assert table["Foe"]["conditions"] == ["curse-of-years"]
    table.do("next recovery")
    assert table["Foe"]["conditions"] == []


def test_what_helps_a_spell_does_not_help_a_prayer(table):
    table.do("cast Wiz power-of-darkness dice=3,3")
    assert not table.result("cast Wiz smite Foe dice=10")["passed"]
    assert table.result("cast Wiz death-spasm Foe dice=7,7")["passed"]
    assert (table["Foe"]["damage"], table["Wiz"]["conditions"]) == (1, [])
    assert table.result("set Wiz kit=power-scroll\ncast Wiz lichbourne scroll dice=1,6")["passed"]
    assert table["Wiz"]["kit"] == []


def test_the_power_of_darkness_can_put_its_caster_out(table):
    table.do("cast Wiz power-of-darkness dice=3,2\ncast Wiz power-of-darkness dice=3,1")
    assert table["Wiz"]["out"]


def test_wards_stop_spells_but_not_prayers(table):
    table.do("set Far traits=immune-to-spells\ncast Wiz foot-of-gork Far dice=11")
    assert table["Far"]["damage"] == 0
    table.do("cast Wiz shield-of-faith dice=4\ncast Wiz foot-of-gork Foe dice=11\ncast Wiz soulfire Far dice=4,7")
    assert (table["Foe"]["damage"], table["Far"]["damage"]) == (0, 1)


def test_what_follows_from_a_wound(table):
    table.do("cast Wiz drain-life Far dice=9,5\ncast Wiz drain-life Far dice=9,5")
    assert table.referee.view().rules.stats(table.referee.state.fighters[table.id_of("Wiz")]).health == 3
    table.do("equip Wiz bow")
    before = table.odds("Wiz Foe")["hit"]
    table.do("cast Wiz mind-twist Foe dice=6,5,1,1")
    assert table.odds("Wiz Foe")["hit"] > before


def test_raising_and_an_extra_charge(table):
    table.do("start first=red\ndamage Pal 1 dice=12\nnext shooting\ncast Wiz re-animation Pal dice=4")
    assert not table["Pal"]["out"]
    table.do("set Wiz actions-left=1\nset Pal out=true")
    assert "once in a battle" in table.forbidden("cast Wiz re-animation Pal")
    table.do("cast Wiz wings-of-darkness dice=4\ncharge Wiz Foe")
    assert (table["Wiz"]["engaged"], table["Wiz"]["conditions"]) == (["Foe"], [])


def test_a_spell_is_amended_like_a_shot(table):
    table.do("cast Wiz doombolt Foe dice=9,5,7\namend target=Far")
    assert (table["Foe"]["damage"], table["Far"]["damage"]) == (0, 1)
    assert table.result("amend boosted") == {"passed": False, "hits": 0}
    assert table.result("reroll 1 dice=12,4") == {"passed": True, "hits": 0}


def test_armour_given_as_a_correction_is_free_and_counts(table):
    gold = table.shown["purses"]["green"]["gold"]
    table.do("equip Nec light-armour")
    assert (table["Nec"]["stats"]["save"], table.shown["purses"]["green"]["gold"]) == (11, gold)
    assert "armour" in table.forbidden("cast Nec lichbourne")
    table.do("unequip Nec light-armour")
    assert table["Nec"]["kit"] == []


def test_an_engaged_caster_with_one_opponent_needs_no_target(table):
    table.do("engage Wiz Foe\ncast Wiz death-spasm dice=11,7")
    assert table["Foe"]["damage"] == 1


def test_the_odds_are_shown_where_the_spell_and_its_target_are_picked(table):
    table.do("mark Nec lichbourne")
    answers = ['"drain-life"'], [table.id_of("Far")], GivenFaces([1])
    spells, targets, _ = table.asked("cast Nec", *answers, dice="table")
    assert spells.choices[0][1::2] == ("Drain Life", '7"  7+ 50%')
    assert "7+ (50%)" in targets.prompt
    # Half of the castings work, two thirds of those hit, and a third of those put out a zombie, but not Far.
    odds = {choice.label: choice.aside for choice in targets.choices}
    assert (odds["Pal"], odds["Far"]) == ("harm 33% out 11%", "harm 33% out  0%")
    form, _ = table.asked("cast Wiz silver-arrows Far", ["b"], GivenFaces([1]), dice="table")
    assert [choice.label for choice in form.choices] == ["Plain: 6+ (58%)", "Boosted: 10+ (25%)"]
    both = [table.id_of("Pal"), table.id_of("Far")]
    several, _ = table.asked("cast Wiz forked-lightning", both, GivenFaces([1]), dice="table")
    assert not several.suggested and several.choices[-1].label == "Pal (own)"


def test_a_spell_that_was_rolled_on_the_table(table):
    assert table.result("cast Wiz silver-arrows Foe result=0") == {"passed": None, "hits": 0}
    assert table.result("cast Wiz mind-twist Foe result=2") == {"passed": True, "hits": 1}
    assert (table["Foe"]["damage"], table["Foe"]["conditions"]) == (2, ["mind-twist"])
    assert "a number for each" in table.refused("cast Wiz soulfire Far,Pal result=1")
    assert table.hits("cast Wiz soulfire Far,Pal result=0,1 dice=9") == 1
    assert table["Pal"]["out"] and not table["Far"]["damage"]
    assert "1 if it worked" in table.refused("cast Wiz word-of-pain result=2")
    assert table.result("cast Wiz word-of-pain result=0")["passed"] is False
    table.do("cast Wiz power-of-darkness result=1")
    assert table["Wiz"]["conditions"] == ["power-of-darkness"]


def test_a_spell_with_nobody_to_work_on_is_not_due(table):
    table.do("add Wolf side=green profile=dire-wolf")
    table.do("start first=green\nnext shooting\nset Nec traits=hero,re-animation,children-of-the-horned-rat")
    assert not table.shown["due"]
    table.do("set Wolf out=true")
    assert [each["command"] for each in table.shown["due"]] == ["cast"]
    (die,) = table.asked("cast Nec re-animation", GivenFaces([9]), dice="table")
    assert die.needs == "9+" and not table["Wolf"]["out"]
