"""Close combat."""

from companion.asks import Procedure
from companion.engine.attack import Attack, Mode, Odds, Order, Outcome
from companion.engine.modifier import Modifier
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.coreheim.blows import FightOptions, FightPlanner, weapons_held
from companion.games.coreheim.facts import shared_facts
from companion.games.coreheim.hands import melee_weapons, partner, usual_weapons
from companion.games.coreheim.odds import odds_against
from companion.games.coreheim.resolving import apply_wounds, resolve_strikes
from companion.games.coreheim.schema import Rules
from companion.games.coreheim.strikes import (
    StrikePlan,
    crib,
    modifiers_of,
    most_wounds,
    needs_in_words,
)
from companion.games.coreheim.vocabulary import LISTED
from companion.games.coreheim.warriors import has
from companion.model.fighter import Fighter, WeaponState


class Melee(Attack[FightOptions, StrikePlan]):
    options = FightOptions
    ranged = False
    many_targets = True
    pairs_weapons = True
    result_question = "How many unsaved wounds"

    def usable(self, table: Table[Rules], fighter: Fighter) -> list[WeaponState]:
        return melee_weapons(table, fighter)

    def default_weapons(self, table: Table[Rules], fighter: Fighter) -> list[WeaponState]:
        return usual_weapons(table, fighter)

    def modes(self, table: Table[Rules], order: Order[FightOptions]) -> list[Mode]:
        one, two = Mode("1 weapon", {"hands": "1"}), Mode("2 weapons", {"hands": "2"})
        if len(order.weapons) == 2:
            return [two, one]
        return [one, two] if partner(table, order.attacker, order.weapons) else []

    def facts(self, table: Table[Rules], order: Order[FightOptions], target: Fighter | None) -> dict[str, object]:
        held = weapons_held(table, order)
        return shared_facts(table, order.attacker, target) | {
            "pair": len(held) == 2 and held[0].kind == held[1].kind,
            "trained": order.options.trained,
        }

    def plan(self, table: Table[Rules], order: Order[FightOptions]) -> StrikePlan:
        planner = FightPlanner(self, table, order)
        if order.options.caught is not None and not planner.sweep:
            raise InputError("caught is for a weapon that sweeps everyone in reach, such as a flail.")
        strikes = planner.strikes(order.options.caught)
        return StrikePlan(
            strikes=strikes,
            needs=needs_in_words(strikes, "attack"),
            chain=crib(strikes, "attack"),
            modifiers=[
                Modifier(0, f"WS {table.rules.stats(order.attacker).ws}+"),
                *planner.notes,
                *modifiers_of(strikes),
                *planner.cautions(strikes),
            ],
            refusals=list(filter(None, planner.refusals())),
            mode=_change_of_hands(table, order, planner.held),
            most=most_wounds(strikes),
        )

    def resolve(self, table: Table[Rules], order: Order[FightOptions], plan: StrikePlan) -> Procedure[Outcome]:
        _engage(table, order)
        planner, strikes = FightPlanner(self, table, order), plan.strikes
        if planner.sweep and order.options.caught is None:
            strikes = yield from planner.ask_who_is_swept()
        outcome = yield from resolve_strikes(table, order.attacker, strikes)
        _blood_the_dagger(table, order.attacker)
        return outcome

    def apply_result(
        self, table: Table[Rules], order: Order[FightOptions], plan: StrikePlan, harm: list[tuple[Fighter, int]]
    ) -> Procedure[Outcome]:
        _engage(table, order)
        outcome = yield from apply_wounds(table, order.attacker, plan.strikes, harm)
        _blood_the_dagger(table, order.attacker)
        return outcome

    def odds(self, table: Table[Rules], order: Order[FightOptions], plan: StrikePlan) -> Odds:
        return odds_against(table, order.targets[0], plan.strikes)


def _engage(table: Table[Rules], order: Order[FightOptions]) -> None:
    for target in order.targets:
        if target.in_play and order.attacker.in_play:
            table.engage(order.attacker, target)


def _blood_the_dagger(table: Table[Rules], warrior: Fighter) -> None:
    if LISTED.get(warrior) and has(table, warrior, "ritual-dagger") and table.tally(warrior).kills:
        table.mark(warrior, "blooded", "Ritual Dagger")


def _change_of_hands(table: Table[Rules], order: Order[FightOptions], held: list[WeaponState]) -> str:
    if len(held) == len(order.weapons):
        return ""
    return f"+ {table.rules.weapon_name(held[1])}" if len(held) == 2 else "(the first alone)"
