"""The Dice log. Only the commands in view are read from the journal and laid out."""

from collections.abc import Iterable, Iterator

from companion.model.campaign import Campaign
from companion.model.event import Event
from companion.model.log import Entry, Mark
from companion.text import count_of
from companion.ui.kit.line import Line, at_most, paragraph
from companion.ui.kit.pane import View

MARK_INKS: dict[Mark, str] = {
    "plain": "bold",
    "pass": "good bold",
    "great": "warn bold",
    "fail": "bad",
    "dropped": "dim",
}
CHANGE_MARK = "  ▸ "
TONE_INKS = {"hit": "on-good", "miss": "on-plain", "": "bold"}


def entry_lines(entries: Iterable[Entry], width: int) -> list[Line]:
    return [line for entry in entries for line in _entry(entry, width)]


def _entry(entry: Entry, width: int) -> list[Line]:
    match entry.kind:
        case "title":
            line = Line(entry.text, "bold")
            outcome = Line(f" {entry.outcome} " if entry.outcome else "", TONE_INKS[entry.tone] if entry.tone else "")
            if line.width + outcome.width + 1 > width and entry.tone:
                return [*line.wrapped(width, 2), *Line(" ").extend(outcome).wrapped(width, 2)]
            return line.add(" " if entry.tone else ":" if entry.outcome else "").extend(outcome).wrapped(width, 2)
        case "turn":
            return [Line(f"── {entry.text} ", "key")]
        case "dice":
            line = Line(f"  {entry.text}: ")
            for text, die in entry.shown_dice():
                # A no-break space keeps a die whole when the line wraps.
                line.add(text.replace(" ", "\xa0"), MARK_INKS[die.mark] + (" caret" if die.apart else "")).add(" ")
            return line.add(entry.outcome).wrapped(width, 4)
        case "change":
            return Line(CHANGE_MARK, "warn").add(entry.plain()).wrapped(width, 4)
        case "warning":
            return Line(f"  ! {entry.plain()}", "warn").wrapped(width, 4)
    return Line(f"  {entry.plain()}", "dim" if entry.kind == "modifier" else "").wrapped(width, 4)


def _before_outcome(entries: list[Entry]) -> list[Entry]:
    """What came before the first hit or miss, such as the start of an activation."""
    return entries[: next((place for place, entry in enumerate(entries) if entry.tone), 0)]


def harm_in_words(before: Campaign, after: Campaign) -> str:
    """`Nix out; Boyz 30 → 24 models`, with those who went down first."""
    down, hurt = [], []
    for key, fighter in after.fighters.items():
        was = before.fighters.get(key, fighter)
        gained = [each.label for each in fighter.conditions if not was.condition(each.name)]
        if fighter.dead and not was.dead:
            down.append(f"{fighter.name} dead")
        elif fighter.out and not was.out:
            down.append(f"{fighter.name} {', '.join(gained) if fighter.fights_on and gained else 'out'}")
        elif fighter.models < was.models:
            hurt.append(f"{fighter.name} {was.models} → {count_of(fighter.models, 'model')}")
        elif fighter.damage > was.damage:
            lost = fighter.damage - was.damage
            hurt.append(", ".join([f"{fighter.does('takes')} {lost} damage", *gained]))
    return "; ".join([*down, *hurt])


class DiceLog:
    def __init__(self) -> None:
        self._story: Iterator[tuple[int, Event]] = iter(())
        self._read: list[tuple[int, Event]] = []
        self._laid_out: dict[tuple[int, int], list[Line]] = {}
        self._back: int | None = None  # lines scrolled back from the end; None follows the newest command
        self._resting = 0
        self._height = 1
        self.upshot = ""  # who was harmed by the newest command. It shows while some of its changes don't

    def follow(self, story: Iterator[tuple[int, Event]]) -> None:
        self._story, self._read, self._back, self.upshot = story, [], None, ""
        if len(self._laid_out) > 500:
            self._laid_out.clear()

    def events(self) -> Iterator[tuple[int, Event]]:
        """Newest first."""
        place = 0
        while place < len(self._read) or self._read_one():
            yield self._read[place]
            place += 1

    def _read_one(self) -> bool:
        step = next(self._story, None)
        self._read += [step] if step else []
        return step is not None

    def scroll(self, lines: int) -> None:
        self._back = max(0, (self._resting if self._back is None else self._back) - lines)

    def page(self, pages: int) -> None:
        self.scroll(pages * max(1, self._height - 1))

    def rest(self) -> None:
        self._back = None

    def draw(self, pending: list[Entry], messages: list[Line], width: int, height: int) -> View:
        messages = messages[:height]
        room = self._height = height - len(messages)
        lines = entry_lines(pending, width)
        newest = 0 if lines else None
        for number, event in self.events():
            if newest is not None and len(lines) >= room + (self._back or 0):
                break
            if (number, width) not in self._laid_out:
                self._laid_out[number, width] = entry_lines(event.entries, width)
            lines = self._laid_out[number, width] + lines
            newest = len(lines) if newest is None else newest
        if not lines:
            lines = paragraph("Each roll shows here, with every die and the reason for it.", width, "dim")
        self._resting = 0
        if newest and newest > room:
            # A command too long for the panel shows from its outcome, with the harm that it did below.
            newest -= len(entry_lines(_before_outcome(self._read[0][1].entries), width))
            hidden = lines[len(lines) - newest + room :]
            if self.upshot and self._back is None and any(line.text.startswith(CHANGE_MARK) for line in hidden):
                upshot = at_most(_entry(Entry("change", self.upshot), width), room // 3)
                messages = [*upshot, *messages]
                room = self._height = room - len(upshot)
            self._resting = max(0, newest - room)
        if self._back is not None:
            self._back = min(self._back, max(0, len(lines) - room))
        back = self._resting if self._back is None else self._back
        end = len(lines) - back
        return View([*lines[max(0, end - room) : end], *messages], "Dice log", f"↓ {back} more: PgDn" if back else "")
