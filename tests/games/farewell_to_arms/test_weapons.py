import pytest


def test_all_firearms_share_one_pool_and_thrown_weapons_need_none(table):
    table.do("set Ana ammo=2\nshoot Ana Gnaw pepperbox dice=2")
    assert "last Ammo" in table.log("shoot Ana Gnaw musket dice=2")
    assert "no Ammo" in table.forbidden("shoot Ana Gnaw glass")
    table.do("shoot Ana Gnaw pitch dice=2\nshoot Ana Gnaw glass force dice=2")
    assert table["Ana"]["ammo"] == 0


def test_firing_in_melee_is_harder_and_leaves_the_gun_empty_until_it_ends(table):
    table.do("engage Ana Rot")
    assert table.hits("shoot Ana Gnaw pepperbox dice=11") == 0
    assert table.hits("shoot Ana Gnaw musket dice=12,1") == 1
    assert "empty" in table.forbidden("shoot Ana Gnaw pepperbox")
    assert "melee" in table.forbidden("reload Ana pepperbox")
    table.do("damage Rot 30")
    assert table.weapon("Ana", "pepperbox") == table.weapon("Ana", "musket") == ("ready", 0)


def test_a_thrown_weapon_takes_no_penalty_in_melee(table):
    table.do("engage Ana Gnaw")
    assert table.hits("shoot Ana Gnaw pitch dice=10,1") == 1
    assert table.weapon("Ana", "pitch")[0] == "ready"


def test_clearing_a_jam_in_melee_does_not_load_the_gun(table):
    table.do("engage Ana Gnaw\nshoot Ana Gnaw dice=1,2\nclear Ana")
    assert table.weapon("Ana", "pepperbox")[0] == "empty"


def test_clearing_a_jam_takes_the_action(table):
    table.do("start first=line\nshoot Ana Gnaw dice=1,2")
    table.forbidden("clear Ana")
    table.do("next\nnext")
    table.forbidden("reload Ana pepperbox")
    table.do("clear Ana")
    assert "no action" in table.forbidden("shoot Ana Gnaw pepperbox")


def test_a_broken_weapon_mends_only_when_the_battle_ends(table):
    table.do("start first=line\nshoot Ana Gnaw dice=1,3\nnext\nnext")
    table.forbidden("clear Ana pepperbox")
    table.forbidden("shoot Ana Gnaw pepperbox")
    table.do("finish")
    assert table.weapon("Ana", "pepperbox")[0] == "ready"


def test_the_first_weapon_starts_in_hand_and_leaving_two_handed_takes_the_action(table):
    table.do("start first=line")
    assert "Two-Handed" in table.forbidden("shoot Bram Gnaw pepperbox")
    table.do("wield Bram pepperbox")
    table.forbidden("shoot Bram Gnaw")
    table.do("next\nnext")
    assert "Pepperbox" in table.log("shoot Bram Gnaw dice=2")


@pytest.mark.parametrize(("weapon", "left"), [("glass", 0), ("buckler", 0), ("pitch", 1), ("spade", 1), ("musket", 1)])
def test_only_a_firearm_sidearm_or_shield_is_slow_to_draw(table, weapon, left):
    table.do(f"wield Ana musket\nstart first=line\nwield Ana {weapon}")
    assert table["Ana"]["actions"] == {"action": left}


def test_attacking_makes_a_free_change(table):
    table.do("start first=line\nshoot Ana Gnaw musket dice=2\nnext\nnext")
    table.forbidden("shoot Ana Gnaw pepperbox")
    table.do("finish\nshoot Ana Gnaw pepperbox dice=2")


def test_a_setting_makes_melee_weapons_slow_to_draw(table):
    table.do('setting slow_to_draw="firearm, melee"\nwield Ana musket\nstart first=line')
    table.forbidden("fight Ana Gnaw spade")


def test_the_later_aim_replaces_the_earlier_and_serves_one_shot(table):
    table.do("aim Ana damage\naim Ana hit\nshoot Ana Gnaw dice=8,3")
    assert table["Gnaw"]["damage"] == 3
    assert table.hits("shoot Ana Gnaw dice=9") == 0


def test_aiming_takes_the_action_and_waits_for_the_next_shot(table):
    table.do("aim Bram hit\nstart first=line\naim Ana damage")
    table.forbidden("shoot Ana Gnaw")
    table.do("next\nnext\nnext\nnext\nshoot Ana Gnaw dice=10,3")
    assert table["Gnaw"]["damage"] == 5
    assert table.hits("shoot Bram Gnaw dice=8,1") == 1


def test_the_panel_shows_all_of_a_weapon(table):
    view = table.referee.view()
    ana = view.state.fighters[table.id_of("Ana")]
    doom = ana.weapon("doom")
    assert [str(column.cell(view, ana, doom)) for column in view.game.weapon_columns] == ["d12", "firearm"]
    assert view.game.weapon_notes(view, ana, doom) == [
        "Scoped, Blast (2), Impact (1), Heavy, Shock, Burn (2), Cursed (reminder)",
        "Crows gather.",
        "It hums.",
    ]
    assert view.game.weapon_badge(view, ana, ana.weapons[0]) == "in hand"


@pytest.mark.parametrize(
    ("keys", "fault"), [("damage=d6!", "no exact odds"), ("damage=50d12", "smaller"), ("traits=Blast", "rating")]
)
def test_a_weapon_that_could_not_be_resolved_is_refused(table, keys, fault):
    assert fault in table.refused(f"weapon oddity {keys}")
