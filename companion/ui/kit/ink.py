"""The few named styles that lines are drawn in, made from the current theme."""

import math
from collections.abc import Mapping
from functools import reduce

from rich.style import Style
from textual.color import Color

SIDE_COLOURS = ("#e5604d", "#4a9df0", "#56b366", "#d9a521", "#b77be0", "#35b8b0")
LEAST_CONTRAST = 4.5


def side_ink(sides: list[str], side: str) -> str:
    return f"side{sides.index(side) % len(SIDE_COLOURS)}" if side in sides else "plain"


def contrast(one: Color, other: Color) -> float:
    """The ratio of the web's accessibility guidelines, from 1 to 21."""

    def luminance(colour: Color) -> float:
        red, green, blue = (math.pow(part, 2.2) for part in colour.normalized)
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue

    darker, lighter = sorted(map(luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _readable(colour: Color, background: Color) -> Color:
    """Darker or lighter, as far as it takes to be read."""
    extreme = Color(0, 0, 0) if background.brightness > 0.5 else Color(255, 255, 255)
    blends = (colour.blend(extreme, step / 20) for step in range(20))
    return next((blend for blend in blends if contrast(blend, background) >= LEAST_CONTRAST), extreme)


class Inks:
    """`good` colours the text; `on-good` makes a solid block of it."""

    def __init__(self, variables: Mapping[str, str], dark: bool) -> None:
        def solid(name: str, fallback: str) -> Color:
            colour = Color.parse(variables[name])
            return colour if colour.ansi is None and colour.a == 1 else Color.parse(fallback)

        background = solid("background", "#121212" if dark else "#f0f0f0")
        foreground = solid("foreground", "#e0e0e0" if dark else "#1e1e1e")
        colours = {
            "good": solid("success", "#4ebf71"),
            "bad": solid("error", "#d04860"),
            "warn": solid("warning", "#ffa62b"),
            "key": solid("primary", "#2f8fe0"),
            "plain": background.blend(foreground, 0.7),
        } | {f"side{place}": Color.parse(colour) for place, colour in enumerate(SIDE_COLOURS)}
        self._styles = {
            "": Style(color=foreground.rich_color, bgcolor=background.rich_color),
            "bold": Style(bold=True),
            "dim": Style(color=background.blend(foreground, 0.62 if dark else 0.72).rich_color),
            "caret": Style(reverse=True),
            "field": Style(underline=True, bold=True),
            "cursor": Style(bgcolor=background.blend(colours["key"], 0.28 if dark else 0.16).rich_color),
            "band": Style(bgcolor=background.blend(foreground, 0.1).rich_color),
        }
        for name, colour in colours.items():
            readable = _readable(colour.blend(foreground, 0.25) if dark else colour, background)
            self._styles[name] = Style(color=readable.rich_color, bold=name == "key")
            lettering = "#101010" if colour.brightness > 0.47 else "#ffffff"
            self._styles[f"on-{name}"] = Style(color=lettering, bgcolor=colour.rich_color, bold=True)
        self._mixed: dict[str, Style] = {}

    def __getitem__(self, names: str) -> Style:
        if names not in self._mixed:
            self._mixed[names] = reduce(Style.__add__, (self._styles[name] for name in ("", *names.split())))
        return self._mixed[names]
