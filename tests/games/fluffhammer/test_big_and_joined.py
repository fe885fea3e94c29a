"""Vehicles and monsters with several weapons, characters in units, the charge roll, and weapons of one use."""

from companion.referee.faces import GivenFaces


def due(table):
    view = table.referee.view()
    return [(each.fighter.name, each.command, each.target and each.target.name) for each in view.game.due(view)]


def test_a_vehicle_fires_every_weapon_and_a_monster_two(table):
    table.do("equip Wagon rifle\nequip Wagon rifle\nequip Wagon repeater\nset Ash traits=monster")
    table.do("start first=south\nnext shooting")
    for weapon in ("rifle", "rifle-2", "repeater"):
        assert ("Wagon", "shoot", None) in due(table)
        table.do(f"shoot Wagon Patrol {weapon} result=0")
        assert "already fired" in table.forbidden(f"shoot Wagon Patrol {weapon} 9")
    assert ("Wagon", "shoot", None) not in due(table)
    table.do("next shooting\nshoot Ash Mob rifle 9 dice=1\nshoot Ash Mob repeater 9 dice=1,1,1")
    assert "a monster fires 2 weapons" in table.forbidden("shoot Ash Mob torch")


def test_a_weapon_of_one_use_lasts_until_every_carrier_has_fired_it(table):
    table.do("weapon rifle traits=one-use\nstart first=north\nnext shooting\nshoot Patrol Mob rifle 9 firing=1 dice=1")
    assert table.weapon("Patrol", "rifle")[0] == "ready"
    table.do("next shooting\nnext shooting")
    assert "Only 3 models" in table.forbidden("shoot Patrol Mob rifle 9 firing=4")
    table.do("shoot Patrol Mob rifle 9 dice=1,1,1")
    assert table.weapon("Patrol", "rifle")[0] == "spent"
    table.do("finish\nshoot Patrol Mob rifle 9 dice=1,1,1,1")


def test_a_unit_that_has_begun_to_fire_is_offered_its_template_last(table):
    def offered():
        view = table.referee.view()
        return next(each.words for each in view.game.due(view) if each.fighter.name == "Patrol")

    table.do("start first=north\nbrace Patrol\nnext shooting\nshoot Patrol Mob rifle 9 result=0")
    assert offered() == {"weapon": '"cannon"'}
    table.do("shoot Patrol Mob cannon 9 result=0")
    assert offered() == {}


def test_a_character_moves_shoots_and_charges_with_its_unit(table):
    table.do("join Ash Patrol\nstart first=north")
    assert due(table) == [("Patrol", "move", None)]
    table.do("move Ash")
    assert "can't both move and brace" in table.forbidden("brace Patrol")
    table.do("next shooting\nshoot Patrol Ogres rifle result=0")
    assert due(table) == [("Patrol", "shoot", None), ("Ash", "shoot", "Ogres")]
    table.do("shoot Ash Ogres rifle single result=0\nnext assault")
    assert "Ash fired Single" in table.forbidden("charge Patrol Ogres")
    table.do("charge Patrol Ogres force")
    assert (table["Ash"]["engaged"], due(table)[-1]) == (["Ogres"], ("Ogres", "fight", "Patrol"))
    table.do("disengage Patrol")
    assert table["Ogres"]["engaged"] == []


def test_a_character_is_hit_last_and_takes_only_the_spare_wounds(table):
    table.do("set Ash health=4 t=5\nset Patrol models=1 health=2\njoin Ash Patrol")
    table.do("equip Mob lobber\nweapon lobber strength=9")
    assert "hit last" in table.forbidden("shoot Mob Ash rifle 9")
    assert "hit last" in table.forbidden("fight Mob Ash")
    table.do("shoot Mob Patrol lobber result=3")
    assert (table["Patrol"]["out"], table["Ash"]["damage"]) == (True, 2)
    table.do("shoot Mob Ash rifle result=1")


def test_a_character_takes_the_spare_wounds_on_its_own_save_and_toughness(table):
    table.do("set Ash health=3 t=4 armour=5\nset Patrol models=2\njoin Ash Patrol\nequip Ogres cannon")
    table.do('weapon cannon modes="burst 2" pen=0')
    # Five wounds on the unit's Toughness 3: two for models with no save, and three against the character's 2+.
    table.do("shoot Ogres Patrol cannon 9 dice=4,4,4,4,4,1,2,2,2,2,2,1,2,6")
    assert (table["Patrol"]["out"], table["Ash"]["damage"]) == (True, 1)
    table.do("undo\nset Ash t=3\nshoot Ogres Patrol cannon 9 result=3")
    assert table["Ash"]["out"]


def test_every_melee_weapon_reaches_a_character_and_marks_only_for_itself(table):
    table.do("trait venom on=damage mark=pinned\ntrait barbs on=hit mark=falling-back")
    table.do(
        "weapon maul traits=barbs\nweapon knife traits=venom\nadd Pair side=south models=2 a=1 weapons=maul*1,knife*1"
    )
    table.do("set Ash health=3\nset Patrol models=1\njoin Ash Patrol\nfight Pair Patrol maul dice=6,6,6,6")
    assert (table["Patrol"]["out"], table["Ash"]["damage"], table["Ash"]["conditions"]) == (True, 1, ["pinned"])


def test_running_and_bracing_are_offered_only_where_they_are_allowed(table):
    def offered(name, command):
        view = table.referee.view()
        return view.game.is_worth_offering(view, next(f for f in view.state.in_play() if f.name == name), command)

    table.do("join Ash Patrol\nstart first=north")
    assert offered("Patrol", "brace")
    table.do("move Ash")
    assert not offered("Patrol", "brace")
    table.do("next shooting")
    assert offered("Ash", "run")
    table.do("shoot Patrol Mob rifle 9 result=0")
    assert not offered("Ash", "run")
    assert ("Ash", "shoot", "Mob") in due(table)


def test_a_character_counts_among_the_models_under_a_marker(table):
    table.do("set Ash health=3\nset Patrol models=1\njoin Ash Patrol\nequip Mob torch*1")
    assert "2 models" in table.forbidden("shoot Mob Patrol torch caught=Patrol:3")
    table.do("shoot Mob Patrol torch caught=Patrol:2 dice=6,6")
    assert (table["Patrol"]["out"], table["Ash"]["damage"]) == (True, 1)


def test_joining_and_leaving_refuse_what_makes_no_sense(table):
    assert "another side" in table.refused("join Ash Mob")
    assert "Only a character" in table.forbidden("join Ogres Mob")
    assert "hasn't joined" in table.refused("leave Ash")
    table.do("join Ash Patrol")
    assert "must leave" in table.refused("join Patrol Ash")
    table.do("leave Ash\nshoot Mob Ash rifle result=0")


def test_the_screen_offers_the_charge_roll_and_a_script_rolls_nothing(table):
    *_, within = table.asked("charge Patrol Mob", ["roll"], GivenFaces([2, 3]), ["no"], dice="table")
    assert (within.prompt, table["Patrol"]["engaged"]) == ('Does 5" reach Mob?', [])
    assert table.do("charge Patrol Mob").rolls == []
    assert table["Patrol"]["engaged"] == ["Mob"]
