from fractions import Fraction

from companion.commands.suggestions import Suggestions


def due(table, name):
    found = Suggestions(table.referee.view()).by_fighter.get(table.id_of(name), [])
    return [(each.name, dict(each.words)) for each in found]


def test_a_charge_is_offered_and_covers_the_next_weapon_and_the_strike_back_is_not_forgotten(duel):
    table = duel("grimdark-future", 'range = "melee"', them='weapons = ["blade"]')
    table.do("equip Us blade\nstart first=a")
    assert due(table, "Us") == [("charge", {"charging": ""}), ("move", {}), ("rush", {})]
    table.do("fight Us Them gun charging dice=1")
    assert due(table, "Us") == [("fight", {"charging": "", "weapon": "blade"})]
    assert due(table, "Them") == [("fight", {})]
    assert Suggestions(table.referee.view()).skipped() == "fight: Them (strikes back)"


def test_cover_stays_for_the_next_weapon_and_no_move_follows_the_shots(duel):
    table = duel("grimdark-future", "range = 24")
    table.do("add Far side=b\nequip Us rifle\nequip Us carbine\nstart first=a\nshoot Us Them gun 5 cover dice=1")
    assert due(table, "Us") == [("shoot", {"cover": "", "weapon": "rifle"})]
    table.do("shoot Us Them rifle 5 cover dice=6,1")
    assert due(table, "Us") == [("shoot", {"weapon": "carbine"})]  # the target that was in cover has gone
    table.do("shoot Us Far carbine 5 dice=1,1")
    view = table.referee.view()
    assert Suggestions(view).possible_commands(view.state.fighters[table.id_of("Us")]) == []


def test_last_rounds_move_does_not_spoil_the_odds(duel):
    table = duel("grimdark-future", 'range = 24, traits = ["Indirect"]')
    table.do("start first=a\nmove Us")
    assert table.odds("Us Them gun 5")["hit"] == Fraction(2, 6)
    table.do("next\nactivate Them\nnext")
    assert table.odds("Us Them gun 5")["hit"] == Fraction(3, 6)


def test_one_command_point_buys_overwatch_with_every_weapon(duel):
    table = duel("forty-k", "range = 24")
    table.do("equip Us sidearm\nstart first=b\nnext\nshoot Us Them gun 5 overwatch dice=1")
    assert due(table, "Us") == [("shoot", {"overwatch": "", "weapon": "sidearm"})]
    table.do("shoot Us Them sidearm 5 overwatch dice=1\nnext\nnext")
    assert "costs 1 cp" in table.forbidden("shoot Us Them gun 5 overwatch")


def test_a_unit_whose_charge_reached_is_due_to_fight(duel):
    table = duel("forty-k", 'range = "melee"')
    table.do("start first=a\nnext\nnext\nnext\ncharge Us dice=3,4\nnext")
    assert due(table, "Us") == [("fight", {})]
    table.do("unmark Us charged")
    assert due(table, "Us") == []
