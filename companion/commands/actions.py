"""What a fighter does, or has done to it, besides attacking."""

from typing import Any

from companion.asks import Procedure, follow
from companion.engine.command import FIGHTER, Command, Param, Result, command, named, optional
from companion.engine.game import Game
from companion.engine.kinds import Distance, Flag, OneOf, Scope, Whole
from companion.engine.names import CarriedWeapon, FighterName, enemies
from companion.engine.table import Table
from companion.errors import InputError
from companion.model.fighter import Fighter, WeaponState
from companion.text import keyword, listing, nearest, shorten, stat_title

AMOUNT = Param("amount", Whole(0, 9999), "How much?")


def move_command(game: Game[Any]) -> Command:
    distance = optional("dist", Distance(), "How far?", prompted=game.measures_moves)
    return Command("move", "Move a fighter", (FIGHTER, distance), _move, "m", "Combat")


def _move(table: Table[Any], fighter: Fighter, dist: float | None = None) -> Procedure[None]:
    table.log.title(f"{fighter.name} moves" + ("" if dist is None else f" {table.rules.distance(dist)}"))
    yield from table.act(fighter, "move")
    yield from follow(table.game.move(table, fighter, dist))


@command("reload", "Reload a weapon", FIGHTER, optional("weapon", CarriedWeapon()), key="r", family="Combat")
def reload(table: Table[Any], fighter: Fighter, weapon: WeaponState | None = None) -> Procedure[None]:
    weapon = weapon or (yield from _weapon_to_reload(table, fighter))
    table.log.title(f"{fighter.name} reloads {table.rules.weapon_name(weapon)}")
    yield from follow(table.game.reload(table, fighter, weapon))


def _weapon_to_reload(table: Table[Any], fighter: Fighter) -> Procedure[WeaponState]:
    guns = [weapon for weapon in fighter.weapons if table.rules.weapon(weapon).ranged]
    if not guns:
        raise InputError(f"{fighter.name} has no ranged weapon to reload.")
    empty = [weapon for weapon in guns if weapon.state == "empty"]
    return table.pick_weapon("Reload which weapon?", empty or [min(guns, key=lambda weapon: weapon.state == "ready")])


@command(
    "engage",
    "Put two fighters in melee",
    FIGHTER,
    Param("other", FighterName(enemies), "With whom?"),
    key="g",
    family="Combat",
)
def engage(table: Table[Any], fighter: Fighter, other: Fighter) -> None:
    if fighter is other:
        raise InputError(f"{fighter.name} can't engage itself: name another fighter.")
    table.log.title(f"{fighter.name} engages {other.name}")
    table.forbid(table.absence(fighter), table.absence(other))
    table.engage(fighter, other)


@command("disengage", "Take a fighter out of its melee", FIGHTER, key="G", family="Combat")
def disengage(table: Table[Any], fighter: Fighter) -> None:
    table.log.title(f"{fighter.name} disengages", "" if fighter.engaged else "it wasn't engaged")
    table.disengage(fighter)


@command("damage", "Record harm settled on the table", FIGHTER, AMOUNT, key="-", family="Table")
def damage(table: Table[Any], fighter: Fighter, amount: int) -> Procedure[None]:
    table.log.title(f"{fighter.name} takes {amount} damage")
    yield from follow(table.game.injure(table, fighter, amount))


@command("heal", "Take damage off a fighter", FIGHTER, AMOUNT, key="+", family="Table")
def heal(table: Table[Any], fighter: Fighter, amount: int) -> None:
    table.log.title(f"{fighter.name} heals {amount}")
    table.game.heal(table, fighter, amount)


def _borne(scope: Scope) -> list[str]:
    fighter: Fighter | None = scope.values.get("fighter")
    return [condition.name for condition in fighter.conditions] if fighter else []


class _Borne(OneOf):
    def read(self, raw: str, scope: Scope) -> str:
        try:
            return super().read(raw, scope)
        except InputError:
            has = listing(self.words(scope)) or "none"
            raise InputError(
                f'{scope.values["fighter"].name} has no condition "{shorten(raw)}": it has {has}.'
            ) from None


@command(
    "mark",
    "Give a condition: one of the game's, or any word",
    FIGHTER,
    Param("condition", OneOf(lambda scope: scope.table.rules.conditions, "condition", others=True), "Which condition?"),
    named("rounds", Whole(0, 999), "For how many rounds? 0 is until it is removed", prompted=True),
    named("lasting", Flag(), "It outlives the battle"),
    key="c",
    family="Table",
)
def mark(table: Table[Any], fighter: Fighter, condition: str, rounds: int = 0, lasting: bool = False) -> None:
    table.log.title(f"{fighter.name} is marked {condition}")
    table.mark(fighter, condition, table.rules.conditions.get(condition, ""), rounds=rounds, lasting=lasting)
    if condition not in table.rules.conditions and (close := nearest(condition, table.rules.conditions)):
        table.log.warning(f'"{condition}" is only a reminder. The game\'s own condition is "{close}".')


@command(
    "unmark",
    "Remove a condition",
    FIGHTER,
    Param(
        "condition",
        _Borne(_borne, "condition"),
        "Remove which condition?",
        without="It has no conditions.",
    ),
    key="C",
    family="Table",
)
def unmark(table: Table[Any], fighter: Fighter, condition: str) -> None:
    table.log.title(f"{fighter.name} loses {condition}")
    table.unmark(fighter, condition)


@command(
    "test",
    "Make the game's ordinary check",
    FIGHTER,
    Param("stat", OneOf(lambda scope: map(keyword, scope.table.game.tested_stats), "stat"), "Test which stat?"),
    named("mod", Whole(-99, 99), "A modifier; a positive one helps"),
    key="t",
    family="Table",
)
def test(table: Table[Any], fighter: Fighter, stat: str, mod: int = 0) -> Procedure[Result]:
    title = table.log.title(f"{fighter.name} tests {stat_title(stat)}" + (f" {mod:+d}" if mod else ""))
    passed = yield from table.game.test(table, fighter, stat.replace("-", "_"), mod)
    title.outcome, title.tone = ("passed", "hit") if passed else ("failed", "miss")
    return {"passed": passed}


COMMANDS = (reload, engage, disengage, damage, heal, mark, unmark, test)
