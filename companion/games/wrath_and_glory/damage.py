"""One damage roll and its Critical Hit, laid against each victim's Resilience and Determination."""

from dataclasses import dataclass, field
from typing import NamedTuple

from companion.asks import Choice, Pick, Procedure
from companion.dice.notation import Dice
from companion.engine.names import Some
from companion.engine.table import Table
from companion.games.wrath_and_glory.blow import Blow, Extra, harm_of, thresholds
from companion.games.wrath_and_glory.glory import NPC
from companion.games.wrath_and_glory.harm import EXHAUSTED, ON_FIRE, follow_vitals, is_mob
from companion.games.wrath_and_glory.icons import IconDice, dice_count, roll_icons
from companion.games.wrath_and_glory.plan import AttackPlan
from companion.games.wrath_and_glory.schema import Critical, Rules
from companion.model.fighter import Fighter
from companion.text import count_of

CRITICAL = "Critical Hit"
DETERMINATION = "Determination"


class Hit(NamedTuple):
    victim: Fighter
    members: int = 1  # how many of a Mob are struck


def critical_ed(rules: Rules, critical: bool) -> int:
    return rules.numbers.simple_critical_ed if critical and rules.settings.criticals == "simple" else 0


@dataclass
class Damage:
    """The damage of one attack as it is dealt, with its totals for the summary."""

    table: Table[Rules]
    attacker: Fighter
    plan: AttackPlan
    critical: bool
    determined: Some | None  # None where each victim is still to be asked
    dodged: dict[str, int] = field(default_factory=dict)
    shifts: int = 0
    icons: int = 0  # on the ED
    wounds: int = 0
    shock: int = 0
    removed: int = 0

    @property
    def uses_table(self) -> bool:
        return self.critical and self.table.rules.settings.criticals == "table"

    def deal(self, hits: list[Hit], shifts: int) -> Procedure[None]:
        self.shifts = shifts
        yield from self._roll(self._blow(hits[0].victim))
        row, extra = None, Extra() if self.uses_table else None
        if self.uses_table and any(not is_mob(hit.victim) and self._excess(hit.victim) > 0 for hit in hits):
            row, extra = yield from self._roll_critical()
        for victim, members in hits:
            if is_mob(victim):
                self._thin(victim, members)
            else:
                yield from self._wound(victim, row, extra)
            if self.plan.flamer and victim.models:
                self.table.mark(victim, ON_FIRE, "Flamer")

    def _blow(self, victim: Fighter) -> Blow:
        return self.plan.blow_on(victim, self.shifts > 0)

    def _roll(self, blow: Blow) -> Procedure[None]:
        """One roll serves for all victims."""
        more = {"Shifted": self.shifts, "Critical": critical_ed(self.table.rules, self.critical)}
        dice = blow.ed.plus(sum(more.values()))
        rolled = yield from roll_icons(self.table.log, dice, "Extra Damage", self.attacker)
        self.icons = rolled.icons
        notes = [f"{amount} {why}" for why, amount in more.items() if amount]
        if dice.scores != tuple(self.table.rules.numbers.icons):
            notes.insert(0, "Brutal")
        if dice.size:
            label = f"{dice.size} ED ({', '.join(notes)})" if notes else f"{dice.size} ED"
            self.table.log.dice(
                label, rolled.dice(), f"damage {blow.damage} + {self.icons} = {blow.damage + self.icons}"
            )

    def _roll_critical(self) -> Procedure[tuple[Critical, Extra]]:
        row = yield from self.table.roll_on(self.table.rules.criticals.values(), 66, CRITICAL, self.attacker)
        wounds = yield from self._amount(row.wounds, "Wound")
        mortal = yield from self._amount(row.mortal, "Mortal Wound")
        shock = yield from self._amount(row.shock, "Shock", "Shock")
        return row, Extra(wounds, mortal, shock)

    def _amount(self, dice: Dice | None, noun: str, plural: str = "") -> Procedure[int]:
        if dice is None:
            return 0
        thrown = yield from dice.roll(f"Critical {plural or noun + 's'}", self.attacker)
        if thrown.dice:
            self.table.log.dice(f"{CRITICAL} ({dice})", thrown.dice, count_of(thrown.total, noun, plural))
        return thrown.total

    def _excess(self, victim: Fighter) -> int:
        blow = self._blow(victim)
        return blow.damage + self.icons - blow.to_beat(self.dodged.get(victim.id, 0))

    def _compare(self, victim: Fighter, result: str) -> None:
        blow, dodged = self._blow(victim), self.dodged.get(victim.id, 0)
        working = "".join(f", {why} {amount:+d}" for why, amount in {"dodge": dodged, "AP": blow.ap}.items() if amount)
        working = f" ({blow.resilience}{working})" if working else ""
        against = f"damage {blow.damage + self.icons} against Resilience {blow.to_beat(dodged)}{working}"
        self.table.log.note(f"{victim.name}: {against}: {result}")

    def _thin(self, mob: Fighter, members: int) -> None:
        if self._excess(mob) > 0:
            removed, why = members, f"{members} struck"
            self._compare(mob, "all struck fall")
        else:
            removed, why = min(members, 1) if self.critical else 0, f"a {CRITICAL} removes at least one"
            self._compare(mob, "not beaten")
        self.removed += removed
        self.table.lose_models(mob, removed, why)

    def _wound(self, victim: Fighter, row: Critical | None, extra: Extra | None) -> Procedure[None]:
        table, excess = self.table, self._excess(victim)
        harm = harm_of(excess, extra, thresholds(table.rules))
        if excess > 0:
            self._compare(victim, count_of(excess, "Wound"))
        else:
            self._compare(victim, "not beaten" if self.uses_table else "unhurt" if excess else "a tie")
        turned = yield from self._determination(victim, harm.wounds)
        plain = max(0, excess)
        wounds = {"damage": plain, CRITICAL: harm.wounds - plain, "Mortal": harm.mortal, DETERMINATION: -turned}
        shock = {CRITICAL if self.uses_table else "a tie": harm.shock, DETERMINATION: turned}
        table.hurt(victim, harm.wounds_after(turned), _working(wounds))
        table.set_shock(victim, victim.shock + sum(shock.values()), _working(shock))
        self.wounds += harm.wounds_after(turned)
        self.shock += sum(shock.values())
        if row and excess > 0:
            for condition in row.conditions:
                table.mark(victim, condition, CRITICAL, lasting=row.lasting)
        follow_vitals(table, victim)

    def _determination(self, victim: Fighter, wounds: int) -> Procedure[int]:
        """How many of these Wounds become Shock."""
        rules = self.table.rules
        dice = self._blow(victim).determination
        if not wounds or not dice:
            return 0
        if self.determined is None:
            wanted = yield from _wants_determination(rules, victim, wounds, dice)
        else:
            wanted = victim in self.determined
        if not wanted:
            return 0
        pool = yield from roll_icons(self.table.log, IconDice(dice, tuple(rules.numbers.icons)), DETERMINATION, victim)
        turned = min(wounds, pool.icons)
        outcome = f"{turned} of {count_of(wounds, 'Wound')} to Shock"
        self.table.log.dice(f"{victim.name}, {DETERMINATION}", pool.dice(), outcome)
        return turned


def _wants_determination(rules: Rules, victim: Fighter, wounds: int, dice: int) -> Procedure[bool]:
    stats = rules.stats(victim)
    usual = "no" if NPC in victim.traits or victim.has(EXHAUSTED) else "yes"
    prompt = (
        f"Does {victim.name} roll {DETERMINATION} against {count_of(wounds, 'Wound')}? "
        f"Each Icon turns one into Shock, now {victim.shock}/{stats.max_shock}."
    )
    choices = (Choice("yes", f"Yes, roll {dice_count(dice)}"), Choice("no", "No"))
    (answer,) = yield Pick(prompt, choices, ("no",), (usual,))
    return bool(answer == "yes")


def _working(parts: dict[str, int]) -> str:
    """`damage 3, Mortal 1, Determination -2`, or a lone reason by itself."""
    counted = {why: amount for why, amount in parts.items() if amount}
    if len(counted) == 1:
        return "".join(why for why in counted if why != "damage")
    return ", ".join(f"{why} {amount:+d}" for why, amount in counted.items())
