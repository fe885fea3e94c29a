"""The play screen's panes: how large each is, what it draws, and what a click on it does.

What only a key or a click needs is imported where it is used, so that the first frame doesn't wait for it.
"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from textual import events
from textual.app import ComposeResult

from companion.engine.table import Table
from companion.model.fighter import Fighter
from companion.referee.referee import Referee
from companion.ui.kit.dialog import Hint
from companion.ui.kit.line import Line, at_most, paragraph
from companion.ui.kit.pane import View
from companion.ui.panels.card import card
from companion.ui.panels.roster import draw_roster
from companion.ui.panels.roster_rows import Marks, RosterCells
from companion.ui.panels.status import draw_status
from companion.ui.panels.verdict import draw_verdict, last_outcome
from companion.ui.panels.weapons import draw_weapons
from companion.ui.play.controls import PlayControls

if TYPE_CHECKING:
    from companion.ui.play.shot_panel import ShotPanel

LARGE = 120, 34
LOG_ROWS = 6  # on a small screen
TALL = 30  # from this height, the log has rows enough for a long result


class PlayLayout(PlayControls):
    def __init__(self, referee: Referee) -> None:
        super().__init__(referee)
        self._roster_cells = RosterCells(self.suggestions.table)
        self._involved: list[str] = []  # who dealt or took the last command's harm, kept in view until the next key
        self._result_rows = 0  # the log borrows rows to show a long result whole, until the next key
        self._status = self.pane(self._draw_status, "status")
        self._roster = self.pane(self._draw_roster, "roster", framed=True, scrolls=True)
        self._weapons = self.pane(self._draw_weapons, "weapons", framed=True, scrolls=True)
        self._desk = self.pane(self._draw_desk, "desk", framed=True, scrolls=True)
        self._log_pane = self.pane(self._draw_log, "log", framed=True, scrolls=True)
        self._verdict = self.pane(self._draw_verdict, "verdict", framed=True)
        self._fit(*self.app.size)
        self.highlight(self._roster)

    def compose(self) -> ComposeResult:
        yield from (self._status, self._roster, self._weapons, self._desk, self._log_pane, self._verdict)
        yield from (self.footer, self.too_small)

    def on_resize(self, event: events.Resize) -> None:
        self._fit(*event.size)

    def _fit(self, width: int, height: int) -> None:
        self.set_class(width >= LARGE[0] and height >= LARGE[1], "large")

    @property
    def _shot_panel(self) -> ShotPanel | None:
        """It stays open under the questions that its attack raises."""
        if not self.dialogs:
            return None
        from companion.ui.play.shot_panel import ShotPanel

        return next((dialog for dialog in self.dialogs if isinstance(dialog, ShotPanel)), None)

    @property
    def _shown(self) -> Table[Any]:
        """The table that the panels draw: the one that a dialog is about, or else the saved one."""
        if (panel := self._shot_panel) and panel is self.dialog:
            return panel.declared.table
        return self.conductor.draft or self.suggestions.table

    @property
    def _in_view(self) -> str:
        """The id of the fighter that the panels are about."""
        return self.conductor.asked_about or self._selected

    def _focus(self, panel: str) -> None:
        self.focus_on = panel
        self.dice_log.rest()

    @property
    def _weapon_places(self) -> int:
        """On a small screen, the fighter's card has a place after its weapons."""
        weapons = len(self.fighter.weapons) if self.fighter else 0
        return weapons if self.has_class("large") else weapons + 1

    def _click_fighter(self, fighter: Fighter) -> None:
        from companion.ui.play import actions

        if (panel := self._shot_panel) and panel is self.dialog:
            panel.aim_at(panel.declared.table.state.fighters[fighter.id])
        elif not self.dialog:
            self._focus("roster")
            if fighter.id == self._selected:
                actions.open_menu(self)
            self.select(fighter.id)

    def _click_weapon(self, place: int) -> None:
        from companion.ui.play import attack_actions

        if self.dialog in (None, self._shot_panel):
            self.dialogs.clear()
            attack_actions.use_weapon(self, place)

    # Drawing

    def redraw(self) -> None:
        may_grow = not self.dialog and not self.has_class("large")
        self.set_class(may_grow and self.focus_on == "log", "reading")
        wanted = self._result_rows - LOG_ROWS if may_grow and self.size.height < TALL else 0
        self.set_class(0 < wanted <= 2, "spilling")
        self.set_class(wanted > 2, "spilling-far")
        # Not for a question in the middle of a command, which has to open without the wait for a new layout.
        self.set_class(bool(self.dialog and self.dialog.is_list and not self.conductor.draft), "listing")
        focused = {"roster": self._roster, "weapons": self._weapons, "log": self._log_pane}[self.focus_on]
        self.highlight((self._desk if self.has_class("large") else self._weapons) if self.dialog else focused)
        super().redraw()

    def own_hints(self) -> list[Hint]:
        names = self.suggestions.likely_actions(self.fighter)
        hints = [*map(self.hint, names), Hint("enter", "menu")]
        if "command" not in names:
            hints.append(self.hint("command"))
        return [hint for hint in (*hints, self.hint("help")) if hint.key]

    def _draw_status(self, width: int, height: int) -> View:
        if self.referee.store.read_only:
            saved = Line(" read-only ", "on-warn")
        else:
            saved = Line(" SAVE FAILED ", "on-bad") if self.conductor.unsaved else Line("saved", "good")
        scoring = None if self.dialog or not self.referee.state.turn else partial(self.run_instead, "score")
        return draw_status(self._shown, self.fighter, saved, scoring, width)

    def _draw_roster(self, width: int, height: int) -> View:
        suggested, panel = self.suggestions, self._shot_panel
        marks = Marks(suggested.letters, suggested.by_fighter.keys(), involved=self._involved)
        if panel:
            marks.targets, marks.involved = [target.id for target in panel.declared.targets], []
        selected = panel.declared.fighter.id if panel else self._in_view
        if self._roster_cells.table is not self._shown:
            self._roster_cells = RosterCells(self._shown)
        return draw_roster(self._roster_cells, selected, marks, self._click_fighter, self.key_for, width, height)

    def _draw_weapons(self, width: int, height: int) -> View:
        """On a small screen, this panel lends its place to the open dialog."""
        if self.dialog and not self.has_class("large"):
            return self.draw_dialog(width, height)
        cursor = self._weapon_place if self.focus_on == "weapons" and self._weapon_place < self._weapon_places else None
        table = self._shown
        return draw_weapons(table, table.state.fighters.get(self._in_view), cursor, self._click_weapon, width, height)

    def _draw_desk(self, width: int, height: int) -> View:
        from companion.ui.panels.desk import draw_desk
        from companion.ui.play import attack_actions

        if self.dialog:
            return self.draw_dialog(width, height)
        if self.fighter is None:
            add, start = self.key_for("add"), self.key_for("start")
            text = f"Press {add} to add fighters to two sides, then {start} to start a battle."
            rules = self.referee.view().rules
            if rules.lists:
                text = f"Press {self.key_for('warbands')} to found two warbands, then {start} to start a battle."
            return View([Line(), *paragraph(text, width), Line(), *paragraph(rules.credit, width, "dim")], rules.name)
        return draw_desk(self.suggestions, self.fighter, attack_actions.likeliest_attack(self), width, height)

    def _draw_log(self, width: int, height: int) -> View:
        return self.dice_log.draw(
            self.conductor.draft.log.entries if self.conductor.draft else [], self.message_lines(width), width, height
        )

    def _draw_verdict(self, width: int, height: int) -> View:
        if (panel := self._shot_panel) and (target := panel.declared.target):
            table = self._shown
            return View(at_most(card(table, table.state.fighters.get(target.id, target), width), height), "Target")
        if draft := self.conductor.draft:
            # The last attack's verdict could be taken for this one's.
            fighter = draft.state.fighters.get(self._in_view)
            return View(at_most(card(draft, fighter, width), height) if fighter else [], "Card")
        return draw_verdict(last_outcome(self.referee.state, self.dice_log.events()), width, height)
