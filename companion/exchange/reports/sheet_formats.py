"""A warband's sheet as Markdown, and as HTML whose type is sized to print on one page."""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil

from companion.exchange.reports.markup import (
    full_credit,
    html_page,
    html_text,
    markdown_page,
    markdown_row,
    markdown_text,
)
from companion.exchange.reports.sheet import Sheet, Warrior

# In points, inside the margins: A4's width and Letter's height, so that either paper will do.
PAGE_WIDTH, PAGE_HEIGHT = 538, 734
TYPE_SIZES = (10, 9.5, 9, 8.5, 8, 7.5, 7, 6.5, 6)
# These follow sheet.css, in ems. A letter is taken to be as wide as in the widest of the usual fonts.
LETTER, LINE, ROW_PADDING, FRAME, SMALL_PRINT, COLUMNS = 0.55, 1.25, 0.45, 13, 0.88, 3
NO_ROOM = "There is no room here for what each rule does: the sheet in Markdown has that."


def _lines(text: str, ems: float) -> int:
    return ceil(len(text) * LETTER / ems)


def _height(sheet: Sheet, size: float) -> float:
    """An estimate in points, which errs on the tall side."""
    width = PAGE_WIDTH / size
    ems: float = FRAME
    for each in sheet.warriors:
        heading = _lines(f"{each.name} {each.kind} {each.absence}", max(8, width - 3 * len(each.stats)))
        ems += (
            LINE * (heading + SMALL_PRINT * _lines(f"{each.gear} · {each.traits}", width / SMALL_PRINT)) + ROW_PADDING
        )
    ems += LINE * sum(_lines(f"{label} {text}", width) for label, text in sheet.notes)
    column = (width / COLUMNS - 2) / SMALL_PRINT
    for entries in (sheet.weapons, sheet.rules):
        lines = sum(_lines(f"{name} {text}", column) for name, text in entries)
        ems += LINE * SMALL_PRINT * (lines / COLUMNS + 1)
    return ems * size


def _fitted(sheet: Sheet) -> tuple[Sheet, float]:
    """The largest type that fits. Where none does, the reminders of the rules give way."""
    for each in (sheet, replace(sheet, rules=[], credit=f"{NO_ROOM} {sheet.credit}")):
        for size in TYPE_SIZES:
            if _height(each, size) <= PAGE_HEIGHT:
                return each, size
    return sheet, 8  # an army rather than a warband: it takes several pages


def sheet_as_html(sheet: Sheet) -> str:
    return html_page(sheet.name, " · ".join(sheet.about), "sheet.css", _body(*_fitted(sheet)))


def _body(sheet: Sheet, size: float) -> Iterator[str]:
    yield f'<main style="--print-size: {size}pt">\n<header>\n<h1>{html_text(sheet.name)}</h1>'
    yield f"<p>{html_text(' · '.join(sheet.about))}</p>\n</header>\n<dl>"
    for label, figure in sheet.figures:
        yield f"<div><dt>{html_text(label)}</dt><dd>{html_text(figure)}</dd></div>"
    titles = "".join(f'<th scope="col">{html_text(each)}</th>' for each in ("Warrior", *sheet.stat_titles))
    yield f"</dl>\n<table>\n<thead><tr>{titles}</tr></thead>"
    yield from map(_warrior, sheet.warriors)
    yield "</table>"
    for label, text in sheet.notes:
        yield f'<p class="note"><b>{label}</b> {html_text(text)}</p>'
    for heading, entries in (("Weapons", sheet.weapons), ("Rules", sheet.rules)):
        if entries:
            yield f"<h2>{heading}</h2>\n<ul>"
            yield from (f"<li><b>{html_text(name)}</b> {html_text(text)}</li>" for name, text in entries)
            yield "</ul>"
    yield f"<footer>{html_text(full_credit(sheet.credit))}</footer>\n</main>"


def _warrior(warrior: Warrior) -> str:
    absence = f" <mark>{html_text(warrior.absence)}</mark>" if warrior.absence else ""
    stats = "".join(f"<td>{html_text(value)}</td>" for value in warrior.stats.values())
    parts = [html_text(warrior.gear), f"<i>{html_text(warrior.traits)}</i>" if warrior.traits else ""]
    return (
        f'<tbody class="{"hero" if warrior.is_hero else "other"}">'
        f'<tr><th scope="row"><b>{html_text(warrior.name)}</b> <small>{html_text(warrior.kind)}</small>{absence}</th>'
        f'{stats}</tr>\n<tr><td colspan="{len(warrior.stats) + 1}">{" · ".join(filter(None, parts))}</td></tr></tbody>'
    )


def sheet_as_markdown(sheet: Sheet) -> str:
    return markdown_page(_blocks(sheet))


def _blocks(sheet: Sheet) -> Iterator[str]:
    yield f"# {markdown_text(sheet.name)}"
    yield " · ".join(map(markdown_text, sheet.about))
    yield " · ".join(f"{markdown_text(label)}: **{figure}**" for label, figure in sheet.figures)
    titles = sheet.stat_titles
    rows = [["Warrior", *map(markdown_text, titles), "Gear", "Traits"], [":--", *(":-:" for _ in titles), ":--", ":--"]]
    for each in sheet.warriors:
        about = markdown_text(", ".join(filter(None, [each.kind, each.absence])))
        cells = map(markdown_text, (*each.stats.values(), each.gear, each.traits))
        rows.append([f"**{markdown_text(each.name)}** {about}".rstrip(), *cells])
    yield "\n".join(map(markdown_row, rows))
    yield _entries(sheet.notes)
    for heading, entries in (("Weapons", sheet.weapons), ("Rules", sheet.rules)):
        if entries:
            yield from (f"## {heading}", _entries(entries))
    yield from ("---", markdown_text(full_credit(sheet.credit)))


def _entries(entries: list[tuple[str, str]]) -> str:
    return "\n".join(f"- **{markdown_text(name)}** {markdown_text(text)}".rstrip() for name, text in entries)
