"""Pools of d6 that score Icons, the Wrath die, and the Glory and Ruin that it gives."""

from collections.abc import Sequence
from typing import NamedTuple

from companion.asks import Procedure, roll
from companion.engine.modifier import Modifier
from companion.engine.table import Table
from companion.games.wrath_and_glory.schema import SIDES, Rules
from companion.model.fighter import Fighter
from companion.model.log import Die
from companion.text import count_of, stat_title

GLORY, RUIN = "glory", "ruin"
NPC = "npc"
COMPLICATION_FACE = 1
# A skill is rolled together with its attribute.
ATTRIBUTE_OF = {"bs": "agility", "ws": "initiative"}


class Pool(NamedTuple):
    """A roll, and what each face of its dice is worth."""

    faces: Sequence[int]
    scores: Sequence[int]

    @property
    def icons(self) -> int:
        return sum(self.scores[face - 1] for face in self.faces)

    @property
    def complicated(self) -> bool:
        return self.faces[0] == COMPLICATION_FACE

    @property
    def glorious(self) -> bool:
        return self.faces[0] == SIDES

    def dice(self, wrath: bool = False) -> list[Die]:
        return [self._die(face, "Wrath" if wrath and not place else "") for place, face in enumerate(self.faces)]

    def _die(self, face: int, apart: str) -> Die:
        score = self.scores[face - 1]
        return Die(face, "great" if score > 1 else "pass" if score else "fail", apart)


def dice_count(count: int) -> str:
    return count_of(count, "die", "dice")


def scoring(scores: Sequence[int]) -> str:
    """`4/5 for 1 Icon, 6 for 2`."""
    parts: list[str] = []
    for score in sorted(set(scores) - {0}):
        faces = "/".join(str(face) for face, worth in enumerate(scores, 1) if worth == score)
        parts.append(f"{faces} for {score if parts else count_of(score, 'Icon')}")
    return ", ".join(parts)


def _blanks(scores: Sequence[int]) -> list[int]:
    return [face for face, score in enumerate(scores, 1) if not score]


def roll_icons(count: int, scores: Sequence[int], purpose: str, by: Fighter) -> Procedure[Pool]:
    """A pool without a Wrath die."""
    return Pool((yield from roll(count, SIDES, purpose, by, needs=scoring(scores), fails=_blanks(scores))), scores)


def roll_test(table: Table[Rules], count: int, purpose: str, by: Fighter, dn: str) -> Procedure[Pool]:
    scores = table.rules.numbers.icons
    faces = yield from roll(
        count,
        SIDES,
        purpose,
        by,
        needs=f"{dn}, Wrath die first",
        fails=_blanks(scores),
        first_stays_on=COMPLICATION_FACE,
    )
    return Pool(faces, scores)


def spare_sixes(sixes: int, spare_icons: int, scores: Sequence[int]) -> int:
    """How many 6s a hit can do without."""
    return min(sixes, spare_icons // scores[-1])


def skill_dice(rules: Rules, fighter: Fighter, stat: str) -> tuple[int, Modifier]:
    """The dice for a stat, and where they come from."""
    stats = rules.stats(fighter)
    parts = {name: getattr(stats, name) for name in (ATTRIBUTE_OF.get(stat), stat) if name}
    return sum(parts.values()), Modifier(0, " + ".join(f"{stat_title(name)} {n}" for name, n in parts.items()))


def extra_dice(amount: int, reason: str) -> list[Modifier]:
    return [Modifier(amount, reason, "die" if abs(amount) == 1 else "dice")] if amount else []


def extra_dn(amount: int, reason: str) -> list[Modifier]:
    return [Modifier(amount, reason, "DN")] if amount else []


def wounded(rules: Rules, fighter: Fighter) -> list[Modifier]:
    return extra_dn(rules.numbers.wounded_dn if fighter.damage else 0, "wounded")


def glory_cap(table: Table[Rules]) -> int:
    fighters, numbers = table.state.fighters.values(), table.rules.numbers
    players = table.rules.settings.players or sum(each.fielded and NPC not in each.traits for each in fighters)
    return max(numbers.least_glory_cap, players + numbers.glory_over_players)


def reward_wrath(table: Table[Rules], fighter: Fighter, pool: Pool) -> None:
    if not pool.glorious:
        return
    name = RUIN if NPC in fighter.traits else GLORY
    held = table.state.pools.get(name, 0)
    if name == GLORY and held >= glory_cap(table):
        table.log.note(f"The Wrath die shows 6, but Glory is capped at {glory_cap(table)}")
    else:
        table.set_pool(name, held + 1, "6 on the Wrath die")
