"""A script's lines, from a file or a pipe, in whatever encoding they come."""

import codecs
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from companion import limits
from companion.cli.output import tell
from companion.text import decode, is_utf_16, read_bytes, shorten

_LETTER = r"[^\W\d_]"
_SYMBOL = r"[\u2500-\u25ffƒ†‡ˆ‰‹›˜™¡¢£¤¥¦§¨©ª¬\xad®¯±µ¶¸¹º¼½¾¿‗°²³×÷]"
# What a letter turns into when it is read in the wrong code page.
_GARBLED = re.compile(
    rf"\ufffd|{_LETTER}{_SYMBOL}|{_SYMBOL}{_LETTER}|{_LETTER}[‚„“”…•·\xa0]{_LETTER}|{_LETTER}[‚„]|[a-z][À-Þ]|[ß-ÿ][A-Z]"
    rf"|[A-Z][À-Þ](?:[a-z]|[A-Z][a-z])|(?<!\S)[”‚]{_LETTER}"
)


def script_lines(script: str) -> Iterator[str]:
    if script == "-":
        return _piped_lines()
    return iter(_decoded(read_bytes(Path(script), limits.SCRIPT_BYTES), "cp1252", _console_page() or "cp850"))


def _piped_lines() -> Iterator[str]:
    """Line by line, so that a program at the other end of a pipe gets each reply before it sends more."""
    if sys.stdin is None:
        return
    source, console = sys.stdin.buffer, _console_page()
    pages = (console, "cp1252") if console else ("cp1252", "cp850")
    line = source.readline(limits.SCRIPT_BYTES)
    if is_utf_16(line):
        line += source.read(limits.SCRIPT_BYTES)
    while line:
        yield from _decoded(line, *pages)
        line = source.readline(limits.SCRIPT_BYTES)


def _decoded(data: bytes, likelier: str, other: str) -> list[str]:
    """Text that isn't Unicode is from a Windows editor or the Windows console, whose code pages differ."""
    text, alternative = decode(data, likelier), decode(data, other)
    if text != alternative:
        faults, other_faults = len(_GARBLED.findall(text)), len(_GARBLED.findall(alternative))
        if other_faults < faults:
            text, alternative, likelier = alternative, text, other
        if faults == other_faults or min(faults, other_faults):
            sample = next(word for word in text.split(" ") if not word.isascii()).strip()
            tell([f'This isn\'t UTF-8, and was read as {likelier}: "{shorten(sample)}". If that is wrong, send UTF-8.'])
    return text.removesuffix("\n").split("\n")


def _console_page() -> str:
    """The code page in which cmd's `echo` writes to a pipe, or nothing."""
    if sys.platform == "win32":
        import ctypes

        kernel = ctypes.windll.kernel32
        try:
            name = codecs.lookup(f"cp{kernel.GetConsoleOutputCP() or kernel.GetOEMCP()}").name
        except LookupError:
            return ""
        # The American page has the common accented letters where cp850 has them, but lacks the others.
        return {"utf-8": "", "cp1252": "", "cp437": "cp850"}.get(name, name)
    return ""
