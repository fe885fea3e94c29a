"""Reads a BattleScribe roster, of versions 1.15 to 2.03, without knowing what game it is for."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from companion import limits
from companion.engine.army_list import ArmyList, Selection, StatLine
from companion.errors import InputError
from companion.text import printable, shorten

DEEPEST_NESTING = 100
_GROUPINGS = {"forces", "force", "categories", "category", "selections"}
_DATA_FILES = {"catalogue": "a catalogue", "gameSystem": "a game system", "dataIndex": "an index of data files"}


class _Unreadable(Exception):
    """Its text follows the file's name."""


def read_army_list(data: bytes, file_name: str) -> ArmyList:
    try:
        roster = _roster(_unzipped(data) if data.startswith(b"PK") else data)
        selections = list(_selections(roster, 0))
        if not selections:
            raise _Unreadable("is an empty roster: add some units in BattleScribe first.")
    except _Unreadable as reason:
        raise InputError(f"{shorten(file_name, 200)} {reason}") from None
    return ArmyList(_text(roster.get("name")), _text(roster.get("gameSystemName")), selections)


def _unzipped(data: bytes) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            # macOS adds a hidden twin of each file that it zips.
            files = [f for f in archive.infolist() if not f.is_dir() and not re.search(r"(^|/)\._", f.filename)]
            rosters = [file for file in files if file.filename.lower().endswith(".ros")] or files
            if len(rosters) != 1:
                raise _Unreadable("is a zip file, but not of one roster: save the roster from BattleScribe as .rosz.")
            # The other methods unpack without regard to how much is asked for.
            if rosters[0].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise _Unreadable("is zipped in a way that BattleScribe doesn't use: unzip it, and import the .ros.")
            with archive.open(rosters[0]) as file:
                return file.read(limits.ROSTER_BYTES + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, OverflowError):
        raise _Unreadable("is a damaged or locked zip file: save it from BattleScribe again.") from None


def _roster(xml: bytes) -> Element:
    if len(xml) > limits.ROSTER_BYTES:
        raise _Unreadable(f"holds more than the limit of {limits.ROSTER_BYTES:,} bytes. Is it the right file?")
    try:
        root: Element = fromstring(xml.lstrip(), forbid_dtd=True)
    except DefusedXmlException:
        raise _Unreadable("declares a document type, which no BattleScribe roster does.") from None
    except (ParseError, LookupError, ValueError) as error:
        raise _Unreadable(f"isn't a readable BattleScribe roster ({shorten(str(error))}): save it again.") from None
    if _tag(root) in _DATA_FILES:
        raise _Unreadable(f"is {_DATA_FILES[_tag(root)]}, not a roster: import a list that was built from it.")
    if _tag(root) != "roster":
        raise _Unreadable("is XML, but not a BattleScribe roster: import a .ros or .rosz file.")
    return root


def _selections(parent: Element, depth: int) -> Iterator[Selection]:
    """Forces hold selections directly or, in version 1, within categories, and may hold other forces."""
    if depth > DEEPEST_NESTING:
        raise _Unreadable(f"is nested more than {DEEPEST_NESTING} deep, which no real roster is.")
    for child in parent:
        if _tag(child) in _GROUPINGS:
            yield from _selections(child, depth + 1)
        elif _tag(child) == "selection":
            yield Selection(
                name=_text(child.get("name")),
                kind=_text(child.get("type")).lower(),
                number=_number(child),
                lines=_lines(child),
                rules=[name for rule in _listed(child, "rules") if (name := _text(rule.get("name")))],
                children=list(_selections(child, depth + 1)),
                costs_points=_costs_points(child),
            )


def _costs_points(selection: Element) -> bool:
    """Version 1 has its points in an attribute, and version 2 a list of costs."""
    costs = [selection.get("points"), *(cost.get("value") for cost in _listed(selection, "costs"))]
    return any(re.match(r"[0.]*[1-9]", _text(cost)) for cost in costs)


def _number(selection: Element) -> int:
    spelled = selection.get("number", "1")
    if not (found := re.fullmatch(r"\s*([0-9]{1,6})(?:\.0*)?\s*", spelled)):
        name = shorten(_text(selection.get("name")))
        raise _Unreadable(f'gives "{shorten(spelled)}" as the number of "{name}": save it from BattleScribe again.')
    return int(found[1])


def _lines(selection: Element) -> list[StatLine]:
    """A hidden profile is one that the selection's upgrades have replaced, where another of its kind shows."""
    profiles = [(profile.get("hidden") == "true", _line(profile)) for profile in _listed(selection, "profiles")]
    showing = {line.kind for hidden, line in profiles if not hidden}
    return [line for hidden, line in profiles if not (hidden and line.kind in showing)]


def _line(profile: Element) -> StatLine:
    kind = profile.get("typeName") or profile.get("profileTypeName") or profile.get("type")
    values = {
        _text(each.get("name")): _text(each.get("value") or each.text) for each in _listed(profile, "characteristics")
    }
    return StatLine(_text(profile.get("name")), _text(kind), values)


def _listed(parent: Element, tag: str) -> list[Element]:
    return [item for child in parent if _tag(child) == tag for item in child]


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _text(raw: str | None) -> str:
    return printable(" ".join((raw or "").split()))
