"""What unsaved wounds do to a warrior: lost Wounds, and the injury roll."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from companion.asks import Procedure, roll, with_rolls
from companion.engine.effects import Effects
from companion.engine.modifier import Modifier
from companion.engine.table import Table
from companion.games.coreheim.facts import shared_facts
from companion.games.coreheim.schema import D12, SIDES, InjuryRow, Rules
from companion.games.coreheim.warriors import KNOCKED_DOWN, STUNNED, is_down, nobody, posture, reminders
from companion.model.fighter import Fighter
from companion.model.log import Die
from companion.rulebook.schema import row_for
from companion.text import count_of, listing

OUT, STANDING = "out", "standing"
_MILDEST_FIRST = (STANDING, KNOCKED_DOWN, STUNNED, OUT)
# For each result, the point at which an effect can refuse it.
_POINTS = {OUT: "put-out", STUNNED: "stun", KNOCKED_DOWN: "knock-down"}


class InjuryDie(NamedTuple):
    """How one wound's injury die is read."""

    bonus: int = 0
    spared: tuple[tuple[str, str], ...] = ()  # each result that the victim is spared, and why

    def row(self, rules: Rules, face: int) -> InjuryRow:
        return row_for(rules.injury.values(), max(1, min(SIDES, face + self.bonus)))

    def eased(self, result: str) -> tuple[str, list[str]]:
        """A result that the victim is spared becomes the next milder one. The reasons come with it."""
        spared, reasons = dict(self.spared), []
        while result in spared:
            reasons.append(spared[result])
            result = _MILDEST_FIRST[_MILDEST_FIRST.index(result) - 1]
        return result, reasons

    @property
    def can_put_out(self) -> bool:
        return OUT not in dict(self.spared)

    def chance_of_out(self, rules: Rules) -> Fraction:
        return Fraction(sum(self.eased(self.row(rules, face).result)[0] == OUT for face in D12), SIDES)

    def in_brief(self, rules: Rules) -> str:
        """`out on 9+`: the worst that it can do, and the faces that do it."""
        results = {face: self.eased(self.row(rules, face).result)[0] for face in D12}
        worst = max(results.values(), key=_MILDEST_FIRST.index)
        faces = [face for face in D12 if results[face] == worst]
        if len(faces) == SIDES:
            return f"{worst.replace('-', ' ')} at worst"
        span = f"{faces[0]}+" if faces == list(range(faces[0], SIDES + 1)) else listing(map(str, faces), "or")
        return f"{worst.replace('-', ' ')} on {span}"

    def in_words(self, rules: Rules) -> str:
        """`9-12 for out, 5-8 for stunned, 1-4 for knocked down`, as the faces fall."""
        faces: dict[str, list[int]] = {}
        for face in reversed(D12):
            row = self.row(rules, face)
            result = self.eased(row.result)[0]
            faces.setdefault(row.text if result == row.result else result.replace("-", " "), []).append(face)
        spans = {text: f"{own[-1]}-{own[0]}" if len(own) > 1 else str(own[0]) for text, own in faces.items()}
        return ", ".join(f"{span} for {text}" for text, span in spans.items())


def plan_injury(rules: Rules, effects: Effects, bonus: int = 0) -> InjuryDie:
    """`bonus` is the weapon's own."""
    own = [Modifier(bonus, rules.weapon_name(effects.carried), "to injury")] if bonus and effects.carried else []
    spared = []
    for result, point in _POINTS.items():
        if sparing := next((each for each in effects.at(point) if each.effect.refuse), None):
            effects.note_effect(sparing, f"can't be {'put out' if result == OUT else result.replace('-', ' ')}")
            spared.append((result, f"{sparing.source.name}: {sparing.effect.refuse}"))
    return InjuryDie(effects.number("injury", 0, own), tuple(spared))


def plain_injury(table: Table[Rules], victim: Fighter) -> InjuryDie:
    """For a wound from no weapon in particular."""
    facts = shared_facts(table, nobody(), victim)
    return plan_injury(table.rules, Effects(table.rules, nobody(), victim, None, facts))


def wounds_left(table: Table[Rules], warrior: Fighter) -> int:
    return max(0, table.rules.stats(warrior).health - warrior.damage)


def injury_dice(wounds: int, left: int) -> int:
    """One for the wound that takes the last Wound, and one for each after it."""
    return max(0, wounds - max(0, left - 1))


def take_wounds(table: Table[Rules], victim: Fighter, wounds: Sequence[InjuryDie], roller: Fighter) -> Procedure[str]:
    """Unsaved wounds, all from one attack and in its order. Returns a few words on what came of them."""
    left = wounds_left(table, victim)
    table.hurt(victim, min(len(wounds), left), count_of(len(wounds), "wound"))
    table.tally(victim).injuries = 1
    if victim.out:
        return f"{victim.name} was already out"
    if is_down(victim):
        if any(wound.can_put_out for wound in wounds):
            return put_out(table, victim, f"wounded while {posture(victim)}")
        table.log.note(dict(wounds[0].spared)[OUT])
        return f"{victim.name} stays {posture(victim)}"
    if not (count := injury_dice(len(wounds), left)):
        return f"{victim.name} has {count_of(left - len(wounds), 'Wound')} left"
    result = yield from _roll_injury(table, victim, wounds[-count:], roller)
    if result == OUT:
        return put_out(table, victim, "injury roll")
    if result == STANDING:
        return f"{victim.name} stays standing"
    table.mark(victim, result, "injury")
    return f"{victim.name} is {posture(victim)}"


def _roll_injury(table: Table[Rules], victim: Fighter, wounds: Sequence[InjuryDie], roller: Fighter) -> Procedure[str]:
    rules = table.rules
    readings = {wound: wound.in_words(rules) for wound in wounds}
    if len(set(readings.values())) == 1:
        needs = readings[wounds[0]]
    else:
        needs = f"{InjuryDie().in_words(rules)}; in order at {', '.join(f'{wound.bonus:+d}' for wound in wounds)}"
    results = {wound.eased(wound.row(rules, face).result)[0] for wound in readings for face in D12}
    if len(results) == 1 and any(wound.spared for wound in readings):
        # The result is settled, so nobody is asked for these dice. A script may still give them.
        yield from with_rolls(roll(len(wounds), SIDES, "for injury", roller), retired=True)
        table.log.note(f"No injury roll ({wounds[0].spared[-1][1]})" if wounds[0].spared else "No injury roll")
        return results.pop()
    faces = yield from roll(len(wounds), SIDES, "for injury", roller, needs=needs)

    def gravity(place: int) -> tuple[int, int]:
        wound, face = wounds[place], faces[place]
        result = wound.eased(wound.row(rules, face).result)[0]
        # Where all the dice are read alike the highest counts, in whatever order a house rule has put the rows.
        return _MILDEST_FIRST.index(result) if len(readings) > 1 else 0, face + wound.bonus

    kept = max(range(len(wounds)), key=gravity)
    wound = wounds[kept]
    row = wound.row(rules, faces[kept])
    label = f"Injury to {victim.name}" + (f" at {wound.bonus:+d}" if wound.bonus else "")
    table.log.dice(
        f"{label}, the highest" if len(wounds) > 1 else label,
        [Die(face, "plain" if place == kept else "dropped") for place, face in enumerate(faces)],
        f"row {row.roll}: {row.text}",
    )
    result, reasons = wound.eased(row.result)
    for reason in reasons:
        table.log.note(reason)
    return result


def put_out(table: Table[Rules], victim: Fighter, why: str) -> str:
    victim.conditions = [each for each in victim.conditions if each.name not in (KNOCKED_DOWN, STUNNED)]
    table.put_out(victim, why)
    for reminder in reminders(table, victim, "out"):
        table.log.warning(reminder)
    return f"{victim.name} is out"
