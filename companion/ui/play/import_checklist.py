"""After an import, lists what was guessed. Each correction is an ordinary command."""

from functools import partial
from itertools import takewhile
from typing import Any

from msgspec.structs import replace

from companion.commands.corrections import fighter_slots
from companion.engine.army_list import Guess
from companion.engine.names import find_fighter, listed_names
from companion.engine.syntax import quote
from companion.errors import InputError
from companion.model.event import Call
from companion.rulebook.document import effective
from companion.text import count_of, shown_value, stat_title
from companion.ui.kit.dialog import Dialog, Hint, TextPrompt
from companion.ui.kit.line import Line, fit, window
from companion.ui.kit.menu import STEPS, Menu, MenuItem, stepped
from companion.ui.play.controls import PlayControls

LIST_VALUES = ("modes", "traits")


class ImportChecklist(Dialog):
    def __init__(self, stage: PlayControls, guesses: list[dict[str, Any]]) -> None:
        """`guesses` are those in the result of `import`."""
        self._stage = stage
        self._guesses = [Guess(**guess) for guess in guesses]
        self._ids = {each.name: each.id for each in stage.referee.state.fighters.values()}
        self._import_line, _ = next(stage.referee.store.story())
        self._cursor = 0
        self._ticked: set[int] = set()
        self._corrected: list[int] = []  # the latest last
        self.on_cancel = lambda: stage.say("The rest stay as guessed. :guesses opens the list again.")
        self._refresh()

    def reopen(self) -> None:
        """Other commands may have come between, so `u` takes back no earlier correction."""
        referee = self._stage.referee
        lines = takewhile(lambda line: line >= self._import_line, (line for line, _ in referee.store.story()))
        if self._import_line not in lines:
            raise InputError("The last import has been undone, and its guesses with it.")
        self._follow_renames()
        ticked = [self._guesses[place] for place in self._ticked]
        self._guesses = [guess for guess in self._guesses if self._is_still_here(guess)]
        if not self._guesses:
            raise InputError("The units that the last import guessed about have left the roster.")
        self._ticked = {place for place, guess in enumerate(self._guesses) if guess in ticked}
        self._cursor = next((place for place in range(len(self._guesses)) if place not in self._ticked), 0)
        self._corrected = []
        self._refresh()
        self._stage.open(self)

    def _is_still_here(self, guess: Guess) -> bool:
        table = self._stage.referee.view()
        if guess.command == "weapon":
            return guess.target in table.rules.weapons
        return self._ids.get(guess.target) in table.state.fighters

    def _follow_renames(self) -> None:
        """A guess names its unit, and would be left without it."""
        fighters = self._stage.referee.state.fighters
        names = {old: fighters[key].name for old, key in self._ids.items() if key in fighters}
        for place, guess in enumerate(self._guesses):
            if guess.command != "weapon":
                self._guesses[place] = replace(guess, target=names.get(guess.target, ""))
        self._ids = {each.name: each.id for each in fighters.values()}

    def _refresh(self) -> None:
        """Counts what is left, and selects the unit that the guess under the cursor is about."""
        if key := self._ids.get(self._guesses[self._cursor].target):
            self._stage.select(key)
        self.title = f"Imported · {count_of(len(self._guesses) - len(self._ticked), 'guess', 'guesses')} to check"

    def all_hints(self) -> list[Hint]:
        undo = [Hint("u", "undo")] if self._corrected else []
        return [Hint("enter", "correct it"), Hint(" ", "it's right"), Hint("↑↓", "move"), *undo, Hint("escape", "done")]

    def paste(self, text: str) -> None:
        """There is nowhere to put text, and it must not act as keys."""

    def press(self, key: str) -> None:
        if key in STEPS:
            self._cursor = stepped(self._cursor, key, len(self._guesses))
        elif key == " ":
            self._tick()
            if len(self._ticked) == len(self._guesses):
                self.host.close(self)
        elif key == "enter":
            self._ask(self._cursor)
        elif key == "u" and self._corrected:
            self._run(Call("undo"))
            self._cursor = self._corrected.pop()
            self._ticked.discard(self._cursor)
        self._refresh()

    def _tick(self) -> None:
        self._ticked.add(self._cursor)
        waiting = [place for place in range(len(self._guesses)) if place not in self._ticked]
        self._cursor = min(waiting, key=lambda place: (place < self._cursor, place), default=self._cursor)

    def _ask(self, place: int) -> None:
        self._cursor, guess = place, self._guesses[place]
        if guess.command == "equip":
            weapons = [
                MenuItem(key, name) for key, name in listed_names(self._stage.referee.view().rules, "weapon").items()
            ]
            prompt = f"Which weapon does {guess.target} get?"
            self.host.open(Menu("Equip", prompt, weapons, lambda keys: self._correct(quote(keys[0]))))
        elif guess.key:
            label = f"What should its {stat_title(guess.key)} be?"
            if guess.key.endswith(".carriers"):
                label = "How many models carry it?"
            self.host.open(TextPrompt("Correct it", label, self._set_value, self._value(guess), guess.text))
        else:
            note = f"{guess.text} Write any of its stats, as in: a=1 ld=8"
            self.host.open(TextPrompt("Correct it", "Which stats differ?", self._correct, note=note))

    def _set_value(self, typed: str) -> None:
        key = self._guesses[self._cursor].key
        parts = typed.split(",") if key in LIST_VALUES else [typed]
        self._correct(f"{quote(key)}={','.join(quote(part.strip()) for part in parts)}")

    def _correct(self, words: str) -> None:
        guess, referee = self._guesses[self._cursor], self._stage.referee
        call = referee.read(f"{guess.command} {quote(guess.target)} {words}")
        assert call
        before = referee.state
        self._run(call)
        if referee.state != before:
            self._corrected.append(self._cursor)
        self._tick()
        self._refresh()

    def _run(self, call: Call) -> None:
        """A finished command closes every dialog, and the checklist has more to do."""
        self._stage.conductor.run(call)
        self._follow_renames()
        if self not in self._stage.dialogs:
            self._stage.open(self)

    def _value(self, guess: Guess) -> str:
        table = self._stage.referee.view()
        if guess.command == "weapon":
            return shown_value(effective(table.state)["weapons"][guess.target].get(guess.key))
        slots = fighter_slots(table, find_fighter(table.state, guess.target))
        return next((shown_value(slot.value) for slot in slots if slot.key.name == guess.key), "")

    def draw(self, width: int, height: int) -> list[Line]:
        entries = [self._entry(place, width) for place in range(len(self._guesses))]
        problem = self.problem_lines(width)
        room = height - len(problem)
        # Each takes one line, and the lines to spare write them out from the cursor on.
        current = entries[self._cursor][: max(1, room - 1)]
        shown = window(len(entries), self._cursor, max(1, room - len(current) + 1))
        spare = room - len(shown) - len(current) + 1
        drawn = {self._cursor: current}
        for place in sorted(set(shown) - {self._cursor}, key=lambda place: (place < self._cursor, place)):
            if len(entries[place]) - 1 <= spare:
                spare -= len(entries[place]) - 1
                drawn[place] = entries[place]
            else:
                drawn[place] = [self._start(place).add(fit(self._guesses[place].text, width - 5), self._ink(place))]
        return [*(line for place in shown for line in drawn[place]), *problem]

    def _entry(self, place: int, width: int) -> list[Line]:
        guess = self._guesses[place]
        line = self._start(place).add(guess.text, self._ink(place))
        if place in self._corrected:
            line.add(f" Corrected to {self._value(guess)}." if guess.key else " Corrected.", "bold")
        return line.wrapped(width, 5)

    def _start(self, place: int) -> Line:
        here = place == self._cursor
        line = Line("▶" if here else " ", "key", partial(self._ask, place)).on("cursor" if here else "")
        return line.add("[x] " if place in self._ticked else "[ ] ", "dim")

    def _ink(self, place: int) -> str:
        return "dim" if place in self._ticked else ""
