"""What the types can't say about a game written in TOML: names that must exist, and keys that need each other."""

import re
from collections.abc import Iterator
from keyword import iskeyword

from msgspec.structs import replace

from companion import limits
from companion.errors import InputError
from companion.games.custom.language import (
    MOMENTS,
    PANEL_KEYS,
    AttackRules,
    Deed,
    EventRule,
    ModifierRule,
    OptionRule,
    ResultRule,
    RollRule,
    RollTable,
    StepRule,
    TestRule,
    parts_of,
    within,
)
from companion.games.custom.schema import FACTS, POINTS, Rules, names_in
from companion.rulebook.effect_checks import PLAIN_NAMES, Names, check_effect
from companion.rulebook.effects import as_name
from companion.rulebook.expression import Expression
from companion.rulebook.schema import Fault, unlisted
from companion.text import keyword, listing

_COMMAND_WORDS = ("fighter", "target", "weapon", "dist", "dice", "force", "result", "firing", "fighting", "table")
_MAY_BE_DICE = re.compile(r"(shoot|fight)\.(dice|free_hits\[\d+\]\.dice)|.*\.(damage|level|slain|add\..*)")


def language_faults(rules: Rules) -> Iterator[Fault]:
    if too_many := list(_size_faults(rules)):
        yield from too_many
        return
    names = Names(rules)
    yield from _key_faults(rules)
    for place, part in rules.own_parts():
        if isinstance(part, Expression) and ".modifiers[" not in place:
            yield from ((place, problem) for problem in _expression_faults(names, place, part))
        yield from within(place, _part_faults(rules, names, place, part))
    for key, weapon in rules.weapons.items():
        for name, stat in rules.WEAPON_KEYS.items():
            if stat.kind == "bands" and len(getattr(weapon, name)) not in (1, len(weapon.bands)):
                yield f"weapons.{key}.{name}", "give one number, or one for each band of its range."
    yield from unlisted("harm.injury", "table", filter(None, [rules.harm.injury]), rules.tables)
    if rules.turn.opening:
        yield "turn.opening", 'no game written in TOML has one: use an event with at = "battle start".'
    yield from _loop_faults(rules)
    yield from _tag_faults(rules)


def _size_faults(rules: Rules) -> Iterator[Fault]:
    sizes = {place: len(getattr(rules, place)) for place in ("tests", "tables", "counters")}
    sizes["turn.deeds"] = len(rules.turn.deeds)
    sizes |= {f"{verb}.options": len(attack.options) for verb, attack in rules.attacks.items()}
    for place, size in sizes.items():
        if size > limits.ENTRIES_PER_LIST:
            yield place, f"has {size:,} entries, and the limit is {limits.ENTRIES_PER_LIST}: take some out."


def is_word(key: str) -> bool:
    """Whether it can be both a word of a command and a name in an expression."""
    return bool(re.fullmatch(r"[^\W\d_]\w*", as_name(key))) and as_name(key).isidentifier() and key == key.lower()


def _key_faults(rules: Rules) -> Iterator[Fault]:
    """Steps, tests and tables are all points for effects, so no two can share a name."""
    for place, table in (("tests", rules.tests), ("tables", rules.tables), ("counters", rules.counters)):
        for key in table:
            if not is_word(key):
                yield f"{place}.{key}", "start its name with a letter, and use small letters, digits and -."
    taken = dict.fromkeys([*POINTS, "attack", "range"], "the game itself")
    for place, keys in (("tests", rules.tests), ("tables", rules.tables)):
        for key in keys:
            if keyword(key) in taken:
                yield f"{place}.{key}", f"is a name in {taken[keyword(key)]} too: choose another."
            taken[keyword(key)] = f"[{place}]"
    del taken["hit"]
    for verb in ("shoot", "fight"):
        for number, step in enumerate(getattr(rules, verb).steps, 1):
            if keyword(step.key) in taken:
                yield f"{verb}.steps[{number}].key", f"is a name in {taken[keyword(step.key)]} too: choose another."
    for key, counter in rules.counters.items():
        if counter.owner == "fighter" and as_name(key) in (*rules.STATS, "ammo", "shock", "damage", "models"):
            yield f"counters.{key}", "every fighter has that already: choose another name."
        if counter.owner == "table" and as_name(key) in (*PLAIN_NAMES, *FACTS, "side", "phase"):
            yield f"counters.{key}", "that already has a meaning: choose another name."


def _expression_faults(names: Names, place: str, expression: Expression) -> Iterator[str]:
    for name in sorted(expression.names):
        if problem := names.fault(name):
            yield problem
        elif name in ("rating", "level"):
            yield f'only a trait or condition has a "{name}": name it, as in weapon.blast or target.pinned.'
    if expression.has_dice and not _MAY_BE_DICE.fullmatch(place):
        yield f'"{expression}" has dice, and a plain number is needed here.'
    elif not expression.names:
        try:
            expression.value(lambda name: 0)
        except InputError as error:
            yield f'"{expression}" {error}'


def _part_faults(rules: Rules, names: Names, place: str, part: object) -> Iterator[Fault]:
    if isinstance(part, RollRule):
        point = place.removeprefix("tests.") if isinstance(part, TestRule) else getattr(part, "key", "")
        yield from _roll_faults(rules, names, part, point)
    if isinstance(part, ResultRule | StepRule):
        yield from unlisted("table", "table", filter(None, [part.table]), rules.tables)
        yield from unlisted("test", "test", filter(None, [part.test]), rules.tests)
        if part.table and part.test:
            yield "test", "give `table` or `test`, not both: make it two entries."
        if part.dice and not (part.table or part.test):
            yield "dice", 'is how often a `table` or `test` is rolled. For a 2d6 roll, write die = "2d6".'
    if isinstance(part, OptionRule | Deed):
        yield from unlisted("costs", "counter", part.costs, rules.counters)
    match part:
        case StepRule():
            yield from _step_faults(part)
        case TestRule() if not (part.needs or part.ladder):
            yield "needs", "is missing: give the number to reach, or a ladder."
        case ResultRule():
            yield from _result_faults(rules, part)
        case RollTable():
            yield from _table_faults(rules, part)
        case AttackRules():
            yield from _attack_faults(rules, names, place, part)
        case Deed() if not is_word(place.removeprefix("turn.deeds.")):
            yield "", "start its name with a letter, and use small letters, digits and -."


def _roll_faults(rules: Rules, names: Names, roll: RollRule, point: str) -> Iterator[Fault]:
    die = rules.die_of(roll)
    if die.is_d66:
        yield "die", "a d66 is for tables only."
    if roll.needs and roll.ladder:
        yield "ladder", "give `needs` or `ladder`, not both."
    if roll.cap and roll.cap[0] > roll.cap[1]:
        yield "cap", "give the least first, as in [-1, 1]."
    for key, faces in (("pass", roll.always.passes), ("fail", roll.always.fails)):
        if faces and die.count > 1 and (faces.lowest or faces.fixed != {1}):
            yield f"always.{key}", f"on {die} it can only be [1], for all 1s: hold `needs` with min or max instead."
        elif faces and max(faces.fixed, default=0) > die.sides:
            yield f"always.{key}", f"a d{die.sides} never shows {max(faces.fixed)}: give a face from 1 to {die.sides}."
    if point:
        yield from _modifier_faults(rules, names, roll.modifiers, point)


def _modifier_faults(rules: Rules, names: Names, modifiers: list[ModifierRule], point: str) -> Iterator[Fault]:
    for number, modifier in enumerate(modifiers, 1):
        place = f"modifiers[{number}]"
        if modifier.stat or modifier.bearer:
            yield place, "`stat` and `bearer` are for traits and conditions: use `when` with attacker. or target. here."
        else:
            yield from within(place, check_effect(rules, names, replace(modifier, on=modifier.on or point)))


def _step_faults(step: StepRule) -> Iterator[Fault]:
    if step.side_roll:
        if step.key or step.has_number or step.modifiers:
            yield "", "a step with `table` or `test` takes only `when` and `dice` besides: make it two steps."
    elif not step.key:
        yield "key", 'is missing: name the step, as in key = "hit".'
    elif not is_word(step.key) or step.key != keyword(step.key):
        yield "key", "start it with a letter, and use small letters, digits and -."


def _result_faults(rules: Rules, result: ResultRule) -> Iterator[Fault]:
    conditions = rules.glossary.conditions
    yield from unlisted("mark", "condition", [keyword(result.mark)] if result.mark else [], conditions)
    yield from unlisted("unmark", "condition", map(keyword, result.unmark), conditions)
    stats = [name for name, stat in rules.STATS.items() if stat.kind != "dice"]
    yield from unlisted("add", "counter or stat", result.add, [*rules.counters, *stats])
    if result.level and not (result.mark or result.unmark):
        yield "level", "is a level of the condition in `mark` or `unmark`: add one, or take this out."
    if isinstance(result, EventRule):
        yield from unlisted("at", "phase or moment", [result.at], [*rules.turn.phases, *MOMENTS])
        personal = result.mark or result.unmark or result.damage or result.slain or result.out
        if personal and not result.who.endswith("fighters"):
            yield "who", 'a side can\'t be marked or harmed: use "own fighters" or "all fighters".'


def _table_faults(rules: Rules, table: RollTable) -> Iterator[Fault]:
    totals = sorted(rules.die_of(table).totals().weights)
    if gaps := [str(total) for total in totals if not any(total in row.roll for row in table.rows)]:
        yield "rows", f"no row covers {listing(gaps)}: widen a row's roll."
    sure = [row for row in table.rows if not row.when]
    if twice := [str(total) for total in totals if sum(total in row.roll for row in sure) > 1]:
        yield "rows", f"more than one row covers {listing(twice)}: narrow a row's roll, or give it a `when`."


def _attack_faults(rules: Rules, names: Names, verb: str, attack: AttackRules) -> Iterator[Fault]:
    if attack.like and verb == "shoot":
        yield "like", "belongs in [fight]."
    keys = [step.key for step in rules.attacks[verb].chain]
    if twice := [key for key in dict.fromkeys(keys) if key and keys.count(key) > 1]:
        yield "steps", f'two steps have the key "{twice[0]}": give each its own.'
    yield from unlisted("hits_after", "step", filter(None, [attack.hits_after]), keys)
    yield from _modifier_faults(rules, names, attack.modifiers, "")
    yield from _order_faults(rules, attack)
    letters = [option.key for option in rules.attacks[verb].options.values()]
    for name, option in attack.options.items():
        place = f"options.{name}"
        if not is_word(name) or iskeyword(as_name(name)):
            yield place, "start its name with a letter, and use small letters, digits and -."
        elif as_name(name) in (*_COMMAND_WORDS, *PLAIN_NAMES, *FACTS):
            yield place, f'every attack has "{name}" already: take this out, or choose another name.'
        if option.key and (not re.fullmatch("[a-z]", option.key) or option.key in PANEL_KEYS):
            yield f"{place}.key", f"must be one small letter, and not {listing(PANEL_KEYS, 'or')}."
        elif option.key and letters.count(option.key) > 1:
            yield f"{place}.key", f'another option has "{option.key}" too: choose another letter.'
        yield from unlisted(f"{place}.deed", "deed", filter(None, [option.deed]), rules.turn.deeds)


def _order_faults(rules: Rules, attack: AttackRules) -> Iterator[Fault]:
    """A step can read only what has been rolled before it."""
    ahead = {f"{as_name(step.key)}.needs" for step in attack.chain} | rules.symbols
    for number, step in enumerate(attack.steps, 1):
        for name in sorted(names_in(step) & ahead):
            problem = f'"{name}" isn\'t known yet: it must come from an earlier step.'
            if name == f"{as_name(step.key)}.needs":
                problem += " Beside `natural`, a `when` reads this step's number as `needs`."
            yield f"steps[{number}]", problem
        ahead = {name for name in ahead if name.partition(".")[0] != as_name(step.table or step.key)}


def _tag_faults(rules: Rules) -> Iterator[Fault]:
    """Anywhere but on a hit's own way and in `after`, a tag would read as 0."""
    parts: dict[str, object] = {"turn": rules.turn, "harm.out": rules.harm.out}
    for verb in ("shoot", "fight"):
        attack: AttackRules = getattr(rules, verb)
        parts |= {f"{verb}.{key}": getattr(attack, key) for key in ("dice", "options", "refuse", "free_hits")}
        parts |= {f"{verb}.steps[{number}]": step.side_roll for number, step in enumerate(attack.steps, 1)}
    parts["harm.injury"] = ResultRule(table=rules.harm.injury)
    for place, part in parts.items():
        for tag in rules.tags_read(part):
            way_out = "a later step, `damage`, a modifier or the attack's `after` can read it."
            yield place, f'"hit.{as_name(tag)}" isn\'t known here: {way_out}'


def _loop_faults(rules: Rules) -> Iterator[Fault]:
    """A roll that can lead back to itself would have no exact odds, and might never end."""
    rolls: dict[str, object] = {f"tables.{key}": table for key, table in rules.tables.items()}
    rolls |= {f"tests.{key}": test for key, test in rules.tests.items()}
    leads = {place: _rolls_called_for(rules, roll) & rolls.keys() for place, roll in rolls.items()}
    for place in rolls:
        reached, waiting = set(), set(leads[place])
        while waiting:
            reached |= waiting
            waiting = {further for each in waiting for further in leads[each]} - reached
        if place in reached:
            yield place, "can lead back to itself: make the second roll on a table or test of its own."


def _rolls_called_for(rules: Rules, roll: object) -> set[str]:
    called = set()
    for _, result in parts_of(roll):
        if isinstance(result, ResultRule):
            called |= {f"tables.{result.table}", f"tests.{result.test}"}
            if result.damage:
                called.add(f"tables.{rules.harm.injury}")
    return called
