"""What each panel and dialog shows, for the top of the help that is opened from it."""

from collections.abc import Iterable
from typing import Any

from companion.engine.table import Table
from companion.rulebook.checking import stat_keys, weapon_keys
from companion.rulebook.reading import Key
from companion.rulebook.schema import Weapon
from companion.ui.kit.dialog import Dialog
from companion.ui.kit.form import Form
from companion.ui.kit.menu import Menu
from companion.ui.play.command_bar import CommandBar
from companion.ui.play.dice_prompt import DicePrompt
from companion.ui.play.path_prompt import PathPrompt
from companion.ui.play.shot_panel import ShotPanel

ODDS = (
    "Odds are exact, and for the first target. hit: at least one hit. harm: it takes damage. out: it is put out. "
    "dry: the weapon must then reload or cool. mean: the average damage, beside a histogram from none upward."
)
DICE = "Dice: ✓ passed, ★ counts extra, ✗ failed, ~ not kept, ×9 nine of that face."
_DIALOGS: dict[type[Dialog], str] = {
    ShotPanel: (
        "An attack before any die is rolled: its target and weapon, what each roll needs and why, and the odds. "
        f"A reminder is a rule that you must apply yourselves.\n{ODDS}"
    ),
    DicePrompt: "The app is waiting for dice from the table: type what they show. A whole roll needs no Enter.",
    CommandBar: "Type any command. The part Commands lists them all.",
    PathPrompt: "Type or paste a file's path, or drop the file on the window. Tab completes it.",
    Form: (
        "Typing replaces a value, and ←→ steps through its choices. A * marks what you have changed, and a line that "
        "starts with = shows how it is read. Enter saves it all as one undo step."
    ),
    Menu: "A digit picks that row, and letters narrow the list.",
}


def about_dialog(dialog: Dialog) -> str:
    return next((text for kind, text in _DIALOGS.items() if isinstance(dialog, kind)), "")


def about_panel(table: Table[Any], panel: str) -> str:
    schema = type(table.rules)
    if panel == "roster":
        return (
            "Everyone by side, with the health that is left. ▶ is the selected fighter, whom the keys act on. A "
            "condition shows its level, and (2r) is 2 rounds left. A side on the bench takes one line.\n"
            "• has something to do, ✓ has gone, » is the target, and + has more on its card (Tab, ↑). The capital is "
            "the fighter's letter in every list."
        )
    if panel == "weapons":
        own = (key for name, key in weapon_keys(schema).items() if name not in Weapon.__struct_fields__)
        return (
            "The selected fighter's weapons, whether each is ready, and its stats. What their traits do is under "
            f"Traits and conditions.\n{_meanings(own)}\n{_meanings(stat_keys(schema).values())}"
        )
    return f"Every roll, with what it needed and why, and all that followed from it.\n{DICE}"


def _meanings(keys: Iterable[Key]) -> str:
    return " ".join(f"{key.label}: {key.meaning}." for key in keys if key.meaning)
