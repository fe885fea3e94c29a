"""What the referee answers: a committed command, or why nothing changed."""

from typing import Any

from msgspec import Struct

from companion.engine.command import Result
from companion.errors import CompanionError
from companion.model.event import Rolled
from companion.model.log import Entry


class Reply(Struct, frozen=True):
    entries: list[Entry] = []
    rolls: list[Rolled] = []
    result: Result = {}
    saved: bool = True  # False for a command that only looks

    def lines(self) -> list[str]:
        return [entry.plain() for entry in self.entries]

    def as_json(self) -> dict[str, Any]:
        rolls = [{"for": r.purpose, "sides": r.sides, "faces": r.faces, "typed": r.typed} for r in self.rolls]
        return {"ok": True, "log": self.lines(), "rolls": rolls, "result": self.result}


def error_as_json(error: CompanionError) -> dict[str, Any]:
    return {"ok": False, "kind": error.kind, "error": str(error)}
