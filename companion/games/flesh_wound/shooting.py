"""Firearms with their strays, blasts and templates."""

from dataclasses import dataclass, field
from fractions import Fraction
from itertools import cycle, islice
from math import prod
from typing import Any

from companion.asks import Procedure, clock_direction, pick_fighters
from companion.dice.distribution import Distribution, binomial
from companion.engine.attack import Attack, Mode, Odds, Order, Outcome
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.flesh_wound.checks import Checked, stat_check
from companion.games.flesh_wound.harm import damage_per_hit, harm_summary, health_left, strike
from companion.games.flesh_wound.planning import Salvo, ShotOptions, ShotPlan, plan_shot, rate_modes
from companion.games.flesh_wound.schema import Rules
from companion.games.flesh_wound.upkeep import chance_of_running_dry, check_capacity
from companion.model.fighter import Fighter, WeaponState
from companion.text import count_of, possessive


class Shooting(Attack[ShotOptions, ShotPlan]):
    options = ShotOptions
    pairs_weapons = True

    def plan(self, table: Table[Rules], order: Order[ShotOptions]) -> ShotPlan:
        return plan_shot(table, order)

    def aims_at_points(self, table: Table[Rules], weapon: WeaponState) -> bool:
        return table.rules.weapon(weapon).type in ("blast", "template")

    def modes(self, table: Table[Rules], order: Order[ShotOptions]) -> list[Mode]:
        return rate_modes(table, order)

    def resolve(self, table: Table[Rules], order: Order[ShotOptions], plan: ShotPlan) -> Procedure[Outcome]:
        shot = _Shot(table, order, list(order.options.caught or []), order.options.los)
        for salvo in plan.salvos:
            yield from shot.fire(salvo)
        if shot.groups:
            raise InputError("caught has more groups than there are blasts or templates: take the spare ones out.")
        aimed = [salvo for salvo in plan.salvos if salvo.weapon.type != "template"]
        # A template can't miss, so it is neither good nor bad luck.
        return Outcome(
            hits=shot.hits + shot.burned,
            summary=", ".join([shot.headline(), *shot.remarks, *table.losses(order.weapons)]),
            attempts=sum(salvo.rate for salvo in aimed) + shot.burned,
            expected_hits=float(sum(salvo.rate * salvo.check.chance for salvo in aimed)) + shot.burned,
            extra=shot.extra,
        )

    def odds(self, table: Table[Rules], order: Order[ShotOptions], plan: ShotPlan) -> Odds:
        target = order.target or next((fighter for group in order.options.caught or [] for fighter in group), None)
        damage, all_miss = Distribution.certain(0), Fraction(1)
        for salvo in plan.salvos:
            template = salvo.weapon.type == "template"
            hits = Distribution.certain(1) if template else binomial(salvo.rate, salvo.check.chance)
            all_miss *= hits.chance(lambda count: count == 0)
            each = damage_per_hit(table, target, salvo.weapon.damage) if target else 0
            damage += hits.map(each.__mul__)
        dry = (chance_of_running_dry(s.rate * s.check.dice_each, s.weapon.capacity) for s in plan.salvos)
        left = max(1, health_left(table, target)) if target else 1
        out = damage.chance(lambda dealt: dealt >= left)
        return Odds(1 - all_miss, out, damage, 1 - prod((1 - chance for chance in dry), start=Fraction(1)))


@dataclass
class _Shot:
    """One shot as it is resolved, weapon after weapon."""

    table: Table[Rules]
    order: Order[ShotOptions]
    groups: list[list[Fighter]]  # who was said to be caught, for the blasts and templates still to come
    in_sight: list[Fighter] | None
    hits: int = 0
    burned: int = 0  # fighters under templates
    struck: int = 0  # hits that fighters took, strays aside
    damage: int = 0
    landings: list[str] = field(default_factory=list)  # how its blasts and templates fell
    remarks: list[str] = field(default_factory=list)
    extra: dict[str, Any] = field(default_factory=dict)

    def headline(self) -> str:
        if not self.landings:
            return harm_summary(self.struck, self.damage)
        caught = f"{count_of(self.struck, 'hit')}, {self.damage} damage" if self.struck else "nobody is hit"
        return ", ".join([*self.landings, caught])

    def fire(self, salvo: Salvo) -> Procedure[None]:
        shooter = self.order.attacker
        checked = yield from salvo.check.roll(salvo.rate, "to hit", shooter)
        name = self.table.rules.weapon_name(salvo.carried)
        self.table.log.dice(name, checked.dice, f"{checked.passes} of {salvo.rate} passed")
        by_type = {"firearm": self._firearm, "blast": self._blast, "template": self._template}
        yield from by_type[salvo.weapon.type](salvo, checked)
        check_capacity(self.table, shooter, salvo.carried, checked.faces)

    def _firearm(self, salvo: Salvo, checked: Checked) -> Procedure[None]:
        assert self.order.target
        self.hits += checked.passes
        self.struck += checked.passes
        self.damage += strike(self.table, self.order.target, salvo.weapon.damage, checked.passes)
        if misses := salvo.rate - checked.passes:
            yield from self._strays(salvo, misses)

    def _strays(self, salvo: Salvo, misses: int) -> Procedure[None]:
        table, shooter, target = self.table, self.order.attacker, self.order.target
        assert target
        others = [fighter for fighter in table.state.in_play() if fighter is not shooter and fighter is not target]
        if self.in_sight is None:
            prompt = f"A miss strays. Who else is in {possessive(shooter.name)} sight?"
            self.in_sight = yield from pick_fighters(prompt, others, remember=(shooter, f"in sight past {target.id}"))
        seen = {fighter.id for fighter in self.in_sight}
        unlucky_first = sorted((each for each in others if each.id in seen), key=lambda f: table.rules.stats(f).luck)
        for fighter in islice(cycle(unlucky_first), misses):
            if not (yield from stat_check(table, fighter, "luck", "against a stray", ("safe", "hit"))):
                strike(table, fighter, salvo.weapon.damage)
                self.remarks += [] if (remark := f"a stray hits {fighter.name}") in self.remarks else [remark]

    def _blast(self, salvo: Salvo, checked: Checked) -> Procedure[None]:
        table, target = self.table, self.order.target
        size = table.rules.distance(table.rules.diameter(salvo.weapon))
        self.hits += checked.passes
        scatters = [margin * table.rules.numbers.scatter_per_margin for margin in checked.margins]
        self.extra["scatter"] = [*self.extra.get("scatter", []), *scatters]
        lone = "on target" if checked.passes else "scatters"
        self.landings.append(lone if salvo.rate == 1 else f"{checked.passes} of {salvo.rate} on target")
        for number, yards in enumerate(scatters, 1):
            landing = (yield from self._scatter(yards, checked)) if yards else "lands on target"
            which = "The shot" if salvo.rate == 1 else f"Shot {number}"
            table.log.note(f"{which} {landing}")
            prompt = f"{which} {landing}. Who is inside the {size} blast?"
            yield from self._catch(salvo, prompt, table.state.in_play(), target if not yards else None)

    def _scatter(self, yards: int, checked: Checked) -> Procedure[str]:
        distance = self.table.rules.distance(yards)
        if checked.faces.on_table:
            return f"scatters {distance}, the way its die points"
        return f"scatters {distance} {(yield from clock_direction())}"

    def _template(self, salvo: Salvo, checked: Checked) -> Procedure[None]:
        table, shooter = self.table, self.order.attacker
        added = checked.passes * table.rules.numbers.templates_per_pass
        count = salvo.rate + added
        self.landings.append(count_of(count, "template"))
        self.extra["templates"] = self.extra.get("templates", 0) + count
        laid = f"{count_of(count, 'template')} of {table.rules.distance(table.rules.numbers.template_length)}"
        table.log.note(f"{laid} (RoF {salvo.rate} + {added}), side by side from {possessive(shooter.name)} base")
        others = [fighter for fighter in table.state.in_play() if fighter is not shooter]
        caught = yield from self._catch(salvo, f"Lay {laid} side by side. Who is under any?", others, self.order.target)
        self.burned += caught

    def _catch(self, salvo: Salvo, prompt: str, among: list[Fighter], likely: Fighter | None) -> Procedure[int]:
        if self.groups:
            caught = self.groups.pop(0)
        else:
            # One who fell to an earlier shot of this attack is still where it lands.
            among = among if likely is None or likely.in_play else [likely, *among]
            caught = yield from pick_fighters(prompt, among, [likely] if likely else [])
        for fighter in caught:
            self.damage += strike(self.table, fighter, salvo.weapon.damage)
        self.struck += len(caught)
        return len(caught)
