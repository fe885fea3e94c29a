"""Who may shoot, what each shot needs, and the shot itself."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from companion.asks import Procedure, pick_fighters
from companion.engine.attack import Attack, Mode, Odds, Order, Outcome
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
from companion.games.coreheim.targeting import ShotOptions, melee_around, modifiers_against, target_refusals
from companion.games.coreheim.warriors import (
    FAILED_CHARGE,
    HIDDEN,
    MOVED,
    MOVED_UNMEASURED,
    down_refusal,
    half_move,
)
from companion.model.fighter import Fighter
from companion.text import count_of, listing


class Shooting(Attack[ShotOptions, StrikePlan]):
    options = ShotOptions
    many_targets = True
    declared_before_measuring = True

    def plan(self, table: Table[Rules], order: Order[ShotOptions]) -> StrikePlan:
        shot = _Shot(table, order)
        if order.options.caught is not None and not shot.is_template:
            raise InputError(f"caught is for templates, and {shot.weapon_name} has none.")
        strikes = shot.strikes(order.options.caught)
        targets = distinct(strike.target for strike in strikes)
        modifiers = [
            Modifier(0, f"BS {table.rules.stats(order.attacker).bs}+"),
            *shot.shooter_modifiers(),
            *by_target([(target, modifiers_against(table, order, target)) for target in targets]),
        ]
        if any(strike.melee for strike in strikes):
            modifiers.append(Modifier(0, "hits land at random in the melee"))
        refusals, limits = list(filter(None, shot.refusals())), list(shot.finer_limits())
        if table.rules.settings.finer_limits:
            refusals += limits
        else:
            modifiers += [Modifier(0, f"mind: {limit.removesuffix('.')}") for limit in limits]
        short = len(strikes) - len(shot.in_range(strikes))
        return StrikePlan(
            strikes=strikes,
            needs=needs_in_words(strikes, "shot") + f"; {short} out of range" * bool(short),
            modifiers=modifiers,
            refusals=refusals,
            mode="(Quick Shot)" * order.options.quick,
            measured=not shot.is_template,
        )

    def modes(self, table: Table[Rules], order: Order[ShotOptions]) -> list[Mode]:
        if not _Shot(table, order).knows_quick_shot:
            return []
        return [Mode("Normal", {}), Mode("Quick Shot", {"quick": ""})]

    def resolve(self, table: Table[Rules], order: Order[ShotOptions], plan: StrikePlan) -> Procedure[Outcome]:
        shot, shooter, strikes = _Shot(table, order), order.attacker, plan.strikes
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
        if shot.weapon.has("once-per-battle"):
            table.set_weapon(shooter, order.weapon, "spent", "once per battle")
        table.unmark(shooter, HIDDEN, "it fired")
        return outcome

    def odds(self, table: Table[Rules], order: Order[ShotOptions], plan: StrikePlan) -> Odds:
        return odds_against(table, order.targets[0], _Shot(table, order).in_range(plan.strikes))


@dataclass
class _Shot:
    table: Table[Rules]
    order: Order[ShotOptions]

    def __post_init__(self) -> None:
        rules, options = self.table.rules, self.order.options
        self.shooter = self.order.attacker
        self.weapon = rules.weapon(self.order.weapon)
        self.weapon_name = rules.weapon_name(self.order.weapon)
        self.is_template = self.weapon.range == "template"
        self.reach = float("inf") if isinstance(self.weapon.range, str) else self.weapon.range
        self.count = max(self.weapon.shots, rules.combat.quick_shots if options.quick else 1)
        self.inches = MOVED.get(self.shooter) if options.moved is None else options.moved
        self.moved = self.inches > 0 or (options.moved is None and MOVED_UNMEASURED.get(self.shooter))
        self.knows_quick_shot = "quick-shot" in self.shooter.traits or self.weapon.has("quick-shot")

    def strikes(self, caught: Sequence[Fighter] | None) -> list[Strike]:
        """As declared, whatever the distance. A template rolls for each warrior under it."""
        table, order = self.table, self.order
        if self.is_template:
            under = distinct(order.targets if caught is None else caught)
            targets = [warrior for warrior in under for _ in range(self.count)]
        else:
            targets = assign(order.targets, self.count)
        skill, own = table.rules.stats(self.shooter).bs, total(self.shooter_modifiers())
        return [
            Strike(
                target,
                lowest_face(skill, own + total(modifiers_against(table, order, target))),
                self.weapon.ap,
                melee=() if self.is_template else melee_around(table, self.shooter, target),
            )
            for target in targets
        ]

    def in_range(self, strikes: Sequence[Strike]) -> list[Strike]:
        return [strike for place, strike in enumerate(strikes) if (self.order.distance(place) or 0) <= self.reach]

    def lay_template(self) -> Procedure[list[Strike]]:
        table, named = self.table, distinct(self.order.targets)
        present = (w for w in table.state.in_play() if w is not self.shooter and not table.state.has_withdrawn(w.side))
        enemies_first = sorted(present, key=lambda warrior: warrior.side == self.shooter.side)
        caught = yield from pick_fighters("Who is under the template?", distinct([*named, *enemies_first]), named)
        strikes = self.strikes(caught)
        if caught and caught != named:
            table.log.modifier(f"Under the template: {needs_in_words(strikes, 'shot')}")
        return strikes

    def shooter_modifiers(self) -> list[Modifier]:
        rules, options, found = self.table.rules, self.order.options, []
        if self.weapon.to_hit:
            found.append(Modifier(self.weapon.to_hit, self.weapon_name))
        if self.moved:
            skill = self._skill_on_the_move()
            found.append(Modifier(0, f"{skill} ignores moving") if skill else Modifier(rules.modifiers.moved, "moved"))
        if options.quick:
            found.append(Modifier(rules.modifiers.quick_shot, "Quick Shot"))
        if rules.settings.sparse_terrain:
            found.append(Modifier(rules.modifiers.sparse_terrain, "sparse terrain"))
        if options.mod:
            found.append(Modifier(options.mod, "from the players"))
        return found

    def _skill_on_the_move(self) -> str:
        rules, key, skills = self.table.rules, self.order.weapon.kind, self.shooter.traits
        if "yeoman" in skills and rules.is_kind(key, "bow"):
            return "Yeoman"
        return "Gunslinger" if "gunslinger" in skills and rules.is_kind(key, "pistol") else ""

    def refusals(self) -> Iterator[str | None]:
        table, shooter, targets = self.table, self.shooter, self.order.targets
        yield down_refusal(shooter, "shoot")
        if shooter.engaged:
            foes = listing(foe.name for foe in table.state.by_ids(shooter.engaged))
            yield f"{shooter.name} is in close combat with {foes}, and can't shoot."
        yield self._movement_refusal()
        if self.order.options.quick and not self.knows_quick_shot:
            yield f"{shooter.name} doesn't have the skill Quick Shot."
        if not self.is_template:
            yield assignment_refusal(targets, self.count, "shot")
        for target in targets[:1] if self.is_template else distinct(targets):
            yield from target_refusals(table, self.order, target)
        yield from map(table.absence, self.order.options.caught or [])

    def _movement_refusal(self) -> str | None:
        name, distance = self.shooter.name, self.table.rules.distance
        if FAILED_CHARGE.get(self.shooter):
            return f"{name} failed a charge, and can't shoot this turn."
        if self.moved and self.weapon.has("move-or-fire"):
            return f"{self.weapon_name} is Move or Fire, and {name} has moved."
        half = half_move(self.table, self.shooter)
        if self.inches > half and not self.weapon.has("assault"):
            return (
                f"{name} moved {distance(self.inches)}, and can't shoot after more than half a move ({distance(half)})."
            )
        return None

    def finer_limits(self) -> Iterator[str]:
        """What is refused with the setting finer_limits, and otherwise noted."""
        rules = self.table.rules
        for target in distinct(self.order.targets):
            if target.has(HIDDEN):
                yield f"{target.name} is hidden, and can't be shot at."
        if self.order.options.quick and self.weapon.has("single-shot"):
            if not rules.is_kind(self.order.weapon.kind, "pistol"):
                yield f"{self.weapon_name} is too slow for Quick Shot."
            elif sum(rules.is_kind(weapon.kind, "pistol") for weapon in self.shooter.weapons) < 2:
                yield "Quick Shot with pistols takes two of them."
