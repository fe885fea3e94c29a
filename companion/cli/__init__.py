"""The command line. Each subcommand imports only what it needs, so that most never load Textual."""

import io
import os
import sys
from collections.abc import Sequence

from companion.cli.arguments import parser
from companion.errors import CompanionError

INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    arguments = parser().parse_args(argv)
    try:
        status: int = arguments.run(arguments) or 0
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes again on the way out, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except CompanionError as error:
        return _fail(error)
    except Exception as error:
        from companion.referee.faults import recorded

        return _fail(recorded(error, f"companion {arguments.command or ''}".strip()))


def _fail(error: CompanionError) -> int:
    from companion.text import printable

    print(printable(f"companion: {error}"), file=sys.stderr)
    return 1
