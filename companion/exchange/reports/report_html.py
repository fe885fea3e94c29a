"""A report as one page of HTML, with no scripts and nothing fetched from elsewhere."""

from collections.abc import Iterable, Iterator

from companion.exchange.reports.luck import FaceCounts, SideLuck
from companion.exchange.reports.markup import full_credit, html_page, html_text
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
from companion.exchange.reports.rounds import Chapter, Passage, is_phase
from companion.model.log import SIGNS, Die, Entry
from companion.text import count_of


def as_html(report: Outline) -> str:
    title, description = [report.title, *report.about[:1]], filter(None, [report.versus, report.result])
    return html_page(" · ".join(title), " · ".join(description), "report.css", _body(report))


def fighters_section(sides: list[SideRecord]) -> Iterator[str]:
    if sides:
        yield from _section("fighters", "Fighters", _columns(map(_side, sides)), FIGURES_KEY)


def _body(report: Outline) -> Iterator[str]:
    yield from _header(report)
    yield "<main>"
    yield from fighters_section(report.sides)
    if report.luck:
        key = "Each bar is how often a face came up. The dashed line is what a fair die would give."
        yield from _section("luck", "Luck", _columns(map(_luck, report.luck)), key)
    for number, chapter in enumerate(report.chapters, 1):
        yield from _section(f"part-{number}", chapter.heading, _chapter(chapter), "")
    yield "</main>\n<footer>"
    if key := dice_key(report.chapters):
        yield f"<p>Dice: {html_text(key)}</p>"
    yield f"<p>{html_text(full_credit(report.credit))}</p>\n</footer>"


def _header(report: Outline) -> Iterator[str]:
    yield f'<header>\n<p class="about">{html_text(" · ".join(report.about))}</p>\n<h1>{html_text(report.title)}</h1>'
    yield f'<p class="result">{html_text(report.result)}</p>\n<ul class="sides">'
    for side in report.sides:
        _, hits, kills, _ = side.totals
        score = f"{side.standing} · {count_of(kills, 'kill')} · {count_of(hits, 'hit')}"
        yield f"<li><strong>{html_text(side.name)}</strong>{_laurel(side)}<br>{score}</li>"
    yield "</ul>"
    for label, who in report.honours:
        yield f'<p class="honour">{html_text(label)}: <strong>{html_text(who)}</strong></p>'
    yield "</header>"
    if len(report.chapters) > 1:
        places = [("fighters", "Fighters")] if report.sides else []
        if report.luck:
            places.append(("luck", "Luck"))
        places += [(f"part-{number}", chapter.heading) for number, chapter in enumerate(report.chapters, 1)]
        yield "<nav>" + " ".join(f'<a href="#{place}">{html_text(heading)}</a>' for place, heading in places) + "</nav>"


def _laurel(side: SideRecord) -> str:
    return ' <span class="tag won">★ Winner</span>' if side.won else ""


def _section(anchor: str, heading: str, body: Iterable[str], key: str) -> Iterator[str]:
    yield f'<section id="{anchor}">\n<h2>{html_text(heading)}</h2>'
    yield from body
    yield f'<p class="key">{key}</p>\n</section>' if key else "</section>"


def _columns(parts: Iterable[Iterable[str]]) -> Iterator[str]:
    yield '<div class="columns">'
    for part in parts:
        yield from ("<div>", *part, "</div>")
    yield "</div>"


def _side(side: SideRecord) -> Iterator[str]:
    yield f"<h3>{html_text(side.name)}{_laurel(side)}</h3>\n<table>"
    yield "<thead><tr>" + "".join(f'<th scope="col">{name}</th>' for name in ("Fighter", *FIGURES)) + "</tr></thead>"
    yield "<tbody>"
    for fighter in side.fighters:
        fate = f' <span class="tag">{fighter.fate}</span>' if fighter.fate else ""
        yield _row(html_text(fighter.name) + fate, figures(fighter))
    yield f"</tbody>\n<tfoot>{_row('Total', side.totals)}</tfoot>\n</table>"


def _row(heading: str, numbers: Iterable[int]) -> str:
    cells = "".join(f"<td>{number}</td>" if number else '<td class="nil">0</td>' for number in numbers)
    return f'<tr><th scope="row">{heading}</th>{cells}</tr>'


def _luck(luck: SideLuck) -> Iterator[str]:
    yield f"<h3>{html_text(luck.side)}</h3>\n<p>{hits_in_words(luck)}.</p>"
    for dice in charted(luck):
        yield from _histogram(dice)
    if others := other_dice(luck):
        yield f'<p class="key">{others}</p>'


def _histogram(dice: FaceCounts) -> Iterator[str]:
    every = bars(dice)
    # A lone roll shouldn't tower like a run of luck.
    top = max(3, *(max(bar.rolled, bar.expected) for bar in every))
    spoken = ", ".join(f"{bar.faces}: {bar.rolled}" for bar in every)
    crowded = " crowded" if dice.sides > 12 else ""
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
            yield f'<h3 class="phase">{html_text(passage.headline.text)}</h3>'
            passage = Passage(None, passage.details)
        if passage.headline or passage.details:
            yield from _passage(passage)


def _weight(passage: Passage) -> str:
    if not passage.headline:
        return "plain"
    if not (passage.details or passage.headline.outcome):
        return "minor"
    return passage.headline.tone or "plain"


def _passage(passage: Passage) -> Iterator[str]:
    headline = passage.headline
    yield f'<div class="passage {_weight(passage)}">'
    if headline:
        deed, *how = headline.text.split(" · ")
        side = f'<span class="tag side">{html_text(passage.side)}</span> ' if passage.side else ""
        means = f' <span class="how">· {html_text(" · ".join(how))}</span>' if how else ""
        outcome = f' <span class="outcome">{html_text(headline.outcome)}</span>' if headline.outcome else ""
        yield f'<p class="headline"><span>{side}<strong>{html_text(deed)}</strong>{means}</span>{outcome}</p>'
    for entry in passage.details:
        yield f'<p class="{entry.kind}">{_detail(entry)}</p>'
    yield "</div>"


def _detail(entry: Entry) -> str:
    if not entry.dice:
        return html_text(entry.plain())
    dice = " ".join(_die(text, die) for text, die in entry.shown_dice())
    return f"{html_text(entry.text)}: {dice} {html_text(entry.outcome)}"


def _die(shown: str, die: Die) -> str:
    apart = f"<small>{html_text(die.apart)}</small> " if die.apart else ""
    sign = f"<small>{SIGNS[die.mark]}</small>" if SIGNS[die.mark] else ""
    heap = html_text(shown.rpartition("]")[2])
    return f'<span class="heap"><span class="die {die.mark}">{apart}{die.face}{sign}</span>{heap}</span>'
