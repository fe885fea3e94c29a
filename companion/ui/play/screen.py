"""The three panels, the status line and the footer, and the selection that ties them together.

What only a key or a click needs is imported where it is used, so that the first frame doesn't wait for it.
"""

from __future__ import annotations

import asyncio
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from textual import events
from textual.app import ComposeResult, SystemCommand
from textual.timer import Timer

from companion.commands.suggestions import Suggestions, sides_left
from companion.engine.table import Table
from companion.model.fighter import Fighter
from companion.referee.referee import Referee
from companion.referee.reply import Reply
from companion.text import title
from companion.ui.kit.dialog import Hint, key_name
from companion.ui.kit.keys import keyboard_hint
from companion.ui.kit.line import Line, paragraph
from companion.ui.kit.menu import STEPS, stepped
from companion.ui.kit.pane import View
from companion.ui.panels.card import card
from companion.ui.panels.dice_log import entry_lines, harm_in_words
from companion.ui.panels.roster import draw_roster, involved_in, roster_order
from companion.ui.panels.roster_rows import Marks, RosterCells
from companion.ui.panels.status import draw_status
from companion.ui.panels.verdict import draw_verdict, last_outcome
from companion.ui.panels.weapons import draw_weapons
from companion.ui.play.controls import PlayControls
from companion.ui.play.keymap import Action
from companion.verbs import side_does

if TYPE_CHECKING:
    from companion.referee.attempt import Attempt
    from companion.ui.play.shot_panel import ShotPanel

LARGE = 120, 34
FOCUS_ORDER = ("roster", "weapons", "log")
IDLE_SECONDS = 1.0
LOG_ROWS = 6


class PlayScreen(PlayControls):
    def __init__(self, referee: Referee, newcomer: bool = False) -> None:
        super().__init__(referee)
        self._followed: Suggestions | None = None  # those that the cursor last followed
        self._roster_cells = RosterCells(self.suggestions.table)
        self._involved: list[str] = []  # who dealt or took the last command's harm, kept in view until the next key
        self._result_rows = 0  # the log borrows rows to show a long result whole, until the next key
        self._idle: Timer | None = None
        self._status = self.pane(self._draw_status, "status")
        self._roster = self.pane(self._draw_roster, "roster", framed=True, scrolls=True)
        self._weapons = self.pane(self._draw_weapons, "weapons", framed=True, scrolls=True)
        self._desk = self.pane(self._draw_desk, "desk", framed=True, scrolls=True)
        self._log_pane = self.pane(self._draw_log, "log", framed=True, scrolls=True)
        self._verdict = self.pane(self._draw_verdict, "verdict", framed=True)
        self._fit(*self.app.size)
        self.highlight(self._roster)
        self._catch_up()
        if newcomer:
            self.say(f"Press {self.key_for('shoot')}, then Enter, to fire. {self.key_for('help')} explains the rest.")
        if offer := referee.game.offer(referee.view()):
            name, question = offer
            self.say(f"{question} Press {self.key_for(name)} for {name}.")
        for problem in (*self.companion.preferences.problems, *self.keymap.problems):
            self.say(problem, "warn")

    def compose(self) -> ComposeResult:
        yield from (self._status, self._roster, self._weapons, self._desk, self._log_pane, self._verdict)
        yield from (self.footer, self.too_small)

    def on_mount(self) -> None:
        self._idle = self.set_interval(IDLE_SECONDS, self._while_idle)
        self.set_timer(0.2, self._after_first_frame)

    def on_resize(self, event: events.Resize) -> None:
        self._fit(*event.size)

    def _fit(self, width: int, height: int) -> None:
        self.set_class(width >= LARGE[0] and height >= LARGE[1], "large")

    def every_action(self) -> list[Action]:
        from companion.ui.play import actions

        return actions.every_action(self)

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

    # Following the game

    def committed(self, attempt: Attempt, reply: Reply) -> None:
        from companion.ui.play import turn_actions

        if not reply.saved:
            self._show_reply(reply)
        elif attempt.command.name in ("undo", "redo"):
            self.say(reply.entries[0].plain())
        elif attempt.command.name in ("finish", "step", "skip") and not self.referee.state.aftermath:
            self.say(
                f"That's all. {self.key_for('start')} starts the next battle; {self.key_for('history')} shows this one."
            )
        before = self._followed.table.state if self._followed else self.referee.state
        enlisted = attempt.command.family == "Roster" and len(self.referee.state.fighters) > len(before.fighters)
        self._catch_up(undone=attempt.command.name == "undo")
        if reply.saved and attempt.command.name != "undo":
            self._involved = involved_in(next(self.dice_log.events())[1], self.referee.state)
            self.dice_log.upshot = harm_in_words(before, self.referee.state)
        if attempt.command.name in ("next", "score") and self.referee.view().turn.time_is_up:
            turn_actions.offer_to_finish(self)
        if enlisted or attempt.command.name in ("add", "copy", "import", "recruit"):
            self._selected = next(reversed(self.referee.state.fighters), "")
        if guesses := reply.result.get("guesses"):
            from companion.ui.play.import_checklist import ImportChecklist

            checklist = ImportChecklist(self, guesses)
            self.reopen_checklist = checklist.reopen
            self.open(checklist)
        width = self._log_pane.size.width or 78
        self._result_rows = len([*entry_lines(reply.entries, width), *self.message_lines(width)]) if reply.saved else 0
        if self._idle:
            self._idle.reset()

    def _show_reply(self, reply: Reply) -> None:
        """What a command that only looks has to say isn't in the journal, so the log can't show it."""
        if len(reply.entries) > 4:
            from companion.ui.screens.reader import show_entries

            self.app.push_screen(show_entries(reply.entries))
        else:
            for line in reply.lines():
                self.say(line)

    def _catch_up(self, undone: bool = False) -> None:
        state, turn = self.referee.state, self.referee.state.turn
        self.dice_log.follow(self.referee.store.story())
        self._tell_notices()
        before, self._followed = self._followed, self.suggestions
        if before and self.dice.follow_renames(before.table.state, state):
            self.companion.memory.write()
        if before and before.moment != self.suggestions.moment:
            self.passed_over.clear()
        up = self.suggestions.who_is_up(before if self.fighter else None, self._selected, undone)
        self.select(up if up in state.fighters else next(iter(state.fighters), ""))
        if turn and len(left := sides_left(state)) < 2:
            who = f"Only {side_does(left[0], 'is')}" if left else "Nobody is"
            self.say(f"{who} left: {self.key_for('finish')} finishes the battle.")
        if state.aftermath and not self.dialog:
            from companion.ui.play import turn_actions

            turn_actions.guide_aftermath(self)

    def _tell_notices(self) -> None:
        for notice in self.referee.store.take_notices():
            self.say(notice, "warn")

    def _while_idle(self) -> None:
        if self.referee is self.companion.referee:
            self.do(self._tend_files)

    def _tend_files(self) -> None:
        # An open dialog was filled in from the state as it was, so a change from outside waits for it.
        if not self.dialog and self.referee.store.refresh():
            self._catch_up()
        self.referee.store.checkpoint()
        self._tell_notices()

    def _after_first_frame(self) -> None:
        self.every_action()  # loads the commands, so that the first key finds them ready
        self._look_at_source()

    def _look_at_source(self) -> None:
        """Checking a large ruleset takes several frames, so keys must not wait for it."""
        from companion.commands.ruleset_source import SOURCE_CHANGED, source_has_changed

        state = self.referee.state

        async def look() -> None:
            if await asyncio.to_thread(source_has_changed, state):
                self.do(lambda: self.say(SOURCE_CHANGED, "warn"))

        self.run_worker(look())

    # Keys and clicks

    def press(self, key: str) -> None:
        in_long_list = self.dialog and self.dialog.scrolls and not self.conductor.draft
        if key in ("pageup", "pagedown") and not in_long_list and not self.has_class("too-small"):
            self.dice_log.page(1 if key == "pagedown" else -1)
        else:
            if not (key == "enter" and self.expects_enter):
                self._result_rows, self._involved = 0, []
            super().press(key)

    def own_key(self, key: str) -> None:
        from companion.ui.play import actions, attack_actions

        self.messages = [message for message in self.messages if message[1] == "warn" and key != "escape"]
        if key != self.keymap.key_of("next"):
            self.warned_of = None
        if key in ("tab", "shift+tab", "escape"):
            place = FOCUS_ORDER.index(self.focus_on) + (1 if key == "tab" else -1)
            self._focus("roster" if key == "escape" else FOCUS_ORDER[place % len(FOCUS_ORDER)])
        elif key in STEPS:
            self._move(self.focus_on, key)
        elif key == "enter" and self.weapon:
            attack_actions.use_weapon(self, self._weapon_place)
        elif key == "enter":
            actions.open_menu(self)
        elif len(key) == 1 and "1" <= key <= "9":
            attack_actions.use_weapon(self, int(key) - 1)
        elif action := self.keymap.by_key.get(key):
            action.run()
        elif hint := keyboard_hint(key, self.keymap.by_key):
            self.say(hint)

    def _focus(self, panel: str) -> None:
        self.focus_on = panel
        self.dice_log.rest()

    @property
    def _weapon_places(self) -> int:
        """On a small screen, the fighter's card has a place after its weapons."""
        weapons = len(self.fighter.weapons) if self.fighter else 0
        return weapons if self.has_class("large") else weapons + 1

    def _move(self, panel: str, key: str) -> None:
        if panel == "log":
            self.dice_log.scroll(max(-500, STEPS[key]))
        elif panel == "weapons":
            self._weapon_place = stepped(self._weapon_place, key, self._weapon_places)
        elif ids := [fighter.id for fighter in roster_order(self.referee.state)]:
            place = ids.index(self._selected) if self.fighter else 0
            self.select(ids[stepped(place, key, len(ids))])

    def wheel(self, pane: str, step: int) -> None:
        if self.dialog and pane != "log":
            super().wheel(pane, step)
        elif pane != "desk":
            if pane == "weapons":
                self._focus(pane)
            self._move(pane, "down" if step > 0 else "up")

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

    def palette(self) -> Iterator[SystemCommand]:
        for action in self.keymap.actions.values():
            key = f" ({key_name(action.key)})" if action.key else ""
            yield SystemCommand(
                title(action.name), action.help + key, partial(self.do, partial(self.run_instead, action.name))
            )

    def help(self) -> None:
        from companion.ui.play.help import help_screen

        self.app.push_screen(help_screen(self))

    def warbands(self) -> None:
        from companion.ui.play.warband.screen import WarbandScreen

        self.app.push_screen(WarbandScreen(self, on_leave=self._catch_up))

    def history(self) -> None:
        from companion.ui.screens.history import HistoryScreen

        self.app.push_screen(HistoryScreen(self.referee))

    # Drawing

    def redraw(self) -> None:
        may_grow = not self.dialog and not self.has_class("large")
        self.set_class(may_grow and self.focus_on == "log", "reading")
        wanted = self._result_rows - LOG_ROWS if may_grow and self.size.height < 30 else 0
        self.set_class(0 < wanted <= 2, "spilling")
        self.set_class(wanted > 2, "spilling-far")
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
        selected = panel.declared.fighter.id if panel else self._selected
        if self._roster_cells.table is not self._shown:
            self._roster_cells = RosterCells(self._shown)
        return draw_roster(self._roster_cells, selected, marks, self._click_fighter, self.key_for, width, height)

    def _draw_weapons(self, width: int, height: int) -> View:
        """On a small screen, this panel lends its place to the open dialog."""
        if self.dialog and not self.has_class("large"):
            return self.draw_dialog(width, height)
        cursor = self._weapon_place if self.focus_on == "weapons" and self._weapon_place < self._weapon_places else None
        return draw_weapons(self.referee.view(), self.fighter, cursor, self._click_weapon, width, height)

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
        return draw_desk(self.suggestions, self.fighter, attack_actions.likeliest_attack(self), width)

    def _draw_log(self, width: int, height: int) -> View:
        return self.dice_log.draw(
            self.conductor.draft.log.entries if self.conductor.draft else [], self.message_lines(width), width, height
        )

    def _draw_verdict(self, width: int, height: int) -> View:
        if (panel := self._shot_panel) and (target := panel.declared.target):
            return View(card(self._shown, target, width), "Target")
        if self.conductor.draft:
            return View([], "Rolling")
        return draw_verdict(last_outcome(self.referee.state, self.dice_log.events()), width, height)
