"""Traits that name a keyword, such as Anti-Vehicle 4+, which a ruleset describes once as `anti-*`."""

import re
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from companion.rulebook.effects import ConditionRule, Effect, Source, TraitRule, as_name
from companion.rulebook.expression import Expression
from companion.rulebook.glossary import Entries, Glossary
from companion.text import keyword

KEYWORD = "keyword"  # `target.keyword` reads the word that stands for the *
_RATING = re.compile(r"[-(]+[0-9]?d?[0-9]+\+*[0-9]?\)?$")


class KeywordGlossary(Glossary):
    def __init__(
        self, traits: Mapping[str, TraitRule], conditions: Mapping[str, str | ConditionRule], read: Iterable[str]
    ) -> None:
        """`read` has the traits and conditions that the ruleset's attacks, tests and tables read."""
        self._families = {keyword(key)[:-1]: rule for key, rule in traits.items() if key.endswith("*")}
        self._read = set(read)
        super().__init__(traits, conditions, Entries(), ())

    def _read_trait(self, text: str) -> Source:
        key = _RATING.sub("", keyword(text))
        for start, rule in self._families.items():
            word = as_name(key.removeprefix(start))
            if key.startswith(start) and word.isidentifier() and not self._describes(key):
                self.traits[key] = replace(rule, name="", effects=[_naming(effect, word) for effect in rule.effects])
        return super()._read_trait(text)

    def is_applied(self, source: Source) -> bool:
        return as_name(source.key) in self._read or super().is_applied(source)


def _naming(effect: Effect, word: str) -> Effect:
    changed = {
        key: Expression.parse(re.sub(rf"\.{KEYWORD}\b", f".{word}", str(expression)))
        for key, expression in effect.expressions()
        if getattr(effect, key) is expression
    }
    return replace(effect, **changed)
