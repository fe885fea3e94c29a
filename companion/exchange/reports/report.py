"""Reports of a battle or a campaign, and warband sheets, each as Markdown or as one page of HTML."""

from pathlib import Path
from typing import Any, Literal

from companion import paths
from companion.engine.table import Table
from companion.exchange import files
from companion.exchange.reports.campaign import campaign_as_html, campaign_as_markdown, campaign_outline
from companion.exchange.reports.history import SavedCampaign
from companion.exchange.reports.outline import outline
from companion.exchange.reports.report_html import as_html
from companion.exchange.reports.report_markdown import as_markdown
from companion.exchange.reports.sheet import sheet_of
from companion.exchange.reports.sheet_formats import sheet_as_html, sheet_as_markdown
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
    return _save(file_name(saved.state, number, format), battle_report(saved, number, format))


def campaign_report(saved: SavedCampaign, table: Table[Any], format: Format) -> str:
    told = campaign_outline(saved, table)
    return campaign_as_html(told) if format == "html" else campaign_as_markdown(told)


def campaign_file_name(state: Campaign, format: Format) -> str:
    return f"{slug(state.name, 'campaign')}-campaign.{format}"


def save_campaign_report(saved: SavedCampaign, table: Table[Any], format: Format) -> Path:
    return _save(campaign_file_name(saved.state, format), campaign_report(saved, table, format))


def warband_sheet(table: Table[Any], side: str, format: Format) -> str:
    sheet = sheet_of(table, side)
    return sheet_as_html(sheet) if format == "html" else sheet_as_markdown(sheet)


def sheet_file_name(side: str, format: Format) -> str:
    return f"{slug(side, 'warband')}-sheet.{format}"


def save_sheet(table: Table[Any], side: str, format: Format) -> Path:
    return _save(sheet_file_name(side, format), warband_sheet(table, side, format))


def _save(name: str, text: str) -> Path:
    return files.write_new(paths.exports_folder() / name, text.encode()).path
