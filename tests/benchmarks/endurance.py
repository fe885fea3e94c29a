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
from tests.support.screen import GAMES, campaign, demo
from tests.support.terminal import Terminal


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


def commands():
    outcomes = Counter()
    for game in GAMES:
        for seed in range(20):
            folder = campaigns.copy_example(campaigns.example(game))
            outcomes += prove(partial(Referee.open, folder, seed=seed), seed, 1000)
    print(f"{outcomes.total():,} random commands: {dict(outcomes)}")


def keys():
    async def run(game, seed):
        async with demo(game) as player:
            return await mash(player, seed, bursts=100)

    seen = {kind for game in GAMES for seed in range(4) for kind in asyncio.run(run(game, 100 + seed))}
    print(f"40,000 random keys and 2,000 clicks reached: {', '.join(sorted(seen - {'NoneType'}))}")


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
