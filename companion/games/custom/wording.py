"""A ruleset's keys and expressions in plain words, for the log and the help."""

import re

from companion.rulebook.expression import Expression
from companion.text import stat_title

_SIGNS = {
    "<=": "is at most",
    ">=": "is at least",
    "<": "is under",
    ">": "is over",
    "==": "is",
    "!=": "isn't",
    "*": "×",
}
_SIGN = re.compile(r" ?([<>=!]=|[<>*]) ?")
_NAME = re.compile(r"\b[^\W\d]\w*(?:\.\w+)+")


def words_of(key: str) -> str:
    return key.replace("-", " ").replace("_", " ")


def in_words(expression: Expression) -> str:
    """`distance is over weapon's Range / 2`."""
    text = _NAME.sub(lambda found: _name_in_words(found[0]), str(expression))
    return _SIGN.sub(lambda found: f" {_SIGNS[found[1]]} ", text).replace("_", " ")


def _name_in_words(name: str) -> str:
    owner, _, rest = name.partition(".")
    rest = stat_title(rest.replace(".", " "))
    return rest if owner == "bearer" else f"{owner}'s {rest}"
