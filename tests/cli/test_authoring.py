import subprocess
import sys

import pytest

from companion import limits, paths
from companion.cli import main
from companion.referee import campaigns
from tests.support.screen import TOML_GAMES, campaign, playing

GAME = """
game = "custom"
name = "Darts"
stats = { guard = 2, health = 2 }
weapons = { dart = { range = 12, power = 6 }, fist = { range = "melee", power = 2 } }
profiles = { thrower = { weapons = ["dart"] }, post = { guard = 1, health = 1 } }
fight = { like = "shoot" }
[shoot]
damage = "floor(weapon.power / target.guard)"
refuse = [{ when = "distance > weapon.range", why = "Out of range" }]
options.cover = { key = "c" }
steps = [{ key = "hit", needs = 4, modifiers = [{ when = "cover", add = -1, why = "cover" }] }]
"""


@pytest.fixture
def cli(capsys, tmp_path):
    """Runs a command, in which FILE is a ruleset with this text."""

    def run(line, text=GAME):
        path = tmp_path / "darts.toml"
        path.write_text(text, encoding="utf-8")
        status = main([str(path) if word == "FILE" else word for word in line.split()])
        captured = capsys.readouterr()
        return status, captured.out, captured.err

    return run


def test_check_tries_each_weapon_on_each_profile(cli):
    status, out, _ = cli("rulesets check FILE")
    assert (status, out.splitlines()[1]) == (0, "Each weapon was tried on each profile: 6 attacks.")


@pytest.mark.parametrize("dice", ["3000 if target.guard == 1 else 1", "3000 if cover and attacker.guard == 1 else 1"])
def test_check_finds_what_breaks_only_in_one_attack(cli, dice):
    status, out, err = cli("rulesets check FILE", f'{GAME}dice = "{dice}"')
    assert (status, out) == (1, "")
    assert "limit" in err
    assert "post" in err


def test_check_names_the_key_of_an_expression_that_breaks(cli):
    status, _, err = cli("rulesets check FILE", GAME.replace("guard = 1,", "guard = 0,"))
    assert (status, "darts.toml: shoot.damage: " in err, "divides by zero" in err) == (1, True, True)


def test_check_stops_trying_at_its_limit(cli, monkeypatch):
    monkeypatch.setattr(limits, "ATTACKS_TRIED", 3)
    assert "Only 3 attacks were tried" in cli("rulesets check FILE")[1]


HOSTILE = {
    "at most 20 parts": "a." * 5000 + "b = 1",
    "stops at 200 faults": "".join(f"key{n} = 1\n" for n in range(5000)) + GAME,
    "the limit is 2,000": GAME + "[traits]\n" + "".join(f"t{n} = {{}}\n" for n in range(2001)),
}


@pytest.mark.parametrize("message", HOSTILE)
def test_a_hostile_file_is_refused_by_its_limit(cli, message):
    status, _, err = cli("rulesets check FILE", HOSTILE[message])
    assert (status, message in err) == (1, True)


def test_odds_prints_weapons_against_targets(cli):
    def rows(flags):
        return [" ".join(line.split()) for line in cli(f"odds FILE {flags}")[1].splitlines()[3:]]

    assert rows("") == [
        "Weapon Used by thrower post",
        "dart thrower 1.50 50% 3.00 50%",
        "fist default 0.50 0% 1.00 50%",
    ]
    assert rows("--options cover --weapons dart --targets post")[1:] == ["dart thrower 2.00 33%"]
    assert rows("--dist 13 --targets post")[1::2] == ["dart thrower [1]", "[1] Not allowed: Out of range."]
    assert 'did you mean "cover"' in cli("odds FILE --options covr")[2]
    assert "no odds" in cli("odds tracker")[2]
    assert "%" in cli("odds flesh-wound --weapons pistol")[1]


def test_a_starter_is_copied_under_its_own_name_and_never_over_another(cli):
    status, out, _ = cli('rulesets copy tracker Rat"s')
    assert (status, str(paths.rulesets_folder() / "rat-s.toml") in out) == (0, True)
    assert campaigns.load_ruleset("rat-s").sound().name == 'Rat"s'
    assert "already" in cli('rulesets copy tracker Rat"s')[2]
    assert "already" in cli("rulesets copy tracker Coreheim")[2]
    starters = [line.split()[0] for line in cli("rulesets")[1].splitlines() if "(starter)" in line]
    assert starters == sorted(TOML_GAMES)


async def test_my_own_game_is_copied_and_played_from_the_home_screen():
    async with playing() as player:
        await player.keys("a")
        places = [player.text.index(text) for text in ("Full games", "Wrath", "Starters", "Tracker", "My own game")]
        assert places == sorted(places)
        await player.keys("my own<enter>track<enter><enter>")
        assert "Your game is in this file" in player.text
        await player.keys("<enter><enter>")
        assert (player.state.ruleset, player.state.rules["name"]) == ("my-game", "My game")


WATCHED = """
import sys
opened = []
sys.addaudithook(lambda event, args: opened.append(str(args[0])) if event == "open" else None)
import companion.ui.app, companion.ui.play.screen
from companion.cli import main
assert main(["run", "Test"]) == 0
print(*opened, *sys.modules, sep="\\n")
"""


def test_games_written_in_toml_add_nothing_to_the_start_of_another():
    campaign("fluffhammer")
    done = subprocess.run([sys.executable, "-c", WATCHED], input="show", capture_output=True, text=True, check=True)
    touched = done.stdout.splitlines()
    assert "companion.games.fluffhammer" in touched
    unwanted = ("games.custom", "list_names", "list_conversion", *(f"{game}.toml" for game in TOML_GAMES))
    assert [name for name in touched if any(part in name for part in unwanted)] == []
