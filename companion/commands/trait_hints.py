"""Any word may be a trait, so a misspelt one would be a reminder without anyone noticing."""

from collections.abc import Iterable
from typing import Any

from companion.engine.table import Table
from companion.rulebook.values import Trait
from companion.text import keyword, nearest


def hint_at_near_traits(table: Table[Any], given: Iterable[Trait | str], had: Iterable[Trait | str] = ()) -> None:
    """Warns of each new trait that does nothing, and is nearly one that the rules know."""
    glossary = table.rules.glossary
    old = {glossary.trait(each).key for each in had}
    for source in map(glossary.trait, given):
        if source.key in old or source.key in glossary.traits or glossary.is_applied(source):
            continue
        other_names = (keyword(name) for rule in glossary.traits.values() for name in rule.also)
        known = [*glossary.traits, *other_names, *sorted(glossary.built_in - set(glossary.conditions))]
        if close := nearest(source.key, known, likeness=0.8):
            table.log.warning(f'"{source.name}" is only a reminder: did you mean "{glossary.trait(close).name}"?')
