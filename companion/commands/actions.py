"""What a fighter does, or has done to it, besides attacking."""

from typing import Any, get_args

from companion.asks import Choice, Procedure, follow
from companion.engine.command import FIGHTER, Command, Param, Result, command, named, optional
from companion.engine.game import Game
from companion.engine.kinds import Distance, Flag, OneOf, Scope, Whole
from companion.engine.names import CarriedWeapon, FighterName, Fighters, anyone, enemies
from companion.engine.syntax import quote, unquote
from companion.engine.table import Table
from companion.errors import InputError
from companion.model.fighter import Ending, Fighter, WeaponState
from companion.rulebook.effect_words import meaning_of
from companion.text import fold, keyword, listing, nearest, shorten, stat_title

AMOUNT = Param("amount", Whole(0, 9999), "How much?")


class _OneOrMore(FighterName):
    """`A,B` as a list. It is still a fighter's name to the screen, which fills in the selected one."""

    hint = "NAME[,…]"

    def read(self, raw: str, scope: Scope) -> list[Fighter]:
        # A name is taken whole where it can be, even `-` or one with a comma.
        whole = [each for each in scope.table.state.fighters.values() if fold(each.name) == fold(unquote(raw))]
        return whole or Fighters().read(raw, scope) or [super().read(raw, scope)]


FIGHTERS = Param("fighter", _OneOrMore(anyone), "Who?")


def _doing(fighters: list[Fighter], one: str, several: str) -> str:
    """Their names, and the verb that fits their number."""
    if len(fighters) == 1:
        return fighters[0].does(one)
    return f"{listing((fighter.name for fighter in fighters), most=4)} {several}"


def move_command(game: Game[Any]) -> Command:
    distance = optional("dist", Distance(), "How far?", prompted=game.measures_moves)
    return Command("move", "Move a fighter", (FIGHTER, distance), _move, family="Combat")


def _move(table: Table[Any], fighter: Fighter, dist: float | None = None) -> Procedure[None]:
    table.log.title(fighter.does("moves") + ("" if dist is None else f" {table.rules.distance(dist)}"))
    yield from table.act(fighter, "move")
    yield from follow(table.game.move(table, fighter, dist))


@command("reload", "Reload a weapon", FIGHTER, optional("weapon", CarriedWeapon()), family="Combat")
def reload(table: Table[Any], fighter: Fighter, weapon: WeaponState | None = None) -> Procedure[None]:
    weapon = weapon or (yield from _weapon_to_reload(table, fighter))
    table.log.title(f"{fighter.does('reloads')} {table.rules.weapon_name(weapon)}")
    yield from follow(table.game.reload(table, fighter, weapon))


def _weapon_to_reload(table: Table[Any], fighter: Fighter) -> Procedure[WeaponState]:
    guns = [weapon for weapon in fighter.weapons if table.rules.weapon(weapon).ranged]
    if not guns:
        raise InputError(f"{fighter.does('has')} no ranged weapon to reload.")
    empty = [weapon for weapon in guns if weapon.state == "empty"]
    return table.pick_weapon("Reload which weapon?", empty or [min(guns, key=lambda weapon: weapon.state == "ready")])


@command(
    "engage",
    "Put two fighters in melee",
    FIGHTER,
    Param("other", FighterName(enemies), "With whom?"),
    family="Combat",
)
def engage(table: Table[Any], fighter: Fighter, other: Fighter) -> None:
    if fighter is other:
        raise InputError(f"{fighter.name} can't engage itself: name another fighter.")
    table.log.title(f"{fighter.does('engages')} {other.name}")
    table.forbid(table.absence(fighter), table.absence(other))
    table.engage(fighter, other)


@command("disengage", "Take a fighter out of its melee", FIGHTER, family="Combat")
def disengage(table: Table[Any], fighter: Fighter) -> None:
    table.log.title(fighter.does("disengages"), "" if fighter.engaged else "not in a melee")
    table.disengage(fighter)


@command("damage", "Record harm settled on the table", FIGHTERS, AMOUNT, family="Table")
def damage(table: Table[Any], fighter: list[Fighter], amount: int) -> Procedure[None]:
    table.log.title(f"{_doing(fighter, 'takes', 'each take')} {amount} damage")
    for each in fighter:
        yield from follow(table.game.injure(table, each, amount))


@command("heal", "Take damage off a fighter", FIGHTERS, AMOUNT, family="Table")
def heal(table: Table[Any], fighter: list[Fighter], amount: int) -> None:
    table.log.title(f"{_doing(fighter, 'heals', 'each heal')} {amount}")
    for each in fighter:
        table.game.heal(table, each, amount)


def _borne(scope: Scope) -> list[str]:
    """The conditions that any of the fighters has."""
    fighters: list[Fighter] = scope.values.get("fighter", [])
    return list(dict.fromkeys(condition.name for fighter in fighters for condition in fighter.conditions))


class _AnyCondition(OneOf):
    def __init__(self) -> None:
        super().__init__(lambda scope: scope.table.rules.glossary.conditions, "condition", others=True)

    def choices(self, scope: Scope) -> list[Choice]:
        glossary = scope.table.rules.glossary
        return [Choice(quote(key), glossary.label(glossary.condition(key))) for key in glossary.conditions]


class _Borne(OneOf):
    def read(self, raw: str, scope: Scope) -> str:
        try:
            return super().read(raw, scope)
        except InputError:
            fighters, borne = scope.values["fighter"], listing(self.words(scope)) or "none"
            having = "it has" if len(fighters) == 1 else "they have"
            raise InputError(
                f'{_doing(fighters, "has", "have")} no condition "{shorten(raw)}": {having} {borne}.'
            ) from None


@command(
    "mark",
    "Give a condition: one of the game's, or any word",
    FIGHTERS,
    Param("condition", _AnyCondition(), "Which condition?"),
    named("rounds", Whole(0, 999), "For how many rounds? 0 is until it is removed"),
    named("lasting", Flag(), "It outlives the battle"),
    named("level", Whole(1, 99), "Its level, where it has one"),
    named("ends", OneOf(map(keyword, get_args(Ending)), "ending"), "When it ends, in place of what the rules say"),
    family="Table",
)
def mark(
    table: Table[Any],
    fighter: list[Fighter],
    condition: str,
    rounds: int = 0,
    lasting: bool = False,
    level: int = 1,
    ends: str | None = None,
) -> None:
    if ends and (rounds or lasting):
        raise InputError("ends says how long it lasts, and so do rounds and lasting: give one of them.")
    table.log.title(f"{_doing(fighter, 'is', 'are')} marked {condition}")
    ending = next((each for each in get_args(Ending) if keyword(each) == ends), None)
    glossary = table.rules.glossary
    source = glossary.condition(condition)
    why = meaning_of(table.rules, source)
    if not glossary.is_applied(source) and "reminder" not in why:
        why = f"reminder: {why}" if why else "reminder"
    for each in fighter:
        table.mark(each, condition, why, rounds=rounds, lasting=lasting, level=level, ends=ending)
    if condition not in glossary.conditions and (close := nearest(condition, glossary.conditions)):
        table.log.warning(f'"{condition}" is only a reminder. The game\'s own condition is "{close}".')


@command(
    "unmark",
    "Remove a condition",
    FIGHTERS,
    Param(
        "condition",
        _Borne(_borne, "condition"),
        "Remove which condition?",
        without="It has no conditions.",
    ),
    family="Table",
)
def unmark(table: Table[Any], fighter: list[Fighter], condition: str) -> None:
    bearers = [each for each in fighter if each.has(condition)]
    table.log.title(f"{_doing(bearers, 'loses', 'lose')} {condition}")
    for each in bearers:
        table.unmark(each, condition)


@command(
    "test",
    "Make the game's ordinary check",
    FIGHTER,
    Param("stat", OneOf(lambda scope: map(keyword, scope.table.game.tested_stats), "stat"), "Test which stat?"),
    named("mod", Whole(-99, 99), "A modifier; a positive one helps"),
    family="Table",
)
def test(table: Table[Any], fighter: Fighter, stat: str, mod: int = 0) -> Procedure[Result]:
    title = table.log.title(f"{fighter.does('tests')} {stat_title(stat)}" + (f" {mod:+d}" if mod else ""))
    passed = yield from table.game.test(table, fighter, stat.replace("-", "_"), mod)
    title.outcome, title.tone = ("passed", "hit") if passed else ("failed", "miss")
    return {"passed": passed}


COMMANDS = (reload, engage, disengage, damage, heal, mark, unmark, test)
