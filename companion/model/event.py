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
    counted: bool = False  # only the number of successes was given, so faces are stand-ins
    fails: list[int] = []  # the faces that would have failed, where the rule says
    first_stays_on: int = 0  # as in `Roll`
    real: list[int] = []  # of a counted roll that was partly re-rolled: the places, from 0, of faces that were seen

    def is_stand_in(self, place: int) -> bool:
        return self.counted and place not in self.real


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
    # A command keeps its words and answers so that `amend` can run it again. Opening a campaign never runs them.
    call: Call | None = None  # of an attack
    other_call: Call | None = None  # of any other command; format 1 and edits by hand have none
    answers: list[Answered] = []
    attended: bool = False  # it was given on screen, where questions are asked
    replaces: int = 0  # the journal line of the command that this one amends
    own_changes: list[Change] = []  # of an amendment: its changes as if it had been made where the first was
    since: list[Change] = []  # of an amendment: the changes of the steps between the first and this
    names: dict[str, str] = {}  # of an amendment: by id, the name that it uses for each fighter renamed since the first

    @property
    def made(self) -> Call | None:
        return self.call or self.other_call
