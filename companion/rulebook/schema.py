"""What every ruleset holds. Each game narrows these types with its own stats, weapons, settings and tables.

A field's `Meta(description=...)` is shown in the forms and the reference.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Annotated, Any, ClassVar, Generic, Literal, TypeVar

import msgspec
from msgspec import Meta

from companion import limits
from companion.model.fighter import Fighter, WeaponState
from companion.rulebook.acting import adjusted_stats, effects_of, number_bounds
from companion.rulebook.dotted_names import read_fighter, read_rules
from companion.rulebook.effects import ATTACK, ConditionRule, Point, Source, TraitRule, Vocabulary
from companion.rulebook.expression import Value
from companion.rulebook.glossary import Glossary, fallback_for
from companion.rulebook.section import Section as Section
from companion.rulebook.section import about as about
from companion.rulebook.section import whole as whole
from companion.rulebook.values import RollRange, Trait, find_trait, read_spelled, write_spelled
from companion.rulebook.warbands import Equipment, Item, ItemKind, Recruit, Scenario, WarbandList, WarbandRules
from companion.text import keyword, listing, suggestion, title

# A dotted key, and what is wrong with it.
Fault = tuple[str, str]
D66 = tuple(tens * 10 + ones for tens in range(1, 7) for ones in range(1, 7))


class Settings(Section, kw_only=True):
    enforce: Annotated[
        Literal["strict", "warn"], about("strict refuses what the rules forbid; warn lets it through with a note")
    ] = "strict"


class Stats(Section, kw_only=True):
    """Every game's stats include `health`."""


class Weapon(Section, kw_only=True):
    name: Annotated[str, about("The name on screen; the key if left out")] = ""
    traits: Annotated[list[Trait], about("Special rules; one that the app doesn't know shows as a reminder")] = []
    counts_as: Annotated[list[str], about("Weapon keys: a rule that names one of them holds for this one too")] = []

    @property
    def ranged(self) -> bool:
        raise NotImplementedError

    def has(self, trait: str) -> bool:
        return find_trait(self.traits, trait) is not None

    def rating(self, trait: str) -> int:
        """The trait's rating; 0 without the trait."""
        found = find_trait(self.traits, trait)
        return (found.rating or 0) if found else 0

    def faults(self, rules: Any) -> Iterator[Fault]:
        """What the types can't say: keys that need each other, and names that the ruleset must list."""
        return iter(())

    def unrated(self, *traits: str) -> Iterator[Fault]:
        for trait in self.traits:
            if trait.key in traits and not trait.rating:
                yield "traits", f'{trait} needs a rating: write "{title(trait.key)} (2)", for example.'


class Profile(Section, kw_only=True):
    """The keys of a profile besides the game's stats."""

    name: Annotated[str, about("The name on screen; the key if left out")] = ""
    weapons: Annotated[list[str], about('Weapon keys; in a unit, "key*3" says how many models carry it')] = []
    traits: Annotated[list[Trait], about("Skills and special rules")] = []
    models: Annotated[int, whole(1, limits.MODELS, "How many models it has")] = 1
    ammo: Annotated[int, whole(0, 999, "Ammo that it starts with")] | None = None
    counts_as: Annotated[list[str], about("Profile keys: a rule that names one of them holds for this one too")] = []


class Row(Section, kw_only=True):
    """One row of a table that is rolled on."""

    roll: Annotated[RollRange, about('The results that it covers: 5, "11-26" or "36+"')]
    text: Annotated[str, about("What the log says")]


class Topic(Section, kw_only=True):
    """One entry of the rules help."""

    title: Annotated[str, about("Its heading")]
    rule: Annotated[str, about("The game's own rule, in your words")] = ""
    house: Annotated[str, about("Your default, where the game is silent")] = ""


class Deed(Section, kw_only=True):
    """When something may be done in a battle, and what it costs."""

    takes: Annotated[dict[str, Annotated[int, Meta(ge=0, le=99)]], about("Actions that it uses, by kind")] = {}
    phases: Annotated[list[str], about("The phases that allow it; any if left out")] = []
    any_side: Annotated[bool, about("Whether it may be done in another side's turn")] = False


class TurnRules(Section, kw_only=True):
    order: Annotated[
        Literal["activations", "sides"], about("Sides alternate one fighter at a time, or take whole turns")
    ]
    phases: Annotated[list[str], about("The phases of a side's turn, in order")] = []
    opening: Annotated[str, about("The name of a phase that may come before the first round")] = ""
    rounds: Annotated[int, whole(0, 99, "The round limit that the screen offers for a first battle; 0 for none")] = 0
    actions: Annotated[dict[str, Annotated[int, Meta(ge=0, le=99)]], about("A fighter's actions per turn")] = {}
    deeds: Annotated[dict[str, Deed], about("The timing and cost of each thing that a fighter can do")] = {}


LineKind = Literal["stats", "weapon"]
SKIPPED = "-"  # in a line's order: a column that the game has no key for


class Lines(Section, kw_only=True):
    """The order in which a book prints things. `save?` may be left out, and `damage+ed` is a value such as 10+1."""

    stats: Annotated[
        list[str], about('The stats in a printed line\'s order; "-" skips one, and "KEY?" is optional')
    ] = []
    weapon: Annotated[
        list[str],
        about(
            'The same for a weapon; "damage+ed" is two keys printed as 10+1, and a key twice in a row takes two columns'
        ),
    ] = []


class AddedLater(Section, kw_only=True):
    """What a ruleset gained after players may have used the same keys for their own."""

    weapons: Annotated[list[str], about("Weapon keys that give way to a player's own, and to older names")] = []
    profiles: Annotated[list[str], about("The same for profiles")] = []
    by_profile: Annotated[list[str], about("Tables whose row for such a profile gives way with it")] = []


T = TypeVar("T")
S = TypeVar("S", bound=Stats)
W = TypeVar("W", bound=Weapon)
RowT = TypeVar("RowT", bound=Row)


class Rules(Section, Generic[S, W], kw_only=True, dict=True):
    DEEDS: ClassVar[tuple[str, ...]] = ()  # the entries of [turn.deeds] that the game reads
    LATER_STATS: ClassVar[tuple[str, ...]] = ()  # those added since a release, whose names an older roster may use
    LATER_DEEDS: ClassVar[tuple[str, ...]] = ()  # those that a ruleset of an earlier release lacks
    VOCABULARY: ClassVar[Vocabulary] = Vocabulary()
    LINES: ClassVar[Lines] = Lines()  # for a ruleset without `lines`; without either, the keys' own order
    MOST_ENTRIES: ClassVar[int] = 0  # in each of its tables; 0 where only the size of the file limits them
    UNPRINTED: ClassVar[tuple[str, ...]] = ()  # weapon keys that are no part of that last order

    game: Annotated[str, about("The procedures that this ruleset uses")]
    name: Annotated[str, about("The name on screen")]
    credit: Annotated[str, about("Whose game it is")] = ""
    unit: Annotated[str, about("What distances are measured in")] = ""
    settings: Settings = msgspec.field(default_factory=Settings)
    turn: TurnRules
    lines: Lines = msgspec.field(default_factory=Lines)
    traits: Annotated[dict[str, TraitRule], about("What each trait or skill does")] = {}
    conditions: Annotated[dict[str, ConditionRule | str], about("Each condition's effects, or just a reminder")] = {}
    defaults: Annotated[S, about("The stats that a profile gets where it gives none")]
    weapons: dict[str, W] = {}
    profiles: dict[str, dict[str, Any]] = {}  # each holds the keys of Profile and of the game's stats
    added_later: AddedLater = msgspec.field(default_factory=AddedLater)
    warband: Annotated[WarbandRules, about("What holds for all warbands")] = msgspec.field(default_factory=WarbandRules)
    lists: Annotated[Mapping[str, WarbandList], about("The lists that a warband can be founded from")] = {}
    recruits: Annotated[Mapping[str, Recruit], about("By profile, the terms of hiring it")] = {}
    equipment: Annotated[dict[str, Equipment], about("The equipment lists")] = {}
    item_kinds: Annotated[dict[str, ItemKind], about("What holds for all items of a kind")] = {}
    items: Annotated[dict[str, Item], about("What can be bought")] = {}
    scenarios: Annotated[Mapping[str, Scenario], about("The scenarios")] = {}

    @property
    def vocabulary(self) -> Vocabulary:
        return self.VOCABULARY

    @cached_property
    def points(self) -> dict[str, Point]:
        return {"attack": ATTACK} | self.vocabulary.points | (self.warband.POINTS if self.lists else {})

    @cached_property
    def item_keys(self) -> dict[str, str]:
        """Each item's key, by the keyword that a fighter's kit may spell it with."""
        return {keyword(key): key for key in self.items}

    def kind_of(self, item: str) -> ItemKind:
        """Anyone may carry what is of no kind."""
        return self.item_kinds.get(self.items[item].kind if item in self.items else "") or ItemKind(open=True)

    @cached_property
    def glossary(self) -> Glossary:
        with_effects = (key for key, rule in self.conditions.items() if not isinstance(rule, str))
        fallback = fallback_for(self.vocabulary.format_1, self.traits, with_effects)
        return Glossary(self.traits, self.conditions, fallback, self.vocabulary.built_in)

    @cached_property
    def stat_bounds(self) -> dict[str, tuple[int, int]]:
        return number_bounds(type(self.defaults))

    def tidy_line(self, kind: LineKind, line: str) -> str:
        """A printed line, less whatever this game's books add that the reader doesn't know."""
        return line

    def weapon_as_printed_for(self, stats: Mapping[str, Any], weapon: dict[str, Any]) -> dict[str, Any]:
        """A weapon's keys, where it was printed in the stat block of a fighter with these stats."""
        return weapon

    def as_printed(self, key: str, cell: str) -> dict[str, object]:
        """What one value of a printed line means, by key. A game overrides this where its books use another scale."""
        return {key: cell}

    def declared_stats(self) -> dict[str, int | str]:
        """The stats that the ruleset itself declares, with their defaults. A game written in Python has none."""
        return {}

    def sources(self, fighter: Fighter) -> list[Source]:
        """Whatever the fighter bears that can have effects, its weapons aside."""
        return self.glossary.of_fighter(fighter, (entry for entry in fighter.kit if keyword(entry) in self.item_keys))

    def stats(self, fighter: Fighter) -> S:
        """As they are now, with the effects of its traits and conditions."""
        own = self.own_stats(fighter)
        if not self.glossary.changes_stats:
            return own
        sources = self.sources(fighter)

        def read(name: str) -> Value:
            group, _, rest = name.partition(".")
            return read_fighter(fighter, own, sources, rest) if group == "bearer" else read_rules(self, rest) or 0

        acting = [each for each in effects_of(sources, read, lambda effect: effect.stat) if each.holds()]
        return adjusted_stats(own, self.stat_bounds, acting) if acting else own

    def own_stats(self, fighter: Fighter) -> S:
        """As they are written down. Whatever changes a stat for good starts from these."""
        try:
            return msgspec.convert(fighter.stats, type(self.defaults), dec_hook=read_spelled)
        except msgspec.ValidationError:
            # A save edited by hand may leave a stat out.
            whole = msgspec.to_builtins(self.defaults, enc_hook=write_spelled) | fighter.stats
            return msgspec.convert(whole, type(self.defaults), dec_hook=read_spelled)

    def weapon(self, carried: WeaponState) -> W:
        return self.weapons[carried.kind]

    @property
    def warband_game(self) -> str:
        """What a saved warband says that it is for."""
        return self.game

    def weapon_lineage(self, key: str) -> list[str]:
        """This key, then those that it counts as. A rule that names a weapon must look for the name among these."""
        return _lineage(key, self.weapons, lambda weapon: weapon.counts_as)

    def profile_lineage(self, key: str) -> list[str]:
        """The same for a profile."""
        return _lineage(key, self.profiles, lambda profile: profile.get("counts_as", []))

    def weapon_name(self, carried: WeaponState) -> str:
        """`Pistol`, and `Pistol 2` for a second copy."""
        name = self.weapon(carried).name or title(carried.kind)
        return f"{name} {carried.label.removeprefix(carried.kind).lstrip('-')}".strip()

    def distance(self, amount: float) -> str:
        return f"{amount:g}{self.unit}" if self.unit in ('"', "") else f"{amount:g} {self.unit}"

    def doubts(self) -> Iterator[Fault]:
        """What this game allows, but looks like a slip."""
        return iter(())

    def faults(self) -> Iterator[Fault]:
        """What the types can't say. A game adds its own to these."""
        phases = [*self.turn.phases, self.turn.opening] if self.turn.opening else self.turn.phases
        if len(set(phases)) < len(phases):
            yield "turn.phases", "a phase is listed twice: give each its own name."
        if self.turn.phases and self.turn.order == "activations":
            yield "turn.phases", 'phases need order = "sides".'
        for name in self.DEEDS:
            if name not in self.turn.deeds:
                yield f"turn.deeds.{name}", "is missing: say when it may be done and what it takes, or give {}."
        for name, deed in self.turn.deeds.items():
            yield from unlisted(f"turn.deeds.{name}", "deed", [name], (*self.DEEDS, *self.LATER_DEEDS))
            yield from unlisted(f"turn.deeds.{name}.phases", "phase", deed.phases, phases)
            yield from unlisted(f"turn.deeds.{name}.takes", "action", deed.takes, self.turn.actions)


def _lineage(key: str, entries: Mapping[str, T], counts_as: Callable[[T], list[str]]) -> list[str]:
    """Nearest first. A key that the ruleset lacks stays in: a warband may bring a copy without its original."""
    lineage = [key]
    for each in lineage:  # it grows as it is read
        for spelled in counts_as(entries[each]) if each in entries else ():
            original = next((known for known in entries if keyword(known) == keyword(spelled)), spelled)
            if original not in lineage:
                lineage.append(original)
    return lineage


def faults_in_words(faults: Iterable[Fault]) -> str:
    return " ".join(f"{key}: {problem}" for key, problem in faults)


def unlisted(key: str, what: str, words: Iterable[str], known: Iterable[str]) -> Iterator[Fault]:
    names = list(known)
    for word in words:
        if word not in names:
            yield key, f'there is no {what} "{word}": {suggestion(word, names)}'


def row_for(rows: Iterable[RowT], result: int) -> RowT:
    return next(row for row in rows if result in row.roll)


def coverage_faults(key: str, rows: Iterable[Row], results: Sequence[int]) -> Iterator[Fault]:
    """Each result of a table's dice must land on exactly one row."""
    spans = [row.roll for row in rows]
    landings = {result: sum(result in span for span in spans) for result in results}
    if gaps := [str(result) for result, count in landings.items() if count == 0]:
        yield key, f"no row covers {listing(gaps)}: widen a row's roll."
    if overlaps := [str(result) for result, count in landings.items() if count > 1]:
        yield key, f"more than one row covers {listing(overlaps)}: narrow a row's roll."
