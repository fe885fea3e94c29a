"""A test that isn't an attack: its pool and DN with their reasons, its odds, and its roll."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from companion.asks import Procedure
from companion.engine.modifier import Modifier
from companion.engine.table import Table
from companion.games.wrath_and_glory import dying, glory
from companion.games.wrath_and_glory.icon_odds import icon_odds
from companion.games.wrath_and_glory.icons import (
    IconDice,
    IconRoll,
    dice_count,
    for_showing,
    modifier,
    rerolled_faces,
    roll_icons,
)
from companion.games.wrath_and_glory.schema import Rules
from companion.games.wrath_and_glory.skills import rating, skill_dice, wounded
from companion.games.wrath_and_glory.spending import Roller, can_shift_for_glory, shift, shiftable
from companion.model.fighter import Fighter
from companion.model.log import Entry
from companion.text import count_of, percent, possessive


@dataclass(eq=False, repr=False)
class IconTest:
    """What was declared."""

    fighter: Fighter
    stat: str
    dn: int = 0
    bonus: int = 0
    glory: int = 0  # spent on dice
    reroll: bool = False
    shift_glory: bool | None = None  # None where the screen is still to ask
    shifts_buy: str = ""
    helper: Fighter | None = None
    more_wrath_dice: int = 0
    more_dn: list[Modifier] = field(default_factory=list)
    opponent: "IconTest | None" = None


class TestPlan(NamedTuple):
    pool: IconDice
    dn: int
    reasons: list[Modifier]
    opposed_by: "TestPlan | None" = None

    @property
    def goal(self) -> str:
        return f"against {dice_count(self.opposed_by.pool.size)}" if self.opposed_by else f"DN {self.dn}"

    @property
    def needs(self) -> str:
        return f"{dice_count(self.pool.size)}, {self.goal}"

    @property
    def why(self) -> str:
        return ", ".join(map(str, self.reasons))

    def chance(self, reroll: bool = False) -> Fraction:
        icons = icon_odds(self.pool.with_failures_rerolled() if reroll else self.pool)
        if self.opposed_by:
            return icons.combine(icon_odds(self.opposed_by.pool), lambda own, theirs: own >= theirs).chance(bool)
        return icons.chance(lambda own: own >= self.dn)


class TakenTest(NamedTuple):
    passed: bool
    rolled: IconRoll
    dn: int  # in an opposed test, the opponent's Icons
    shifts: int  # those that went on `IconTest.shifts_buy`


def plan_test(table: Table[Rules], test: IconTest) -> TestPlan:
    """In an opposed test, each one's DN penalty is dice for the other."""
    if test.opponent is None:
        return _plan_alone(table, test, test.dn, [])
    other = test.opponent

    def penalty_of(each: IconTest) -> list[Modifier]:
        amount = _plan_alone(table, each, 0, []).dn
        return modifier(amount, f"for {possessive(each.fighter.name)} DN penalty", "dice")

    theirs = _plan_alone(table, other, 0, penalty_of(test))
    theirs = theirs._replace(pool=theirs.pool._replace(wrath_dice=0))
    return _plan_alone(table, test, 0, penalty_of(other))._replace(opposed_by=theirs)


def _plan_alone(table: Table[Rules], test: IconTest, dn: int, more_dice: list[Modifier]) -> TestPlan:
    rules, fighter = table.rules, test.fighter
    effects, scores = table.test_effects(fighter, test.stat), tuple(rules.numbers.icons)
    dice, source = skill_dice(rules, fighter, test.stat)
    own = [
        *modifier(test.bonus, "bonus", "dice"),
        *modifier(test.glory * rules.settings.glory_dice, "for Glory", "dice"),
        *modifier(test.more_wrath_dice, "of Wrath", "dice"),
        *more_dice,
    ]
    if test.helper:
        own += modifier(rating(rules, test.helper, test.stat), f"from {test.helper.name}", "dice")
    size = max(1, effects.number("test", dice, own))
    dn = max(0, effects.number("dn", dn, [*wounded(rules, fighter), *test.more_dn]))
    wrath_dice = min(size, dying.wrath_dice(fighter) + test.more_wrath_dice)
    pool = IconDice(size, scores, rerolled_faces(effects, "test", scores), wrath_dice)
    return TestPlan(pool, dn, for_showing([source, *effects.shown]))


def odds_in_words(table: Table[Rules], test: IconTest, planned: TestPlan) -> str:
    words = percent(planned.chance(test.reroll))
    if glory.points_left(table, test.fighter) and not test.reroll:
        return f"{words}, or {percent(planned.chance(True))} with a re-roll"
    return words


def take_test(table: Table[Rules], test: IconTest) -> Procedure[TakenTest]:
    fighter = test.fighter
    table.forbid(
        glory.glory_shortage(table, fighter, test.glory),
        glory.point_shortage(table, fighter, "A re-roll") if test.reroll else None,
    )
    planned = plan_test(table, test)
    table.log.modifier(f"{planned.needs} ({planned.why}): {odds_in_words(table, test, planned)}")
    glory.pay_glory(table, test.glory, "dice")
    roller = Roller(table, fighter, "test", planned.goal)
    rolled = yield from roller.roll(planned.pool, test.reroll)
    dn = planned.dn
    if test.opponent and planned.opposed_by:
        opponent = test.opponent.fighter
        theirs = yield from roll_icons(table.log, planned.opposed_by.pool, "to oppose", opponent)
        table.log.dice(f"{opponent.name} ({planned.opposed_by.why})", theirs.dice(), count_of(theirs.icons, "Icon"))
        dn, roller.goal = theirs.icons, f"{count_of(theirs.icons, 'Icon')} to match"
    rolled = yield from roller.improve(rolled, dn)
    yield from roller.finish(rolled)
    shifts = 0
    if rolled.icons >= dn and (test.shifts_buy or test.shift_glory or can_shift_for_glory(table, fighter)):
        spare = yield from shiftable(rolled, dn)
        shifts, _ = yield from shift(table, fighter, spare, test.shifts_buy, test.shift_glory)
    return TakenTest(rolled.icons >= dn, rolled, dn, shifts)


def announce(heading: Entry, taken: TakenTest, outcome: str = "", complication: str = "") -> dict[str, object]:
    """Puts the outcome in the log's title, and returns the command's result."""
    heading.outcome = outcome or ("passed" if taken.passed else "failed")
    heading.tone = "hit" if taken.passed else "miss"
    if taken.rolled.complicated:
        heading.outcome += f", with {complication or 'a Complication for the GM to judge'}"
    return {"passed": taken.passed, "icons": taken.rolled.icons}
