import shutil
from contextlib import suppress
from functools import partial

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from companion import paths
from companion.commands.completion import complete
from companion.errors import CompanionError
from companion.referee import demos
from companion.referee.referee import Referee
from companion.storage import library
from tests.support.random_play import CLUB, prove
from tests.support.screen import GAMES, TOML_GAMES

WORDS = [
    "shoot",
    "add",
    "set",
    "roll",
    "amend",
    "weapon",
    "mark",
    "Ada",
    "Cy",
    "burp",
    "dice=",
    "side=",
    "no-",
    "force",
    "5",
    "d6",
    "-",
    ",",
    "+",
    "/",
    "=",
    '"',
    ":",
    "*",
    ".",
    "½",
    "İ",
]


@pytest.mark.parametrize("game", GAMES)
def test_random_commands_never_break_a_campaign(players, game):
    folder = library.adopt_example(demos.example(game))
    outcomes = prove(lambda: Referee.open(folder, seed=1), seed=1, count=500).outcomes
    assert outcomes["ok"] > 320
    assert outcomes["rule"] > 10


@pytest.mark.parametrize("game", TOML_GAMES)
def test_random_commands_never_break_a_game_written_in_toml(players, game):
    table = players(game)
    for place, profile in enumerate(list(table.referee.view().rules.profiles) * 2):
        table.do(f"add F{place} side={'red' if place % 3 else 'blue'} profile={profile}")
    table.do("start first=red")
    table.close()
    outcomes = prove(lambda: Referee.open(table.folder, seed=1), seed=1, count=250).outcomes
    assert outcomes["ok"] > 150
    assert outcomes["rule"] > 5


def test_random_commands_in_a_club_reach_captives_merging_and_files(players):
    table = players("coreheim")
    table.do(f"{CLUB}\nsetting rout_tests=false\nstart\nset Boss out=true\nfinish stepwise\nstep injuries dice=1,5")
    files = {name for name, each in table.referee.commands.items() if each.family == "Files"}
    table.close()
    missing = {"captive", "merge", *files}
    # Any new command shifts what a seed plays, so a second or third gets its turn if it must.
    for seed in range(1, 4):
        if missing:
            copy = shutil.copytree(table.folder, table.folder.with_name(f"club-{seed}"))
            missing -= set(prove(partial(Referee.open, copy, seed=seed), seed, 100, {"remove", *files}).went_through)
    assert missing == set()


def test_every_shipped_ruleset_is_played():
    assert {path.stem for path in paths.toml_files(paths.shipped("rulesets"))} == {*GAMES, *TOML_GAMES}


def test_random_text_is_a_command_or_a_clear_error(table_with):
    referee = table_with(seed=1).referee

    @settings(max_examples=400, suppress_health_check=list(HealthCheck))
    @given(st.lists(st.sampled_from([*WORDS, " ", " ", " "]) | st.text(max_size=4), max_size=14).map("".join))
    def type_it(line):
        for text in (line, f"shoot Ada Cy {line}", f"set Ada {line}"):
            complete(referee.view(), referee.commands, text)
            with suppress(CompanionError):
                referee.run(text)
        assert not paths.error_log().exists(), paths.error_log().read_text(encoding="utf-8")

    type_it()
