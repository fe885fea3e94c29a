"""A report as Markdown that also reads well as plain text."""

from collections.abc import Iterator

from companion.exchange.reports.luck import FaceCounts, SideLuck
from companion.exchange.reports.markup import full_credit, markdown_page, markdown_row, markdown_text
from companion.exchange.reports.outline import (
    FIGURES,
    FIGURES_KEY,
    Outline,
    SideRecord,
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


def as_markdown(report: Outline) -> str:
    return markdown_page(_blocks(report))


def fighters_section(sides: list[SideRecord]) -> Iterator[str]:
    if sides:
        yield "## Fighters"
        for side in sides:
            yield from _side(side)
        yield FIGURES_KEY


def _blocks(report: Outline) -> Iterator[str]:
    yield f"# {markdown_text(report.title)}"
    yield " · ".join(map(markdown_text, report.about))
    yield f"**{markdown_text(report.result)}**"
    standing = [(side.name, side.standing) for side in report.sides]
    yield "\n".join(
        f"- {markdown_text(label)}: {markdown_text(value)}" for label, value in [*standing, *report.honours]
    )
    yield from fighters_section(report.sides)
    if report.luck:
        yield "## Luck"
        for luck in report.luck:
            yield from _luck(luck)
    for chapter in report.chapters:
        yield from _chapter(chapter)
    yield "---"
    if key := dice_key(report.chapters):
        yield f"Dice: {markdown_text(key)}"
    yield markdown_text(full_credit(report.credit))


def _side(side: SideRecord) -> Iterator[str]:
    yield f"### {markdown_text(side.name)}" + (" (winner)" if side.won else "")
    rows = [
        markdown_row(["Fighter", *FIGURES, "Fate"]),
        markdown_row([":--", *["--:"] * len(FIGURES), ":--"]),
        *(markdown_row([markdown_text(fighter.name), *figures(fighter), fighter.fate]) for fighter in side.fighters),
        markdown_row(["**Total**", *side.totals, ""]),
    ]
    yield "\n".join(rows)


def _luck(luck: SideLuck) -> Iterator[str]:
    yield f"### {markdown_text(luck.side)}"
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
        drawn = "█" * max(1, round(bar.rolled * scale)) if bar.rolled else ""
        yield f"{bar.faces:>{width}}  {bar.rolled:>6}  {bar.expected:>8.1f}  {drawn}".rstrip()


def _chapter(chapter: Chapter) -> Iterator[str]:
    yield f"## {markdown_text(chapter.heading)}"
    lines: list[str] = []
    for passage in chapter.passages:
        headline, indent = passage.headline, ""
        if headline and is_phase(passage):
            yield "\n".join(lines)
            yield f"### {markdown_text(headline.text)}"
            lines = []
        elif headline:
            side = f" ({markdown_text(passage.side)})" if passage.side else ""
            outcome = f": {markdown_text(headline.outcome)}" if headline.outcome else ""
            lines.append(f"- **{markdown_text(headline.text)}**{side}{outcome}")
            indent = "    "
        lines += [f"{indent}- {_detail(entry)}" for entry in passage.details]
    yield "\n".join(lines)


def _detail(entry: Entry) -> str:
    if not entry.dice:
        return markdown_text(entry.plain())
    dice = " ".join(printable(text).replace("`", "'") for text, _ in entry.shown_dice())
    return f"{markdown_text(entry.text)}: `{dice}` {markdown_text(entry.outcome)}".rstrip()
