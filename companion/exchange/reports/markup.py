"""Players' text as plain text in HTML and in Markdown, and the frame of a page."""

import html
import re
from collections.abc import Iterable
from pathlib import Path

from companion.text import printable

# Marks of style anywhere, what would make a bare address a link, and what would open a list at a line's start.
_MARKUP = re.compile(r"[\\`*_\[\]|#~$@]|:(?=//)|(?<=www)\.|^[-+=]")
_NUMBERED = re.compile(r"^([0-9]+)([.)])")


def html_text(text: str) -> str:
    return html.escape(printable(text))


def markdown_text(text: str) -> str:
    plain = _MARKUP.sub(r"\\\g<0>", " ".join(printable(text).split()))
    return html.escape(_NUMBERED.sub(r"\1\\\2", plain), quote=False)


def markdown_row(cells: Iterable[object]) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def markdown_page(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"


def html_page(title: str, description: str, style_file: str, body: Iterable[str]) -> str:
    """It has no scripts, and fetches nothing."""
    style = Path(__file__).with_name(style_file).read_text(encoding="utf-8")
    head = [
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{html_text(title)}</title>",
        f'<meta name="description" content="{html_text(description)}">',
        f"<style>\n{style}</style>\n</head>\n<body>",
    ]
    return "\n".join([*head, *body, "</body>\n</html>\n"])


def full_credit(credit: str) -> str:
    return f"{credit} Recorded with Skirmish Companion."
