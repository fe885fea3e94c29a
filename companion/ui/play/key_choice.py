"""A question whose answers have a key each, so that one press settles it."""

from collections.abc import Callable

from companion.asks import Pick
from companion.ui.kit.dialog import Dialog, Hint, button, with_footer
from companion.ui.kit.line import Line, paragraph


class KeyChoice(Dialog):
    def __init__(self, title: str, ask: Pick, answer: Callable[[list[str]], object]) -> None:
        self.title = title
        self._ask = ask
        self._answer = answer

    def hints(self) -> list[Hint]:
        """Each label as far as its details. A choice without one is explained in the prompt."""
        hints = [Hint(each.key, each.label.partition(":")[0]) for each in self._ask.choices if each.label]
        return [*hints, Hint(" ", "as Enter")]

    def press(self, key: str) -> None:
        # An Enter straight after a roll is taken for habit, so a quick player needs another key for it.
        key = "enter" if key == " " else key
        if any(choice.key == key for choice in self._ask.choices):
            self._answer([key])
            self.host.close(self)

    def draw(self, width: int, height: int) -> list[Line]:
        question, *details = self._ask.prompt.split("\n")
        body = paragraph(question, width, "bold")
        for detail in details:
            body += paragraph(detail, width, "dim")
        labelled = (Hint(choice.key, choice.label) for choice in self._ask.choices if choice.label)
        buttons = [line for hint in labelled for line in button(self.host, hint).wrapped(width, 2)]
        footer = [*buttons, *self.problem_lines(width)]
        if len(body) + len(footer) < height:
            body.append(Line())
        return with_footer(body, footer, height)
