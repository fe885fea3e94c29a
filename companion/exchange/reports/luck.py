"""Each side's hits and faces, set against what the odds would give."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from companion.model.event import Event


@dataclass
class FaceCounts:
    """How often each face of one kind of die came up. `counts[0]` is for the ones."""

    sides: int
    counts: list[int]

    @property
    def rolled(self) -> int:
        return sum(self.counts)

    @property
    def expected(self) -> float:
        """For each face."""
        return self.rolled / self.sides

    @property
    def mean(self) -> float:
        return sum(face * count for face, count in enumerate(self.counts, 1)) / self.rolled


@dataclass
class SideLuck:
    side: str
    hits: int = 0
    expected_hits: float = 0.0
    dice: list[FaceCounts] = field(default_factory=list)  # the most rolled kind first; empty if no face is known


class LuckCounter:
    def __init__(self, sides: list[str]) -> None:
        self._luck = {side: SideLuck(side) for side in sides}
        self._faces: dict[str, dict[int, FaceCounts]] = defaultdict(dict)

    def add(self, event: Event, renamed: Mapping[str, str]) -> None:
        """`renamed` gives the present name of each side that had another at the time."""
        for tally in event.tallies:
            own = self._of(renamed.get(tally.side, tally.side))
            own.hits += tally.hits
            own.expected_hits += tally.expected_hits
        for rolled in event.rolls:
            # A counted roll's faces are stand-ins, and a roll that no fighter made is nobody's luck.
            if rolled.side and not rolled.counted and rolled.sides > 1:
                kinds = self._faces[self._of(renamed.get(rolled.side, rolled.side)).side]
                for face in rolled.faces:
                    if rolled.sides not in kinds:
                        kinds[rolled.sides] = FaceCounts(rolled.sides, [0] * rolled.sides)
                    kinds[rolled.sides].counts[face - 1] += 1

    def by_side(self) -> list[SideLuck]:
        for side, kinds in self._faces.items():
            self._luck[side].dice = sorted(kinds.values(), key=lambda dice: (-dice.rolled, dice.sides))
        return [each for each in self._luck.values() if each.dice or each.hits or each.expected_hits]

    def _of(self, side: str) -> SideLuck:
        return self._luck.setdefault(side, SideLuck(side))
