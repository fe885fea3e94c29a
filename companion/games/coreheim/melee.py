"""Close combat: one warrior's attacks, and the order in which warriors strike."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import groupby

from companion.asks import Procedure
from companion.engine.attack import Attack, Mode, Odds, Order, Outcome, option
from companion.engine.kinds import Whole
from companion.engine.modifier import Modifier, total
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.coreheim.checks import lowest_face
from companion.games.coreheim.odds import odds_against
from companion.games.coreheim.schema import Rules
from companion.games.coreheim.strikes import (
    Strike,
    StrikePlan,
    assign,
    assignment_refusal,
    by_target,
    distinct,
    needs_in_words,
    resolve_strikes,
)
from companion.games.coreheim.warriors import (
    CHARGED,
    KNOCKED_DOWN,
    STOOD_UP,
    STUNNED,
    down_refusal,
    enemy_refusal,
    is_down,
    posture,
)
from companion.model.fighter import Fighter, WeaponState
from companion.text import title

_HELD_ALONE = ("two-handed", "unwieldy", "unpaired")


@dataclass(frozen=True)
class FightOptions:
    mod: int = option(Whole(-20, 20), "Any other modifier to hit", 0, key="o")
    hands: int | None = option(Whole(1, 2), "Fight with one weapon or two")


class Melee(Attack[FightOptions, StrikePlan]):
    options = FightOptions
    ranged = False
    many_targets = True
    pairs_weapons = True

    def default_weapons(self, table: Table[Rules], fighter: Fighter) -> list[WeaponState]:
        first = self.usable(table, fighter)[:1]
        return first + _partner(table, fighter, first)

    def modes(self, table: Table[Rules], order: Order[FightOptions]) -> list[Mode]:
        one, two = Mode("1 weapon", {"hands": "1"}), Mode("2 weapons", {"hands": "2"})
        if len(order.weapons) == 2:
            return [two, one]
        return [one, two] if _partner(table, order.attacker, order.weapons) else []

    def plan(self, table: Table[Rules], order: Order[FightOptions]) -> StrikePlan:
        rules, warrior, held = table.rules, order.attacker, _held(table, order)
        stats = rules.stats(warrior)
        count = stats.a + (len(held) == 2)
        own = [Modifier(order.options.mod, "from the players")] if order.options.mod else []
        if len(held) != 1:
            amounts = rules.modifiers
            own.append(Modifier(amounts.two_weapons, "two weapons") if held else Modifier(amounts.unarmed, "unarmed"))
        strikes, of_weapons = [], []
        for place, target in enumerate(assign(order.targets, count)):
            # The second weapon makes only the extra attack, which is the last.
            weapon = held[-1 if place >= stats.a else 0] if held else None
            bonuses = list(_weapon_modifiers(table, weapon, target)) if weapon else []
            lowest = lowest_face(stats.ws, total([*own, *bonuses, *_target_modifiers(table, target)]))
            dice = 0 if target.has(STUNNED) else 2 if target.has(KNOCKED_DOWN) else 1
            strikes.append(Strike(target, lowest, rules.weapon(weapon).ap if weapon else 0, dice))
            of_weapons += bonuses
        targets = distinct(order.targets)
        return StrikePlan(
            strikes=strikes,
            needs=needs_in_words(strikes, "attack"),
            modifiers=[
                Modifier(0, f"WS {stats.ws}+"),
                *own,
                *dict.fromkeys(of_weapons),
                *by_target([(target, _target_modifiers(table, target)) for target in targets]),
                *_standing_first(table, warrior, targets),
            ],
            refusals=list(filter(None, _refusals(table, order, held, count))),
            mode=_change_of_hands(table, order, held),
        )

    def resolve(self, table: Table[Rules], order: Order[FightOptions], plan: StrikePlan) -> Procedure[Outcome]:
        for target in order.targets:
            if target.in_play and order.attacker.in_play:
                table.engage(order.attacker, target)
        return (yield from resolve_strikes(table, order.attacker, plan.strikes))

    def odds(self, table: Table[Rules], order: Order[FightOptions], plan: StrikePlan) -> Odds:
        return odds_against(table, order.targets[0], plan.strikes)


def _held_alone(table: Table[Rules], weapon: WeaponState) -> str | None:
    return next(filter(table.rules.weapon(weapon).has, _HELD_ALONE), None)


def _partner(table: Table[Rules], warrior: Fighter, held: list[WeaponState]) -> list[WeaponState]:
    """A weapon for the other hand, if the warrior has one."""
    if len(held) != 1 or _held_alone(table, held[0]):
        return []
    others = (weapon for weapon in warrior.weapons if weapon is not held[0] and weapon.state == "ready")
    return [weapon for weapon in others if not table.rules.weapon(weapon).ranged and not _held_alone(table, weapon)][:1]


def _held(table: Table[Rules], order: Order[FightOptions]) -> list[WeaponState]:
    if order.options.hands == 2 and len(order.weapons) < 2:
        if not (partner := _partner(table, order.attacker, order.weapons)):
            raise InputError(f"{order.attacker.name} has no second weapon to go with that one: leave hands=2 out.")
        return order.weapons + partner
    return order.weapons[: order.options.hands]


def _change_of_hands(table: Table[Rules], order: Order[FightOptions], held: list[WeaponState]) -> str:
    if len(held) == len(order.weapons):
        return ""
    return f"+ {table.rules.weapon_name(held[1])}" if len(held) == 2 else "(the first alone)"


def _weapon_modifiers(table: Table[Rules], carried: WeaponState, target: Fighter) -> Iterator[Modifier]:
    weapon = table.rules.weapon(carried)
    if weapon.to_hit:
        yield Modifier(weapon.to_hit, table.rules.weapon_name(carried))
    if weapon.has("bash") and posture(target) == "knocked down":
        yield Modifier(table.rules.modifiers.bash, "Bash")


def _target_modifiers(table: Table[Rules], target: Fighter) -> list[Modifier]:
    toughness = table.rules.stats(target).t
    return [Modifier(toughness, "Toughness")] * bool(toughness) + [Modifier(0, posture(target))] * is_down(target)


def _standing_first(table: Table[Rules], warrior: Fighter, targets: list[Fighter]) -> list[Modifier]:
    """Only a reminder, since attacks may have been declared before the target fell."""
    foes = (foe for foe in table.state.by_ids(warrior.engaged) if foe.side != warrior.side)
    passed_over = any(map(is_down, targets)) and not all(map(is_down, foes))
    return [Modifier(0, "mind: standing enemies come first")] * passed_over


def _refusals(
    table: Table[Rules], order: Order[FightOptions], held: list[WeaponState], count: int
) -> Iterator[str | None]:
    yield down_refusal(order.attacker, "fight")
    yield assignment_refusal(order.targets, count, "attack") if count else f"{order.attacker.name} has no Attacks."
    for target in distinct(order.targets):
        yield enemy_refusal(table, order.attacker, target)
    for weapon in held if len(held) == 2 else []:
        if trait := _held_alone(table, weapon):
            yield f"{table.rules.weapon_name(weapon)} is {title(trait)}, and can't be one of two weapons."


def log_strike_order(table: Table[Rules], side: str) -> None:
    """For each melee that this warband is in. The order is advice: nothing is refused by it."""
    melees = {melee[0].id: melee for w in table.state.in_play(side) if len(melee := table.state.melee(w)) > 1}
    rank = partial(_strike_rank, table, side)
    for melee in melees.values():
        able = sorted((warrior for warrior in melee if not is_down(warrior)), key=rank)
        places = [f"{' = '.join(w.name for w in tied)} ({why})" for (*_, why), tied in groupby(able, rank)]
        if places:
            table.log.note(f"Strike order: {', '.join(places)}" + "; roll off ties" * (len(places) < len(able)))


def _strike_rank(table: Table[Rules], side: str, warrior: Fighter) -> tuple[int, int, str]:
    weapons = [table.rules.weapon(weapon) for weapon in warrior.weapons]
    first = next((weapon for weapon in weapons if not weapon.ranged), None)
    initiative = table.rules.stats(warrior).i - (table.rules.combat.parry if first and first.has("parry") else 0)
    chargers = [w for w in (warrior, *table.state.by_ids(warrior.engaged)) if w.side == side and CHARGED.get(w)]
    if warrior.side == side and STOOD_UP.get(warrior):
        return 3, initiative, "stood up"
    if chargers and first and first.has("polearm") and not any(weapon.ranged for weapon in weapons):
        return 0, initiative, "Polearm"
    return (1, initiative, "charged") if warrior in chargers else (2, initiative, f"I {initiative}")
