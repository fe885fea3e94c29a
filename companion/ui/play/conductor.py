"""Takes a command from its first word to its commit, putting each question and refusal to the player."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any, Protocol

from companion.asks import DiceMode, Roll
from companion.engine.table import Table
from companion.errors import CompanionError, Declined, RuleRefusal, StorageError
from companion.model.event import Call
from companion.referee.referee import Referee
from companion.referee.reply import Reply
from companion.text import title
from companion.ui.kit.dialog import Dialog, Hint, Host, Notice
from companion.ui.kit.line import Click

if TYPE_CHECKING:
    from companion.referee.attempt import Attempt, Question

FORCE_KEY = "!"


class Screen(Host, Protocol):
    referee: Referee
    dialogs: list[Dialog]
    messages: list[tuple[str, str]]

    def say(self, text: str, ink: str = ...) -> None: ...
    def dice_mode(self, roll: Roll) -> DiceMode: ...
    def committed(self, attempt: Attempt, reply: Reply) -> None: ...
    def ways_round(self) -> dict[Hint, Click]: ...


class Conductor:
    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._referee = screen.referee
        self._asking: Dialog | None = None
        self.draft: Table[Any] | None = None  # the table as far as a command that is waiting for an answer has got
        self.unsaved = False  # the last attempt to save failed

    def run(self, call: Call, *, guided: bool = False, ask_again: bool = False, retype_dice: bool = False) -> None:
        """Wrong words raise, so that the dialog that sent them stays open with what was typed."""
        attempt = self._referee.begin(call)
        attempt.attended, attempt.guided, attempt.dice_mode = True, guided, self._screen.dice_mode
        if ask_again:
            attempt.answers.doubt()
        if retype_dice:
            attempt.dice.doubt()
        self._screen.messages.clear()
        self._advance(attempt)

    def _advance(self, attempt: Attempt) -> None:
        self.draft = None
        try:
            step = self._referee.advance(attempt)
        except CompanionError as error:
            self._refused(attempt, error)
            return
        if not isinstance(step, Reply):
            from companion.ui.play.questions import dialog_for  # loaded late, to keep start-up short

            self.draft = step.table
            answer = partial(self._answer, attempt)
            self._ask(attempt, dialog_for(step, _heading(attempt, step), answer, attempt))
        else:
            self.cancel()
            self.unsaved &= not step.saved
            self._screen.committed(attempt, step)

    def _answer(self, attempt: Attempt, value: Any) -> None:
        attempt.answer(value)
        self._advance(attempt)

    def _refused(self, attempt: Attempt, error: CompanionError) -> None:
        def force() -> None:
            attempt.force()
            self._advance(attempt)

        if isinstance(error, RuleRefusal) and attempt.activation:
            self._advance(attempt.activation)
            if self.unsaved:
                return
        if isinstance(error, RuleRefusal) and error.forceable:
            self._ask(
                attempt,
                Notice(
                    "Against the rules",
                    str(error),
                    {Hint(FORCE_KEY, "go ahead anyway"): force, **self._screen.ways_round()},
                    "warn",
                ),
            )
        elif isinstance(error, Declined):
            self.cancel()
            self._screen.say(str(error))
        elif isinstance(error, StorageError):
            self.unsaved = True
            retry = {Hint("enter", "try again, with the same dice"): lambda: self._advance(attempt)}
            self._ask(attempt, Notice("Not saved", str(error), retry, "bad bold"))
        elif attempt.can_go_back and error.kind == "input":
            self._back(attempt)
            raise error
        else:
            self._dismiss()
            raise error

    def _ask(self, attempt: Attempt, dialog: Dialog) -> None:
        if self._asking:
            self._screen.close(self._asking)
        self._asking = dialog
        # After a refusal, Esc returns to where the command came from, to change it. Otherwise it cancels the lot.
        dialog.on_cancel = self._dismiss if isinstance(dialog, Notice) else self.cancel
        dialog.on_back = (lambda: self._back(attempt)) if attempt.can_go_back else None
        self._screen.open(dialog)

    def _back(self, attempt: Attempt) -> None:
        attempt.back()
        self._advance(attempt)

    def _dismiss(self) -> None:
        if self._asking:
            self._screen.close(self._asking)
        self._asking = self.draft = None

    def cancel(self) -> None:
        self._dismiss()
        self._screen.dialogs.clear()


def _heading(attempt: Attempt, question: Question) -> str:
    """What is being done, where the command has said so and it is short enough for a border."""
    said = next((entry.text for entry in question.table.log.entries if entry.kind == "title"), "").partition(" · ")[0]
    return said if 0 < len(said) <= 36 else title(attempt.command.name)
