"""A dialog takes every key while it is on top, and draws itself in whichever pane the screen lends it."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple, Protocol

from companion.errors import InputError
from companion.ui.kit.editor import Editor
from companion.ui.kit.line import Click, Line, flow, paragraph

BACK = "shift+tab"
_KEY_NAMES = {
    "enter": "Enter",
    "escape": "Esc",
    " ": "Space",
    BACK: "⇧Tab",
    "pageup": "PgUp",
    "pagedown": "PgDn",
    "right": "→",
}


def key_name(key: str) -> str:
    """As it is shown: `s`, `↑↓`, `F5`, `Ctrl+Z`."""
    if key in _KEY_NAMES:
        return _KEY_NAMES[key]
    return key.title() if len(key) > 1 and key.isascii() else key


class Hint(NamedTuple):
    key: str  # as `press` takes it, so that a click can press it
    text: str


class Host(Protocol):
    @property
    def dialog(self) -> "Dialog | None": ...
    def open(self, dialog: "Dialog") -> None: ...
    def close(self, dialog: "Dialog") -> None: ...
    def press(self, key: str) -> None: ...
    def expect_enter(self) -> None: ...
    @property
    def expects_enter(self) -> bool: ...


class Dialog:
    title = ""
    takes_text = False  # whether `?` is a letter here
    is_list = False  # whether more rows would show more of it
    scrolls = False  # whether it had more rows than room when it was last drawn
    problem = ""  # why the last Enter was refused
    host: Host
    on_cancel: Click | None = None
    on_back: Click | None = None

    @property
    def enter_rolls(self) -> bool:
        """Whether Enter would now have the app roll dice."""
        return False

    def press(self, key: str) -> None:
        raise NotImplementedError

    def draw(self, width: int, height: int) -> list[Line]:
        raise NotImplementedError

    def hints(self) -> list[Hint]:
        return []

    def footer(self, width: int) -> Line | None:
        """A line to draw in place of the hints."""
        return None

    def all_hints(self) -> list[Hint]:
        back = [Hint(BACK, "back")] if self.on_back else []
        return [*self.hints(), *back, Hint("escape", "cancel")]

    def paste(self, text: str) -> None:
        """Pasted text is only ever text: it must never reach `press`."""
        raise InputError("There is nowhere to paste here.")

    def cancel(self) -> None:
        self.host.close(self)
        if self.on_cancel:
            self.on_cancel()

    def problem_lines(self, width: int) -> list[Line]:
        return problem_lines(self.problem, width)


def problem_lines(problem: str, width: int) -> list[Line]:
    return paragraph(f"✗ {problem}", width, "bad", 2) if problem else []


def with_footer(body: list[Line], footer: list[Line], height: int) -> list[Line]:
    """Where room runs out, the body is cut and the footer stays."""
    return [*body[: max(1, height - len(footer))], *footer]


class Notice(Dialog):
    """Some text, and a key for each thing to do about it."""

    def __init__(self, title: str, text: str, actions: Mapping[Hint, Click], ink: str = "") -> None:
        self.title = title
        self._text = text
        self._actions = actions
        self._ink = ink

    def hints(self) -> list[Hint]:
        return list(self._actions)

    def press(self, key: str) -> None:
        for hint, action in self._actions.items():
            if hint.key == key:
                self.host.close(self)
                action()

    def draw(self, width: int, height: int) -> list[Line]:
        buttons = [button(self.host, hint) for hint in self.all_hints()]
        return with_footer(
            [*self.problem_lines(width), *paragraph(self._text, width, self._ink), Line()], buttons, height
        )


def button(host: Host, hint: Hint) -> Line:
    return Line(key_name(hint.key), "key", lambda: host.press(hint.key)).add(f" {hint.text}")


class TextPrompt(Dialog):
    """`accept` raises InputError to keep the prompt open with what was typed."""

    takes_text = True
    keypad: Sequence[str] = ()  # keys that can be clicked, for answering by mouse

    def __init__(self, title: str, prompt: str, accept: Callable[[str], object], offered: str = "", note: str = ""):
        self.title = title
        self.editor = Editor(offered)
        self._prompt = prompt
        self._accept = accept
        self._note = note

    def hints(self) -> list[Hint]:
        return [Hint("enter", "OK")]

    def paste(self, text: str) -> None:
        self.editor.insert(text)

    def press(self, key: str) -> None:
        if key == "enter":
            self.submit()
        elif key == "up" and self.on_back:
            self.on_back()
        else:
            self.editor.press(key)
            if len(key) == 1 and self.editor.caret == len(self.editor.text) and self.is_complete():
                self.submit()
                self.host.expect_enter()

    def is_complete(self) -> bool:
        """Whether what was typed is a whole answer that no further key could add to, and so needs no Enter."""
        return False

    def submit(self) -> None:
        if not self.editor.text.strip():
            raise InputError("Type an answer, or press Esc to cancel.")
        self._accept(self.editor.text.strip())
        self.host.close(self)

    def heading(self, width: int) -> list[Line]:
        return paragraph(self._prompt, width, "bold")

    def notes(self, width: int) -> list[Line]:
        return paragraph(self._note, width, "dim")

    def draw(self, width: int, height: int) -> list[Line]:
        field = Line("> ", "key").extend(self.editor.line(width - 2))
        names = {" ": "space", "backspace": "⌫"}
        pad = flow(
            (Line(f" {names.get(key, key)} ", "band", partial(self.host.press, key)) for key in self.keypad),
            width,
            gap=0,
        )
        return [*self.heading(width), Line(), field, *pad, Line(), *(self.problem_lines(width) or self.notes(width))]
