"""What the dotted names of an expression read: `target.t`, `weapon.pistol`, `rules.modifiers.cover`."""

from collections.abc import Iterable
from fractions import Fraction

from msgspec import Struct
from msgspec.structs import astuple

from companion.dice.amount import Amount
from companion.model.fighter import Fighter
from companion.rulebook.effects import Source, as_name
from companion.rulebook.expression import Value

# What every fighter offers besides its stats, traits and conditions.
FIGHTER_NAMES = {
    "models": "The models that it has left",
    "full_models": "Its models at full strength",
    "damage": "The damage that it, or its current model, has taken",
    "health_left": "Its health less that damage",
    "shock": "Its Shock",
    "ammo": "Its Ammo",
    "engaged": "How many fighters it is engaged with",
}


def as_value(raw: object) -> Value | None:
    """A ruleset's or a fighter's value as expressions hold it; None where it is no number."""
    raw = getattr(raw, "as_value", raw)
    if isinstance(raw, int):
        return int(raw)
    if isinstance(raw, float):
        return Fraction(str(raw))
    return raw if isinstance(raw, Fraction | Amount) else None


def rating_among(sources: Iterable[Source], name: str) -> Value:
    """A trait's rating or a condition's level, or 0 without it."""
    return next((source.rating for source in sources if as_name(source.key) == name), 0)


def read_fighter(fighter: Fighter, stats: Struct, sources: Iterable[Source], name: str) -> Value:
    if name in stats.__struct_fields__:
        return as_value(getattr(stats, name)) or 0
    if name == "health_left":
        return max(0, getattr(stats, "health", 0) - fighter.damage)
    if name == "engaged":
        return len(fighter.engaged)
    if name in FIGHTER_NAMES:
        return int(getattr(fighter, name))
    for tracked in (fighter.this_turn, fighter.this_battle, fighter.lasting):
        for key, value in tracked.items():
            if as_name(key) == name:
                return as_value(value) or 0
    return rating_among(sources, name)


def read_weapon(weapon: Struct, lineage: Iterable[str], sources: Iterable[Source], name: str) -> Value:
    """A number among its keys, or else a trait's rating, or else 1 where the name is one of its words or keys."""
    values = dict(zip(weapon.__struct_encode_fields__, astuple(weapon), strict=True))
    if (number := as_value(values.get(name))) is not None:
        return number
    if rating := rating_among(sources, name):
        return rating
    words = [value for key, value in values.items() if isinstance(value, str) and key != "name"]
    return int(any(as_name(word) == name for word in (*words, *lineage)))


def read_rules(rules: Struct, path: str) -> Value | None:
    """The number at this dotted key of the ruleset, if there is one."""
    found: object = rules
    for name in path.split("."):
        if isinstance(found, dict):
            found = next((value for key, value in found.items() if as_name(key) == name), None)
        elif isinstance(found, Struct) and name in found.__struct_fields__:
            found = getattr(found, name)
        else:
            return None
    return as_value(found)
