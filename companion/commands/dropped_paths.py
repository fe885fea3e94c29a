"""Keeps a path in one piece where a terminal has escaped or quoted it, as it does when a file is dropped on it."""

import os
import re

from companion.engine.syntax import QUOTED, quote

_IN_SINGLE_QUOTES = r"(?:& )?'(?:[^']|'\\''|'')+'"
_ESCAPED = r'[^\s\\"=]*(?:\\.[^\s\\"]*)+'


def quote_dropped_paths(words: str) -> str:
    """The words of a command, with each such path in the double quotes that commands use."""
    # On Windows a backslash parts folders, and may end a path.
    dropped = _IN_SINGLE_QUOTES if os.name == "nt" else f"{_IN_SINGLE_QUOTES}|{_ESCAPED}"
    pattern = rf"{QUOTED}|(?<![^\s=])({dropped})(?!\S)"
    return re.sub(pattern, lambda found: quote(found[1]) if found[1] else found[0], words)
