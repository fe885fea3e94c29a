"""The whole state of a campaign."""

from typing import Any, Literal

from msgspec import Struct

from companion.model.fighter import Count, Fighter

# opening: before the first round. choosing: a side picks who goes. acting: one fighter's activation.
# phase: a whole side acts, in one phase of its turn.
TurnStage = Literal["opening", "choosing", "acting", "phase"]


class Turn(Struct, forbid_unknown_fields=True):
    stage: TurnStage
    sides: list[str]  # in playing order
    side: str
    round: Count = 1
    phase: str | None = None
    active: str | None = None  # a fighter id
    first: str | None = None  # the side named to go first, until the opening is over
    withdrawn: list[str] = []  # sides that have left the field


class Battle(Struct, forbid_unknown_fields=True):
    """One battle of the campaign. All but its number is filled in as it goes."""

    number: Count
    title: str = ""
    date: str = ""
    sides: list[str] = []
    rounds: Count = 0
    finished: bool = False
    winner: str | None = None
    fielded: list[str] = []  # fighter ids, like the next two
    fallen: list[str] = []
    kills: dict[str, Count] = {}


class Side(Struct, forbid_unknown_fields=True):
    """What a campaign keeps about a side, besides its purse. It outlasts the side's fighters."""

    split_from: str = ""  # the side that its first fighter was moved from


class Campaign(Struct, forbid_unknown_fields=True):
    name: str
    ruleset: str  # the id of the ruleset that `rules` is a copy of
    source: str = ""  # that ruleset's file, where it was given as a path
    next_id: Count = 1
    turn: Turn | None = None
    aftermath: list[str] = []  # the steps still to take after the last battle
    pools: dict[str, Count] = {}
    purses: dict[str, dict[str, Count]] = {}  # by side
    side_records: dict[str, Side] = {}  # by side, for those that have needed one
    battles: list[Battle] = []
    fighters: dict[str, Fighter] = {}  # by id, in roster order
    house: dict[str, Any] = {}  # this campaign's own changes, laid over `rules`
    rules: dict[str, Any] = {}

    def sides(self) -> list[str]:
        """Those with anyone on the roster."""
        return list(dict.fromkeys(fighter.side for fighter in self.fighters.values()))

    def sides_with_purses(self) -> list[str]:
        """A side keeps its purse when its last fighter leaves."""
        return list(dict.fromkeys([*self.sides(), *self.purses]))

    def known_sides(self) -> list[str]:
        """Every side that the campaign remembers, with fighters or without."""
        fought = [side for battle in self.battles for side in battle.sides] + (self.turn.sides if self.turn else [])
        return list(dict.fromkeys([*self.sides_with_purses(), *fought]))

    def side_record(self, side: str) -> Side:
        """The record to write to, made when it is first needed. To read, use `side_records.get`."""
        return self.side_records.setdefault(side, Side())

    def in_play(self, side: str | None = None) -> list[Fighter]:
        return [f for f in self.fighters.values() if (side is None or f.side == side) and f.in_play]

    def sides_in_play(self) -> list[str]:
        """Those with anyone standing, withdrawn or not."""
        return list(dict.fromkeys(fighter.side for fighter in self.in_play()))

    def has_withdrawn(self, side: str) -> bool:
        return self.turn is not None and side in self.turn.withdrawn

    def opposes(self, fighter: Fighter, other: Fighter) -> bool:
        """Whether the other is an enemy who is still on the field."""
        return other.in_play and other.side != fighter.side and not self.has_withdrawn(other.side)

    def of_side(self, side: str) -> list[Fighter]:
        return [fighter for fighter in self.fighters.values() if fighter.side == side]

    def by_ids(self, ids: list[str]) -> list[Fighter]:
        """Those of these fighters who are still on the roster."""
        return [self.fighters[key] for key in ids if key in self.fighters]

    def melee(self, fighter: Fighter) -> list[Fighter]:
        """Everyone linked to this fighter by engagements, itself included, in roster order."""
        linked, waiting = {fighter.id}, [fighter]
        while waiting:
            fresh = [other for other in self.by_ids(waiting.pop().engaged) if other.id not in linked]
            linked.update(other.id for other in fresh)
            waiting += fresh
        return self.by_ids(sorted(linked, key=roster_order))


def roster_order(fighter_id: str) -> tuple[int, str]:
    """Ids count up (`f9`, `f10`), so a fighter brought back by undo returns to its place."""
    return len(fighter_id), fighter_id
