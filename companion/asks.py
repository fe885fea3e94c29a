"""The questions that a rule may ask.

A rule is a generator that yields a question and receives its answer. It never knows whether the answer came from
the random source, from a script or from a prompt, and it may be run again from the top with the same answers.
"""

from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from companion import limits
from companion.errors import InputError
from companion.model.fighter import Fighter

T = TypeVar("T")
# app: rolled at once. table: asked for. shown: rolled by the app, and offered for a re-roll before it counts.
DiceMode = Literal["app", "table", "shown"]


class Roll(Struct, frozen=True):
    count: int
    sides: int
    purpose: str  # `amend` finds a roll again by this, so it holds no names or numbers
    by: Fighter | None = None
    needs: str = ""
    passes: Callable[[int], bool] | None = None  # given where only the count of successes matters
    app_only: bool = False  # it stands in for something that real dice show by themselves
    fails: frozenset[int] = frozenset()  # the faces that "re-roll failures" picks
    first_stays_on: int = 0  # a face on which the first die is left out of "re-roll 1s" and "re-roll failures"
    scores: tuple[int, ...] = ()  # what each face is worth, where the players may type the roll's total instead
    scored: str = ""  # with `scores`: what the game calls one point, such as "Icon"
    apart: int = 0  # with `scores`: how many dice, at the start, need their faces even so
    # The rest are set with `with_rolls`.
    about: str = ""  # for the prompt: the weapon's name, say
    ahead: "tuple[Roll, ...]" = ()  # rolls for the same purpose that will follow, which share its prompt
    idle: bool = False  # it can't matter, so the screen doesn't ask for it. A script still gives it
    retired: bool = False  # only an earlier release rolled it: dice= may give it, and otherwise nobody does


class Landed(list[int]):
    """The faces of one roll."""

    on_table = True  # False where the app rolled any of them
    counted = False  # only the number of successes was typed, so it holds `StandIn` faces


class Choice(NamedTuple):
    key: str
    label: str
    detail: str = ""  # shown under the list while the cursor is on it
    aside: str = ""  # a few figures at the end of its row


class Pick(Struct, frozen=True):
    prompt: str
    choices: tuple[Choice, ...]
    default: tuple[str, ...]  # what a script gets
    suggested: tuple[str, ...]  # what the screen offers
    many: bool = False
    keyed: bool = False  # each choice's key is the one key that picks it: `enter`, `w`
    dice_follow: bool = False  # the fighters that are picked roll next, so real dice can be typed straight on
    most: int | None = None  # of many: the screen ticks no more than this


class Number(Struct, frozen=True):
    prompt: str
    low: float
    high: float
    default: float | None  # None: a script must give it
    suggested: float | None = None
    whole: bool = True
    hint: str = ""  # how a script gives it
    most: int | None = None  # where given, a number that can't grow without passing this needs no Enter


class Words(Struct, frozen=True):
    """Free text, asked for on screen alone."""

    prompt: str
    examples: tuple[str, ...] = ()


Ask = Roll | Pick | Number | Words
Procedure = Generator[Ask, Any, T]
# What a hook returns: one that asks nothing is a plain function.
Steps = Procedure[None] | None


def drive(procedure: Procedure[T], answer: Callable[[Ask], Any]) -> T:
    """Runs a procedure to its end."""
    try:
        ask = next(procedure)
        while True:
            ask = procedure.send(answer(ask))
    except StopIteration as done:
        result: T = done.value
        return result


def follow(steps: Steps) -> Procedure[None]:
    if steps is not None:
        yield from steps


def refuse_too_many(count: int, purpose: str) -> None:
    if count > limits.DICE_PER_ROLL:
        raise InputError(f"That is {count:,} dice {purpose}; one roll can have at most {limits.DICE_PER_ROLL:,}.")


def roll(
    count: int,
    sides: int,
    purpose: str,
    by: Fighter | None = None,
    *,
    needs: str = "",
    passes: Callable[[int], bool] | None = None,
    fails: Iterable[int] = (),
    first_stays_on: int = 0,
    scores: tuple[int, ...] = (),
    scored: str = "",
    apart: int = 0,
) -> Procedure[Landed]:
    """One roll of like dice. Rolling no dice asks nothing.

    `passes` lets the players type a count of successes in place of the faces, and so says which faces fail.
    Where each face matters, give `fails` alone.
    """
    refuse_too_many(count, purpose)
    if count <= 0:
        return Landed()
    if passes:
        fails = (face for face in range(1, sides + 1) if not passes(face))
    faces: Landed = yield Roll(
        count,
        sides,
        purpose,
        by,
        needs,
        passes,
        fails=frozenset(fails),
        first_stays_on=first_stays_on,
        scores=scores,
        scored=scored,
        apart=apart,
    )
    return faces


def with_rolls(procedure: Procedure[T], **fields: Any) -> Procedure[T]:
    """The same procedure, with these fields set on each roll that it asks for."""
    try:
        ask = next(procedure)
        while True:
            ask = procedure.send((yield replace(ask, **fields) if isinstance(ask, Roll) else ask))
    except StopIteration as done:
        result: T = done.value
        return result


def roll_one(
    sides: int, purpose: str, by: Fighter | None = None, *, needs: str = "", fails: Iterable[int] = ()
) -> Procedure[int]:
    (face,) = yield from roll(1, sides, purpose, by, needs=needs, fails=fails)
    return face


def roll_d66(purpose: str, by: Fighter | None = None) -> Procedure[tuple[Landed, int]]:
    """The two dice, and what they read as."""
    faces = yield from roll(2, 6, purpose, by, needs="a d66, tens first")
    return faces, faces[0] * 10 + faces[1]


def clock_direction() -> Procedure[str]:
    """A real die points somewhere as it lands. For the app's dice, this stands in."""
    (hour,) = yield Roll(1, 12, "scatter direction", app_only=True)
    return f"toward {hour} o'clock (12 is straight on)"


def pick_one(prompt: str, choices: Iterable[tuple[str, str] | Choice], default: str) -> Procedure[str]:
    keys: list[str] = yield Pick(prompt, tuple(Choice(*choice) for choice in choices), (default,), (default,))
    return keys[0]


def pick_by_key(prompt: str, choices: Mapping[str, str]) -> Procedure[str]:
    """`choices` has a label for each key to press, and Enter is the default.

    Lines of the prompt after the first are details.
    """
    listed = tuple(Choice(*choice) for choice in choices.items())
    keys: list[str] = yield Pick(prompt, listed, ("enter",), ("enter",), keyed=True)
    return keys[0]


def confirm(prompt: str, default: bool = False) -> Procedure[bool]:
    answer = yield from pick_one(prompt, [("yes", "Yes"), ("no", "No")], "yes" if default else "no")
    return answer == "yes"


def pick_fighter(prompt: str, among: Sequence[Fighter], default: Fighter | None = None) -> Procedure[Fighter]:
    if len(among) == 1:
        return among[0]
    key = yield from pick_one(prompt, map(_as_choice, among), (default or among[0]).id)
    return next(fighter for fighter in among if fighter.id == key)


def pick_fighters(
    prompt: str,
    among: Sequence[Fighter],
    default: Sequence[Fighter] = (),
    remember: tuple[Fighter, str] | None = None,
    dice_follow: bool = False,
    most: int | None = None,
) -> Procedure[list[Fighter]]:
    """Any of these fighters. With `remember`, that fighter's last answer under that key is offered again."""
    if not among:
        return []
    fallback = suggested = tuple(fighter.id for fighter in default)
    if remember and remember[1] in remember[0].habits:
        suggested = tuple(remember[0].habits[remember[1]].split())
    keys: list[str] = yield Pick(
        prompt, tuple(map(_as_choice, among)), fallback, suggested, many=True, dice_follow=dice_follow, most=most
    )
    if remember:
        remember[0].habits[remember[1]] = " ".join(keys)
    return [fighter for fighter in among if fighter.id in keys]


def ask_number(prompt: str, low: int, high: int, default: int) -> Procedure[int]:
    """A whole number. Where only one is possible, nothing is asked."""
    if low >= high:
        return low
    answer: float = yield Number(prompt, low, high, default, default)
    return int(answer)


def _as_choice(fighter: Fighter) -> Choice:
    return Choice(fighter.id, f"{fighter.name} ({fighter.side})")
