import csv
import io
from pathlib import Path

import msgspec
import pytest

from companion import paths
from companion.engine.syntax import quote
from companion.games import game_ids

NAMES = [
    "=1+1",
    "+x",
    "-",
    "@home",
    "'=quoted",
    "a;=b",
    'Al "Ace", Jr',
    "'Tis",
    "影の狼",
    "Total",
    "name",
    "<b>",
    "none",
]


def fighters(table):
    return [msgspec.structs.replace(fighter, id="") for fighter in table.referee.state.fighters.values()]


def exported(table, words=""):
    return Path(table.result(f"export {words}")["path"])


@pytest.mark.parametrize("game", game_ids())
def test_every_profile_of_every_game_imports_back_the_same(players, game):
    first, second = players(game, seed=1), players(game, seed=1)
    for profile in first.referee.view().rules.profiles:
        first.do(f'add "A {profile}" side=Red profile={profile}')
    second.do(f'import "{exported(first)}"')
    assert fighters(second) == fighters(first) != []


def test_what_lasts_on_a_fighter_imports_back_the_same(table, players):
    table.do("""add Vex side=Red profile=seer weapons=- traits=-
        add Squad side=Blue models=5 ammo=3 weapons=carbine*4,flamer*1,pistol,pistol traits="Fear (2)"
        set Vex damage=2 shock=1 kit="rope, long","=cmd","none","a (b"
        mark Vex limp lasting rounds=2
        set Squad models=3
        bench Squad""")
    other = players("flesh-wound")
    assert other.result(f'import "{exported(table)}"')["problems"] == []
    assert fighters(other) == fighters(table)


def test_no_text_becomes_a_formula_and_all_of_it_comes_back(table, players):
    for name in NAMES:
        table.do(f"add {quote(name)} side={quote(name)}")
    path, other = exported(table), players("flesh-wound")
    for delimiter in ",;":
        rows = csv.reader(io.StringIO(path.read_text(encoding="utf-8-sig")), delimiter=delimiter)
        assert [cell for row in rows for cell in row if cell.startswith(tuple("=+-@"))] == []
    other.do(f'import "{path}"')
    assert [(fighter.name, fighter.side) for fighter in fighters(other)] == [(name, name) for name in NAMES]


def test_experience_comes_back_even_where_it_is_less_than_a_recruit_starts_with(players):
    table, by_sheet, by_warband = (players("coreheim", seed=1) for _ in range(3))
    starting = table.referee.view().rules.experience.starting
    veteran = max(starting, key=starting.get)
    table.do(f"add A side=Red profile={veteran} count=2\nset A-1 xp=0\nset A-2 xp=33\nsave-warband Red")
    by_sheet.do(f'import "{exported(table)}"')
    by_warband.do("recruit Red")
    assert fighters(by_sheet) == fighters(by_warband) == fighters(table)


def test_a_negative_stat_stays_a_number(players):
    table = players("farewell-to-arms", seed=1)
    table.do("add Weakling side=Red strength=-2")
    (row,) = csv.DictReader(io.StringIO(exported(table).read_text(encoding="utf-8-sig")))
    assert row["strength"] == "-2"


def test_one_side_goes_to_the_exports_folder_under_a_safe_name(table):
    table.do('add Vex side="../Red"\nadd Grim side=Blue')
    reply = table.do('export side="../Red"')
    path = paths.exports_folder() / f"{table.name}-red.csv"
    assert f"Written to {path}" in reply.lines()
    assert not reply.saved
    assert [row[0] for row in csv.reader(io.StringIO(path.read_text(encoding="utf-8-sig")))] == ["name", "Vex"]


def test_exporting_again_destroys_nothing(table, tmp_path):
    table.do("add Vex side=Red")
    first = exported(table)
    table.do("add Grim side=Blue")
    assert exported(table) != first
    assert b"Grim" not in first.read_bytes()
    (tmp_path / "mine.csv").write_text("precious")
    assert "mine.csv.bak" in table.log(f'export "{tmp_path / "mine"}"')
    assert (tmp_path / "mine.csv.bak").read_text() == "precious"
    assert b"Grim" in (tmp_path / "mine.csv").read_bytes()


def test_a_failed_write_names_the_file_and_the_way_out(table, tmp_path):
    assert "no fighters" in table.refused("export")
    table.do("add Vex side=Red")
    message = table.refused(f'export "{tmp_path}/nowhere/a.csv"', "io")
    assert str(tmp_path / "nowhere" / "a.csv") in message
    assert "Make that folder" in message
