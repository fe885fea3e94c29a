"""What a test's roller can do about its dice: re-roll, buy more, and Shift. Attacks and other tests share it."""

from dataclasses import dataclass
from fractions import Fraction
from string import digits
from typing import NamedTuple

from companion.asks import Number, Procedure, pick_by_key
from companion.engine.table import Table
from companion.games.wrath_and_glory import dying, glory
from companion.games.wrath_and_glory.icon_odds import icon_odds
from companion.games.wrath_and_glory.icons import (
    COMPLICATION_FACE,
    IconDice,
    IconRoll,
    blanks,
    dice_count,
    roll_again,
    roll_icons,
    roll_more,
    spare_sixes,
)
from companion.games.wrath_and_glory.schema import Rules
from companion.model.fighter import Fighter
from companion.text import count_of, percent


@dataclass(eq=False, repr=False)
class Roller:
    """One test, from its first roll until its dice are final."""

    table: Table[Rules]
    fighter: Fighter
    purpose: str  # "to hit" or "test"
    goal: str  # for the prompt: "DN 3"
    rerolled: bool = False  # a point buys one re-roll a test

    def roll(self, pool: IconDice, reroll: bool) -> Procedure[IconRoll]:
        """With the re-roll that was declared beforehand, if there is anything to roll again."""
        rolled = yield from roll_icons(self.table.log, pool, self.purpose, self.fighter, self.goal)
        return (yield from self._reroll(rolled)) if reroll else rolled

    def improve(self, rolled: IconRoll, needed: int) -> Procedure[IconRoll]:
        """On screen, offers whatever can be paid for and could still reach this many Icons."""
        while self.table.attended and rolled.icons < needed and (offers := self._offers(rolled, needed)):
            prompt = f"{self.fighter.does('has')} {count_of(rolled.icons, 'Icon')} of the {needed} needed."
            key = yield from pick_by_key(prompt, {"enter": "let it stand", **offers})
            if key == "enter":
                break
            rolled = yield from (self._buy_dice(rolled) if key == "g" else self._reroll(rolled))
        return rolled

    def finish(self, rolled: IconRoll) -> Procedure[None]:
        """Logs the dice as they lie, and does what the Wrath dice do to the roller."""
        table, fighter = self.table, self.fighter
        table.log.dice(self.purpose.capitalize(), rolled.dice(), count_of(rolled.icons, "Icon"))
        yield from follow_wrath_dice(table, fighter, rolled.glorious, rolled.complicated)

    def _offers(self, rolled: IconRoll, needed: int) -> dict[str, str]:
        table, fighter, offers = self.table, self.fighter, {}
        short, scores = needed - rolled.icons, rolled.pool.scores

        def chance(dice: int) -> Fraction:
            return icon_odds(IconDice(dice, scores)).chance(lambda icons: icons >= short)

        points = glory.points_left(table, fighter) if table.state.sessions or not glory.is_threat(fighter) else 0
        failures = len(rolled.showing(blanks(scores)))
        fewest, most = rolled.guessed_sixes()
        if points and not self.rerolled and chance(failures + most - fewest):
            name, odds = glory.point_name(fighter), percent(chance(failures))
            dice = f"{dice_count(failures)}, {odds}" if fewest == most else f"{odds} or better"
            offers[name[0].lower()] = f"{name} re-roll: {dice} ({points} left)"
        each, held = table.rules.settings.glory_dice, glory.glory_for(table, fighter)
        if chance(each * held):
            offers["g"] = f"Glory: +{dice_count(each)}, {percent(chance(each))} ({held} left)"
        return offers

    def _reroll(self, rolled: IconRoll) -> Procedure[IconRoll]:
        self.rerolled = True
        rolled = yield from _with_sixes_known(rolled)
        places = rolled.showing(blanks(rolled.pool.scores))
        if not places:
            self.table.log.note(f"Nothing to roll again, so no {glory.point_name(self.fighter)} is spent")
            return rolled
        rolled = yield from roll_again(self.table.log, rolled, places, self.purpose, self.fighter, self.goal)
        glory.pay_point(self.table, self.fighter, "a re-roll")
        return rolled

    def _buy_dice(self, rolled: IconRoll) -> Procedure[IconRoll]:
        dice = self.table.rules.settings.glory_dice
        glory.pay_glory(self.table, 1, f"+{dice_count(dice)}")
        return roll_more(rolled, dice, "for Glory", self.fighter)


def follow_wrath_dice(table: Table[Rules], fighter: Fighter, six: bool, one: bool) -> Procedure[None]:
    if six:
        glory.earn(table, fighter, "6 on the Wrath die")
    if one and fighter.fights_on:
        yield from dying.traumatic_injury(table, fighter, "1 on a Wrath die")


def _with_sixes_known(rolled: IconRoll) -> Procedure[IconRoll]:
    """Where only a total was typed, and it could have come about in several ways."""
    fewest, most = rolled.guessed_sixes()
    if fewest == most:
        return rolled.with_sixes(fewest)
    prompt = "How many 6s are there, Wrath dice aside?"
    known = rolled.sixes - fewest - rolled.wrath_faces.count(len(rolled.pool.scores))
    sixes: float = yield Number(prompt, fewest + known, most + known, fewest + known, fewest + known, most=most + known)
    return rolled.with_sixes(int(sixes) - known)


def shiftable(rolled: IconRoll, dn: int) -> Procedure[int]:
    """The 6s that a success can do without. The players are asked for their 6s only if that could change it."""
    spare, scores = rolled.icons - dn, rolled.pool.scores
    fewest, most = rolled.guessed_sixes()
    if spare_sixes(rolled.sixes, spare, scores) != spare_sixes(rolled.sixes + most - fewest, spare, scores):
        rolled = yield from _with_sixes_known(rolled)
    return max(0, spare_sixes(rolled.sixes, spare, scores))


def can_shift_for_glory(table: Table[Rules], fighter: Fighter) -> bool:
    return table.rules.whole_combat and not glory.is_threat(fighter) and glory.has_room(table, glory.GLORY)


class Shifted(NamedTuple):
    for_use: int
    for_glory: bool


def shift(table: Table[Rules], fighter: Fighter, spare: int, use: str, for_glory: bool | None) -> Procedure[Shifted]:
    """Spends spare 6s: one on Glory if wanted, and the rest on `use`.

    The screen asks where `for_glory` is None and there is room for Glory, and then a digit Shifts fewer.
    """
    if spare and for_glory is None and can_shift_for_glory(table, fighter):
        key = yield from pick_by_key(f"{fighter.does('has')} {count_of(spare, 'spare 6')}.", _shift_keys(spare, use))
        if key.isdigit():
            return Shifted(int(key), False)
        for_glory = key == "g"
    if spare and for_glory:
        glory.earn(table, fighter, "a Shifted 6")
        return Shifted(spare - 1, True)
    return Shifted(spare, False)


def _shift_keys(spare: int, use: str) -> dict[str, str]:
    if not use:
        return {"enter": "no Glory", "g": "Glory: Shift one for it"}
    rest = f", and {spare - 1} for {use}" if spare > 1 else ""
    fewer = dict.fromkeys(digits[1:spare], "")
    none = "Shift none, or type how many" if fewer else "Shift none"
    return {"enter": f"Shift {spare} for {use}", "g": f"Glory: Shift one for it{rest}", "0": none, **fewer}


def perils(table: Table[Rules], rolled: IconRoll) -> int | None:
    """What is added to the roll for Perils of the Warp; None where they aren't due."""
    ones = rolled.wrath_faces.count(COMPLICATION_FACE)
    return table.rules.numbers.perils_step * (ones - 1) if ones else None


def note_denial(table: Table[Rules], dn: int, shifts: int) -> None:
    table.log.note(f"Potency {shifts}. To Deny the Witch is DN {dn + table.rules.numbers.deny_dn + shifts}")


def perils_in_words(bonus: int) -> str:
    return f"Perils of the Warp{f' at +{bonus}' if bonus else ''}"
