"""The one reader of numbers as people type them: `7.5`, `7,5`, `7 1/2`, `7½`, `−1`, `14yd`."""

import re
import unicodedata
from typing import NamedTuple

# Each unit by the name that messages use, with its spellings.
UNITS = {
    "inches": ('"', "''", "”", "“", "″", "in", "ins", "inch", "inches"),
    "yards": ("yd", "yds", "yard", "yards"),
    "metres": ("m", "metre", "metres", "meter", "meters"),
    "centimetres": ("cm",),
    "feet": ("'", "’", "′", "ft", "feet"),
}
# These stand for one step on the table in one game or another, so files and scripts may use any of them.
TABLE_UNITS = ("inches", "yards", "metres")
FRACTION = "(?:[1-9][/⁄][2348]|[¼½¾⅓⅔⅛⅜⅝⅞])"

_UNIT_NAMES = {spelling: name for name, spellings in UNITS.items() for spelling in spellings}
_SIGNS = str.maketrans("−–—‐‑‒﹣－＋．，／０１２３４５６７８９", "--------+.,/0123456789")
# Compiled on first use, to keep start-up short.
_NUMBER = rf"""(?x)(?P<sign>[-+]?)\ ?
    (?: (?:(?P<whole>[0-9]{{1,9}})(?:\ |(?![0-9])))? (?P<fraction>{FRACTION})
      | (?P<decimal>[0-9]{{1,9}}(?:[.,][0-9]{{0,6}})?|[.,][0-9]{{1,6}}) )
    \ ?(?P<unit>.*)"""
_MAYBE_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3}|\.000)")


class Quantity(NamedTuple):
    amount: float
    unit: str  # a key of UNITS, or "" where none was typed


def plain_signs(text: str) -> str:
    """Dashes, and an input method's wide signs and digits, as their plain keys."""
    return text.translate(_SIGNS)


def unit_name(spelling: str) -> str:
    """`yd` is `yards`. Empty where it is no unit."""
    return _UNIT_NAMES.get(spelling.lower(), "")


def read_quantity(text: str, own_unit: str = "") -> Quantity | None:
    """None unless all of the text is one number. `own_unit`, which a ruleset may invent, counts as no unit."""
    found = re.fullmatch(_NUMBER, " ".join(plain_signs(text).lower().split()))
    if not found:
        return None
    unit = unit_name(found["unit"])
    if found["unit"] == own_unit.lower() or (unit and unit == unit_name(own_unit)):
        unit = ""
    elif found["unit"] and not unit:
        return None
    if found["fraction"]:
        part = _fraction(found["fraction"])
        if part >= 1:
            return None
        amount = round(int(found["whole"] or 0) + part, 6)
    elif _MAYBE_THOUSANDS.fullmatch(found["decimal"]):
        return None
    else:
        amount = float(found["decimal"].replace(",", "."))
    return Quantity(-amount if found["sign"] == "-" and amount else amount, unit)


def _fraction(text: str) -> float:
    return unicodedata.numeric(text) if len(text) == 1 else int(text[0]) / int(text[2])


def wrong_unit(found: Quantity, own_unit: str) -> str:
    """Why the number can't be taken as it is; empty where it can."""
    if not (found.unit and own_unit):
        return ""
    return f"This game measures in {unit_name(own_unit) or own_unit}, not {found.unit}."


def plain_number(amount: float) -> str:
    return f"{amount:.6f}".rstrip("0").rstrip(".")
