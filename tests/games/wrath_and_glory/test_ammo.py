import pytest

from companion.errors import InputError

FUMBLE = "shoot Ada Cy gun 15 dice=1,2,2,2"
EMPTY_THE_GUN = "shoot Ada Cy gun 15 full-auto dice=2,2,2,2,2,2,2"


def test_a_reload_is_a_simple_action_and_one_ammo(table):
    table.do(f"set Ada popper.state=empty\nstart first=crew\n{EMPTY_THE_GUN}\nreload Ada gun")
    assert (table["Ada"]["ammo"], table.weapon("Ada", "gun")) == (2, ("ready", 0))
    assert "Simple" in table.forbidden("reload Ada popper")


def test_an_empty_weapon_stays_empty_across_start_and_finish(table):
    table.do(f"{EMPTY_THE_GUN}\nstart first=crew\nfinish take=rest")
    assert "empty" in table.forbidden("shoot Ada Cy gun 15")


@pytest.mark.parametrize("weapon", ["gun", "bomb", "maul"])
def test_only_an_empty_weapon_is_reloaded(table, weapon):
    table.forbidden(f"reload Ada {weapon}")


def test_without_ammo_nothing_is_reloaded_or_thrown_until_some_is_given(table):
    table.do(f"set Ada ammo=0\n{EMPTY_THE_GUN}")
    table.forbidden("reload Ada")
    table.forbidden("shoot Ada Cy dart 4")
    table.forbidden("give Bo Ada 4")
    table.do("give Bo Ada 2\nreload Ada\nshoot Ada Cy dart 8 dice=2,2,2,2")
    assert (table["Ada"]["ammo"], table["Bo"]["ammo"], table.weapon("Ada", "dart")) == (0, 1, ("ready", 0))


def test_ammo_never_goes_below_zero(table):
    table.do(f"set Ada ammo=0\n{FUMBLE} complication=lose-ammo\nreload Ada gun force")
    assert table["Ada"]["ammo"] == 0


@pytest.mark.parametrize(
    ("dice", "state", "conditions"),
    [
        ("2,6", "empty", []),
        ("3,1", "jammed", []),
        ("3,3", "jammed", []),
        ("3,4", "ready", ["dropped-weapon"]),
        ("4,3", "ready", ["malfunction"]),
        ("4,4", "ready", ["stuck"]),
        ("5,3", "ready", ["dropped-item"]),
        ("5,4", "ready", ["prone"]),
        ("6,2", "ready", ["restrained"]),
        ("6,3", "ready", ["blinded"]),
        ("6,5", "ready", ["other-target"]),
    ],
)
def test_the_complication_table(table, dice, state, conditions):
    table.do(f"{FUMBLE},{dice}")
    assert (table.weapon("Ada", "gun")[0], table["Ada"]["conditions"]) == (state, conditions)


def test_the_gms_pick_counts_only_on_a_wrath_one(table):
    table.do("shoot Ada Cy gun 15 complication=jam dice=2,1,1,1")
    assert table.weapon("Ada", "gun") == ("ready", 0)


def test_clearing_a_jam_is_a_combat_action_and_leaves_an_emptied_weapon_empty(table):
    table.do(f"{FUMBLE},2,2,2 full-auto complication=jam\nstart first=crew")
    assert "clear it first" in table.forbidden("reload Ada gun")
    table.do("clear Ada")
    assert (table.weapon("Ada", "gun"), table["Ada"]["actions"]["combat"]) == (("empty", 1), 0)
    table.do(f"finish\nreload Ada\n{FUMBLE} complication=jam\nclear Ada gun")
    assert table.weapon("Ada", "gun") == ("ready", 0)
    table.forbidden("clear Ada gun")


def test_reliable_ignores_one_complication_in_each_battle(table):
    fumble = "shoot Ada Cy needle 15 force dice=1,2,2,2"
    table.do(f"{fumble}\nstart first=crew\n{fumble}\n{fumble},1,1")
    assert table.weapon("Ada", "needle")[0] == "empty"


def test_only_weapons_that_are_reloaded_run_empty(table):
    table.do("shoot Ada Cy dart 4 dice=1,2,2,2,1,1\nshoot Ada - mortar 15 dice=1,2,2,2,1,1,1,1")
    table.do("fight Ada Cy dice=1,2,2,1,1")
    assert [table.weapon("Ada", name)[0] for name in ("dart", "maul", "mortar")] == ["ready", "ready", "empty"]
    assert table["Ada"]["ammo"] == 2


def test_a_reload_can_choose_an_ammo_type_which_shows_and_counts(table):
    table.refused("reload Ada gun type=barbed")
    table.do("reload Ada ripper type=barbed\nshoot Ada Cy ripper 15 dice=4,4,2,2,3,1")
    assert (table["Cy"]["damage"], table["Ada"]["ammo"]) == (6, 2)
    table.do("set Ada ripper.state=empty\nreload Ada")
    view, ada = table.referee.view(), table.referee.state.fighters[table.id_of("Ada")]
    assert view.game.weapon_badge(view, ada, ada.weapon("ripper")) == "Barbed"


def test_the_screen_asks_for_an_ammo_type_only_where_there_is_a_choice(table):
    table.do("load Ada ripper barbed\nset Ada ripper.state=empty gun.state=empty")
    assert table.asked("reload Ada gun") == []
    (ask,) = table.asked("reload Ada", ["standard"])
    assert (ask.suggested, table["Ada"]["ammo"]) == (("barbed",), 1)


@pytest.mark.parametrize(
    ("house", "fault"),
    [
        ("[weapons.odd]\ndamage = 1\nrange = [1, 2, 3]", "weapons.odd.salvo"),
        ("[weapons.odd]\ndamage = 1\nsalvo = 1", "weapons.odd.range"),
        ("[weapons.odd]\ndamage = 1\nsalvo = 1\nrange = [3, 2, 1]", "must rise"),
        ("[weapons.odd]\ndamage = 1\nap = 1", "weapons.odd.ap"),
        ('[weapons.odd]\ndamage = 1\ntraits = ["Blast"]', "needs a rating"),
        ('[complications.jam]\nroll = "31-32"', "no row covers 33"),
        ('[criticals.maul]\nwounds = "d3-2"', "criticals.maul.wounds"),
        ('[criticals.maul]\nwounds = "d6!"', "criticals.maul.wounds"),
        ('[ammo_types.odd]\nfits = ["lasgnu"]', "lasgun"),
        ("[numbers]\nicons = [0, 0, 0, 1, 1, 0]", "numbers.icons"),
    ],
)
def test_a_faulty_house_rule_is_named(players, house, fault):
    with pytest.raises(InputError, match=fault):
        players("wrath-and-glory", house)


def test_ammo_is_offered_to_friends_and_can_be_given_to_anyone(table):
    (whom,) = table.asked("give Cy", ['"Di"'])
    assert [choice.label for choice in whom.choices] == ["Di (cult)", "Rats (cult)"]
    table.do("give Cy Ada 2")
    assert (table["Cy"]["ammo"], table["Ada"]["ammo"]) == (0, 5)


def test_only_weapons_with_a_choice_of_ammo_are_offered_for_loading(table):
    table.do("equip Ada boltgun")
    weapon, _ = table.asked("load Ada", ['"ripper"'], ["barbed"])
    assert [choice.label for choice in weapon.choices] == ["Ripper", "Boltgun"]
