"""The words of a table command: quoting, and splitting outside quotes."""

import re

from companion.errors import InputError
from companion.text import shorten

_QUOTED = r'"(?:[^"]|"")*"'
_PIECE = re.compile(rf'{_QUOTED}|“[^”"]*[”"]|[^"“]+|["“]')
_ENDS_IN_NUMBER = re.compile(r"(?:^|[\s=,])[0-9]+(?:\.[0-9]+)?$")
_NUMBER = r"[-+]?\.?[0-9][0-9.]*(?:in|m|yd|”|″)?"
_INCH_MARK = re.compile(r'"(?=$|[\s,])')


def split_words(line: str) -> list[str]:
    """Each word keeps its quotes. Spaces around `,` and `=` don't end a word, and `12"` is a number."""
    words = [""]
    place = 0
    while place < len(line):
        if _INCH_MARK.match(line, place) and _ENDS_IN_NUMBER.search(words[-1]):
            place += 1
            continue
        found = _PIECE.match(line, place)
        assert found
        piece, place = found[0], found.end()
        if piece in ('"', "“"):
            raise InputError(f'A double quote is never closed in: {shorten(line)}. Inside a name, write it as "".')
        if piece[0] in '"“':
            words[-1] += f'"{piece[1:-1]}"'
        else:
            first, *others = re.sub(r" ?([,=]) ?", r"\1", re.sub(r"\s+", " ", piece)).split(" ")
            words[-1] += first
            words += others
    return [word for word in words if word]


def split(raw: str, separator: str) -> list[str]:
    parts = [""]
    for piece in re.findall(rf'{_QUOTED}|[^"]+', raw):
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
    return re.sub(_QUOTED, lambda found: found[0][1:-1].replace('""', '"'), raw)


def quote(text: str) -> str:
    """The text as one word that can't be taken for an option, a number or a list."""
    return '"' + text.replace('"', '""') + '"'


def is_number(word: str) -> bool:
    return re.fullmatch(rf"{_NUMBER}(?:,{_NUMBER})*", word.lower()) is not None
