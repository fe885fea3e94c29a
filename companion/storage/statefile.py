"""campaign.toml: the state as text for people to read and edit."""

from functools import cache
from typing import Any

import msgspec
from msgspec import Struct

from companion.errors import InputError
from companion.model.campaign import Campaign, id_order
from companion.storage import migrations
from companion.storage.replay import Moment
from companion.text import decode, shorten

_OPENING = """\
# A Skirmish Companion campaign. You may edit it, even during a game: an edit is one step that undo takes back.
# Leave `format`, `journal_line` and `journal_sum` as they are. Comments are not kept.
"""
_CLOSING = "\n# Keep this line: without it the file counts as cut short.\n[end]\n"
# TOML has no null, and in `rules` and `house` a missing key need not mean the same.
_NULL = {"$null": True}


def dump(moment: Moment) -> bytes:
    import tomli_w

    document = {"format": migrations.FORMAT, "journal_line": moment.line, "journal_sum": moment.sum}
    document |= _plain(moment.state)
    return (_OPENING + tomli_w.dumps(document) + _CLOSING).encode()


def parse(data: bytes | None) -> Moment:
    """Raises InputError with a phrase that says what is wrong with the file."""
    from companion.storage.faults import shape_fault

    document = _read(data)
    found, line = _take_number(document, "format"), _take_number(document, "journal_line")
    if found > migrations.FORMAT:
        raise migrations.NewerFormat(found)
    if "end" not in document:
        raise InputError("it is cut short: its closing [end] line is missing")
    if document.pop("end") != {}:
        raise InputError("there are keys under [end]: move them to the table that they belong to")
    checksum = document.pop("journal_sum", None if found >= migrations.FIRST_WITH_CHECKSUMS else "")
    if not isinstance(checksum, str):
        raise InputError("its journal_sum is missing or isn't the text that the app wrote")
    migrations.upgrade_state(document, found)
    if fault := shape_fault(document):
        raise InputError(fault)
    state = msgspec.convert(document, Campaign)
    state.rules, state.house = _with_nulls(state.rules), _with_nulls(state.house)
    state.fighters = {key: state.fighters[key] for key in sorted(state.fighters, key=id_order)}
    return Moment(state, line, checksum)


def _read(data: bytes | None) -> dict[str, Any]:
    import tomllib

    if data is None:
        raise InputError("it is missing")
    text = decode(data)
    if not text.strip():
        raise InputError("it is empty")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"it isn't valid TOML: {shorten(str(error), 200)}") from None


def _take_number(document: dict[str, Any], key: str) -> int:
    number = document.pop(key, None)
    if type(number) is not int or not 0 < number < 10**12:
        raise InputError(f"its {key} is missing or isn't the number that the app wrote")
    return number


@cache
def _blanks(kind: type[Struct]) -> dict[str, Any]:
    """The fields that come back as None or empty when they are left out."""
    defaults = {
        field.name: field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory()
        for field in msgspec.structs.fields(kind)
    }
    return {name: default for name, default in defaults.items() if default in (None, [], {})}


def _plain(value: Any) -> Any:
    if isinstance(value, Struct):
        blanks = _blanks(type(value))
        fields = msgspec.structs.asdict(value).items()
        return {name: _plain(item) for name, item in fields if name not in blanks or item != blanks[name]}
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return _NULL if value is None else value


def _with_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: None if item == _NULL else _with_nulls(item) for key, item in value.items()}
    if isinstance(value, list):
        return [None if item == _NULL else _with_nulls(item) for item in value]
    return value
