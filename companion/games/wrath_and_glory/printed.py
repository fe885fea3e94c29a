"""The habits of printed stat blocks, tidied into lines that the shared reader takes."""

import re
from collections.abc import Callable

from companion.games.wrath_and_glory.stats import ATTRIBUTES
from companion.rulebook.schema import LineKind, Lines

LINES = Lines(
    stats=[*ATTRIBUTES[:5], "intellect?", "fellowship?", "resilience?", "defence?", "health?", "max_shock?", "pool?"],
    weapon=["damage+ed", "ap", "range?", "salvo?", "traits"],
)
_MENDS: dict[LineKind, tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...]] = {
    "stats": (
        (r"(?<![\w+-])[0-9]{7}(?![\w+-])", lambda found: " ".join(found[0])),  # the attributes, typed in one run
        (r"\([^()]*\)", ""),  # (Passive 3)
        (r"\b(?:attributes|skills)\b:?", ""),
        (r"\bpsy(?:chic)?(?= ?[0-9])", "psychic mastery"),
        (r"\bdefault\b", "pool"),
        (r"(?<!max[ _-])\bshock\b", "max shock"),
        (r"(?<=[0-9]) ?d6\b", ""),  # Determination 4d6
    ),
    "weapon": (
        (r"(?<![0-9]) ?/ ?| ?/ ?(?![ 0-9])", "; "),  # a slash parts the values, except within a range
        (r"\brange:? 1m?(?=;|$| [a-z])", "range melee"),
        # AP 0 may be left out: the damage is then followed by a range, a word or nothing.
        (r"^(?!.*\bap\b)(.*?[0-9] ?\+ ?[0-9]++(?: ?ED\b)?+)(?=$| [a-z]| [1-9])", r"\1 0"),
    ),
}


def tidied(kind: LineKind, line: str) -> str:
    for pattern, replacement in _MENDS[kind]:
        line = re.sub(pattern, replacement, line, flags=re.IGNORECASE)
    return line
