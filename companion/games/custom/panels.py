"""The roster's and the Weapons panel's columns and badges, and the rules help, all from the ruleset."""

from collections.abc import Iterator
from functools import partial

from companion.engine.display import RosterColumn, WeaponColumn
from companion.engine.table import Table
from companion.engine.units import models_left
from companion.games.custom import counters, trackers, weapons
from companion.games.custom.language import AttackRules, RollRule, Stat
from companion.games.custom.results import name_of_table, name_of_test
from companion.games.custom.schema import Rules
from companion.games.custom.wording import in_words, words_of
from companion.model.fighter import Fighter, WeaponState
from companion.rulebook.schema import Topic
from companion.text import listing, stat_title, title


def _shown(stat: Stat, value: object) -> str:
    if stat.kind == "roll":
        return f"{value}+" if value else "-"
    return "/".join(f"{each:+d}" if each else "-" for each in value) if isinstance(value, list) else str(value)


def _stat(name: str, table: Table[Rules], fighter: Fighter) -> str:
    return _shown(table.rules.STATS[name], getattr(table.rules.stats(fighter), name))


def _key(name: str, table: Table[Rules], fighter: Fighter, carried: WeaponState) -> str:
    return _shown(table.rules.WEAPON_KEYS[name], getattr(table.rules.weapon(carried), name))


def _range(table: Table[Rules], fighter: Fighter, carried: WeaponState) -> str:
    weapon = table.rules.weapon(carried)
    if not weapon.bands:
        return "" if table.rules.serves(weapon, ranged=True) else "melee"
    return "/".join([*(f"{end:g}" for end in weapon.bands[:-1]), table.rules.distance(weapon.bands[-1])])


def _cooldown(table: Table[Rules], fighter: Fighter, carried: WeaponState) -> str:
    return str(table.rules.weapon(carried).cooldown or "")


def roster_columns(rules: Rules) -> tuple[RosterColumn, ...]:
    """Health has the bar, so it gets a column only where the ruleset gives it a title."""
    stats = {name: stat for name, stat in rules.STATS.items() if name != "health" or stat.name}
    return tuple(
        RosterColumn(stat.name or stat_title(name), partial(_stat, name), stat=name) for name, stat in stats.items()
    )


def weapon_columns(rules: Rules) -> tuple[WeaponColumn, ...]:
    own = (WeaponColumn(stat.name or stat_title(name), partial(_key, name)) for name, stat in rules.WEAPON_KEYS.items())
    return (WeaponColumn("Rng", _range), *own, WeaponColumn("Cooldown", _cooldown))


def _counter_name(key: str) -> str:
    """`CP`, `flesh wounds`."""
    return stat_title(key) if len(key) <= 2 else words_of(key)


def badges(table: Table[Rules], fighter: Fighter) -> list[str]:
    if not fighter.in_play:
        return []
    words = []
    if fighter.full_models > 1 and fighter.damage:
        health = table.rules.stats(fighter).health
        words.append(f"one at {health - fighter.damage}/{health}")
    if trackers.has_moved(table, fighter) and (table.state.turn is None or table.state.turn.side == fighter.side):
        words.append("moved")
    for key, counter in table.rules.counters.items():
        if counter.owner == "fighter" and (value := counters.value_of(table, fighter, key)):
            words.append(f"{_counter_name(key)} {value}")
    return words


def weapon_badge(table: Table[Rules], fighter: Fighter, carried: WeaponState) -> str:
    words = [f"×{fighter.carrying(carried)}"] if fighter.full_models > 1 else []
    if table.rules.limits_weapons and (used := trackers.USED_BY.get(carried)):
        waiting = fighter.carrying(carried) - used
        words.append(f"{waiting} to go" if waiting > 0 else "used")
    return " ".join([*words, *weapons.counts_in_words(table.rules.weapon(carried), carried)])


def side_summary(table: Table[Rules], side: str) -> str:
    """Outside a battle, the roster shows a side's counters with the rest of its purse."""
    purse = table.purse(side) if table.in_battle else {}
    held = [f"{_counter_name(key)} {amount}" for key, amount in purse.items() if amount and key in table.rules.counters]
    return "  ".join(filter(None, [_models_left(table, side), *held]))


def _models_left(table: Table[Rules], side: str) -> str:
    fielded = [unit for unit in table.state.of_side(side) if unit.fielded]
    return models_left(fielded) if any(unit.full_models > 1 for unit in fielded) else ""


def topics(rules: Rules) -> list[Topic]:
    """The author's own come first. The rest is read off the file, so it can't be out of date."""
    found = [*rules.topics]
    for verb, name in (("shoot", "Shooting"), ("fight", "Close combat")):
        found.append(Topic(title=f"{name}, step by step", rule=" ".join(_attack_in_words(rules, rules.attacks[verb]))))
    tests = (f"{name_of_test(rules, key)} {_roll_in_words(rules, test)}." for key, test in rules.tests.items())
    found.append(Topic(title="Tests", rule=" ".join(tests)))
    for key, table in rules.tables.items():
        rows = "; ".join(f"{row.roll}: {row.text or 'nothing'}" for row in table.rows)
        found.append(Topic(title=f"{name_of_table(rules, key)} ({rules.die_of(table)})", rule=f"{rows}."))
    return [topic for topic in found if topic.rule or topic.house]


def _attack_in_words(rules: Rules, attack: AttackRules) -> Iterator[str]:
    if attack.left_to_players:
        yield "Roll it on the table, and give the damage that got through."
        return
    yield f"Dice: {in_words(attack.dice) if attack.dice else 'one for each model'}."
    for step in attack.steps:
        sometimes = f", if {in_words(step.when)}" if step.when else ""
        if step.side_roll:
            yield f"{name_of_table(rules, step.table) if step.table else name_of_test(rules, step.test)}{sometimes}."
        elif step.has_number:
            yield f"{step.name or title(step.key)}{sometimes}: the {step.by} {_roll_in_words(rules, step)}."
    usual = "weapon's Damage" if "damage" in rules.WEAPON_KEYS else "1"
    yield f"Damage: {in_words(attack.damage) if attack.damage else usual}."


def _roll_in_words(rules: Rules, roll: RollRule) -> str:
    rungs = [" if ".join(in_words(each) for each in (rung.needs, rung.when) if each) for rung in roll.ladder]
    number = roll.needs or roll.instead
    words = f"needs {in_words(number) if number and not rungs else ', else '.join(rungs)}"
    words += f"{' or less' if roll.under else ''} on {rules.die_of(roll)}"
    reasons = listing(dict.fromkeys(each.reason for each in roll.modifiers), most=30)
    return f"{words}, changed by {reasons}" if reasons else words
