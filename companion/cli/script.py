"""`run`: table commands from a file or standard input."""

import codecs
import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from companion import limits
from companion.cli.notices import tell
from companion.commands.house_rules import SOURCE_CHANGED, source_has_changed
from companion.errors import CompanionError, RuleRefusal
from companion.referee.referee import Referee
from companion.referee.reply import Reply, error_as_json
from companion.storage import library
from companion.text import decode, printable, read_bytes


def run(arguments: Namespace) -> int:
    folder = library.find(arguments.name, in_full=True)
    from_file = arguments.script != "-"
    lines = decode(read_bytes(Path(arguments.script), limits.SCRIPT_BYTES)).split("\n") if from_file else _typed_lines()
    refused = False
    referee = Referee.open(folder, seed=arguments.seed, app_may_roll=not arguments.strict_dice)
    try:
        if source_has_changed(referee.state):
            tell([SOURCE_CHANGED])
        for number, line in enumerate(lines, 1):
            tell(referee.store.take_notices())
            try:
                if reply := referee.run(line):
                    print(json.dumps(reply.as_json()) if arguments.json else in_words(reply), flush=True)
            except CompanionError as error:
                refused = True
                _refuse(error, number, arguments.json)
                if not arguments.keep_going:
                    break
    finally:
        referee.store.close()
        tell(referee.store.take_notices())
    return int(refused)


def _typed_lines() -> Iterator[str]:
    """Line by line, so that a program at the other end of a pipe gets each reply before it sends more."""
    source = sys.stdin.buffer
    first = source.readline(limits.SCRIPT_BYTES)
    if first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or first.count(0) > len(first) // 4:
        yield from decode(first + source.read(limits.SCRIPT_BYTES)).split("\n")
        return
    line = first
    while line:
        yield from decode(line).removesuffix("\n").split("\n")
        line = source.readline(limits.SCRIPT_BYTES)


def in_words(reply: Reply) -> str:
    return "\n".join(("" if entry.kind in ("title", "turn") else "  ") + entry.plain() for entry in reply.entries)


def _refuse(error: CompanionError, number: int, as_json: bool) -> None:
    if as_json:
        print(json.dumps(error_as_json(error)), flush=True)
    else:
        way_out = " Add force to go ahead anyway." if isinstance(error, RuleRefusal) and error.forceable else ""
        print(printable(f"line {number}: {error}{way_out}"), file=sys.stderr, flush=True)
