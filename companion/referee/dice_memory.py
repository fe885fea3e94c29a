"""The dice of one command: those kept from the command that it amends, and those thrown for it so far."""

from collections import Counter
from itertools import chain
from random import Random
from typing import NamedTuple

from msgspec import Struct

from companion.asks import Landed, Roll
from companion.model.event import Rolled
from companion.model.log import StandIn
from companion.referee.faces import GivenFaces


class RollKey(NamedTuple):
    """How a roll is found again when its command is run again."""

    purpose: str
    sides: int
    by: str
    nth: int  # among the rolls that are alike in the rest


class KnownRoll(Struct, frozen=True):
    faces: list[int]
    typed: bool
    counted_for: str | None = None  # what the dice needed, where only a count was given

    def fits(self, ask: Roll) -> bool:
        return len(self.faces) == ask.count and self.counted_for in (None, ask.needs)


class DiceMemory:
    def __init__(self, random: Random) -> None:
        self.rolls: list[Rolled] = []  # those of the run under way
        self.thrown: dict[RollKey, KnownRoll] = {}
        self.doubted: set[RollKey] = set()  # to be asked for again, with the old faces on offer
        self._random = random
        self._kept: dict[RollKey, Rolled] = {}
        self._rerolled: dict[RollKey, set[int]] = {}  # places in a kept roll, from 0
        self._seen: Counter[tuple[str, int, str]] = Counter()

    def keep(self, rolls: list[Rolled], rerolled: frozenset[int]) -> None:
        """Takes over an earlier command's dice. `rerolled` counts dice from 1, across its rolls."""
        first = 1
        for rolled in rolls:
            key = self._next_key(rolled.purpose, rolled.sides, rolled.by)
            self._kept[key] = rolled
            self._rerolled[key] = {place for place in range(len(rolled.faces)) if first + place in rerolled}
            first += len(rolled.faces)

    def doubt(self) -> None:
        """Has each kept roll of real dice typed again."""
        for key, rolled in list(self._kept.items()):
            if rolled.typed:
                self.thrown[key] = KnownRoll(rolled.faces, True, rolled.needs if rolled.counted else None)
                self.doubted.add(key)
                del self._kept[key]

    def rewind(self) -> None:
        self.rolls = []
        self._seen.clear()

    def next_key(self, ask: Roll) -> RollKey:
        return self._next_key(ask.purpose, ask.sides, ask.by.id if ask.by else "")

    def keys_ahead(self, rolls: list[Roll]) -> list[RollKey]:
        """The keys that these rolls will have, if they are the next."""
        seen = self._seen.copy()
        keys = [self.next_key(roll) for roll in rolls]
        self._seen = seen
        return keys

    def _next_key(self, purpose: str, sides: int, by: str) -> RollKey:
        self._seen[purpose, sides, by] += 1
        return RollKey(purpose, sides, by, self._seen[purpose, sides, by])

    def kept_faces(self, key: RollKey, ask: Roll) -> list[int | None]:
        """One for each die of the roll, with None where a new face is needed."""
        faces: list[int | None] = [None] * ask.count
        old = self._kept.get(key)
        if old is None or (old.counted and not _count_holds(old, ask)):
            return faces
        for place, face in enumerate(old.faces[: ask.count]):
            if place not in self._rerolled[key]:
                faces[place] = StandIn(face) if old.is_stand_in(place) else face
        return faces

    def rerolls_real_dice(self, key: RollKey) -> bool:
        return bool(self._rerolled.get(key)) and self._kept[key].typed

    def throw(self, sides: int) -> int:
        return self._random.randint(1, sides)

    def remember(self, key: RollKey, ask: Roll, given: GivenFaces) -> None:
        """The app rolls the dice that were left to it."""
        faces = [self.throw(ask.sides) if face is None else face for face in given.values]
        self.doubted.discard(key)
        typed = not given.by_app and None not in given.values
        self.thrown[key] = KnownRoll(faces, typed, ask.needs if given.counted else None)

    def roll_by_app(self, key: RollKey, ask: Roll) -> None:
        """Faces from an earlier run stay, so that going back is no way to a better roll."""
        faces: list[int | None] = [*self.thrown[key].faces[: ask.count]] if key in self.thrown else []
        faces += [None] * (ask.count - len(faces))
        self.remember(key, ask, GivenFaces(faces, by_app=True))

    def land(self, key: RollKey, ask: Roll, kept: list[int | None]) -> Landed:
        """Fills the gaps in the kept faces with those thrown, and records the roll."""
        fresh = self.thrown[key] if None in kept else KnownRoll([], typed=True)
        seen = len(fresh.faces) if fresh.counted_for is None else ask.apart
        supply = chain(fresh.faces[:seen], map(StandIn, fresh.faces[seen:]))
        landed = Landed(next(supply) if face is None else face for face in kept)
        real = [place for place, face in enumerate(landed) if not isinstance(face, StandIn)]
        landed.on_table = fresh.typed and (len(fresh.faces) == ask.count or self._kept[key].typed)
        landed.counted = len(real) < ask.count
        self.rolls.append(
            Rolled(
                ask.purpose,
                ask.sides,
                [int(face) for face in landed],
                typed=landed.on_table,
                by=key.by,
                side=ask.by.side if ask.by else "",
                needs=ask.needs,
                counted=landed.counted,
                fails=[] if landed.counted and ask.scores else sorted(ask.fails),
                first_stays_on=ask.first_stays_on,
                real=real if landed.counted else [],
            )
        )
        return landed


def _count_holds(old: Rolled, ask: Roll) -> bool:
    """A count says nothing about other dice, or about another number to reach. A test's total holds against any."""
    return len(old.faces) == ask.count and (old.needs == ask.needs or ask.apart > 0)
