import pytest

from companion.asks import Pick


def test_three_warbands_play_five_phases_each(table):
    table.do("start first=cult")
    seen = []
    for _ in range(16):
        seen.append((table.turn["round"], table.turn["side"], table.turn["phase"]))
        table.do("next")
    phases = ["recovery", "charge", "movement", "shooting", "combat"]
    first_round = [(1, side, phase) for side in ("cult", "beasts", "watch") for phase in phases]
    assert seen == [*first_round, (2, "cult", "recovery")]


def test_recovery_lifts_its_own_warband_one_step(table):
    table.do("mark Anna knocked-down\nmark Bert stunned\nmark Crow stunned\nstart first=watch")
    assert [table[name]["conditions"] for name in ("Anna", "Bert", "Crow")] == [[], ["knocked-down"], ["stunned"]]


def test_standing_up_is_no_move_but_limits_the_turn(table):
    table.do("setting finer_limits=true\nmark Anna knocked-down\nstart first=watch\nnext")
    assert "stood up" in table.forbidden("charge Anna Crow")
    table.do("next")
    table.forbidden("move Anna 3.5")
    table.do("next")
    assert table.hits("shoot Anna Dreg dice=6,8") == 1


def test_a_turns_moves_add_up_to_movement_and_are_forgotten_next_turn(table):
    table.do("start first=watch\nnext movement\nmove Anna 3")
    assert "can move" not in table.log("move Anna 2")
    assert 'can move 5" in a turn, and that makes 5.5"' in table.log("move Anna 0.5")
    table.do("next\nnext shooting\nnext shooting\nnext shooting")
    assert table.hits("shoot Anna Dreg dice=6,8") == 1


def test_a_charge_engages_and_belongs_in_its_phase(table):
    table.do("start first=watch")
    table.forbidden("charge Anna Crow")
    table.do("next\ncharge Anna Crow")
    assert table["Crow"]["engaged"] == ["Anna"]
    table.forbidden("charge Anna Esk")
    table.do("next")
    assert "charge was its move" in table.forbidden("move Anna 1")


@pytest.mark.parametrize(
    ("setup", "line", "limit"),
    [
        ("show", "move Anna 10", "can move 5"),
        ("mark Anna knocked-down\nstart first=watch\nnext movement", "move Anna 5", "after standing up"),
        ("engage Anna Crow", "move Anna 1", "close combat"),
        ("mark Crow hidden", "charge Anna Crow", "hidden"),
        ("mark Crow hidden", "shoot Anna Crow dice=1", "hidden"),
        ("set Anna traits=quick-shot", "shoot Anna Crow crossbow quick dice=1,1", "too slow"),
        ("set Anna traits=quick-shot", "shoot Anna Crow pistol quick dice=1,1", "two of them"),
    ],
)
def test_a_finer_limit_is_a_note_until_its_setting_refuses(table, setup, line, limit):
    table.do(setup)
    assert limit in table.log(line)
    table.do("undo\nsetting finer_limits=true")
    assert limit in table.forbidden(line)


def test_a_failed_charge_costs_the_move_and_the_shot(table):
    table.do("start first=watch\nnext")
    (ask,) = table.asked("charge Anna Crow", ["x"])
    assert isinstance(ask, Pick)
    table.do("charge Bert Crow failed\nnext")
    assert table["Crow"]["engaged"] == []
    table.forbidden("move Bert 1")
    table.do("next")
    assert "failed a charge" in table.forbidden("shoot Anna Crow dart")


@pytest.mark.parametrize(
    ("words", "passed"),
    [("i dice=8", True), ("ld dice=8", False), ("ld mod=20 dice=1", False), ("ld mod=-9 dice=12", True)],
)
def test_the_ordinary_test(table, words, passed):
    assert table.result(f"test Anna {words}")["passed"] is passed


@pytest.fixture
def field(players):
    table = players("coreheim")
    table.do("add Chief side=north ld=8 traits=leader\nadd Wise side=north ld=5\nadd N side=north ld=10 count=6")
    table.do("add S side=south count=4\nadd W side=west count=4")
    return table


def routed(table):
    return table.referee.state.turn.withdrawn


def put_out(table, *names):
    table.do("\n".join(f"set {name} out=true" for name in names))


def test_four_out_calls_for_the_leaders_test_and_three_do_not(field):
    put_out(field, "N-1", "N-2", "N-3")
    field.do("start first=north\nundo")
    put_out(field, "N-4")
    field.do("start first=north dice=8")
    assert routed(field) == []
    field.do("undo\nstart first=north dice=7")
    assert routed(field) == ["north"]


def test_three_left_calls_for_a_test_without_any_out(field):
    field.do("bench S-1\nstart first=south dice=7")
    assert routed(field) == ["south"]


def test_the_best_standing_warrior_tests_before_the_leader_gets_up(field):
    put_out(field, "N-1", "N-2", "N-3", "N-4")
    field.do("mark Chief knocked-down\nstart first=north dice=5")
    assert (routed(field), field["Chief"]["conditions"]) == ([], [])


def test_a_warband_with_nobody_standing_routs_without_a_roll(field):
    put_out(field, "S-1", "S-2", "S-3")
    field.do("mark S-4 knocked-down\nstart first=south")
    assert routed(field) == ["south"]


def test_a_routed_warband_takes_no_further_part(field):
    field.do("bench S-1\nengage S-2 Chief\nequip Chief bow\nstart first=south dice=1\nnext")
    assert (field.turn["side"], field.turn["phase"], field["Chief"]["engaged"]) == ("west", "recovery", [])
    field.do("next shooting\nnext shooting")
    assert "fled" in field.forbidden("shoot Chief S-2")
    field.do("next recovery")
    assert field.turn["side"] == "west"


def test_the_last_warband_on_the_field_does_not_test(field):
    field.do("start first=north")
    put_out(field, "S-1", "S-2", "S-3", "S-4", "W-1")
    field.do("adjust withdrawn=north\nnext recovery")
    assert (field.turn["side"], routed(field)) == ("west", ["north"])


def test_a_warband_may_flee_in_its_recovery_with_three_out(field):
    field.forbidden("rout Chief")
    field.do("start first=north")
    put_out(field, "N-1", "N-2")
    field.forbidden("rout Chief")
    put_out(field, "N-3")
    field.do("next")
    field.forbidden("rout Chief")
    field.do("undo\nrout Chief")
    assert routed(field) == ["north"]
