"""The command bar: completion, history, and a shot's odds as it is typed."""

from collections.abc import Callable, Mapping
from functools import partial

from companion.commands.attacks import forecast, headline, read_order
from companion.commands.completion import Completion, complete
from companion.errors import InputError
from companion.model.event import Call
from companion.referee.referee import Referee
from companion.text import keyword
from companion.ui.kit.dialog import BACK, Dialog, Hint
from companion.ui.kit.editor import Editor
from companion.ui.kit.line import Click, Line, fit, paragraph, window
from companion.ui.panels.odds import odds_row, odds_table, plan_lines


class CommandBar(Dialog):
    title = "Command"
    takes_text = True

    def __init__(
        self,
        referee: Referee,
        history: list[str],
        send: Callable[[Call], object],
        on_screen: Mapping[str, Click] | None = None,
    ) -> None:
        """`on_screen` has the screen's own actions, such as `help`, which a player may well type too."""
        self.editor = Editor()
        self._referee = referee
        self._history = history
        self._send = send
        self._on_screen = on_screen or {}
        self._recalled = len(history)
        self._unsent = ""
        self._cycle: list[Completion] = []  # what Tab is going through
        self._taken = -1

    def hints(self) -> list[Hint]:
        return [Hint("enter", "run"), Hint("tab", "complete"), Hint("↑↓", "history")]

    def paste(self, text: str) -> None:
        self.editor.insert(text)

    def footer(self, width: int) -> Line:
        return Line(": ", "key").extend(self.editor.line(width - 2)).on("band")

    def press(self, key: str) -> None:
        if key in ("tab", BACK):
            self._complete(1 if key == "tab" else -1)
            return
        self._cycle, self._taken = [], -1
        if key == "enter":
            self._run()
        elif key in ("up", "down"):
            if self._recalled == len(self._history):
                self._unsent = self.editor.text
            self._recalled = max(0, min(len(self._history), self._recalled + (1 if key == "down" else -1)))
            self.editor.set([*self._history, self._unsent][self._recalled])
        else:
            self.editor.press(key)

    def _run(self) -> None:
        text = self.editor.text.strip()
        if text and self._history[-1:] != [text]:
            self._history.append(text)
        self._recalled = len(self._history)
        if action := self._on_screen.get(keyword(text)):
            action()
        elif call := self._referee.read(text):
            self._send(call)
        else:
            self.host.close(self)

    def _completions(self) -> list[Completion]:
        return self._cycle or complete(self._referee.view(), self._referee.commands, self.editor.text)

    def _complete(self, step: int) -> None:
        offers = self._completions()
        if offers:
            self._taken = (self._taken + step) % len(offers) if self._cycle or step > 0 else len(offers) - 1
            self.editor.set(offers[self._taken].line)
        self._cycle, self._taken = (offers, self._taken) if len(offers) > 1 else ([], -1)

    def _take(self, offer: Completion) -> None:
        self.editor.set(offer.line)
        self._cycle, self._taken = [], -1

    def draw(self, width: int, height: int) -> list[Line]:
        command = self._referee.commands.get(keyword(next(iter(self.editor.text.split()), "")))
        head = self.problem_lines(width) or self._preview(width)
        if command and not head:
            head = [*paragraph(command.help, width, "bold"), *paragraph(command.usage, width, "dim", 2)[:3]]
        offers = self._completions()
        words = min(width // 2, max((len(offer.word) for offer in offers), default=0))
        rows = []
        for place in window(len(offers), self._taken, height - len(head) - 1):
            offer = offers[place]
            row = Line(fit(offer.word, words), "key", partial(self._take, offer)).add(f" {offer.meaning}", "dim")
            rows.append(row.on("cursor" if place == self._taken else ""))
        body = [*head, *rows][: height - 1]
        return [*body, *[Line()] * (height - 1 - len(body)), Line("Tab completes  ↑↓ history  Esc closes", "dim")]

    def _preview(self, width: int) -> list[Line]:
        game, table = self._referee.game, self._referee.view()
        attacks = game.attacks | {"odds": game.shooting}
        try:
            call = self._referee.read(self.editor.text)
            if call is None or call.name not in attacks:
                return []
            attack = attacks[call.name]
            shot = forecast(attack, table, read_order(attack, table, self._referee.commands[call.name], call.words))
            odds = odds_table([odds_row("", shot)], Line(), width) if shot.plan.has_odds else []
        except InputError:
            return []
        refusals = paragraph(" ".join(f"✗ {refusal}" for refusal in shot.refusals), width, "bad", 2)
        title = paragraph(headline(attack, table, shot.order, shot.plan), width)
        return [*title, *plan_lines(shot.plan, width)[:3], *odds, *refusals[:2]]
