"""Reading a level of cover."""

from companion.engine.kinds import OneOf, Scope
from companion.games.farewell_to_arms.schema import COVERS


class CoverLevel(OneOf):
    """A level of cover, by name or by its number as a stat."""

    def __init__(self) -> None:
        super().__init__(COVERS, "cover", alone="partial")

    def read(self, raw: str, scope: Scope) -> str:
        return super().read({str(level): name for level, name in enumerate(COVERS)}.get(raw, raw), scope)
