"""`import`, `export` and `report`."""

import sys
from argparse import Namespace
from pathlib import Path

from companion.cli.notices import tell
from companion.cli.script import in_words
from companion.engine.kinds import Scope
from companion.engine.names import SideName
from companion.engine.syntax import quote
from companion.engine.table import Table
from companion.exchange import files
from companion.model.event import Call
from companion.referee.referee import Referee
from companion.referee.reply import Reply
from companion.referee.validation import check_state, game_of, rules_of
from companion.storage import library
from companion.storage.store import peek
from companion.text import printable


def import_roster(arguments: Namespace) -> None:
    words = {"file": quote(arguments.file)} | ({} if arguments.side is None else {"side": quote(arguments.side)})
    referee = Referee.open(library.find(arguments.name, in_full=True))
    try:
        tell(referee.store.take_notices())
        reply = referee.advance(referee.begin(Call("import", words)))
        assert isinstance(reply, Reply)
        print(in_words(reply))
    finally:
        referee.store.close()
        tell(referee.store.take_notices())


def export_roster(arguments: Namespace) -> None:
    from companion.exchange.rosters import csv_export

    store = peek(library.find(arguments.name), check_state)
    table = Table(store.state, game_of(store.state), rules_of(store.state))
    side = None if arguments.side is None else SideName().read(quote(arguments.side), Scope(table))
    text = csv_export.roster_csv(table, csv_export.exported_fighters(table, side))
    if _to_file(arguments):
        _save(arguments.output, csv_export.file_name(store.state, side), csv_export.for_spreadsheets(text))
    else:
        _print(text)
    tell(store.take_notices())


def report(arguments: Namespace) -> None:
    from companion.exchange.reports.report import Format, battle_report, file_name

    store = peek(library.find(arguments.name), check_state)
    wanted = arguments.format or Path(arguments.output or "").suffix.lower().removeprefix(".")
    format: Format = "html" if wanted in ("html", "htm") else "md"
    text = battle_report(store.state, (event for _, event in store.story()), arguments.battle, format)
    if _to_file(arguments):
        _save(arguments.output, file_name(store.state, arguments.battle, format), text.encode())
    else:
        _print(text)
    tell(store.take_notices())


def _to_file(arguments: Namespace) -> bool:
    return arguments.output not in (None, "-")


def _save(output: str, name_in_folder: str, data: bytes) -> None:
    written = files.write_to(Path(output).expanduser(), Path(name_in_folder), data, add_ending=False)
    kept = f"\nWhat was there is kept as {written.earlier}" if written.earlier else ""
    print(printable(f"Written to {written.path}{kept}"), file=sys.stderr)


def _print(text: str) -> None:
    """As UTF-8 whatever the terminal's own encoding, so that a redirected file keeps every name."""
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode())
