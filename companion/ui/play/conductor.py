"""Takes a command from its first word to its commit, putting each question and refusal to the player."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any, Protocol

from companion.asks import DiceMode, Roll
from companion.engine.syntax import split_list, unquote
from companion.engine.table import Table
from companion.errors import CompanionError, Declined, RuleRefusal, StorageError
from companion.model.event import Call
from companion.referee.referee import Referee
from companion.referee.reply import Reply
from companion.text import shorten, title
from companion.ui.kit.dialog import Dialog, Hint, Host, Notice
from companion.ui.kit.line import Click

if TYPE_CHECKING:
    from companion.referee.attempt import Attempt, Question

FORCE_KEY = "!"
LONGEST_HEADING = 36


class ConductedScreen(Host, Protocol):
    referee: Referee
    dialogs: list[Dialog]
    messages: list[tuple[str, str]]

    def say(self, text: str, ink: str = ...) -> None: ...
    def dice_mode(self, roll: Roll) -> DiceMode: ...
    def committed(self, attempt: Attempt, reply: Reply) -> None: ...
    def ways_round(self) -> dict[Hint, Click]: ...


class Conductor:
    def __init__(self, screen: ConductedScreen) -> None:
        self._screen = screen
        self._referee = screen.referee
        self._asking: Dialog | None = None
        self.draft: Table[Any] | None = None  # the table as far as a command that is waiting for an answer has got
        self.asked_about = ""  # the id of the fighter whom a step after a battle is asking about
        self.unsaved = False  # the last attempt to save failed

    def run(
        self,
        call: Call,
        *,
        guided: bool = False,
        ask_again: bool = False,
        retype_dice: bool = False,
        first_answer: list[str] | None = None,
    ) -> None:
        """Wrong words raise, so that the dialog that sent them stays open with what was typed.

        `first_answer` is for a first question that is sure to come.
        """
        attempt = self._referee.begin(call)
        attempt.attended, attempt.guided, attempt.dice_mode = True, guided, self._screen.dice_mode
        if ask_again:
            attempt.answers.doubt()
        if retype_dice:
            attempt.dice.doubt()
        if first_answer:
            self._referee.advance(attempt)
            attempt.answer(first_answer)
        self._screen.messages.clear()
        self._advance(attempt)

    def _advance(self, attempt: Attempt) -> None:
        self.draft, self.asked_about = None, ""
        try:
            step = self._referee.advance(attempt)
        except CompanionError as error:
            self._refused(attempt, error)
            return
        if not isinstance(step, Reply):
            from companion.ui.play.questions import dialog_for  # loaded late, to keep start-up short

            self.draft = step.table
            if attempt.command.name == "step":
                self.asked_about = _fighter_in(step)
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
        # From a refusal or a step after a battle, Esc returns to where the command came from. Otherwise it cancels all.
        returns = isinstance(dialog, Notice) or attempt.command.name == "step"
        dialog.on_cancel = self._dismiss if returns else self.cancel
        dialog.on_back = (lambda: self._back(attempt)) if attempt.can_go_back else None
        self._screen.open(dialog)

    def _back(self, attempt: Attempt) -> None:
        attempt.back()
        self._advance(attempt)

    def _dismiss(self) -> None:
        if self._asking:
            self._screen.close(self._asking)
        self._asking, self.draft, self.asked_about = None, None, ""

    def cancel(self) -> None:
        self._dismiss()
        self._screen.dialogs.clear()


def _fighter_in(question: Question) -> str:
    """The id of whoever rolls, or else of the one whom the question names: `Old Tom` before `Tom`."""
    ask = question.ask
    if isinstance(ask, Roll):
        return ask.by.id if ask.by else ""
    named = [each for each in question.table.state.fighters.values() if f" {each.name} " in f" {ask.prompt}"]
    return max(named, key=lambda each: len(each.name)).id if named else ""


def _heading(attempt: Attempt, question: Question) -> str:
    """What is being done, where the command has said so briefly, or else its name and whom it is about."""
    said = next((entry.text for entry in question.table.log.entries if entry.kind == "title"), "").partition(" · ")[0]
    if 0 < len(said) <= LONGEST_HEADING:
        return said
    names = map(unquote, split_list(attempt.words_used.get("fighter", "")))
    return shorten(" · ".join(filter(None, [title(attempt.command.name), ", ".join(names)])), LONGEST_HEADING)
