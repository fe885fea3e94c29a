"""Armour, cover, wounds, falling at 0 HP, and fire."""

from companion.asks import Procedure, roll_one
from companion.dice.notation import Dice
from companion.engine.table import Table
from companion.games.farewell_to_arms import shock
from companion.games.farewell_to_arms.checks import roll_amount
from companion.games.farewell_to_arms.omens import buys_another_roll
from companion.games.farewell_to_arms.protection import own_protection, roll_armour
from companion.games.farewell_to_arms.schema import COVERS, DownedRow, Rules
from companion.games.farewell_to_arms.status import BURNING, hp, is_fallen, is_npc
from companion.model.fighter import Fighter
from companion.model.tracker import Tracker
from companion.rulebook.schema import row_for
from companion.text import signed

_SET_ALIGHT_BY = Tracker("set-alight-by", "", "this_battle")


def wear_armour(table: Table[Rules], fighter: Fighter, why: str) -> None:
    table.set_stat(fighter, "armour", max(0, table.rules.own_stats(fighter).armour - 1), why)


def set_cover(table: Table[Rules], fighter: Fighter, level: int, why: str = "") -> None:
    table.log.change(f"{fighter.name}: cover", COVERS[table.rules.own_stats(fighter).cover], COVERS[level], why)
    fighter.stats["cover"] = level


def wound(table: Table[Rules], victim: Fighter, amount: int, why: str = "") -> Procedure[None]:
    table.hurt(victim, amount, why)
    if amount:
        yield from fall(table, victim, own_protection(table.rules, victim).downed)


def mishap(table: Table[Rules], victim: Fighter, dice: Dice, cause: str, *, armoured: bool) -> Procedure[int]:
    """Damage that comes from no attack. Returns what was dealt."""
    damage = yield from roll_amount(table, dice, f"{cause} damage", victim)
    if armoured:
        damage = yield from roll_armour(table, victim, damage, own_protection(table.rules, victim))
    yield from wound(table, victim, damage, cause)
    return damage


def fall(table: Table[Rules], victim: Fighter, bonus: int) -> Procedure[None]:
    """What follows a wound that leaves no HP. `bonus` is added to a grvnt's roll."""
    rules, left = table.rules, hp(table, victim)
    if left > 0 or is_fallen(victim):
        return
    if is_npc(victim):
        table.put_out(victim, "no HP left")
    elif left < rules.settings.lowest_hp:
        table.put_out(victim, f"dead below {rules.settings.lowest_hp} HP")
    else:
        row = yield from _roll_to_get_up(table, victim, bonus, "at 0 HP")
        if not row.hp and (yield from buys_another_roll(table, victim)):
            row = yield from _roll_to_get_up(table, victim, bonus, "at 0 HP again")
        if not row.hp:
            table.put_out(victim, "dead")
            return
        table.mend(victim, row.hp - left, "gets up")
        if row.shock:
            yield from shock.take(table, victim, row.shock)


def _roll_to_get_up(table: Table[Rules], victim: Fighter, bonus: int, purpose: str) -> Procedure[DownedRow]:
    sides = table.rules.table_dice.downed
    face = yield from roll_one(sides, purpose, victim)
    row = downed_row(table.rules, face + bonus)
    die = f"d{sides}{signed(bonus)}"
    table.log.dice(f"{victim.name}, {purpose} ({die})", [face], f"row {row.roll}: {row.text}")
    return row


def is_past_saving(table: Table[Rules], fighter: Fighter) -> bool:
    """Whether its HP put it out without a roll."""
    left = hp(table, fighter)
    return left <= 0 if is_npc(fighter) else left < table.rules.settings.lowest_hp


def downed_row(rules: Rules, total: int) -> DownedRow:
    return row_for(rules.downed.values(), max(1, min(total, rules.table_dice.downed)))


def is_slain(table: Table[Rules], fighter: Fighter) -> bool:
    """Whether its HP or its SHOCK leave it no life. Players may also put a fighter out for fleeing."""
    return hp(table, fighter) <= 0 or shock.is_fatal(table.rules, fighter.shock)


def reassess(table: Table[Rules], fighter: Fighter) -> None:
    shock.follow_correction(table, fighter)
    if is_slain(table, fighter):
        table.put_out(fighter, "no HP left" if hp(table, fighter) <= 0 else f"SHOCK {fighter.shock}")
    else:
        table.bring_back(fighter)


def set_alight(table: Table[Rules], victim: Fighter, rounds: int, by: Fighter) -> None:
    burning = victim.condition(BURNING)
    # A count of 0 is a fire that burns until the players put it out.
    if burning and not 0 < burning.rounds < rounds:
        table.log.note(f"Burn ({rounds}): {victim.name} is already burning for at least as long")
    else:
        table.mark(victim, BURNING, "Burn", rounds=rounds)
        _SET_ALIGHT_BY.set(victim, by.id)


def burn(table: Table[Rules], fighter: Fighter) -> Procedure[None]:
    """One round of Burn."""
    burning = fighter.condition(BURNING)
    if burning and fighter.in_play:
        table.attacker = table.state.fighters.get(_SET_ALIGHT_BY.get(fighter))
        yield from mishap(table, fighter, table.rules.settings.burn_die, "Burn", armoured=False)
        table.attacker = None
        table.count_down(fighter, burning)
