"""The keys that begin an attack, repeat one, or go back to the last one."""

from itertools import islice
from typing import NamedTuple

from companion.commands.attacks import AnyAttack, verb
from companion.commands.declaration import Declaration
from companion.commands.parser import DROPPED, FORCE
from companion.commands.results import RESULT
from companion.engine.attack import options_of
from companion.engine.game import game_at
from companion.engine.syntax import quote
from companion.errors import InputError
from companion.model.event import Call, Event
from companion.model.fighter import Fighter, WeaponState
from companion.referee import amending
from companion.referee.attempt import PAID_BY
from companion.referee.timeline import ATTACK, REROLLABLE, find_last, subject_of
from companion.referee.validation import table_of
from companion.ui.kit.menu import Menu, MenuItem
from companion.ui.panels.weapons import listed_weapons
from companion.ui.play.command_bar import CommandBar
from companion.ui.play.controls import PlayControls
from companion.ui.play.shot_panel import ShotPanel

STEPS_SEARCHED = 300


def likely_attack(screen: PlayControls, attack: AnyAttack, weapon: WeaponState | None = None) -> Declaration:
    """As the selected fighter would most likely make it."""
    table, fighter = screen.referee.view(), screen.chosen_fighter()
    command = screen.referee.commands[verb(attack)]
    due = next((each for each in screen.suggestions.due_of(fighter) if each.command == command.name), None)
    weapon = weapon or screen.weapon
    usable = weapon if weapon in attack.usable(table, fighter) else None
    return Declaration.likely(table, command, attack, fighter, usable, due)


def likeliest_attack(screen: PlayControls) -> Declaration | None:
    """The one that is due, or else the one that suits the selected fighter, if it can make any."""
    game, fighter = screen.referee.game, screen.chosen_fighter()
    due = (game.attacks[each.command] for each in screen.suggestions.due_of(fighter) if each.command in game.attacks)
    try:
        return likely_attack(screen, next(due, game.melee if fighter.engaged and game.melee else game.shooting))
    except InputError:
        return None


def declare(screen: PlayControls, attack: AnyAttack, weapon: WeaponState | None = None) -> None:
    declared = likely_attack(screen, attack, weapon)
    if attack.ranged and (last := _last_shot(screen, declared.fighter)):
        declared.keep_mode_of(last.call.words)

    def send(words: dict[str, str]) -> None:
        screen.conductor.run(Call(verb(attack), words))

    real_dice = screen.dice.mode_for(declared.fighter.side) == "table"
    screen.open(ShotPanel(declared, screen.suggestions.letters, send, real_dice=real_dice))


def use_weapon(screen: PlayControls, place: int) -> None:
    table, fighter = screen.referee.view(), screen.chosen_fighter()
    weapons = listed_weapons(table, fighter)
    for attack in game_at(table).attacks.values():
        if place < len(weapons) and weapons[place] in attack.usable(table, fighter):
            declare(screen, attack, weapons[place])
            return


class _PastShot(NamedTuple):
    line: int
    event: Event
    call: Call


def _last_shot(screen: PlayControls, by: Fighter | None) -> _PastShot | None:
    for line, event in islice(screen.dice_log.events(), STEPS_SEARCHED):
        if event.call and event.call.name == "shoot":
            shot = _PastShot(line, event, event.call)
            if by is None or _fired_by(shot, by):
                return shot
    return None


def _fired_by(shot: _PastShot, fighter: Fighter) -> bool:
    """A shot's tallies hold the shooter's id beside the name that it had."""
    name = shot.call.words["fighter"]
    return any(tally.fighter == fighter.id and quote(tally.name) == name for tally in shot.event.tallies)


def shoot_again(screen: PlayControls) -> None:
    last = _last_shot(screen, screen.fighter) or _last_shot(screen, None)
    if last is None:
        raise InputError(f"There is no shot to repeat: press {screen.key_for('shoot')} to shoot.")
    call = amending.repeated(screen.referee.store, last.line, last.event)
    spent = [FORCE.name, *(option.name for option in options_of(screen.referee.game.shooting.options) if option.once)]
    words = {name: raw for name, raw in call.words.items() if name not in spent}
    if RESULT.name in words:
        words[RESULT.name] = ""  # this shot has its own outcome, which is asked for
    screen.conductor.run(Call(call.name, words))


def amend(screen: PlayControls) -> None:
    referee = screen.referee
    amended = amending.go_back(referee.store, (ATTACK,), "amend")
    made = amending.without_payers(amended.call)
    command = referee.commands[made.name]
    if made.name not in referee.game.attacks:
        bar = CommandBar(referee, screen.companion.memory.lines, screen.conductor.run)
        bar.editor.set("amend ")
        screen.open(bar)
        return

    def send(words: dict[str, str]) -> None:
        dropped = {param.name: DROPPED for param in command.params if param.name in made.words and not param.positional}
        changes = (
            f"no-{name}" if raw == DROPPED else f"{name}={raw}" if raw else name
            for name, raw in (dropped | words).items()
        )
        call = Call("amend", {"changes": " ".join(changes)})
        screen.conductor.run(call, ask_again=panel.ask_again, retype_dice=panel.retype_dice)

    declared = Declaration.as_made(table_of(amended.before), command, referee.game.attacks[made.name], made.words)
    _, event = find_last(referee.store.steps(), (ATTACK,), "amend")
    typed_dice = any(rolled.typed for rolled in event.rolls)
    panel = ShotPanel(declared, screen.suggestions.letters, send, amending=True, typed_dice=typed_dice)
    screen.open(panel)


def reroll(screen: PlayControls) -> None:
    _, event = find_last(screen.referee.store.steps(), REROLLABLE, "re-roll")
    subject = subject_of(event)

    def send(places: list[int]) -> None:
        call = Call("reroll", {"which": f"{subject} {','.join(map(str, places))}"})
        if len(places) == 1 and (payers := screen.referee.game.reroll_payers(screen.referee.view())):
            screen.open(_payment_menu(screen, call, payers, event))
        elif places:
            screen.conductor.run(call)

    from companion.ui.play.reroll_menu import RerollMenu

    menu = RerollMenu(event.rolls, send, event.label)
    if menu.is_empty:
        raise InputError(f"The last {subject} has no dice to roll again.")
    screen.open(menu)


def _payment_menu(screen: PlayControls, reroll: Call, payers: dict[str, str], event: Event) -> Menu:
    """Those who rolled in that command come first."""

    def send(keys: list[str]) -> None:
        screen.conductor.run(Call(reroll.name, reroll.words | {PAID_BY: keys[0]}))

    rollers = {rolled.by for rolled in event.rolls}
    items = [MenuItem(key, payers[key]) for key in sorted(payers, key=lambda key: key not in rollers)]
    return Menu("Re-roll", "Who pays for it?", [*items, MenuItem("", "Nobody")], send)
