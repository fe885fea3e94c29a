"""The dice of an attribute or a skill."""

from companion.engine.modifier import Modifier
from companion.games.wrath_and_glory.icons import modifier
from companion.games.wrath_and_glory.schema import Rules
from companion.model.fighter import Fighter
from companion.text import stat_title

# A skill is rolled together with its attribute.
ATTRIBUTE_OF = {"bs": "agility", "ws": "initiative"}


def skill_dice(rules: Rules, fighter: Fighter, stat: str) -> tuple[int, Modifier]:
    """The dice for a stat, and where they come from."""
    stats = rules.stats(fighter)
    parts = {name: getattr(stats, name) for name in (ATTRIBUTE_OF.get(stat), stat) if name}
    return sum(parts.values()), Modifier(0, " + ".join(f"{stat_title(name)} {n}" for name, n in parts.items()))


def wounded(rules: Rules, fighter: Fighter) -> list[Modifier]:
    return modifier(rules.numbers.wounded_dn if fighter.damage else 0, "wounded", "DN", "wounded")
