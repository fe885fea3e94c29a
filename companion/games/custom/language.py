"""The keys of a game written in TOML. Each is public for ever, and its description is its line in the reference."""

from collections.abc import Container, Iterator
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from companion import limits
from companion.games.custom.values import DieType
from companion.games.custom.wording import in_words
from companion.model.campaign import CounterOwner
from companion.model.fighter import Readiness
from companion.rulebook import schema
from companion.rulebook.effects import Effect, Faces, Role
from companion.rulebook.expression import Expression
from companion.rulebook.schema import Fault, Section, about, whole
from companion.rulebook.values import RollRange
from companion.text import keyword

Kind = Literal["number", "roll", "dice", "bands"]
Who = Literal["own fighters", "all fighters", "own side", "all sides"]
PANEL_KEYS = ("w", "m")  # the letters that an attack's panel keeps for itself
MOMENTS = ("battle start", "round start", "turn start", "turn end", "round end")


def few(description: str) -> Meta:
    return Meta(max_length=limits.ENTRIES_PER_LIST, description=description)


Costs = Annotated[dict[str, Annotated[int, Meta(ge=0, le=999)]], about("Counters that it uses up: { cp = 1 }")]


class Stat(Section, kw_only=True):
    """A fighter's stat, or a weapon's key."""

    kind: Annotated[
        Kind, about("A whole number; a roll to reach, with 0 for none; a number or dice; a number for each range band")
    ] = "number"
    default: Annotated[
        int | str | list[int] | None, about("Its value where none is given. Without one, every weapon must give it")
    ] = None
    least: Annotated[int, whole(-9999, 9999, "The lowest that a number can be")] = -9999
    most: Annotated[int, whole(-9999, 9999, "The highest")] = 9999
    name: Annotated[str, about("Its column's title, up to five letters or so")] = ""
    help: Annotated[str, about("What it is, for the forms")] = ""


class CounterRule(Section, kw_only=True):
    owner: Annotated[CounterOwner, about("Who has one")] = field(default="fighter", name="for")
    start: Annotated[int, whole(0, limits.NUMBER, "What it is as each battle starts")] = 0
    lasting: Annotated[bool, about("It is carried from battle to battle, and starts only once")] = False
    help: Annotated[str, about("What it is, for the forms")] = ""


class Refusal(Section, kw_only=True):
    when: Annotated[Expression, about("It is forbidden while this is true")]
    why: Annotated[str, about("The rule that the refusal names")]


class ResultRule(Section, kw_only=True):
    """Something that happens to the bearer. Its keys are applied in this order."""

    when: Annotated[Expression, about("It happens only if this is true")] | None = None
    text: Annotated[str, about("What the log says")] = ""
    unmark: Annotated[list[str], few("Conditions that the bearer loses")] = []
    mark: Annotated[str, about("A condition that it gets")] = ""
    level: Annotated[Expression, about("Its level; with `unmark` alone, the levels lost. It may be dice")] | None = None
    add: Annotated[dict[str, Expression], about("Numbers or dice to add to counters, or to stats")] = {}
    damage: Annotated[Expression, about("Damage that one of its models takes, with no save; it may be dice")] | None = (
        None
    )
    slain: Annotated[Expression, about("Models that it loses outright")] | None = None
    disengage: Annotated[bool, about("It leaves its melee")] = False
    out: Annotated[bool, about("It is out of the battle")] = False
    weapon: Annotated[Readiness, about("The new state of the weapon in use")] | None = None
    table: Annotated[str, about("A table that it then rolls on")] = ""
    test: Annotated[str, about("A test that it then takes")] = ""
    dice: Annotated[Expression, about("How many times that table or test is rolled; once if left out")] | None = None


class ModifierRule(Effect, kw_only=True):
    """An effect that belongs to a roll or an attack, and not to a trait."""

    why: Annotated[str, about("Its reason in the log, and its name for `ignore`")] = ""

    @property
    def reason(self) -> str:
        expression = self.when or self.add
        return self.why or (in_words(expression) if expression else "the rules")

    @property
    def key(self) -> str:
        """What `ignore` calls it."""
        return keyword(self.why or str(self.when or self.add or "the rules"))


class Rung(Section, kw_only=True):
    when: Annotated[Expression, about("The first row for which this is true counts")] | None = None
    needs: Annotated[Expression, about("The number needed; 0 for no roll")]


class Always(Section, kw_only=True):
    passes: Annotated[Faces, about("Natural faces that pass whatever is needed")] | None = field(
        default=None, name="pass"
    )
    fails: Annotated[Faces, about("Natural faces that fail whatever is needed")] | None = field(
        default=None, name="fail"
    )


class RollRule(Section, kw_only=True):
    """Dice against a number. Steps, tests and the roll to ignore damage all have these keys."""

    name: Annotated[str, about("Its name in the log, where its key won't do")] = ""
    die: Annotated[DieType, about("What each check is rolled with; the ruleset's `die` if left out")] | None = None
    needs: Annotated[Expression, about("The number to reach")] | None = None
    ladder: Annotated[list[Rung], few("In place of `needs`: rows of `when` and `needs`. With none true, it fails")] = []
    under: Annotated[bool, about("It passes at or under the number, and not at or over")] = False
    always: Annotated[Always, about("Faces that pass or fail whatever is needed")] = field(default_factory=Always)
    modifiers: Annotated[
        list[ModifierRule], few("Effects on this roll, each with a `why`. A positive `add` helps")
    ] = []
    cap: Annotated[
        list[int], Meta(min_length=2, max_length=2, description="The least and most that all modifiers add up to")
    ] = []
    instead: Annotated[Expression, about("A number that no modifier changes, used where it is likelier")] | None = None


class StepRule(RollRule, kw_only=True):
    key: Annotated[str, about("Its name for effects and the log: `hit`, `wound`, `save`")] = ""
    when: Annotated[Expression, about("The step and its effects are skipped unless this is true")] | None = None
    by: Annotated[Role, about("Who rolls it")] = "attacker"
    goes_on: (
        Annotated[Literal["pass", "fail"], about("Which dice go on: the attacker's passes, the target's failures")]
        | None
    ) = None
    table: Annotated[str, about("In place of all but `when`: a table that the attacker rolls on, hit or miss")] = ""
    test: Annotated[str, about("The same, for a test")] = ""
    dice: Annotated[Expression, about("How many times that table or test is rolled; once if left out")] | None = None

    @property
    def side_roll(self) -> ResultRule | None:
        """A roll for the attack as a whole, which no hit has to pass."""
        if not (self.table or self.test):
            return None
        return ResultRule(when=self.when, table=self.table, test=self.test, dice=self.dice)

    @property
    def stops_on_a_pass(self) -> bool:
        return self.goes_on == "fail" if self.goes_on else self.by == "target"

    @property
    def has_number(self) -> bool:
        return bool(self.needs or self.ladder or self.instead)


class TestRule(RollRule, kw_only=True):
    second_chance: Annotated[Expression, about("A failure passes after all on one more die of this; 0 for none")] | (
        None
    ) = None
    passes: Annotated[list[ResultRule], few("The results of a pass")] = field(default_factory=list, name="pass")
    fails: Annotated[list[ResultRule], few("The results of a failure")] = field(default_factory=list, name="fail")


class RowRule(ResultRule, kw_only=True):
    roll: Annotated[RollRange, about('The totals that it covers: 5, "3-5" or "9+"')]
    shows: Annotated[
        dict[str, Annotated[int, Meta(ge=0, le=99)]], about("Symbols, which later steps add up as TABLE.SYMBOL")
    ] = {}


class RollTable(Section, kw_only=True):
    name: Annotated[str, about("Its name in the log, where its key won't do")] = ""
    die: Annotated[DieType, about("What it is rolled with; the ruleset's `die` if left out")] | None = None
    counts: Annotated[Literal["every", "highest", "lowest"], about("Which of several rolls count")] = "every"
    rows: Annotated[list[RowRule], Meta(min_length=1, max_length=limits.ROWS_PER_TABLE, description="Its results")]


class OptionRule(Section, kw_only=True):
    help: Annotated[str, about("What it means")] = ""
    key: Annotated[str, about("Its letter in the attack's panel; a free one if left out")] = ""
    most: Annotated[int, whole(1, 999, "Above 1, it is a number from 0 to this, and not yes or no")] = 1
    when: Annotated[Expression, about("The panel offers it only while this is true")] | None = None
    deed: Annotated[str, about("With it, the attack has this deed's timing and cost")] = ""
    costs: Costs = {}


class FreeHits(Section, kw_only=True):
    name: Annotated[str, about("Their name in the log")]
    when: Annotated[Expression, about("They come only if this is true")] | None = None
    dice: Annotated[Expression, about("How many there may be")]
    needs: Annotated[Expression, about("What each die needs, with no modifier; no roll if left out")] | None = None


class AttackRules(Section, kw_only=True):
    like: (
        Annotated[Literal["shoot"], about("It is [shoot], less `refuse` and `free_hits`, with these changes")] | None
    ) = None
    dice: Annotated[Expression, about("How many dice it starts with; one for each model if left out")] | None = None
    options: Annotated[
        dict[str, OptionRule], about("What the players say about an attack, as expressions read it")
    ] = {}
    refuse: Annotated[list[Refusal], few("What forbids it")] = []
    steps: Annotated[
        list[StepRule], few("Its rolls, in order. With none and no `damage`, the players give the damage")
    ] = []
    hits_after: Annotated[str, about("The step after which hits are counted: `hit` or else the first, if left out")] = (
        ""
    )
    modifiers: Annotated[list[ModifierRule], few("Effects at any of its points, each with `on` and `why`")] = []
    damage: Annotated[Expression, about("What each hit deals; `weapon.damage` or else 1, if left out")] | None = None
    free_hits: Annotated[list[FreeHits], few("Hits that come first, and have nothing of the weapon's")] = []
    after: Annotated[list[ResultRule], few("Results for the attacker, once the damage is done")] = []
    engages: Annotated[bool, about("In close combat: the two stay engaged afterwards")] = True

    @property
    def chain(self) -> list[StepRule]:
        """The steps that each hit goes through."""
        return [step for step in self.steps if not step.side_roll]

    @property
    def side_rolls(self) -> list[ResultRule]:
        return [*filter(None, (step.side_roll for step in self.steps))]

    @property
    def rolls(self) -> list[ResultRule]:
        """What happens to the attacker, in order, whatever has hit."""
        return [*self.side_rolls, *self.after]

    @property
    def hit_step(self) -> str:
        keys = [step.key for step in self.chain]
        return self.hits_after or ("hit" if "hit" in keys or not keys else keys[0])

    @property
    def left_to_players(self) -> bool:
        return not self.steps and self.damage is None

    def deed_with(self, chosen: Container[str]) -> str:
        """The deed that these options make of it, if any."""
        return next((option.deed for name, option in self.options.items() if name in chosen and option.deed), "")


class Shrug(RollRule, kw_only=True):
    key: Annotated[str, about("Its name for effects")] = "ignore"


class HarmRule(Section, kw_only=True):
    spills: Annotated[bool, about("Damage that one model of a unit can't absorb goes on to the next")] = True
    ignore: Annotated[Shrug, about("A roll for each point of damage, which a pass ignores")] | None = None
    injury: Annotated[
        str, about("A table, rolled for the point that takes the last health and each after it. It says who is out")
    ] = ""
    out: Annotated[Expression, about("The bearer is out whenever this is true")] | None = None


class Deed(schema.Deed, kw_only=True):
    help: Annotated[str, about("What it is, for the menu")] = ""
    refuse: Annotated[list[Refusal], few("What forbids it")] = []
    costs: Costs = {}
    then: Annotated[list[ResultRule], few("Its results")] = []


class EventRule(ResultRule, kw_only=True):
    at: Annotated[str, about(f"The start of a phase, by its name, or one of: {', '.join(MOMENTS)}")]
    who: Annotated[Who, about('Whom it happens to. "Own" has the turn; a side is its first fighter in play')] = (
        "own fighters"
    )


class TurnRules(schema.TurnRules, kw_only=True):
    order: Annotated[
        Literal["activations", "sides"], about("Sides alternate one fighter at a time, or take whole turns")
    ] = "activations"
    first: Annotated[
        Literal["same", "ask", "roll", "finished first"],
        about("Who opens each round: the same side; whom the players say; the highest die; who ran out of fighters"),
    ] = "same"
    deeds: Annotated[dict[str, Deed], about("Each thing that a fighter can do. One of your own is a command")] = {}  # type: ignore[assignment]
    events: Annotated[list[EventRule], few("What happens by itself, in order")] = []


def expressions_in(part: object, place: str = "") -> Iterator[tuple[str, Expression]]:
    """Every expression in this part of a ruleset, with its dotted key."""
    for key, value in parts_of(part, place):
        if isinstance(value, Faces):
            value = value.lowest
        if isinstance(value, Expression):
            yield key, value


def parts_of(part: object, place: str = "") -> Iterator[tuple[str, object]]:
    """This part of a ruleset and all that is inside it, each with its dotted key."""
    yield place, part
    if isinstance(part, Struct):
        for name, key in zip(part.__struct_fields__, part.__struct_encode_fields__, strict=True):
            if value := getattr(part, name):
                yield from parts_of(value, f"{place}.{key}")
    elif isinstance(part, dict):
        for key, value in part.items():
            yield from parts_of(value, f"{place}.{key}")
    elif isinstance(part, list):
        for number, value in enumerate(part, 1):
            yield from parts_of(value, f"{place}[{number}]")


def within(place: str, faults: Iterator[Fault]) -> Iterator[Fault]:
    return ((f"{place}.{key}" if key else place, problem) for key, problem in faults)
