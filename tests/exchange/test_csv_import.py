import io
import os
import zipfile
from random import Random

import pytest

from companion.engine.table import Table
from companion.errors import InputError
from companion.exchange.rosters.csv_import import read_csv
from companion.exchange.rosters.joining import add_to_roster
from companion.model.change import copy_of

PLAIN = 'name,bs,health,weapons\nZoë,6,7,"carbine, knife"\nOld Tom,4,9,pistol\n'
RIGHT = {"Zoë": (6, 7, ["carbine", "knife"]), "Old Tom": (4, 9, ["pistol"])}


def roster(table):
    fighters = table.shown["fighters"].items()
    return {name: (f["stats"]["bs"], f["stats"]["health"], list(f["weapons"])) for name, f in fighters}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_any_encoding_that_a_spreadsheet_saves_gives_the_same_fighters(table, sheet, encoding):
    file = sheet(PLAIN.replace("\n", "\r\n"), encoding=encoding)
    assert ("Read as Windows-1252" in table.log(f"import {file} side=Red")) == (encoding == "cp1252")
    assert roster(table) == RIGHT


@pytest.mark.parametrize(
    "text",
    [
        "name;bs;health;weapons\nZoë;6,0;7;carbine, knife\nOld Tom;4;9;pistol",
        "name\tbs\thealth\tweapons\nZoë\t6\t7\tcarbine; knife\nOld Tom\t4\t9\tpistol\n",
        "sep=|\nname|bs|health|weapons\nZoë|6|7|carbine + knife\nOld Tom|4|9|pistol\n",
        'Wargear , W ,Ballistic Skill, FIGHTER\n"Carbine\nKnife",7,6+,Zoë\n Pistol ,9",4+,Old Tom\n',
        "Mine; May, 2026,,,\n,,,\nName,BS,Hit Points,Weapons\n,,,\nZoë,6,7,carbine/knife\n\nOld Tom,4,9,pistol",
        ",name,bs,hp,weapon 1,weapon 2,,\n,Zoë,6,7,carbine,knife,,\n,Old Tom,4,9,pistol,-,,\n,Total,10,16,,,,\n",
        "name,bs,wounds,weapons\nHeroes\nZoë,6,7,carbine\n,,,knife\nname,bs,wounds,weapons\nOld Tom,4,9,pistol\n",
        "name,bs,health,weapons\nZoë,6,7,carbine,knife\nOld Tom,4,9,pistol\n",
        "| name | bs | hp | gun |\n|---|--:|--:|---|\n| Zoë |6E+00|7.0| carbine, knife |\n| Old Tom |4|9| pistol |",
    ],
)
def test_a_sheet_is_read_however_it_is_laid_out(table, sheet, text):
    table.do(f"import {sheet(text)} side=Red")
    assert roster(table) == RIGHT


def test_an_import_is_one_undo_step_and_lists_each_fighter(table, sheet):
    log = table.log(f"import {sheet(PLAIN)} side=Red")
    assert "2 fighters join Red" in log
    assert "Old Tom: BS 4" in log
    table.do("undo")
    assert roster(table) == {}


def test_a_taken_name_is_numbered_and_the_log_says_so(table, sheet):
    table.do("add zoë side=Blue")
    assert "Zoë is taken, so this one is Zoë-2" in table.log(f"import {sheet(PLAIN)} side=Red")
    assert table["Zoë-2"]["side"] == "Red"


def test_profiles_counts_and_sides_come_from_their_columns(table, sheet):
    file = sheet("Team,Name,Profile,Qty,BS\nRed,Rat,Trooper,2,\n,,seer,1,3\nBlue,Ghost,seer,0,\nBlue,Boss,captain,,\n")
    log = table.log(f"import {file}")
    sides = {name: fighter["side"] for name, fighter in table.shown["fighters"].items()}
    assert sides == {"Rat-1": "Red", "Rat-2": "Red", "Seer": "Red", "Boss": "Blue"}
    assert roster(table)["Seer"] == (3, 4, ["long-rifle", "knife"])
    assert "Line 3: the side is empty, so it is Red" in log
    assert "Line 4: Ghost is left out" in log


def test_a_named_side_takes_everyone_with_a_warning(table, sheet):
    file = sheet("name,side\nA,Red\nB,Blue\n")
    assert "The file lists Red and Blue, and all join Green" in table.log(f"import {file} side=Green")
    assert table["B"]["side"] == "Green"


def test_a_script_must_name_a_side_that_the_file_lacks_and_the_screen_asks(table, sheet):
    assert "side=SIDE" in table.refused(f"import {sheet(PLAIN)}")
    table.asked("import", sheet(PLAIN), "Red")
    assert table["Zoë"]["side"] == "Red"


@pytest.mark.parametrize("cell", ["2x Pistol", "pistol x2", "Pistol (2)", "2 pistols", "pistol*2", "pistol & pistol"])
def test_a_number_beside_a_weapon_gives_a_lone_fighter_copies(table, sheet, cell):
    file = sheet(f"name,weapons\nMora,{cell}\n")
    table.do(f"import {file} side=Red")
    assert list(table["Mora"]["weapons"]) == ["pistol", "pistol-2"]


def test_a_number_beside_a_weapon_counts_its_carriers_in_a_unit(table, sheet):
    file = sheet("name,models,weapons\nSquad,10,9x carbine; flamer*1\n")
    table.do(f"import {file} side=Red")
    assert {label: w["carriers"] for label, w in table["Squad"]["weapons"].items()} == {"carbine": 9, "flamer": 1}


def test_what_cannot_be_converted_is_listed(table, sheet):
    file = sheet("name,bs,helth,weapons,equipment\nVex,,7,carbin,rope and hook; knife\n")
    problems = "\n".join(table.result(f"import {file} side=Red")["problems"])
    assert 'The column "helth" is left out: did you mean "health"?' in problems
    assert 'Line 2: there is no weapon "carbin", so it is kept as kit: did you mean "Carbine"?' in problems
    assert "Line 2: BS is empty" in problems
    assert (table["Vex"]["kit"], list(table["Vex"]["weapons"])) == (["carbin", "rope and hook"], ["knife"])


def test_a_saving_roll_under_armour_that_is_no_roll_is_pointed_out(table, sheet):
    file = sheet("name,Sv\nVex,3+\nTom,-\n")
    assert '"3+" under Sv is read as Armour 3' in table.log(f"import {file} side=Red")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("name,bs\nA,5\nB,high\n", ["line 3", "bs", '"high"']),
        ("name,bs\nA,5\nB,5.5\n", ["line 3", "whole number"]),
        ("name;health\nA;1.000\n", ["line 2", '"1.000"', "1000"]),
        ("name,W,HP\nA,2,7\n", ["line 2", '"W" and "HP"', "rename"]),
        ("name,bs\nSmith, John,5\n", ["line 2", "double quotes"]),
        ("name,bs,weapons\nSmith, John,5,knife\n", ["line 2", "double quotes"]),
        ('name,bs\nA,5\n"B,6\nC,7\n', ["line 3", "never closed"]),
        ('name,bs,grit\n"B,6,1\nC,7",2\n', ["line 2", "close its quote"]),
        ("name,bs\nA,5\n,6\n", ["line 3", "no name"]),
        ("name,profile\nA,troper\n", ["line 2", 'did you mean "trooper"']),
        ("name,bs\nA,5\nB\x1b[2J,6\n", ["line 3", "control character"]),
        ("name,bs,game\nA,5,Chess\n", ["line 2", '"Chess"', "Flesh Wound!"]),
        ("name,WS,BS,S,T,W,I,A,Ld\nA,4,4,4,4,1,4,1,8\n", ["has the stats of", "Flesh Wound! has no S, T"]),
        ("Vex,6,7\nTom,5,6\n", ["no header row", "name,bs"]),
        ("who,bs,health\nVex,6,7\n", ["line 1", "no column of names"]),
        ("name,bs\n", ["no fighters"]),
        ("", ["is empty"]),
        ('{"roster": {}}', ["JSON", "CSV"]),
        ('extends = "flesh-wound"\n', ["is a ruleset"]),
        ("name,qty\nA,1500\nB,1500\n", ["3,000", "2,000"]),
        pytest.param("name,bs\n" + "A,5\n" * 2001, ["at most 2,000"], id="too many rows"),
        pytest.param("name,kit\nA," + "x;" * 300, ["line 2", "at most 200"], id="too many items"),
        pytest.param("name\n" + "abcdefghij\n" * 100_001, ["1,000,000"], id="too much text"),
        pytest.param("name," + "x" * 30_000, ["line 1", "20,000"], id="too long a line"),
    ],
)
def test_a_doubtful_file_is_refused_whole_with_the_place_and_the_fix(table, sheet, text, words):
    message = table.refused(f"import {sheet(text)} side=Red")
    assert [word for word in ["roster.csv", *words] if word not in message] == [], message


def test_a_workbook_is_told_from_a_roster_by_its_content(table, sheet):
    workbook = io.BytesIO()
    with zipfile.ZipFile(workbook, "w") as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
    assert "save the sheet as CSV" in table.refused(f"import {sheet(workbook.getvalue(), 'army.rosz')} side=Red")
    table.do(f"import {sheet(PLAIN, 'army.ros')} side=Red")
    assert roster(table) == RIGHT


@pytest.mark.parametrize("pasted", ["'{}/my list.csv' ", '"{}/my list.csv"', "{}/my\\ list.csv", "~/my list.csv"])
def test_a_path_is_taken_as_it_is_pasted(table, sheet, tmp_path, monkeypatch, pasted):
    if os.name == "nt" and "\\ " in pasted:
        pytest.skip("On Windows a backslash separates folders, and a dropped path comes in quotes")
    monkeypatch.setenv("USERPROFILE" if os.name == "nt" else "HOME", str(tmp_path))
    sheet(PLAIN, "my list.csv")
    table.asked("import side=Red", pasted.format(f"{tmp_path}{'/.' * 60}"))
    assert roster(table) == RIGHT


def test_mangled_bytes_give_a_result_or_a_clear_error(table):
    random, view = Random(1), table.referee.view()
    pieces = [*PLAIN.encode().split(b","), *(bytes([byte]) for byte in b',,,;\t\n\n""\'*()+-0\xff\x00'), b"qty", b"9"]
    outcomes = set()
    for _ in range(400):
        data = bytearray(PLAIN.encode())
        for _ in range(random.randint(1, 5)):
            place = random.randrange(len(data))
            data[place : place + random.randint(0, 3)] = random.choice(pieces)
        draft = Table(copy_of(view.state), view.game, view.rules)
        try:
            outcomes.add(bool(add_to_roster(draft, read_csv(draft, bytes(data), "f"), "f", "Red")))
        except InputError:
            outcomes.add(False)
    assert outcomes == {True, False}


def test_a_stat_marked_as_missing_takes_the_profiles_value_and_says_so(table, sheet):
    file = sheet("name,side,profile,bs\nVex,Red,captain,n/a\n")
    assert '"n/a" under bs is no value' in table.log(f"import {file}")
    assert table["Vex"]["stats"]["bs"] == table.referee.view().rules.profiles["captain"]["bs"]
