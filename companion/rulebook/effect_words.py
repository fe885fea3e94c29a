"""Effects in a player's words: "+1 to hit when distance > 12"."""

from collections.abc import Iterator
from typing import Any

from companion.model.fighter import UNTIL, Ending
from companion.rulebook.effects import Effect, Point, Rule, Source
from companion.rulebook.schema import Rules
from companion.text import keyword, listing, stat_title

_SPREADS = {"unit": "spills over the unit", "model": "stays on one model", "outright": "kills outright"}


def meaning(rules: Rules[Any, Any], rule: Rule) -> str:
    """Its own text, or else its effects in words."""
    return rule.text or "; ".join(filter(None, [effects_in_words(rules, rule.effects), links_in_words(rule)]))


def links_in_words(rule: Rule) -> str:
    links = {"includes": rule.includes, "suspends": rule.suspends}
    return "; ".join(f"{verb} {listing(names)}" for verb, names in links.items() if names)


def meaning_of(rules: Rules[Any, Any], source: Source) -> str:
    """Nothing for a trait or condition that the ruleset doesn't describe."""
    part, _, key = source.place.partition(".")
    described = rules.glossary.conditions if part == "conditions" else rules.glossary.traits
    return meaning(rules, described[key]) if key in described else effects_in_words(rules, source.effects)


def ending_in_words(ends: Ending) -> str:
    if ends == "never":
        return "from battle to battle"
    return UNTIL.get(ends, "until the battle ends").strip()


def effects_in_words(rules: Rules[Any, Any], effects: list[Effect]) -> str:
    return "; ".join(effect_in_words(rules, effect) for effect in effects)


def effect_in_words(rules: Rules[Any, Any], effect: Effect) -> str:
    point = rules.points.get(keyword(effect.on))
    what = stat_title(effect.stat) if effect.stat else point_in_words(keyword(effect.on), point)
    words = ", ".join([*_number_words(effect, what), *_dice_words(effect, what), *_other_words(effect)])
    if effect.natural:
        words = f"on a natural {effect.natural} {what}: {words}"
    if effect.bearer and point and effect.bearer != point.bearer:
        words += " against it" if effect.bearer == "target" else " for its target"
    return f"{words} when {effect.when}" if effect.when else words


def point_in_words(key: str, point: Point | None) -> str:
    """What a number there counts: "to hit", "damage"."""
    if point and point.unit:
        return point.unit if point.unit.startswith("to ") or key not in ("hit", "test") else f"{point.unit} to {key}"
    return {"hit": "to hit", "test": "on tests"}.get(key, key.replace("-", " "))


def _number_words(effect: Effect, what: str) -> Iterator[str]:
    if effect.set:
        yield f"{what} becomes {effect.set}"
    if effect.times:
        yield f"{what} ×{effect.times}"
    if effect.add:
        sign = "" if str(effect.add).startswith(("+", "-", "−", "–")) else "+"
        yield f"{sign}{effect.add} {what}"
    if effect.at_least:
        yield f"{what} at least {effect.at_least}"
    if effect.at_most:
        yield f"{what} at most {effect.at_most}"


def _dice_words(effect: Effect, what: str) -> Iterator[str]:
    if effect.reroll:
        yield f"re-roll {effect.reroll} {what}"
    if effect.keep:
        yield f"the {'better' if effect.keep == 'best' else 'worse'} of two {what}"
    if effect.dice:
        yield f"{effect.dice} dice added up {what}"
    if effect.result:
        verb = "passes" if effect.result == "pass" else "fails"
        yield verb if effect.natural else f"{verb} {what} without a roll"


def _other_words(effect: Effect) -> Iterator[str]:
    if effect.extra_hits:
        yield f"{effect.extra_hits} more {'hit' if str(effect.extra_hits) == '1' else 'hits'}"
    if effect.hits:
        yield f"each hit becomes {effect.hits}"
    if effect.tag:
        yield f"the hit counts as {effect.tag}"
    if effect.backfire:
        yield f"wounds the attacker ({effect.backfire})"
    if effect.spread:
        yield f"damage {_SPREADS[effect.spread]}"
    if effect.ignore:
        yield f"ignores {listing(effect.ignore)}"
    if effect.refuse:
        yield f"no attack ({effect.refuse})"
    if effect.mark:
        cause = {"attack": "attacking", "damage": "harm"}.get(keyword(effect.on), "a hit")
        yield f"{cause} gives {effect.mark.replace('-', ' ')} {effect.level or ''}".rstrip()
    if effect.spend:
        yield "spends the weapon"
