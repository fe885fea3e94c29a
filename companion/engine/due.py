"""What is still to be done in this phase or activation. It is advice: nothing is ever refused by it."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from companion.engine.table import Table
from companion.model.fighter import Fighter

# The roster's word for each shared deed.
DONE_WORDS = {"move": "moved", "charge": "charged", "run": "ran", "shoot": "fired", "fight": "fought"}


class Due(Struct, frozen=True):
    """One thing that a fighter may still do. On screen, one key begins it.

    `shoot` and `fight` open the attack's panel, with `target` and `words` as its first offer. Any other command runs
    at once and asks for what it lacks, so give it a target only where there is no choice.
    """

    fighter: Fighter  # who gets the cursor. It fills the command's first word, where that is a fighter
    command: str  # any table command: `shoot`, `reload`, `test`, or one of the game's own
    target: Fighter | None = None  # fills the command's next word that names a fighter
    words: Mapping[str, str] = {}  # further words by parameter, as typed: {"stat": "ld"}, {"weapon": "bow"}
    why: str = ""  # a few words: "strikes back", "lost a quarter of its models"
    warn: bool = False  # skipping it is probably a slip, so `n` names it first. Not for a move or a charge
    in_order: bool = False  # the rules fix its place, so the cursor returns to it even if it was passed over
    label: str = ""  # for the footer, where the command's name won't do: "fear test"

    @property
    def name(self) -> str:
        return self.label or self.command


def may_act(table: Table[Any]) -> list[Fighter]:
    """Those whose turn it is: the one that is acting, or else all of the side who have yet to go."""
    turn = table.state.turn
    if turn is None:
        return []
    if turn.stage == "acting":
        return [fighter for fighter in table.state.by_ids([turn.active or ""]) if fighter.in_play]
    if turn.stage == "choosing":
        return table.turn.machine.waiting(turn.side)
    return [] if table.state.has_withdrawn(turn.side) else table.state.in_play(turn.side)


def may_do(table: Table[Any], fighter: Fighter, deed: str) -> bool:
    """Whether the ruleset lists this deed, the turn allows it, and the fighter can pay. A free deed is done once."""
    rule = table.rules.turn.deeds.get(deed)
    if rule is None or not fighter.in_play or (not rule.takes and deed in fighter.did):
        return False
    return table.turn.refusal(fighter, deed) is None


def opponents(table: Table[Any], fighter: Fighter) -> list[Fighter]:
    """The enemies that it is engaged with."""
    return [other for other in table.state.by_ids(fighter.engaged) if table.state.opposes(fighter, other)]


def usual_due(table: Table[Any]) -> list[Due]:
    """What a plain game has due, from its `[turn.deeds]` alone. A game can filter this, or add to it."""
    turn = table.state.turn
    due = [each for fighter in may_act(table) for each in usual_due_of(table, fighter)]
    if turn and turn.phase:
        defenders = (each for each in table.state.in_play() if each.engaged and each.side != turn.side)
        for fighter in defenders:
            if (foes := opponents(table, fighter)) and may_do(table, fighter, "fight"):
                due.append(Due(fighter, "fight", foes[0], why="strikes back", warn=True))
    return due


def usual_due_of(table: Table[Any], fighter: Fighter) -> list[Due]:
    """For one fighter whose turn it is, the most likely first."""
    turn = table.state.turn
    # In a side's turn it is easy to forget a fighter. In an activation the player has just this one in hand.
    warn = turn is not None and turn.stage == "phase"
    if foes := opponents(table, fighter):
        return [Due(fighter, "fight", foes[0], warn=warn)] if may_do(table, fighter, "fight") else []
    guns = {weapon.state for weapon in fighter.weapons if table.rules.weapon(weapon).ranged}
    useful = {
        "shoot": "ready" in guns,
        "reload": "empty" in guns,
        "clear": "jammed" in guns,
        "move": True,
        "charge": True,
    }
    deeds = [deed for deed in useful if useful[deed] and may_do(table, fighter, deed)]
    return [Due(fighter, deed, warn=warn and deed == "shoot") for deed in deeds]


def usual_done(fighter: Fighter) -> list[str]:
    """A deed such as `shoot-heavy` counts as its first word."""
    words = (DONE_WORDS.get(deed.partition("-")[0]) for deed in fighter.did)
    return list(dict.fromkeys(word for word in words if word))
