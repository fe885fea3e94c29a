"""Reads a BattleScribe roster, of versions 1.15 to 2.03 or as New Recruit's JSON, whatever game it is for."""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, SubElement

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from companion import limits
from companion.engine.army_list import ArmyList, Selection, StatLine
from companion.errors import InputError
from companion.exchange.rosters.other_formats import AS_ROSTER
from companion.text import decode, printable, shorten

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
    forces = [each for each in roster.iter() if _tag(each) == "force"]
    rules = {name: text for holder in (roster, *forces) for name, text in _rules(holder).items()}
    return ArmyList(
        _text(roster.get("name")), _text(roster.get("gameSystemName")), selections, rules, _field(roster, "customNotes")
    )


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


def is_json(text: str) -> bool:
    return bool(re.match(r'\s*(?:\[\s*)?\{\s*["}]', text))


def _roster(data: bytes) -> Element:
    if len(data) > limits.ROSTER_BYTES:
        raise _Unreadable(f"holds more than the limit of {limits.ROSTER_BYTES:,} bytes. Is it the right file?")
    root = _from_json(decode(data)) if is_json(decode(data[:200])) else _from_xml(data)
    if _tag(root) in _DATA_FILES:
        raise _Unreadable(f"is {_DATA_FILES[_tag(root)]}, not a roster: import a list that was built from it.")
    if _tag(root) != "roster":
        raise _Unreadable(f"is XML, but not a BattleScribe roster: {AS_ROSTER}.")
    return root


def _from_xml(data: bytes) -> Element:
    # An editor that saves in another encoding leaves the declaration as it was, so the bytes decide.
    declared = re.match(rb"\s*<\?xml[^>]*encoding=.(?!utf)", data, re.IGNORECASE)
    try:
        root: Element = fromstring(data.lstrip() if declared else decode(data).lstrip(), forbid_dtd=True)
    except DefusedXmlException:
        raise _Unreadable("declares a document type, which no BattleScribe roster does.") from None
    except (ParseError, LookupError, ValueError) as error:
        raise _Unreadable(f"isn't a readable BattleScribe roster ({shorten(str(error))}): save it again.") from None
    return root


def _from_json(text: str) -> Element:
    try:
        document = json.loads(text)
        for tag in ("roster", *_DATA_FILES):
            body = document.get(tag) if isinstance(document, dict) else None
            if isinstance(body, dict) and (tag != "roster" or "forces" in body):
                return _as_element(tag, body)
    except (ValueError, RecursionError) as error:
        raise _Unreadable(f"is JSON that can't be read ({shorten(str(error))}): export it again.") from None
    builder = "Army Forge" if re.search(r'"(armyId|selectedUpgrades)"', text) else "another program"
    raise _Unreadable(f"is JSON from {builder}, not a New Recruit roster: {AS_ROSTER}.")


def _as_element(tag: str, body: dict[str, object]) -> Element:
    """New Recruit writes BattleScribe's elements as objects, with a list for each group and `$text` for text."""
    element = Element(tag)
    for key, value in body.items():
        if isinstance(value, list):
            item_tag = re.sub(r"ies$", "y", key).removesuffix("s")
            SubElement(element, key).extend([_as_element(item_tag, item) for item in value if isinstance(item, dict)])
        elif isinstance(value, str | int | float):
            element.set("value" if key == "$text" else key, value if isinstance(value, str) else json.dumps(value))
    return element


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
                rules=_rules(child),
                children=list(_selections(child, depth + 1)),
                points=_points(child),
                categories=[name for each in _listed(child, "categories") if (name := _text(each.get("name")))],
                custom_name=_field(child, "customName"),
                notes=_field(child, "customNotes"),
            )


def _rules(holder: Element) -> dict[str, str]:
    shown = [rule for rule in _listed(holder, "rules") if rule.get("hidden") != "true"]
    return {name: _field(rule, "description") for rule in shown if (name := _text(rule.get("name")))}


def _points(selection: Element) -> float:
    """Version 1 has its points in an attribute, and version 2 a list of costs, of which points are the largest."""
    costs = [_text(selection.get("points")), *(_text(cost.get("value")) for cost in _listed(selection, "costs"))]
    return max((float(cost) for cost in costs if re.fullmatch(r"[0-9]{0,9}\.?[0-9]{1,20}", cost)), default=0)


def _field(element: Element, name: str) -> str:
    """An attribute in some versions, and an element in others."""
    return _text(element.get(name) or next((child.text for child in element if _tag(child) == name), ""))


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
