"""The command line. Each subcommand imports only what it needs, so that most never load Textual."""

import sys
from collections.abc import Sequence

from companion.cli import output
from companion.cli.arguments import parser
from companion.errors import CompanionError

INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    output.prepare()
    words = sys.argv[1:] if argv is None else argv
    arguments = parser(words).parse_args(words)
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


def _fail(error: CompanionError) -> int:
    output.tell([str(error)])
    return 1
