"""Random keys, clicks and resizes on whichever screen is up. The caller works from a scratch folder."""

import string
from random import Random

from companion.engine.syntax import quote
from companion.ui.play.dice_prompt import DicePrompt
from companion.ui.play.screen import PlayScreen
from tests.support.random_play import RandomPlayer, scratch_folder

NAMED = (
    ["enter"] * 8 + ["escape"] * 3 + ["down"] * 3 + ["up", "left", "right", "tab", "shift+tab", "backspace", "delete"]
)
NAMED += ["pageup", "pagedown", "home", "end", "f1"]
# Quitting would end the run; the rest of the keyboard is fair game.
LETTERS = (
    (string.ascii_letters + string.digits * 2 + string.punctuation + "sssnnn   é斥").replace("q", "").replace("<", "")
)
# A typed path that has none of these stays in the current folder.
LEAVE_THE_FOLDER = set("/\\~.:")
SIZES = [(80, 24), (140, 40), (72, 20), (100, 30), (120, 34)]


async def mash(player, seed, bursts):
    """Returns the kinds of screen and dialog that were reached."""
    random, seen = Random(seed), set()
    first = player.app.referee.store.folder
    for _ in range(bursts):
        if random.random() < 0.2:
            await _return_to(player, first)
        if random.random() < 0.5:
            await _jump(player, random)
            seen |= _showing(player)
        for _ in range(20):
            key = random.choice(NAMED) if random.random() < 0.5 else random.choice(LETTERS)
            stage = player.app.screen
            if key in LEAVE_THE_FOLDER and stage.dialog and stage.dialog.takes_text:
                continue
            if isinstance(stage, PlayScreen):
                stage.keymap.actions.pop("quit", None)
            stage.do(lambda stage=stage, key=key: stage.press(key))
            seen |= _showing(player)
            if player.app.screen is not stage:
                await player.pilot.pause()
        await player.keys("")
        width, height = player.app.size
        await player.pilot.click(offset=(random.randrange(width), random.randrange(height - 1)))
        if random.random() < 0.1:
            await player.resize(*random.choice(SIZES))
    return seen


async def _return_to(player, folder):
    """Or the first visit to the home screen would end the play of this campaign's game."""
    app = player.app
    if isinstance(app.screen, PlayScreen) and app.referee.store.folder != folder and folder.exists():
        app.go_home()
        await player.pilot.pause()
        app.play(folder)
        await player.pilot.pause()


def _showing(player):
    return {type(each) for each in (player.app.screen, player.dialog) if each}


async def _jump(player, random):
    """Keys alone seldom get far, so this picks from the palette, or plays on as a player would."""
    stage = player.app.screen
    for _ in range(4):
        if not isinstance(stage, PlayScreen):
            await player.keys("<escape>" if len(player.app.screen_stack) > 2 or stage.dialog else "<enter>")
            stage = player.app.screen
    if not isinstance(stage, PlayScreen):
        return
    if random.random() < 0.04:
        stage.do(lambda: stage.run_instead("home"))
        await player.keys("")
        await player.keys(f"amy own<enter><enter>game {random.randrange(10**6)}<enter>")
    elif random.random() < 0.1:
        await _shoot_with_real_dice(player, stage, random)
    elif random.random() < 0.5:
        action = random.choice([name for name in stage.keymap.actions if name != "quit"])
        stage.do(lambda: stage.run_instead(action))
    elif random.random() < 0.25:
        _give(stage, f"import {quote(str(scratch_folder() / 'army.ros'))} side=red")
    elif stage.referee.state.turn and random.random() < 0.25:
        _give(stage, "finish stepwise")
    else:
        lines = RandomPlayer(stage.referee, random.random())
        for _ in range(random.randint(1, 8)):
            _give(stage, lines.likely_line())
            if stage.conductor.draft:  # it asks something, which is for the keys to answer
                break
    await player.pilot.pause()


async def _shoot_with_real_dice(player, stage, random):
    """The first roll is typed whole, to reach the questions that follow one."""
    armed = [each for each in stage.referee.state.in_play() if each.weapons]
    if len(armed) > 1:
        shooter, target = random.sample(armed, 2)
        stage.dice.everyone = True
        _give(stage, f"shoot {quote(shooter.name)} {quote(target.name)} 3 force")
        if isinstance(stage.dialog, DicePrompt):
            roll = stage.dialog.roll
            player.paste(" ".join(str(random.randint(1, roll.sides)) for _ in range(roll.count)))
            await player.keys("<enter>")


def _give(stage, line):
    stage.conductor.cancel()
    stage.do(lambda: stage.conductor.run(stage.referee.read(line)))
