"""Battle reports, as Markdown or as one page of HTML."""

from pathlib import Path
from typing import Literal

from companion import paths
from companion.exchange import files
from companion.exchange.reports.history import SavedCampaign
from companion.exchange.reports.outline import outline
from companion.exchange.reports.report_html import as_html
from companion.exchange.reports.report_markdown import as_markdown
from companion.model.campaign import Campaign
from companion.text import slug

Format = Literal["md", "html"]


def battle_report(saved: SavedCampaign, number: int | None, format: Format) -> str:
    """Without a number, the latest battle."""
    told = outline(saved, number)
    return as_html(told) if format == "html" else as_markdown(told)


def file_name(state: Campaign, number: int | None, format: Format) -> str:
    subject = f"battle-{number or state.battles[-1].number}" if state.battles else "report"
    return f"{slug(state.name, 'campaign')}-{subject}.{format}"


def save_report(saved: SavedCampaign, number: int | None, format: Format) -> Path:
    """Writes it into the exports folder, beside any earlier report of that battle."""
    text = battle_report(saved, number, format)
    return files.write_new(paths.exports_folder() / file_name(saved.state, number, format), text.encode()).path
