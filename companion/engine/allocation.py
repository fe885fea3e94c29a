"""Puts wounds on the models of a unit, one model at a time. The dice and the odds both use it."""

from collections.abc import Iterable
from typing import NamedTuple

from companion.engine.sequence import Spread


class Models(NamedTuple):
    """A target as wounds find it."""

    number: int
    health: int  # of each
    taken: int = 0  # by the first

    @property
    def all_health(self) -> int:
        return self.number * self.health

    @property
    def lost(self) -> int:
        """The health that is gone before the attack. A model that stands has at least 1 left."""
        return min(self.taken, self.health - 1)

    def after(self, lost: int, points: int, spread: Spread) -> int:
        """The health gone in all, once one more wound has landed. It goes on past the last model."""
        if spread == "unit" or not points:
            return lost + points
        whole_model = (lost // self.health + 1) * self.health
        return whole_model if spread == "outright" else min(lost + points, whole_model)

    def harm(self, wounds: Iterable[tuple[int, Spread]]) -> int:
        """The health that these wounds take, as if there were no end of models."""
        lost = self.lost
        for points, spread in wounds:
            lost = self.after(lost, points, spread)
        return lost - self.lost
