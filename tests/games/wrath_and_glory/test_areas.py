def wounds(table, *names):
    return [table[name]["damage"] for name in names]


def test_a_blast_needs_three_icons_whatever_the_defence_and_cover(table):
    table.do("set Cy defence=9")
    assert table.result("shoot Ada Cy bomb 8 full-cover dice=4,4,4,2,4") == {"hits": 1, "scatter": [0]}
    assert table.result("shoot Ada Cy bomb 8 dice=4,4,2,2,6,5") == {"hits": 0, "scatter": [10]}
    assert (wounds(table, "Cy"), table["Ada"]["ammo"]) == ([3], 1)
    assert "Strength x 4" in table.forbidden("shoot Ada Cy bomb 8.5")


def test_range_and_the_shooters_wounds_count_for_a_launched_blast(table):
    assert table.hits("shoot Ada - mortar 10 dice=2,2,4,4,4") == 1
    assert table.hits("shoot Ada - mortar 21 dice=4,4,4,4,1,1") == 0
    assert table.result("shoot Ada Cy mortar 31") == {"hits": 0}
    table.do("damage Ada 1")
    assert table.hits("shoot Ada - mortar 15 dice=4,4,4,2,1,1") == 0
    assert table["Ada"]["ammo"] == 3


def test_a_scattered_blast_hits_whoever_is_under_it_and_is_never_critical(table):
    log = table.log("shoot Ada Cy bomb 4 caught=Ada,Bo dice=6,2,2,2,5,1,4")
    assert "scatters 2 m long and right" in log
    assert wounds(table, "Ada", "Bo", "Cy") == [3, 3, 0]


def test_one_critical_reaches_everyone_under_a_blast_and_nothing_is_shifted(table):
    table.do("set Di resilience=20\nshoot Ada - bomb 4 caught=Cy,Di,Bo dice=6,6,6,6,1,1,1,2")
    assert wounds(table, "Cy", "Di", "Bo") == [4, 1, 4]
    assert (table["Bo"]["conditions"], table["Di"]["conditions"]) == (["staggered"], [])


def test_a_blast_strikes_half_its_rating_rounded_up_in_a_mob(table):
    assert table.hits("shoot Ada Rats bomb 4 dice=4,6,6,6,1") == 3
    assert table["Rats"]["models"] == 6


def test_a_blast_into_a_melee_can_land_on_someone_else(table):
    table.do("engage Cy Bo\nshoot Ada Cy bomb 4 dice=1,4,4,4,1")
    assert wounds(table, "Bo", "Cy") == [2, 0]


def test_a_dodge_raises_resilience_and_costs_the_next_turn(table):
    table.do("start first=crew\nshoot Ada Cy bomb 4 caught=Cy,Di dodge=Cy,Bo dice=4,4,4,2,4,2,6\nnext")
    assert (wounds(table, "Cy", "Di"), table["Bo"]["conditions"]) == ([2, 4], [])
    assert "Full Defence" in table.forbidden("shoot Cy Ada gun 15")
    table.do("activate Cy")
    table.forbidden("move Cy")
    table.do("next\nnext\nnext\nnext\nnext")
    assert (table.turn["round"], table.hits("shoot Cy Ada gun 15 dice=2,2,2,2")) == (2, 0)


def test_blast_six_is_dodged_only_by_force_and_a_bullet_is_not_dodged(table):
    table.forbidden("shoot Ada Cy gun 15 dodge=Cy")
    assert "too big" in table.forbidden("shoot Ada Cy mortar 15 dodge=Cy")
    table.do("shoot Ada Cy mortar 15 dodge=Cy force dice=4,4,4,2,1,1,1")
    assert wounds(table, "Cy") == [1]


def test_a_flamer_also_hits_those_in_line_and_they_burn_as_their_turn_starts(table):
    table.do("start first=crew\nshoot Ada Cy torch 5 caught=Di,Rats dodge=Di dice=4,4,2,2,6,6,4\nnext")
    assert (wounds(table, "Cy", "Di"), table["Rats"]["models"]) == ([2, 0], 8)
    table.do("activate Cy dice=3\nnext\nnext\nactivate Rats dice=2")
    assert (wounds(table, "Cy"), table["Rats"]["models"]) == ([5], 6)
    assert "on-fire" in table["Di"]["conditions"]


def test_a_flamer_that_misses_burns_nobody(table):
    table.do("shoot Ada Cy torch 5 caught=Di dice=4,2,2,2")
    assert (table["Cy"]["conditions"], table["Di"]["conditions"]) == ([], [])


def test_outside_a_battle_a_tick_burns(table):
    table.do("mark Cy on-fire\ndamage Cy 8\ntick Cy dice=2")
    assert table["Cy"]["out"]


def test_the_screen_asks_who_is_caught_and_who_dodges_only_where_it_can_matter(table):
    cy = table.id_of("Cy")
    under, dodging = table.asked("shoot Ada Cy bomb 4 dice=4,4,4,2,6,6,1", [cy], [cy])
    assert (under.suggested, [choice.key for choice in dodging.choices]) == ((cy,), [cy])
    (under,) = table.asked("shoot Ada Cy mortar 15 determination=no dice=2,2,2,2,1,3,1", [cy])
    assert ("scatters 6 m short" in under.prompt, under.suggested) == (True, ())


def test_a_dodge_outside_a_battle_costs_no_turn_of_the_next(table):
    table.do("shoot Ada Cy bomb 4 dodge=Cy dice=4,4,4,2,1,1,1\nstart first=cult\nactivate Cy")
    assert (wounds(table, "Cy"), table["Cy"]["actions"]) == ([1], {"combat": 1, "movement": 1, "simple": 1})
