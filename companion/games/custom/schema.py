"""What every game written in TOML holds. `declarations` adds each one's own stats and weapon keys."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal

import msgspec
from msgspec import Meta, field
from msgspec.structs import replace

from companion import limits
from companion.games.custom import trackers
from companion.games.custom.army_lists import ArmyLists
from companion.games.custom.keywords import KEYWORD, KeywordGlossary
from companion.games.custom.language import (
    AttackRules,
    CounterRule,
    HarmRule,
    ModifierRule,
    ResultRule,
    RollRule,
    RollTable,
    Stat,
    TestRule,
    TurnRules,
    expressions_in,
    parts_of,
)
from companion.games.custom.values import DieType
from companion.games.custom.wording import words_of
from companion.rulebook import schema
from companion.rulebook.effects import NUMBER, ROLL, STEP, Point, Source, Vocabulary, as_name
from companion.rulebook.expression import Expression
from companion.rulebook.glossary import Glossary
from companion.rulebook.schema import Topic, about, whole
from companion.rulebook.values import write_spelled
from companion.text import keyword

MELEE = "melee"  # the trait that lets a weapon with a range fight too
WEAPON_KEY = "A weapon's key"
FACTS = {
    "mod": "The players' own modifier, which the step that hits takes by itself",
    "band": "The range band that the distance falls in: 1 for the first, and one more than the last beyond it",
}
NAMED_BY_THE_FILE = {
    "OPTION": "An option of the attack: 1 or 0, or its number",
    "STEP.needs": "What an earlier step needed, with its modifiers, even above the die's top; 0 if it had no roll",
    "hit.TAG": "In `after`: how many of the attack's dice were given that tag, whether they passed or failed",
    "TABLE.SYMBOL": "How many of that symbol this attack's rolls on that table have shown",
    "COUNTER": "The table's counter. A fighter's is `bearer.COUNTER`, and a side's is `side.COUNTER`",
    "side.CONDITION": "How many of the side's fighters in play have it",
    "target.carrying.TRAIT": "How many of its models carry a weapon with that trait; the same for the attacker",
    "target.keyword": "In a trait whose key ends in `*`: it has the trait that stands for the `*`",
}
POINTS = {
    "actions": Point("How many actions the attack takes, of the first kind that its deed does", NUMBER, unit="actions"),
    "dice": Point("How many dice the attack starts with", NUMBER, unit="dice", rolled=True),
    "models": Point("How many of the target's models the attack can harm", NUMBER, unit="models"),
    "hit": Point("The step after which hits are counted", STEP | {"backfire"}, unit="to hit", tagged=True),
    "damage": Point("What one hit deals", NUMBER | {"spread", "mark"}, unit="damage", rolled=True, tagged=True),
    "test": Point("Any test that isn't a weapon's", ROLL | {"dice"}),
}
Bands = Annotated[list[Annotated[float, Meta(ge=0, le=9999)]], Meta(min_length=1, max_length=9)]


class Weapon(schema.Weapon, kw_only=True):
    range: Annotated[
        Literal["melee"] | Bands | None,
        about('"melee", a distance, or the end of each range band: [8, 24]. The trait Melee lets it fight too'),
    ] = None
    magazine: Annotated[int, whole(0, 999, "Attacks before it is empty; 0 for no end")] = 0
    reload: Annotated[int, whole(0, 99, "Reloads that it takes to fill; 0 if it can't be reloaded")] = 1
    cooldown: Annotated[int, whole(0, 99, "Turns of its bearer's that it must sit out after each attack")] = 0
    uses: Annotated[int, whole(0, 999, "Attacks in one battle; 0 for no end")] = 0

    @property
    def ranged(self) -> bool:
        return self.range != "melee"

    @property
    def bands(self) -> list[float]:
        return self.range if isinstance(self.range, list) else []


class Rules(schema.Rules[Any, Weapon], kw_only=True, dict=True):
    MOST_ENTRIES = limits.ENTRIES_PER_TABLE
    UNPRINTED = ("magazine", "reload", "cooldown", "uses")
    STATS: ClassVar[dict[str, Stat]] = {}  # both by the names that expressions use
    WEAPON_KEYS: ClassVar[dict[str, Stat]] = {}

    die: Annotated[DieType, about("The game's usual die")] = field(default_factory=lambda: DieType(1, 6))
    declared: Annotated[dict[str, Stat | int | str], about('Stats; a bare 3, "4+" or "D6" is a default')] = field(
        default_factory=dict, name="stats"
    )
    weapon_keys: Annotated[dict[str, Stat | int | str], about("A weapon's keys; those in use if left out")] = {}
    keywords: Annotated[list[str], about("Traits that only say what a fighter is, and so are no reminders")] = []
    counters: Annotated[dict[str, CounterRule], about("What is counted besides health")] = {}
    turn: Annotated[TurnRules, about("Rounds, turns and actions")] = field(default_factory=TurnRules)
    shoot: Annotated[AttackRules, about("Shooting")] = field(default_factory=AttackRules)
    fight: Annotated[AttackRules, about("Close combat")] = field(default_factory=AttackRules)
    harm: Annotated[HarmRule, about("What damage does")] = field(default_factory=HarmRule)
    tests: Annotated[dict[str, TestRule], about("Tests, such as morale")] = {}
    tables: Annotated[dict[str, RollTable], about("Tables and special dice")] = {}
    army_lists: Annotated[ArmyLists, about("How BattleScribe and New Recruit lists are read")] = field(
        default_factory=ArmyLists
    )
    topics: Annotated[list[Topic], Meta(max_length=limits.ROWS_PER_TABLE, description="The rules help")] = []

    @property
    def warband_game(self) -> str:
        """Every game written in TOML has the same `game`, so its name tells them apart."""
        return self.name

    def declared_stats(self) -> dict[str, int | str]:
        stats: dict[str, int | str] = msgspec.to_builtins(self.defaults, enc_hook=write_spelled)
        return stats

    @cached_property
    def attacks(self) -> dict[str, AttackRules]:
        """By command, with `like` filled in: a step takes the place of the one with its key, or else comes last."""
        fight = self.fight
        if fight.like:
            shared = ("dice", "hits_after", "modifiers", "damage", "after")
            fight = replace(fight, **{key: getattr(fight, key) or getattr(self.shoot, key) for key in shared})
            own = {step.key: step for step in fight.chain}
            kept = [own.get(step.key, step) for step in self.shoot.steps]
            fight.steps = kept + [step for step in fight.steps if not any(step is each for each in kept)]
            fight.options = self.shoot.options | fight.options
        return {"shoot": self.shoot, "fight": fight}

    def serves(self, weapon: Weapon, ranged: bool) -> bool:
        """Whether the weapon is one to shoot with, or to fight with."""
        if weapon.range is not None:
            return weapon.ranged == ranged or (not ranged and self.glossary.has(weapon.traits, MELEE))
        return not ranged or self.attacks["fight"].left_to_players

    def tidy_line(self, kind: schema.LineKind, line: str) -> str:
        """A column's title is a label too. Where no value can be dice, `D3` is a letter and its number."""
        declared = self.STATS if kind == "stats" else self.WEAPON_KEYS
        if not any(stat.kind == "dice" for stat in declared.values()):
            line = re.sub(r"\b([dD])(?=[0-9])", r"\1 ", line)
        for key, stat in declared.items():
            if len(stat.name) > 2:
                line = re.sub(rf"(?i)\b{re.escape(stat.name)}(?=:? ?[0-9])", words_of(key), line)
        return re.sub(r"\b[0-9]+ ?pts\b", "", line)

    def own_parts(self) -> Iterator[tuple[str, object]]:
        """All that this kind of game adds to a ruleset, each part with its dotted key."""
        for key in ("turn", "shoot", "fight", "harm", "tests", "tables"):
            yield from parts_of(getattr(self, key), key)

    @cached_property
    def weapon_tests(self) -> set[str]:
        """The tests that are about a weapon, such as an ammo check."""
        return {key for key, test in self.tests.items() if self.needs_weapon(test)}

    def needs_weapon(self, part: object) -> bool:
        return self.can_set_weapon(part) or any(name.startswith("weapon.") for name in names_in(part))

    def can_set_weapon(self, part: object) -> bool:
        return any(isinstance(each, ResultRule) and each.weapon for each in self._reached_from(part))

    def _reached_from(self, part: object) -> Iterator[object]:
        """All that is in this part of the ruleset, and in the tests and tables that it leads to."""
        waiting, seen = [part], set()
        while waiting:
            for _, each in parts_of(waiting.pop()):
                yield each
                if isinstance(each, ResultRule) and (each.table, each.test) not in seen:
                    seen.add((each.table, each.test))
                    waiting += [self.tables.get(each.table), self.tests.get(each.test)]

    @cached_property
    def results_stop_weapons(self) -> bool:
        return any(isinstance(part, ResultRule) and part.weapon for _, part in self.own_parts())

    @cached_property
    def names_read(self) -> dict[str, set[str]]:
        """What each attack reads for its hits and its refusals, by command."""
        return {
            verb: names_in(replace(attack, options={}, after=[], steps=attack.chain))
            for verb, attack in self.attacks.items()
        }

    @cached_property
    def limits_weapons(self) -> bool:
        """Whether each weapon is used once, where other games count a fighter's actions."""
        return any("weapon.used" in names for names in self.names_read.values())

    @cached_property
    def symbols(self) -> set[str]:
        """`firepower.hits`."""
        tables = self.tables.items()
        return {symbol_name(key, symbol) for key, table in tables for row in table.rows for symbol in row.shows}

    def tags_read(self, part: object) -> list[str]:
        """By this part of the ruleset, and by the tests and tables that it leads to."""
        names = names_in([each for each in self._reached_from(part) if isinstance(each, Expression)]) - self.symbols
        tags = {name.removeprefix("hit.") for name in names if name.startswith("hit.")}
        return sorted(map(keyword, tags - {"needs"}))

    @cached_property
    def tags_counted(self) -> dict[str, list[str]]:
        """By command, the tags that its `after` reads. There, each is the number of dice that were given it."""
        return {verb: self.tags_read(attack.after) for verb, attack in self.attacks.items()}

    @cached_property
    def names_for_rolls(self) -> set[str]:
        """What the tests, tables and results of an attack can depend on."""
        rolls = [
            ResultRule(table=self.harm.injury),
            *(each for attack in self.attacks.values() for each in attack.rolls),
        ]
        reached = [each for each in self._reached_from([*rolls, self.harm]) if isinstance(each, Expression)]
        apart = {"actions", *(step.key for attack in self.attacks.values() for step in attack.chain)}
        described = (*self.traits.values(), *self.glossary.conditions.values())
        effects = [each for rule in described for each in rule.effects]
        effects += [each for attack in self.attacks.values() for each in attack.modifiers]
        return names_in([*reached, *(each for each in effects if keyword(each.on) not in apart)])

    @cached_property
    def trials(self) -> dict[object, Any]:
        """What the odds have played out under these rules, for the next key in the panel to find."""
        return {}

    @cached_property
    def modifier_sources(self) -> dict[str, list[Source]]:
        """The modifiers as effects: each attack's by its command, and under "" those that hold anywhere."""
        sources = {
            verb: [
                *_as_sources(attack.modifiers, "", verb),
                *(each for step in attack.chain for each in _as_sources(step.modifiers, step.key, f"{verb}.steps")),
            ]
            for verb, attack in self.attacks.items()
        }
        sources[""] = [
            each for key, test in self.tests.items() for each in _as_sources(test.modifiers, key, f"tests.{key}")
        ]
        if shrug := self.harm.ignore:
            sources[""] += _as_sources(shrug.modifiers, shrug.key, "harm.ignore")
        return sources

    def die_of(self, roll: RollRule | RollTable) -> DieType:
        return roll.die or self.die

    @cached_property
    def glossary(self) -> Glossary:
        expressions = (part for _, part in self.own_parts() if isinstance(part, Expression))
        read = {name.rpartition(".")[2] for each in expressions for name in each.names if "." in name}
        glossary = KeywordGlossary(self.traits, self.conditions, {*read, MELEE, *map(as_name, self.keywords)})
        # This has a fighter looked at again whenever its conditions change, which `out` may read.
        glossary.changes_stats |= self.harm.out is not None
        return glossary

    @property
    def vocabulary(self) -> Vocabulary:
        return self._vocabulary

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        modifiers = [part for _, part in self.own_parts() if isinstance(part, ModifierRule)]
        counters = {as_name(key): counter for key, counter in self.counters.items()}
        names = [
            *(as_name(key) for attack in self.attacks.values() for key in attack.options),
            *(f"{as_name(step.key)}.needs" for attack in self.attacks.values() for step in attack.chain),
            *(f"weapon.{key}" for key in (*trackers.WEAPON_NAMES, *self.WEAPON_KEYS)),
            *(f"side.{key}" for key in (*trackers.SIDE_NAMES, *map(as_name, self.conditions))),
            *(f"side.{key}" for key, counter in counters.items() if counter.owner == "side"),
            *(key for key, counter in counters.items() if counter.owner == "table"),
            *self.symbols,
        ]
        tracked = [key for key, counter in counters.items() if counter.owner == "fighter"]
        tracked += [KEYWORD, *map(as_name, self.keywords), *(f"carrying.{as_name(key)}" for key in self.traits)]
        return Vocabulary(
            points=self._points(),
            facts=FACTS | dict.fromkeys(names, ""),
            tracked=trackers.FIGHTER_NAMES | dict.fromkeys(tracked, ""),
            tests=dict.fromkeys(map(as_name, self.tests), ""),
            modifiers=("mod", *(each.key for each in modifiers)),
            tags=tuple(as_name(each.tag) for each in modifiers if each.tag),
        )

    def _points(self) -> dict[str, Point]:
        points = {}
        for key, stat in self.WEAPON_KEYS.items():
            points[keyword(key)] = Point(
                WEAPON_KEY, NUMBER, unit=stat.name or key, rolled=stat.kind == "dice", tagged=True
            )
        points["range"] = Point(WEAPON_KEY, NUMBER, unit="range")
        for key in self.tables:
            points[keyword(key)] = Point("A table's roll", NUMBER, unit=words_of(key), tagged=True)
        for key, test in self.tests.items():
            points[keyword(key)] = Point("A test", ROLL | {"dice"}, sides=self.die_of(test).sides)
        points |= POINTS
        if shrug := self.harm.ignore:
            unit, sides = "to ignore damage", self.die_of(shrug).sides
            points[keyword(shrug.key)] = Point("Ignoring damage", ROLL, "target", unit, sides, tagged=True)
        for attack in self.attacks.values():
            for step in attack.chain:
                unit = f"for {step.name}" if step.name else f"to {words_of(step.key)}"
                sides = self.die_of(step).sides
                points[keyword(step.key)] = Point("A step", POINTS["hit"].takes, step.by, unit, sides, tagged=True)
        return points


def symbol_name(table: str, symbol: str) -> str:
    return f"{as_name(table)}.{as_name(symbol)}"


def names_in(part: object) -> set[str]:
    return {name for _, expression in expressions_in(part) for name in expression.names}


def _as_sources(modifiers: list[ModifierRule], point: str, place: str) -> list[Source]:
    return [
        Source(each.key, each.reason, 1, [replace(each, on=each.on or point)], f"{place}.modifiers")
        for each in modifiers
    ]
