"""The search for shards after a battle. A warband on a list also chooses which dice to keep, and visits a place."""

from collections import Counter
from collections.abc import Iterator
from itertools import product

from msgspec import Struct

from companion.asks import Procedure, ask_number, pick_one, roll
from companion.engine.effects import Effects
from companion.engine.table import Table
from companion.games.coreheim import places
from companion.games.coreheim.campaign_schema import Scenario, ShardRow
from companion.games.coreheim.leaders import succeed_lost_leaders
from companion.games.coreheim.ranks import list_of
from companion.games.coreheim.schema import Rules
from companion.games.coreheim.treasury import add_shards
from companion.model.campaign import Battle
from companion.model.fighter import Fighter
from companion.model.log import Die
from companion.rulebook.schema import row_for
from companion.text import count_of, listing
from companion.verbs import side_does, side_verb
from companion.warbands.members import is_hero, living, record_of


class _Haul(Struct, frozen=True):
    """One way to read the dice."""

    kept: tuple[int, ...]  # the faces as they fell, highest first
    nudged: tuple[int, int] | None = None  # one of them, and the face that it is moved to
    place: str = ""

    @property
    def faces(self) -> list[int]:
        faces = list(self.kept)
        if self.nudged:
            faces[faces.index(self.nudged[0])] = self.nudged[1]
        return sorted(faces, reverse=True)


def explore(table: Table[Rules], battle: Battle) -> Procedure[None]:
    scenario = table.rules.scenarios.get(battle.scenario, Scenario())
    standing = [warrior for warrior in table.state.by_ids(battle.fielded) if warrior.id not in battle.fallen]
    if scenario.reward:
        table.log.note(scenario.reward)
    for side in battle.sides:
        if living(table, side):
            yield from _explore(table, battle, scenario, side, [each for each in standing if each.side == side])
    yield from succeed_lost_leaders(table, battle.sides)


def _explore(
    table: Table[Rules], battle: Battle, scenario: Scenario, side: str, standing: list[Fighter]
) -> Procedure[None]:
    rules, listed = table.rules.exploration, list_of(table, side) is not None
    heroes = list(filter(is_hero, standing))
    count, reasons = len(heroes), [count_of(len(heroes), "hero", "heroes")]
    if side == battle.winner:
        count += rules.winner_dice + (scenario.winner_dice if listed else 0)
        reasons.append("the win")
    if listed and scenario.dice_for:
        prompt = f"How many {scenario.dice_for} {side_verb(side, 'does')} {side} have? Each is one more die."
        if earned := (yield from ask_number(prompt, 0, scenario.most_dice, 0)):
            count += earned
            reasons.append(f"{earned} from the scenario")
    if not count:
        table.log.note(f"{side_does(side, 'has')} no hero standing, so nothing is found")
        return
    spare = _spare_dice(table, side, standing) if listed else 0
    if spare:
        reasons.append(f"{spare} to spare")
    roller = (heroes or living(table, side))[0]
    faces = yield from roll(count + spare, 6, "to explore", roller, needs=f"for {side}: {listing(reasons)}")
    keep = min(count, rules.kept)
    haul = _Haul(tuple(sorted(faces, reverse=True)[:keep]))
    if listed:
        haul = yield from _choose_haul(table, side, faces, keep, _total_of(table, standing, "nudge"))
    _log_haul(table, f"{side}, {listing(reasons)}", faces, haul)
    add_shards(table, side, _row(table, haul).shards, "exploration")
    if haul.place:
        yield from places.visit(table, side, haul.place, heroes)


def _total_of(table: Table[Rules], warriors: list[Fighter], point: str) -> int:
    return max(0, sum(Effects(table.rules, each).number(point, 0) for each in warriors))


def _spare_dice(table: Table[Rules], side: str, standing: list[Fighter]) -> int:
    """Dice that are rolled besides the rest, with as many dropped."""
    saved = record_of(table, side).extra_dice
    table.state.side_record(side).extra_dice = 0
    return saved + _total_of(table, standing, "explore")


def _row(table: Table[Rules], haul: _Haul) -> ShardRow:
    return row_for(table.rules.exploration.finds.values(), sum(haul.faces))


def _hauls(table: Table[Rules], faces: list[int], keep: int, nudge: int) -> Iterator[_Haul]:
    """Every choice of dice, with each set of like dice among them, and with none."""
    by_dice = {(place.dice, place.face): key for key, place in table.rules.exploration.places.items()}
    most_alike = max((dice for dice, _ in by_dice), default=0)
    heaps = sorted(Counter(faces).items(), reverse=True)
    for counts in product(*(range(min(size, keep), -1, -1) for _, size in heaps)):
        if sum(counts) != keep:
            continue
        kept = tuple(face for (face, _), count in zip(heaps, counts, strict=True) for _ in range(count))
        moves = [(old, new) for old in dict.fromkeys(kept) for new in range(1, 7) if 0 < abs(new - old) <= nudge]
        for nudged in (None, *moves):
            haul = _Haul(kept, nudged)
            yield haul
            for face, count in Counter(haul.faces).items():
                if place := by_dice.get((min(count, most_alike), face)):
                    yield _Haul(kept, nudged, place)


def _choose_haul(table: Table[Rules], side: str, faces: list[int], keep: int, nudge: int) -> Procedure[_Haul]:
    """For each place that the dice can reach, only the way to it with the most shards is worth offering."""
    known = table.rules.exploration.places

    def worth(haul: _Haul) -> tuple[int, int, int]:
        place = known.get(haul.place)
        return _row(table, haul).shards, place.dice if place else 0, place.face if place else 0

    best: dict[str, _Haul] = {}
    for haul in sorted(_hauls(table, faces, keep, nudge), key=lambda each: (each.nudged is not None, -sum(each.kept))):
        if haul.place not in best or worth(haul) > worth(best[haul.place]):
            best[haul.place] = haul
    ranked = sorted(best.values(), key=worth, reverse=True)
    offered = [haul for haul in ranked if haul.place or haul is ranked[0]]
    if len(offered) == 1:
        return offered[0]
    choices = [(str(number), _label(table, haul)) for number, haul in enumerate(offered)]
    return offered[int((yield from pick_one(f"Which dice does {side} keep, and where do they lead?", choices, "0")))]


def _label(table: Table[Rules], haul: _Haul) -> str:
    label = f"{' '.join(map(str, haul.faces))}: {_row(table, haul).text}"
    if haul.place:
        label += f" and {places.place_name(table, haul.place)}"
    return label + (f", moving a {haul.nudged[0]} to {haul.nudged[1]}" if haul.nudged else "")


def _log_haul(table: Table[Rules], who: str, faces: list[int], haul: _Haul) -> None:
    unplaced, dice = list(haul.kept), []
    for face in faces:
        dice.append(Die(face, "plain" if face in unplaced else "dropped"))
        if face in unplaced:
            unplaced.remove(face)
    row = _row(table, haul)
    moved = f"a {haul.nudged[0]} moved to {haul.nudged[1]} makes " if haul.nudged else ""
    table.log.dice(who, dice, f"{moved}{sum(haul.faces)}, row {row.roll}: {row.text}")
