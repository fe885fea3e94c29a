"""Sorts the words of a line by the parameter that each belongs to. What they mean is settled later, on the table."""

import re
from collections.abc import Mapping

from companion import limits
from companion.commands.dropped_paths import quote_dropped_paths
from companion.engine.command import Command, Param, named
from companion.engine.kinds import Distance, Flag, Kind, Text
from companion.engine.syntax import looks_like_number, split_option, split_words
from companion.errors import InputError
from companion.model.event import Call
from companion.numerals import plain_signs
from companion.text import keyword, refuse_control, shorten, suggestion, unknown

FORCE = named("force", Flag(), "Go ahead against the rules")
DICE = named("dice", Kind(), "Faces rolled on the table")
# The word of an option that `no-cover` has taken away. No line can hold it.
DROPPED = "\0"
_NO_TABLE_COMMAND = {
    "report": "type it alone on screen, or run companion report NAME",
    "sheet": "press w on the warband screen, or run companion sheet NAME SIDE",
}


def split_command(line: str) -> tuple[str, str] | None:
    """The command's name and the rest; None for a blank line or a comment."""
    if len(line) > limits.LINE_LENGTH:
        raise InputError(f"A command can be at most {limits.LINE_LENGTH:,} letters long.")
    line = line.replace("\t", " ").strip().removeprefix(":").strip()
    if not line or line.startswith("#"):
        return None
    refuse_control(line, "The command")
    name, *rest = line.split(maxsplit=1)
    return keyword(plain_signs(name)), "".join(rest)


def parse(name: str, rest: str, commands: Mapping[str, Command]) -> Call:
    if name not in commands:
        if name in _NO_TABLE_COMMAND:
            raise InputError(f"{name} is no table command: {_NO_TABLE_COMMAND[name]}.")
        raise unknown("command", name, commands)
    command = commands[name]
    if text := command.rest:
        return Call(name, _with_text(text, rest))
    if any(param.kind.is_path for param in command.params):
        rest = quote_dropped_paths(rest)
    measures = any(isinstance(param.kind, Distance) for param in command.params)
    return Call(name, sort_words(command, split_words(rest, keep_inch_marks=measures)))


def _with_text(param: Param, rest: str) -> dict[str, str]:
    words = {}
    if isinstance(param.kind, Text) and not param.kind.keeps_options:
        if dice := re.search(r"(?i)(?:^|\s)dice\s*=\s*(=?[0-9?]+(?:\s*,\s*=?[0-9?]+)*|\S*)", rest):
            words[DICE.name], rest = dice[1].replace(" ", ""), rest.replace(dice[0], " ", 1)
        rest, forced = re.subn(r"(?i)(?:^|\s)force(?=\s|$)", "", rest)
        words |= {FORCE.name: ""} if forced else {}
    return words | ({param.name: rest.strip()} if rest.strip() else {})


def sort_words(command: Command, words: list[str]) -> dict[str, str]:
    params = {param.name: param for param in (*command.params, FORCE, DICE)}
    found: dict[str, str] = {}
    loose, pairs = [], []
    for word in words:
        if option := _as_option(command, params, word):
            name, value = option
            if found.setdefault(name, value) != value:
                raise InputError(
                    f'{name} is given twice, as "{shorten(found[name])}" and "{shorten(value)}": keep one.'
                )
        elif split_option(word)[1] is None:
            loose.append(word)
        elif command.pairs:
            pairs.append(word)
        else:
            raise unknown(f"{command.name} option", split_option(word)[0], params)
    if pairs and command.pairs:
        found[command.pairs.name] = " ".join(pairs)
    _place(command, loose, found)
    return found


def _as_option(command: Command, params: Mapping[str, Param], word: str) -> tuple[str, str] | None:
    spelled, value = split_option(word)
    key = keyword(plain_signs(spelled))
    param = params.get(key)
    if value is not None:
        # Where any KEY=VALUE is taken, only true options are claimed, so that a key may share a positional's name.
        claimed = param and param is not command.pairs and not (command.pairs and param.positional)
        if param is DICE and not value:
            raise InputError("dice= has no faces: give them as dice=4,4,9, or leave it out for the app to roll.")
        return (key, value) if claimed else None
    for candidate in params.values():
        if key in candidate.kind.shorthands():
            return candidate.name, key
    if param and not param.positional and param is not command.pairs:
        if not param.kind.stands_alone:
            raise InputError(
                f'{key} needs a value: write {key}={param.kind.hint}. As a name, it needs quotes: "{key}".'
            )
        return key, ""
    if (dropped := params.get(key.removeprefix("no-"))) and key.startswith("no-") and not dropped.positional:
        return dropped.name, DROPPED
    return None


def _place(command: Command, loose: list[str], found: dict[str, str]) -> None:
    waiting = [param for param in command.params if param.positional and param.name not in found]
    numeric = next((param for param in waiting if param.takes_any_number), None)
    for word in loose:
        fitting = [
            param for param in waiting if (param is numeric) == (numeric is not None and looks_like_number(word))
        ]
        if not fitting:
            options = [name for param in command.params if not param.positional for name in _spellings(param)]
            advice = suggestion(word, options) if options else ""
            advice = advice if advice.startswith("did") else "a name with a space needs double quotes."
            raise InputError(f'{command.name} has no place for "{shorten(word)}": {advice} Usage: {command.usage}')
        found[fitting[0].name] = word
        waiting.remove(fitting[0])


def _spellings(param: Param) -> tuple[str, ...]:
    return param.kind.shorthands() or (param.name,)
