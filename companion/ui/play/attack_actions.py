"""The keys that begin an attack, repeat one, or go back to the last one."""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING

from companion.commands.attacks import AnyAttack, verb
from companion.commands.parser import DROPPED, FORCE
from companion.engine.attack import options_of
from companion.engine.syntax import quote
from companion.errors import InputError
from companion.model.event import Call
from companion.model.fighter import Fighter, WeaponState
from companion.ui.kit.menu import Item, Menu
from companion.ui.play.declaration import Declaration
from companion.ui.play.shot_panel import ShotPanel

if TYPE_CHECKING:
    from companion.ui.play.screen import PlayScreen

STEPS_SEARCHED = 300


def declare(screen: PlayScreen, attack: AnyAttack, weapon: WeaponState | None = None) -> None:
    table, fighter = screen.referee.view(), screen.chosen_fighter()
    command = screen.referee.commands[verb(attack)]
    weapon = weapon or screen.weapon
    declared = Declaration.likely(
        table, command, attack, fighter, weapon if weapon in attack.usable(table, fighter) else None
    )
    if attack.ranged and (last := _last_shot(screen, fighter)):
        declared.keep_mode_of(last.words)
    screen.open(ShotPanel(declared, lambda words: screen.conductor.run(Call(command.name, words))))


def use_weapon(screen: PlayScreen, place: int) -> None:
    table, fighter = screen.referee.view(), screen.chosen_fighter()
    for attack in table.game.attacks.values():
        if place < len(fighter.weapons) and fighter.weapons[place] in attack.usable(table, fighter):
            declare(screen, attack, fighter.weapons[place])
            return


def _last_shot(screen: PlayScreen, by: Fighter | None) -> Call | None:
    calls = (event.call for _, event in islice(screen.dice_log.events(), STEPS_SEARCHED))
    shots = (call for call in calls if call and call.name == "shoot")
    return next((shot for shot in shots if by is None or shot.words["fighter"] == quote(by.name)), None)


def shoot_again(screen: PlayScreen) -> None:
    last = _last_shot(screen, screen.fighter) or _last_shot(screen, None)
    if last is None:
        raise InputError(f"There is no shot to repeat: press {screen.key_for('shoot')} to shoot.")
    spent = [FORCE.name, *(option.name for option in options_of(screen.referee.game.shooting.options) if option.once)]
    screen.conductor.run(Call(last.name, {name: raw for name, raw in last.words.items() if name not in spent}))


def amend(screen: PlayScreen) -> None:
    referee, amended = screen.referee, screen.referee.last_attack()
    made = amended.event.call
    assert made
    command = referee.commands[made.name]

    def send(words: dict[str, str]) -> None:
        dropped = {param.name: DROPPED for param in command.params if param.name in made.words and not param.positional}
        changes = (
            f"no-{name}" if raw == DROPPED else f"{name}={raw}" if raw else name
            for name, raw in (dropped | words).items()
        )
        screen.conductor.run(Call("amend", {"changes": " ".join(changes)}), ask_again=panel.ask_again)

    declared = Declaration.as_made(referee.view_before(amended), command, referee.game.attacks[made.name], made.words)
    panel = ShotPanel(declared, send, amending=True)
    screen.open(panel)


def reroll(screen: PlayScreen) -> None:
    rolls = screen.referee.last_attack("re-roll").event.rolls
    dice = enumerate(((rolled, face) for rolled in rolls for face in rolled.faces), 1)
    items = [Item(str(place), f"[{face}] {rolled.purpose}") for place, (rolled, face) in dice if not rolled.counted]
    if not items:
        raise InputError("The last attack has no dice to roll again.")

    def send(places: list[str]) -> None:
        if places:
            screen.conductor.run(Call("reroll", {"which": ",".join(places)}))

    screen.open(Menu("Re-roll", "Which dice are rolled again?", items, send, many=True))
