"""The special rules that the game applies, and the ways in which lists spell them."""

import re

from companion.rulebook.values import Trait
from companion.text import fold, keyword

_OF_WEAPONS = {
    "Twin-linked": r"twin[ -]?linked",
    "Master-crafted": r"master[ -]?crafted",
    "Shred": r"shred",
    "Rending": r"rending",
    "Fleshbane": r"flesh[ -]?bane",
    "Sniper": r"sniper",
    "Poisoned": r"poison(?:ed)?",
    "Gauss": r"gauss",
    "Melta": r"melta|armou?r[ -]?bane ?\(melta\)",
    "Armourbane": r"armou?r[ -]?bane(?: ?\((?:melee|ranged)\))?",
    "Ignores Cover": r"ignores?[ -]cover(?: saves?)?",
    "Instant Death": r"instant[ -]death",
    "Gets Hot": r"get'?s[ -]hot",
    "One use": r"(?:one|single)[ -](?:use|shot)(?: only)?|once per (?:game|battle)",
}
UNIT_RULES = {
    "Feel No Pain": r"feel[ -]no[ -]pain|fnp",
    "Eternal Warrior": r"eternal[ -]warrior",
    "Stealth": r"stealth",
    "Shrouded": r"shrouded",
}
# A Meltagun or a Sniper rifle has its rule in its type, but these two may stand in a name alone.
_IN_NAMES = ("Twin-linked", "Master-crafted")
_RATING = r"(?: weapons?)? ?(?:\(? ?(?:([2-6]) ?\+?|x) ?\)?)?[!*.]*"
_POISON_IF_UNRATED = 4


def weapon_rule(text: str) -> Trait | None:
    return _rule(text, _OF_WEAPONS)


def unit_rule(text: str) -> Trait | None:
    """None too for one with a condition in its name, such as `Stealth (Ruins)`."""
    return _rule(text, UNIT_RULES)


def rules_in_name(name: str) -> list[Trait]:
    return [Trait.parse(rule) for rule in _IN_NAMES if re.search(_OF_WEAPONS[rule], fold(name))]


def is_applied(trait: Trait) -> bool:
    return trait.key in {"blast", *map(keyword, _OF_WEAPONS)} - {"master-crafted"}


def _rule(text: str, spellings: dict[str, str]) -> Trait | None:
    for name, pattern in spellings.items():
        if found := re.fullmatch(f"(?:{pattern}){_RATING}", fold(text)):
            rating = found[1] or (_POISON_IF_UNRATED if name == "Poisoned" else None)
            return Trait.parse(f"{name} ({rating})" if rating else name)
    return None
