"""Players' text: reading it from files, matching it, and keeping it harmless."""

import codecs
import re
import unicodedata
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from companion import limits
from companion.errors import InputError

T = TypeVar("T")

_SAME_LETTER = str.maketrans("’‘“”", "''\"\"")
# Control codes, line separators, direction overrides and halves of surrogate pairs.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_NOT_UTF_8 = re.compile("[\udc80-\udcff]+")
# In Windows-1252, a letter and then closing marks, as in „Gruß“ or CAFÉ…, can happen to be valid UTF-8.
_UTF_8_BY_CHANCE = re.compile(rb"[\xc6-\xcd\xd2-\xe1\xe3-\xf4][\x85\x91-\x94\x96\x97\xa0\xab\xbb]+")
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d")
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


@lru_cache(maxsize=8192)
def fold(text: str) -> str:
    """The form in which two spellings of one name are equal."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_SAME_LETTER).casefold().split())


@lru_cache(maxsize=8192)
def keyword(text: str) -> str:
    """A word of the rules in its one spelling: `Third Eye` and `third_eye` are `third-eye`."""
    return re.sub(r"[\s_-]+", "-", fold(text))


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the later letters as they are."""
    return text[:1].upper() + text[1:]


def title(key: str) -> str:
    return capitalised(key.replace("-", " ").replace("_", " "))


def stat_title(stat: str) -> str:
    """`BS`, `Max shock`."""
    return stat.upper() if len(stat) <= 2 else title(stat)


def slug(text: str, fallback: str = "untitled") -> str:
    """A key or file name that is safe on every system. Latin letters lose their accents, and other scripts stay."""
    kept = ""
    for letter in unicodedata.normalize("NFKD", fold(text).replace("'", "")).lower():
        category = unicodedata.category(letter)[0]
        if category in "LN" or (category == "M" and not kept[-1:].isascii()):
            kept += letter
        elif category != "M":
            kept += " "
    name = unicodedata.normalize("NFC", "-".join(kept.split()))[:48].strip("-") or fallback
    return f"{name}-{fallback}" if _WINDOWS_DEVICE.fullmatch(name) else name


def free_key(name: str, fallback: str, taken: Iterable[str]) -> str:
    """A key for a new weapon or profile, which none of the `taken` keys and names can be mistaken for."""
    key, known = slug(name, fallback), set(map(keyword, taken))
    while key in known:
        key += "-x"
    return key


def printable(text: str) -> str:
    """The text with each control character made visible, for quoting bad input."""
    return _CONTROL.sub(lambda found: found[0] if found[0] == "\n" else "\ufffd", text)


def refuse_control(text: str, what: str) -> None:
    if found := _CONTROL.search(text):
        raise InputError(f"{what} holds a control character (U+{ord(found[0]):04X}): take it out.")


def clean_name(text: str, what: str = "A name") -> str:
    refuse_control(text, what)
    name = " ".join(unicodedata.normalize("NFC", text).split())
    if not name:
        raise InputError(f"{what} can't be empty: type at least one letter.")
    if len(name) > limits.NAME_LENGTH:
        raise InputError(f"{what} can have at most {limits.NAME_LENGTH} letters, and this has {len(name)}.")
    return name


def count_of(number: int, noun: str, plural: str = "") -> str:
    return f"{number} {noun if number == 1 else plural or _plural(noun)}"


def _plural(noun: str) -> str:
    if noun.endswith(("ss", "sh", "ch", "x")):
        return f"{noun}es"
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return f"{noun[:-1]}ies"
    return noun if noun.endswith("s") else f"{noun}s"


def signed(number: int) -> str:
    """`+2` or `-1`, and nothing for 0."""
    return f"{number:+d}" if number else ""


def percent(chance: Fraction) -> str:
    """Never rounds a possible thing to 0% or an uncertain one to 100%."""
    rounded = round(chance * 100)
    return "<1%" if rounded == 0 < chance else ">99%" if rounded == 100 and chance < 1 else f"{rounded}%"


def in_brackets(text: str) -> str:
    """In brackets after a space, to follow other words. Nothing where there is no text."""
    return f" ({text})" if text else ""


def possessive(name: str) -> str:
    return name + ("'" if name.endswith("s") else "'s")


def listing(words: Iterable[str], joiner: str = "and", most: int = 12) -> str:
    items = list(words)
    if len(items) > most:
        items = [*items[:most], f"{len(items) - most} more"]
    return f"{', '.join(items[:-1])} {joiner} {items[-1]}" if len(items) > 1 else "".join(items)


def shorten(text: str, most: int = 60) -> str:
    return printable(text if len(text) <= most else text[: most - 1] + "…")


def nearest(word: str, known: Iterable[str], likeness: float = 0.6) -> str | None:
    import difflib

    spellings = {fold(name): name for name in known}
    close = difflib.get_close_matches(fold(word)[: limits.NAME_LENGTH], spellings, n=1, cutoff=likeness)
    return spellings[close[0]] if close else None


def suggestion(word: str, known: Iterable[str]) -> str:
    """The way out of an unknown word: its nearest match, or else what there is."""
    names = list(known)
    if close := nearest(word, names):
        return f'did you mean "{close}"?'
    return f"choose from {listing(names, 'or')}." if names else "there are none."


def unknown(what: str, word: str, known: Iterable[str]) -> InputError:
    return InputError(f'There is no {what} "{shorten(word)}": {suggestion(word, known)}')


def match(word: str, known: Mapping[str, T], what: str) -> T:
    """The value whose name is this word or, failing that, the only one that starts with it."""
    if word in known:
        return known[word]
    wanted = fold(word)
    found = [name for name in known if fold(name) == wanted]
    if not found and wanted:
        found = [name for name in known if fold(name).startswith(wanted)]
    if not found:
        raise unknown(what, word, known)
    if any(known[name] is not known[found[0]] for name in found):
        raise InputError(f'"{shorten(word)}" could be {listing(found, "or")}: type more of the name.')
    return known[found[0]]


def is_utf_16(data: bytes) -> bool:
    head = data[:200]
    return head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or head.count(0) > len(head) // 4


def decode(data: bytes, code_page: str = "cp1252") -> str:
    """A text file as editors and spreadsheets save it: UTF-8, UTF-16 or a code page, with any line ends."""
    encoding = next((name for mark, name in _BYTE_ORDER_MARKS if data.startswith(mark)), "utf-8")
    if encoding == "utf-8" and is_utf_16(data):
        encoding = "utf-16-le" if data[1:200:2].count(0) > data[:200:2].count(0) else "utf-16-be"
    if encoding.startswith("utf-8"):
        text = _utf_8_or_code_page(data, code_page)
    else:
        text = data.decode(encoding, errors="replace")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _utf_8_or_code_page(data: bytes, code_page: str) -> str:
    """A few bytes in a code page, typed or pasted into a UTF-8 file, must not garble the rest of it."""
    text = data.decode(errors="surrogateescape")
    if not _NOT_UTF_8.search(text):
        return text
    sequences = {letter for letter in set(text) if not letter.isascii() and not _NOT_UTF_8.match(letter)}
    if all(_UTF_8_BY_CHANCE.fullmatch(letter.encode()) for letter in sequences):
        return data.decode(code_page, errors="replace")
    return _NOT_UTF_8.sub(lambda found: found[0].encode(errors="surrogateescape").decode(code_page, "replace"), text)


def read_bytes(path: Path, most: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"Can't read {shorten(str(path), 200)}: {reason}. Check the path.") from None
    if len(data) > most:
        raise InputError(f"{path.name} is larger than the limit of {most:,} bytes. Is it the right file?")
    return data


def shown_value(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(str, value))
    if isinstance(value, float):
        return f"{value:g}"
    return ("yes" if value else "no") if isinstance(value, bool) else "" if value is None else str(value)
