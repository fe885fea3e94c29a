"""The base of every screen: a stack of dialogs, a footer, and a guard round whatever a key or click does."""

from typing import cast

from textual import events
from textual.screen import Screen

from companion.errors import CompanionError
from companion.referee.faults import recorded
from companion.text import printable
from companion.ui.kit.dialog import BACK, Dialog, Hint, button
from companion.ui.kit.ink import Inks
from companion.ui.kit.line import Click, Line, paragraph
from companion.ui.kit.pane import Pane, Source, View
from companion.ui.kit.themed_app import ThemedApp

# Below this nothing useful fits. It is a little under 80x24, so that a tmux status line doesn't get in the way.
SMALLEST = 72, 20
# An Enter this soon after an answer that needed none was meant for that answer.
HABIT_SECONDS = 0.8


class BaseScreen(Screen[None]):
    AUTO_FOCUS = ""

    def __init__(self) -> None:
        super().__init__()
        self.dialogs: list[Dialog] = []
        self.messages: list[tuple[str, str]] = []  # text and ink
        self.panes: list[Pane] = []
        self.expects_enter = False
        self._key_time: float | None = None  # of the key that is being handled; None for a click
        self._answer_time: float | None = None
        self.footer = self.pane(self.draw_footer, "footer")
        self.too_small = self.pane(self._draw_too_small, "too-small")

    @property
    def inks(self) -> Inks:
        return cast(ThemedApp, self.app).inks

    @property
    def dialog(self) -> Dialog | None:
        return self.dialogs[-1] if self.dialogs else None

    def pane(self, source: Source, name: str, *, framed: bool = False, scrolls: bool = False) -> Pane:
        wheel = (lambda step: self.wheel(name, step)) if scrolls else None
        self.panes.append(Pane(self, source, id=name, classes="framed" if framed else "", wheel=wheel))
        return self.panes[-1]

    # What a screen adds

    def own_key(self, key: str) -> None:
        """A key pressed with no dialog open."""

    def own_hints(self) -> list[Hint]:
        return []

    def help(self) -> None:
        """Opens help for what has the focus."""

    def wheel(self, pane: str, step: int) -> None:
        self.press("down" if step > 0 else "up")

    # Dialogs and messages

    def open(self, dialog: Dialog) -> None:
        dialog.host = self
        self.dialogs.append(dialog)

    def close(self, dialog: Dialog) -> None:
        if dialog in self.dialogs:
            self.dialogs.remove(dialog)

    def say(self, text: str, ink: str = "key") -> None:
        if (printable(text), ink) not in self.messages:
            self.messages.append((printable(text), ink))

    def message_lines(self, width: int) -> list[Line]:
        sign = {"bad": "✗", "warn": "!"}
        return [
            line for text, ink in self.messages for line in paragraph(f"{sign.get(ink, '»')} {text}", width, ink, 2)
        ]

    # Keys and clicks

    def do(self, action: Click, key_time: float | None = None) -> None:
        """Whatever goes wrong, the player gets a sentence and keeps what was typed."""
        self._key_time = key_time
        try:
            action()
        except Exception as error:
            self.complain(error if isinstance(error, CompanionError) else recorded(error, "the screen"))
        self.redraw()

    def complain(self, error: CompanionError) -> None:
        if self.dialog:
            self.dialog.problem = printable(str(error))
        else:
            self.say(str(error), "bad")

    def press(self, key: str) -> None:
        dialog = self.dialog
        if self.has_class("too-small"):
            return
        expected, self.expects_enter = self.expects_enter, False
        if key == "enter" and expected and self._is_from_habit():
            return
        if key == "f1" or (key == "?" and dialog and not dialog.takes_text):
            self.help()
        elif dialog is None:
            self.own_key(key)
        elif key == "escape":
            dialog.cancel()
        elif key == BACK and dialog.on_back:
            dialog.on_back()
        else:
            dialog.problem = ""
            dialog.press(key)

    def expect_enter(self) -> None:
        """A prompt has taken its answer without Enter, which a player may still press."""
        self.expects_enter, self._answer_time = self._key_time is not None, self._key_time

    def _is_from_habit(self) -> bool:
        if self._key_time is None or self._answer_time is None:
            return False
        return self._key_time - self._answer_time < HABIT_SECONDS or bool(self.dialog and self.dialog.enter_rolls)

    def paste(self, text: str) -> None:
        self.expects_enter = False
        if self.dialog and not self.has_class("too-small"):
            self.dialog.problem = ""
            self.dialog.paste(text)

    # Drawing

    def redraw(self) -> None:
        if self.is_mounted:
            for pane in self.panes:
                pane.redraw()

    def highlight(self, focused: Pane) -> None:
        for pane in self.panes:
            pane.set_class(pane is focused, "focus")

    def view_of(self, source: Source, width: int, height: int) -> View:
        try:
            return source(width, height)
        except Exception as error:
            reason = error if isinstance(error, CompanionError) else recorded(error, "drawing the screen")
            return View(paragraph(printable(str(reason)), width, "bad"))

    def draw_dialog(self, width: int, height: int) -> View:
        assert self.dialog
        return View(self.dialog.draw(width, height), self.dialog.title)

    def draw_footer(self, width: int, height: int) -> View:
        """The last hints, such as Esc and help, always show. The others show as far as they fit."""
        if self.dialog and (own := self.dialog.footer(width)) is not None:
            return View([own])
        hints = self.dialog.all_hints() if self.dialog else self.own_hints()
        buttons = [button(self, hint) if hint.key else Line(hint.text, "dim") for hint in hints]
        kept = 1 if self.dialog else 3
        while len(buttons) > kept and sum(each.width + 2 for each in buttons) > width + 1:
            del buttons[-kept - 1]
        line = Line().on("band")
        for place, each in enumerate(buttons):
            line.add("  " if place else " ").extend(each)
        return View([line])

    def _draw_too_small(self, width: int, height: int) -> View:
        text = f"This window is {width}x{height}. Make it 80x24 or larger: nothing is lost. Ctrl+Q quits."
        return View(paragraph(text, width, "bold"))

    def on_resize(self, event: events.Resize) -> None:
        self.set_class(event.size.width < SMALLEST[0] or event.size.height < SMALLEST[1], "too-small")

    def on_screen_resume(self) -> None:
        self.redraw()
