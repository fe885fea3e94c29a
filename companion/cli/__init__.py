"""The command line. Each subcommand imports only what it needs, so that most never load Textual."""

import sys
from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

from companion.cli import output
from companion.errors import CompanionError

INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    output.prepare()
    words = sys.argv[1:] if argv is None else argv
    arguments = _read(words)
    try:
        status: int = arguments.run(arguments) or 0
        output.write("")
        return status
    except KeyboardInterrupt:
        return INTERRUPTED
    except output.ReaderLeft:
        return 1
    except CompanionError as error:
        return _fail(error)
    except Exception as error:
        from companion.referee.faults import recorded

        return _fail(recorded(error, f"companion {arguments.command or ''}".strip()))


def _read(words: Sequence[str]) -> Any:
    """A plain `play NAME` or `demo` is read by hand, since loading the parser delays the first frame."""
    from companion.cli import screen

    match words:
        case ["play", name] if not name.startswith("-"):
            return SimpleNamespace(command="play", run=screen.play, name=name, seed=None)
        case ["demo"]:
            return SimpleNamespace(command="demo", run=screen.demo, ruleset=None, seed=None)
        case ["demo", ruleset] if not ruleset.startswith("-"):
            return SimpleNamespace(command="demo", run=screen.demo, ruleset=ruleset, seed=None)
    from companion.cli.arguments import parser

    return parser().parse_args(words)


def _fail(error: CompanionError) -> int:
    output.tell([str(error)])
    return 1
