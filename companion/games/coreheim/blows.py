"""Plans one warrior's attacks in close combat."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from companion.asks import Procedure, pick_fighters
from companion.engine.attack import Attack, Order, option
from companion.engine.effects import Effects
from companion.engine.kinds import Flag, Whole
from companion.engine.modifier import Modifier
from companion.engine.names import Fighters
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.coreheim.d12 import d12
from companion.games.coreheim.facts import is_coated, takes_the_dose
from companion.games.coreheim.hands import held_alone, partner
from companion.games.coreheim.schema import MOST_ATTACKS, Rules
from companion.games.coreheim.strikes import (
    Strike,
    StrikePlan,
    Wounding,
    assign,
    assignment_refusal,
    distinct,
    needs_in_words,
    plan_strike,
    toughness,
)
from companion.games.coreheim.warriors import (
    DIVED,
    down_refusal,
    enemy_refusal,
    has,
    is_charging,
    is_down,
    others_on_field,
    reminders,
)
from companion.model.fighter import Fighter, WeaponState
from companion.rulebook.acting import adjusted_number
from companion.text import title


def _may_be_trained(table: Table[Rules], order: "Order[FightOptions]") -> bool:
    if not has(table, order.attacker, "animal"):
        return False
    friends = table.state.in_play(order.attacker.side)
    return any(has(table, each, "animal-trainer") and not is_down(each) for each in friends)


@dataclass(frozen=True, eq=False, repr=False)
class FightOptions:
    mod: int = option(Whole(-20, 20), "Any other modifier to hit", 0, key="o")
    hands: int | None = option(Whole(1, 2), "Fight with one weapon or two")
    trained: bool = option(Flag(), "An Animal Trainer is near", False, key="e", when=_may_be_trained)
    caught: list[Fighter] | None = option(Fighters(), "Who else is in reach of a flail")


def weapons_held(table: Table[Rules], order: Order[FightOptions]) -> list[WeaponState]:
    if order.options.hands == 2 and len(order.weapons) < 2:
        if not (second := partner(table, order.attacker, order.weapons)):
            raise InputError(f"{order.attacker.name} has no second weapon to go with that one: leave hands=2 out.")
        return order.weapons + second
    return order.weapons[: order.options.hands]


class FightPlanner:
    """One warrior's attacks while they are being planned."""

    def __init__(
        self, melee: Attack[FightOptions, StrikePlan], table: Table[Rules], order: Order[FightOptions]
    ) -> None:
        self._melee, self._table, self._order = melee, table, order
        self.held = weapons_held(table, order)
        self.notes: list[Modifier] = []
        self._weapons = self._weapon_of_each()
        self.sweep = any(map(self._sweeps, self.held))

    def _sweeps(self, carried: WeaponState | None) -> bool:
        rules = self._table.rules
        return carried is not None and rules.weapon(carried).has("sweeping") and "sweeping" in rules.glossary.traits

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

    def strikes(self, caught: Sequence[Fighter] | None) -> list[Strike]:
        """A sweeping weapon's attacks come first, warrior by warrior. Those who are engaged are in its reach."""
        order = self._order
        if caught is None:
            caught = self._table.state.by_ids(order.attacker.engaged)
        swept = distinct([*order.targets, *(each for each in caught if each is not order.attacker)])
        blows = [(target, carried) for target in swept for carried in self._weapons if self._sweeps(carried)]
        for place, target in enumerate(assign(order.targets, len(self._weapons))):
            if not self._sweeps(carried := self._weapons[min(place, len(self._weapons) - 1)]):
                blows.append((target, carried))
        planned: dict[tuple[str, str], Strike] = {}
        strikes = []
        for target, carried in blows:
            key = target.id, carried.label if carried else ""
            if key not in planned:
                planned[key] = self._strike(target, carried)
            strikes.append(planned[key])
        return strikes

    def ask_who_is_swept(self) -> Procedure[list[Strike]]:
        warrior = self._order.attacker
        others = [each for each in others_on_field(self._table, warrior) if each not in self._order.targets]
        engaged = [each for each in others if each.id in warrior.engaged]
        caught = yield from pick_fighters(f"Who else is in reach of {warrior.name}, friend or enemy?", others, engaged)
        strikes = self.strikes(caught)
        if caught != engaged:
            self._table.log.modifier(f"In reach: {needs_in_words(strikes, 'attack')}")
        return strikes

    def _strike(self, target: Fighter, carried: WeaponState | None) -> Strike:
        rules, effects = self._table.rules, self._effects(target, carried)
        weapon = rules.weapon(carried) if carried else None
        harm = Wounding(rules, effects, weapon.ap, weapon.injury) if weapon else Wounding(rules, effects)
        own = [*self._own_modifiers(carried), *toughness(rules, target)]
        return plan_strike(effects, d12(rules.stats(self._order.attacker).ws), own, [harm])

    def _own_modifiers(self, carried: WeaponState | None) -> Iterator[Modifier]:
        rules, options = self._table.rules, self._order.options
        if options.mod:
            yield Modifier(options.mod, "from the players")
        if DIVED.get(self._order.attacker) and is_charging(self._table, self._order.attacker):
            yield Modifier(rules.modifiers.diving, "diving charge")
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
        if len(fallen) > allowed and not self.sweep and not all(map(is_down, foes)):
            yield Modifier(0, "note: standing enemies come first")
        for target in distinct(self._order.targets):
            if table.in_battle and target.id not in warrior.engaged:
                yield Modifier(0, f"note: not engaged with {target.name}, and this will engage them")
        riding_in = is_charging(table, warrior) and has(table, warrior, "mounted")
        if not riding_in and any(table.rules.weapon(each).has("couched") for each in self.held):
            yield Modifier(0, "note: a lance is put away after a mounted charge")
        for reminder in reminders(table, warrior, "fight"):
            yield Modifier(0, f"remember {reminder}")

    def refusals(self) -> Iterator[str | None]:
        table, order, count = self._table, self._order, len(self._weapons)
        yield down_refusal(order.attacker, "fight")
        yield assignment_refusal(order.targets, count, "attack") if count else f"{order.attacker.name} has no Attacks."
        for target in distinct(order.targets):
            yield enemy_refusal(table, order.attacker, target)
        yield from map(table.absence, order.options.caught or [])
        if order.options.trained and not _may_be_trained(table, order):
            yield "trained is for an animal whose warband has a standing Animal Trainer."
        for weapon in self.held if len(self.held) == 2 else []:
            if trait := held_alone(table, order.attacker, weapon):
                yield f"{table.rules.weapon_name(weapon)} is {title(trait)}, and can't be one of two weapons."
