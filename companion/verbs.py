"""Verbs that agree with a name: "Vex shoots", "Boyz shoot", "Ork mob shoots"."""

import re

# A unit whose name ends in one of these is spoken of as one thing.
_COLLECTIVES = frozenset(
    [
        "squad",
        "mob",
        "team",
        "unit",
        "pack",
        "band",
        "brood",
        "swarm",
        "horde",
        "platoon",
        "section",
        "squadron",
        "gang",
        "crew",
        "battery",
        "troop",
        "group",
    ]
)
_IRREGULAR = {"is": "are", "has": "have", "was": "were", "does": "do"}


def is_plural(name: str, models: int) -> bool:
    return models > 1 and _head_word(name) not in _COLLECTIVES


def side_does(side: str, verb: str) -> str:
    """As in "Reikland scores", "Witch Hunters score"."""
    return f"{side} {side_verb(side, verb)}"


def side_verb(side: str, verb: str) -> str:
    """Any team can take a plural, so a doubtful name does."""
    word = _head_word(side)
    is_many = word.endswith(("s", "z", "men", "folk")) and not word.endswith(("ss", "us", "os"))
    return plural(verb) if is_many else verb


def _head_word(name: str) -> str:
    """A "Mob of cultists" is a mob, and a number or a letter after a name changes nothing."""
    words = re.findall(r"[^\W\d_]{2,}", re.split(r" of | \(", name.lower())[0])
    return words[-1] if words else ""


def plural(verb: str) -> str:
    """From the form that follows "it": "goes", "carries", "isn't"."""
    if verb.endswith("n't"):
        return plural(verb.removesuffix("n't")) + "n't"
    if verb in _IRREGULAR:
        return _IRREGULAR[verb]
    if re.search(r"..[^aeiou]ies$|^[^aeiou]{2}ies$", verb):
        return verb.removesuffix("ies") + "y"
    if verb.endswith(("sses", "shes", "ches", "xes", "oes")):
        return verb.removesuffix("es")
    return verb.removesuffix("s")
