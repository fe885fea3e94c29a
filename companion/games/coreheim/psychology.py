"""Fear, panic, stupidity and rabble-rousing. No other command rolls the tests: each is due, and can be skipped."""

from companion.asks import Procedure, pick_by_key, pick_fighters
from companion.engine.command import FIGHTER, Result, command, named
from companion.engine.due import opponents
from companion.engine.kinds import Flag, Whole
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.coreheim.d12 import stat_test
from companion.games.coreheim.schema import Rules
from companion.games.coreheim.vocabulary import LISTED
from companion.games.coreheim.warriors import (
    DENOUNCED,
    DENOUNCED_BY,
    IDLE,
    has,
    is_a,
    is_charging,
    is_down,
    is_hero,
    is_its_turn,
)
from companion.model.fighter import Fighter
from companion.model.tracker import Tracker
from companion.text import listing, possessive
from companion.verbs import side_does
from companion.warbands.members import HIRED_SWORD

AFRAID, PANICKED = "afraid", "panicked"
PANIC_OWED = Tracker("panic-owed", False, "this_turn")
_FACED = Tracker("faced", "", "this_turn")  # the ids of the fearsome enemies that it has tested for
_CHECKED = Tracker("stupidity-checked", False, "this_turn")
_NEAR = 7  # inches, for a leader's Ld and for a hero to steer the stupid

_SKIP = named("skip", Flag(), "Don't take it")
_TEST = (
    FIGHTER,
    named("led", Flag(), "A leader is near enough to lend its Ld"),
    named("mod", Whole(-20, 20), "Any other modifier"),
    _SKIP,
)


def _frightens(table: Table[Rules], enemy: Fighter, warrior: Fighter) -> bool:
    if is_down(enemy) or has(table, warrior, "immune-to-fear"):
        return False
    if enemy.has("haloed") and has(table, warrior, "undead", "daemon"):
        return True
    if has(table, warrior, "fear"):
        return False
    return has(table, enemy, "fear") or (has(table, warrior, "fears-elves") and is_a(table, enemy, "elf"))


def feared(table: Table[Rules], warrior: Fighter) -> list[Fighter]:
    """The enemies for which it owes a fear test, having charged them or been charged by them in this turn."""
    if is_down(warrior) or AFRAID not in table.rules.glossary.conditions:
        return []
    met = (each for each in opponents(table, warrior) if is_charging(table, warrior) or is_charging(table, each))
    return [each for each in met if each.id not in _FACED.get(warrior).split() and _frightens(table, each, warrior)]


def can_panic(table: Table[Rules], warrior: Fighter) -> bool:
    return not is_down(warrior) and not has(table, warrior, "immune-to-panic")


def owe_panic_tests(table: Table[Rules], side: str) -> None:
    """As this warband's Combat phase opens."""
    for warrior in table.state.in_play(side):
        if LISTED.get(warrior) and len(opponents(table, warrior)) > 1 and can_panic(table, warrior):
            friends = [each for each in table.state.melee(warrior) if each.side == side and each is not warrior]
            if not friends:
                PANIC_OWED.set(warrior, True)
                table.log.note(f"{warrior.name} is alone against several enemies, and owes a panic test")


def owes_stupidity_check(table: Table[Rules], warrior: Fighter) -> bool:
    if _CHECKED.get(warrior) or IDLE not in table.rules.glossary.conditions:
        return False
    return has(table, warrior, "stupidity")


def rouse_the_rabble(table: Table[Rules]) -> Procedure[None]:
    """As a battle begins. A script names nobody, and can mark the condition itself."""
    if DENOUNCED not in table.rules.glossary.conditions:
        return
    for rouser in (each for each in table.state.in_play() if has(table, each, "rabble-rouser")):
        heroes = [each for each in table.state.in_play() if each.side != rouser.side and is_hero(each)]
        prompt = f"Whom does {rouser.name} denounce? {possessive(rouser.side)} henchmen will hate that hero."
        named = yield from pick_fighters(prompt, heroes, most=1)
        for hero in named:
            DENOUNCED_BY.set(hero, rouser.id)
            table.mark(hero, DENOUNCED, f"by {rouser.name}, a Rabble Rouser")
        if heroes and not named:
            table.log.note(f"{rouser.name}, a Rabble Rouser, names nobody: mark NAME {DENOUNCED} does it later")


def _lender(table: Table[Rules], warrior: Fighter) -> Fighter | None:
    """The standing leader, or the like, whose Ld is better than this warrior's own."""
    if has(table, warrior, "animal"):
        return None
    friends = (each for each in table.state.in_play(warrior.side) if not is_down(each))
    able = [
        each for each in friends if has(table, each, "leader", "lends-leadership") and not has(table, each, HIRED_SWORD)
    ]
    best = min([warrior, *able], key=lambda each: table.rules.stats(each).ld)
    return None if best is warrior else best


def _test(
    table: Table[Rules], warrior: Fighter, cause: str, stakes: str, led: bool | None, mod: int, skip: bool
) -> Procedure[bool | None]:
    """Whether it passed, or None where the players skipped it."""
    rules, lender = table.rules, _lender(table, warrior)
    if led is None and not skip:
        choices = {"enter": f"Own Ld: {rules.stats(warrior).ld}+"}
        if lender:
            choices["l"] = f"Led: within {rules.distance(_NEAR)} of {lender.name}, {rules.stats(lender).ld}+"
        choices["x"] = "Skip the test"
        answer = yield from pick_by_key(stakes, choices)
        led, skip = answer == "l", answer == "x"
    if skip:
        return None
    if led and not lender:
        table.forbid(f"No standing leader can lend {warrior.name} a better Ld.")
    return (yield from stat_test(table, warrior, "ld", cause, mod, lender if led else None))


def _verdict(passed: bool | None, failure: str) -> str:
    if passed is None:
        return "skipped"
    return "passed" if passed else failure


def _need_condition(table: Table[Rules], name: str) -> None:
    if name not in table.rules.glossary.conditions:
        raise InputError(f'This campaign\'s rules have no condition "{name}": use test, or rules update.')


@command("fear", "Test for fear, after a charge", *_TEST)
def fear(
    table: Table[Rules], fighter: Fighter, led: bool | None = None, mod: int = 0, skip: bool = False
) -> Procedure[Result]:
    _need_condition(table, AFRAID)
    enemy = next(iter(feared(table, fighter)), None)
    title = table.log.title(f"{fighter.name} tests for fear" + (f" of {enemy.name}" if enemy else ""))
    table.forbid(table.absence(fighter))
    if enemy:
        _FACED.set(fighter, f"{_FACED.get(fighter)} {enemy.id}".strip())
    elif has(table, fighter, "fear", "immune-to-fear"):
        table.forbid(f"{fighter.name} is immune to fear.")
    passed = yield from _test(
        table, fighter, "fear", "Failing this test of Ld is -2 to hit in this turn.", led, mod, skip
    )
    title.outcome = _verdict(passed, "afraid")
    if passed is False:
        already = fighter.condition(AFRAID)
        table.mark(fighter, AFRAID, "failed fear test", level=already.level + 1 if already else 1)
    return {"passed": passed}


@command("panic", "Test for panic, when alone against several enemies", *_TEST)
def panic(
    table: Table[Rules], fighter: Fighter, led: bool | None = None, mod: int = 0, skip: bool = False
) -> Procedure[Result]:
    _need_condition(table, PANICKED)
    title = table.log.title(f"{fighter.name} tests for panic")
    immune = has(table, fighter, "immune-to-panic") and not PANIC_OWED.get(fighter)
    table.forbid(table.absence(fighter), f"{fighter.name} is immune to panic." if immune else None)
    PANIC_OWED.clear(fighter)
    passed = yield from _test(
        table, fighter, "panic", "Failing this test of Ld costs its attacks this turn.", led, mod, skip
    )
    title.outcome = _verdict(passed, "panics")
    if passed is False:
        table.mark(fighter, PANICKED, "failed panic test")
    return {"passed": passed}


@command(
    "stupidity",
    "Check whether a stupid warrior has a hero near it",
    FIGHTER,
    named("alone", Flag(), "No standing hero is near enough"),
    _SKIP,
)
def stupidity(
    table: Table[Rules], fighter: Fighter, alone: bool | None = None, skip: bool = False
) -> Procedure[Result]:
    _need_condition(table, IDLE)
    title = table.log.title(f"{fighter.name} checks for stupidity")
    table.forbid(table.absence(fighter), None if has(table, fighter, "stupidity") else f"{fighter.name} isn't stupid.")
    standing = (each for each in table.state.in_play(fighter.side) if is_hero(each) and not is_down(each))
    heroes = [each.name for each in standing if not has(table, each, "stupidity", HIRED_SWORD)]
    if not heroes and not skip:
        table.log.note(f"{side_does(fighter.side, 'has')} no standing hero to steer it")
        alone = True
    elif alone is None and not skip:
        prompt = f"Is {fighter.name} within {table.rules.distance(_NEAR)} of {listing(heroes, 'or')}?"
        answer = yield from pick_by_key(prompt, {"enter": "Yes", "a": "Alone: it stays idle", "x": "Skip the check"})
        alone, skip = answer == "a", answer == "x"
    _CHECKED.set(fighter, is_its_turn(table, fighter))
    passed = None if skip else not alone
    title.outcome = _verdict(passed, "idle")
    if passed:
        table.unmark(fighter, IDLE, "a hero is near")
    elif not skip:
        table.mark(fighter, IDLE, "no hero is near")
    return {"passed": passed}
