import pytest

from companion.asks import Number, Pick


def lowest_hit(table, words):
    """The lowest face that hits Dreg, found from the odds and then confirmed with dice."""
    lowest = int(13 - 12 * table.odds(f"Anna Dreg {words}")["hit"])
    table.do("set Dreg save=0 health=20")
    assert table.hits(f"shoot Anna Dreg {words} dice={lowest - 1}") == 0
    assert table.hits(f"shoot Anna Dreg {words} dice={lowest}") == 1
    return lowest


@pytest.mark.parametrize(
    ("setup", "words", "lowest"),
    [
        ("show", "yew-bow", 6),
        ("show", "yew-bow cover", 7),
        ("show", "yew-bow cover=Crow", 6),
        ("show", "yew-bow smoke cover moved=0.5", 9),
        ("show", "windlass", 4),
        ("show", "yew-bow mod=-9", 12),
        ("show", "yew-bow mod=9", 2),
        ("move Anna 1", "yew-bow", 7),
        ("move Anna", "yew-bow", 7),
        ("move Anna 0", "yew-bow", 6),
        ("move Anna 5", "yew-bow moved=0", 6),
        ("move Anna 5\ntick Anna", "yew-bow", 6),
        ("set Dreg t=-2", "yew-bow", 8),
        ("set Dreg t=1", "yew-bow", 5),
        ("set Dreg traits=dodge", "yew-bow", 7),
        ("set Dreg traits=dodge\nmark Dreg knocked-down", "yew-bow", 6),
        ("setting sparse_terrain=true", "yew-bow", 7),
        ('set Anna traits="Crack Shot"', "yew-bow cover smoke", 7),
        ("set Anna traits=yeoman", "yew-bow moved=2", 6),
        ("set Anna traits=yeoman", "pistol moved=2", 6),
        ("set Anna traits=yeoman", "crossbow moved=2 force", 6),
        ("set Anna traits=gunslinger", "pistol moved=5", 5),
        ("set Anna traits=gunslinger", "yew-bow moved=2", 7),
    ],
)
def test_the_roll_needed(table, setup, words, lowest):
    table.do(setup)
    assert lowest_hit(table, words) == lowest


def test_half_a_move_rounds_up_and_moves_add_up(table):
    table.do("move Anna 3\nshoot Anna Crow yew-bow dice=1\nmove Anna 0.5")
    assert "half a move" in table.forbidden("shoot Anna Crow yew-bow")
    table.do("shoot Anna Crow dart dice=1\nset Anna m=8\nshoot Anna Crow yew-bow moved=4 dice=1")
    table.forbidden("shoot Anna Crow yew-bow moved=4.1")


@pytest.mark.parametrize("words", ["move Anna 0.5", "move Anna"])
def test_move_or_fire_allows_no_move(table, words):
    table.do(words)
    assert "Move or Fire" in table.forbidden("shoot Anna Crow windlass")


@pytest.mark.parametrize("setup", ["mark Anna stunned", "mark Anna knocked-down", "engage Anna Esk"])
def test_what_stops_a_shot_can_be_forced(table, setup):
    table.do(setup)
    table.forbidden("shoot Anna Crow pistol")
    assert table.hits("shoot Anna Crow pistol force dice=5,1") == 1


def test_a_target_must_be_a_visible_enemy(table):
    assert "line of sight" in table.forbidden("shoot Anna Crow unseen")
    assert "own warband" in table.forbidden("shoot Anna Bert")


def test_one_shot_a_turn_whatever_the_attacks(table):
    table.do("set Anna a=3\nstart first=watch\nnext shooting\nshoot Bert Crow dice=1\nshoot Anna Crow dice=1")
    table.forbidden("shoot Anna Crow dart")
    table.do("next shooting")
    table.forbidden("shoot Anna Crow")
    table.do("next shooting\nnext shooting\nshoot Anna Crow dice=1")


@pytest.mark.parametrize(
    ("setup", "words", "allowed"),
    [
        ("show", "", False),
        ("mark Crow stunned", "", True),
        ("mark Crow knocked-down", "", True),
        ("engage Crow Bert", "", True),
        ("show", "closest-cover", True),
        ("show", "closest-cover smoke", True),
        ("show", "closest-smoke cover smoke", False),
        ("show", "closest-smoke closest-cover cover smoke", True),
        ("show", "cover", False),
        ("set Dreg t=1", "", False),
        ("set Crow t=-1", "cover", True),
        ("set Crow traits=dodge\nset Dreg t=-2", "", False),
        ("set Anna traits=crack-shot", "closest-cover", False),
        ("show", "moved=1", False),
        ("show", "elevated cover", True),
        ("show", "elevated near", False),
        ("show", "elevated near closest-cover", True),
    ],
)
def test_passing_over_the_closest_enemy(table, setup, words, allowed):
    table.do(setup)
    line = f"shoot Anna Dreg closest=Crow {words} dice=1"
    assert table.hits(line) == 0 if allowed else "closest enemy, Crow" in table.forbidden(line)


def test_the_closest_enemy_is_no_friend(table):
    table.refused("shoot Anna Dreg closest=Bert")


def test_a_friend_anywhere_in_the_melee_forbids_the_shot(table):
    table.do("engage Crow Esk\nengage Esk Bert")
    assert "Bert" in table.forbidden("shoot Anna Crow")


def test_each_hit_on_a_melee_lands_in_roster_order_with_the_named_targets_modifiers(table):
    table.do("engage Esk Dreg\nengage Esk Crow\nset Crow t=-5")
    reply = table.do("shoot Anna Esk organ dice=6,5,6,2,1,9,7")
    assert [(roll.sides, roll.faces) for roll in reply.rolls] == [(12, [6, 5, 6]), (3, [2, 1]), (12, [9]), (12, [7])]
    assert (table["Crow"]["out"], table["Dreg"]["damage"], table["Esk"]["damage"]) == (True, 1, 0)


def test_split_shots_have_their_own_cover_and_distance(table):
    assert table.hits("shoot Anna Crow,Esk,Dreg organ cover=Crow dist=12,12.5,3 dice=6,6,7") == 1
    assert [table[name]["damage"] for name in ("Crow", "Esk", "Dreg")] == [0, 0, 1]


def test_shots_at_one_warrior_are_one_attack_and_none_is_moved(table):
    table.do("shoot Anna Crow,Esk,Crow organ dice=9,1,9,2,4")
    assert (table["Crow"]["conditions"], table["Esk"]["damage"]) == (["knocked-down"], 0)


def test_every_shot_needs_one_legal_target(table):
    assert "one name per shot" in table.forbidden("shoot Anna Crow,Esk organ")
    table.forbidden("shoot Anna Crow,Esk yew-bow")
    table.forbidden("shoot Anna Crow,Crow,Esk organ closest=Crow")
    table.forbidden("shoot Anna Crow,Crow,Esk organ unseen=Esk")
    table.do("shoot Anna Crow,Crow,Esk organ closest=Crow cover=Crow dice=1,1,1")


def test_the_distance_is_asked_after_the_declaration_and_a_short_shot_is_spent(table):
    table.do("start first=watch\nnext shooting")
    (ask,) = table.asked("shoot Anna Crow dart", 6.6)
    assert isinstance(ask, Number)
    assert table.odds("Anna Crow dart")["hit"] > 0
    table.forbidden("shoot Anna Crow dart 6.5")


def test_quick_shot_needs_the_skill_and_a_fitting_weapon(table):
    table.forbidden("shoot Anna Dreg yew-bow quick")
    table.do("set Anna traits=quick-shot")
    assert table.hits("shoot Anna Dreg yew-bow quick dice=6,7,8") == 1
    table.do("setting finer_limits=true\nequip Anna pistol\nshoot Anna Dreg pistol quick dice=1,1")
    table.do("equip Bert throwing-knives\nshoot Bert Dreg throwing quick dice=7,7")


def test_a_template_rolls_for_each_warrior_under_it_once_a_battle(table):
    table.do("start first=watch\nnext shooting")
    assert table.hits("shoot Anna Crow blunderbuss caught=Crow,Bert,Esk cover=Esk dice=4,4,4,9,5") == 2
    assert (table["Crow"]["out"], table["Bert"]["conditions"]) == (True, ["stunned"])
    table.do("set Anna actions-left=1")
    assert "spent" in table.forbidden("shoot Anna Esk blunderbuss")
    assert "once per battle" in table.forbidden("reload Anna blunderbuss")
    table.do("finish stepwise")
    assert table.weapon("Anna", "blunderbuss") == ("ready", 0)


def test_the_screen_asks_who_is_under_a_template_and_not_how_far(table):
    (ask,) = table.asked("shoot Anna Crow blunderbuss", [])
    assert isinstance(ask, Pick)
    assert ask.default == (table.id_of("Crow"),)


def test_amending_keeps_the_dice(table):
    table.do("shoot Anna Crow dice=6,12\namend cover")
    assert not table["Crow"]["out"]


def test_enemies_come_before_friends_under_a_template(table):
    (ask,) = table.asked("shoot Anna Esk blunderbuss", [])
    assert [choice.key for choice in ask.choices] == [table.id_of(name) for name in ("Esk", "Crow", "Dreg", "Bert")]
