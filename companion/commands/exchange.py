"""Rosters, warbands and house rules, to and from files. The readers load only when used, to keep start-up short."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import asdict

from companion import paths
from companion.asks import Choice, Procedure
from companion.commands.binding import ask_for
from companion.engine.command import Param, Result, command, named, optional
from companion.engine.kinds import Kind, Name, Scope
from companion.engine.names import SideName, spelled_side
from companion.engine.syntax import quote, unquote
from companion.engine.table import Table
from companion.errors import InputError
from companion.text import count_of, keyword, listing, printable, refuse_control, slug
from companion.warbands.members import LISTED

if TYPE_CHECKING:
    from companion.exchange.files import Written

FAMILY = "Files"
JOINS = named("side", SideName(or_new=True), "The side that they join, where it isn't the file's own")


class FilePath(Name):
    """A path as it is typed, pasted or dropped on the terminal."""

    hint = "FILE"
    is_path = True

    def read(self, raw: str, scope: Scope) -> Any:
        text = unquote(raw)
        if not text.strip():
            raise InputError("A file's path can't be empty: type or paste one.")
        if not os.path.lexists(text):
            text = _as_meant(text.strip())
            refuse_control(text, "A file's path")
        try:
            return Path(text).expanduser()
        except RuntimeError:  # no such user: the ~ is part of the name
            return Path(text)


def _as_meant(text: str) -> str:
    if wrapped := re.fullmatch(r"""(?:& )?(?:"(.+)"|'(.+)'|[“‘](.+)[”’])""", text):
        # A shell writes an apostrophe within single quotes as '\'', and PowerShell as ''.
        return re.sub(r"'\\?''|''", "'", next(filter(None, wrapped.groups())))
    if text.startswith("file://"):
        from urllib.parse import unquote as unescape

        return re.sub(r"^/(?=[A-Za-z]:)", "", unescape(text.removeprefix("file://").removeprefix("localhost")))
    # A terminal escapes the spaces in a dropped file's path, except on Windows, where \ parts folders.
    return text if os.name == "nt" else re.sub(r"\\(\W)", r"\1", text)


class SavedWarband(Kind):
    """One from the warbands folder, or any warband's file."""

    hint = "WARBAND"
    is_path = True

    def read(self, raw: str, scope: Scope) -> Path:
        from companion.exchange.rosters.warband_folder import find_warband

        try:
            return find_warband(unquote(raw), scope.table.rules.warband_game)
        except InputError:
            path: Path = FilePath().read(raw, scope)
            if path.suffix.lower() == ".toml":
                return path
            raise

    def choices(self, scope: Scope) -> list[Choice]:
        from companion.exchange.rosters.warband_folder import saved_warbands

        game = keyword(scope.table.rules.warband_game)
        usable = (each for each in saved_warbands() if each.game in ("", game))
        return [Choice(quote(each.path.name), each.label) for each in usable]


class _SideOfList(SideName):
    """Any side, with the army list's own name offered first."""

    def __init__(self, name: str) -> None:
        super().__init__(or_new=True)
        self._name = name

    def choices(self, scope: Scope) -> list[Choice]:
        own = spelled_side(scope.table.state, self._name) if self._name else None
        return list(dict.fromkeys([*([Choice(quote(own), own)] if own else []), *super().choices(scope)]))


@command(
    "import",
    "Add fighters from a CSV file, a BattleScribe or New Recruit list, or a saved warband",
    Param("file", FilePath(), "Type or paste the path of a CSV, BattleScribe or warband file"),
    JOINS,
    family=FAMILY,
)
def import_roster(table: Table[Any], file: Path, side: str = "") -> Procedure[Result]:
    from companion.exchange.rosters.importing import read_roster, source_name
    from companion.exchange.rosters.joining import add_to_roster, guess_in_words

    roster = read_roster(table, file)
    if not side and not roster.names_its_sides:
        side = roster.name
        if table.attended:
            question = Param("side", _SideOfList(roster.name), "Which side do they join?")
            side = question.kind.read((yield from ask_for(question, Scope(table))) or "", Scope(table))
        if not side:
            raise InputError(
                f"{source_name(file)} doesn't say whose fighters these are: "
                "name their side with side=SIDE, or with --side on the command line."
            )
    joined = add_to_roster(table, roster, source_name(file), side)
    guesses = [asdict(guess) | {"text": guess_in_words(table, guess)} for guess in roster.guesses]
    problems = [guess["text"] for guess in guesses] + roster.problems
    result = {"fighters": [fighter.name for fighter in joined], "problems": problems}
    return result | {"guesses": guesses} if guesses else result


@command(
    "recruit",
    "Bring in a saved warband",
    Param("warband", SavedWarband(), "Which of the warbands made with save-warband?"),
    JOINS,
    family=FAMILY,
)
def recruit(table: Table[Any], warband: Path, side: str = "") -> Procedure[Result]:
    result: Result = yield from import_roster.run(table, warband, side)
    return result


@command(
    "export",
    "Write the roster as CSV",
    optional("file", FilePath(), "To which file?"),
    named("side", SideName(), "Only this side"),
    family=FAMILY,
    only_looks=True,
)
def export(table: Table[Any], file: Path | None = None, side: str | None = None) -> Result:
    from companion.exchange import files
    from companion.exchange.rosters import csv_export

    fighters = csv_export.exported_fighters(table, side)
    default = paths.exports_folder() / csv_export.file_name(table.state, side)
    written = files.write_to(file, default, csv_export.for_spreadsheets(csv_export.roster_csv(table, fighters)))
    result = _tell(table, f"Export {side or 'the roster'}", count_of(len(fighters), "fighter"), written)
    if any(LISTED.get(fighter) for fighter in fighters):
        table.log.note("It has no list, purse, stash, groups or heirlooms: save-warband keeps those too")
    return result


@command(
    "save-warband",
    "Save a side, to recruit in another campaign",
    Param("side", SideName(), "Save which side?"),
    optional("name", Name(), "What is the warband called?"),
    family=FAMILY,
    only_looks=True,
)
def save_warband(table: Table[Any], side: str, name: str = "") -> Result:
    from companion.exchange.rosters.warband import warband_toml
    from companion.exchange.rosters.warband_folder import store_warband

    name, members = name or side, table.state.of_side(side)
    living = [fighter for fighter in members if not fighter.dead]
    if not living:
        raise InputError(f"Everyone in {side} is dead, so there is no warband to save: add fighters first.")
    written = store_warband(name, table.rules.warband_game, warband_toml(table, name, side, living))
    result = _tell(table, f"Save the warband {name}", count_of(len(living), "fighter"), written)
    if dead := [fighter.name for fighter in members if fighter.dead]:
        table.log.note(f"The dead stay behind: {listing(dead)}")
    return result


@command(
    "export-rules",
    "Write this campaign's house rules as a ruleset file",
    optional("file", FilePath(), "To which file?"),
    family=FAMILY,
    only_looks=True,
)
def export_rules(table: Table[Any], file: Path | None = None) -> Result:
    from companion.exchange import files
    from companion.exchange.house_rules import house_rules, house_rules_toml

    rules = house_rules(table.state)
    default = paths.rulesets_folder() / f"{slug(table.state.name, 'campaign')}-house-rules.toml"
    written = files.write_to(file, default, house_rules_toml(table.state, rules).encode())
    outcome = f"they extend {rules['extends']}" if "extends" in rules else "the whole game"
    result = _tell(table, "Export the house rules", outcome, written)
    if file is None:
        table.log.note(f"A new campaign can now choose {written.path.stem} as its ruleset")
    return result


def _tell(table: Table[Any], doing: str, outcome: str, written: Written) -> Result:
    table.log.title(doing, outcome)
    table.log.note(printable(f"Written to {written.path}"))
    if written.earlier:
        table.log.note(printable(f"What was there is kept as {written.earlier}"))
    return {"path": str(written.path)}


COMMANDS = (import_roster, export, save_warband, recruit, export_rules)
