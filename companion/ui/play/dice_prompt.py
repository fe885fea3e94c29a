"""The prompt for one roll's faces, from the table or from the app, where dice can be rolled again before they count."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from companion.asks import Roll
from companion.errors import InputError
from companion.model.event import Rolled
from companion.referee.dice_memory import KnownRoll
from companion.referee.faces import GivenFaces, faces_so_far, is_complete, read_roll
from companion.referee.rerolling import none_to_reroll, places_of
from companion.text import capitalised, count_of
from companion.ui.kit.dialog import Hint, TextPrompt
from companion.ui.kit.line import Line, paragraph
from companion.ui.play.reroll_menu import KIND_KEYS, RerollMenu, kind_hints

LONG_ROLL = 4


class DicePrompt(TextPrompt):
    def __init__(
        self, roll: Roll, earlier: KnownRoll | None, answer: Callable[[GivenFaces], object], throw: Callable[[int], int]
    ) -> None:
        super().__init__("Your dice", "", lambda _: answer(self._faces()))
        self.roll = roll
        self.keypad = _keypad(roll)
        self._throw = throw
        # Each is the line as it was last filled in, so that typing over it makes the dice the player's own again.
        self._some_by_app: str | None = None
        self._all_by_app: str | None = None
        if earlier:
            counted = earlier.counted_for is not None
            self._show(earlier.faces, counted, some_by_app=not earlier.typed, all_by_app=not earlier.typed)

    def _show(self, faces: list[int], counted: bool, *, some_by_app: bool, all_by_app: bool) -> None:
        if counted and self.roll.passes:
            self.editor.set(f"={sum(map(self.roll.passes, faces))}", offered=True)
        elif counted and self.roll.scores:
            apart, total = faces[: self.roll.apart], sum(self.roll.scores[face - 1] for face in faces)
            self.editor.set(f"{''.join(map(str, apart))}={total}", offered=True)
        else:
            self.editor.set(" ".join(map(str, faces)), offered=True)
        self._some_by_app = self.editor.text if some_by_app else None
        self._all_by_app = self.editor.text if all_by_app else None

    @property
    def enter_rolls(self) -> bool:
        return not self.editor.text.strip()

    def is_complete(self) -> bool:
        return is_complete(self.editor.text, self.roll)

    def hints(self) -> list[Hint]:
        text = self.editor.text.strip()
        if not text:
            hints = [Hint("0-9", "the faces")]
            if self.roll.passes and self.roll.count > 1:
                hints.append(Hint("=", "successes"))
            elif self.roll.scores and self.roll.count > 1:
                hints.append(Hint("=", f"their {self.roll.scored}s"))
            rolls = "twice: app rolls" if self.host.expects_enter else "the app rolls"
            return [*hints, Hint("enter", rolls), Hint("r", "see the app's roll first")]
        if self.roll.scores and "=" in text:
            return [Hint("0-9", f"the {self.roll.scored}s"), Hint("enter", "OK")]
        hints = [Hint("0-9", "more"), Hint("enter", "OK")]
        if self.roll.scores and len(text) == self.roll.apart:
            hints.append(Hint("=", f"the roll's {self.roll.scored}s"))
        if "=" not in text and len(faces_so_far(text, self.roll)) < self.roll.count:
            return [hint for hint in hints if hint.key != "enter"]
        return [*hints, Hint("r", "re-roll a die"), *kind_hints(self._as_rolled([], text[0] == "="))]

    def press(self, key: str) -> None:
        if key == "r" or key in KIND_KEYS:
            self._pick_dice(key)
        elif len(key) > 1 or key in "0123456789 ,;=?":
            super().press(key)

    def submit(self) -> None:
        """An empty line is an answer too: the app rolls."""
        self._accept(self.editor.text)
        self.host.close(self)

    def _faces(self) -> GivenFaces:
        return replace(read_roll(self.editor.text, self.roll), by_app=self.editor.text == self._some_by_app)

    def _filled(self, given: GivenFaces) -> list[int]:
        return [self._throw(self.roll.sides) if face is None else face for face in given.values]

    def _as_rolled(self, faces: list[int], counted: bool) -> Rolled:
        roll = self.roll
        return Rolled(
            roll.purpose,
            roll.sides,
            faces,
            counted=counted,
            fails=sorted(roll.fails),
            first_stays_on=roll.first_stays_on,
        )

    def _pick_dice(self, key: str) -> None:
        given = self._faces()
        if given.counted and self.roll.scores:
            raise InputError("Only a total was typed: roll those dice again, and type the new total.")
        rolled = self._as_rolled(self._filled(given), given.counted)
        if None in given.values:
            self._show(rolled.faces, False, some_by_app=True, all_by_app=not any(given.values))
        elif key in KIND_KEYS:
            places = places_of(KIND_KEYS[key], rolled)
            if not places:
                raise none_to_reroll(KIND_KEYS[key], rolled)
            self._reroll(places)
        elif given.counted:
            raise InputError("Only a count was typed: press f to re-roll the failures, or type a new count.")
        elif len(rolled.faces) == 1:
            self._reroll([0])
        else:
            self.host.open(RerollMenu([rolled], lambda places: self._reroll([place - 1 for place in places])))

    def _reroll(self, places: list[int]) -> None:
        """The app rolls its own dice again. Real ones are asked for."""
        if not places:
            return
        if self.editor.text == self._all_by_app:
            self._put_in(places, GivenFaces([None] * len(places)))
        else:
            again = replace(self.roll, count=len(places), first_stays_on=0, scores=(), apart=0)
            prompt = DicePrompt(again, None, partial(self._put_in, places), self._throw)
            prompt.title = "Re-roll: the new faces"
            self.host.open(prompt)

    def _put_in(self, places: list[int], fresh: GivenFaces) -> None:
        old = self._faces()
        faces = self._filled(old)
        for place, face in zip(places, self._filled(fresh), strict=True):
            faces[place] = face
        self._show(
            faces,
            old.counted or fresh.counted,
            some_by_app=old.by_app or fresh.by_app or None in fresh.values,
            all_by_app=self.editor.text == self._all_by_app,
        )

    def heading(self, width: int) -> list[Line]:
        roll = self.roll
        dice = f"{roll.count}d{roll.sides}"
        line = Line(f" {dice} ", "on-key")
        if roll.purpose != dice:
            line.add(f" {roll.purpose}", "bold")
        if roll.by:
            line.add(f" · {roll.by.name}")
        if roll.about:
            line.add(f" · {roll.about}")
        needs = f"Needs {roll.needs}" if roll.needs[:1].isdigit() else capitalised(roll.needs)
        return line.wrapped(width) + paragraph(needs, width)

    def notes(self, width: int) -> list[Line]:
        roll = self.roll
        faces = [] if "=" in self.editor.text else faces_so_far(self.editor.text, roll)
        if roll.count >= LONG_ROLL and len(faces) > roll.apart:
            count = f"{len(faces)} of {roll.count} dice"
            if roll.passes:
                count += f", {sum(roll.passes(face) for face in faces if face)} passed"
            elif roll.scores:
                count += f", {count_of(sum(roll.scores[face - 1] for face in faces if face), roll.scored)}"
            return paragraph(count, width, "bold")
        example = [str(min(roll.sides, face)) for face in (4, 1, 6)[: roll.count]]
        if roll.count == 1:
            ways = "Type the face."
        else:
            joined = f" or {''.join(example)}" if roll.sides <= 10 else ""
            ways = f"Type the faces in order, as {' '.join(example)}{joined}.\n? leaves one to the app."
        if roll.sides == 10:
            ways += " 0 is 10."
        if roll.passes and roll.count > 1:
            ways += "\nOr type = and the number of successes."
        if roll.scores and roll.count > max(1, roll.apart):
            first = {0: "", 1: "the first die, then "}.get(roll.apart, f"the first {roll.apart} dice, then ")
            ways += f"\nOr {first}= and the {roll.scored}s of the whole roll, as {'4' * roll.apart}=3."
        return paragraph(ways, width, "dim")


def _keypad(roll: Roll) -> list[str]:
    can_be_counted = (roll.passes or roll.scores) and roll.count > 1
    keys = list("1234567890" if can_be_counted else "1234567890"[: roll.sides])
    if roll.sides > 10 and roll.count > 1:
        keys.append(" ")
    if can_be_counted:
        keys.append("=")
    return [*keys, "backspace"]
