"""A report as Markdown that also reads well as plain text."""

import html
import re
from collections.abc import Iterable, Iterator

from companion.exchange.reports.luck import FaceCounts, SideLuck
from companion.exchange.reports.outline import (
    FIGURES,
    FIGURES_KEY,
    Outline,
    Side,
    bars,
    charted,
    dice_in_words,
    dice_key,
    figures,
    hits_in_words,
    other_dice,
)
from companion.exchange.reports.rounds import Chapter, is_phase
from companion.model.log import Entry
from companion.text import printable

BAR_WIDTH = 24
# Marks of style anywhere, what would make a bare address a link, and what would open a list at a line's start.
_MARKUP = re.compile(r"[\\`*_\[\]|#~$@]|:(?=//)|(?<=www)\.|^[-+=]")
_NUMBERED = re.compile(r"^([0-9]+)([.)])")


def _text(text: str) -> str:
    plain = _MARKUP.sub(r"\\\g<0>", " ".join(printable(text).split()))
    return html.escape(_NUMBERED.sub(r"\1\\\2", plain), quote=False)


def as_markdown(report: Outline) -> str:
    return "\n\n".join(filter(None, _blocks(report))) + "\n"


def _blocks(report: Outline) -> Iterator[str]:
    yield f"# {_text(report.title)}"
    yield " · ".join(map(_text, report.about))
    yield f"**{_text(report.result)}**"
    standing = [(side.name, side.standing) for side in report.sides]
    yield "\n".join(f"- {_text(label)}: {_text(value)}" for label, value in [*standing, *report.honours])
    if report.sides:
        yield "## Fighters"
        for side in report.sides:
            yield from _side(side)
        yield FIGURES_KEY
    if report.luck:
        yield "## Luck"
        for luck in report.luck:
            yield from _luck(luck)
    for chapter in report.chapters:
        yield from _chapter(chapter)
    yield "---"
    if key := dice_key(report.chapters):
        yield f"Dice: {_text(key)}"
    yield _text(f"{report.credit} Recorded with Skirmish Companion.")


def _side(side: Side) -> Iterator[str]:
    yield f"### {_text(side.name)}" + " (winner)" * side.won
    rows = [
        _row(["Fighter", *FIGURES, "Fate"]),
        _row([":--", *["--:"] * len(FIGURES), ":--"]),
        *(_row([_text(fighter.name), *figures(fighter), fighter.fate]) for fighter in side.fighters),
        _row(["**Total**", *side.totals, ""]),
    ]
    yield "\n".join(rows)


def _row(cells: Iterable[object]) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def _luck(luck: SideLuck) -> Iterator[str]:
    yield f"### {_text(luck.side)}"
    yield f"{hits_in_words(luck)}."
    for dice in charted(luck):
        yield f"{dice_in_words(dice)}."
        yield "\n".join(["```", *_histogram(dice), "```"])
    yield other_dice(luck)


def _histogram(dice: FaceCounts) -> Iterator[str]:
    every = bars(dice)
    scale = BAR_WIDTH / max(BAR_WIDTH / 3, *(bar.rolled for bar in every))
    width = max(len("face"), *(len(bar.faces) for bar in every))
    yield f"{'face':>{width}}  rolled  expected"
    for bar in every:
        drawn = "█" * max(bool(bar.rolled), round(bar.rolled * scale))
        yield f"{bar.faces:>{width}}  {bar.rolled:>6}  {bar.expected:>8.1f}  {drawn}".rstrip()


def _chapter(chapter: Chapter) -> Iterator[str]:
    yield f"## {_text(chapter.heading)}"
    lines: list[str] = []
    for passage in chapter.passages:
        headline, indent = passage.headline, ""
        if headline and is_phase(passage):
            yield "\n".join(lines)
            yield f"### {_text(headline.text)}"
            lines = []
        elif headline:
            side = f" ({_text(passage.side)})" if passage.side else ""
            outcome = f": {_text(headline.outcome)}" if headline.outcome else ""
            lines.append(f"- **{_text(headline.text)}**{side}{outcome}")
            indent = "    "
        lines += [f"{indent}- {_detail(entry)}" for entry in passage.details]
    yield "\n".join(lines)


def _detail(entry: Entry) -> str:
    if not entry.dice:
        return _text(entry.plain())
    dice = " ".join(printable(text).replace("`", "'") for text, _ in entry.shown_dice())
    return f"{_text(entry.text)}: `{dice}` {_text(entry.outcome)}".rstrip()
