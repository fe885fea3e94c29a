"""Reads values as people type them against a schema's types, and finds every fault in one pass.

msgspec alone stops at the first fault and takes only exact spellings, so it is kept for data already read here.
"""

import re
from functools import cache
from itertools import takewhile
from typing import Annotated, Any

from msgspec import Meta, Struct, inspect, structs

from companion import limits
from companion.errors import InputError
from companion.numerals import TABLE_UNITS, plain_signs, read_quantity
from companion.rulebook.schema import Fault, faults_in_words
from companion.rulebook.values import write_spelled
from companion.text import capitalised, keyword, listing, nearest, printable, shorten, suggestion

BAD: Any = object()
_SHORT_WORDS = ("as", "at", "by", "if", "in", "is", "no", "of", "on", "or", "to", "up")
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Key(Struct, frozen=True):
    """One key of a TOML table."""

    name: str
    type: inspect.Type
    meaning: str
    required: bool

    @property
    def label(self) -> str:
        """Its name in a form or the log: the schema's `title`, or else the key in words, as in "Lowest HP"."""
        words = re.split("[-_]", self.name)
        spelled = " ".join(word.upper() if len(word) <= 2 and word not in _SHORT_WORDS else word for word in words)
        return _annotation(self.type, "title") or capitalised(spelled)

    @property
    def takes(self) -> str:
        return describe(self.type)

    @property
    def least(self) -> int | None:
        """The lowest whole number that it takes, where there is one."""
        lowest = [member.ge for member in members(self.type) if isinstance(member, inspect.IntType)]
        return lowest[0] if len(lowest) == 1 else None

    @property
    def choices(self) -> list[str]:
        """Every value that it can have, where there are only a few."""
        kinds = members(self.type)
        if all(isinstance(member, inspect.BoolType) for member in kinds):
            return ["yes", "no"]
        if all(isinstance(member, inspect.LiteralType) for member in kinds):
            return [str(value) for member in kinds for value in getattr(member, "values", ())]
        return []

    def read(self, raw: object) -> Any:
        faults: list[Fault] = []
        value = Reader(faults).read(raw, self.type, self.name)
        if faults:
            raise InputError(faults_in_words(faults))
        return value

    def accepts(self, raw: object) -> bool:
        try:
            self.read(raw)
        except InputError:
            return False
        return True


@cache
def type_of(schema: Any) -> inspect.Type:
    return inspect.type_info(schema)


COUNTER = type_of(Annotated[int, Meta(ge=0, le=limits.NUMBER)])


def type_like(default: object) -> inspect.Type:
    """What a tracker with this default can be given."""
    if isinstance(default, bool):
        return type_of(bool)
    if isinstance(default, int):
        return COUNTER
    if isinstance(default, float):
        return type_of(Annotated[float, Meta(ge=0)])
    return type_of(str)


@cache
def type_of_key(section: Any, name: str) -> inspect.Type:
    """One key's type. Inspecting a whole ruleset's schema for it would delay the first frame."""
    return type_of(next(field.type for field in structs.fields(section) if field.name == name))


def keys_of(kind: type | inspect.Type) -> dict[str, Key]:
    struct = members(type_of(kind) if isinstance(kind, type) else kind)[0]
    assert isinstance(struct, inspect.StructType)
    return {
        f.encode_name: Key(f.encode_name, f.type, _annotation(f.type, "description"), f.required) for f in struct.fields
    }


def entry_type(key: Key) -> inspect.Type:
    """The type of each entry of a table such as `weapons`."""
    table = members(key.type)[0]
    assert isinstance(table, inspect.DictType)
    return table.value_type


def members(kind: inspect.Type) -> list[inspect.Type]:
    """The plain types that a value may have, without None."""
    if isinstance(kind, inspect.Metadata):
        return members(kind.type)
    if isinstance(kind, inspect.UnionType):
        return [each for member in kind.types for each in members(member)]
    return [] if isinstance(kind, inspect.NoneType) else [kind]


def _annotation(kind: inspect.Type, name: str) -> str:
    if isinstance(kind, inspect.Metadata):
        return str((kind.extra_json_schema or {}).get(name, "")) or _annotation(kind.type, name)
    return _annotation(kind.types[0], name) if isinstance(kind, inspect.UnionType) else ""


def describe(kind: inspect.Type) -> str:
    match members(kind):
        case [inspect.IntType(ge=low, le=high) | inspect.FloatType(ge=low, le=high) as number]:
            noun = "a whole number" if isinstance(number, inspect.IntType) else "a number"
            return (
                noun + (f" from {low:g}" if low is not None else "") + (f" to {high:,.0f}" if high is not None else "")
            )
        case [inspect.BoolType()]:
            return "true or false"
        case [inspect.LiteralType(values=values)]:
            return listing((f'"{value}"' if isinstance(value, str) else str(value) for value in values), "or", 30)
        case [inspect.ListType(item_type=item, min_length=least, max_length=most)]:
            return (
                f"a list of {least}, each {describe(item)}"
                if least and least == most
                else f"a list, each {describe(item)}".replace(", each text", " of words")
            )
        case [inspect.DictType() | inspect.StructType()]:
            return "a table"
        case [inspect.CustomType(cls=spelled)]:
            return str(getattr(spelled, "TAKES", "text"))
        case [_]:
            return "text"
        case kinds:
            return ", or ".join(map(describe, kinds))


class Reader:
    """Gives each value in its plain spelling, or BAD after noting a fault."""

    def __init__(self, faults: list[Fault]) -> None:
        self.faults = faults

    @property
    def is_full(self) -> bool:
        """Each fault costs a search for the right spelling, so reading stops at the limit."""
        return len(self.faults) >= limits.FAULTS

    def read(self, raw: Any, kind: inspect.Type, key: str, inherited: Any = BAD) -> Any:
        """A faulty value falls back to the inherited one, so that later checks can still run."""
        kinds = members(kind)
        if isinstance(raw, dict) and (tables := [each for each in kinds if isinstance(each, inspect.StructType)]):
            kinds = [tables[0]]
        if len(kinds) == 1:
            value = self._read_as(raw, kinds[0], key, inherited)
        else:
            kinds.sort(key=lambda member: isinstance(member, inspect.ListType) != isinstance(raw, list))
            readings = (Reader([])._read_as(raw, member, key, BAD) for member in kinds)
            value = next((reading for reading in readings if reading is not BAD), BAD)
            if value is BAD:
                self._mismatch(raw, kind, key)
        return inherited if value is BAD else value

    def table(self, raw: Any, keys: dict[str, Key], key: str, inherited: Any = BAD, *, partial: bool = False) -> Any:
        if not isinstance(raw, dict):
            return self._fault(key, f"must be a table, not {_shown(raw)}.")
        prefix = f"{key}." if key else ""
        spellings = {keyword(name): name for name in keys}
        values: dict[str, Any] = {}
        meant = set()
        for spelled, value in raw.items():
            if self.is_full:
                break
            if name := spellings.get(keyword(spelled)):
                values[name] = self.read(value, keys[name].type, prefix + spelled, _within(inherited, name))
            else:
                meant.add(nearest(spelled, keys))
                self._fault(prefix + spelled, f"there is no such key: {suggestion(spelled, keys)}")
        required = [] if partial else [each for each in keys.values() if each.required]
        for each in required:
            if each.name not in values and each.name not in meant:
                self._fault(prefix + each.name, f"is missing: give {each.takes}.")
        if any(values.get(each.name, BAD) is BAD for each in required):
            return BAD
        return {name: value for name, value in values.items() if value is not BAD}

    def _read_as(self, raw: Any, kind: inspect.Type, key: str, inherited: Any) -> Any:
        match kind:
            case inspect.StructType():
                return self.table(raw, keys_of(kind), key, inherited)
            case inspect.DictType() if isinstance(raw, dict):
                return self._entries(raw, kind.value_type, key, inherited)
            case inspect.ListType():
                return self._list(raw, kind, key)
            case inspect.CustomType() if isinstance(raw, list) and raw and getattr(kind.cls, "LISTED", False):
                return self._read_as(",".join(map(str, raw)), kind, key, inherited)
            case inspect.CustomType() if isinstance(raw, str | int | float) and not _has_control(raw):
                try:
                    return write_spelled(kind.cls.parse(raw))  # type: ignore[attr-defined]
                except InputError as error:
                    return self._fault(key, str(error))
            case inspect.AnyType():
                return raw
        value = _scalar(raw, kind)
        return self._mismatch(raw, kind, key) if value is BAD else value

    def _entries(self, raw: dict[str, Any], kind: inspect.Type, key: str, inherited: Any) -> dict[str, Any]:
        entries = {}
        for name, value in raw.items():
            if self.is_full:
                break
            if not name.strip() or len(name) > 100 or _has_control(name):
                self._fault(f"{key}.{shorten(name)}", "a key is 1 to 100 letters, with no control characters.")
            elif (entry := self.read(value, kind, f"{key}.{name}", _within(inherited, name))) is not BAD:
                entries[name] = entry
            elif isinstance(inherited, dict) and (close := nearest(name, inherited, likeness=0.8)):
                self._fault(f"{key}.{name}", f'is new, so it needs all its keys. Did you mean "{close}"?')
        return entries

    def _list(self, raw: Any, kind: inspect.ListType, key: str) -> Any:
        if isinstance(raw, list) and kind.max_length and len(raw) > kind.max_length > (kind.min_length or 0):
            return self._fault(key, f"has {len(raw):,} entries, and the limit is {kind.max_length}: take some out.")
        if isinstance(raw, str):
            numeric = isinstance(members(kind.item_type)[0], inspect.IntType | inspect.FloatType)
            if numeric and kind.min_length and kind.min_length == kind.max_length:
                raw = re.sub(r"(?<=[0-9m]) ?[-–] ?(?=[0-9])", "/", raw)  # range bands, as in 6-12-18
            raw = [part.strip() for part in re.split(r"[,/]" if numeric else ",", raw) if part.strip()]
        items = raw if isinstance(raw, list) else [raw]
        if not (kind.min_length or 0) <= len(items) <= (kind.max_length or len(items)):
            return self._mismatch(raw, kind, key)
        places = takewhile(lambda _: not self.is_full, enumerate(items, 1))
        values = [self.read(item, kind.item_type, f"{key}[{place}]") for place, item in places]
        return BAD if any(value is BAD for value in values) else values

    def _mismatch(self, raw: Any, kind: inspect.Type, key: str) -> Any:
        words = [str(value) for member in members(kind) for value in getattr(member, "values", ())]
        close = nearest(raw, words) if isinstance(raw, str) else None
        ending = f': did you mean "{close}"?' if close else "."
        return self._fault(key, f"must be {describe(kind)}, not {_shown(raw)}{ending}")

    def _fault(self, key: str, problem: str) -> Any:
        self.faults.append((printable(key), problem))
        return BAD


def _scalar(raw: Any, kind: inspect.Type) -> Any:
    match kind:
        case inspect.BoolType():
            return _TRUTHS.get(keyword(str(raw)), BAD)
        case inspect.LiteralType():
            spelled = keyword(plain_signs(str(raw)))
            return next((value for value in kind.values if keyword(str(value)) == spelled), BAD)
        case inspect.StrType() if isinstance(raw, str) and not _has_control(raw):
            return raw
        case inspect.IntType() | inspect.FloatType():
            found = read_quantity(str(raw))
            number = found.amount if found and found.unit in ("", *TABLE_UNITS) else None
            if number is None or (isinstance(kind, inspect.IntType) and not number.is_integer()):
                return BAD
            if (kind.ge is None or number >= kind.ge) and (kind.le is None or number <= kind.le):
                return int(number) if number.is_integer() else number
    return BAD


def _has_control(raw: object) -> bool:
    return isinstance(raw, str) and printable(raw) != raw


def _within(inherited: Any, name: str) -> Any:
    return inherited.get(name, BAD) if isinstance(inherited, dict) else BAD


def _shown(raw: object) -> str:
    if isinstance(raw, dict):
        return "a table"
    return f'"{shorten(raw)}"' if isinstance(raw, str) else shorten(str(raw).lower())
