"""The house traits and conditions that travel with a warband."""

from collections.abc import Iterator
from typing import Any

from companion.engine.table import Table
from companion.errors import InputError
from companion.model.fighter import Fighter
from companion.rulebook.document import Document, effective, merged
from companion.rulebook.effects import Effect, as_name
from companion.text import keyword, listing, shorten

PARTS = ("traits", "conditions")
MOST_RULES = 200
# Each rule by its key, under "traits" or "conditions".
Described = dict[str, dict[str, Document]]


def _described(rules: Document) -> Described:
    return {
        part: {
            keyword(key): {"text": rule} if isinstance(rule, str) else rule for key, rule in rules.get(part, {}).items()
        }
        for part in PARTS
    }


def _acting_part(rule: Document) -> Document:
    """What decides the dice. Its wording doesn't, and a rule for everyone belongs to its campaign."""
    return {
        key: value
        for key, value in rule.items()
        if key not in ("name", "text", "also", "everyone") and value not in ([], "battle")
    }


def rules_in_use(table: Table[Any], fighters: list[Fighter], shipped: Document, others: list[str]) -> Described:
    """What these fighters and their weapons bear, these other traits and all that they name, less what ships."""
    rules, glossary = table.rules, table.rules.glossary
    traits = [*(trait for fighter in fighters for trait in fighter.traits), *others]
    traits += [str(trait) for fighter in fighters for each in fighter.weapons for trait in rules.weapon(each).traits]
    used = [("traits", glossary.trait(trait).key) for trait in dict.fromkeys(traits)]
    used += [("conditions", each.name) for fighter in fighters for each in fighter.conditions if each.lasting]
    by_name = [(as_name(key), (part, key)) for part in PARTS for key in getattr(glossary, part)]
    for part, key in used:  # it grows as it is read
        if rule := getattr(glossary, part).get(key):
            named = {as_name(name) for effect in rule.effects for name in _names_in(effect)}
            named |= {as_name(glossary.trait(name).key) for name in (*rule.includes, *rule.suspends)}
            used += [place for name, place in by_name if name in named and place not in used]

    own, common = _described(effective(table.state)), _described(shipped)
    carried: Described = {part: {} for part in PARTS}
    for part, key in used:
        rule, usual = own[part].get(key), common[part].get(key)
        if rule is not None and (usual is None or _acting_part(merged(usual, rule)) != _acting_part(usual)):
            carried[part][key] = {name: value for name, value in rule.items() if name != "everyone"}
    return carried


def _names_in(effect: Effect) -> Iterator[str]:
    yield from (effect.mark, *effect.ignore)
    for _, expression in effect.expressions():
        yield from (name.rpartition(".")[2] for name in expression.names)


def adopt_rules(table: Table[Any], brought: Described) -> tuple[list[str], list[str]]:
    """Adds those that the campaign lacks to its house rules. Returns notes and problems."""
    if sum(map(len, brought.values())) > MOST_RULES:
        raise InputError(f"A warband can bring at most {MOST_RULES} traits and conditions: take some out.")
    own, problems = _described(effective(table.state)), []
    new: Described = {}
    for part, rules in brought.items():
        for key, rule in rules.items():
            known = table.rules.glossary.trait(key).key if part == "traits" else keyword(key)
            if known not in getattr(table.rules.glossary, part):
                # A guest doesn't change the rules for everyone.
                new.setdefault(part, {})[key] = {k: v for k, v in rule.items() if keyword(k) != "everyone"}
            elif _acting_part(rule) != _acting_part(own[part].get(known, {})):
                problems.append(
                    f"The warband's \"{shorten(key)}\" differs from this campaign's, which is the one that counts."
                )
    if not new:
        return [], problems
    try:
        table.change_rules(new)
    except InputError:
        problems += _adopt_one_by_one(table, new)
    names = listing((key for rules in new.values() for key in rules), most=40)
    return [f"Traits and conditions added to this campaign's house rules: {names}"], problems


def _adopt_one_by_one(table: Table[Any], new: Described) -> Iterator[str]:
    """All come as reminders first, so that they can name each other. One whose effects don't fit stays a reminder."""
    table.change_rules(
        {
            part: {key: rule | {"effects": [], "includes": [], "suspends": []} for key, rule in new[part].items()}
            for part in new
        }
    )
    for part, rules in new.items():
        for key, rule in rules.items():
            try:
                table.change_rules({part: {key: rule}})
            except InputError as error:
                yield f"\"{shorten(key)}\" doesn't fit this campaign's rules, so it is only a reminder. {error}"
