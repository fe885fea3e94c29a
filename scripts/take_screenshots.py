"""Plays the real app and saves the pictures in docs/images/.

python scripts/take_screenshots.py
"""

import asyncio
import os
import re
import tempfile
from pathlib import Path

from companion.referee import demos
from companion.referee.referee import Referee
from companion.storage import library
from companion.ui.app import CompanionApp

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"
# File name: the demo, the terminal's size, and the keys to press.
PICTURES = {
    "shot": ("flesh-wound", (80, 24), "s G 1 4 enter 4 enter s T 9"),
    "table-dice": ("flesh-wound", (80, 24), "d s enter 4 4"),
    "large": ("wrath-and-glory", (140, 40), "s m"),
    "flesh-wound": ("flesh-wound", (80, 24), "s G 1 4 enter"),
    "wrath-and-glory": ("wrath-and-glory", (80, 24), "s"),
    "coreheim": ("coreheim", (80, 24), "s"),
    "fluffhammer": ("fluffhammer", (80, 24), "s"),
    "farewell-to-arms": ("farewell-to-arms", (80, 24), "s"),
}


async def take(game: str, size: tuple[int, int], keys: str) -> str:
    with tempfile.TemporaryDirectory() as home:
        os.environ["COMPANION_HOME"] = home
        app = CompanionApp(Referee.open(library.adopt_example(demos.example(game)), seed=3))
        async with app.run_test(size=size) as pilot:
            await pilot.press(*keys.split())
            await pilot.pause()
            picture = app.export_screenshot()
        app.close_campaign()
    # Without its web font, the picture needs nothing from the network.
    return re.sub(r"\s*@font-face \{.*?\}", "", picture, flags=re.DOTALL)


if __name__ == "__main__":
    for name, recipe in PICTURES.items():
        (IMAGES / f"{name}.svg").write_text(asyncio.run(take(*recipe)), encoding="utf-8", newline="\n")
