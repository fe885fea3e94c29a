"""What a d6 needs, read from the game's tables."""

from companion.asks import Procedure
from companion.dice.pool import Pool, Wording, roll_check
from companion.engine.modifier import Modifier
from companion.engine.table import Table
from companion.games.fluffhammer.schema import SIDES, Rules
from companion.model.fighter import Fighter
from companion.text import stat_title


def d6(needs: int | None, why: str = "", second_chance: int | None = None) -> Pool:
    """No bonus lets a natural 1 succeed."""
    return Pool(SIDES, needs, never=frozenset({1}), second_chance=second_chance, why=why)


def top_rating(rules: Rules) -> int:
    return len(rules.ratings)


def rated(rules: Rules, rating: int, why: str = "") -> Pool:
    """The roll for a BS, or for armour less Pen. At 0 or less there is none."""
    if rating <= 0:
        return d6(None, why)
    row = rules.ratings[str(min(rating, top_rating(rules)))]
    return d6(row.needs, why, row.reroll)


def to_wound(rules: Rules, strength: int, toughness: int) -> Pool:
    needs = rules.to_wound.get(str(min(strength - toughness, max(map(int, rules.to_wound)))))
    return d6(needs, f"S{strength} vs T{toughness}")


def stat_test(table: Table[Rules], fighter: Fighter, stat: str, modifier: int) -> Procedure[bool]:
    """Leadership is 2d6 at or under the stat. Any other is one d6, on which a 6 always fails."""
    score: int = getattr(table.rules.stats(fighter), stat)
    if stat == "ld":
        base, purpose = Pool(SIDES, score, under=True, added=2), "Leadership test"
    else:
        base, purpose = Pool(SIDES, score, under=True, never=frozenset({SIDES})), "characteristic test"
    pool = table.test_pool(fighter, base, [Modifier(modifier, "from the players")], stat)
    return (yield from roll_check(table.log, pool, Wording(purpose, label=f"{stat_title(stat)} test,"), fighter))
