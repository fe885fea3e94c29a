"""The keys that choose between the app's dice and the table's."""

from companion.text import listing
from companion.ui.kit.menu import Menu, MenuItem
from companion.ui.play.controls import PlayControls

PAUSE = "\0"


def switch(screen: PlayControls) -> None:
    dice = screen.dice
    dice.everyone, dice.sides = not (dice.everyone or dice.sides), []
    _announce(screen)


def choose_by_side(screen: PlayControls) -> None:
    dice, sides = screen.dice, screen.referee.state.sides()

    def accept(keys: list[str]) -> None:
        chosen = [side for side in sides if side in keys]
        dice.everyone = bool(sides) and chosen == sides
        dice.sides, dice.shown = [] if dice.everyone else chosen, PAUSE in keys
        _announce(screen)

    items = [*(MenuItem(side, side) for side in sides), MenuItem(PAUSE, "Pause on app dice, to re-roll")]
    chosen = list(sides if dice.everyone else dice.sides)
    if dice.shown:
        chosen.append(PAUSE)
    screen.open(Menu("Dice", "Who rolls real dice?", items, accept, chosen, many=True))


def _announce(screen: PlayControls) -> None:
    rolling = "everyone" if screen.dice.everyone else listing(screen.dice.sides)
    who = f"Real dice for {rolling}" if rolling else "The app rolls"
    screen.messages.clear()
    screen.say(f"{who}. {screen.key_for('dice-by-side')} chooses by side.")
    screen.companion.memory.write()
