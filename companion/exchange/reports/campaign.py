"""A campaign's report: the standings, each battle in a few lines, and every fighter's record."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from companion.engine.table import Table
from companion.exchange.reports import report_html, report_markdown
from companion.exchange.reports.history import SavedCampaign, battle_history, campaign_history, score_lines
from companion.exchange.reports.markup import (
    full_credit,
    html_page,
    html_text,
    markdown_page,
    markdown_row,
    markdown_text,
)
from companion.exchange.reports.outline import SideRecord, day_in_words, honours_of, side_records
from companion.model.campaign import Battle
from companion.text import count_of, listing, title
from companion.warbands.scenarios import scenario_name
from companion.warbands.standings import standings


@dataclass
class BattleInBrief:
    heading: str
    about: str  # who, when and which scenario
    result: str
    lines: list[tuple[str, str]]


@dataclass
class CampaignOutline:
    name: str
    about: str
    standings: list[list[str]]  # the first row has the titles
    battles: list[BattleInBrief]
    sides: list[SideRecord]
    credit: str


def standings_rows(table: Table[Any]) -> list[list[str]]:
    """The titles, then each side. Lists, ratings and purses show only where a side is on a list."""
    sides = standings(table)
    listed = any(each.list_name for each in sides)
    rows = [["#", "Side", "Played", "Won", "Drawn", "Lost"]]
    if listed:
        rows[0] += ["Rating", "Warriors", title(table.rules.warband.currency), "List"]
    for each in sides:
        record = each.record
        cells = [each.place, each.side, record.played, record.won, record.drawn, record.lost]
        if listed:
            cells += [each.rating, each.size, each.gold, each.list_name]
        rows.append(list(map(str, cells)))
    return rows


def campaign_outline(saved: SavedCampaign, table: Table[Any]) -> CampaignOutline:
    state = saved.state
    return CampaignOutline(
        state.name,
        f"{table.rules.name} · {count_of(len(state.battles), 'battle')}",
        standings_rows(table),
        [_in_brief(saved, table, battle) for battle in state.battles],
        side_records(campaign_history(saved, most_free_play=0).fighters),
        table.rules.credit,
    )


def _in_brief(saved: SavedCampaign, table: Table[Any], battle: Battle) -> BattleInBrief:
    told = battle_history(saved, battle)
    sides = [f"{side} (rating {battle.ratings[side]})" if side in battle.ratings else side for side in battle.sides]
    scenario = scenario_name(table, battle.scenario) if battle.scenario else ""
    about = [" vs ".join(sides), "" if scenario == battle.title else scenario, day_in_words(battle.date)]
    lines = score_lines(battle)
    for side in side_records(told.fighters):
        by_fate: dict[str, list[str]] = {}
        # Those who were merely out come last.
        for fighter in sorted(side.fighters, key=lambda each: each.fate == "out"):
            if fighter.fate:
                by_fate.setdefault(fighter.fate, []).append(fighter.name)
        losses = [f"{title(fate)}: {listing(names, most=30)}" for fate, names in by_fate.items()]
        lines.append((side.name, ". ".join([side.standing, *losses])))
    return BattleInBrief(told.heading, " · ".join(filter(None, about)), told.result, lines + honours_of(told.fighters))


def campaign_as_html(report: CampaignOutline) -> str:
    return html_page(report.name, report.about, "report.css", _body(report))


def _body(report: CampaignOutline) -> Iterator[str]:
    yield f'<header>\n<p class="about">{html_text(report.about)}</p>\n<h1>{html_text(report.name)}</h1>\n</header>'
    titles, *rows = report.standings
    yield '<main>\n<h2>Standings</h2>\n<div class="standings"><table>\n<thead><tr>'
    yield "".join(f'<th scope="col">{html_text(each)}</th>' for each in titles) + "</tr></thead>\n<tbody>"
    for row in rows:
        yield "<tr>" + "".join(f"<td>{html_text(cell)}</td>" for cell in row) + "</tr>"
    yield "</tbody>\n</table></div>\n<h2>Battles</h2>"
    if not report.battles:
        yield "<p>None has been fought yet.</p>"
    for battle in report.battles:
        yield f'<div class="passage battle">\n<div class="headline"><h3>{html_text(battle.heading)}</h3>'
        yield f'<span class="outcome">{html_text(battle.result)}</span></div>'
        yield f'<p class="how">{html_text(battle.about)}</p>'
        yield from (f"<p><strong>{html_text(label)}</strong>: {html_text(text)}</p>" for label, text in battle.lines)
        yield "</div>"
    yield from report_html.fighters_section(report.sides)
    yield f"</main>\n<footer><p>{html_text(full_credit(report.credit))}</p></footer>"


def campaign_as_markdown(report: CampaignOutline) -> str:
    return markdown_page(_blocks(report))


def _blocks(report: CampaignOutline) -> Iterator[str]:
    yield from (f"# {markdown_text(report.name)}", markdown_text(report.about), "## Standings")
    titles, *rows = ([markdown_text(cell) for cell in row] for row in report.standings)
    alignments = [":--" if each in ("Side", "List") else "--:" for each in titles]
    yield "\n".join(map(markdown_row, [titles, alignments, *rows]))
    yield "## Battles"
    if not report.battles:
        yield "None has been fought yet."
    for battle in report.battles:
        yield f"### {markdown_text(battle.heading)}"
        yield f"**{markdown_text(battle.result)}** · {markdown_text(battle.about)}"
        yield "\n".join(f"- {markdown_text(label)}: {markdown_text(text)}" for label, text in battle.lines)
    yield from report_markdown.fighters_section(report.sides)
    yield from ("---", markdown_text(full_credit(report.credit)))
