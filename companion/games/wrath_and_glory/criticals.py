"""The Critical Hit table: its roll, what Glory adds, and each row's riders."""

from dataclasses import dataclass, field

from companion.asks import Procedure, confirm, pick_by_key, pick_fighter, pick_fighters, roll_d66, roll_one
from companion.dice.notation import Dice
from companion.engine.table import Table
from companion.games.wrath_and_glory import dying, glory, harm
from companion.games.wrath_and_glory.icon_tests import IconTest, take_test
from companion.games.wrath_and_glory.impact import CriticalExtra
from companion.games.wrath_and_glory.schema import Rules
from companion.games.wrath_and_glory.stances import PRONE
from companion.games.wrath_and_glory.tables import Critical, CriticalGlory
from companion.games.wrath_and_glory.vocabulary import SIDES
from companion.model.fighter import Fighter
from companion.model.log import Die, Entry
from companion.rulebook.schema import row_for
from companion.text import count_of, listing

CRITICAL = "Critical Hit"


@dataclass(eq=False, repr=False)
class CriticalHit:
    """One roll serves for all who are hit."""

    row: Critical
    result: int  # of the d66
    extra: CriticalExtra
    conditions: list[str] = field(default_factory=list)  # those that Glory adds
    also_hit: list[Fighter] = field(default_factory=list)  # those whom Glory brings under the row's Wounds


def critical_ed(rules: Rules, critical: bool) -> int:
    return rules.numbers.simple_critical_ed if critical and rules.settings.criticals == "simple" else 0


def bought(row: Critical, points: int) -> CriticalExtra:
    """What this much Glory adds to the row, where nobody makes a choice."""
    each = row.glory or CriticalGlory()
    return CriticalExtra(each.wounds * points, each.mortal * points, each.shock * points)


def roll_critical(table: Table[Rules], attacker: Fighter) -> Procedure[CriticalHit]:
    faces, result = yield from roll_d66(CRITICAL, attacker)
    row = row_for(table.rules.criticals.values(), result)
    table.log.dice(f"{CRITICAL} (d66)", faces, f"row {row.roll}: {row.text}")
    line = table.log.entries[-1]
    wounds = yield from _amount(table, attacker, row.wounds, "Wound", line=line)
    mortal = yield from _amount(table, attacker, row.mortal, "Mortal Wound", line=line)
    shock = yield from _amount(table, attacker, row.shock, "Shock", "Shock", line=line)
    return CriticalHit(row, result, CriticalExtra(wounds, mortal, shock))


def _amount(
    table: Table[Rules], by: Fighter, dice: Dice | None, noun: str, plural: str = "", line: Entry | None = None
) -> Procedure[int]:
    """The roll joins the row's `line` in the log, where that names these dice."""
    if dice is None:
        return 0
    thrown = yield from dice.roll(f"Critical {plural or noun + 's'}", by)
    if not thrown.dice:
        return thrown.total
    total = count_of(thrown.total, noun, plural)
    named = f" {dice} {plural or noun + 's'}"
    if line and named in line.outcome:
        line.dice += [Die(die.face, die.mark, "then") for die in thrown.dice]
        line.outcome = line.outcome.replace(named, f" {dice} = {total}", 1)
    else:
        table.log.dice(f"{CRITICAL} ({dice})", thrown.dice, total)
    return thrown.total


def worsen(
    table: Table[Rules], attacker: Fighter, hit: CriticalHit, victims: list[Fighter], declared: int | None
) -> Procedure[None]:
    """Spends the Glory that was declared or, on screen, offers it point by point."""
    each = hit.row.glory
    if each is None:
        return
    if declared is not None:
        glory.pay_glory(table, declared, f"a worse {CRITICAL}")
        hit.extra = hit.extra.plus(bought(hit.row, declared))
        hit.conditions = each.conditions if declared else []
        return
    while table.attended and (held := glory.glory_for(table, attacker)):
        others = [one for one in table.state.in_play() if one is not attacker and one not in victims + hit.also_hit]
        choices = {"enter": "no more", "g": f"Glory: {_in_words(each, each.conditions)} ({held} left)"}
        if each.or_shock:
            choices["s"] = f"Glory for Shock: {_in_words(each, [f'{each.or_shock} Shock'])}"
        if each.or_another and others:
            choices["t"] = f"Glory for a target: another within {table.rules.distance(each.or_another)}"
        key = yield from pick_by_key(f"{CRITICAL}: {hit.row.text}. Make it worse?", choices)
        if key == "enter":
            return
        glory.pay_glory(table, 1, f"a worse {CRITICAL}")
        if key == "t":
            hit.also_hit.append((yield from pick_fighter("Which other target?", others)))
        elif key == "s":
            hit.extra = hit.extra.plus(bought(hit.row, 1)).plus(CriticalExtra(shock=each.or_shock))
        else:
            hit.extra, hit.conditions = hit.extra.plus(bought(hit.row, 1)), each.conditions


def _in_words(each: CriticalGlory, more: list[str]) -> str:
    amounts = {"Wound": each.wounds, "Mortal": each.mortal, "Shock": each.shock}
    return listing([*(f"+{amount} {what}" for what, amount in amounts.items() if amount), *more])


def explosives(table: Table[Rules], attacker: Fighter, hit: CriticalHit, victim: Fighter) -> Procedure[int]:
    """The Mortal Wounds from what the victim carries."""
    if hit.row.explosives and (yield from confirm(f"Does {victim.name} carry explosives?")):
        return (yield from _amount(table, attacker, hit.row.explosives, "Mortal Wound"))
    return 0


def mark_victim(table: Table[Rules], hit: CriticalHit, victim: Fighter) -> None:
    for condition in hit.row.conditions:
        had = victim.condition(condition)
        level = max(hit.row.level, had.level if had else 1)
        table.mark(victim, condition, CRITICAL, lasting=hit.row.lasting, level=level)
    for condition in hit.conditions:
        table.mark(victim, condition, "Glory")


def riders(
    table: Table[Rules], attacker: Fighter, hit: CriticalHit, victim: Fighter, engaged: list[Fighter]
) -> Procedure[None]:
    """Each needs dice that a script doesn't give, so a script gets a note. `engaged` is from before the hit."""
    row = hit.row
    if row.memorable and hit.result in row.memorable and not victim.dead:
        table.log.note(f"{victim.does('gains')} a Memorable Injury")
        yield from dying.memorable_injury(table, victim)
    standing = [each for each in engaged if each.in_play and not each.has(PRONE)]
    if row.topples and standing:
        table.log.note(f"{listing(each.name for each in standing)} must pass Agility DN {row.topples}, or go Prone")
        if table.attended:
            for each in (yield from pick_fighters("Who tests Agility to stay on its feet?", standing, standing)):
                if not (yield from take_test(table, IconTest(each, "agility", row.topples))).passed:
                    table.mark(each, PRONE, CRITICAL)
    if row.limb and table.attended and victim.in_play:
        face = yield from roll_one(SIDES, "which limb", attacker, needs="even for the attacker to pick")
        table.log.dice("Which limb", [face], f"{'the GM' if face % 2 else attacker.name} picks")


def spread(table: Table[Rules], hit: CriticalHit) -> Procedure[None]:
    for other in hit.also_hit:
        yield from harm.suffer(table, other, hit.extra.wounds, CRITICAL, attack=True)
