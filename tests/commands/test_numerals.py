import pytest

from companion.numerals import read_quantity


@pytest.mark.parametrize(
    ("text", "amount"),
    [("7,5", 7.5), ("7 1/2", 7.5), ("7½", 7.5), ("3/4", 0.75), (",5", 0.5), ("−1", -1), ("– 2", -2), ("１４ YD", 14)],
)
def test_a_number_is_read_as_people_write_it(text, amount):
    assert read_quantity(text, "yd") == (amount, "")


@pytest.mark.parametrize("text", ["", "7 5", "71/2", "7 3/2", "1,000", "1.000", "7²", "nan", "1_0", "7.5½", "7x"])
def test_what_is_doubtful_is_no_number(text):
    assert read_quantity(text, "yd") is None


@pytest.mark.parametrize("typed", ["7,5", "7 1/2", "7½", "7 ½ yd", "dist=7 1/2", "7,5yd", "7.5 yards"])
def test_a_command_takes_the_same_distances(table, typed):
    assert table.log(f"odds Ada Cy burp {typed}") == table.log("odds Ada Cy burp 7.5")


def test_a_script_is_told_of_another_games_unit(table):
    assert "not inches. It counts as 14 yd" in table.log('odds Ada Cy burp 14"')
    assert "not centimetres" in table.refused("odds Ada Cy burp 14cm")
    assert "2 distances" in table.refused("odds Ada Cy burp 10,14")


@pytest.mark.parametrize("line", ["weapon bow range=6{}", "set Ada m=6{}", "add Di side=red m=6{}"])
def test_another_games_unit_is_noted_in_a_stat_too(players, line):
    table = players("coreheim")
    table.do("add Ada side=red")
    assert 'not metres. It counts as 6"' in table.log(line.format("m"))
    table.do("undo")
    assert "It counts as" not in table.log(line.format("in"))


def test_a_typographic_minus_is_a_minus(table):
    assert table.log("odds Ada Cy burp 5 mod=−1") == table.log("odds Ada Cy burp 5 mod=-1")


@pytest.mark.parametrize("quoted", ["„Old Tom“", "„Old Tom”", "«Old Tom»", "« Old Tom »", "»Old Tom«", "”Old Tom”"])
def test_any_languages_quotes_hold_a_name(table, quoted):
    table.do(f"add {quoted} side={quoted}\ndamage {quoted} 1")
    assert (table["Old Tom"]["damage"], table["Old Tom"]["side"]) == (1, "Old Tom")


def test_such_quotes_inside_a_name_are_letters(table):
    table.do('add "Jan «Wolf» Kos" side=Jan«Wolf»')
    assert table["Jan «Wolf» Kos"]["side"] == "Jan«Wolf»"
