"""Close combat: one warrior's attacks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from companion.asks import Procedure
from companion.engine.attack import Attack, Mode, Odds, Order, Outcome, option
from companion.engine.effects import Effects
from companion.engine.kinds import Whole
from companion.engine.modifier import Modifier
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.coreheim.checks import d12
from companion.games.coreheim.facts import is_coated, shared_facts, takes_the_dose
from companion.games.coreheim.hands import held_alone, melee_weapons, partner, usual_weapons
from companion.games.coreheim.odds import odds_against
from companion.games.coreheim.resolving import apply_wounds, resolve_strikes
from companion.games.coreheim.schema import MOST_ATTACKS, Rules
from companion.games.coreheim.strikes import (
    Harm,
    Strike,
    StrikePlan,
    assign,
    assignment_refusal,
    crib,
    distinct,
    modifiers_of,
    needs_in_words,
    plan_strike,
    toughness,
)
from companion.games.coreheim.warriors import down_refusal, enemy_refusal, has, is_down
from companion.model.fighter import Fighter, WeaponState
from companion.rulebook.acting import adjusted_number
from companion.text import title


@dataclass(frozen=True)
class FightOptions:
    mod: int = option(Whole(-20, 20), "Any other modifier to hit", 0, key="o")
    hands: int | None = option(Whole(1, 2), "Fight with one weapon or two")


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
        held = _held(table, order)
        return shared_facts(table, order.attacker, target) | {"pair": len(held) == 2 and held[0].kind == held[1].kind}

    def plan(self, table: Table[Rules], order: Order[FightOptions]) -> StrikePlan:
        blows = _Blows(self, table, order)
        strikes = blows.strikes()
        return StrikePlan(
            strikes=strikes,
            needs=needs_in_words(strikes, "attack"),
            chain=crib(strikes, "attack"),
            modifiers=[
                Modifier(0, f"WS {table.rules.stats(order.attacker).ws}+"),
                *blows.notes,
                *modifiers_of(strikes),
                *blows.cautions(strikes),
            ],
            refusals=list(filter(None, blows.refusals())),
            mode=_change_of_hands(table, order, blows.held),
        )

    def resolve(self, table: Table[Rules], order: Order[FightOptions], plan: StrikePlan) -> Procedure[Outcome]:
        _engage(table, order)
        return (yield from resolve_strikes(table, order.attacker, plan.strikes))

    def apply_result(
        self, table: Table[Rules], order: Order[FightOptions], plan: StrikePlan, harm: list[tuple[Fighter, int]]
    ) -> Procedure[Outcome]:
        _engage(table, order)
        return (yield from apply_wounds(table, order.attacker, plan.strikes, harm))

    def odds(self, table: Table[Rules], order: Order[FightOptions], plan: StrikePlan) -> Odds:
        return odds_against(table, order.targets[0], plan.strikes)


def _engage(table: Table[Rules], order: Order[FightOptions]) -> None:
    for target in order.targets:
        if target.in_play and order.attacker.in_play:
            table.engage(order.attacker, target)


def _held(table: Table[Rules], order: Order[FightOptions]) -> list[WeaponState]:
    if order.options.hands == 2 and len(order.weapons) < 2:
        if not (second := partner(table, order.attacker, order.weapons)):
            raise InputError(f"{order.attacker.name} has no second weapon to go with that one: leave hands=2 out.")
        return order.weapons + second
    return order.weapons[: order.options.hands]


def _change_of_hands(table: Table[Rules], order: Order[FightOptions], held: list[WeaponState]) -> str:
    if len(held) == len(order.weapons):
        return ""
    return f"+ {table.rules.weapon_name(held[1])}" if len(held) == 2 else "(the first alone)"


class _Blows:
    """One warrior's attacks while they are being planned."""

    def __init__(self, melee: Melee, table: Table[Rules], order: Order[FightOptions]) -> None:
        self._melee, self._table, self._order = melee, table, order
        self.held = _held(table, order)
        self.notes: list[Modifier] = []
        self._weapons = self._weapon_of_each()

    def _effects(self, target: Fighter, carried: WeaponState | None) -> Effects:
        warrior = self._order.attacker
        coated = is_coated(warrior, carried)
        if coated and carried is not self.held[0]:
            coated = not takes_the_dose(self._effects(target, self.held[0]))
        return self._melee.effects(self._table, self._order, target, carried).with_facts({"coated": coated})

    def _weapon_of_each(self) -> list[WeaponState | None]:
        """The second weapon makes only the extra attack, which is the last, and any that its own traits give."""
        target, first = self._order.targets[0], next(iter(self.held), None)
        effects = self._effects(target, first)
        count = effects.number("attacks", self._table.rules.stats(self._order.attacker).a)
        weapons = [first for _ in range(min(count, MOST_ATTACKS))]
        if len(self.held) == 2:
            second = self.held[1]
            traits = self._table.rules.glossary.of_weapon(self._table.rules.weapon(second).traits)
            own = [each for each in self._effects(target, second).at("attacks") if each.source in traits]
            weapons += [second for _ in range(min(adjusted_number(1, own), MOST_ATTACKS))]
            effects.note(*(f"{each.source.name}: more attacks" for each in own))
        self.notes += effects.shown
        return weapons

    def strikes(self) -> list[Strike]:
        planned: dict[tuple[str, str], Strike] = {}
        strikes = []
        for place, target in enumerate(assign(self._order.targets, len(self._weapons))):
            carried = self._weapons[min(place, len(self._weapons) - 1)]
            key = target.id, carried.label if carried else ""
            if key not in planned:
                planned[key] = self._strike(target, carried)
            strikes.append(planned[key])
        return strikes

    def _strike(self, target: Fighter, carried: WeaponState | None) -> Strike:
        rules, effects = self._table.rules, self._effects(target, carried)
        weapon = rules.weapon(carried) if carried else None
        harm = Harm(rules, effects, weapon.ap, weapon.injury) if weapon else Harm(rules, effects)
        own = [*self._own_modifiers(carried), *toughness(rules, target)]
        return plan_strike(effects, d12(rules.stats(self._order.attacker).ws), own, [harm])

    def _own_modifiers(self, carried: WeaponState | None) -> Iterator[Modifier]:
        rules, options = self._table.rules, self._order.options
        if options.mod:
            yield Modifier(options.mod, "from the players")
        if len(self.held) == 2:
            yield Modifier(rules.modifiers.two_weapons, "two weapons", name="two-weapons")
        if carried is None:
            yield Modifier(rules.modifiers.unarmed, "unarmed", name="unarmed")
        elif to_hit := rules.weapon(carried).to_hit:
            yield Modifier(to_hit, rules.weapon_name(carried))

    def cautions(self, strikes: Sequence[Strike]) -> Iterator[Modifier]:
        """Only reminders: attacks may be declared before a target falls, and the table knows who is in contact."""
        table, warrior = self._table, self._order.attacker
        foes = [foe for foe in table.state.by_ids(warrior.engaged) if foe.side != warrior.side]
        fallen = [
            each for each in strikes if is_down(each.target) and not each.effects.ignored_by("standing-first", "hit")
        ]
        allowed = 1 if has(table, warrior, "malice") else 0
        if len(fallen) > allowed and not all(map(is_down, foes)):
            yield Modifier(0, "mind: standing enemies come first")
        for target in distinct(self._order.targets):
            if table.in_battle and target.id not in warrior.engaged:
                yield Modifier(0, f"mind: not engaged with {target.name}, and this will engage them")

    def refusals(self) -> Iterator[str | None]:
        table, order, count = self._table, self._order, len(self._weapons)
        yield down_refusal(order.attacker, "fight")
        yield assignment_refusal(order.targets, count, "attack") if count else f"{order.attacker.name} has no Attacks."
        for target in distinct(order.targets):
            yield enemy_refusal(table, order.attacker, target)
        for weapon in self.held if len(self.held) == 2 else []:
            if trait := held_alone(table, order.attacker, weapon):
                yield f"{table.rules.weapon_name(weapon)} is {title(trait)}, and can't be one of two weapons."
