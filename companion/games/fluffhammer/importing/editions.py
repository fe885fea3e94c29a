"""Tells the editions that we can convert from the others."""

import re

from companion.engine.army_list import ArmyList, StatLine
from companion.games.fluffhammer.importing.stat_lines import cells, is_model, is_vehicle, is_weapon
from companion.text import fold, shorten

FIRST_EDITION, LAST_EDITION = 3, 7
_OUR_SYSTEM = re.compile(r"[34]0[,. ]?000|[34]0k|horus heresy|fluffhammer")
_EDITION = re.compile(r"\b([0-9]{1,2})(?:st|nd|rd|th|e)\b")


def refusal(army: ArmyList) -> str | None:
    """A system's name often leaves its edition out, so the profiles have a say too."""
    lines = [line for top in army.selections for selection in top.walk() for line in selection.lines]
    models = [cells(line) for line in lines if is_model(line)]
    # One oddly written profile doesn't make another edition.
    later = [_is_later(line) for line in lines if is_model(line) or is_weapon(line) or _is_later(line)]
    edition = _EDITION.search(fold(army.system))
    named = _OUR_SYSTEM.search(fold(army.system))
    looks_right = any(map(is_weapon, lines)) and models and not any("m" in model for model in models)
    if not (named or looks_right):
        reason = "is another game"
    elif later and 2 * sum(later) >= len(later):
        reason = "has the profiles of a later edition"
    elif edition and "heresy" not in fold(army.system) and not FIRST_EDITION <= int(edition[1]) <= LAST_EDITION:
        reason = "is another edition"
    elif not models:
        reason = "has no profile with WS, BS, T and W, or with a vehicle's armour"
    else:
        return None
    return (
        f'This roster is for "{shorten(army.system) or "an unnamed game"}", and {reason}. '
        "Fluffhammer converts Warhammer 40,000 up to 7th edition, and the first two editions of the Horus Heresy."
    )


def _is_later(line: StatLine) -> bool:
    """From 8th edition on, skills are rolls to reach, Initiative is gone, and weapons have Damage.

    The third Horus Heresy keeps the old skills, and adds Cool and Willpower.
    """
    values = cells(line)
    if values.keys() >= {"cl", "wp"}:
        return True
    if is_model(line) and not is_vehicle(line):
        return "i" not in values or any(re.fullmatch(r"[2-6]\+", values.get(skill, "")) for skill in ("ws", "bs"))
    return values.keys() >= {"m", "t", "oc"} or ("ap" in values and bool(values.keys() & {"d", "damage"}))
