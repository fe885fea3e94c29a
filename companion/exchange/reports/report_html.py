"""A report as one page of HTML, with no scripts and nothing fetched from elsewhere."""

import html
from collections.abc import Iterable, Iterator
from pathlib import Path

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
from companion.exchange.reports.rounds import Chapter, Passage, is_phase
from companion.model.log import SIGNS, Die, Entry
from companion.text import count_of, printable

STYLE = Path(__file__).with_name("report.css")


def _text(text: str) -> str:
    return html.escape(printable(text))


def as_html(report: Outline) -> str:
    return "\n".join(_page(report)) + "\n"


def _page(report: Outline) -> Iterator[str]:
    yield '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
    yield f"<title>{_text(' · '.join([report.title, *report.about[:1]]))}</title>"
    yield f'<meta name="description" content="{_text(" · ".join(filter(None, [report.versus, report.result])))}">'
    yield f"<style>\n{STYLE.read_text(encoding='utf-8')}</style>\n</head>\n<body>"
    yield from _header(report)
    yield "<main>"
    if report.sides:
        yield from _section("fighters", "Fighters", _columns(map(_side, report.sides)), FIGURES_KEY)
    if report.luck:
        key = "Each bar is how often a face came up. The dashed line is what a fair die would give."
        yield from _section("luck", "Luck", _columns(map(_luck, report.luck)), key)
    for number, chapter in enumerate(report.chapters, 1):
        yield from _section(f"part-{number}", chapter.heading, _chapter(chapter), "")
    yield "</main>\n<footer>"
    if key := dice_key(report.chapters):
        yield f"<p>Dice: {_text(key)}</p>"
    yield f"<p>{_text(report.credit)} Recorded with Skirmish Companion.</p>\n</footer>\n</body>\n</html>"


def _header(report: Outline) -> Iterator[str]:
    yield f'<header>\n<p class="about">{_text(" · ".join(report.about))}</p>\n<h1>{_text(report.title)}</h1>'
    yield f'<p class="result">{_text(report.result)}</p>\n<ul class="sides">'
    for side in report.sides:
        _, hits, kills, _ = side.totals
        score = f"{side.standing} · {count_of(kills, 'kill')} · {count_of(hits, 'hit')}"
        yield f"<li><strong>{_text(side.name)}</strong>{_laurel(side)}<br>{score}</li>"
    yield "</ul>"
    for label, who in report.honours:
        yield f'<p class="honour">{_text(label)}: <strong>{_text(who)}</strong></p>'
    yield "</header>"
    if len(report.chapters) > 1:
        places = [("fighters", "Fighters")] * bool(report.sides) + [("luck", "Luck")] * bool(report.luck)
        places += [(f"part-{number}", chapter.heading) for number, chapter in enumerate(report.chapters, 1)]
        yield "<nav>" + " ".join(f'<a href="#{place}">{_text(heading)}</a>' for place, heading in places) + "</nav>"


def _laurel(side: Side) -> str:
    return ' <span class="tag won">★ Winner</span>' * side.won


def _section(anchor: str, heading: str, body: Iterable[str], key: str) -> Iterator[str]:
    yield f'<section id="{anchor}">\n<h2>{_text(heading)}</h2>'
    yield from body
    yield f'<p class="key">{key}</p>\n</section>' if key else "</section>"


def _columns(parts: Iterable[Iterable[str]]) -> Iterator[str]:
    yield '<div class="columns">'
    for part in parts:
        yield from ("<div>", *part, "</div>")
    yield "</div>"


def _side(side: Side) -> Iterator[str]:
    yield f"<h3>{_text(side.name)}{_laurel(side)}</h3>\n<table>"
    yield "<thead><tr>" + "".join(f'<th scope="col">{name}</th>' for name in ("Fighter", *FIGURES)) + "</tr></thead>"
    yield "<tbody>"
    for fighter in side.fighters:
        fate = f' <span class="tag">{fighter.fate}</span>' if fighter.fate else ""
        yield _row(_text(fighter.name) + fate, figures(fighter))
    yield f"</tbody>\n<tfoot>{_row('Total', side.totals)}</tfoot>\n</table>"


def _row(heading: str, numbers: Iterable[int]) -> str:
    cells = "".join(f"<td>{number}</td>" if number else '<td class="nil">0</td>' for number in numbers)
    return f'<tr><th scope="row">{heading}</th>{cells}</tr>'


def _luck(luck: SideLuck) -> Iterator[str]:
    yield f"<h3>{_text(luck.side)}</h3>\n<p>{hits_in_words(luck)}.</p>"
    for dice in charted(luck):
        yield from _histogram(dice)
    if others := other_dice(luck):
        yield f'<p class="key">{others}</p>'


def _histogram(dice: FaceCounts) -> Iterator[str]:
    every = bars(dice)
    # A lone roll shouldn't tower like a run of luck.
    top = max(3, *(max(bar.rolled, bar.expected) for bar in every))
    spoken = ", ".join(f"{bar.faces}: {bar.rolled}" for bar in every)
    crowded = " crowded" * (dice.sides > 12)
    yield f'<figure>\n<div class="chart{crowded}" role="img" aria-label="Times that each face came up. {spoken}">'
    for bar in every:
        yield (
            f'<div><div class="plot"><div class="bar" style="height:{bar.rolled / top:.1%}">'
            f'<span>{bar.rolled or ""}</span></div><div class="fair" style="bottom:{bar.expected / top:.1%}"></div>'
            f"</div>{bar.faces}</div>"
        )
    yield f"</div>\n<figcaption>{dice_in_words(dice)}</figcaption>\n</figure>"


def _chapter(chapter: Chapter) -> Iterator[str]:
    for passage in chapter.passages:
        if passage.headline and is_phase(passage):
            yield f'<h3 class="phase">{_text(passage.headline.text)}</h3>'
            passage = Passage(None, passage.details)
        if passage.headline or passage.details:
            yield from _passage(passage)


def _passage(passage: Passage) -> Iterator[str]:
    headline = passage.headline
    weight = "minor" if headline and not (passage.details or headline.outcome) else headline and headline.tone
    yield f'<div class="passage {weight or "plain"}">'
    if headline:
        deed, *how = headline.text.split(" · ")
        side = f'<span class="tag side">{_text(passage.side)}</span> ' if passage.side else ""
        means = f' <span class="how">· {_text(" · ".join(how))}</span>' if how else ""
        outcome = f' <span class="outcome">{_text(headline.outcome)}</span>' if headline.outcome else ""
        yield f'<p class="headline"><span>{side}<strong>{_text(deed)}</strong>{means}</span>{outcome}</p>'
    for entry in passage.details:
        yield f'<p class="{entry.kind}">{_detail(entry)}</p>'
    yield "</div>"


def _detail(entry: Entry) -> str:
    if not entry.dice:
        return _text(entry.plain())
    dice = " ".join(_die(text, die) for text, die in entry.shown_dice())
    return f"{_text(entry.text)}: {dice} {_text(entry.outcome)}"


def _die(shown: str, die: Die) -> str:
    apart = f"<small>{_text(die.apart)}</small> " if die.apart else ""
    sign = f"<small>{SIGNS[die.mark]}</small>" if SIGNS[die.mark] else ""
    heap = _text(shown.rpartition("]")[2])
    return f'<span class="heap"><span class="die {die.mark}">{apart}{die.face}{sign}</span>{heap}</span>'
