"""Random keys, clicks and resizes on whichever screen is up."""

import string
from random import Random

from companion.ui.play.screen import PlayScreen

NAMED = (
    ["enter"] * 8 + ["escape"] * 3 + ["down"] * 3 + ["up", "left", "right", "tab", "shift+tab", "backspace", "delete"]
)
NAMED += ["pageup", "pagedown", "home", "end", "f1"]
# Quitting would end the run; the rest of the keyboard is fair game.
LETTERS = (
    (string.ascii_letters + string.digits * 2 + string.punctuation + "sssnnn   é斥").replace("q", "").replace("<", "")
)
SIZES = [(80, 24), (140, 40), (72, 20), (100, 30), (120, 34)]


async def mash(player, seed, bursts):
    """Returns the kinds of screen and dialog that were reached."""
    random, seen = Random(seed), set()
    for _ in range(bursts):
        for _ in range(20):
            key = random.choice(NAMED) if random.random() < 0.5 else random.choice(LETTERS)
            stage = player.app.screen
            if isinstance(stage, PlayScreen):
                stage.keymap.actions.pop("quit", None)
            stage.do(lambda stage=stage, key=key: stage.press(key))
            seen |= {type(player.app.screen).__name__, type(player.dialog).__name__}
            if player.app.screen is not stage:
                await player.pilot.pause()
        await player.keys("")
        width, height = player.app.size
        await player.pilot.click(offset=(random.randrange(width), random.randrange(height - 1)))
        if random.random() < 0.1:
            await player.resize(*random.choice(SIZES))
    return seen
