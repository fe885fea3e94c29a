"""What the first frame leaves unloaded. Its time is measured in the benchmarks."""

import subprocess
import sys

import pytest

from companion import cli
from companion.cli import screen
from tests.support.screen import GAMES

FIRST_FRAMES = """
import asyncio, sys
from companion.referee import demos
from companion.referee.referee import Referee
from companion.ui.app import CompanionApp, PlayScreen

async def draw(game):
    app = CompanionApp(Referee.open(demos.demo_copy(demos.example(game))), demo=True)
    async with app.run_test() as pilot:
        await pilot.pause()

PlayScreen._after_first_frame = lambda self: None
for game in sys.argv[1:]:
    asyncio.run(draw(game))
print(*sys.modules)
"""


def test_the_first_frame_loads_no_command_and_no_dialog():
    loaded = subprocess.check_output([sys.executable, "-c", FIRST_FRAMES, *GAMES], text=True).split()
    assert "companion.ui.panels.roster" in loaded
    commands = {name.rpartition(".")[2] for name in loaded if name.startswith("companion.commands.")}
    assert commands == {"registry", "suggestions"}
    assert not {"companion.referee.attempt", "companion.ui.play.shot_panel", "companion.engine.attack"} & set(loaded)


@pytest.mark.parametrize("words", [["play", "Ashfall"], ["demo"], ["demo", "coreheim"]])
def test_words_read_without_the_parser_mean_what_it_would_make_of_them(words, monkeypatch):
    given = []
    monkeypatch.setattr(screen, words[0], lambda arguments: given.append(vars(arguments) | {"run": None}))
    assert (cli.main(words), cli.main([*words, "--seed", "1"])) == (0, 0)
    assert given[0] == given[1] | {"seed": None}
