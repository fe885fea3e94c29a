"""A battle's log as a story: sorted into rounds, without the steps that only pass the turn on."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from companion.model.event import Event
from companion.model.log import Entry

_ROUND = re.compile(r"Round [0-9]+")


@dataclass
class Passage:
    """One thing that happened. Its headline is a title, a turn's or phase's name, or None for loose lines."""

    headline: Entry | None
    details: list[Entry] = field(default_factory=list)
    side: str = ""  # of an attack: whose it was


@dataclass
class Chapter:
    heading: str
    passages: list[Passage] = field(default_factory=list)


def chapters(events: Iterable[Event], opening: str) -> list[Chapter]:
    """`opening` heads whatever comes before the first round."""
    story = [Chapter(opening)]
    for event in events:
        if _turn_value(event, ["turn"]) is None:
            story.append(Chapter("After the battle"))
        attacker = next((tally.side for tally in event.tallies if tally.shots), "")
        passage = None
        for entry in event.entries:
            if entry.kind == "turn" and _ROUND.fullmatch(entry.text):
                story.append(Chapter(entry.text))
                passage = None
            elif entry.routine:
                passage = None
            elif entry.kind in ("title", "turn"):
                story[-1].passages.append(passage := Passage(entry, side=attacker if entry.tone else ""))
            else:
                if passage is None:
                    story[-1].passages.append(passage := Passage(None))
                passage.details.append(entry)
        # A round that is corrected by hand isn't announced.
        if (corrected := _turn_value(event, ["turn", "round"])) and story[-1].heading != f"Round {corrected}":
            story.append(Chapter(f"Round {corrected}"))
    for chapter in story:
        chapter.passages = _without_empty_phases(chapter.passages)
    return [chapter for chapter in story if chapter.passages]


def _turn_value(event: Event, path: list[str]) -> object:
    """What the event set this part of the state to, or 0 where it left it alone."""
    changes = event.own_changes if event.replaces else event.changes
    return next((change.after for change in changes if change.path == path), 0)


def is_phase(passage: Passage) -> bool:
    return passage.headline is not None and passage.headline.kind == "turn"


def _without_empty_phases(passages: list[Passage]) -> list[Passage]:
    followed = [not is_phase(passage) for passage in passages[1:]] + [False]
    return [p for p, has_more in zip(passages, followed, strict=False) if p.details or has_more or not is_phase(p)]
