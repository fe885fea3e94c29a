"""`import`, `export`, `report` and `sheet`."""

from argparse import Namespace
from pathlib import Path
from typing import Literal

from companion.cli.output import show, tell, warn, write
from companion.cli.script import in_words
from companion.engine.kinds import Scope
from companion.engine.names import SideName
from companion.engine.syntax import quote
from companion.exchange import files
from companion.model.event import Call
from companion.referee.referee import Referee
from companion.referee.reply import Reply
from companion.referee.validation import check_state, table_of
from companion.storage import library
from companion.storage.store import peek


def import_roster(arguments: Namespace) -> None:
    words = {"file": quote(arguments.file)} | ({} if arguments.side is None else {"side": quote(arguments.side)})
    referee = Referee.open(library.find(arguments.name, in_full=True))
    try:
        tell(referee.store.take_notices())
        reply = referee.advance(referee.begin(Call("import", words)))
        assert isinstance(reply, Reply)
        show(in_words(reply), saved="The roster was imported and saved, so don't repeat it.")
    finally:
        referee.store.close()
        tell(referee.store.take_notices())


def export_roster(arguments: Namespace) -> None:
    from companion.exchange.rosters import csv_export

    store = peek(library.find(arguments.name), check_state)
    table = table_of(store.state)
    side = None if arguments.side is None else SideName().read(quote(arguments.side), Scope(table))
    text = csv_export.roster_csv(table, csv_export.exported_fighters(table, side))
    if _to_file(arguments):
        _save(arguments.output, csv_export.file_name(store.state, side), csv_export.for_spreadsheets(text))
    else:
        write(text.encode())
    tell(store.take_notices())


def report(arguments: Namespace) -> None:
    from companion.exchange.reports import report as reports

    store, format = peek(library.find(arguments.name), check_state), _format(arguments)
    if arguments.campaign:
        text = reports.campaign_report(store, table_of(store.state), format)
        _deliver(arguments, reports.campaign_file_name(store.state, format), text)
    else:
        text = reports.battle_report(store, arguments.battle, format)
        _deliver(arguments, reports.file_name(store.state, arguments.battle, format), text)
    tell(store.take_notices())


def sheet(arguments: Namespace) -> None:
    from companion.exchange.reports.report import sheet_file_name, warband_sheet

    store, format = peek(library.find(arguments.name), check_state), _format(arguments)
    table = table_of(store.state)
    side = SideName().read(quote(arguments.side), Scope(table))
    _deliver(arguments, sheet_file_name(side, format), warband_sheet(table, side, format))
    tell(store.take_notices())


def _format(arguments: Namespace) -> Literal["md", "html"]:
    wanted = arguments.format or Path(arguments.output or "").suffix.lower().removeprefix(".")
    return "html" if wanted in ("html", "htm") else "md"


def _deliver(arguments: Namespace, name_in_folder: str, text: str) -> None:
    if _to_file(arguments):
        _save(arguments.output, name_in_folder, text.encode())
    else:
        write(text.encode())


def _to_file(arguments: Namespace) -> bool:
    return arguments.output not in (None, "-")


def _save(output: str, name_in_folder: str, data: bytes) -> None:
    written = files.write_to(Path(output).expanduser(), Path(name_in_folder), data, add_ending=False)
    kept = f"\nWhat was there is kept as {written.earlier}" if written.earlier else ""
    warn(f"Written to {written.path}{kept}")
