"""How a fighter stands, in the few words and the bar that several panels share."""

from typing import Any

from companion.engine.counters import counts_of
from companion.engine.game import game_at
from companion.engine.hooks import Gauge
from companion.engine.table import Table
from companion.model.fighter import Fighter
from companion.ui.kit.line import Line, bar


def health_text(table: Table[Any], fighter: Fighter) -> str:
    health = table.game.health(table, fighter)
    return f"{health.left}/{health.full}"


def health_bar(table: Table[Any], fighter: Fighter, width: int) -> Line:
    return gauge_bar(table.game.health(table, fighter), fighter.in_play, width)


def gauge_bar(health: Gauge, in_play: bool, width: int) -> Line:
    share = health.left / max(1, health.full)
    filled, empty = bar(share, width)
    ink = "dim" if not in_play else "good" if share > 0.6 else "warn" if share > 0.3 else "bad"
    return Line(filled, ink).add(empty, "dim")


def _done(table: Table[Any], fighter: Fighter) -> list[str]:
    return game_at(table).done(table, fighter) if table.in_battle else []


def state_words(table: Table[Any], fighter: Fighter) -> list[Line]:
    """Its place in the turn, then its conditions."""
    if not fighter.in_play:
        return [
            Line("dead" if fighter.dead else "bench" if fighter.benched else "out", "dim" if fighter.benched else "bad")
        ]
    words = []
    if table.state.aftermath and table.state.battles and fighter.id in table.state.battles[-1].fallen:
        words.append(Line("fell", "bad"))
    if done := _done(table, fighter):
        words += [Line(word, "good") for word in done]
    elif table.turn.has_gone(fighter):
        words.append(Line("done", "dim"))
    elif table.turn.is_acting(fighter) and table.rules.turn.order == "activations":
        words.append(Line("acting", "good bold"))
    if fighter.engaged:
        words.append(Line("engaged", "warn"))
    conditions = [
        Line(table.game.condition_label(table, fighter, each) + (f" ({each.rounds}r)" if each.rounds else ""), "warn")
        for each in fighter.conditions
    ]
    # For one who is out and fights on, they say how it stands, which matters most.
    return conditions + words if fighter.out else words + conditions


def badge_words(table: Table[Any], fighter: Fighter) -> list[Line]:
    done = _done(table, fighter)
    badges = [
        Line(badge, "key") for badge in table.game.badges(table, fighter) if fighter.in_play and badge not in done
    ]
    return badges + [Line(f"{key} {count}", "key") for key, count in counts_of(table.state, fighter).items() if count]
