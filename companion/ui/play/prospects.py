"""What a player is likely to want next: the footer's keys and, on a large screen, the likely target's card."""

from contextlib import suppress
from typing import Any

from companion.engine.table import Table
from companion.errors import InputError
from companion.model.fighter import Fighter
from companion.referee.referee import Referee
from companion.ui.kit.dialog import key_name
from companion.ui.kit.line import Line, paragraph
from companion.ui.kit.pane import View
from companion.ui.panels.card import card
from companion.ui.play.declaration import Declaration
from companion.ui.play.keymap import Keymap


def likely_actions(table: Table[Any], fighter: Fighter | None) -> list[str]:
    """The most wanted first, since a narrow footer drops the last ones."""
    state, turn = table.state, table.state.turn
    own = [command.name for command in table.game.commands if command.name != "reload"]
    if fighter is None:
        return ["add", "import", "undo", "home"]
    if turn is None:
        between = ["next"] * bool(state.aftermath)
        return [*between, "add", "start", "shoot", "set", "undo", "dice", "history", *own]
    if len({each.side for each in state.in_play()} - set(turn.withdrawn)) < 2:
        return ["finish", "undo", "next", "history"]
    deeds = table.rules.turn.deeds
    timely = [
        name
        for name in ("shoot", "fight", "move", *own)
        if turn.phase in ((name in deeds and deeds[name].phases) or [turn.phase])
    ]
    of_phase = [name for name in timely if name in deeds and deeds[name].phases]
    first = of_phase if turn.phase and turn.stage == "phase" else ["fight"] * bool(fighter.engaged) + ["shoot"]
    reload = ["reload"] * any(weapon.state == "empty" for weapon in fighter.weapons)
    return list(
        dict.fromkeys(
            [
                *first,
                *reload,
                "next",
                "undo",
                "dice",
                *["again"] * ("shoot" in timely),
                *timely,
                "amend",
                "set",
                "finish",
            ]
        )
    )


def draw_prospects(referee: Referee, fighter: Fighter | None, keymap: Keymap, width: int) -> View:
    table = referee.view()
    if fighter is None:
        add, start = (key_name(keymap.key_of(name)) for name in ("add", "start"))
        text = f"Press {add} to add fighters to two sides, then {start} to start a battle."
        return View(
            [Line(), *paragraph(text, width), Line(), *paragraph(table.rules.credit, width, "dim")], table.rules.name
        )
    lines = card(table, fighter, width)
    attack, name = (
        (table.game.melee, "fight") if fighter.engaged and table.game.melee else (table.game.shooting, "shoot")
    )
    with suppress(InputError):
        if target := Declaration.likely(table, referee.commands[name], attack, fighter).target:
            weapons = ", ".join(map(table.rules.weapon_name, target.weapons)) or "none"
            lines += [Line(), Line("── Likely target", "key"), *card(table, target, width)]
            lines += Line("Weapons ", "dim").add(weapons).wrapped(width, 2)
    return View(lines, "Cards")
