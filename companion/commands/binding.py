"""Turns a call's words into fighters, weapons and numbers, asking a player for what is missing."""

from typing import Any

from companion.asks import Choice, Number, Pick, Procedure, Words, drive
from companion.commands.parser import DROPPED
from companion.engine.command import FIGHTER, Command, Param
from companion.engine.kinds import NOBODY, Distance, ListOf, Name, OneOf, Pairs, Scope, Text, Whole
from companion.engine.names import FighterName, SideName
from companion.engine.syntax import quote
from companion.engine.table import Table
from companion.errors import InputError
from companion.limits import NUMBER
from companion.numerals import plain_number
from companion.text import nearest

OTHER = Choice("\0other", "Something else…")
LEAVE_OUT = "\0none"


def bind(table: Table[Any], command: Command, words: dict[str, str], guided: bool = False) -> Procedure[dict[str, Any]]:
    """The command's arguments. Words that a player gives on the way are added to `words`."""
    scope = Scope(table)
    for param in command.params:
        raw = words.get(param.name)
        if raw is None and table.attended and (param.required or (guided and param.prompted)):
            _refuse_before_asking(command, scope)
            raw = yield from ask_for(param, scope)
        if raw is not None and raw != DROPPED:
            words[param.name] = raw
            scope.values[param.argument] = read(command, param, raw, scope)
        elif param.required:
            raise InputError(f"{command.name} needs {param.usage}. Usage: {command.usage}")
    return scope.values


def _refuse_before_asking(command: Command, scope: Scope) -> None:
    """Spares a player the questions for something that the turn order is going to refuse."""
    table, fighter = scope.table, scope.values.get(FIGHTER.name)
    if fighter and command.name in table.rules.turn.deeds and not table.lenient:
        table.forbid(table.turn.refusal(fighter, command.name, takes={}))


def read_words(table: Table[Any], command: Command, words: dict[str, str]) -> dict[str, Any]:
    """The command's arguments, on a table where nobody is asked."""
    return drive(bind(table, command, dict(words)), lambda ask: None)


def read(command: Command, param: Param, raw: str, scope: Scope) -> Any:
    try:
        return param.kind.read(raw, scope)
    except InputError as error:
        message = str(error)
        options = [
            name for each in command.params if not each.positional for name in (each.name, *each.kind.shorthands())
        ]
        if (
            param.positional
            and not param.required
            and "did you mean" not in message
            and (close := nearest(raw, options))
        ):
            message += f' Or did you mean the option "{close}"?'
        raise InputError(f"{param.name} {message}" if message[0].islower() else message) from None


def ask_for(param: Param, scope: Scope) -> Procedure[str | None]:
    """The word that a player picks or types for this parameter; None to leave it out."""
    kind, prompt = param.kind, param.help or f"Which {param.name}?"
    if isinstance(kind, Whole | Distance):
        low, high = (kind.low, kind.high) if isinstance(kind, Whole) else (0, NUMBER - 1)
        usual = max(low, min(high, int(param.required))) if isinstance(kind, Whole) else None
        number: float = yield Number(prompt, low, high, None, usual, isinstance(kind, Whole))
        return plain_number(number)
    choices = kind.choices(scope)
    open_ended = (isinstance(kind, OneOf) and kind.others) or (isinstance(kind, SideName) and kind.or_new)
    if choices and isinstance(kind, ListOf):
        picked: list[str] = yield Pick(prompt, tuple(choices), (), (), many=True)
        return kind.separator.join(picked) or NOBODY
    if len(choices) == 1 and param.required and not open_ended and not isinstance(kind, FighterName):
        return choices[0].key
    if choices and not isinstance(kind, Pairs):
        if open_ended:
            choices.append(OTHER)
        if not param.required:
            choices.append(Choice(LEAVE_OUT, param.without or "None"))
        (key,) = yield Pick(prompt, tuple(choices), (), (choices[0].key,))
        if key != OTHER.key:
            return None if key == LEAVE_OUT else str(key)
    elif not (open_ended or isinstance(kind, Pairs | Text | Name)):
        if param.required:
            raise InputError(param.without or f"{prompt} There is nothing to choose from.")
        return None
    text: str = yield Words(prompt, tuple(choice.key for choice in choices if isinstance(kind, Pairs)))
    return text if isinstance(kind, Pairs | Text) else quote(text)
