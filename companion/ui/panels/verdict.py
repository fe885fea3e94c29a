"""How the last attack went, in letters that can be read from across the table."""

from collections.abc import Iterator
from itertools import islice, takewhile

from companion.model.campaign import Campaign
from companion.model.event import Event
from companion.ui.kit.line import Line, flow, paragraph
from companion.ui.kit.pane import View

RECENT_STEPS = 30
LETTERS = {
    "H": ("█   █", "█▄▄▄█", "█   █", "▀   ▀"),
    "I": ("▀█▀", " █ ", " █ ", "▀▀▀"),
    "T": ("▀▀█▀▀", "  █  ", "  █  ", "  ▀  "),
    "M": ("█▄ ▄█", "█ █ █", "█   █", "▀   ▀"),
    "S": ("▄▀▀▀▀", "▀▄▄▄ ", "    █", "▀▀▀▀ "),
    "O": ("▄▀▀▀▄", "█   █", "█   █", " ▀▀▀ "),
    "U": ("█   █", "█   █", "█   █", " ▀▀▀ "),
}


def last_outcome(state: Campaign, story: Iterator[tuple[int, Event]]) -> Event | None:
    """The latest attack, test or charge of this battle."""
    battle = len(state.battles) if state.turn or state.aftermath else 0
    recent = takewhile(lambda event: event.battle == battle, (event for _, event in islice(story, RECENT_STEPS)))
    return next((event for event in recent if event.call or any(entry.tone for entry in event.entries)), None)


def draw_verdict(attack: Event | None, width: int, height: int) -> View:
    title = attack and next((entry for entry in attack.entries if entry.kind == "title"), None)
    if not attack or not title:
        return View([Line(), *paragraph("No attack yet.", width, "dim")], "Last attack")
    felled = any(change.path[-1] == "out" and change.after for change in attack.own_changes or attack.changes)
    word, ink = ("OUT" if felled else "HIT", "good") if title.tone == "hit" else ("MISS", "dim")
    rows = [Line(" ".join(LETTERS[letter][row] for letter in word).center(width), ink) for row in range(4)]
    if not attack.call:
        rows = []  # a test or a charge is neither a hit nor a miss
    words = [
        *paragraph(title.outcome, width, "bold"),
        *flow((Line(part, "dim") for part in title.text.split(" · ")), width),
    ]
    if height > len(rows) + len(words):
        rows.insert(0, Line())
    return View([*rows, *words], "Last attack" if attack.call else "Last outcome")
