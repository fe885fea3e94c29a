"""The dice log: what a command did, line by line, as data that the screen and reports each draw their own way."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from companion.text import in_brackets

# great: a success that counts for more. dropped: rolled but not kept.
Mark = Literal["plain", "pass", "great", "fail", "dropped"]
EntryKind = Literal["title", "turn", "modifier", "dice", "change", "note", "warning"]
Tone = Literal["", "hit", "miss"]

SIGNS: dict[Mark, str] = {"plain": "", "pass": "✓", "great": "★", "fail": "✗", "dropped": "~"}
MOST_DICE_SHOWN_SINGLY = 11


class StandIn(int):
    """A face that nobody rolled: it makes up a roll of which only the number of successes was typed.

    Hand it to `Log.dice` as it came, bare or in a `Die`, and the log leaves it out.
    """


class Die(Struct, array_like=True, frozen=True):
    face: int
    mark: Mark = "plain"
    apart: str = ""  # the name of a die that is set apart from its pool


class Entry(Struct, omit_defaults=True):
    kind: EntryKind
    text: str
    dice: list[Die] = []
    outcome: str = ""
    tone: Tone = ""
    routine: bool = False  # a title that only moves the turn on, which a report can leave out

    def shown_dice(self) -> list[tuple[str, Die]]:
        """Each die as text. A large pool is sorted into heaps, as players would sort it."""
        if len(self.dice) <= MOST_DICE_SHOWN_SINGLY:
            return [(_face(die), die) for die in self.dice]
        heaps = sorted(Counter(self.dice).items(), key=lambda heap: (not heap[0].apart, -heap[0].face))
        return [(_face(die) + (f"×{count}" if count > 1 else ""), die) for die, count in heaps]

    def plain(self) -> str:
        dice = " ".join(text for text, _ in self.shown_dice())
        if self.kind == "dice":
            return " ".join(part for part in (f"{self.text}:", dice, self.outcome) if part)
        return f"{self.text}: {self.outcome}" if self.outcome else self.text


def _face(die: Die) -> str:
    return f"[{die.apart + ' ' if die.apart else ''}{die.face}{SIGNS[die.mark]}]"


class Log:
    """Collects the entries of one command."""

    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.last_roll_was_idle = False  # then the screen didn't ask for it, and its line says why

    def title(self, text: str, outcome: str = "", *, routine: bool = False) -> Entry:
        """What is being done. Set the entry's `outcome` once it is known."""
        return self._add(Entry("title", text, outcome=outcome, routine=routine))

    def turn(self, text: str) -> None:
        self._add(Entry("turn", text))

    def modifier(self, text: str) -> None:
        self._add(Entry("modifier", text))

    def dice(self, what: str, dice: Iterable[Die | int], outcome: str = "") -> None:
        given = [die if isinstance(die, Die) else Die(die) for die in dice]
        rolled = [die for die in given if not isinstance(die.face, StandIn)]
        if counted := len(given) - len(rolled):
            more = " more" if rolled else ""
            what += f", {counted}{more} {'die' if counted == 1 else 'dice'} counted on the table"
        if self.last_roll_was_idle:
            what, self.last_roll_was_idle = f"{what}, can't matter", False
        self._add(Entry("dice", what, rolled, outcome))

    def change(self, what: str, before: object, after: object, why: str = "") -> None:
        """A value before and after, and the rule that changed it."""
        if before != after:
            self._add(Entry("change", f"{what} {before} → {after}{in_brackets(why)}"))

    def effect(self, text: str) -> None:
        """A change that has no before and after."""
        self._add(Entry("change", text))

    def note(self, text: str) -> None:
        self._add(Entry("note", text))

    def warning(self, text: str) -> None:
        self._add(Entry("warning", text))

    def _add(self, entry: Entry) -> Entry:
        self.entries.append(entry)
        return entry
