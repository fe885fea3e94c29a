"""A dialog for each kind of question that a rule can ask."""

from collections.abc import Callable, Iterable
from string import digits
from typing import Any

from msgspec.structs import replace

from companion.asks import Number, Pick, Roll
from companion.errors import InputError
from companion.numerals import read_quantity, wrong_unit
from companion.referee.attempt import Attempt, Question
from companion.text import listing, shorten
from companion.ui.kit.dialog import Dialog, Hint, TextPrompt
from companion.ui.kit.menu import Menu, MenuItem
from companion.ui.play.dice_prompt import DicePrompt
from companion.ui.play.key_choice import KeyChoice

Answer = Callable[[Any], object]


def dialog_for(question: Question, title: str, answer: Answer, attempt: Attempt) -> Dialog:
    ask, earlier = question.ask, question.earlier
    if isinstance(ask, Roll):
        return DicePrompt(replace(ask, about=ask.about or _weapon_of(question)), earlier, answer, attempt.dice.throw)
    if isinstance(ask, Pick) and ask.keyed:
        return KeyChoice(title, ask, answer)
    if isinstance(ask, Pick):
        items = [MenuItem(*choice) for choice in ask.choices]
        if ask.most:
            return TickAFew(title, ask, items, answer, ask.suggested if earlier is None else earlier)
        menu = TickThenRoll if ask.dice_follow and _all_roll_real_dice(question, ask, attempt) else PickMenu
        return menu(title, ask.prompt, items, answer, ask.suggested if earlier is None else earlier, many=ask.many)
    if isinstance(ask, Number):
        offered = ask.suggested if earlier is None else earlier
        bounds = f"From {ask.low:g} to {ask.high:g}." if ask.high < 999 else ""
        prompt = NumberPrompt(
            title,
            ask.prompt,
            lambda text: answer(_number(ask, text, question.table.rules.unit)),
            "" if offered is None else f"{offered:g}",
            bounds,
        )
        prompt.most = ask.most
        return prompt
    return TextPrompt(title, ask.prompt, answer, earlier or "", listing(ask.examples, "or", 30))


def _all_roll_real_dice(question: Question, ask: Pick, attempt: Attempt) -> bool:
    fighters = question.table.state.by_ids([choice.key for choice in ask.choices])
    return all(attempt.dice_mode(Roll(1, 6, "", by=fighter)) == "table" for fighter in fighters)


def _weapon_of(question: Question) -> str:
    return " + ".join(map(question.table.rules.weapon_name, question.table.weapons_in_use))


def _number(ask: Number, text: str, unit: str) -> float:
    found = read_quantity(text.removesuffix("+"), unit)
    if not found or not ask.low <= found.amount <= ask.high or (ask.whole and not found.amount.is_integer()):
        kind = "a whole number" if ask.whole else "a number"
        raise InputError(f'"{shorten(text, 20)}" is not {kind} from {ask.low:g} to {ask.high:,.0f}.')
    if problem := wrong_unit(found, unit):
        raise InputError(f"{problem} Give the number alone.")
    return found.amount


class PickMenu(Menu):
    def press(self, key: str) -> None:
        """A letter from the roster that isn't on this list would start a search, and hide everyone who is."""
        if self._letters and not self._filter and len(key) == 1 and key.isupper() and key not in self._letters.values():
            raise InputError(f"Nobody on this list has the letter {key}.")
        super().press(key)


class TickThenRoll(PickMenu):
    """Fighters are ticked by their letters, and the first digit is already the first of their dice."""

    numbered = 0

    def hints(self) -> list[Hint]:
        if not self._chosen:
            return [Hint("A-Z", "tick"), Hint("*", "all"), Hint("enter", "none of them")]
        return [Hint("A-Z", "tick"), Hint("0-9", "their dice"), Hint("enter", "see who rolls first"), Hint("*", "all")]

    def press(self, key: str) -> None:
        if not (len(key) == 1 and key in digits):
            super().press(key)
        elif not self._chosen:
            raise InputError("Tick them by their letters first, with Shift.")
        else:
            super().press("enter")
            if isinstance(self.host.dialog, DicePrompt):
                self.host.press(key)


class TickAFew(PickMenu):
    """A tick past the limit takes the place of the oldest, so that the answer is always one that the rules allow."""

    def __init__(self, title: str, ask: Pick, items: list[MenuItem], answer: Answer, chosen: Iterable[str]) -> None:
        assert ask.most
        offered = {item.key for item in items}
        self._most = ask.most
        self._oldest_first = [key for key in chosen if key in offered][: ask.most]
        super().__init__(title, ask.prompt, items, answer, self._oldest_first, many=True)

    def hints(self) -> list[Hint]:
        return [hint for hint in super().hints() if hint.key != "*" or len(self._items) <= self._most]

    def press(self, key: str) -> None:
        if key != "*":
            super().press(key)
        elif len(self._items) > self._most:
            raise InputError(f"Tick no more than {self._most}.")
        else:
            super().press(key)
            self._oldest_first = sorted(self._chosen)

    def _pick(self, item: MenuItem) -> None:
        super()._pick(item)
        ticked = [key for key in dict.fromkeys([*self._oldest_first, item.key]) if key in self._chosen]
        self._oldest_first = ticked[-self._most :]
        self._chosen = set(self._oldest_first)


class NumberPrompt(TextPrompt):
    keypad = (*"1234567890", "backspace")
    most: int | None = None

    def hints(self) -> list[Hint]:
        return [Hint("0-9", "the number"), *super().hints()]

    def is_complete(self) -> bool:
        text = self.editor.text
        if self.most is None or not (text.isascii() and text.isdecimal()) or len(text) > len(str(self.most)):
            return False
        return text == "0" or int(text) <= self.most < int(text) * 10
