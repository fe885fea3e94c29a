"""How to write what other dice rollers, or a slip of the finger, spell differently.

A hint gives the whole expression again, so that it can be typed as it stands.
"""

import re
from typing import NamedTuple

from companion.dice.terms import DiceGroup

_COMMON_DICE = ("100", "20", "12", "10", "8", "6", "4", "3")


class Place(NamedTuple):
    """A group, with the text before it and the text after it."""

    before: str
    group: DiceGroup
    after: str

    def past(self, found: re.Match[str]) -> "Place":
        return self._replace(after=self.after[found.end() :])

    def holding(self, group: DiceGroup) -> str:
        """The expression with this group in the place."""
        if group.target is not None and (self.before or self.after):
            return f"{self.before}({group}){self.after}"
        return f"{self.before}{group}{self.after}"


def either(*readings: str) -> str:
    """Joins the readings that aren't empty."""
    offered = ", or ".join(filter(None, readings))
    return f"write {offered}" if offered else ""


def as_count(place: Place, target: int) -> str:
    """Empty where no die can show the target."""
    if not 1 <= target <= place.group.sides:
        return ""
    return f"{place.holding(place.group._replace(target=target))} to count dice at {target} or more"


def as_total(place: Place, target: int) -> str:
    """Empty where something follows, since a total's target ends the expression."""
    if place.after:
        return ""
    return f"{place.holding(added_up(place.group))}>={target} for a total of {target} or more"


def added_up(group: DiceGroup) -> DiceGroup:
    """The same dice for their total, in which no single die fails."""
    return group._replace(target=None, reroll="" if group.reroll == "rf" else group.reroll)


def lost_space(place: Place) -> str:
    """`10d64+` most likely lost the space of `10d6 4+`, and `2d67+` meant a total."""
    digits = str(place.group.sides)
    for sides in _COMMON_DICE:
        target = digits.removeprefix(sides)
        if digits.startswith(sides) and target and 0 < int(target) <= int(sides) * place.group.size:
            meant = place._replace(group=place.group._replace(sides=int(sides)))
            return either(as_count(meant, int(target)) or as_total(meant, int(target)))
    return ""


def after_group(place: Place) -> str:
    """The hint for text that follows a group and can't be read; empty if there is none."""
    group, after = place.group, place.after
    if found := re.match(r"r[a-z]{0,6} ?[<=]{0,2}([0-9]{0,7})", after):
        return _rerolling(place.past(found), found[1])
    if group.target is not None:
        return ""
    if found := re.match(r"k ?([0-9]{0,4})(?![0-9hl])", after):
        highest, lowest = _keeping(place.past(found), int(found[1] or 1))
        return f"write {highest} to keep the highest, or {lowest} the lowest"
    if (found := re.match(r"d[hl]?([0-9]{1,4})", after)) and 0 < int(found[1]) < group.size:
        highest, lowest = _keeping(place.past(found), group.size - int(found[1]))
        return f"write {highest} to drop the lowest, or {lowest} the highest; between two rolls put a +"
    if not re.fullmatch(r"[0-9]+ ?-", after) and (found := re.match(r"([0-9]{1,7})(?! ?[0-9d])", after)):
        number, rest = int(found[1]), place.past(found)
        adding = f"{place.before}{group}+{after} to add"
        return either(adding, as_count(rest, number), as_total(rest, number))
    return ""


def _keeping(place: Place, number: int) -> tuple[str, str]:
    start = f"{place.before}{place.group._replace(keep=None, explodes=False)}"
    return f"{start}kh{number}{place.after}", f"{start}kl{number}{place.after}"


def _rerolling(place: Place, digits: str) -> str:
    group = place.group._replace(explodes=False)
    if len(digits) > 1 and digits[0] == "1" and place.after.startswith("+"):  # 10d6r14+
        group, place = group._replace(target=int(digits[1:])), place._replace(after=place.after[1:])
    elif found := re.match(r" ([0-9]{1,7}) ?\+(?! ?[0-9d(])", place.after):
        group, place = group._replace(target=int(found[1])), place.past(found)
    ones = f"{place.holding(group._replace(reroll='r1'))} to re-roll 1s once"
    if group.target is None:
        return either(ones)
    return either(ones, f"{place.holding(group._replace(reroll='rf'))} to re-roll failures once")


def after_total(total: str, after: str, alone: DiceGroup | None) -> str:
    """The hint for a target that isn't written with >= or <=. `alone` is the group, if that is all of the total."""
    found = re.fullmatch(r"(>=|<=|>|<|==?|vs\.?|) ?(-?[0-9]{1,7}) ?([+-]?)", after)
    if not found or not (found[1] or found[3]):
        return ""
    sign, number = found[1] or {"+": ">=", "-": "<="}[found[3]], int(found[2])
    at_least, at_most = number, number
    if sign == ">":
        at_least += 1
    if sign == "<":
        at_most -= 1
    high = f"{total}>={at_least} for a total of {at_least} or more"
    low = f"{total}<={at_most} for a total of {at_most} or less"
    if sign.startswith("<"):
        return either(low)
    count = as_count(Place("", alone, ""), at_least) if alone and alone.target is None else ""
    return either(count, high) if sign.startswith(">") else either(high, low)
