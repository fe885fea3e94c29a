"""The history screen: each battle's result and log, each fighter's record, and each side's luck."""

from collections.abc import Callable, Iterator
from functools import cache, partial

from rich.cells import cell_len
from textual.app import ComposeResult

from companion.exchange.reports.campaign import standings_rows
from companion.exchange.reports.history import (
    FighterRecord,
    History,
    battle_heading,
    battle_history,
    battle_result,
    campaign_history,
    score_lines,
)
from companion.exchange.reports.luck import FaceCounts, SideLuck
from companion.exchange.reports.report import Format, save_campaign_report, save_report
from companion.model.campaign import Battle
from companion.model.event import Event
from companion.referee.referee import Referee
from companion.ui.kit.dialog import Hint
from companion.ui.kit.ink import side_ink
from companion.ui.kit.line import Line, clip_name, fit, paragraph, window
from companion.ui.kit.menu import Menu, MenuItem
from companion.ui.kit.pane import View
from companion.ui.panels.dice_log import entry_lines
from companion.ui.screens.reader import Page, ReaderScreen

FIGURES = {"attacks": "shots", "hits": "hits", "kills": "kills", "injuries": "injuries"}  # by heading
CHART_ROWS = 4
BLOCKS = " ▁▂▃▄▅▆▇█"
MOST_FACES_DRAWN = 20
MOST_FREE_PLAY_SHOWN = 500


class HistoryScreen(ReaderScreen):
    def __init__(self, referee: Referee) -> None:
        self._store, self._state, self._table = referee.store, referee.state, referee.view()
        self._chapters: list[Battle | None] = [*reversed(self._state.battles), None]
        # This reads the whole journal, so it waits until it is asked for.
        self._whole: Callable[[], History] = cache(partial(campaign_history, self._store, MOST_FREE_PLAY_SHOWN))
        self._chapter = 0
        super().__init__(*self._chapter_pages())
        self._list = self.pane(self._draw_list, "list", framed=True)

    def compose(self) -> ComposeResult:
        yield self._list
        yield from super().compose()

    def _chapter_pages(self) -> tuple[str, dict[str, Page]]:
        battle, sides = self._chapters[self._chapter], self._state.sides()
        if battle is None:
            whole = self._whole()
            return "The whole campaign", {
                "Standings": partial(_standings, standings_rows(self._table), sides),
                "Fighters": partial(_fighters, whole.fighters, sides),
                "Luck": partial(_luck, whole.luck, sides),
                "Free play": partial(_log, whole.free_play),
            }
        told = battle_history(self._store, battle)
        pages: dict[str, Page] = {
            "Fighters": partial(_fighters, told.fighters, sides),
            "Luck": partial(_luck, told.luck, sides),
            "Log": partial(_log, told.events),
        }
        if battle.points:
            pages["Score"] = partial(_score, battle)
        return f"{told.heading} · {told.result}", pages

    def _open(self, chapter: int) -> None:
        part = list(self.pages)[self.place]
        self._chapter = chapter % len(self._chapters)
        self.heading, self.pages = self._chapter_pages()
        self.turn_to(list(self.pages).index(part) if part in self.pages and self._chapters[self._chapter] else 0)

    def own_hints(self) -> list[Hint]:
        if self._search:
            return super().own_hints()
        next_part, search, scroll, back = super().own_hints()
        hints = [next_part, Hint("tab", "next battle"), Hint("enter", "report")]
        if self._chapters[self._chapter]:
            hints.append(Hint("s", "standings"))
        if len(self._state.battles) > 2:
            hints.append(Hint("1", "first battle"))
        return [*hints, search, scroll, back]

    def own_key(self, key: str) -> None:
        self.messages.clear()
        if self._search:
            super().own_key(key)
        elif key == "s":
            self._open(-1)
        elif key in ("tab", "shift+tab"):
            self._open(self._chapter + (1 if key == "tab" else -1))
        elif key == "1" and self._state.battles:
            self._open(len(self._state.battles) - 1)
        elif key == "enter":
            self.offer_report()
        else:
            super().own_key(key)

    def offer_report(self) -> None:
        items = [MenuItem("html", "A web page, in one HTML file"), MenuItem("md", "Markdown")]
        self.open(
            Menu(
                "Battle report" if self._chapters[self._chapter] else "Campaign report",
                "Write it as",
                items,
                lambda keys: self._report("html" if keys == ["html"] else "md"),
            )
        )

    def _report(self, kind: Format) -> None:
        battle = self._chapters[self._chapter]
        if battle:
            path = save_report(self._store, battle.number, kind)
        else:
            path = save_campaign_report(self._store, self._table, kind)
        self.say(f"Written to {path}")

    def _draw_list(self, width: int, height: int) -> View:
        lines = []
        for place in window(len(self._chapters), self._chapter, height // 4):
            battle, here = self._chapters[place], place == self._chapter
            name, result = "Whole campaign", self._state.name
            if battle:
                name, result = battle_heading(battle), battle_result(self._state, battle)
            rows = Line("▶" if here else " ", "key").add(name, "bold").wrapped(width, 1)[:2]
            rows += Line(f" {result}", "dim").wrapped(width, 1)[:2]
            for row in rows:
                row.click = partial(self._open, place)
                lines.append(row.on("cursor" if here else ""))
        return View(lines, "History")


def _standings(rows: list[list[str]], sides: list[str], width: int) -> list[Line]:
    """Where the columns don't all fit, the last ones go."""
    sizes = [max(map(cell_len, column)) + 1 for column in zip(*rows, strict=True)]
    sizes[1] = min(sizes[1], width // 3)
    lines = []
    for row in rows:
        line = Line()
        for title, cell, size in zip(rows[0], row, sizes, strict=True):
            if line.width + size > width:
                break
            ink = f"{side_ink(sides, cell)} bold" if title == "Side" else ""
            text = fit(f" {cell}", size) if title in ("Side", "List") else fit(cell, size, right=True)
            line.add(text, "dim" if row is rows[0] else ink)
        lines.append(line)
    return lines


def _score(battle: Battle, width: int) -> list[Line]:
    lines = []
    for total, reasons in score_lines(battle):
        lines += [*paragraph(total, width, "bold"), *paragraph(f"  {reasons}", width, indent=2)]
    return lines


def _fighters(records: list[FighterRecord], sides: list[str], width: int) -> list[Line]:
    if not records:
        return paragraph("No fighters yet.", width, "dim")
    names = min(width - 37, max(cell_len(record.name) for record in records) + 2)
    lines = [Line(" " * names + "".join(f"  {figure}" for figure in FIGURES), "dim")]
    for side in dict.fromkeys(record.side for record in records):
        lines.append(Line(side, f"{side_ink(sides, side)} bold"))
        for record in (each for each in records if each.side == side):
            figures = "".join(
                fit(str(getattr(record, key)), len(name) + 2, right=True) for name, key in FIGURES.items()
            )
            row = Line(fit(f" {clip_name(record.name, names - 1)}", names)).add(figures)
            if row.width + len(record.fate) < width:
                lines.append(row.add(f" {record.fate}", "bad"))
            else:
                lines += [row, Line(f"   {record.fate}", "bad")]
    return lines


def _luck(lucks: list[SideLuck], sides: list[str], width: int) -> list[Line]:
    lines = []
    for luck in lucks:
        ink, surplus = side_ink(sides, luck.side), luck.hits - luck.expected_hits
        verdict = f"  {luck.hits} hits against {luck.expected_hits:.1f} expected ({surplus:+.1f})"
        lines += Line(luck.side, f"{ink} bold").add(verdict).wrapped(width)
        for dice in luck.dice:
            charted = dice.sides <= min(dice.rolled, MOST_FACES_DRAWN)
            lines.append(Line(f"d{dice.sides}", "bold").add(f"  {dice.rolled} rolled, mean {dice.mean:.1f}", "dim"))
            if charted:
                lines[-1].add(f"; ┄ is the {dice.expected:.1f} expected", "dim")
                lines += _chart(dice, ink, width)
        lines.append(Line())
    return lines or paragraph("No dice have been rolled yet.", width, "dim")


def _chart(dice: FaceCounts, ink: str, width: int) -> Iterator[Line]:
    column, tallest = min(5, (width - 6) // dice.sides), max(dice.counts)
    expected_row = min(CHART_ROWS - 1, int(dice.expected / tallest * CHART_ROWS))
    for row in reversed(range(CHART_ROWS)):
        gap, line = "┄" if row == expected_row else " ", Line(" " * 5)
        for count in dice.counts:
            eighths = max(0, min(8, -(-count * CHART_ROWS * 8 // tallest) - row * 8))
            line.add(gap, "dim").add((BLOCKS[eighths] if eighths else gap) * (column - 1), ink if eighths else "dim")
        yield line
    faces = range(1, dice.sides + 1)
    yield Line("face ", "dim").add("".join(_under(f if column > 2 or f % 2 == 0 else "", column) for f in faces))
    if column > len(str(tallest)):
        yield Line("times" + "".join(_under(count, column) for count in dice.counts), "dim")


def _under(label: object, column: int) -> str:
    """Centred under a bar, which fills all but the first cell of its column."""
    return f"{label:^{column - 1}}".rjust(column)


def _log(events: list[Event], width: int) -> list[Line]:
    lines = entry_lines((entry for event in events for entry in event.entries), width)
    return lines or paragraph("Nothing has happened here yet.", width, "dim")
