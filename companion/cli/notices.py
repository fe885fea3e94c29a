"""What a player should know besides a command's own output."""

import sys
from collections.abc import Iterable

from companion.text import printable


def tell(notices: Iterable[str]) -> None:
    for notice in notices:
        print(printable(f"companion: {notice}"), file=sys.stderr, flush=True)
