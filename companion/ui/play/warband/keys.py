"""The warband screen's keys, as its footer and its help name them."""

from typing import Any

from companion.engine.table import Table
from companion.model.fighter import Fighter
from companion.ui.kit.dialog import Hint, key_name
from companion.ui.kit.line import Line, paragraph
from companion.ui.play.conductor import FORCE_KEY
from companion.ui.play.warband.deals import Deal
from companion.ui.play.warband.panels import HIRE_ROW, problem_lines
from companion.warbands import grouping, members

# Each key of the members' list: its word in the footer, and its line of help.
KEYS = {
    "h": ("hire", "Hire a warrior, or a group of henchmen"),
    "b": ("buy", "Buy for the selected warrior, its whole group or the stash. Enter does the same"),
    "s": ("sell", "Sell one of its items"),
    "p": ("pass", "Pass one of its items to another warrior, or to the stash"),
    "g": ("group", "Hire more henchmen into the group, or merge another with it"),
    "c": ("captive", "Ransom, free or kill a captive that it holds, or one of its own"),
    "n": ("name", "Give it another name"),
    "d": ("dismiss", "Let it go"),
    "f": ("found", "Found another warband"),
    "w": ("sheet", "Write the sheet to print, or save the warband for a friend"),
    "tab": ("next", "Go to the next warband"),
    "u": ("undo", "Undo the last change. Ctrl+Z does that among the offers too, and U redoes it"),
}
MORE_KEYS = "  ".join(f"{key} {KEYS[key][0]}" for key in "ndfw")  # those that a narrow footer has no room for
SHOP_HELP = (
    "Among the offers, Enter or a digit takes one, and letters search. Tab goes between hiring and buying, and - sells "
    "the item under the cursor. ✗ marks what the purse or the list doesn't allow: the card says why, and ! goes ahead."
)
ALWAYS = (Hint("?", "help"), Hint("escape", "back"))


def member_hints(table: Table[Any], side: str, row: str, fighter: Fighter | None) -> list[Hint]:
    """The most wanted first, since a narrow footer drops the last ones."""
    keys = ["h", "b"]
    if row != HIRE_ROW:
        keys += ["s", "p"]
    if fighter and grouping.has_group(table, fighter):
        keys.append("g")
    if members.captives_of(table, side):
        keys.append("c")
    if len(members.warbands(table)) > 1:
        keys.append("tab")
    keys += ["f", "w"]
    if fighter:
        keys += ["d", "n"]
    return [*(Hint(key, KEYS[key][0]) for key in (*keys, "u")), *ALWAYS]


def shop_hints(row: str, deal: Deal | None, held: list[str]) -> list[Hint]:
    if row == HIRE_ROW:
        hints = [Hint("enter", "hire"), Hint("tab", "to buying")]
    else:
        hints = [Hint("enter", "buy"), Hint("tab", "to hiring")]
    if deal and deal.refusals:
        hints.append(Hint(FORCE_KEY, "anyway"))
    if deal and deal.item and deal.key in held:
        hints.append(Hint("-", "sell"))
    return [*hints, Hint("", "type to search"), Hint("ctrl+z", "undo"), *ALWAYS]


def help_page(table: Table[Any], side: str, width: int) -> list[Line]:
    """It ends with all that is wrong with the warband, which its panel may have no room for."""
    lines = []
    for key, (_, text) in KEYS.items():
        lines += Line(f"{key_name(key):<5}", "key").add(text).wrapped(width, 5)
    return [*lines, Line(), *paragraph(SHOP_HELP, width), Line(), *problem_lines(table, side, width)]
