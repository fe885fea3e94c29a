"""What hits do to a warrior: the optional roll to wound, saves, lost Wounds and injury."""

from typing import NamedTuple

from companion.asks import Procedure, roll
from companion.engine.table import Table
from companion.games.coreheim.checks import or_more
from companion.games.coreheim.schema import SIDES, Rules
from companion.games.coreheim.warriors import KNOCKED_DOWN, STUNNED, is_down, posture
from companion.model.fighter import Fighter
from companion.model.log import Die, marked
from companion.rulebook.schema import row_for
from companion.text import count_of, listing, possessive


class Hit(NamedTuple):
    wounds: int  # more than one for a critical
    ap: int


def save_needed(table: Table[Rules], victim: Fighter, ap: int) -> int | None:
    """The face that saves, or None where no die is rolled."""
    save = table.rules.stats(victim).save
    return save + ap if save and save + ap <= SIDES and not victim.has(STUNNED) else None


def wounds_left(table: Table[Rules], warrior: Fighter) -> int:
    return max(0, table.rules.stats(warrior).health - warrior.damage)


def injury_dice(wounds: int, left: int) -> int:
    """One for the wound that takes the last Wound, and one for each after it."""
    return max(0, wounds - max(0, left - 1))


def suffer(table: Table[Rules], attacker: Fighter, victim: Fighter, hits: list[Hit]) -> Procedure[str]:
    """All of one attack's hits on one warrior. Returns a few words on what came of them."""
    hits = yield from _roll_to_wound(table, attacker, victim, hits)
    if not hits:
        return f"{victim.name} is unhurt"
    unsaved = yield from _roll_saves(table, victim, [hit.ap for hit in hits for _ in range(hit.wounds)])
    if not unsaved:
        return f"{victim.name} saves"
    return (yield from take_wounds(table, victim, unsaved, attacker))


def _roll_to_wound(table: Table[Rules], attacker: Fighter, victim: Fighter, hits: list[Hit]) -> Procedure[list[Hit]]:
    needed = table.rules.settings.wound_roll
    if not needed:
        return hits
    passes = needed.__le__
    alike = len(set(hits)) == 1
    faces = yield from roll(
        len(hits), SIDES, "to wound", attacker, needs=or_more(needed), passes=passes if alike else None
    )
    wounding = [hit for hit, face in zip(hits, faces, strict=True) if passes(face)]
    table.log.dice(
        f"To wound {victim.name} ({or_more(needed)})", marked(faces, passes), f"{len(wounding)} of {len(hits)} passed"
    )
    return wounding


def _roll_saves(table: Table[Rules], victim: Fighter, piercing: list[int]) -> Procedure[int]:
    """`piercing` holds each wound's AP. Returns how many wounds are unsaved."""
    save = table.rules.stats(victim).save
    savable = {ap: face for ap in piercing if (face := save_needed(table, victim, ap)) is not None}
    if save and (beyond := [ap for ap in piercing if ap not in savable]):
        why = "it is stunned" if victim.has(STUNNED) else f"armour {save}+ against AP {min(beyond)}"
        table.log.note(f"{victim.name} has no save against {count_of(len(beyond), 'wound')} ({why})")
    needed = [savable[ap] for ap in piercing if ap in savable]
    if not needed:
        return len(piercing)
    alike = len(savable) == 1
    needs = or_more(needed[0]) if alike else ", ".join(map(or_more, needed))
    faces = yield from roll(
        len(needed), SIDES, "to save", victim, needs=needs, passes=needed[0].__le__ if alike else None
    )
    dice = [Die(face, "pass" if face >= lowest else "fail") for face, lowest in zip(faces, needed, strict=True)]
    saved = sum(die.mark == "pass" for die in dice)
    why = f": armour {save}+, AP {listing(map(str, savable))}" if any(savable) else ""
    table.log.dice(f"{possessive(victim.name)} save ({needs}{why})", dice, f"{saved} of {len(needed)} saved")
    return len(piercing) - saved


def take_wounds(table: Table[Rules], victim: Fighter, wounds: int, roller: Fighter) -> Procedure[str]:
    """Unsaved wounds, all from one attack. Returns a few words on what came of them."""
    left = wounds_left(table, victim)
    table.hurt(victim, min(wounds, left), count_of(wounds, "wound"))
    table.tally(victim).injuries = 1
    if victim.out:
        return f"{victim.name} was already out"
    if is_down(victim):
        return _put_out(table, victim, f"wounded while {posture(victim)}")
    if not (count := injury_dice(wounds, left)):
        return f"{victim.name} has {count_of(left - wounds, 'Wound')} left"
    rows = table.rules.injury.values()
    needs = ", ".join(f"{row.roll} for {row.text}" for row in reversed(rows))
    faces = yield from roll(count, SIDES, "for injury", roller, needs=needs)
    row, kept = row_for(rows, max(faces)), faces.index(max(faces))
    table.log.dice(
        f"Injury to {victim.name}" + ", the highest" * (count > 1),
        [Die(face, "plain" if place == kept else "dropped") for place, face in enumerate(faces)],
        f"row {row.roll}: {row.text}",
    )
    if row.result == "out":
        return _put_out(table, victim, "injury roll")
    table.mark(victim, row.result, "injury roll")
    return f"{victim.name} is {posture(victim)}"


def _put_out(table: Table[Rules], victim: Fighter, why: str) -> str:
    victim.conditions = [each for each in victim.conditions if each.name not in (KNOCKED_DOWN, STUNNED)]
    table.put_out(victim, why)
    return f"{victim.name} is out"
