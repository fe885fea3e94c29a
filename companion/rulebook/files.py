"""Finds ruleset files and follows their `extends` and `include`."""

import os
import re
import tomllib
from collections.abc import Callable
from functools import reduce
from itertools import islice
from pathlib import Path, PureWindowsPath

from msgspec import Struct

from companion import limits, paths
from companion.errors import InputError
from companion.rulebook.added_later import mark_partial_weapons
from companion.rulebook.checking import (
    MOST_SOUGHT,
    Schema,
    check,
    doubtful_originals,
    doubtful_traits,
    required_weapon_keys,
)
from companion.rulebook.document import Document, build, overruled, twice_spelled
from companion.rulebook.effect_checks import effect_doubts
from companion.text import count_of, decode, keyword, nearest, printable, read_bytes, shorten, slug, suggestion, unknown

SchemaFinder = Callable[[Document], Schema]
# The time that tomllib takes grows with the square of a dotted key's length.
_KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.){0,200}+"|'[^'\n]{0,200}+')[ \t]*+"""
_LONG_KEY = re.compile(rf"\.(?:{_KEY_PART}\.){{{limits.PARTS_OF_A_KEY - 1}}}")


class Ruleset(Struct, frozen=True):
    """A ruleset file, merged with all that it extends and includes."""

    path: Path
    document: Document
    faults: list[str]  # each names its file and key
    doubts: list[str] = []  # what is allowed, but looks like a slip
    parts: list[Path] = []  # the files that it includes

    @property
    def id(self) -> str:
        return self.path.stem

    @property
    def name(self) -> str:
        return str(self.document.get("name", self.id))

    @property
    def shipped(self) -> bool:
        return self.path.parent == paths.shipped("rulesets").resolve()

    def sound(self) -> "Ruleset":
        if len(self.faults) == 1:
            raise InputError(self.faults[0])
        if self.faults:
            raise InputError("\n".join([f"{self.path.name} has {count_of(len(self.faults), 'fault')}:", *self.faults]))
        return self


def _files_in(folder: Path) -> dict[str, Path]:
    return {keyword(path.stem): path for path in paths.toml_files(folder)}


def shipped_files() -> list[Path]:
    return list(_files_in(paths.shipped("rulesets")).values())


def own_files() -> list[Path]:
    return list(_files_in(paths.rulesets_folder()).values())


def installed() -> list[Path]:
    return [*shipped_files(), *own_files()]


def shipped_file(ruleset_id: str) -> Path:
    return paths.shipped("rulesets") / f"{slug(ruleset_id)}.toml"


def locate(reference: str) -> Path:
    """The file for an id or a path. The players' own file wins over a shipped one of the same name."""
    known = _files_in(paths.shipped("rulesets")) | _files_in(paths.rulesets_folder())
    if keyword(reference) in known:
        return known[keyword(reference)]
    if _is_path(reference):
        return Path(reference).expanduser()
    raise unknown("ruleset", reference, known)


def _is_path(reference: str) -> bool:
    return any(mark in reference for mark in "./\\")


def load(path: Path, schema_for: SchemaFinder, _heirs: tuple[Path, ...] = ()) -> Ruleset:
    """Never raises for a bad file: its faults come back with it."""
    try:
        own = _parse(path)
        path = path.resolve()
        parent = _parent(path, own.pop("extends", None), schema_for, _heirs)
        parts = _parts(path, own.pop("include", []))
    except InputError as error:
        return Ruleset(path, {}, [str(error)])
    if parent and not parent.document:
        return Ruleset(path, {}, parent.faults)
    inherited = parent.document if parent else {}
    layers = parts | {path: own}
    if "added_later" in inherited:
        for layer in layers.values():
            mark_partial_weapons(inherited, layer, required_weapon_keys(schema_for(inherited)))
    document = reduce(overruled, layers.values(), inherited)
    try:
        if "game" not in document:
            raise InputError(f'a ruleset needs `extends = "ID"` or `game = "ID"` above its first table.{_typo(own)}')
        schema = schema_for(document)
    except InputError as error:
        return Ruleset(path, {}, [f"{path.name}: game: {error}"], parts=list(parts))
    clean, faults = check(document, schema, inherited)
    above = parent.faults if parent else []
    twice = (f"{file.name}: {key}: {problem}" for file in layers for key, problem in twice_spelled(layers[file]))
    fresh = list(islice(twice, limits.FAULTS))
    fresh += [f"{_file_with(key, layers).name}: {key}: {problem}" for key, problem in faults[: limits.FAULTS]]
    if len(fresh) >= limits.FAULTS:
        stop = f"{path.name}: a check stops at {limits.FAULTS} faults: mend these, and check again."
        return Ruleset(path, {}, [*above, *fresh[: limits.FAULTS], stop], parts=list(parts))
    fresh = [fault for fault in fresh if not any(old.endswith(fault.partition(": ")[2]) for old in above)]
    doubts = [*doubtful_traits(clean, inherited), *islice(doubtful_originals(clean), MOST_SOUGHT)]
    if clean:
        rules = build(clean, schema)
        doubts += [*effect_doubts(rules), *rules.doubts()]
    named = [f"{_file_with(key, layers).name}: {key}: {doubt}" for key, doubt in doubts]
    return Ruleset(path, clean, above + fresh, named, list(parts))


def outline(path: Path) -> Ruleset:
    """A shipped file's own keys, unchecked: enough to list it or copy it, and far quicker than `load`."""
    return Ruleset(path.resolve(), _parse(path), [])


def _file_with(key: str, layers: dict[Path, Document]) -> Path:
    """The file that holds the most of this dotted key; of several, the one that is merged last."""

    if len(layers) == 1:
        return next(iter(layers))

    def depth(file: Path) -> int:
        table: object = layers[file]
        names = key.partition("[")[0].split(".")
        for reached, name in enumerate(names):
            if not isinstance(table, dict):
                return reached
            table = next((value for spelled, value in table.items() if keyword(spelled) == keyword(name)), None)
            if table is None:
                return reached
        return len(names)

    return max(reversed(layers), key=depth)


def _parts(path: Path, include: object) -> dict[Path, Document]:
    """The files that this one includes, in order."""
    names = [include] if isinstance(include, str) else include
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise InputError(f'{path.name}: include: must be a list of files, such as ["my-game/weapons.toml"].')
    if len(names) > limits.RULESET_PARTS:
        raise InputError(f"{path.name}: include: can name at most {limits.RULESET_PARTS} files: join some of them.")
    parts: dict[Path, Document] = {}
    size = 0
    for name in names:
        part = _part_file(path, name)
        if part == path or part in parts:
            raise InputError(f'{path.name}: include: "{shorten(name)}" would be read twice: take it out.')
        parts[part] = _parse(part)
        size += part.stat().st_size
        if size > limits.RULESET_BYTES:
            raise InputError(f"{path.name}: include: these files hold over {limits.RULESET_BYTES:,} bytes: trim them.")
        if key := next((key for key in ("extends", "include") if key in parts[part]), None):
            raise InputError(f"{part.name}: {key}: an included file can't have this key: move it to {path.name}.")
    return parts


def _part_file(path: Path, name: str) -> Path:
    """Rulesets come from other people, so a part must lie within its ruleset's folder, links followed."""
    problem = f'{path.name}: include: "{shorten(printable(name))}"'
    relative = PureWindowsPath(name)  # it takes both kinds of slash, and knows drives
    if printable(name) != name or relative.anchor or ".." in relative.parts or relative.suffix.lower() != ".toml":
        raise InputError(f"{problem} must be a .toml file in this file's folder, or in a folder within it.")
    # A player's copy of a shipped ruleset finds the shipped parts that were not copied with it.
    for folder in (path.parent, paths.shipped("rulesets").resolve()):
        part = folder.joinpath(*relative.parts)
        if os.path.isfile(part):  # noqa: PTH113 - Path.is_file raises for a name that is too long
            if not part.resolve().is_relative_to(folder):
                raise InputError(f"{problem} is a link that leads out of this file's folder: copy the file in.")
            return part.resolve()
    raise InputError(f"{problem} isn't in {path.parent}: put it there, or mend its name.")


def _typo(own: Document) -> str:
    close = nearest("extends", own)
    return f' Did you mean "extends" by "{printable(close)}"?' if close else ""


def _parse(path: Path) -> Document:
    text = decode(read_bytes(path, limits.RULESET_BYTES))
    if long_key := _LONG_KEY.search(text):
        line = text.count("\n", 0, long_key.end()) + 1
        raise InputError(f"{path.name}: line {line}: a key can have at most {limits.PARTS_OF_A_KEY} parts: shorten it.")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        reason = "it nests too deeply" if isinstance(error, RecursionError) else printable(str(error))
        curly = " TOML needs straight quotes, and this file has curly ones." if "“" in text or "”" in text else ""
        raise InputError(f"{path.name} is not valid TOML: {reason}. Mend that place and try again.{curly}") from None


def _parent(path: Path, extends: object, schema_for: SchemaFinder, heirs: tuple[Path, ...]) -> Ruleset | None:
    if extends is None:
        return None
    if not isinstance(extends, str):
        raise InputError(f"{path.name}: extends: must be one ruleset's id or file, in quotes.")
    # A shipped id always means the shipped file, so a house-rule file may share its name.
    known = _files_in(paths.rulesets_folder()) | _files_in(path.parent) | _files_in(paths.shipped("rulesets"))
    found = known.get(keyword(extends))
    if not found and not (_is_path(extends) and printable(extends) == extends):
        advice = suggestion(extends, known)
        raise InputError(printable(f'{path.name}: extends: there is no ruleset "{extends}": {advice}'))
    found = (found or path.parent / extends).resolve()
    chain = (*heirs, path)
    if found in chain:
        loop = " → ".join(each.name for each in (*chain[chain.index(found) :], found))
        raise InputError(f"{path.name}: extends: these files form a loop: {loop}. Make one extend a shipped ruleset.")
    if len(chain) > limits.EXTENDS_DEPTH:
        raise InputError(f"{path.name}: extends: a chain can be at most {limits.EXTENDS_DEPTH} files long.")
    return load(found, schema_for, chain)
