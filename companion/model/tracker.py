"""Typed access to what one game remembers about a fighter or a weapon."""

from typing import Generic, Literal, TypeVar

from msgspec import Struct

from companion.model.fighter import Tracked, Value

V = TypeVar("V", bool, int, float, str)
Lifetime = Literal["this_turn", "this_battle", "lasting"]


class Tracker(Struct, Generic[V], frozen=True):
    """A value that falls back to its default as the bearer's next turn begins, as the battle ends, or never.

    A tracker with `help` that a game lists in `Game.trackers` can be corrected with `set`.
    """

    key: str
    default: V
    lifetime: Lifetime
    help: str = ""

    def get(self, bearer: Tracked) -> V:
        value = self._values(bearer).get(self.key, self.default)
        if isinstance(self.default, float) and type(value) is int:
            value = float(value)
        # A save edited by hand may hold anything.
        return value if isinstance(value, type(self.default)) else self.default

    def set(self, bearer: Tracked, value: V) -> None:
        if value == self.default:
            self.clear(bearer)
        else:
            self._values(bearer)[self.key] = value

    def clear(self, bearer: Tracked) -> None:
        self._values(bearer).pop(self.key, None)

    def _values(self, bearer: Tracked) -> dict[str, Value]:
        values: dict[str, Value] = getattr(bearer, self.lifetime)
        return values
