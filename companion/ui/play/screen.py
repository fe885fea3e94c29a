"""The play screen: it takes the keys, and follows the game as each command is committed.

What only a key or a click needs is imported where it is used, so that the first frame doesn't wait for it.
"""

from __future__ import annotations

import asyncio
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from textual.app import SystemCommand
from textual.timer import Timer

from companion.commands.suggestions import Suggestions, sides_left
from companion.referee.referee import Referee
from companion.referee.reply import Reply
from companion.text import title
from companion.ui.kit.dialog import key_name
from companion.ui.kit.keys import keyboard_hint
from companion.ui.kit.menu import STEPS, stepped
from companion.ui.panels.dice_log import entry_lines, harm_in_words
from companion.ui.panels.roster import involved_in, roster_order
from companion.ui.play.keymap import Action
from companion.ui.play.layout import PlayLayout
from companion.verbs import side_does

if TYPE_CHECKING:
    from companion.referee.attempt import Attempt

FOCUS_ORDER = ("roster", "weapons", "log")
IDLE_SECONDS = 1.0


class PlayScreen(PlayLayout):
    def __init__(self, referee: Referee, newcomer: bool = False) -> None:
        super().__init__(referee)
        self._followed: Suggestions | None = None  # those that the cursor last followed
        self._idle: Timer | None = None
        self._catch_up()
        if newcomer:
            self.say(f"Press {self.key_for('shoot')}, then Enter, to fire. {self.key_for('help')} explains the rest.")
        if offer := referee.game.offer(referee.view()):
            name, question = offer
            self.say(f"{question} Press {self.key_for(name)} for {name}.")
        for problem in (*self.companion.preferences.problems, *self.keymap.problems):
            self.say(problem, "warn")

    def on_mount(self) -> None:
        self._idle = self.set_interval(IDLE_SECONDS, self._while_idle)
        self.set_timer(0.2, self._after_first_frame)

    def every_action(self) -> list[Action]:
        from companion.ui.play import actions

        return actions.every_action(self)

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
        if up in self.passed_over and up != self._selected and not (undone or self._is_owed(up)):
            up = self.next_up.id if self.next_up else self._selected
        self.select(up if up in state.fighters else next(iter(state.fighters), ""))
        if turn and len(left := sides_left(state)) < 2:
            who = f"Only {side_does(left[0], 'is')}" if left else "Nobody is"
            self.say(f"{who} left: {self.key_for('finish')} finishes the battle.")
        if state.aftermath and not self.dialog:
            from companion.ui.play import turn_actions

            turn_actions.guide_aftermath(self)

    def _is_owed(self, key: str) -> bool:
        """Whether the rules fix this fighter's place in the order, as for one who strikes back."""
        return any(each.in_order for each in self.suggestions.by_fighter.get(key, []))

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
