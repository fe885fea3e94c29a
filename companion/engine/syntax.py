"""The words of a table command: quoting, and splitting outside quotes."""

import re

from companion.errors import InputError
from companion.numerals import FRACTION, read_quantity
from companion.text import shorten

QUOTED = r'"(?:[^"]|"")*"'
# Other languages' quotes count only around a whole value, since they can be letters of a name.
_FOREIGN_QUOTED = r'(?<![^\s,=+/:])(?:„[^„“”"]*[“”"]|”[^”]*”|«[^«»]*»|»[^«»]*«|「[^「」]*」)(?![^\s,=+/:.*])'
# Compiled on first use, since the first frame only quotes.
_PIECE = (
    rf'(?P<quoted>{QUOTED}|“[^”"]*[”"])|(?P<foreign>{_FOREIGN_QUOTED})|(?P<plain>(?:(?!{_FOREIGN_QUOTED})[^"“])+)|["“]'
)
_ENDS_IN_NUMBER = rf"(?:^|[\s=,])(?:[0-9]+(?:\.[0-9]+)?|[0-9]*{FRACTION})$"
_NUMBER_SHAPE = r"[-+]?\.?[0-9][0-9.]*(?:in|m|yd|”|″)?"
_INCH_MARK = re.compile(r'"(?=$|[\s,])')
# Not `m` or `in`, which can be the start of a weapon's name.
_UNIT_WORDS = ("yd", "yds", "yards", "cm", "inches", "metres", "meters")


def split_words(line: str, keep_inch_marks: bool = False) -> list[str]:
    """Each word keeps its quotes. Spaces around `,` `=` `+=` don't end a word, and `12"` and `7 1/2` are numbers."""
    words = [""]
    pattern, place = re.compile(_PIECE), 0
    while place < len(line):
        if _INCH_MARK.match(line, place) and re.search(_ENDS_IN_NUMBER, words[-1]):
            if keep_inch_marks:
                words[-1] += "″"
            place += 1
            continue
        found = pattern.match(line, place)
        assert found
        piece, place = found[0], found.end()
        if found["quoted"]:
            words[-1] += f'"{piece[1:-1]}"'
        elif found["foreign"]:
            words[-1] += quote(piece[1:-1].strip())
        elif found["plain"]:
            first, *others = re.sub(r" ?([-+−–]?=|,) ?", r"\1", re.sub(r"\s+", " ", piece)).split(" ")
            words[-1] += first
            words += others
        else:
            raise InputError(f'A double quote is never closed in: {shorten(line)}. Inside a name, write it as "".')
    return _join_numbers([word for word in words if word])


def _join_numbers(words: list[str]) -> list[str]:
    """A fraction or a unit belongs to the number before it."""
    joined: list[str] = []
    for word in words:
        continues = word.lower() in _UNIT_WORDS or (re.match(FRACTION, word) and looks_like_number(word))
        if continues and joined and re.search(_ENDS_IN_NUMBER, joined[-1]):
            joined[-1] += f" {word}"
        else:
            joined.append(word)
    return joined


def split(raw: str, separator: str) -> list[str]:
    parts = [""]
    for piece in re.findall(rf'{QUOTED}|[^"]+', raw):
        first, *others = [piece] if piece[0] == '"' else piece.split(separator)
        parts[-1] += first
        parts += others
    return parts


def split_list(raw: str, separator: str = ",") -> list[str]:
    return [part for part in split(raw, separator) if part]


def split_option(word: str) -> tuple[str, str | None]:
    """`los=A,B` as its key and value. The value is None without an unquoted `=`."""
    key, *rest = split(word, "=")
    return key, "=".join(rest) if rest else None


def unquote(raw: str) -> str:
    return re.sub(QUOTED, lambda found: found[0][1:-1].replace('""', '"'), raw)


def quote(text: str) -> str:
    """The text as one word that can't be taken for an option, a number or a list."""
    return '"' + text.replace('"', '""') + '"'


def looks_like_number(word: str) -> bool:
    """Whether it is meant as a number or a list of them, even a faulty one such as `7..5`."""
    return all(re.fullmatch(_NUMBER_SHAPE, part) or read_quantity(part) for part in word.lower().split(","))
