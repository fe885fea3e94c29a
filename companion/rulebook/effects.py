"""Traits and conditions as data: where each effect acts, on whose behalf, when, and what it does."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal, NamedTuple, Self

from msgspec import Meta, Struct

from companion import limits
from companion.errors import InputError
from companion.model.fighter import Ending
from companion.rulebook.expression import Expression, Lookup, Value
from companion.rulebook.values import misspelt
from companion.text import keyword, shorten, suggestion

Role = Literal["attacker", "target"]


class Faces:
    """Natural faces of a die: `6`, `[1, 2]`, `"1-3"`, `"5+"` or `"rating+"`."""

    TAKES = 'faces, such as 6, [1, 2], "1-3", "5+" or "rating+"'
    LISTED = True  # the reader joins a list with commas
    WORDS = {"ones": 1, "sixes": 6}

    def __init__(self, text: str) -> None:
        self._text = text
        self.fixed: set[int] = set()
        self.lowest: Expression | None = None
        if text.endswith("+") and "," not in re.sub(r"\(.*\)", "", text):
            self.lowest = Expression.parse(text[:-1])
        else:
            for part in re.split(r" ?(?:,| and | or ) ?", text):
                self._read(part)

    @classmethod
    def parse(cls, raw: object) -> Self:
        return cls(" ".join(str(raw).lower().split()))

    def _read(self, part: str) -> None:
        found = re.fullmatch(r"([0-9]{1,3})s?(?: ?[-–] ?([0-9]{1,3}))?", str(self.WORDS.get(part, part)))
        if not found or not 1 <= int(found[1]) <= int(found[2] or found[1]):
            raise self._unreadable(part)
        self.fixed.update(range(int(found[1]), int(found[2] or found[1]) + 1))

    def _unreadable(self, part: str) -> InputError:
        return misspelt(self.TAKES, part)

    def on(self, sides: int, lookup: Lookup) -> frozenset[int]:
        if self.lowest:
            return frozenset(range(max(1, self.lowest.whole(lookup)), sides + 1))
        return frozenset(self.fixed)

    @property
    def spelled(self) -> int | str:
        return int(self._text) if self._text.isdecimal() else self._text

    def __str__(self) -> str:
        return self._text


class Rerolled(Faces):
    TAKES = '"failures", "ones", or faces such as [1, 2]'
    FAILURES = ("failures", "misses", "failed", "fails")
    failures = False

    def _read(self, part: str) -> None:
        if part in self.FAILURES:
            self.failures = True
        else:
            super()._read(part)

    def _unreadable(self, part: str) -> InputError:
        return InputError(f'there is no re-roll "{shorten(part)}": {suggestion(part, ["failures", "ones", "misses"])}')


def _about(description: str) -> Meta:
    return Meta(description=description)


class Effect(Struct, kw_only=True, forbid_unknown_fields=True):
    on: Annotated[str, _about("The point of an attack or test at which it acts")] = ""
    stat: Annotated[str, _about("In place of `on`: the bearer's stat that it changes")] = ""
    bearer: Annotated[Role, _about("Whether it acts when its bearer attacks or is attacked")] | None = None
    when: Annotated[Expression, _about("It acts only while this is true")] | None = None
    natural: Annotated[Faces, _about("It acts only on dice that show these faces")] | None = None

    set: Annotated[Expression, _about("Replaces the number; for a roll, the number needed")] | None = None
    times: Annotated[Expression, _about("Multiplies the number, rounding up")] | None = None
    add: Annotated[Expression, _about("Is added to the number; for a roll, a bonus to whoever rolls")] | None = None
    at_least: Annotated[Expression, _about("The lowest that the number, or the number needed, can be")] | None = None
    at_most: Annotated[Expression, _about("The highest that the number, or the number needed, can be")] | None = None

    reroll: Annotated[Rerolled, _about("The dice that are rolled again, once")] | None = None
    keep: Annotated[Literal["best", "worst"], _about("Two dice are rolled for each, and one counts")] | None = None
    dice: Annotated[int, Meta(ge=1, le=3, description="This many dice are added up for each")] | None = None
    result: Annotated[Literal["pass", "fail"], _about("The result without a roll, or of a `natural` face")] | None = (
        None
    )

    extra_hits: Annotated[Expression, _about("Each hit that goes on adds this many ordinary ones")] | None = None
    hits: Annotated[Expression, _about("Each hit that goes on becomes this many")] | None = None
    tag: Annotated[str, _about("A word that the hit carries on, for later effects to read as hit.WORD")] = ""
    backfire: Annotated[Expression, _about("Wounds on the attacker for each `natural` face")] | None = None
    spread: (
        Annotated[
            Literal["unit", "model", "outright"],
            _about("Damage spills over the unit, stays on one model, or kills that model"),
        ]
        | None
    ) = None

    ignore: Annotated[list[str], _about('Traits, conditions or modifiers that don\'t count, or "penalties"')] = []
    refuse: Annotated[str, _about("Forbids the attack, for this reason")] = ""
    mark: Annotated[str, _about("A condition for the target that is hit or harmed; on `attack`, for the attacker")] = ""
    level: Annotated[Expression, _about("The level of that condition")] | None = None
    spend: Annotated[bool, _about("The weapon is spent until the battle ends")] = False

    def verbs(self) -> list[str]:
        """The keys that say what it does."""
        return [key for key in VERBS if getattr(self, key)]

    def expressions(self) -> Iterator[tuple[str, Expression]]:
        for key in self.__struct_fields__:
            value = getattr(self, key)
            if isinstance(value, Faces):
                value = value.lowest
            if isinstance(value, Expression):
                yield key, value


VERBS = tuple(
    key for key in Effect.__struct_fields__ if key not in ("on", "stat", "bearer", "when", "natural", "level")
)

# What a point can take. Every point takes `ignore` too.
NUMBER = frozenset({"set", "times", "add", "at_least", "at_most"})
ROLL = frozenset({"set", "add", "at_least", "at_most", "reroll", "keep", "result", "natural"})
STEP = ROLL | {"dice", "extra_hits", "hits", "tag", "mark"}  # a roll of the sequence
# What `natural` can go with.
ON_A_FACE = frozenset({"result", "extra_hits", "hits", "tag", "backfire", "mark"})


class Point(NamedTuple):
    """A place in a game's attack or test that effects can name in `on`."""

    help: str
    takes: frozenset[str]
    bearer: Role = "attacker"  # whose traits and conditions act here, where an effect doesn't say
    unit: str = ""  # what its modifiers are counted in, for the log: "+1 to wound"
    sides: int = 0  # of its die, where it is a roll
    rolled: bool = False  # its number may be dice
    tagged: bool = False  # it is worked out hit by hit, so it can read `hit.WORD`


class Vocabulary(NamedTuple):
    """What a game's effects can name. Each table maps a name to a few words of help."""

    points: dict[str, Point] = {}  # besides `attack`. Every game has `hit`, `damage` and `test`
    facts: dict[str, str] = {}  # plain names, whose values `Attack.facts` gives: `cover`, `moved`
    tracked: dict[str, str] = {}  # trackers that `attacker.NAME` and `target.NAME` can read
    tests: dict[str, str] = {}  # `test.NAME` besides the stats: `rout`
    modifiers: tuple[str, ...] = ()  # the game's own that `ignore` can name
    tags: tuple[str, ...] = ()  # what the game's code tags hits with
    built_in: tuple[str, ...] = ()  # traits and conditions that the game's code applies, and so are no reminders
    # The effects of what format 1 applied in code. They hold wherever a ruleset doesn't describe that key itself.
    format_1: Path | None = None


PENALTIES = "penalties"  # in `ignore`: every modifier below 0
ATTACK = Point("The attack as a whole", frozenset({"refuse", "mark", "spend"}))

Effects = Annotated[list[Effect], Meta(max_length=limits.EFFECTS_PER_RULE, description="What it does")]


class Rule(Struct, kw_only=True, forbid_unknown_fields=True):
    """What traits and conditions share."""

    name: Annotated[str, _about("The name on screen; the key if left out")] = ""
    text: Annotated[str, _about("What it does, in a few words")] = ""
    effects: Effects = []
    includes: Annotated[list[str], _about("Traits that a fighter has along with this one")] = []
    suspends: Annotated[list[str], _about("Traits that a fighter loses while it has this one")] = []


class TraitRule(Rule, kw_only=True):
    also: Annotated[list[str], _about("Other names for it")] = []
    rating: Annotated[int, Meta(ge=0, le=9999, description="Its rating where none is given")] | None = None
    everyone: Annotated[bool, _about("Every fighter has it, as a rule of the game or of the night")] = False


class ConditionRule(Rule, kw_only=True):
    ends: Annotated[Ending, _about("When it ends by itself")] = "battle"


class Source(NamedTuple):
    """A trait or condition as something bears it."""

    key: str
    name: str  # on screen: "Poisoned (4)"
    rating: Value  # or its level
    effects: list[Effect]
    place: str  # its key in the ruleset, for errors


def as_name(key: str) -> str:
    """A ruleset's key as expressions spell it: `knocked_down`."""
    return keyword(key).replace("-", "_")
