"""One command on its way to being committed, with every answer that it has had so far.

The referee runs the command from the top after each answer, on a fresh draft. That gives Back in a prompt,
`amend`, and forcing a refused shot without losing its dice.
"""

from collections.abc import Callable, Generator
from functools import partial
from itertools import islice
from random import Random
from typing import Any, NoReturn

from msgspec import Struct
from msgspec.structs import replace

from companion.asks import Ask, DiceMode, Landed, Number, Pick, Procedure, Roll, Words, drive
from companion.commands.binding import bind
from companion.commands.parser import DICE, DROPPED, FORCE
from companion.engine.command import Command, Result
from companion.engine.kinds import Scope
from companion.engine.table import Table
from companion.errors import InputError
from companion.model.event import Answered, Rolled
from companion.referee.answer_memory import AnswerKey, AnswerMemory
from companion.referee.dice_memory import DiceMemory, KnownRoll, RollKey
from companion.referee.faces import TypedDice, dice_in_words
from companion.referee.timeline import Amended

Key = RollKey | AnswerKey
# A word that only the screen gives: the id of whoever paid for each re-roll of this command's dice.
PAID_BY = "paid by"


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


class Attempt:
    def __init__(self, command: Command, words: dict[str, str], random: Random) -> None:
        self.command = command
        self.words = words
        self.attended = False
        self.guided = False  # begun from a key or the palette, so optional words are asked for too
        self.app_may_roll = True
        self.dice_mode: Callable[[Roll], DiceMode] = lambda roll: "app"
        self.amended: Amended | None = None
        self.activation: Attempt | None = None  # after a refusal: the activation alone, where dice were rolled for it
        self.dice = DiceMemory(random)
        self.answers = AnswerMemory()
        self.words_used: dict[str, str] = {}  # of the last run: with those that were asked for, and without dice=
        self._waiting_for: Key | None = None
        self._sharing: list[tuple[RollKey, Roll]] = []  # the rolls that the waiting prompt is for
        self._from_player: set[Key] = set()
        self._back_steps: list[Key] = []  # the player's answers in the order that the last run used them
        self._reopened: Key | None = None
        self._dice_option = TypedDice("", False)

    @property
    def can_go_back(self) -> bool:
        return bool(self._back_steps)

    def force(self) -> None:
        self.words[FORCE.name] = ""

    def keep(self, rolls: list[Rolled], answers: list[Answered], rerolled: frozenset[int] = frozenset()) -> None:
        """Takes over an earlier command's dice and answers. `rerolled` counts dice from 1, across its rolls."""
        self.dice.keep(rolls, rerolled)
        self.answers.keep(answers)

    def answer(self, value: Any) -> None:
        """Answers the question that stopped the last run: Faces, a list of keys, a number or text."""
        assert self._waiting_for is not None
        key = self._waiting_for
        if isinstance(key, RollKey):
            faces = iter(value.values)
            for each, roll in self._sharing:
                self.dice.remember(each, roll, replace(value, values=list(islice(faces, roll.count))))
        else:
            self.answers.remember(key, value)
        self._from_player.add(key)
        self._reopened = None

    def back(self) -> None:
        """Reopens the previous answer. The others are kept for as long as their questions come up again."""
        if self._back_steps:
            self._reopened = self._back_steps[-1]

    def run(self, table: Table[Any]) -> Result:
        """Runs the command from the top. Raises Unanswered at the first question that needs a player."""
        self.dice.rewind()
        self.answers.rewind()
        self._back_steps = []
        self.words_used = dict(self.words)
        self._dice_option = TypedDice(self.words_used.pop(DICE.name, ""), self.attended)
        table.attended, table.only_looked = self.attended, self.command.only_looks
        table.force = FORCE.kind.read(self.words.get(FORCE.name, "no").replace(DROPPED, "no"), Scope(table))
        result = drive(self._procedure(table), partial(self._reply_to, table))
        self._dice_option.finish()
        return result

    def _procedure(self, table: Table[Any]) -> Procedure[Result]:
        arguments = yield from bind(table, self.command, self.words_used, self.guided)
        outcome = self.command.run(table, **arguments)
        result: Result | None = (yield from outcome) if isinstance(outcome, Generator) else outcome
        for payer in self.words.get(PAID_BY, "").split():
            if payer not in table.state.fighters:
                raise InputError("That fighter joined after the die was rolled: pick another to pay, or nobody.")
            table.game.pay_for_reroll(table, table.state.fighters[payer])
        if not table.only_looked:
            yield from table.turn.machine.settle()
            table.game.settle(table)
        return result or {}

    def _reply_to(self, table: Table[Any], ask: Ask) -> Any:
        if not isinstance(ask, Roll):
            return self._choose(table, ask)
        table.log.last_roll_was_idle = ask.idle and self.attended
        return self._roll(ask)

    def _stop_for(self, key: Key, ask: Ask, earlier: Any) -> NoReturn:
        self._waiting_for = key
        raise Unanswered(ask, earlier)

    def _stop_for_dice(self, key: RollKey, ask: Roll) -> NoReturn:
        """Real dice that are sure to follow are asked for in the same prompt."""
        self._sharing = [(key, ask)]
        if self._mode_for(key, ask) == "table":
            ahead = [roll for roll in ask.ahead if roll.purpose == ask.purpose]
            for each, roll in zip(self.dice.keys_ahead(ahead), ahead, strict=True):
                if None in self.dice.kept_faces(each, roll) and self._mode_for(each, roll) == "table":
                    self._sharing.append((each, roll))
        if len(self._sharing) == 1:
            self._stop_for(key, ask, self.dice.thrown.get(key))
        earlier = [self.dice.thrown[each] for each, _ in self._sharing if each in self.dice.thrown]
        joined = KnownRoll([face for each in earlier for face in each.faces], all(each.typed for each in earlier))
        shared = _as_one([roll for _, roll in self._sharing])
        self._stop_for(key, shared, joined if joined.fits(shared) else None)

    def _choose(self, table: Table[Any], ask: Pick | Number | Words) -> Any:
        key = self.answers.next_key(ask.prompt)
        if self.answers.settles(key, ask) and key != self._reopened:
            if key in self._from_player:
                self._back_steps.append(key)
            return self.answers.use(key, ask)
        earlier = self.answers.earlier(key)
        if self.attended:
            self._stop_for(key, ask, earlier)
        default = _default(ask)
        if earlier not in (None, default):
            table.log.warning(f'The question is now "{ask.prompt}", so the answer given on screen was not kept.')
        return default

    def _roll(self, ask: Roll) -> Landed:
        key = self.dice.next_key(ask)
        kept = self.dice.kept_faces(key, ask)
        if ask.retired and None in kept and not self._dice_option:
            return Landed([1] * ask.count)
        if missing := kept.count(None):
            self._throw(
                key, ask if missing == ask.count else replace(ask, count=missing, first_stays_on=0, scores=(), apart=0)
            )
        return self.dice.land(key, ask, kept)

    def _throw(self, key: RollKey, ask: Roll) -> None:
        """Gets new faces into the dice memory: from dice=, from the app or from a player."""
        thrown = self.dice.thrown.get(key)
        if self._dice_option and not ask.app_only:
            given = self._dice_option.take(ask)
            # A face that dice= leaves to the app is rolled once, not at each run.
            if None not in given.values or thrown is None or len(thrown.faces) != ask.count:
                self.dice.remember(key, ask, given)
            return
        mode = self._mode_for(key, ask)
        if thrown is None or not thrown.fits(ask):
            if mode == "table" or (thrown and thrown.typed):
                self._stop_for_dice(key, ask)
            if not self.app_may_roll:
                raise InputError(f"{dice_in_words(ask)} has no faces, and the app may not roll: give them with dice=.")
            self.dice.roll_by_app(key, ask)
            self._from_player.discard(key)
        if key == self._reopened or key in self.dice.doubted or (mode == "shown" and key not in self._from_player):
            self._stop_for_dice(key, ask)
        if key in self._from_player:
            self._back_steps.append(key)

    def _mode_for(self, key: RollKey, ask: Roll) -> DiceMode:
        if not self.attended or ask.app_only or ask.idle or _is_foregone(ask):
            return "app"
        return "table" if self.dice.rerolls_real_dice(key) else self.dice_mode(ask)


def _as_one(rolls: list[Roll]) -> Roll:
    needs = ", then ".join(f"{roll.by.name} {roll.needs}" if roll.by else roll.needs for roll in rolls)
    fails = frozenset.intersection(*(roll.fails for roll in rolls))
    return replace(rolls[0], count=sum(roll.count for roll in rolls), by=None, needs=needs, passes=None, fails=fails)


def _is_foregone(ask: Roll) -> bool:
    """Whether only the successes count, and every face fails or every face passes."""
    return ask.passes is not None and len(ask.fails) in (0, ask.sides)


def _default(ask: Pick | Number | Words) -> Any:
    if isinstance(ask, Pick):
        return list(ask.default)
    assert isinstance(ask, Number), "only the screen asks for free text"
    if ask.default is None:
        raise InputError(f"{ask.prompt} {ask.hint}")
    return ask.default
