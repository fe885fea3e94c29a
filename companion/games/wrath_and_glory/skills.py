"""The dice of an attribute or a skill."""

from companion.asks import Choice
from companion.engine.kinds import OneOf, Scope
from companion.engine.modifier import Modifier
from companion.engine.syntax import unquote
from companion.games.wrath_and_glory.icons import dice_count, modifier
from companion.games.wrath_and_glory.schema import Rules
from companion.games.wrath_and_glory.stats import SKILLS, TESTED_STATS
from companion.model.fighter import Fighter
from companion.rulebook.effects import as_name
from companion.text import keyword, stat_title

LONG_NAMES = {"ballistic-skill": "bs", "weapon-skill": "ws"}
# The first release tested only these. A script tests them for free, and can still cut their names as short.
FIRST_TESTED = ("agility", "bs", "ws", "initiative", "strength", "toughness", "willpower")


def skill_dice(rules: Rules, fighter: Fighter, stat: str) -> tuple[int, Modifier]:
    """The dice for a stat, and where they come from."""
    stats = rules.stats(fighter)
    if stats.pool and stat in SKILLS:
        dice = getattr(stats, stat)
        return dice or stats.pool, Modifier(
            0, f"{stat_title(stat)} pool {dice}" if dice else f"default pool {stats.pool}"
        )
    parts = {name: getattr(stats, name) for name in (SKILLS.get(stat), stat) if name}
    return sum(parts.values()), Modifier(0, " + ".join(f"{stat_title(name)} {n}" for name, n in parts.items()))


def rating(rules: Rules, fighter: Fighter, stat: str) -> int:
    """A skill without its attribute, even where a threat's are printed together."""
    dice, _ = skill_dice(rules, fighter, stat)
    return max(0, dice - int(getattr(rules.stats(fighter), SKILLS[stat]))) if stat in SKILLS else dice


def wounded(rules: Rules, fighter: Fighter) -> list[Modifier]:
    return modifier(rules.numbers.wounded_dn if fighter.damage else 0, "wounded", "DN", "wounded")


class Skill(OneOf):
    """An attribute or a skill, read as its stat. The screen lists each with the fighter's dice."""

    def __init__(self, stats: tuple[str, ...] = TESTED_STATS) -> None:
        super().__init__(lambda _: map(keyword, stats), "skill")
        self._stats = stats

    def read(self, raw: str, scope: Scope) -> str:
        word = keyword(unquote(raw))
        first = [stat for stat in FIRST_TESTED if stat.startswith(word) and stat in self._stats]
        if word and len(first) == 1:
            return first[0]
        return as_name(super().read(LONG_NAMES.get(word, raw), scope))

    def choices(self, scope: Scope) -> list[Choice]:
        fighter: Fighter | None = scope.values.get("fighter")
        if fighter is None:
            return super().choices(scope)
        dice = {stat: skill_dice(scope.table.rules, fighter, stat)[0] for stat in self._stats}
        return [Choice(keyword(stat), f"{stat_title(stat)}, {dice_count(dice[stat])}") for stat in dice]
