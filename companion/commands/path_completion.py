"""The files and folders that a half-typed path could become."""

import os
import re
from itertools import islice
from pathlib import Path

from companion.text import fold, printable

MOST_ENTRIES = 5_000  # a larger folder is only partly searched, so that no key has to wait


def completed_paths(typed: str) -> list[tuple[str, str]]:
    """Each as the whole path and its last part. A folder ends in a slash, and hidden ones need their dot typed."""
    start = re.split(f"[/{re.escape(os.sep)}]", typed)[-1]
    folder = typed.removesuffix(start)
    if typed == "~":
        return [(f"~{os.sep}", f"~{os.sep}")]
    try:
        with os.scandir(Path(folder).expanduser()) as entries:
            names = [
                entry.name + os.sep if entry.is_dir() else entry.name
                for entry in islice(entries, MOST_ENTRIES)
                if fold(entry.name).startswith(fold(start)) and (start.startswith(".") or entry.name[0] != ".")
            ]
    except (OSError, ValueError, RuntimeError):
        return []
    return [(folder + name, name) for name in sorted(names, key=fold) if printable(name) == name]
