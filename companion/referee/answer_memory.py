"""The answers of one command, dice aside: those kept from the command that it amends, and those given for it."""

import re
from collections import Counter
from typing import Any, NamedTuple

from companion.asks import Number, Pick, Words
from companion.model.event import Answered


class AnswerKey(NamedTuple):
    """How a question is found again when its command is run again."""

    prompt: str
    nth: int  # among the questions with that prompt


class AnswerMemory:
    def __init__(self) -> None:
        self.given: list[Answered] = []  # those of the run under way
        self._known: dict[AnswerKey, Any] = {}
        self._doubted: set[AnswerKey] = set()
        self._kept_by_topic: dict[str, list[Any]] = {}
        self._seen: Counter[str] = Counter()
        self._topics_seen: Counter[str] = Counter()

    def keep(self, answers: list[Answered]) -> None:
        for answered in answers:
            self._known[self.next_key(answered.prompt)] = answered.answer
            self._kept_by_topic.setdefault(_topic(answered.prompt), []).append(answered.answer)

    def doubt(self) -> None:
        """Has each question asked again, with its old answer on offer."""
        self._doubted = set(self._known)

    def rewind(self) -> None:
        self.given = []
        self._seen.clear()
        self._topics_seen.clear()

    def next_key(self, prompt: str) -> AnswerKey:
        self._seen[prompt] += 1
        self._topics_seen[_topic(prompt)] += 1
        return AnswerKey(prompt, self._seen[prompt])

    def remember(self, key: AnswerKey, answer: Any) -> None:
        self._known[key] = answer
        self._doubted.discard(key)

    def settles(self, key: AnswerKey, ask: Pick | Number | Words) -> bool:
        """Whether there is an answer to this very question that it can still take."""
        if key not in self._known or key in self._doubted:
            return False
        answer = self._known[key]
        if isinstance(ask, Pick):
            return isinstance(answer, list) and set(answer) <= {choice.key for choice in ask.choices}
        if isinstance(ask, Number):
            return isinstance(answer, int | float) and ask.low <= answer <= ask.high
        return True

    def use(self, key: AnswerKey, ask: Pick | Number | Words) -> Any:
        if not isinstance(ask, Words):
            self.given.append(Answered(ask.prompt, self._known[key]))
        return self._known[key]

    def earlier(self, key: AnswerKey) -> Any:
        """What to offer for the latest question: its own old answer, or that of the question that it replaces."""
        if key in self._known:
            return self._known[key]
        topic = _topic(key.prompt)
        kept, place = self._kept_by_topic.get(topic, []), self._topics_seen[topic] - 1
        # "Nobody" was said of another landing, so it shouldn't untick those who are suggested for this one.
        return kept[place] if place < len(kept) and kept[place] != [] else None


def _topic(prompt: str) -> str:
    """The question without what the dice decided: its last sentence, less numbers and plurals."""
    return re.sub(r"[0-9]+|s\b", "", prompt.rpartition(". ")[2])
