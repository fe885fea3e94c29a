"""A dialog for each kind of question that a rule can ask."""

from collections.abc import Callable
from typing import Any

from companion.asks import Number, Pick, Roll
from companion.errors import InputError
from companion.numerals import read_quantity, wrong_unit
from companion.referee.attempt import Question, Thrown
from companion.referee.faces import Faces, read_roll
from companion.text import listing, shorten
from companion.ui.kit.dialog import Dialog, Hint, TextPrompt
from companion.ui.kit.line import Line, paragraph
from companion.ui.kit.menu import Item, Menu

Answer = Callable[[Any], object]


def dialog_for(question: Question, title: str, answer: Answer, throw: Callable[[int], int]) -> Dialog:
    ask, earlier = question.ask, question.earlier
    if isinstance(ask, Roll):
        return DicePrompt(ask, earlier, answer, throw)
    if isinstance(ask, Pick):
        items = [Item(*choice) for choice in ask.choices]
        return Menu(title, ask.prompt, items, answer, ask.suggested if earlier is None else earlier, many=ask.many)
    if isinstance(ask, Number):
        offered = ask.suggested if earlier is None else earlier
        bounds = f"From {ask.low:g} to {ask.high:g}." if ask.high < 999 else ""
        return NumberPrompt(
            title,
            ask.prompt,
            lambda text: answer(_number(ask, text, question.table.rules.unit)),
            "" if offered is None else f"{offered:g}",
            bounds,
        )
    return TextPrompt(title, ask.prompt, answer, earlier or "", listing(ask.examples, "or", 30))


def _number(ask: Number, text: str, unit: str) -> float:
    found = read_quantity(text.removesuffix("+"), unit)
    if not found or not ask.low <= found.amount <= ask.high or (ask.whole and not found.amount.is_integer()):
        kind = "a whole number" if ask.whole else "a number"
        raise InputError(f'"{shorten(text, 20)}" is not {kind} from {ask.low:g} to {ask.high:,.0f}.')
    if problem := wrong_unit(found, unit):
        raise InputError(f"{problem} Give the number alone.")
    return found.amount


class NumberPrompt(TextPrompt):
    keypad = (*"1234567890", "backspace")


class DicePrompt(TextPrompt):
    """One roll's faces, from the table or from the app."""

    def __init__(self, roll: Roll, earlier: Thrown | None, answer: Answer, throw: Callable[[int], int]) -> None:
        super().__init__("Your dice", "", answer)
        self.roll = roll
        faces = "1234567890"[: None if roll.passes else roll.sides]
        self.keypad = (*faces, *" " * (roll.sides > 10 and roll.count > 1), *"=" * bool(roll.passes), "backspace")
        self._answer = answer
        self._throw = throw
        self._by_app = ""  # the line as the app last filled it in
        if earlier and earlier.counted_for is not None and roll.passes:
            self.editor.set(f"={sum(map(roll.passes, earlier.faces))}", offered=True)
        elif earlier:
            self._show(earlier.faces, by_app=not earlier.typed)

    def _show(self, faces: list[int], by_app: bool = True) -> None:
        self.editor.set(" ".join(map(str, faces)), offered=True)
        self._by_app = self.editor.text if by_app else ""

    def hints(self) -> list[Hint]:
        typed = bool(self.editor.text.strip())
        return [
            Hint("enter", "OK" if typed else "the app rolls"),
            Hint("r", "re-roll a die" if typed else "see the app's roll first"),
        ]

    def press(self, key: str) -> None:
        if key == "r":
            self._reroll()
        elif len(key) > 1 or key in "0123456789 ,;=?":
            super().press(key)

    def _faces(self) -> Faces:
        return read_roll(self.editor.text, self.roll)

    def submit(self) -> None:
        faces = self._faces()
        self._answer(Faces(faces.values, faces.counted, by_app=bool(self._by_app) and self.editor.text == self._by_app))
        self.host.close(self)

    def _reroll(self) -> None:
        given = self._faces()
        if given.counted:
            raise InputError("Only a count was typed: re-roll on the table, and type the new count.")
        faces = [self._throw(self.roll.sides) if face is None else face for face in given.values]

        def again(places: list[str]) -> None:
            fresh = [self._throw(self.roll.sides) if str(at) in places else face for at, face in enumerate(faces)]
            self._show(fresh, by_app=bool(places or self._by_app))

        if None in given.values:
            self._show(faces)
        elif len(faces) == 1:
            again(["0"])
        else:
            items = [Item(str(place), f"the {face}") for place, face in enumerate(faces)]
            self.host.open(Menu("Re-roll", "Which dice are rolled again?", items, again, many=True))

    def heading(self, width: int) -> list[Line]:
        roll = self.roll
        line = Line(f" {roll.count}d{roll.sides} ", "on-key").add(
            f" {roll.purpose}" if roll.purpose != f"{roll.count}d{roll.sides}" else "", "bold"
        )
        lines = line.add(f" · {roll.by.name}" if roll.by else "").wrapped(width)
        return lines + paragraph(
            f"Needs {roll.needs}" if roll.needs[:1].isdigit() else roll.needs[:1].upper() + roll.needs[1:], width
        )

    def notes(self, width: int) -> list[Line]:
        roll = self.roll
        example = [str(min(roll.sides, face)) for face in (4, 1, 6)[: roll.count]]
        if roll.count == 1:
            ways = "Type the face."
        else:
            joined = f" or {''.join(example)}" if roll.sides <= 10 else ""
            ways = f"Type the faces in order, as {' '.join(example)}{joined}; ? is one for the app."
        ways += " 0 is 10." * (roll.sides == 10)
        ways += "\nOr type = and the number of successes." * bool(roll.passes and roll.count > 1)
        return paragraph(ways, width, "dim")
