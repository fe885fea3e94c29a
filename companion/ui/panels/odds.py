"""An attack's plan and odds as lines, for the shot panel and the command bar."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from companion.commands.attacks import Forecast
from companion.dice.distribution import Distribution
from companion.engine.attack import Odds, Plan
from companion.text import in_brackets, percent
from companion.ui.kit.line import Click, Line, fit, flow, paragraph

HEIGHTS = " ▁▂▃▄▅▆▇"  # no full block, which would run into the row above


class OddsRow(NamedTuple):
    label: str
    odds: Odds | None  # None where they can't be worked out
    chosen: bool = True
    legal: bool = True
    click: Click | None = None
    too_large: bool = False


def odds_row(label: str, shot: Forecast) -> OddsRow:
    return OddsRow(label, shot.quick_odds, too_large=shot.quick_odds is None)


def crib_lines(plan: Plan, width: int, ink: str) -> list[Line]:
    """All that the dice need. Each weapon's part stays whole, unless that takes a line more."""
    crib = plan.chain or plan.needs
    by_part = flow((Line(part, ink) for part in re.split(r"(?<=[;.]) ", crib)), width, gap=1)
    return min(by_part, paragraph(crib, width, ink), key=len)


def plan_lines(plan: Plan, width: int) -> list[Line]:
    """The crib, and the reason for each modifier."""
    crib, reasons = plan.chain or plan.needs, ", ".join(map(str, plan.modifiers))
    if len(crib) + len(reasons) + 2 <= width:
        return [Line(crib, "bold").add(f"  {reasons}", "dim")]
    apart = [*crib_lines(plan, width, "bold"), *paragraph(reasons, width, "dim")]
    run_on = Line(crib, "bold").add(in_brackets(reasons), "dim").wrapped(width)
    return min(apart, run_on, key=len)


def histogram(damage: Distribution[int], most: int, width: int) -> str:
    """From no damage on the left up to `most`, which takes in all that is above it."""
    bins = [0] * min(width, most + 1)
    for dealt, weight in damage.weights.items():
        place = dealt if most < width else 0 if dealt <= 0 else 1 + (dealt - 1) * (width - 1) // most
        bins[max(0, min(place, len(bins) - 1))] += weight
    tallest = max(bins)
    return "".join(HEIGHTS[-(-weight * (len(HEIGHTS) - 1) // tallest)] for weight in bins)


def _likely_most(damage: Distribution[int]) -> int:
    """The damage that is passed less than one time in a hundred."""
    above = 0
    for dealt in sorted(damage.weights, reverse=True):
        above += damage.weights[dealt]
        if above * 100 >= damage.total:
            return dealt
    return 0


def odds_table(rows: Sequence[OddsRow], corner: Line, width: int) -> list[Line]:
    known = [row.odds for row in rows if row.odds]
    dry = any(odds.empty for odds in known)
    labels = max(corner.width, min(width // 4 + 1, max(len(row.label) for row in rows) + 1))
    titles = ["hit", "harm", "out", *(["dry"] if dry else []), "mean"]
    cell = 7 if width > 60 else 5
    room = min(24, width - labels - cell * len(titles) - 1)
    most = max([1, *(_likely_most(odds.damage) for odds in known)])
    scale = f" damage 0-{most}" if room >= 12 else f" dmg 0-{most}" if room >= 8 else " dmg" if room >= 4 else ""
    if not known:
        scale = ""
    lines = [corner.pad_to(labels).add("".join(fit(title, cell, right=True) for title in titles) + scale, "dim")]
    for row in rows:
        ink = "dim" if not row.legal else "bold" if row.chosen else ""
        marker = "▶" if row.chosen and len(rows) > 1 else " " if row.legal else "✗"
        line = Line(marker, "key" if row.chosen else "dim", row.click).add(fit(row.label, labels - 1), ink)
        if odds := row.odds:
            chances = map(percent, [odds.hit, odds.harm, odds.out, *([odds.empty] if dry else [])])
            mean = float(odds.damage.mean())
            line.add(
                "".join(
                    fit(text, cell, right=True) for text in (*chances, f"{mean:.1f}" if mean < 99 else f"{mean:.0f}")
                ),
                ink,
            )
            line.add(" " + histogram(odds.damage, most, room) if scale else "", "key" if row.legal else "dim")
        elif row.too_large:
            line.add(" too many dice for odds", "dim")
        lines.append(line.on("cursor" if row.chosen and len(rows) > 1 else ""))
    return lines
