"""Makes a schema from the stats and weapon keys that a ruleset declares, so that forms, CSV and checks follow it."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from typing import Annotated, Any, ClassVar

import msgspec
from msgspec import Meta, defstruct, field

from companion import limits
from companion.errors import InputError
from companion.games.custom import trackers
from companion.games.custom.checks import language_faults
from companion.games.custom.doubts import language_doubts
from companion.games.custom.language import Kind, Stat
from companion.games.custom.schema import Rules, Weapon
from companion.games.custom.values import DiceValue, RollNeeded
from companion.rulebook.document import Document
from companion.rulebook.dotted_names import FIGHTER_NAMES
from companion.rulebook.effects import as_name
from companion.rulebook.reading import BAD, Reader, type_of
from companion.rulebook.schema import Fault, Profile, Stats, about, whole
from companion.rulebook.values import Trait, read_spelled
from companion.text import keyword, nearest

_NUMBER = Annotated[int, Meta(ge=-9999, le=9999)]
_TYPES: dict[str, Any] = {
    "number": _NUMBER,
    "roll": RollNeeded,
    "dice": DiceValue,
    "bands": Annotated[list[_NUMBER], Meta(min_length=1, max_length=9)],
}
_HEALTH = Stat(default=1, help="The damage that one model can take")
# Words that `add`, `set` or an expression already has a meaning for.
_NOT_STATS = {
    *Profile.__struct_fields__,
    *FIGHTER_NAMES,
    *trackers.FIGHTER_NAMES,
    *("side", "profile", "count", "kit", "out", "dead", "benched", "gone", "force", "dice", "keyword", "carrying"),
}
_NOT_WEAPON_KEYS = {*dir(Weapon), *trackers.WEAPON_NAMES, "like", "force", "id", "dice", "melee"}


class DeclaredRules(Rules, kw_only=True, dict=True):
    DECLARATION_FAULTS: ClassVar[tuple[Fault, ...]] = ()

    def faults(self) -> Iterator[Fault]:
        yield from self.DECLARATION_FAULTS
        # Any deed is known here: one that the game doesn't read is a command of its own.
        yield from (fault for fault in super().faults() if not fault[1].startswith("there is no deed"))
        yield from language_faults(self)
        yield from self.army_lists.faults(self.STATS, self.WEAPON_KEYS)

    def doubts(self) -> Iterator[Fault]:
        return language_doubts(self)


def build_schema(document: Document) -> type[Rules]:
    """Never fails: a faulty declaration is left out, and is a fault of the ruleset."""
    parts = {keyword(key): value for key, value in document.items()}
    keys = parts["weapon-keys"] if "weapon-keys" in parts else _weapon_keys_in_use(parts)
    return _schema(msgspec.json.encode([parts.get("stats", {}), keys]))


@lru_cache(maxsize=32)
def _schema(declarations: bytes) -> type[Rules]:
    raw_stats, raw_keys = msgspec.json.decode(declarations)
    faults: list[Fault] = []
    stats = _declared(raw_stats, "stats", _NOT_STATS, faults)
    stats.setdefault("health", _HEALTH)
    keys = _declared(raw_keys, "weapon_keys", _NOT_WEAPON_KEYS, faults)
    stat_fields = [_field(name, stat, "stats", faults) for name, stat in stats.items()]
    key_fields = [_field(name, stat, "weapon_keys", faults) for name, stat in keys.items()]
    own_stats = defstruct("Stats", stat_fields, bases=(Stats,), kw_only=True, module=__name__)
    own_weapon = defstruct("Weapon", key_fields, bases=(Weapon,), kw_only=True, module=__name__)
    defaults = Annotated[own_stats, about("Other defaults than [stats] gives")]  # type: ignore[valid-type]
    fields: list[Any] = [
        ("defaults", defaults, field(default_factory=own_stats)),
        ("weapons", dict[str, own_weapon], {}),  # type: ignore[valid-type]
    ]
    namespace = {"STATS": stats, "WEAPON_KEYS": keys, "DECLARATION_FAULTS": tuple(faults)}
    made = defstruct(
        "Rules", fields, bases=(DeclaredRules,), kw_only=True, dict=True, namespace=namespace, module=__name__
    )
    assert issubclass(made, Rules)
    return made


def _declared(raw: object, place: str, taken: set[str], faults: list[Fault]) -> dict[str, Stat]:
    if not isinstance(raw, dict):
        return {}
    if len(raw) > limits.STATS:
        faults.append((place, f"has {len(raw):,} entries, and the limit is {limits.STATS}: take some out."))
        return {}
    declared = {}
    for spelled, entry in raw.items():
        name = as_name(spelled)
        # What is wrong with an entry's own keys is found with the rest of the file.
        clean = Reader([]).read(entry, type_of(Stat | int | str), place)
        if not re.fullmatch(r"[^\W\d_]\w*", name) or not name.isidentifier() or re.fullmatch(r"d[0-9]+", name):
            faults.append((f"{place}.{spelled}", "start its name with a letter, and use letters, digits and _."))
        elif name in Weapon.__struct_fields__ and place == "weapon_keys":
            faults.append((f"{place}.{spelled}", f"every weapon has `{name}` already: take this line out."))
        elif name in taken:
            faults.append((f"{place}.{spelled}", f'"{name}" already has a meaning here: choose another name.'))
        elif isinstance(clean, int | str):
            declared[name] = Stat(kind=_kind_of([entry]), default=clean)
        else:
            declared[name] = Stat(default=0) if clean is BAD else msgspec.convert(clean, Stat)
    return declared


def _field(name: str, stat: Stat, place: str, faults: list[Fault]) -> tuple[Any, ...]:
    kind, blank = _TYPES[stat.kind], 0
    if stat.least > stat.most:
        faults.append((f"{place}.{name}.least", "is above `most`: swap them."))
    elif stat.kind == "number":
        kind, blank = Annotated[int, Meta(ge=stat.least, le=stat.most)], max(stat.least, min(stat.most, 0))
    if place == "stats" and name == "health":
        kind, blank = Annotated[int, whole(1, 9999, "")], 1
        if stat.kind != "number":
            faults.append(("stats.health.kind", 'must be "number".'))
    elif place == "stats" and stat.kind == "bands":
        kind = _NUMBER
        faults.append((f"stats.{name}.kind", 'only a weapon has range bands: use "number".'))
    described = Annotated[kind, about(stat.help)]  # type: ignore[valid-type]
    if stat.default is None and place == "weapon_keys":
        return name, described
    reader = Reader(faults)
    default = reader.read(blank if stat.default is None else stat.default, type_of(kind), f"{place}.{name}.default")
    if default is BAD:
        default = reader.read(blank, type_of(kind), "")
    return name, described, field(default_factory=partial(msgspec.convert, default, kind, dec_hook=read_spelled))


def _weapon_keys_in_use(parts: Document) -> Document:
    """For a ruleset without [weapon_keys]: those that its attacks read, and those that its weapons give."""
    weapons = [each for each in _entries(parts.get("weapons")) if isinstance(each, dict)]
    given: dict[str, list[object]] = {}
    for weapon in weapons:
        for key, value in weapon.items():
            given.setdefault(as_name(key), []).append(value)
    text = msgspec.json.encode([parts.get(key) for key in ("shoot", "fight", "tests", "tables", "harm")]).decode()
    read = list(dict.fromkeys(re.findall(r"\bweapon\.(\w+)", text.lower())))
    not_keys = _NOT_WEAPON_KEYS | _words_for_weapons(parts, weapons)
    # A name that is nearly another is a slip, and leaving it out lets the checks say so.
    names = [name for name in read[: limits.STATS] if name in given or not (name in not_keys or _near(name, given))]
    names += [name for name in list(given)[: limits.STATS] if name not in read and not _near(name, [*names, "range"])]
    return {
        name: {"kind": _kind_of(given.get(name, [])), "default": 0} for name in names if name not in _NOT_WEAPON_KEYS
    }


def _words_for_weapons(parts: Document, weapons: list[Document]) -> set[str]:
    """What `weapon.NAME` can read besides a key: a trait, or a weapon's own name."""
    words = {as_name(key) for part in ("traits", "weapons") if isinstance(parts.get(part), dict) for key in parts[part]}
    for weapon in weapons:
        traits = weapon.get("traits")
        for trait in traits if isinstance(traits, list) else [traits]:
            try:
                words.add(as_name(Trait.parse(trait).key))
            except InputError:
                continue
    return words


def _entries(table: object) -> list[object]:
    return list(table.values()) if isinstance(table, dict) else []


def _near(name: str, others: Iterable[str]) -> bool:
    return nearest(name, others, likeness=0.8) is not None


def _kind_of(values: list[object]) -> Kind:
    if any(isinstance(value, list) for value in values):
        return "bands"
    if any(re.search(r"d[0-9]", str(value).lower()) for value in values):
        return "dice"
    return "roll" if any(str(value).endswith("+") for value in values) else "number"
