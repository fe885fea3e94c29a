"""The commands that open a form or a menu of their own."""

from collections.abc import Callable
from functools import partial

from companion.errors import InputError
from companion.ui.play import attack_actions, battle_forms, forms, roster_forms, turn_actions
from companion.ui.play.controls import PlayControls
from companion.ui.play.mark_menu import mark_menu, several_menu
from companion.ui.play.path_prompt import PathPrompt
from companion.ui.play.rule_forms import RuleDialogs


def dialogs_by_command(screen: PlayControls) -> dict[str, Callable[[], object]]:
    view, send = screen.referee.view, screen.conductor.run
    return {
        "amend": partial(attack_actions.amend, screen),
        "reroll": partial(attack_actions.reroll, screen),
        "start": partial(_start, screen),
        "several": partial(_several, screen),
        "score": lambda: screen.open(battle_forms.score_form(view(), screen.fighter, send)),
        "finish": partial(turn_actions.offer_to_finish, screen),
        "set": partial(_edit, screen),
        "add": lambda: screen.open(roster_forms.add_menu(view(), screen.fighter, send, screen.open)),
        "equip": lambda: screen.open(roster_forms.equip_menu(view(), screen.chosen_fighter(), send, screen.open)),
        "import": lambda: screen.open(PathPrompt(screen.referee.commands["import"], send)),
        "adjust": lambda: screen.open(forms.table_form(view(), send)),
        "setting": lambda: screen.open(forms.settings_form(view(), send)),
        "weapon": lambda: screen.open(forms.house_rule_menu(view(), "weapon", send, screen.open)),
        "profile": lambda: screen.open(forms.house_rule_menu(view(), "profile", send, screen.open)),
        "trait": lambda: screen.open(RuleDialogs(view(), "trait", screen.fighter, send, screen.open).menu()),
        "condition": lambda: screen.open(RuleDialogs(view(), "condition", screen.fighter, send, screen.open).menu()),
        "mark": lambda: screen.open(mark_menu(view(), [screen.chosen_fighter()], send, screen.open)),
    }


def _several(screen: PlayControls) -> None:
    screen.open(several_menu(screen.referee.view(), partial(screen.conductor.run, guided=True), screen.open))


def _start(screen: PlayControls) -> None:
    if screen.referee.state.turn:
        raise InputError(f"A battle is under way: press {screen.key_for('finish')} to finish it.")
    screen.open(battle_forms.start_menu(screen.referee.view(), screen.fighter, screen.conductor.run, screen.open))


def _edit(screen: PlayControls) -> None:
    at = f"{screen.weapon.label}.state" if screen.weapon else "health-left" if screen.referee.state.turn else "name"
    screen.open(forms.fighter_form(screen.referee.view(), screen.chosen_fighter(), screen.conductor.run, at))
