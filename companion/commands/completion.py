"""What could come next on a half-typed line."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from companion.commands.exchange import FilePath
from companion.commands.parser import DICE, FORCE, sort_words
from companion.commands.path_completion import completed_paths
from companion.engine.command import Command, Param
from companion.engine.kinds import Scope
from companion.engine.syntax import looks_like_number, quote, split_words, unquote
from companion.engine.table import Table
from companion.errors import InputError
from companion.text import fold, keyword

# Everything up to the last space, `=`, `,`, `+` or `/` outside quotes, and what is being typed after it.
_LAST_PIECE = re.compile(r'((?:"[^"]*"|[^"])*?)((?:"[^"]*"|[^"\s=,+/])*(?:"[^"]*)?)')


class Completion(NamedTuple):
    line: str  # the whole line with it taken
    word: str
    meaning: str


def complete(table: Table[Any], commands: Mapping[str, Command], line: str) -> list[Completion]:
    if paths := _paths(commands, line):
        return paths
    found = _LAST_PIECE.fullmatch(line) if len(line) < 500 else None
    if not found:
        return []
    head, typed = found[1], fold(found[2].replace('"', ""))
    if not head.strip():
        offers = [(command.name, command.help) for command in commands.values()]
    elif command := commands.get(keyword(head.split()[0])):
        offers = list(_offers(table, command, head))
    else:
        return []
    return [
        Completion(head + word + ("" if word.endswith("=") else " "), word, meaning)
        for word, meaning in offers
        if fold(unquote(word)).startswith(typed)
    ]


def _paths(commands: Mapping[str, Command], line: str) -> list[Completion]:
    """For a command whose first word is a file, while that is being typed."""
    found = re.fullmatch(r'\s*(\S+)\s+("[^"]*"?|[^\s"=]*)', line)
    command = commands.get(keyword(found[1])) if found else None
    if not (found and command and command.params and isinstance(command.params[0].kind, FilePath)):
        return []
    offers = []
    for path, name in completed_paths(found[2].strip('"')):
        if re.search(r"[\s,=+'\"]", path):
            # A folder's quote stays open, for the rest of the path.
            path = quote(path).removesuffix('"') if name.endswith(os.sep) else quote(path)
        offers.append(Completion(f"{found[1]} {path}" + ("" if name.endswith(os.sep) else " "), name, ""))
    return offers


def _offers(table: Table[Any], command: Command, head: str) -> Iterator[tuple[str, str]]:
    if command.rest:
        return
    try:
        words = split_words(head)[1:]
        current = "" if head.endswith(" ") or not words else words.pop()
        given = sort_words(command, words)
    except InputError:
        return
    scope = Scope(table)
    for param in command.params:
        if param.name in given:
            with suppress(InputError, KeyError):
                scope.values[param.argument] = param.kind.read(given[param.name], scope)
    if "=" in current:
        if option := command.param(keyword(current.partition("=")[0])):
            yield from _values(command, option, scope)
        return
    waiting = [p for p in command.params if p.positional and p.name not in given and not p.takes_any_number]
    if waiting:
        yield from _values(command, waiting[0], scope)
    if current or (waiting and waiting[0].required):
        return
    for param in (*command.params, DICE, FORCE):
        if param is command.pairs:
            yield from ((choice.key, "") for choice in param.kind.choices(scope))
        elif not param.positional and param.name not in given:
            spellings = param.kind.shorthands() or (param.name + ("" if param.kind.stands_alone else "="),)
            yield from ((word, param.help) for word in spellings)


def _values(command: Command, param: Param, scope: Scope) -> Iterator[tuple[str, str]]:
    """Each choice, without its quotes where it doesn't need them."""
    reserved = {word for each in (*command.params, DICE, FORCE) for word in (each.name, *each.kind.shorthands())}
    for key, label, detail, aside in param.kind.choices(scope):
        bare = unquote(key)
        plain = re.fullmatch(r"\w[\w'.-]*", bare) and not looks_like_number(bare)
        safe = plain and (bare == key or keyword(bare).removeprefix("no-") not in reserved)
        more = "" if keyword(label) == keyword(bare) else label.removeprefix(bare).strip()
        yield bare if safe else key, "  ".join(filter(None, [more, aside, detail]))
