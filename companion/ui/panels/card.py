"""A fighter's card: all that is known about it."""

from typing import Any

from companion.engine.table import Table
from companion.model.fighter import Condition, Fighter
from companion.rulebook.checking import stat_keys
from companion.rulebook.effect_words import ending_in_words, meaning_of
from companion.text import count_of, listing, shown_value, stat_title
from companion.ui.kit.ink import side_ink
from companion.ui.kit.line import Line, clip_name, flow, paragraph
from companion.ui.panels.standing import badge_words, health_bar, health_text, state_words


def condition_in_words(table: Table[Any], condition: Condition) -> str:
    """Its level, whether it is only a reminder, and when it ends, if it has an ending of its own."""
    label: str = table.rules.glossary.label(table.rules.glossary.condition(condition.name, condition.level))
    if condition.rounds:
        return f"{label} for {count_of(condition.rounds, 'round')}"
    if condition.ends == "battle" and not condition.lasting:
        return label  # the game's own rules, or the players, may well end it sooner
    return f"{label} {ending_in_words('never' if condition.lasting else condition.ends)}"


def stat_lines(table: Table[Any], fighter: Fighter, width: int) -> list[Line]:
    stats = table.rules.stats(fighter)
    values = {name: getattr(stats, name) for name in stat_keys(table.game.schema)}
    values |= {counter: getattr(fighter, counter) for counter in table.game.counters}
    values |= {
        t.key: t.get(fighter)
        for t in table.game.trackers
        if t.lifetime == "lasting" and type(t.default) is int and t.get(fighter)
    }
    needless = table.game.needless(table, fighter)
    values = {stat_title(name): value for name, value in values.items() if name not in needless}
    lines = flow(badge_words(table, fighter), width)
    lines += flow((Line(f"{name} ", "dim").add(shown_value(value)) for name, value in values.items()), width)
    glossary = table.rules.glossary
    lists = {
        "Traits": (glossary.label(glossary.trait(trait)) for trait in fighter.traits),
        "Conditions": (condition_in_words(table, condition) for condition in fighter.conditions),
        "Kit": fighter.kit,
        "Engaged with": (other.name for other in table.state.by_ids(fighter.engaged)),
    }
    for name, words in lists.items():
        if text := listing(words):
            lines += Line(f"{name} ", "dim").add(text).wrapped(width, 2)
    return lines


def card(table: Table[Any], fighter: Fighter, width: int) -> list[Line]:
    name = Line(clip_name(fighter.name, width // 2), "bold").add(
        f" {fighter.side}", side_ink(table.state.sides(), fighter.side)
    )
    health = health_bar(table, fighter, 10).add(f" {health_text(table, fighter)}")
    lines = [*flow([name, health, *state_words(table, fighter)], width), *stat_lines(table, fighter, width)]
    for source in table.rules.sources(fighter):
        rule = table.rules.glossary.traits.get(source.key)
        if (words := meaning_of(table.rules, source)) and not (rule and rule.everyone):
            lines += paragraph(f"{source.name}: {words}", width, "dim", 2)
    return lines
