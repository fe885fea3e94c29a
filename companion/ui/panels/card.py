"""A fighter's card: all that is known about it."""

from typing import Any

from companion.engine.game import game_at
from companion.engine.table import Table
from companion.model.fighter import Condition, Fighter
from companion.rulebook.checking import stat_keys
from companion.rulebook.effect_words import ending_in_words, meaning_of
from companion.text import count_of, listing, shown_value, stat_title
from companion.ui.kit.ink import side_ink
from companion.ui.kit.line import Line, flow, paragraph
from companion.ui.panels.standing import badge_words, health_bar, health_text, state_words

MOST_LISTED = 40


def condition_in_words(table: Table[Any], condition: Condition) -> str:
    """Its level, whether it is only a reminder, and when it ends, if it has an ending of its own."""
    label: str = table.rules.glossary.label(table.rules.glossary.condition(condition.name, condition.level))
    if condition.rounds:
        return f"{label} for {count_of(condition.rounds, 'round')}"
    if condition.ends == "battle" and not condition.lasting:
        return label  # the game's own rules, or the players, may well end it sooner
    return f"{label} {ending_in_words('never' if condition.lasting else condition.ends)}"


def _stats(table: Table[Any], fighter: Fighter) -> dict[str, Any]:
    """By title, without those that mean nothing for this fighter."""
    stats, needless = table.rules.stats(fighter), table.game.needless(table, fighter)
    columns = {column.stat or column.title.lower(): column for column in game_at(table).roster_columns}
    shown: dict[str, Any] = {}
    for name, key in stat_keys(table.game.schema).items():
        if name in needless:
            continue
        if column := columns.get(name):
            shown[column.title] = column.cell(table, fighter)
        else:
            shown[key.label] = getattr(stats, name)
    if table.rules.lists:
        shown = table.game.stat_line(table, fighter) or shown
    counts = {counter: getattr(fighter, counter) for counter in table.game.counters}
    for tracker in table.game.trackers:
        if tracker.lifetime == "lasting" and type(tracker.default) is int and tracker.get(fighter):
            counts[tracker.key] = tracker.get(fighter)
    return shown | {stat_title(name): count for name, count in counts.items() if name not in needless}


def _kit(table: Table[Any], fighter: Fighter) -> list[str]:
    if not (table.rules.items and fighter.kit):
        return fighter.kit
    from companion.warbands.gear import kit_names  # loaded late, to keep start-up short

    return kit_names(table, fighter)


def stat_lines(table: Table[Any], fighter: Fighter, width: int) -> list[Line]:
    stats = (Line(f"{name} ", "dim").add(shown_value(value)) for name, value in _stats(table, fighter).items())
    lines = flow([*stats, *badge_words(table, fighter)], width)
    glossary = table.rules.glossary
    lists = {
        "Traits": (glossary.label(glossary.trait(trait)) for trait in fighter.traits),
        "Conditions": (condition_in_words(table, condition) for condition in fighter.conditions),
        "Kit": _kit(table, fighter),
        "Engaged with": (other.name for other in table.state.by_ids(fighter.engaged)),
    }
    for name, words in lists.items():
        if text := listing(words, most=MOST_LISTED):
            lines += Line(f"{name} ", "dim").add(text).wrapped(width, 2)
    return lines


def card(table: Table[Any], fighter: Fighter, width: int) -> list[Line]:
    name = Line(fighter.name, "bold").add(f" {fighter.side}", side_ink(table.state.sides(), fighter.side))
    health = health_bar(table, fighter, 10).add(f" {health_text(table, fighter)}")
    lines = [*flow([name, health, *state_words(table, fighter)], width), *stat_lines(table, fighter, width)]
    for source in table.rules.sources(fighter):
        rule = table.rules.glossary.traits.get(source.key)
        if (words := meaning_of(table.rules, source)) and not (rule and rule.everyone):
            lines += paragraph(f"{source.name}: {words}", width, "dim", 2)
    return lines
