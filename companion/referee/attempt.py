"""One command on its way to being committed, with every answer that it has had so far.

The referee runs the command from the top after each answer, on a fresh draft. That gives Back in a prompt,
`amend`, and forcing a refused shot without losing its dice.
"""

from collections import Counter
from collections.abc import Callable, Hashable
from random import Random
from typing import Any, Literal, cast

from msgspec import Struct
from msgspec.structs import replace

from companion.asks import Ask, Landed, Number, Pick, Roll
from companion.commands.parser import DICE, FORCE
from companion.engine.command import Command
from companion.engine.table import Table
from companion.errors import InputError
from companion.model.event import Answered, Event, Rolled
from companion.model.log import StandIn
from companion.referee.faces import Faces, TypedDice, dice_in_words

# app: rolled at once. table: asked for. shown: rolled by the app, and offered for a re-roll before it counts.
DiceMode = Literal["app", "table", "shown"]


class Thrown(Struct, frozen=True):
    faces: list[int]
    typed: bool
    counted_for: str | None = None  # what the dice needed, where only a count was given


class Question(Struct, frozen=True):
    ask: Ask
    table: Table[Any]  # the draft and its log so far; good until the next run
    earlier: Any  # the answer that it had before, or the app's dice, to mend or accept
    can_go_back: bool


class Unanswered(Exception):
    """Stops a run until a player has answered."""

    def __init__(self, ask: Ask, earlier: Any) -> None:
        self.ask = ask
        self.earlier = earlier


class Amended(Struct, frozen=True):
    """The attack that an attempt replaces, and the steps since."""

    line: int
    event: Event
    later: list[Event]
    verb: str


class Attempt:
    def __init__(self, command: Command, words: dict[str, str], random: Random) -> None:
        self.command = command
        self.words = words
        self.attended = False
        self.guided = False  # begun from a key or the palette, so optional words are asked for too
        self.app_may_roll = True
        self.dice_mode: Callable[[Roll], DiceMode] = lambda roll: "app"
        self.amended: Amended | None = None
        self.rolls: list[Rolled] = []
        self.answers: list[Answered] = []
        self._random = random
        self._known: dict[Hashable, Any] = {}
        self._kept: dict[Hashable, list[int | None]] = {}  # an amended attack's faces; None where one is re-rolled
        self._kept_from: dict[Hashable, Rolled] = {}
        self._by_player: set[Hashable] = set()
        self._doubted: set[Hashable] = set()
        self._reopened: Hashable | None = None
        self._pending: tuple[Hashable, Ask] | None = None
        self._trail: list[Hashable] = []
        self._seen: Counter[Hashable] = Counter()
        self._typed = TypedDice("", False)

    @property
    def can_go_back(self) -> bool:
        return bool(self._trail)

    def force(self) -> None:
        self.words[FORCE.name] = ""

    def keep(self, rolls: list[Rolled], answers: list[Answered], rerolled: frozenset[int] = frozenset()) -> None:
        """Takes over an earlier attack's dice and answers. `rerolled` counts dice from 1, across its rolls."""
        self._seen.clear()
        place = 0
        for rolled in rolls:
            key = self._key((rolled.purpose, rolled.sides, rolled.by))
            self._kept[key] = [None if place + at in rerolled else face for at, face in enumerate(rolled.faces, 1)]
            self._kept_from[key] = rolled
            place += len(rolled.faces)
        for answered in answers:
            self._known[self._key(answered.prompt)] = answered.answer

    def answer(self, value: Any) -> None:
        """Answers the question that stopped the last run: Faces, a list of keys, a number or text."""
        assert self._pending is not None
        key, ask = self._pending
        if isinstance(ask, Roll):
            value = self._fill(ask, value, typed=not value.by_app)
        self._known[key] = value
        self._by_player.add(key)
        self._doubted.discard(key)
        self._reopened = None

    def back(self) -> None:
        """Reopens the previous answer. The others are kept for as long as their questions come up again."""
        if self._trail:
            self._reopened = self._trail[-1]

    def doubt_answers(self) -> None:
        """Has an amended attack ask its questions again, offering the old answers."""
        self._doubted = set(self._known)

    def throw(self, sides: int) -> int:
        return self._random.randint(1, sides)

    # What the referee calls during a run

    def rewind(self) -> None:
        self.rolls, self.answers, self._trail = [], [], []
        self._seen.clear()
        self._typed = TypedDice(self.words.get(DICE.name, ""), self.attended)

    def reply_to(self, ask: Ask) -> Any:
        return self._roll(ask) if isinstance(ask, Roll) else self._choose(ask)

    def finish(self) -> None:
        self._typed.finish()

    def _key(self, question: Hashable) -> Hashable:
        self._seen[question] += 1
        return question, self._seen[question]

    def _recall(self, key: Hashable, ask: Ask, fits: bool) -> Any:
        if not fits or key == self._reopened or key in self._doubted:
            self._pending = key, ask
            raise Unanswered(ask, self._known.get(key))
        if key in self._by_player:
            self._trail.append(key)
        return self._known[key]

    def _choose(self, ask: Ask) -> Any:
        assert not isinstance(ask, Roll)
        key = self._key(ask.prompt)
        fits = key in self._known and _fits(ask, self._known[key])
        if not fits and not self.attended:
            return _default(ask)
        answer = self._recall(key, ask, fits)
        if isinstance(ask, Pick | Number):
            self.answers.append(Answered(ask.prompt, answer))
        return answer

    def _roll(self, ask: Roll) -> Landed:
        by = ask.by.id if ask.by else ""
        key = self._key((ask.purpose, ask.sides, by))
        old = self._kept_from.get(key)
        usable = old is not None and not (old.counted and (old.needs, len(old.faces)) != (ask.needs, ask.count))
        kept = (self._kept[key] if usable else [])[: ask.count]
        kept += [None] * (ask.count - len(kept))
        missing = kept.count(None)
        fresh = self._throw(key, replace(ask, count=missing)) if missing else Thrown([], True)
        supply = iter(fresh.faces)
        faces = [next(supply) if face is None else face for face in kept]
        reused = old if missing < ask.count else None
        typed = fresh.typed and (reused is None or reused.typed)
        counted = fresh.counted_for is not None or bool(reused and reused.counted)
        side = ask.by.side if ask.by else ""
        self.rolls.append(Rolled(ask.purpose, ask.sides, faces, typed, by, side, ask.needs, counted, sorted(ask.fails)))
        landed = Landed(map(StandIn, faces) if counted else faces)
        landed.on_table, landed.counted = typed, counted
        return landed

    def _throw(self, key: Hashable, ask: Roll) -> Thrown:
        if self._typed and not ask.app_only:
            given = self._typed.take(ask)
            if None not in given.values:
                return self._fill(ask, given)
            if key not in self._known or len(self._known[key].faces) != ask.count:
                self._known[key] = self._fill(ask, given)
            return cast(Thrown, self._known[key])
        mode = self.dice_mode(ask) if self.attended and not ask.app_only else "app"
        known: Thrown | None = self._known.get(key)
        fits = known is not None and len(known.faces) == ask.count and known.counted_for in (None, ask.needs)
        if not fits and mode != "table" and not (known and known.typed):
            if not self.app_may_roll:
                raise InputError(f"{dice_in_words(ask)} has no faces, and the app may not roll: give them with dice=.")
            faces: list[int | None] = [*(known.faces if known else []), *[None] * ask.count]
            self._known[key], fits = self._fill(ask, Faces(faces[: ask.count]), typed=False), True
            self._by_player.discard(key)
        thrown: Thrown = self._recall(key, ask, fits and (mode != "shown" or key in self._by_player))
        return thrown

    def _fill(self, ask: Roll, given: Faces, typed: bool = True) -> Thrown:
        faces = [self.throw(ask.sides) if face is None else face for face in given.values]
        return Thrown(faces, typed and None not in given.values, ask.needs if given.counted else None)


def _fits(ask: Ask, answer: Any) -> bool:
    if isinstance(ask, Pick):
        return isinstance(answer, list) and set(answer) <= {choice.key for choice in ask.choices}
    if isinstance(ask, Number):
        return isinstance(answer, int | float) and ask.low <= answer <= ask.high
    return True


def _default(ask: Ask) -> Any:
    if isinstance(ask, Pick):
        return list(ask.default)
    assert isinstance(ask, Number), "only the screen asks for free text"
    if ask.default is None:
        raise InputError(f"{ask.prompt} {ask.hint}")
    return ask.default
