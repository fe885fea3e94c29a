"""The errors that a player may see. Each message names the cause and the way out."""

from typing import ClassVar, Literal

ErrorKind = Literal["input", "rule", "io", "bug"]


class CompanionError(Exception):
    kind: ClassVar[ErrorKind] = "input"


class InputError(CompanionError):
    """The words, the dice or a file are wrong."""


class Declined(InputError):
    """The player answered no, so the command is dropped."""


class RuleRefusal(CompanionError):
    """The game forbids it. The players can overrule this with `force`, unless that could mean nothing."""

    kind = "rule"

    def __init__(self, message: str, *, forceable: bool = True) -> None:
        super().__init__(message)
        self.forceable = forceable


class StorageError(CompanionError):
    """A campaign couldn't be read or saved."""

    kind = "io"


class InternalError(CompanionError):
    """A fault of ours, already rolled back and written to the log file."""

    kind = "bug"
