"""`trait` and `condition`: house rules that act on the dice."""

from contextlib import suppress
from typing import Any

import msgspec

from companion import limits
from companion.commands.rule_changes import read_typed
from companion.engine.command import Param, command, named
from companion.engine.kinds import NOBODY, Flag, Kind, ListOf, Name, OneOf, Pairs, Scope, Whole
from companion.engine.names import Fighters, Listed, listed_names
from companion.engine.recruiting import trait_words
from companion.engine.syntax import unquote
from companion.engine.table import Table
from companion.errors import InputError
from companion.model.fighter import Fighter
from companion.rulebook.checking import check
from companion.rulebook.document import Document, build, effective
from companion.rulebook.effect_checks import Names, check_effect
from companion.rulebook.effect_words import effect_in_words, ending_in_words, links_in_words
from companion.rulebook.effects import ConditionRule, Effect, Rule, TraitRule
from companion.rulebook.reading import Key, keys_of
from companion.rulebook.schema import Rules, faults_in_words
from companion.rulebook.values import Trait, read_spelled, write_spelled
from companion.text import capitalised, count_of, keyword

NEW_EFFECT = limits.EFFECTS_PER_RULE + 1
EFFECT_KEYS = keys_of(Effect)
DICE_ADDED = "dice-added"  # the effect's key `dice`, since `dice=` gives any command its faces


def described(rules: Rules[Any, Any], what: str) -> dict[str, Any]:
    """The ruleset's traits, or its conditions."""
    return rules.glossary.traits if what == "trait" else rules.glossary.conditions


def shown_name(rules: Rules[Any, Any], what: str, key: str) -> str:
    return (rules.glossary.trait(key) if what == "trait" else rules.glossary.condition(key)).name


def rule_keys(what: str) -> dict[str, Key]:
    """A rule's own keys, besides those of its effects."""
    keys = keys_of(TraitRule if what == "trait" else ConditionRule)
    return {name: key for name, key in keys.items() if name != "effects"}


def as_written(part: Rule | Effect) -> Document:
    """As a ruleset file would have it."""
    plain = msgspec.to_builtins(part, enc_hook=write_spelled)
    written = {key: value for key, value in plain.items() if value is not False and value not in (None, "", [])}
    if isinstance(part, Rule):
        written["effects"] = list(map(as_written, part.effects))
    return written


def read_effect(rules: Rules[Any, Any], written: Document) -> Effect:
    """Refuses an effect that could never act, in the words of its own keys."""
    effect = msgspec.convert(written, Effect, dec_hook=read_spelled)
    if faults := list(check_effect(rules, Names(rules), effect)):
        raise InputError(faults_in_words((key or "The effect", problem) for key, problem in faults))
    return effect


class _EffectNumber(Kind):
    hint = "N|new"

    def read(self, raw: str, scope: Scope) -> int:
        return NEW_EFFECT if keyword(unquote(raw)) == "new" else Whole(1, limits.EFFECTS_PER_RULE).read(raw, scope)


def _params(what: str, *own: Param) -> tuple[Param, ...]:
    return (
        Param("id", Name(), f"What is the {what} called?"),
        named("like", OneOf(lambda scope: described(scope.table.rules, what), what), f"A {what} to start from"),
        named("effect", _EffectNumber(), "Which of its effects this is about"),
        named("drop", Flag(), "Take that effect away or, without one, all of this campaign's changes"),
        named("fighters", Fighters(), "Who gets it"),
        *own,
        named(
            "values",
            Pairs(lambda scope: [DICE_ADDED if key == "dice" else key for key in EFFECT_KEYS | rule_keys(what)]),
        ),
    )


@command(
    "trait",
    "Make or change a trait or skill that acts on the dice",
    *_params("trait", named("weapons", ListOf(Listed("weapon")), "The weapons that get it")),
    family="House rules",
)
def trait(
    table: Table[Any], fighters: list[Fighter] | None = None, weapons: list[str] | None = None, **words: Any
) -> None:
    key = _define(table, "trait", **words)
    name = shown_name(table.rules, "trait", key)
    for fighter in fighters or []:
        if not table.rules.glossary.has(fighter.traits, key):
            standing = table.game.vitals(table, fighter)
            fighter.traits = trait_words([*fighter.traits, key])
            table.log.effect(f"{fighter.does('gets')} {name}")
            if standing != table.game.vitals(table, fighter):
                table.game.reassess(table, fighter)
    for weapon in weapons or []:
        if not table.rules.glossary.has(traits := table.rules.weapons[weapon].traits, key):
            table.change_rules({"weapons": {weapon: {"traits": [*map(str, traits), key]}}})
            table.log.effect(f"Every {listed_names(table.rules, 'weapon')[weapon]} gets {name}")


@command("condition", "Make or change a condition that acts on the dice", *_params("condition"), family="House rules")
def condition(table: Table[Any], fighters: list[Fighter] | None = None, **words: Any) -> None:
    key = _define(table, "condition", **words)
    for fighter in fighters or []:
        table.mark(fighter, key)


def _define(
    table: Table[Any],
    what: str,
    id: str,
    like: str = "",
    effect: int = 0,
    drop: bool = False,
    values: dict[str, str] | None = None,
) -> str:
    """Returns the rule's key."""
    key, changes = _find(table.rules, what, id)
    table.log.title(f"House rule: {what} {id}")
    standing = {}
    with suppress(InputError):  # a stat that can't be worked out may be the very thing that is being mended
        standing = {each.id: table.game.vitals(table, each) for each in table.state.fighters.values()}
    if drop and (values or like):
        raise InputError("drop takes something away, so it can't go with new values: make it two commands.")
    if drop and not effect:
        _forget(table, what, key)
    else:
        _change(table, what, key, _copied(table, what, like, key) | changes, values or {}, effect, drop)
    _tell(table, what, key)
    # An effect may change a stat that keeps its bearers standing.
    for fighter in table.state.fighters.values():
        vitals = table.game.vitals(table, fighter)
        if standing.get(fighter.id, vitals) != vitals:
            table.game.reassess(table, fighter)
    return key


def _find(rules: Rules[Any, Any], what: str, name: str) -> tuple[str, Document]:
    """The key that this name means, and what the name itself says: a new rule's spelling, a trait's usual rating."""
    said: Document = {}
    if what == "trait" and name.endswith(")") and (rating := Trait.parse(name).rating) is not None:
        name, said = name.rpartition("(")[0].strip(), {"rating": rating}
    known = described(rules, what)
    if keyword(name) in known:
        return keyword(name), said
    for key, rule in known.items():
        if keyword(name) in map(keyword, (rule.name, *getattr(rule, "also", ()))):
            return key, said
    if not keyword(name).strip("-"):
        raise InputError(f"Give the {what} a name with at least one letter.")
    if name != keyword(name):
        said["name"] = capitalised(name)
    return keyword(name), said


def _copied(table: Table[Any], what: str, like: str, key: str) -> Document:
    if like in ("", key):
        return {}
    if like in table.rules.glossary.built_in:
        table.log.warning(f"What the game's own code does for {shown_name(table.rules, what, like)} isn't copied.")
    original = as_written(described(table.rules, what)[like])
    return {name: value for name, value in original.items() if name not in ("name", "also")}


def _change(
    table: Table[Any], what: str, key: str, changes: Document, typed: dict[str, str], number: int, drop: bool
) -> None:
    own_keys = rule_keys(what)
    typed = {"dice" if keyword(name) == DICE_ADDED else name: raw for name, raw in typed.items()}
    cleared = [keyword(name).replace("-", "_") for name, raw in typed.items() if unquote(raw) in ("", NOBODY)]
    given = {name: raw for name, raw in typed.items() if keyword(name).replace("-", "_") not in cleared}
    values = read_typed(table, EFFECT_KEYS | own_keys, given, f"{what} key")
    for name in cleared:
        if name in ("name", "text", "also", "includes", "suspends"):
            values[name] = own_keys[name].read("")
        elif name not in EFFECT_KEYS:
            raise InputError(f"{name} can't be left empty: give it a value, or leave it out.")
    changes |= {name: value for name, value in values.items() if name in own_keys}

    old = described(table.rules, what).get(key)
    whole: Document = as_written(old) if old else {"effects": []}
    effects: list[Document] = (whole | changes)["effects"]
    edit = {name: value for name, value in values.items() if name in EFFECT_KEYS}
    edit |= {name: None for name in cleared if name in EFFECT_KEYS}
    if drop:
        place = _existing(effects, number)
        changes["effects"] = effects[:place] + effects[place + 1 :]
    elif edit:
        changes["effects"] = _with_effect(effects, edit, number)

    listed = effective(table.state).get(f"{what}s", {})
    if not any(keyword(name) == key and isinstance(rule, dict) for name, rule in listed.items()):
        # A campaign of format 1 has its effects from the game, and an entry of its own hides all of those.
        changes = whole | changes
    try:
        table.change_rules({f"{what}s": {key: changes}})
    except InputError:
        for each in changes.get("effects", []):
            read_effect(table.rules, each)  # it names the fault by the key that was typed
        raise
    if old and old.text and changes.get("text", old.text) == old.text and edit:
        table.log.note(f'Its text still says "{old.text}": change that with text=')


def _existing(effects: list[Document], number: int) -> int:
    if number > len(effects):
        raise InputError(f"It has {count_of(len(effects), 'effect')}: give one of those, or effect=new for another.")
    return number - 1


def _with_effect(effects: list[Document], edit: Document, number: int) -> list[Document]:
    """`on` or `stat` starts an effect afresh, in place of the one that acts there. Other keys change the effect."""

    def acts_at(effect: Document) -> list[str]:
        return [keyword(effect.get(name) or "") for name in ("on", "stat")]

    afresh = any(acts_at(edit))
    if number in (NEW_EFFECT, len(effects) + 1):
        places = []
    elif number:
        places = [_existing(effects, number)]
    else:
        places = [at for at, each in enumerate(effects) if not afresh or acts_at(each) == acts_at(edit)]
    if len(places) > 1:
        raise InputError(f"That could be any of {len(places)} effects: say which with effect=N, or effect=new.")
    place = places[0] if places else len(effects)
    changed = effects[place] | edit if places and not afresh else edit
    return [
        *effects[:place],
        {key: value for key, value in changed.items() if value is not None},
        *effects[place + 1 :],
    ]


def own_key(table: Table[Any], what: str, key: str) -> str | None:
    """As this campaign's house rules spell it; None where they don't change it."""
    return next((name for name in table.state.house.get(f"{what}s", {}) if keyword(name) == key), None)


def _forget(table: Table[Any], what: str, key: str) -> None:
    state, part, spelled = table.state, f"{what}s", own_key(table, what, key)
    if spelled is None:
        raise InputError(f'This campaign has no {what} "{key}" of its own. To take an effect away, add effect=N.')
    left = {name: rule for name, rule in state.house[part].items() if name != spelled}
    state.house = {name: value for name, value in (state.house | {part: left}).items() if value}
    clean, faults = check(effective(state), table.game.schema, state.rules)
    if faults:
        raise InputError(f"Another rule needs it: change that first. {faults_in_words(faults)}")
    table.rules = build(clean, table.game.schema)


def _tell(table: Table[Any], what: str, key: str) -> None:
    rules = table.rules
    source = rules.glossary.trait(key) if what == "trait" else rules.glossary.condition(key)
    for number, effect in enumerate(source.effects, 1):
        start = f"{source.name}, effect {number}" if len(source.effects) > 1 else source.name
        table.log.effect(f"{start}: {effect_in_words(rules, effect)}")
    if not rules.glossary.is_applied(source):
        table.log.effect(f"{source.name} has no effects, so it is a reminder")
    rule = described(rules, what).get(key)
    if rule and (links := links_in_words(rule)):
        table.log.effect(f"{source.name}: {links}")
    if isinstance(rule, ConditionRule):
        table.log.effect(f"It lasts {ending_in_words(rule.ends)}")
    elif rule and rule.everyone:
        table.log.effect("Every fighter has it")


COMMANDS = (trait, condition)
