"""The long forms of the promises that the tests check briefly.

python -m tests.benchmarks.endurance [kills] [hangups] [commands] [keys]
"""

import asyncio
import os
import sys
import tempfile
from collections import Counter
from functools import partial
from random import Random

from companion import paths
from companion.referee import campaigns
from companion.referee.referee import Referee
from tests.benchmarks.speed import PLAY
from tests.support.killing import SETUP, SHOT, kill_once
from tests.support.random_keys import mash
from tests.support.random_play import prove
from tests.support.screen import GAMES, TOML_GAMES, campaign, playing
from tests.support.terminal import Terminal

SEEDS = 4
CLUB = """
found Graves undead
hire Vlad side=Graves profile=vampire
hire Morbius side=Graves profile=necromancer
hire Shamblers side=Graves profile=zombie count=2
hire Walkers side=Graves profile=zombie count=2
hire Warlock side=Graves profile=warlock
found Reik reikland
hire Boss side=Reik profile=captain
hire Bows side=Reik profile=marksman count=2
hire Slings side=Reik profile=marksman count=2
buy Bows-1 bow
"""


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
    """Each demo, an empty campaign of each game written in TOML, and a club whose warbands are on lists."""
    yield from (campaigns.copy_example(campaigns.example(game)) for game in GAMES)
    yield from (campaign(game, name=f"{game} {seed}") for game in TOML_GAMES)
    yield campaign("coreheim", CLUB, f"Club {seed}")


def commands():
    outcomes, went_through, offered, battles = Counter(), Counter(), set(), 0
    for seed in range(SEEDS):
        for folder in _campaigns(seed):
            player = prove(partial(Referee.open, folder, seed=seed), seed, 1000)
            outcomes, went_through = outcomes + player.outcomes, went_through + player.went_through
            offered |= {each.name for each in player.commands}
            battles += player.went_through["finish"]
    print(f"{outcomes.total():,} random commands, {outcomes['ok'] / outcomes.total():.0%} of which went through")
    never = ", ".join(sorted(offered - set(went_through))) or "none"
    print(f"{battles:,} battles finished. Of {len(offered)} commands, these never went through: {never}")


def keys():
    async def run(folder, seed):
        async with playing(folder) as player:
            return await mash(player, seed, bursts=100)

    runs = [asyncio.run(run(folder, 100)) for folder in _campaigns("keys")]
    seen = ", ".join(sorted(set().union(*runs) - {"NoneType"}))
    print(f"{2000 * len(runs):,} random keys and {100 * len(runs):,} clicks reached: {seen}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["COMPANION_HOME"] = home
        # Random keys can export files, which land in the current folder.
        os.chdir(home)
        for run in (kills, hangups, commands, keys):
            if run.__name__ in sys.argv[1:] or len(sys.argv) == 1:
                try:
                    run()
                finally:
                    if paths.error_log().exists():
                        sys.exit(paths.error_log().read_text(encoding="utf-8"))
