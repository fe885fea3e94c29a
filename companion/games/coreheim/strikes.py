"""Shots and blows alike: what each needs, the roll to hit, and where the hits land."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby

from companion.asks import Procedure, roll
from companion.engine.attack import Outcome, Plan
from companion.engine.modifier import Modifier
from companion.engine.table import Table
from companion.games.coreheim.checks import or_more
from companion.games.coreheim.schema import SIDES, Rules
from companion.games.coreheim.wounds import Hit, suffer
from companion.model.fighter import Fighter
from companion.model.log import Die, Mark
from companion.text import count_of, listing


@dataclass(frozen=True)
class Strike:
    """One shot or blow."""

    target: Fighter
    lowest: int  # the lowest face that hits
    ap: int
    dice: int = 1  # the highest is kept; with none, it hits without a roll
    melee: tuple[Fighter, ...] = ()  # a hit lands on one of these at random

    @property
    def victims(self) -> tuple[Fighter, ...]:
        return self.melee or (self.target,)

    @property
    def can_be_critical(self) -> bool:
        return bool(self.dice) and self.lowest < SIDES

    @property
    def chance(self) -> Fraction:
        return 1 - Fraction(self.lowest - 1, SIDES) ** self.dice if self.dice else Fraction(1)

    @property
    def needs(self) -> str:
        if not self.dice:
            return "no roll"
        return or_more(self.lowest) + " on the higher of two" * (self.dice > 1)


@dataclass(kw_only=True)
class StrikePlan(Plan):
    strikes: list[Strike]


def assign(targets: Sequence[Fighter], count: int) -> list[Fighter]:
    """A target for each strike. The last one named takes all that remain."""
    return [*targets, *[targets[-1]] * (count - len(targets))] if count else []


def assignment_refusal(targets: Sequence[Fighter], count: int, noun: str) -> str | None:
    if len(targets) in (1, count):
        return None
    return f"That is {len(targets)} names for {count_of(count, noun)}: give one name per {noun}, or one for all."


def distinct(warriors: Iterable[Fighter]) -> list[Fighter]:
    return list({warrior.id: warrior for warrior in warriors}.values())


def needs_in_words(strikes: Sequence[Strike], noun: str) -> str:
    """`2 shots, 9+`, or `1 shot at Rat, 9+; 1 shot at Ogre, 11+`."""
    split = len(distinct(strike.target for strike in strikes)) > 1
    runs = groupby(strikes, lambda strike: (f" at {strike.target.name}" * split, strike.needs))
    return "; ".join(f"{count_of(len(list(run)), noun)}{whom}, {needs}" for (whom, needs), run in runs) or f"no {noun}s"


def by_target(parts: Sequence[tuple[Fighter, list[Modifier]]]) -> list[Modifier]:
    """Each target's modifiers, once. One that doesn't hold for all says whom it is for."""
    every = dict.fromkeys(modifier for _, modifiers in parts for modifier in modifiers)
    shown = []
    for modifier in every:
        names = [target.name for target, modifiers in parts if modifier in modifiers]
        whom = f" for {listing(names)}" * (len(names) < len(parts))
        shown.append(modifier._replace(reason=modifier.reason + whom))
    return shown


def resolve_strikes(table: Table[Rules], attacker: Fighter, strikes: Sequence[Strike]) -> Procedure[Outcome]:
    landed = yield from _roll_to_hit(table, attacker, strikes)
    taken = yield from _land(table, attacker, landed)
    summary = [count_of(len(landed), "hit") if landed else "miss"]
    for victim in distinct(victim for strike in strikes for victim in strike.victims):
        if victim.id in taken:
            summary.append((yield from suffer(table, attacker, victim, taken[victim.id])))
    return Outcome(len(landed), ", ".join(summary), len(strikes), float(sum(strike.chance for strike in strikes)))


def _roll_to_hit(
    table: Table[Rules], attacker: Fighter, strikes: Sequence[Strike]
) -> Procedure[list[tuple[Strike, Hit]]]:
    rolled = [strike for strike in strikes if strike.dice]
    each = [strike.needs for strike in rolled]
    needs = ", ".join(each[:1] if len(set(each)) == 1 else each)
    faces = iter((yield from roll(sum(strike.dice for strike in rolled), SIDES, "to hit", attacker, needs=needs)))
    landed: list[tuple[Strike, Hit]] = []
    for target_id, run in groupby(strikes, lambda strike: strike.target.id):
        dice: list[Die] = []
        marks: list[Mark] = []
        for strike in run:
            thrown = [next(faces) for _ in range(strike.dice)]
            marks.append(_judge(strike, thrown))
            kept = thrown.index(max(thrown)) if thrown else 0
            dice += [Die(face, marks[-1] if place == kept else "dropped") for place, face in enumerate(thrown)]
            if marks[-1] != "fail":
                landed.append(
                    (strike, Hit(table.rules.combat.critical_wounds if marks[-1] == "great" else 1, strike.ap))
                )
        _log_hits(table, table.state.fighters[target_id], dice, marks)
    return landed


def _judge(strike: Strike, faces: list[int]) -> Mark:
    if faces and max(faces) < strike.lowest:
        return "fail"
    return "great" if strike.can_be_critical and max(faces) == SIDES else "pass"


def _log_hits(table: Table[Rules], target: Fighter, dice: list[Die], marks: list[Mark]) -> None:
    hits = len(marks) - marks.count("fail")
    if not dice:
        table.log.note(f"{target.name} is stunned: {count_of(hits, 'hit')} without a roll")
        return
    outcome = count_of(hits, "hit") if hits else "miss"
    if criticals := marks.count("great"):
        outcome += f", {criticals} critical ({count_of(table.rules.combat.critical_wounds, 'wound')})"
    elif Die(SIDES, "pass") in dice:
        outcome += f" (no critical: only a {SIDES} could hit)"
    table.log.dice(f"To hit {target.name}", dice, outcome)


def _land(table: Table[Rules], attacker: Fighter, landed: list[tuple[Strike, Hit]]) -> Procedure[dict[str, list[Hit]]]:
    """The hits that each warrior takes, by its id."""
    taken: dict[str, list[Hit]] = {}
    for ids, run in groupby(landed, lambda each: [victim.id for victim in each[0].victims]):
        hits, among = [hit for _, hit in run], table.state.by_ids(ids)
        victims = among * len(hits)
        if len(among) > 1:
            key = ", ".join(f"{face} for {warrior.name}" for face, warrior in enumerate(among, 1))
            faces = yield from roll(len(hits), len(among), "for who is hit", attacker, needs=key)
            victims = [among[face - 1] for face in faces]
            table.log.dice(f"Who is hit ({key})", faces, ", ".join(victim.name for victim in victims))
        for victim, hit in zip(victims, hits, strict=True):
            taken.setdefault(victim.id, []).append(hit)
    return taken
