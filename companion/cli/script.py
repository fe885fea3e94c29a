"""`run`: table commands from a file or standard input."""

import json
from argparse import Namespace

from companion.cli.output import show, tell, warn
from companion.cli.script_input import script_lines
from companion.commands.ruleset_source import SOURCE_CHANGED, source_has_changed
from companion.errors import CompanionError, RuleRefusal
from companion.referee.referee import Referee
from companion.referee.reply import Reply, error_as_json
from companion.storage import library


def run(arguments: Namespace) -> int:
    folder = library.find(arguments.name, in_full=True)
    lines = script_lines(arguments.script)
    refused = False
    referee = Referee.open(folder, seed=arguments.seed, app_may_roll=not arguments.strict_dice)
    try:
        if source_has_changed(referee.state):
            tell([SOURCE_CHANGED])
        for number, line in enumerate(lines, 1):
            tell(referee.store.take_notices())
            try:
                reply = referee.run(line)
            except CompanionError as error:
                refused = True
                _refuse(error, number, arguments.json)
                if not arguments.keep_going:
                    break
            else:
                if reply:
                    text = json.dumps(reply.as_json()) if arguments.json else in_words(reply)
                    show(text, _stopped_at(number, "was done and saved" if reply.saved else "only looked"))
    finally:
        referee.store.close()
        tell(referee.store.take_notices())
    return int(refused)


def _stopped_at(number: int, outcome: str) -> str:
    earlier = "What the lines before it did is saved. " if number > 1 else ""
    return f"Line {number} {outcome}. {earlier}No later line was run."


def in_words(reply: Reply) -> str:
    return "\n".join(("" if entry.kind in ("title", "turn") else "  ") + entry.plain() for entry in reply.entries)


def _refuse(error: CompanionError, number: int, as_json: bool) -> None:
    if as_json:
        show(json.dumps(error_as_json(error)), _stopped_at(number, "was refused"))
    else:
        way_out = " Add force to go ahead anyway." if isinstance(error, RuleRefusal) and error.forceable else ""
        warn(f"line {number}: {error}{way_out}")
