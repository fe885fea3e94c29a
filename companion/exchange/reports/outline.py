"""What a report says, whatever its format."""

from dataclasses import dataclass
from datetime import date
from math import ceil
from typing import NamedTuple

from companion.errors import InputError
from companion.exchange.reports.history import (
    FighterRecord,
    SavedCampaign,
    battle_history,
    campaign_history,
    score_lines,
)
from companion.exchange.reports.luck import FaceCounts, SideLuck
from companion.exchange.reports.rounds import Chapter, chapters
from companion.model.campaign import Battle
from companion.rulebook.document import effective
from companion.text import count_of, listing

FIGURES = ("Attacks", "Hits", "Kills", "Injuries")
FIGURES_KEY = "Attacks are shots and blows. Kills are enemy models put out. Injuries are times hurt."
MOST_BARS = 20
FEWEST_CHARTED = 8


@dataclass
class SideRecord:
    name: str
    won: bool
    fighters: list[FighterRecord]

    @property
    def totals(self) -> list[int]:
        return [sum(column) for column in zip(*map(figures, self.fighters), strict=True)]

    @property
    def standing(self) -> str:
        count = sum(fighter.stood_at_the_end or not fighter.fate for fighter in self.fighters)
        return f"{count} of {len(self.fighters)} standing"


@dataclass
class Outline:
    title: str
    about: list[str]  # the campaign, the game and the date
    result: str
    sides: list[SideRecord]
    honours: list[tuple[str, str]]
    luck: list[SideLuck]
    chapters: list[Chapter]
    credit: str

    @property
    def versus(self) -> str:
        return " vs ".join(side.name for side in self.sides)


class Bar(NamedTuple):
    faces: str
    rolled: int
    expected: float


def outline(saved: SavedCampaign, number: int | None) -> Outline:
    state = saved.state
    rules = effective(state)
    game, credit = rules.get("name", state.ruleset), rules.get("credit", "")
    if battle := _chosen(state.battles, number):
        told = battle_history(saved, battle)
        title, result, about = told.heading, told.result, [state.name, game, day_in_words(battle.date)]
        fighters, luck, story = told.fighters, told.luck, chapters(told.events, "Opening")
    else:
        history = campaign_history(saved)
        title, about = state.name, [game]
        result = "No battle has been fought yet: start one, and its report will tell it round by round."
        eventful = [event for event in history.free_play if event.rolls or event.tallies]
        fighters, luck, story = history.fighters, history.luck, chapters(eventful, "Free play")
    sides = side_records(fighters, battle.winner if battle else None)
    honours = [*(score_lines(battle) if battle else []), *honours_of(fighters)]
    return Outline(title, list(filter(None, about)), result, sides, honours, luck, story, credit)


def side_records(fighters: list[FighterRecord], winner: str | None = None) -> list[SideRecord]:
    names = dict.fromkeys(fighter.side for fighter in fighters)
    return [SideRecord(name, name == winner, [each for each in fighters if each.side == name]) for name in names]


def _chosen(battles: list[Battle], number: int | None) -> Battle | None:
    if number is None:
        return battles[-1] if battles else None
    for each in battles:
        if each.number == number:
            return each
    so_far = f"choose from 1 to {len(battles)}" if len(battles) > 1 else "there is only battle 1"
    raise InputError(f"There is no battle {number}: {so_far if battles else 'start one first'}.")


def day_in_words(written: str) -> str:
    try:
        day = date.fromisoformat(written)
    except ValueError:
        return written
    return f"{day.day} {day:%B %Y}"


def honours_of(fighters: list[FighterRecord]) -> list[tuple[str, str]]:
    honours = []
    for label, scores in (("Most kills", [f.kills for f in fighters]), ("Most hits", [f.hits for f in fighters])):
        best = max(scores, default=0)
        leaders = [fighter.name for fighter, score in zip(fighters, scores, strict=True) if score == best]
        if best and len(leaders) <= 3:
            honours.append((label, f"{listing(leaders)} ({best}{' each' if len(leaders) > 1 else ''})"))
    return honours


def figures(fighter: FighterRecord) -> tuple[int, ...]:
    return fighter.shots, fighter.hits, fighter.kills, fighter.injuries


def hits_in_words(luck: SideLuck) -> str:
    if not (luck.hits or luck.expected_hits):
        return "No attacks made"
    gap = round(luck.hits - round(luck.expected_hits, 1), 1)
    verdict = f"{abs(gap):.1f} {'above' if gap > 0 else 'below'} the odds" if gap else "right on the odds"
    return f"{count_of(luck.hits, 'hit')} against {luck.expected_hits:.1f} expected: {verdict}"


def dice_in_words(dice: FaceCounts) -> str:
    fair = (dice.sides + 1) / 2
    return f"d{dice.sides}: {dice.rolled} rolled, average {dice.mean:.1f} ({fair:.1f} is fair)"


def charted(luck: SideLuck) -> list[FaceCounts]:
    """The most rolled kind of die, and any other that was rolled often enough to have a shape."""
    return [dice for place, dice in enumerate(luck.dice) if not place or dice.rolled >= FEWEST_CHARTED]


def other_dice(luck: SideLuck) -> str:
    """The faces of the dice that have no chart."""
    kinds = [
        f"d{dice.sides}: " + ", ".join(str(face) for face, count in enumerate(dice.counts, 1) for _ in range(count))
        for dice in luck.dice[len(charted(luck)) :]
    ]
    return f"Also rolled {' · '.join(kinds)}" if kinds else ""


def bars(dice: FaceCounts) -> list[Bar]:
    """One for each face, or for each run of faces on a die that has too many to draw."""
    width = 1 if dice.sides <= MOST_BARS else ceil(dice.sides / 10)
    runs = ((start + 1, dice.counts[start : start + width]) for start in range(0, dice.sides, width))
    return [
        Bar(f"{first}–{first + len(run) - 1}" if len(run) > 1 else str(first), sum(run), dice.expected * len(run))
        for first, run in runs
    ]


def dice_key(story: list[Chapter]) -> str:
    """What the signs on the dice mean, for those that appear."""
    meanings = {"pass": "✓ success", "great": "★ great success", "fail": "✗ failure", "dropped": "~ not kept"}
    seen = {die.mark for chapter in story for passage in chapter.passages for e in passage.details for die in e.dice}
    return " · ".join(meaning for mark, meaning in meanings.items() if mark in seen)
