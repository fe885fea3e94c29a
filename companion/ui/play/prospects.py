"""What a player is likely to want next: whom to select, which keys to offer, and the likely target."""

from contextlib import suppress
from itertools import islice
from typing import Any

from companion.commands.declaration import Declaration
from companion.engine.game import game_at
from companion.engine.table import Table
from companion.errors import InputError
from companion.model.campaign import Campaign
from companion.model.fighter import Fighter
from companion.referee.referee import Referee
from companion.text import title
from companion.ui.kit.dialog import key_name
from companion.ui.kit.line import Line, paragraph
from companion.ui.kit.pane import View
from companion.ui.panels.card import card
from companion.ui.play.keymap import Keymap

MOST_FIGHTERS_TRIED = 12


def timely_commands(table: Table[Any], fighter: Fighter | None) -> list[str]:
    """What this fighter is likely to do at this point of a battle, the most likely first."""
    turn, deeds = table.state.turn, table.rules.turn.deeds
    if turn is None or fighter is None:
        return []
    own = (each.name for each in game_at(table).commands)
    names = [*["fight"] * bool(fighter.engaged), "shoot", "reload", "clear", *own, "move", "fight"]
    states = {weapon.state for weapon in fighter.weapons}
    pointless = {"reload": "empty" not in states, "clear": "jammed" not in states}
    in_phase = (name for name in names if name in deeds and turn.phase in (deeds[name].phases or [turn.phase]))
    return [name for name in dict.fromkeys(in_phase) if not pointless.get(name)]


def who_is_up(referee: Referee) -> Fighter | None:
    """The fighter who is acting, or else the first of the side who has something to do."""
    table, turn = referee.view(), referee.state.turn
    if turn is None:
        return None
    active = table.state.fighters.get(turn.active or "")
    if active and not table.turn.has_gone(active):
        return active
    free = (
        f for f in table.state.in_play(turn.side) if not (table.turn.has_gone(f) or table.turn.refusal(f, "activate"))
    )
    waiting = list(islice(free, MOST_FIGHTERS_TRIED))
    able = (fighter for fighter in waiting if turn.phase and _has_an_attack(referee, table, fighter))
    return next(able, waiting[0] if waiting else None)


def _has_an_attack(referee: Referee, table: Table[Any], fighter: Fighter) -> bool:
    for name, attack in game_at(table).attacks.items():
        if (attack.ranged or fighter.engaged) and not table.turn.refusal(fighter, name):
            with suppress(InputError):
                if Declaration.likely(table, referee.commands[name], attack, fighter).is_legal():
                    return True
    return False


def sides_left(state: Campaign) -> list[str]:
    return [side for side in state.sides_in_play() if not state.has_withdrawn(side)]


def likely_actions(table: Table[Any], fighter: Fighter | None) -> list[str]:
    """The most wanted first, since a narrow footer drops the last ones."""
    state, turn = table.state, table.state.turn
    if fighter is None:
        return ["add", "import", "undo", "home"]
    if turn is None:
        return [*["next"] * bool(state.aftermath), "add", "start", "shoot", "set", "undo", "dice", "history"]
    if len(sides_left(state)) < 2:
        return ["finish", "undo", "next", "history"]
    if table.turn.time_is_up:
        return ["finish", "score", "undo", "history"]
    keeping_score = state.battle and (state.battle.points or state.battle.round_limit)
    timely = [name for name in timely_commands(table, fighter) if not table.turn.refusal(fighter, name)]
    return [
        *timely[:2],
        "next",
        "undo",
        *(["score"] if keeping_score else []),
        "dice",
        *["again"] * ("shoot" in timely),
        *timely[2:],
        "amend",
        "set",
        "finish",
    ]


def what_next_does(table: Table[Any]) -> str:
    turn, phases = table.state.turn, table.rules.turn.phases
    if turn is None or turn.stage == "acting":
        return "next"
    if turn.phase in phases[:-1]:
        return f"to {title(phases[phases.index(turn.phase) + 1])}"
    return {"opening": "begin", "choosing": "pass", "phase": "end turn"}[turn.stage]


def draw_prospects(referee: Referee, fighter: Fighter | None, keymap: Keymap, width: int) -> View:
    table = referee.view()
    if fighter is None:
        add, start = (key_name(keymap.key_of(name)) for name in ("add", "start"))
        text = f"Press {add} to add fighters to two sides, then {start} to start a battle."
        return View(
            [Line(), *paragraph(text, width), Line(), *paragraph(table.rules.credit, width, "dim")], table.rules.name
        )
    lines = card(table, fighter, width)
    attacks = game_at(table).attacks
    name = "fight" if fighter.engaged and "fight" in attacks else "shoot"
    attack = attacks[name]
    with suppress(InputError):
        if target := Declaration(table, referee.commands[name], attack, fighter).likely_target():
            weapons = ", ".join(map(table.rules.weapon_name, target.weapons)) or "none"
            lines += [Line(), Line("── Likely target", "key"), *card(table, target, width)]
            lines += Line("Weapons ", "dim").add(weapons).wrapped(width, 2)
    return View(lines, "Cards")
