"""What each key, menu entry and palette entry does. Whatever changes the game ends in a command."""

from collections.abc import Callable
from functools import partial

from companion.commands.warbands import FAMILY as WARBAND
from companion.engine.command import Command
from companion.engine.names import FighterName
from companion.engine.syntax import quote
from companion.errors import InputError
from companion.model.event import Call
from companion.text import title
from companion.ui.kit.dialog import key_name
from companion.ui.kit.menu import Menu, MenuItem
from companion.ui.play import attack_actions, dice_actions, turn_actions
from companion.ui.play.command_bar import CommandBar
from companion.ui.play.controls import PlayControls
from companion.ui.play.keymap import Action

Run = Callable[[], object]
MENU_LABELS = {
    "set": "Edit",
    "adjust": "Edit the table",
    "start": "Start a battle",
    "finish": "Finish the battle",
    "recruit": "Recruit a warband",
    "several": "Several at once",
}


def every_action(screen: PlayControls) -> list[Action]:
    commands = [
        Action(name, each.help, each.family, partial(_begin, screen, each), each.usage)
        for name, each in screen.referee.commands.items()
    ]
    on_screen: list[tuple[str, str, Run]] = [
        ("dice", "Switch between the app's dice and the table's", partial(dice_actions.switch, screen)),
        ("dice-by-side", "Choose which sides roll real dice", partial(dice_actions.choose_by_side, screen)),
        ("command", "Type a command", partial(_command_bar, screen)),
        ("warbands", "Found a warband from a list; hire, buy and sell for it", screen.warbands),
        ("history", "Battles, fighters' records, luck and reports", screen.history),
        ("report", "Write a report of the last battle", partial(_report, screen)),
        ("guesses", "Check again what the last import had to guess", partial(_guesses, screen)),
        ("help", "Keys, commands and rules", screen.help),
        ("home", "Go to the home screen", screen.companion.go_home),
        ("quit", "Leave; everything is already saved", screen.companion.exit),
    ]
    again = Action("again", "Repeat the last shot", "Combat", partial(attack_actions.shoot_again, screen))
    several = Action("several", "Damage, heal or mark several fighters", "Table", lambda: _dialogs(screen)["several"]())
    go = Action("go", "Do what is due next, as the footer says", "Battle", partial(turn_actions.go, screen))
    select = Action("select", "Select a fighter by its letter", "Battle", partial(_select, screen))
    return [
        *commands,
        go,
        select,
        again,
        several,
        *(Action(name, help, "Screen", run) for name, help, run in on_screen),
    ]


def _begin(screen: PlayControls, command: Command) -> None:
    """A command with no dialog of its own is given the selected fighter, and asks for the rest."""
    game = screen.referee.game
    if attack := (game.attacks | {"odds": game.shooting}).get(command.name):
        attack_actions.declare(screen, attack)
    elif command.name == "next":
        turn_actions.move_on(screen)
    elif dialog := _dialogs(screen).get(command.name):
        dialog()
    else:
        _guided(screen, command)


def _dialogs(screen: PlayControls) -> dict[str, Run]:
    # The forms load when one is first wanted, to keep start-up short.
    from companion.ui.play.command_dialogs import dialogs_by_command

    return dialogs_by_command(screen)


def _offered_actions(screen: PlayControls) -> list[Action]:
    """A game without warband lists isn't offered their commands, which can still be typed."""
    actions = list(screen.keymap.actions.values())
    if screen.referee.view().rules.lists:
        return actions
    for_lists = {each.name for each in actions if each.family == WARBAND} - {"standings"} | {"warbands"}
    return [each for each in actions if each.name not in for_lists]


def open_menu(screen: PlayControls) -> None:
    """Everything that can be done, with what fits the moment first."""
    table = screen.referee.view()
    if table.in_battle:
        likely = [*screen.suggestions.possible_commands(screen.fighter, keyless=True), "next"]
        families = ("Table", "This game", "Combat")
    elif screen.fighter:
        likely, families = ["add", "set", "equip", "start"], ("Roster", "Files", "This game")
    else:
        likely, families = ["add", "import", "recruit"], ("House rules", "Screen", "Files")
    if table.rules.lists and not table.in_battle:
        likely.insert(0, "warbands")
    ranks = {name: place for place, name in enumerate((*likely, *families))}
    actions = sorted(_offered_actions(screen), key=lambda a: ranks.get(a.name, ranks.get(a.family, len(ranks))))
    items = [
        MenuItem(each.name, MENU_LABELS.get(each.name, title(each.name)), each.help, key_name(each.key))
        for each in actions
    ]
    about = screen.fighter.name if screen.fighter else "the table"
    screen.open(Menu(f"Menu · {about}", "", items, lambda names: screen.run_instead(names[0])))


def _guided(screen: PlayControls, command: Command) -> None:
    words = {}
    first = command.params[0] if command.params else None
    if first and first.positional and isinstance(first.kind, FighterName):
        words[first.name] = quote(screen.chosen_fighter().name)
        if screen.weapon and command.param("weapon"):
            words["weapon"] = quote(screen.weapon.label)
    screen.conductor.run(Call(command.name, words), guided=True)


def _select(screen: PlayControls) -> None:
    screen.open(turn_actions.LetterPrompt(screen))


def _command_bar(screen: PlayControls) -> None:
    on_screen = {
        name: partial(screen.run_instead, name) for name, each in screen.keymap.actions.items() if not each.usage
    }
    screen.open(CommandBar(screen.referee, screen.companion.memory.lines, screen.conductor.run, on_screen))


def _report(screen: PlayControls) -> None:
    from companion.ui.screens.history import HistoryScreen

    history = HistoryScreen(screen.referee)
    history.offer_report()
    screen.app.push_screen(history)


def _guesses(screen: PlayControls) -> None:
    if not screen.reopen_checklist:
        raise InputError(
            f"No import has had to guess since this campaign was opened: {screen.key_for('set')} edits a unit."
        )
    screen.reopen_checklist()
