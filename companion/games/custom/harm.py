"""Health and models: where damage lands, and who is out."""

from collections.abc import Iterable
from typing import NamedTuple

from companion import limits
from companion.engine.allocation import Models
from companion.engine.sequence import Spread
from companion.engine.sequence_dice import Damage
from companion.engine.table import Table
from companion.games.custom import trackers
from companion.games.custom.reading import Cast
from companion.games.custom.scene import Scene
from companion.games.custom.schema import Rules
from companion.games.custom.wording import in_words
from companion.model.fighter import Fighter


class Target(NamedTuple):
    """The models that an attack can harm."""

    models: Models
    left: int  # their health in all. With an injury table the last model can stand at 0
    whole: bool  # they are the whole unit

    def after(self, lost: int, points: int, spread: Spread) -> tuple[int, int]:
        """The health lost so far once one more wound has landed, and the injury rolls that it calls for."""
        before = self.models.lost
        now = min(self.left, self.models.after(before + lost, points, spread) - before)
        if now < self.left or not self.whole or not points:
            return now, 0
        return now, max(1, points - max(0, self.left - lost - 1))


def target_of(rules: Rules, unit: Fighter, most_models: int | None = None) -> Target:
    number = unit.models if most_models is None else max(0, min(most_models, unit.models))
    models = Models(number, rules.stats(unit).health, unit.damage)
    return Target(models, max(0, models.all_health - unit.damage), number == unit.models)


def allot(target: Target, damage: Iterable[Damage]) -> tuple[int, list[frozenset[str]]]:
    """The health that this damage takes, and the tags of the hit behind each injury roll."""
    lost, injuries = 0, []
    for each in damage:
        lost, rolls = target.after(lost, each.points, each.spread)
        injuries += [each.tags] * min(rolls, limits.ROLLS_FROM_RESULTS + 1)
    return lost, injuries


def lose_health(table: Table[Rules], unit: Fighter, amount: int, why: str = "") -> None:
    """It goes on one model until that falls. The last model is left to the injury table, where there is one."""
    trackers.count(table, trackers.TAKEN, unit, amount)
    health, total = table.rules.stats(unit).health, unit.damage + amount
    may_fall = unit.models if unit.full_models > 1 and not table.rules.harm.injury else max(0, unit.models - 1)
    if fallen := min(total // health, may_fall):
        table.lose_models(unit, fallen, why)
        trackers.count(table, trackers.MODELS_LOST, unit, fallen)
    if unit.models:
        table.hurt(unit, min(health, total - fallen * health) - unit.damage, "the next model" if fallen else why)
    check_out(table, unit)


def out_by_rule(table: Table[Rules], unit: Fighter) -> bool:
    rule = table.rules.harm.out
    return rule is not None and Scene(table, Cast(unit)).holds(rule)


def _why_out(table: Table[Rules], unit: Fighter) -> str:
    if not unit.models:
        return "no models left"
    if not table.rules.harm.injury and unit.damage >= table.rules.stats(unit).health:
        return "no health left"
    rule = table.rules.harm.out
    return in_words(rule) if rule and out_by_rule(table, unit) else ""


def check_out(table: Table[Rules], unit: Fighter) -> None:
    if not unit.out and (why := _why_out(table, unit)):
        table.put_out(unit, why)


def reassess(table: Table[Rules], unit: Fighter) -> None:
    lose_health(table, unit, 0, "no health left")
    if not _why_out(table, unit) and unit.damage < table.rules.stats(unit).health:
        table.bring_back(unit)
