"""What one command did: the facts that the journal keeps."""

from msgspec import Struct

from companion.model.change import Change
from companion.model.log import Entry


class Call(Struct, frozen=True):
    """A command with its words sorted by parameter, each as it was typed. A flag's text is empty."""

    name: str
    words: dict[str, str] = {}


class Rolled(Struct, omit_defaults=True):
    purpose: str
    sides: int
    faces: list[int]
    typed: bool = False
    by: str = ""  # the id of the fighter who rolled
    side: str = ""
    needs: str = ""
    counted: bool = False  # only the number of successes was given, so the faces are stand-ins
    fails: list[int] = []  # the faces that would have failed, where the rule says


class Answered(Struct):
    prompt: str
    answer: list[str] | float


class Tally(Struct, omit_defaults=True):
    """One fighter's share in a command, for the campaign's history."""

    fighter: str  # its id
    name: str
    side: str
    shots: int = 0  # shots or blows attempted
    hits: int = 0
    expected_hits: float = 0.0
    kills: int = 0  # enemy models put out
    injuries: int = 0  # times that it took damage or was put out


class Event(Struct, omit_defaults=True):
    label: str  # what undo says that it took back
    changes: list[Change] = []
    entries: list[Entry] = []
    rolls: list[Rolled] = []
    tallies: list[Tally] = []
    battle: int = 0  # the battle that it belongs to, aftermath included; 0 for none
    # An attack keeps its words and answers, for `amend` alone: opening a campaign never runs them.
    call: Call | None = None
    answers: list[Answered] = []
    replaces: int = 0  # the journal line of the attack that this one amends
    own_changes: list[Change] = []  # of an amended attack: its changes as if it had been made where the first was
    since: list[Change] = []  # of an amended attack: the changes of the steps between the first and this
