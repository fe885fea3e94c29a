"""One damage roll and its Critical Hit, laid against each victim's Resilience and Determination."""

from dataclasses import dataclass, field
from typing import NamedTuple

from companion.asks import Choice, Pick, Procedure
from companion.dice.notation import Dice
from companion.engine.names import Some
from companion.engine.table import Table
from companion.games.wrath_and_glory.harm import EXHAUSTED, ON_FIRE, follow_vitals, is_mob
from companion.games.wrath_and_glory.icons import NPC, dice_count, roll_icons
from companion.games.wrath_and_glory.planning import AttackPlan
from companion.games.wrath_and_glory.schema import Critical, Rules
from companion.model.fighter import Fighter
from companion.text import count_of

CRITICAL = "Critical Hit"
DETERMINATION = "Determination"


class Hit(NamedTuple):
    victim: Fighter
    members: int = 1  # how many of a Mob are struck


class Extra(NamedTuple):
    """What the Critical Hit table adds."""

    row: Critical
    wounds: int
    mortal: int
    shock: int


def resilience_against(rules: Rules, plan: AttackPlan, victim: Fighter, dodged: int = 0) -> int:
    return max(1, rules.stats(victim).guard.resilience + dodged + plan.weapon.ap)


def critical_ed(rules: Rules) -> int:
    return rules.numbers.simple_critical_ed if rules.settings.criticals == "simple" else 0


@dataclass
class Damage:
    """The damage of one attack as it is dealt, with its totals for the summary."""

    table: Table[Rules]
    attacker: Fighter
    plan: AttackPlan
    critical: bool
    determined: Some | None  # None where each victim is still to be asked
    dodged: dict[str, int] = field(default_factory=dict)
    value: int = 0
    wounds: int = 0
    shock: int = 0
    removed: int = 0

    @property
    def uses_table(self) -> bool:
        return self.critical and self.table.rules.settings.criticals == "table"

    def deal(self, hits: list[Hit], shifted: int) -> Procedure[None]:
        yield from self._roll(shifted)
        beaten = any(not is_mob(hit.victim) and self.value > self._resilience(hit.victim) for hit in hits)
        extra = (yield from self._roll_critical()) if self.uses_table and beaten else None
        for victim, members in hits:
            if is_mob(victim):
                self._thin(victim, members)
            else:
                yield from self._wound(victim, extra)
            if self.plan.flamer and victim.models:
                self.table.mark(victim, ON_FIRE, "Flamer")

    def _roll(self, shifted: int) -> Procedure[None]:
        rules, plan = self.table.rules, self.plan
        more = {"Shifted": shifted, "Critical": critical_ed(rules) if self.critical else 0}
        count = plan.ed + sum(more.values())
        pool = yield from roll_icons(count, plan.ed_scores(rules), "Extra Damage", self.attacker)
        self.value = plan.damage + pool.icons
        notes = ", ".join(["Brutal"] * plan.brutal + [f"{amount} {why}" for why, amount in more.items() if amount])
        if count:
            outcome = f"damage {plan.damage} + {pool.icons} = {self.value}"
            self.table.log.dice(f"{count} ED" + (f" ({notes})" if notes else ""), pool.dice(), outcome)

    def _roll_critical(self) -> Procedure[Extra]:
        row = yield from self.table.roll_on(self.table.rules.criticals.values(), 66, CRITICAL, self.attacker)
        wounds = yield from self._amount(row.wounds, "Wound")
        mortal = yield from self._amount(row.mortal, "Mortal Wound")
        shock = yield from self._amount(row.shock, "Shock", "Shock")
        return Extra(row, wounds, mortal, shock)

    def _amount(self, dice: Dice | None, noun: str, plural: str = "") -> Procedure[int]:
        if dice is None:
            return 0
        thrown = yield from dice.roll(f"Critical {plural or noun + 's'}", self.attacker)
        if thrown.dice:
            self.table.log.dice(f"{CRITICAL} ({dice})", thrown.dice, count_of(thrown.total, noun, plural))
        return thrown.total

    def _resilience(self, victim: Fighter) -> int:
        return resilience_against(self.table.rules, self.plan, victim, self.dodged.get(victim.id, 0))

    def _compare(self, victim: Fighter, result: str) -> None:
        changes = {"dodge": self.dodged.get(victim.id, 0), "AP": self.plan.weapon.ap}
        working = "".join(f", {why} {amount:+d}" for why, amount in changes.items() if amount)
        working = f" ({self.table.rules.stats(victim).resilience}{working})" if working else ""
        against = f"damage {self.value} against Resilience {self._resilience(victim)}{working}"
        self.table.log.note(f"{victim.name}: {against}: {result}")

    def _thin(self, mob: Fighter, members: int) -> None:
        if self.value > self._resilience(mob):
            removed, why = members, f"{members} struck"
            self._compare(mob, "all struck fall")
        else:
            removed, why = min(members, 1) if self.critical else 0, f"a {CRITICAL} removes at least one"
            self._compare(mob, "not beaten")
        self.removed += removed
        self.table.lose_models(mob, removed, why)

    def _wound(self, victim: Fighter, extra: Extra | None) -> Procedure[None]:
        table, numbers = self.table, self.table.rules.numbers
        excess = self.value - self._resilience(victim)
        wounds: dict[str, int] = {}
        shock: dict[str, int] = {}
        mortal = 0
        if excess > 0:
            wounds["damage"] = excess
            self._compare(victim, count_of(excess, "Wound"))
            if extra:
                wounds[CRITICAL], mortal, shock[CRITICAL] = extra.wounds, extra.mortal, extra.shock
        elif self.uses_table:
            wounds[CRITICAL] = numbers.critical_wounds
            self._compare(victim, "not beaten")
        elif excess == 0:
            shock["a tie"] = numbers.tie_shock
            self._compare(victim, "a tie")
        else:
            self._compare(victim, "unhurt")
        turned = yield from self._determination(victim, sum(wounds.values()))
        wounds |= {"Mortal": mortal, DETERMINATION: -turned}
        shock[DETERMINATION] = turned
        table.hurt(victim, sum(wounds.values()), _working(wounds))
        table.set_shock(victim, victim.shock + sum(shock.values()), _working(shock))
        self.wounds += sum(wounds.values())
        self.shock += sum(shock.values())
        if extra and excess > 0:
            for condition in extra.row.conditions:
                table.mark(victim, condition, CRITICAL, lasting=extra.row.lasting)
        follow_vitals(table, victim)

    def _determination(self, victim: Fighter, wounds: int) -> Procedure[int]:
        """How many of these Wounds become Shock."""
        rules = self.table.rules
        dice = rules.stats(victim).toughness
        if not wounds or not dice:
            return 0
        if self.determined is None:
            wanted = yield from _wants_determination(rules, victim, wounds)
        else:
            wanted = victim in self.determined
        if not wanted:
            return 0
        pool = yield from roll_icons(dice, rules.numbers.icons, DETERMINATION, victim)
        turned = min(wounds, pool.icons)
        outcome = f"{turned} of {count_of(wounds, 'Wound')} to Shock"
        self.table.log.dice(f"{victim.name}, {DETERMINATION}", pool.dice(), outcome)
        return turned


def _wants_determination(rules: Rules, victim: Fighter, wounds: int) -> Procedure[bool]:
    stats = rules.stats(victim)
    usual = "no" if NPC in victim.traits or victim.has(EXHAUSTED) else "yes"
    prompt = (
        f"Does {victim.name} roll {DETERMINATION} against {count_of(wounds, 'Wound')}? "
        f"Each Icon turns one into Shock, now {victim.shock}/{stats.max_shock}."
    )
    choices = (Choice("yes", f"Yes, roll {dice_count(stats.toughness)}"), Choice("no", "No"))
    (answer,) = yield Pick(prompt, choices, ("no",), (usual,))
    return bool(answer == "yes")


def _working(parts: dict[str, int]) -> str:
    """`damage 3, Mortal 1, Determination -2`, or a lone reason by itself."""
    counted = {why: amount for why, amount in parts.items() if amount}
    if len(counted) == 1:
        return "".join(why for why in counted if why != "damage")
    return ", ".join(f"{why} {amount:+d}" for why, amount in counted.items())
