"""What every game does alike as it turns an army list into recruits."""

from collections.abc import Callable, Iterable, Mapping
from itertools import count
from textwrap import wrap
from typing import TypeVar

from companion import limits
from companion.engine.army_list import ConvertedUnit
from companion.errors import InputError
from companion.rulebook.schema import Weapon
from companion.text import fold, keyword, slug

W = TypeVar("W", bound=Weapon)


def add_recruit(recruits: dict[str, ConvertedUnit], recruit: ConvertedUnit) -> None:
    """They are kept by folded name, and a second of one name is numbered."""
    stem = recruit.name[: limits.NAME_LENGTH - 10]
    names = (stem if copy == 1 else f"{stem}-{copy}" for copy in count(1))
    recruit.name = next(name for name in names if fold(name) not in recruits)
    recruits[fold(recruit.name)] = recruit
    if len(recruits) > limits.FIGHTERS:
        raise InputError(f"This roster has more than the limit of {limits.FIGHTERS:,} units.")


def refuse_too_many_models(unit: str, models: int) -> None:
    if models > limits.MODELS:
        raise InputError(f"{unit} has {models:,} models, and a unit can have at most {limits.MODELS}.")


def notes_as_kit(notes: Iterable[str]) -> list[str]:
    return wrap("; ".join(notes), limits.NAME_LENGTH)


def weapon_key(weapons: Mapping[str, W], name: str, label: str, is_same: Callable[[W], bool]) -> tuple[str, str]:
    """The key of the same weapon, or else a free key. Where the name is another's, `label` is the suffix given too."""
    known = {keyword(each.name): key for key, each in weapons.items() if each.name}
    known |= {keyword(key): key for key in weapons}
    stem, suffix, attempt = slug(name, "weapon"), "", 0
    while (key := f"{stem}-{slug(suffix)}" if suffix else stem) in known:
        if is_same(weapons[known[key]]):
            return known[key], suffix
        attempt += 1
        suffix = label if attempt == 1 else f"{label} {attempt}"
    return key, suffix
