"""Plays the real app and saves the pictures in docs/images/.

python scripts/take_screenshots.py [NAME…]   # every picture, or those named
"""

import asyncio
import os
import re
import sys
import tempfile
from pathlib import Path

from companion.referee import campaigns, demos
from companion.referee.referee import Referee
from companion.storage import library
from companion.ui.app import CompanionApp

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"
# File name: the game, the terminal's size, and the keys to press.
PICTURES = {
    "shot": ("flesh-wound", (80, 24), "s G 1 4 enter 4 enter s T 9"),
    "table-dice": ("flesh-wound", (80, 24), "d s enter 4 4"),
    "large": ("wrath-and-glory", (140, 40), "s m"),
    "flesh-wound": ("flesh-wound", (80, 24), "s G 1 4 enter"),
    "wrath-and-glory": ("wrath-and-glory", (80, 24), "s"),
    "coreheim": ("coreheim", (80, 24), "s"),
    "fluffhammer": ("fluffhammer", (80, 24), "s"),
    "farewell-to-arms": ("farewell-to-arms", (80, 24), "s"),
    "toml-games": ("grimdark-future", (80, 24), "space 1 8 c enter space"),
}
# The table commands that set up a game which has no demo.
SET_UP = {
    "grimdark-future": [
        "add Walker side=North profile=walker",
        "add Beasts side=North profile=beasts",
        "add Squad side=South profile=troopers",
        "add Scouts side=South profile=scouts",
        "start first=South rounds=4",
    ],
}


def open_battle(game: str) -> Referee:
    if game not in SET_UP:
        return Referee.open(library.adopt_example(demos.example(game)), seed=3)
    referee = Referee.open(campaigns.create("Club night", campaigns.load_ruleset(game)), seed=3)
    for line in SET_UP[game]:
        referee.run(line)
    return referee


async def take(game: str, size: tuple[int, int], keys: str) -> str:
    with tempfile.TemporaryDirectory() as home:
        os.environ["COMPANION_HOME"] = home
        app = CompanionApp(open_battle(game))
        async with app.run_test(size=size) as pilot:
            await pilot.press(*keys.split())
            await pilot.pause()
            picture = app.export_screenshot()
        app.close_campaign()
    # Without its web font, the picture needs nothing from the network.
    return re.sub(r"\s*@font-face \{.*?\}", "", picture, flags=re.DOTALL)


if __name__ == "__main__":
    for name in sys.argv[1:] or PICTURES:
        (IMAGES / f"{name}.svg").write_text(asyncio.run(take(*PICTURES[name])), encoding="utf-8", newline="\n")
