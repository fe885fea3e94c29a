"""A campaign's own rules as a small ruleset file that other campaigns can play by."""

import tomli_w

from companion.errors import InputError
from companion.games import schema_for
from companion.model.campaign import Campaign
from companion.rulebook import files
from companion.rulebook.added_later import clashes, only_changes
from companion.rulebook.checking import check
from companion.rulebook.document import Document, difference, effective, overruled
from companion.rulebook.files import Ruleset
from companion.rulebook.schema import faults_in_words


def shipped_base(state: Campaign) -> Ruleset | None:
    """The shipped ruleset that this campaign's rules stem from, which every player has. One's own game has none."""
    own = files.shipped_file(state.ruleset)
    path = own if not state.source and own.is_file() else files.shipped_file(state.rules["game"])
    return files.load(path, schema_for).sound() if path.is_file() else None


def house_rules(state: Campaign) -> Document:
    """What the campaign took from a house-rule file is folded in, so that the result needs no other file."""
    base = shipped_base(state)
    if base is None:
        return effective(state)
    schema = schema_for(state.rules)
    clean, faults = check(overruled(base.document, effective(state)), schema, base.document)
    if faults:
        problems = faults_in_words(faults[:5])
        raise InputError(f"This campaign's rules don't fit over {base.name} as it ships. {problems}")
    changes = difference(base.document, clean)
    changes.pop("added_later", None)
    for part, key, _ in list(clashes(base.document, clean)):
        if clean[part][key] != base.document[part][key] and not only_changes(key, clean[part][key]):
            changes[part][key] = clean[part][key]  # it replaces the shipped one, so it must be whole
    if not changes:
        raise InputError(f"{state.name} has no house rules yet: make some with setting, weapon, profile or trait.")
    return {"extends": base.id} | changes


def house_rules_toml(state: Campaign, rules: Document) -> str:
    return f"# The house rules of {state.name}. Tables merge key by key.\n{tomli_w.dumps(rules)}"
