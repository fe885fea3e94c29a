"""The middle of a large screen: what is due, the odds of the likely attack, and the two fighters' cards."""

from contextlib import suppress

from companion.commands.attacks import headline
from companion.commands.declaration import Declaration
from companion.commands.suggestions import Suggestions, due_in_words
from companion.errors import InputError
from companion.model.fighter import Fighter
from companion.ui.kit.line import Line, at_most, flow
from companion.ui.kit.pane import View
from companion.ui.panels.card import card
from companion.ui.panels.odds import crib_lines, odds_row, odds_table

MOST_DUE_LINES = 3
MOST_DUE_NAMED = 20


def draw_desk(suggested: Suggestions, fighter: Fighter, likely: Declaration | None, width: int, height: int) -> View:
    table = suggested.table
    # The footer says what is due for the selected fighter.
    others_are_due = any(key != fighter.id for key in suggested.by_fighter)
    lines = _due_lines(suggested, fighter, width) if others_are_due else []
    if likely:
        with suppress(InputError):
            shot = likely.forecast()
            lines.append(Line(f"── If {headline(shot.attack, table, shot.order, shot.plan)}", "key"))
            lines += crib_lines(shot.plan, width, "")
            lines += odds_table([odds_row("", shot)], Line(), width)
    if lines:
        lines.append(Line("─" * width, "dim"))
    lines += card(table, fighter, width)
    if likely and likely.target and len(lines) + 1 < height:
        lines += [Line("── Likely target", "key"), *card(table, likely.target, width)]
    return View(at_most(lines, height), "Still to do" if others_are_due else "Cards")


def _due_lines(suggested: Suggestions, selected: Fighter, width: int) -> list[Line]:
    items = [
        Line(suggested.letters.get(key, " "), "key")
        .add(f" {due[0].fighter.name}", "bold" if key == selected.id else "")
        .add(f" {due_in_words(due[0])}", "dim")
        for key, due in list(suggested.by_fighter.items())[:MOST_DUE_NAMED]
    ]
    return at_most(flow(items, width - 2, gap=3), MOST_DUE_LINES)
