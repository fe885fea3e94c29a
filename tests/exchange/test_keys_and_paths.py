import os

import pytest

from companion.text import slug

KNIFE = '[weapons.weapon]\nname = "Нож"\ntype = "melee"\ndamage = 1\n'
MACHINE_GUN = '[weapons.weapon]\nname = "Пулемёт"\ntype = "firearm"\nrange = 30\ndamage = 4\n'
SLUGS = {
    "José's Gun": "joses-gun",
    "Пулемёт Mk 2": "пулемёт-mk-2",
    "機関銃": "機関銃",
    "बंदूक": "बंदूक",
    "../a\\b:c": "a-b-c",
    "CON": "con-untitled",
    "🔫": "untitled",
}


@pytest.mark.parametrize("name", SLUGS)
def test_a_slug_keeps_the_letters_of_any_script(name):
    assert slug(name) == SLUGS[name]


def test_house_weapons_and_profiles_get_keys_of_their_own(table):
    table.do("weapon Пулемёт like=pistol\nweapon Нож like=knife\nweapon 🔫 like=pistol\nweapon 🔪 like=knife")
    table.do("profile Стрелок bs=7")
    house = table.referee.state.house
    assert (list(house["weapons"]), list(house["profiles"])) == (["пулемёт", "нож", "weapon", "weapon-x"], ["стрелок"])


def test_a_warbands_weapon_stays_itself_where_another_has_its_key(players):
    home, away = players("flesh-wound", MACHINE_GUN), players("flesh-wound", KNIFE)
    home.do("add Ivan side=Red weapons=weapon\nsave-warband Red")
    away.do("recruit Red\nrecruit Red")
    weapons = away.referee.view().rules.weapons
    assert list(away["Ivan"]["weapons"]) == list(away["Ivan-2"]["weapons"]) == ["пулемёт"]
    assert (weapons["пулемёт"].damage, weapons["weapon"].name) == (4, "Нож")


def test_a_csv_names_a_weapon_whose_key_says_nothing(players, tmp_path):
    home, away = players("flesh-wound", MACHINE_GUN), players("flesh-wound", KNIFE)
    home.do(f'add Ivan side=Red weapons=weapon\nexport "{tmp_path / "red.csv"}"')
    assert "Пулемёт" in away.log(f'import "{tmp_path / "red.csv"}"')
    assert not away["Ivan"]["weapons"]


@pytest.mark.parametrize(
    "dropped",
    [
        pytest.param(r"{}Bob\'s\ list\,\ v=2\ \(1\).csv", marks=pytest.mark.skipif(os.name == "nt", reason="POSIX")),
        r"'{}Bob'\''s list, v=2 (1).csv'",
        "& '{}Bob''s list, v=2 (1).csv'",
        '"{}Bob\'s list, v=2 (1).csv"',
    ],
)
def test_a_dropped_path_is_one_word(table, sheet, tmp_path, dropped):
    sheet("name,bs\nVex,7\n", "Bob's list, v=2 (1).csv")
    table.do(f"import {dropped.format(f'{tmp_path}{os.sep}')} side=Red")
    assert table["Vex"]["side"] == "Red"
