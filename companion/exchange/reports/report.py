"""Battle reports, as Markdown or as one page of HTML."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from companion import paths
from companion.exchange import files
from companion.exchange.reports.outline import outline
from companion.exchange.reports.report_html import as_html
from companion.exchange.reports.report_markdown import as_markdown
from companion.model.campaign import Campaign
from companion.model.event import Event
from companion.text import slug

Format = Literal["md", "html"]


def battle_report(state: Campaign, events: Iterable[Event], number: int | None, format: Format) -> str:
    """`events` are the steps in force, newest first. Without a number, the latest battle."""
    told = outline(state, events, number)
    return as_html(told) if format == "html" else as_markdown(told)


def file_name(state: Campaign, number: int | None, format: Format) -> str:
    subject = f"battle-{number or state.battles[-1].number}" if state.battles else "report"
    return f"{slug(state.name, 'campaign')}-{subject}.{format}"


def save_report(state: Campaign, events: Iterable[Event], number: int | None, format: Format) -> Path:
    """Writes it into the exports folder, beside any earlier report of that battle."""
    text = battle_report(state, events, number, format)
    return files.write_new(paths.exports_folder() / file_name(state, number, format), text.encode()).path
