"""Finds what is wrong with a ruleset's effects before the table does. An effect that could never act is a fault."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct, inspect

from companion import limits
from companion.errors import InputError
from companion.rulebook.dotted_names import FIGHTER_NAMES, read_rules
from companion.rulebook.effects import NUMBER, ON_A_FACE, PENALTIES, Effect, Point, Rule, as_name
from companion.rulebook.expression import DivisionByZero, Expression
from companion.rulebook.reading import entry_type, keys_of, members
from companion.rulebook.schema import Fault, Rules, unlisted
from companion.text import keyword, listing, nearest, shorten, suggestion

# What every expression of an effect can read, besides the dotted names and the game's own.
PLAIN_NAMES = {
    "rating": "The trait's rating; 1 where it has none",
    "level": "The condition's level",
    "distance": "To the target; 0 in close combat",
    "ranged": "It is a shot",
    "melee": "It is close combat",
    "round": "The battle's round; 0 outside one",
}
_STAT = Point("A stat", NUMBER)


def effect_faults(rules: Rules[Any, Any]) -> Iterator[Fault]:
    described = list(_described(rules))
    if (count := sum(len(rule.effects) for _, rule in described)) > limits.EFFECTS:
        yield "traits", f"the ruleset has {count:,} effects, and the limit is {limits.EFFECTS:,}: take some out."
        return
    if not any(rule.effects or rule.includes or rule.suspends for _, rule in described):
        return
    names = Names(rules)
    traits = {*names.traits, *rules.glossary.built_in}
    for place, rule in described:
        for key in ("includes", "suspends"):
            named = (rules.glossary.trait(each).key for each in getattr(rule, key))
            if unknown := [each for each in named if each not in traits]:
                yield from unlisted(f"{place}.{key}", "trait", unknown, sorted(traits))
        for number, effect in enumerate(rule.effects, 1):
            for key, problem in check_effect(rules, names, effect):
                yield f"{place}.effects[{number}]{'.' if key else ''}{key}", problem


def effect_doubts(rules: Rules[Any, Any]) -> Iterator[Fault]:
    """A division that is by zero only where a name is 0."""
    for place, rule in _described(rules):
        for number, effect in enumerate(rule.effects, 1):
            for key, expression in effect.expressions():
                if _divides_by_zero(rules, expression, 0) and not _always_divides_by_zero(rules, expression):
                    problem = f'"{expression}" divides by zero where a name is 0: guard the divisor, as in max(1, …).'
                    yield f"{place}.effects[{number}].{key}", problem


def _described(rules: Rules[Any, Any]) -> Iterator[tuple[str, Rule]]:
    yield from ((f"traits.{key}", rule) for key, rule in rules.traits.items())
    yield from ((f"conditions.{key}", rule) for key, rule in rules.conditions.items() if not isinstance(rule, str))


class Names:
    """All that an expression of this ruleset can read."""

    def __init__(self, rules: Rules[Any, Any]) -> None:
        self._rules = rules
        glossary = rules.glossary
        used = [trait for weapon in rules.weapons.values() for trait in weapon.traits]
        used += [trait for profile in rules.profiles.values() for trait in profile.get("traits", [])]
        self.traits = list(dict.fromkeys([*glossary.traits, *(glossary.trait(trait).key for trait in used)]))
        keywords = [as_name(key) for key in (*self.traits, *glossary.built_in)]
        stats = [*rules.stat_bounds, *_numbers_among(type(rules.defaults))]
        fighter = [*stats, *FIGHTER_NAMES, *rules.vocabulary.tracked, *keywords, *map(as_name, glossary.conditions)]
        weapon = entry_type(keys_of(type(rules))["weapons"])
        effects = [effect for _, rule in _described(rules) for effect in rule.effects]
        self._within = {
            "attacker": fighter,
            "target": fighter,
            "bearer": fighter,
            "weapon": [*_numbers_among(weapon), *_words_among(weapon), *keywords, *map(as_name, rules.weapons)],
            "hit": [as_name(effect.tag) for effect in effects if effect.tag] + list(rules.vocabulary.tags),
            "test": [*stats, *rules.vocabulary.tests],
            "item": list(map(as_name, rules.items)),
            "warband": keywords if rules.lists else [],
        }
        self._plain = [*PLAIN_NAMES, *rules.vocabulary.facts]

    def fault(self, name: str, also: tuple[str, ...] = ()) -> str | None:
        group, _, rest = name.partition(".")
        if name in self._plain or name in also or rest in self._within.get(group, ()):
            return None
        if group == "rules":
            if read_rules(self._rules, rest) is not None:
                return None
            known = [f"rules.{path}" for path in _number_paths(self._rules)]
        elif group in self._within and rest:
            close = nearest(rest, self._within[group]) or next(
                (each for each in self._within[group] if each.startswith(f"{rest}_")), None
            )
            if close:
                return f'there is no name "{shorten(name)}": did you mean "{group}.{close}"?'
            known = [f"{group}.{each}" for each in dict.fromkeys(self._within[group])]
            return f'there is no name "{shorten(name)}": choose from {listing(known, "or") or "none yet"}.'
        else:
            dotted = [f"{each}.{last}" for each, lasts in self._within.items() for last in lasts]
            if exact := [each for each in dotted if each.endswith(f".{name}")]:
                return f'there is no name "{shorten(name)}": did you mean "{exact[0]}"?'
            known = [*self._plain, *also, *dotted]
        return f'there is no name "{shorten(name)}": {suggestion(name, known)}'


def check_effect(rules: Rules[Any, Any], names: Names, effect: Effect) -> Iterator[Fault]:
    """Each fault comes with the effect's own key, or with none where it is about the whole effect."""
    points = rules.points
    verbs = effect.verbs()
    if effect.on and effect.stat:
        yield "stat", "an effect has `on` or `stat`, not both: make it two effects."
        return
    if effect.stat:
        point, where = _STAT, "a stat"
        yield from unlisted("stat", "stat with a number called", [as_name(effect.stat)], rules.stat_bounds)
    elif effect.on or verbs == ["ignore"]:
        where = keyword(effect.on or "attack")
        if where not in points:
            yield "on", f'there is no point "{shorten(effect.on)}": {suggestion(effect.on, points)}'
            return
        point = points[where]
    else:
        yield "on", f"is missing: say where it acts, {listing(points, 'or', 30)}; or give a stat."
        return
    if not verbs:
        yield "", f"does nothing: give it {listing(sorted(point.takes - {'natural'}), 'or', 30)}."
    for verb in [*verbs, *(["natural"] if effect.natural else [])]:
        if verb not in point.takes and (verb != "ignore" or effect.stat):
            fitting = [key for key, each in points.items() if verb in each.takes]
            advice = f"it belongs on {listing(fitting, 'or')}" if fitting else "this game has no use for it"
            yield verb, f"does nothing on {where}: {advice}."
    yield from _face_faults(effect, point)
    yield from unlisted("mark", "condition", [keyword(effect.mark)] if effect.mark else [], rules.glossary.conditions)
    if effect.level and not effect.mark:
        yield "level", "is the level of the condition in `mark`: add that, or take this out."
    if effect.tag and not as_name(effect.tag).isidentifier():
        yield "tag", "must be one word that starts with a letter."
    ignorable = [PENALTIES, *rules.vocabulary.modifiers, *names.traits, *rules.glossary.conditions]
    yield from unlisted("ignore", "modifier, trait or condition", map(keyword, effect.ignore), ignorable)
    for key, expression in effect.expressions():
        for problem in _expression_faults(rules, names, effect, point, key, expression):
            yield key, problem


def _face_faults(effect: Effect, point: Point) -> Iterator[Fault]:
    for key, faces in (("natural", effect.natural), ("reroll", effect.reroll)):
        if faces and point.sides and max(faces.fixed, default=0) > point.sides:
            yield key, f"a d{point.sides} never shows {max(faces.fixed)}: give a face from 1 to {point.sides}."
    if effect.natural:
        for verb in effect.verbs():
            if verb not in ON_A_FACE:
                yield verb, "can't depend on a natural face: `tag` the hit, and read hit.WORD in a later effect's when."
    elif effect.backfire:
        yield "backfire", "needs the faces that set it off: add natural = 1, for example."


def _expression_faults(
    rules: Rules[Any, Any], names: Names, effect: Effect, point: Point, key: str, expression: Expression
) -> Iterator[str]:
    for name in sorted(expression.names):
        if problem := names.fault(name, also=("needs",) if effect.natural and key == "when" else ()):
            yield problem
        elif effect.stat and name not in ("level", "rating") and not name.startswith(("bearer.", "rules.")):
            yield f'a stat changes outside attacks too, so it can\'t read "{name}": use bearer.NAME, level or rating.'
        elif name.startswith("hit.") and (not point.tagged or (effect.mark and not effect.natural)):
            yield f"\"{name}\" isn't known here, where hits aren't told apart: put the effect on a later roll."
    may_roll = key in ("extra_hits", "hits") or (point.rolled and key in ("set", "add"))
    if expression.has_dice and not may_roll:
        yield f'"{expression}" has dice, and a plain number is needed here.'
    elif _always_divides_by_zero(rules, expression):
        yield f'"{expression}" {DivisionByZero()}'
    elif not expression.names:
        try:
            expression.value(lambda name: 0)
        except InputError as error:
            yield f'"{expression}" {error}'


def _always_divides_by_zero(rules: Rules[Any, Any], expression: Expression) -> bool:
    if "/" not in str(expression):
        return False
    # Names get unlike values in the last two tries, so that `1 / (a - b)` passes and `1 / (a - a)` doesn't.
    order = {name: place for place, name in enumerate(sorted(expression.names), 1)}
    return any(
        all(_divides_by_zero(rules, expression, first + step, order) for step in (0, 11, 23)) for first in (0, 1)
    )


def _divides_by_zero(
    rules: Rules[Any, Any], expression: Expression, value: int, factors: dict[str, int] | None = None
) -> bool:
    def lookup(name: str) -> Any:
        if name.startswith("rules."):
            return read_rules(rules, name.removeprefix("rules.")) or 0
        return value * factors[name] if factors else value

    try:
        expression.value(lookup)
    except InputError as error:
        return isinstance(error, DivisionByZero)
    return False


def _numbers_among(section: type | inspect.Type) -> list[str]:
    def is_number(kind: inspect.Type) -> bool:
        if isinstance(kind, inspect.CustomType):
            return issubclass(kind.cls, int) or hasattr(kind.cls, "as_value")
        return isinstance(kind, inspect.IntType | inspect.FloatType | inspect.BoolType)

    return [name for name, key in keys_of(section).items() if any(map(is_number, members(key.type)))]


def _words_among(section: inspect.Type) -> list[str]:
    """The fixed words that a weapon's keys can have: `template`, `pistol`."""
    kinds = (kind for key in keys_of(section).values() for kind in members(key.type))
    words = (str(word) for kind in kinds if isinstance(kind, inspect.LiteralType) for word in kind.values)
    return [as_name(word) for word in words if as_name(word).isidentifier()]


def _number_paths(section: Struct, within: str = "") -> Iterator[str]:
    for name in section.__struct_fields__:
        value = getattr(section, name)
        if isinstance(value, Struct):
            yield from _number_paths(value, f"{within}{name}.")
        elif isinstance(value, int | float):
            yield within + name
