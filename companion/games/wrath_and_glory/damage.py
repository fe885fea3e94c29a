"""One damage roll and its Critical Hit, laid against each victim's Resilience and Determination."""

from dataclasses import dataclass, field
from math import ceil
from typing import NamedTuple

from companion.asks import Choice, Pick, Procedure, pick_by_key, with_rolls
from companion.engine.table import Table
from companion.games.wrath_and_glory import criticals, dying, glory, harm
from companion.games.wrath_and_glory.complications import disarm
from companion.games.wrath_and_glory.criticals import CRITICAL, CriticalHit, critical_ed
from companion.games.wrath_and_glory.harm import EXHAUSTED, ON_FIRE, half_up, is_mob
from companion.games.wrath_and_glory.icon_odds import icon_odds
from companion.games.wrath_and_glory.icon_tests import IconTest, take_test
from companion.games.wrath_and_glory.icons import IconDice, dice_count, roll_icons
from companion.games.wrath_and_glory.impact import CriticalExtra, Impact, RawHarm, harm_of, least_harm
from companion.games.wrath_and_glory.options import AttackOptions
from companion.games.wrath_and_glory.plan import AttackPlan
from companion.games.wrath_and_glory.schema import Rules
from companion.model.fighter import Fighter
from companion.model.log import Entry, StandIn
from companion.text import count_of, percent, possessive

DETERMINATION = "Determination"


class Struck(NamedTuple):
    victim: Fighter
    members: int = 1  # how many of a Mob are struck


@dataclass(eq=False, repr=False)
class AttackDamage:
    """The damage of one attack as it is dealt, with its totals for the summary."""

    table: Table[Rules]
    attacker: Fighter
    plan: AttackPlan
    options: AttackOptions
    critical: bool
    dodged: dict[str, int] = field(default_factory=dict)
    shifts: int = 0  # those that add to the damage
    shifted: bool = False  # for anything at all
    added: int = 0  # by the ED, and by Glory after them
    wounds: int = 0
    shock: int = 0
    removed: int = 0
    ed_line: Entry | None = None  # in the log, where it can say what the damage does to a lone victim

    @property
    def uses_table(self) -> bool:
        return self.critical and self.table.rules.settings.criticals == "table"

    def deal(self, hits: list[Struck]) -> Procedure[None]:
        victims = [hit.victim for hit in hits]
        if self.plan.weapon.mortal:
            yield from self._deal_mortal(victims)
            return
        yield from self._roll(victims)
        if self.options.disarm:
            for victim in victims:
                yield from self._disarm(victim)
            return
        yield from self._offer_glory(victims)
        critical = yield from self._roll_critical(victims)
        for victim, members in hits:
            if is_mob(victim):
                self._thin(victim, members)
            else:
                yield from self._wound(victim, critical)
            if self.plan.flamer and victim.models:
                self.table.mark(victim, ON_FIRE, "Flamer")
        if critical:
            yield from criticals.spread(self.table, critical)

    def _impact(self, victim: Fighter) -> Impact:
        return self.plan.impact_on(victim, self.shifted)

    def _excess(self, victim: Fighter) -> int:
        impact = self._impact(victim)
        return impact.damage + self.added - impact.to_beat(self.dodged.get(victim.id, 0))

    def _roll(self, victims: list[Fighter]) -> Procedure[None]:
        """One roll serves for all victims."""
        impact = self._impact(victims[0])
        more = {
            "Shifted": self.shifts // self.plan.weapon.potency,
            "Critical": critical_ed(self.table.rules, self.critical),
        }
        dice = impact.ed.plus(sum(more.values()))
        resilience = impact.to_beat(self.dodged.get(victims[0].id, 0))
        goal = f"damage {impact.damage} against {possessive(victims[0].name)} Res {resilience}"
        rolling = roll_icons(self.table.log, dice, "Extra Damage", self.attacker, goal)
        matters = self.options.disarm or any(self._could_change(victim, dice) for victim in victims)
        rolled = yield from with_rolls(rolling, idle=not matters)
        self.added, self.ed_line = rolled.icons, None
        if dice.size:
            notes = ", ".join(f"{amount} {why}" for why, amount in more.items() if amount)
            outcome = f"damage {impact.damage} + {self.added} = {impact.damage + self.added}"
            # The label already says how many dice a typed total stands for.
            shown = [die for die in rolled.dice() if not isinstance(die.face, StandIn)]
            self.table.log.dice(f"{dice.size} ED ({notes})" if notes else f"{dice.size} ED", shown, outcome)
            if len(victims) == 1:
                self.ed_line = self.table.log.entries[-1]

    def _could_change(self, victim: Fighter, ed: IconDice) -> bool:
        """Whether the ED, with any Glory after them, have a say in what happens to this victim."""
        bought = glory.glory_for(self.table, self.attacker) * self.table.rules.settings.glory_damage
        lowest, highest = self._excess(victim), self._excess(victim) + ed.size * max(ed.scores) + bought
        return lowest <= 0 < highest if is_mob(victim) else highest >= 0

    def _offer_glory(self, victims: list[Fighter]) -> Procedure[None]:
        """On screen, where Glory would beat a Resilience or put a victim over its Max Wounds."""
        table, each = self.table, self.table.rules.settings.glory_damage
        while table.attended and table.rules.whole_combat and each:
            held = glory.glory_for(table, self.attacker)
            goals = [goal for victim in victims if (goal := self._next_goal(victim))]
            short, what = min(goals, default=(0, ""))
            cost = ceil(short / each)
            if not 0 < cost <= held:
                return
            choices = {"enter": "let it stand", "g": f"Glory: spend {cost} of {held}"}
            if (yield from pick_by_key(f"{short} more damage would {what}.", choices)) == "enter":
                return
            glory.pay_glory(table, cost, f"+{cost * each} damage")
            self.added, self.ed_line = self.added + cost * each, None

    def _next_goal(self, victim: Fighter) -> tuple[int, str] | None:
        """The damage that is lacking for the next real difference, and that difference."""
        excess = self._excess(victim)
        if excess <= 0:
            return 1 - excess, f"{'fell those struck of' if is_mob(victim) else 'wound'} {victim.name}"
        if is_mob(victim) or victim.out or self.uses_table or excess >= self._wounds_to_fall(victim):
            return None
        return self._wounds_to_fall(victim) - excess, f"put {victim.name} over its Max Wounds"

    def _wounds_to_fall(self, victim: Fighter) -> int:
        return self.table.rules.stats(victim).guard.health + 1 - victim.damage

    def _is_doomed(self, victim: Fighter, wounds: int) -> bool:
        """Whether these Wounds put a threat out, however well it rolls Determination."""
        rules = self.table.rules
        if not rules.whole_combat or dying.can_fight_on(rules, victim):
            return False
        most = self._impact(victim).determination * max(rules.numbers.icons) if self._can_determine(victim) else 0
        return wounds - most >= self._wounds_to_fall(victim)

    def _roll_critical(self, victims: list[Fighter]) -> Procedure[CriticalHit | None]:
        beaten = [each for each in victims if not is_mob(each) and self._excess(each) > 0]
        if not (self.uses_table and beaten):
            return None
        rolling = criticals.roll_critical(self.table, self.attacker)
        if all(self._is_doomed(each, self._excess(each)) for each in beaten) and not self.options.glory_critical:
            return (yield from with_rolls(rolling, idle=True))
        critical = yield from rolling
        yield from criticals.worsen(self.table, self.attacker, critical, victims, self.options.glory_critical)
        return critical

    def _compare(self, victim: Fighter, result: str) -> None:
        impact, dodged = self._impact(victim), self.dodged.get(victim.id, 0)
        parts = [f"{why} {amount:+d}" for why, amount in {"dodge": dodged, "AP": impact.ap}.items() if amount]
        working = f" ({impact.resilience}, {', '.join(parts)})" if parts else ""
        against = f"against Res {impact.to_beat(dodged)}{working}: {result}"
        total = impact.damage + self.added
        if self.ed_line:
            self.ed_line.outcome = f"{impact.damage} + {self.added} = {total} {against}"
        else:
            self.table.log.note(f"{victim.name}: damage {total} {against}")

    def _thin(self, mob: Fighter, members: int) -> None:
        if self._excess(mob) > 0:
            removed, why = members, f"{members} struck"
            self._compare(mob, "all struck fall")
        else:
            removed, why = min(members, 1) if self.critical else 0, f"a {CRITICAL} removes at least one"
            self._compare(mob, "not beaten")
        self.removed += removed
        self.table.lose_models(mob, removed, why)

    def _wound(self, victim: Fighter, critical: CriticalHit | None) -> Procedure[None]:
        table, excess, engaged = self.table, self._excess(victim), self.table.state.by_ids(victim.engaged)
        if excess > 0:
            self._compare(victim, count_of(excess, "Wound"))
        else:
            self._compare(victim, "not beaten" if self.uses_table else "unhurt" if excess else "a tie")
            critical = None
        extra = CriticalExtra() if self.uses_table else None
        if critical:
            extra = critical.extra.plus(
                CriticalExtra(mortal=(yield from criticals.explosives(table, self.attacker, critical, victim)))
            )
        yield from self._harm(victim, harm_of(excess, extra, least_harm(table.rules)), max(0, excess), critical)
        if critical:
            yield from criticals.riders(table, self.attacker, critical, victim, engaged)

    def _harm(self, victim: Fighter, dealt: RawHarm, plain: int, critical: CriticalHit | None) -> Procedure[None]:
        """`plain` is the share of the Wounds that the damage alone did."""
        table, impact = self.table, self._impact(victim)
        taken = impact.taken(dealt, (yield from self._determination(victim, dealt)))
        wounds = {"damage": plain, CRITICAL: dealt.wounds - plain, "Mortal": dealt.mortal, DETERMINATION: -taken.turned}
        shock = {CRITICAL if self.uses_table else "a tie": dealt.shock, "for its Wounds": taken.agony}
        if impact.mortal_shock:
            wounds["Shock as Mortal"], shock = sum(shock.values()), {}
        was_dying = harm.take_wounds(table, victim, taken.wounds, _working(wounds))
        table.set_shock(victim, victim.shock + taken.shock, _working(shock | {DETERMINATION: taken.turned}))
        self.wounds += 0 if was_dying else taken.wounds
        self.shock += taken.shock
        if critical:
            criticals.mark_victim(table, critical, victim)
        yield from harm.follow_wounds(table, victim, taken.wounds, was_dying, attack=True)

    def _deal_mortal(self, victims: list[Fighter]) -> Procedure[None]:
        table, weapon = self.table, self.plan.weapon
        assert weapon.mortal
        thrown = yield from weapon.mortal.roll("Mortal Wounds", self.attacker)
        mortal = thrown.total + self.shifts // weapon.potency
        potency = f", with Potency {self.shifts}" if self.shifts else ""
        table.log.dice(f"Mortal Wounds ({weapon.mortal}{potency})", thrown.dice, str(mortal))
        for victim in victims:
            if is_mob(victim):
                self.removed += min(mortal, victim.models)
                table.lose_models(victim, mortal, "Mortal Wounds")
            else:
                yield from self._harm(victim, RawHarm(mortal=mortal), 0, None)

    def _disarm(self, victim: Fighter) -> Procedure[None]:
        damage = self._impact(victim).damage + self.added
        self.table.log.note(f"{victim.does('tests')} Strength against half of {damage} damage, to keep its weapon")
        if not (yield from take_test(self.table, IconTest(victim, "strength", half_up(damage)))).passed:
            yield from disarm(self.table, victim)

    def _can_determine(self, victim: Fighter) -> bool:
        if self.options.determination is not None:
            return victim in self.options.determination
        return not self._impact(victim).undetermined and not glory.determination_shortage(self.table, victim)

    def _determination(self, victim: Fighter, dealt: RawHarm) -> Procedure[int]:
        """Its Icons."""
        table, impact = self.table, self._impact(victim)
        stoppable = impact.stoppable(dealt)
        if not (stoppable and impact.determination and self._can_determine(victim)):
            return 0
        if self.options.determination is None:
            if self._is_doomed(victim, dealt.wounds + dealt.mortal):
                return 0
            if not (yield from self._wants_determination(victim, dealt)):
                return 0
        table.forbid(glory.determination_shortage(table, victim))
        if glory.is_threat(victim):
            glory.pay_point(table, victim, DETERMINATION)
        dice = IconDice(impact.determination, tuple(table.rules.numbers.icons))
        rolled = yield from roll_icons(table.log, dice, DETERMINATION, victim)
        outcome = f"{min(stoppable, rolled.icons)} of {count_of(stoppable, 'Wound')} to Shock"
        table.log.dice(f"{victim.name}, {DETERMINATION}", rolled.dice(), outcome)
        return rolled.icons

    def _wants_determination(self, victim: Fighter, dealt: RawHarm) -> Procedure[bool]:
        """A threat pays Ruin for it, so the screen suggests it only where it could keep the threat up."""
        table, impact, threat = self.table, self._impact(victim), glory.is_threat(victim)
        dice = IconDice(impact.determination, tuple(table.rules.numbers.icons))
        prompt = (
            f"Does {victim.name} roll {DETERMINATION} against {count_of(impact.stoppable(dealt), 'Wound')}? "
            f"Each Icon turns one into Shock, now {victim.shock}/{table.rules.stats(victim).max_shock}."
        )
        too_many = 1 if victim.out else self._wounds_to_fall(victim)
        saving = icon_odds(dice).chance(lambda icons: impact.taken(dealt, icons).wounds < too_many)
        at_stake = impact.taken(dealt, 0).wounds >= too_many
        if at_stake:
            goal = "avoid an injury" if victim.out else "stay up"
            prompt += f" It is {percent(saving)} to {goal}." if saving else f" No roll is enough to {goal}."
        usual = "yes" if (at_stake and saving) or not (threat or victim.has(EXHAUSTED)) else "no"
        cost = f", for 1 of {glory.points_left(table, victim)} Ruin" if threat and table.state.sessions else ""
        choices = (Choice("yes", f"Yes, roll {dice_count(dice.size)}{cost}"), Choice("no", "No"))
        (answer,) = yield Pick(prompt, choices, ("no",), (usual,))
        return bool(answer == "yes")


def _working(parts: dict[str, int]) -> str:
    """`damage 3, Mortal 1, Determination -2`, or a lone reason by itself."""
    counted = {why: amount for why, amount in parts.items() if amount}
    if len(counted) == 1:
        return "".join(why for why in counted if why != "damage")
    return ", ".join(f"{why} {amount:+d}" for why, amount in counted.items())
