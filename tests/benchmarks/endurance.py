"""The long forms of the promises that the tests check briefly.

python -m tests.benchmarks.endurance [kills] [hangups] [commands] [keys] [--short]

`commands` and `keys` fail unless they reach every command, and every kind of screen and dialog. `--short` makes them
a quarter as long, and only reports what they missed.
"""

import asyncio
import os
import pkgutil
import sys
import tempfile
from collections import Counter
from functools import partial
from importlib import import_module
from random import Random

from companion import paths, ui
from companion.referee import demos
from companion.referee.referee import Referee
from companion.storage import library
from companion.ui.kit.base_screen import BaseScreen
from companion.ui.kit.dialog import Dialog
from tests.benchmarks.speed import PLAY
from tests.exchange.test_sharing_a_campaign import SCAVENGERS
from tests.support.killing import SETUP, SHOT, kill_once
from tests.support.random_keys import mash
from tests.support.random_play import CLUB, prove, scratch_folder
from tests.support.screen import GAMES, TOML_GAMES, campaign, playing
from tests.support.terminal import Terminal

SHORT = "--short" in sys.argv
SEEDS = 1 if SHORT else 4
BURSTS = 50 if SHORT else 200
LEAST_SHARE = 0.7  # of commands that go through; fewer would only be testing the refusals


def kills():
    random, shown = Random(1), 0
    for batch in range(3):
        folder = campaign("flesh-wound", SETUP, f"Killed {batch}")
        shown += sum(kill_once(folder, random, longest_wait=0.03) for _ in range(100))
    print(f"300 kills: all {shown:,} results that were shown are there, and no command is half applied")


def hangups():
    folder = campaign("flesh-wound", SETUP, "Closed")
    for count in range(1, 51):
        with Terminal([*PLAY, str(folder)]) as terminal:
            terminal.until("Gun", terminal.started)
            terminal.time(f":{SHOT.strip()}\r", f"Two: health {10_000 - count} → {9999 - count}")
            terminal.hang_up()
        with Referee.open(folder) as referee:
            assert not referee.store.read_only
            assert [fighter.damage for fighter in referee.state.of_side("b")] == [count, count]
    print("50 terminals closed as a result showed: each result is there, and no lock is left")


def _campaigns(seed):
    """Each demo, an empty campaign of each game written in TOML, a Coreheim club, and one with house lists."""
    yield from (library.adopt_example(demos.example(game)) for game in GAMES)
    yield from (campaign(game, name=f"{game} {seed}") for game in TOML_GAMES)
    yield campaign("coreheim", CLUB, f"Club {seed}")
    house = paths.data_folder() / "scavengers.toml"
    house.write_text(f'extends = "flesh-wound"\n{SCAVENGERS}', encoding="utf-8")
    yield campaign(str(house), "found Rust scavengers\nfound Dust scavengers", f"Scavengers {seed}")


def _require(what, missed):
    print(f"{what}: {', '.join(sorted(missed)) or 'none'}")
    if missed and not SHORT:
        sys.exit("Random play must reach these too: lead it there in tests/support.")


def commands():
    outcomes, went_through, offered, battles = Counter(), Counter(), set(), 0
    for seed in range(SEEDS):
        for folder in _campaigns(seed):
            player = prove(partial(Referee.open, folder, seed=seed), seed, 1000)
            outcomes, went_through = outcomes + player.outcomes, went_through + player.went_through
            offered |= {each.name for each in player.commands}
            battles += player.went_through["finish"]
    share = outcomes["ok"] / outcomes.total()
    print(f"{outcomes.total():,} random commands, {share:.0%} of which went through. {battles:,} battles finished")
    _require(f"Of {len(offered)} commands, these never went through", offered - set(went_through))
    assert share >= LEAST_SHARE


def _kinds_of(base):
    return {kind for each in base.__subclasses__() for kind in (each, *_kinds_of(each))}


def _every_screen_and_dialog():
    for module in pkgutil.walk_packages(ui.__path__, "companion.ui."):
        if not module.name.endswith("_driver"):
            import_module(module.name)
    return _kinds_of(BaseScreen) | _kinds_of(Dialog)


def keys():
    async def run(folder, seed):
        async with playing(folder) as player:
            return await mash(player, seed, BURSTS)

    runs = [asyncio.run(run(folder, seed)) for seed, folder in enumerate(_campaigns("keys"))]
    every, clicks = _every_screen_and_dialog(), BURSTS * len(runs)
    print(f"{20 * clicks:,} random keys and {clicks:,} clicks")
    missed = {kind.__name__ for kind in every - {base for kind in set().union(*runs) for base in kind.__mro__}}
    _require(f"Of {len(every)} kinds of screen and dialog, these were never reached", missed)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["COMPANION_HOME"] = home
        # Random keys can export files, which land in the current folder.
        os.chdir(scratch_folder())
        for run in (kills, hangups, commands, keys):
            if run.__name__ in sys.argv[1:] or sys.argv[1:] in ([], ["--short"]):
                try:
                    run()
                finally:
                    if paths.error_log().exists():
                        sys.exit(paths.error_log().read_text(encoding="utf-8"))
