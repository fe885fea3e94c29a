"""A warrior's shot."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import inf

from companion.asks import Procedure, pick_fighter, pick_fighters
from companion.engine.attack import Attack, Mode, Odds, Order, Outcome
from companion.engine.effects import Effects
from companion.engine.modifier import Modifier
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.coreheim.d12 import d12
from companion.games.coreheim.facts import is_coated, shared_facts, takes_the_dose
from companion.games.coreheim.guns import has_no_bs
from companion.games.coreheim.odds import odds_against
from companion.games.coreheim.resolving import apply_wounds, resolve_strikes
from companion.games.coreheim.schema import MOST_ATTACKS, Rules
from companion.games.coreheim.strikes import (
    Strike,
    StrikePlan,
    Wounding,
    assign,
    assignment_refusal,
    crib,
    distinct,
    modifiers_of,
    most_wounds,
    needs_in_words,
    plan_strike,
)
from companion.games.coreheim.targeting import ShotOptions, melee_around, target_modifiers, target_refusals
from companion.games.coreheim.vocabulary import LISTED
from companion.games.coreheim.warriors import (
    FAILED_CHARGE,
    HIDDEN,
    MOVED,
    MOVED_UNMEASURED,
    down_refusal,
    half_move,
    has,
    idle_refusal,
    keeps_finer_limits,
    others_on_field,
    reminders,
)
from companion.model.fighter import Fighter
from companion.text import count_of, listing

_UNSKILLED = 99  # a shot that is forced through without a BS hits only on a 12


@dataclass(kw_only=True, eq=False, repr=False)
class ShotPlan(StrikePlan):
    reaching: list[Strike]  # those that are in range


class Shooting(Attack[ShotOptions, ShotPlan]):
    options = ShotOptions
    many_targets = True
    declared_before_measuring = True
    result_question = "How many unsaved wounds"

    def facts(self, table: Table[Rules], order: Order[ShotOptions], target: Fighter | None) -> dict[str, object]:
        options, kind = order.options, order.weapon.kind
        return shared_facts(table, order.attacker, target) | {
            "cover": target is not None and options.in_cover(target, order.targets),
            "moved": _has_moved(order),
            "elevated": options.elevated,
            "near": options.near,
            "bow": table.rules.is_kind(kind, "bow"),
            "pistol": table.rules.is_kind(kind, "pistol"),
            "coated": is_coated(order.attacker, order.weapon),
        }

    def plan(self, table: Table[Rules], order: Order[ShotOptions]) -> ShotPlan:
        shot = _ShotPlanner(self, table, order)
        if order.options.caught is not None and not shot.is_template:
            raise InputError(f"caught is for templates, and {shot.weapon_name} has none.")
        strikes = shot.strikes(order.options.caught)
        modifiers = [Modifier(0, f"BS {table.rules.stats(order.attacker).bs}+"), *shot.notes, *modifiers_of(strikes)]
        if any(len(strike.harms) > 1 for strike in strikes):
            modifiers.append(Modifier(0, "hits land at random in the melee"))
        modifiers += [Modifier(0, f"remember {reminder}") for reminder in reminders(table, order.attacker, "shoot")]
        refusals, limits = list(filter(None, shot.refusals())), list(shot.finer_limits())
        if keeps_finer_limits(table, order.attacker):
            refusals += limits
        else:
            modifiers += [Modifier(0, f"note: {limit.removesuffix('.')}") for limit in limits]
        objections: list[str] = []
        if has_no_bs(table, order.attacker):
            rules_against = refusals if LISTED.get(order.attacker) else objections
            rules_against.append(f"{order.attacker.name} has no BS, and can't shoot.")
        reaching = shot.in_range(strikes)
        short = len(strikes) - len(reaching)
        wasted = f"; {short} out of range" if short else ""
        return ShotPlan(
            strikes=strikes,
            reaching=reaching,
            needs=needs_in_words(strikes, "shot") + wasted,
            chain=crib(strikes, "shot") + wasted,
            modifiers=modifiers,
            refusals=refusals,
            objections=objections,
            mode="(Quick Shot)" if order.options.quick else "",
            measured=not shot.is_template,
            most=most_wounds(strikes),
        )

    def modes(self, table: Table[Rules], order: Order[ShotOptions]) -> list[Mode]:
        if not _knows_quick_shot(table, order):
            return []
        return [Mode("Normal", {}), Mode("Quick Shot", {"quick": ""})]

    def resolve(self, table: Table[Rules], order: Order[ShotOptions], plan: ShotPlan) -> Procedure[Outcome]:
        shot, shooter, strikes = _ShotPlanner(self, table, order), order.attacker, plan.strikes
        if shot.is_template and order.options.caught is None:
            strikes = yield from shot.lay_template()
        reaching = shot.in_range(strikes)
        if wasted := len(strikes) - len(reaching):
            reach = table.rules.distance(shot.reach)
            table.log.note(f"{count_of(wasted, 'shot')} wasted: {shot.weapon_name} reaches {reach}, and has been fired")
        outcome = yield from resolve_strikes(table, shooter, reaching)
        outcome.attempts = len(strikes)
        if not reaching:
            outcome.summary = "out of range" if wasted else "nobody is caught"
        table.unmark(shooter, HIDDEN, "it fired")
        return outcome

    def apply_result(
        self, table: Table[Rules], order: Order[ShotOptions], plan: ShotPlan, harm: list[tuple[Fighter, int]]
    ) -> Procedure[Outcome]:
        table.unmark(order.attacker, HIDDEN, "it fired")
        landed = []
        for target, count in harm:
            among = next((strike.victims for strike in plan.strikes if strike.target is target), [target])
            victim = (yield from pick_fighter("On whom in the melee did it land?", among, target)) if count else target
            landed.append((victim, count))
        return (yield from apply_wounds(table, order.attacker, plan.strikes, landed))

    def odds(self, table: Table[Rules], order: Order[ShotOptions], plan: ShotPlan) -> Odds:
        return odds_against(table, order.targets[0], plan.reaching)


def _inches_moved(order: Order[ShotOptions]) -> float:
    return MOVED.get(order.attacker) if order.options.moved is None else order.options.moved


def _has_moved(order: Order[ShotOptions]) -> bool:
    return _inches_moved(order) > 0 or (order.options.moved is None and MOVED_UNMEASURED.get(order.attacker))


def _knows_quick_shot(table: Table[Rules], order: Order[ShotOptions]) -> bool:
    return has(table, order.attacker, "quick-shot") or table.rules.weapon(order.weapon).has("quick-shot")


class _ShotPlanner:
    """One shot while it is being planned."""

    def __init__(self, shooting: Shooting, table: Table[Rules], order: Order[ShotOptions]) -> None:
        rules = table.rules
        self._shooting, self._table, self._order = shooting, table, order
        self._shooter = order.attacker
        self._weapon = rules.weapon(order.weapon)
        self.weapon_name = rules.weapon_name(order.weapon)
        self.is_template = self._weapon.range == "template"
        effects = self._effects(order.targets[0])
        self.reach = inf
        if not isinstance(reach := self._weapon.range, str):
            self.reach = effects.number("range", int(reach)) + reach % 1
        shots = max(self._weapon.shots, rules.combat.quick_shots if order.options.quick else 1)
        self._count = max(1, min(MOST_ATTACKS, effects.number("attacks", shots)))
        self.notes = effects.shown

    def _effects(self, target: Fighter) -> Effects:
        return self._shooting.effects(self._table, self._order, target, self._order.weapon)

    def strikes(self, caught: Sequence[Fighter] | None) -> list[Strike]:
        """As declared, whatever the distance. A template rolls for each warrior under it."""
        order = self._order
        if self.is_template:
            under = distinct(order.targets if caught is None else caught)
            targets = [warrior for warrior in under for _ in range(self._count)]
        else:
            targets = assign(order.targets, self._count)
        planned = {target.id: self._strike(target, self._effects(target)) for target in distinct(targets)}
        strikes = [planned[target.id] for target in targets]
        if order.options.quick:  # only its first arrow is poisoned
            for place, strike in enumerate(strikes):
                if place and takes_the_dose(strike.effects):
                    strikes[place] = self._strike(strike.target, self._effects(strike.target).with_facts({"coated": 0}))
        return strikes

    def _strike(self, target: Fighter, effects: Effects) -> Strike:
        table, rules, weapon = self._table, self._table.rules, self._weapon
        victims = [target] if self.is_template else melee_around(table, self._shooter, target)
        harms = [
            Wounding(rules, effects if victim is target else self._effects(victim), weapon.ap, weapon.injury)
            for victim in victims
        ]
        own = [*self._shooter_modifiers(), *target_modifiers(rules, self._order, target)]
        return plan_strike(
            effects, d12(_UNSKILLED if has_no_bs(table, self._shooter) else rules.stats(self._shooter).bs), own, harms
        )

    def in_range(self, strikes: Sequence[Strike]) -> list[Strike]:
        return [strike for place, strike in enumerate(strikes) if (self._order.distance(place) or 0) <= self.reach]

    def lay_template(self) -> Procedure[list[Strike]]:
        table, named = self._table, distinct(self._order.targets)
        among = distinct([*named, *others_on_field(table, self._shooter)])
        caught = yield from pick_fighters("Who is under the template?", among, named)
        strikes = self.strikes(caught)
        if caught and caught != named:
            table.log.modifier(f"Under the template: {needs_in_words(strikes, 'shot')}")
        return strikes

    def _shooter_modifiers(self) -> Iterator[Modifier]:
        rules, options = self._table.rules, self._order.options
        if self._weapon.to_hit:
            yield Modifier(self._weapon.to_hit, self.weapon_name)
        if _has_moved(self._order):
            yield Modifier(rules.modifiers.moved, "moved", name="moved")
        if options.quick:
            yield Modifier(rules.modifiers.quick_shot, "Quick Shot")
        if rules.settings.sparse_terrain:
            yield Modifier(rules.modifiers.sparse_terrain, "sparse terrain")
        if options.mod:
            yield Modifier(options.mod, "from the players")

    def refusals(self) -> Iterator[str | None]:
        table, order, shooter, targets = self._table, self._order, self._shooter, self._order.targets
        yield down_refusal(shooter, "shoot") or idle_refusal(table, shooter, "shoot")
        if shooter.engaged:
            foes = listing(foe.name for foe in table.state.by_ids(shooter.engaged))
            yield f"{shooter.name} is in close combat with {foes}, and can't shoot."
        yield self._movement_refusal()
        if order.options.quick and not _knows_quick_shot(table, order):
            yield f"{shooter.name} doesn't have the skill Quick Shot."
        if not self.is_template:
            yield assignment_refusal(targets, self._count, "shot")
        for target in targets[:1] if self.is_template else distinct(targets):
            yield from target_refusals(table, order, target, self._effects)
        yield from map(table.absence, order.options.caught or [])

    def _movement_refusal(self) -> str | None:
        name, distance = self._shooter.name, self._table.rules.distance
        if FAILED_CHARGE.get(self._shooter):
            return f"{name} failed a charge, and can't shoot this turn."
        inches, half = _inches_moved(self._order), half_move(self._table, self._shooter)
        if inches > half and not self._weapon.has("assault"):
            return f"{name} moved {distance(inches)}, and can't shoot after more than half a move ({distance(half)})."
        return None

    def finer_limits(self) -> Iterator[str]:
        """What is refused to a warrior that keeps the finer limits, and otherwise noted."""
        rules = self._table.rules
        for target in distinct(self._order.targets):
            if target.has(HIDDEN) and not self._effects(target).ignored_by(HIDDEN, "hit"):
                yield f"{target.name} is hidden, and can't be shot at."
        if self._order.options.quick and self._weapon.has("single-shot"):
            if not rules.is_kind(self._order.weapon.kind, "pistol"):
                yield f"{self.weapon_name} is too slow for Quick Shot."
            elif sum(rules.is_kind(weapon.kind, "pistol") for weapon in self._shooter.weapons) < 2:
                yield "Quick Shot with pistols takes two of them."
