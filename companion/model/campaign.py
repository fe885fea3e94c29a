"""The whole state of a campaign."""

from typing import Any, Literal

from msgspec import Struct

from companion.model.fighter import Count, Fighter, sides_of

# opening: before the first round. choosing: a side picks who goes. acting: one fighter's activation.
# phase: a whole side acts, in one phase of its turn.
TurnStage = Literal["opening", "choosing", "acting", "phase"]
CounterOwner = Literal["fighter", "side", "table"]


class Turn(Struct, forbid_unknown_fields=True):
    stage: TurnStage
    sides: list[str]  # in playing order
    side: str
    round: Count = 1
    phase: str | None = None
    active: str | None = None  # a fighter id
    first: str | None = None  # the side named to go first, until the opening is over
    withdrawn: list[str] = []  # sides that have left the field
    ended_round: Count = 0  # the round after which play stopped, at the battle's round limit


class Points(Struct, forbid_unknown_fields=True):
    """Victory points that a side scored at one time."""

    side: str
    amount: int
    round: Count
    objective: str = ""

    def __str__(self) -> str:
        return " ".join(filter(None, [f"{self.amount:+d}", self.objective, f"(round {self.round})"]))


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
    round_limit: Count = 0  # 0 for none
    points: list[Points] = []
    scenario: str = ""  # its key, or any name in a ruleset without scenarios
    ratings: dict[str, int] = {}  # by side, as it began; only where a side was on a list
    put_out_by: dict[str, str] = {}  # the attacker's id, by the fallen enemy's

    def points_of(self, side: str) -> list[Points]:
        return [each for each in self.points if each.side == side]

    def reasons(self, side: str) -> str:
        """How the side came by its score; empty if it never scored."""
        return "; ".join(map(str, self.points_of(side)))

    def scores(self) -> dict[str, int]:
        sides = [*self.sides, *(each.side for each in self.points)]
        return {side: sum(each.amount for each in self.points_of(side)) for side in sides}


class Record(Struct, frozen=True, forbid_unknown_fields=True):
    won: Count = 0
    drawn: Count = 0
    lost: Count = 0

    @property
    def played(self) -> int:
        return self.won + self.drawn + self.lost

    def __str__(self) -> str:
        return f"won {self.won}, drawn {self.drawn}, lost {self.lost}"


class Side(Struct, forbid_unknown_fields=True):
    """What a campaign keeps about a side, besides its purse. It outlasts the side's fighters."""

    split_from: str = ""  # the side that its first fighter was moved from
    warband_list: str = ""  # the key of the list that it was founded from
    stash: list[str] = []  # item keys, one for each copy
    earlier: Record = Record()  # its results in other campaigns
    captives: list[str] = []  # the ids of the enemies that it holds
    extra_dice: Count = 0  # for its next exploration
    # These four last from one of its battles to the next.
    searchers: list[str] = []  # the ids of heroes who may still search for a rare item
    finds: list[str] = []  # the rare items that it has found, and not yet bought
    upkeep_due: list[str] = []  # the ids of hired swords
    veterans: Count | None = None  # the experience that new members of groups may still have, once it is rolled


class Campaign(Struct, forbid_unknown_fields=True):
    name: str
    ruleset: str  # the id of the ruleset that `rules` is a copy of
    source: str = ""  # that ruleset's file, where it was given as a path
    next_id: Count = 1
    turn: Turn | None = None
    aftermath: list[str] = []  # the steps still to take after the last battle
    sessions: list[str] = []  # the date of each evening's play, in a game that hands out points for one
    pools: dict[str, Count] = {}
    purses: dict[str, dict[str, Count]] = {}  # by side
    side_records: dict[str, Side] = {}  # by side, for those that have needed one
    counters: dict[str, CounterOwner] = {}  # the players' own, by key
    battles: list[Battle] = []
    fighters: dict[str, Fighter] = {}  # by id, in roster order
    for_hire: list[Fighter] = []  # hired swords who have left a warband, and keep their experience
    house: dict[str, Any] = {}  # this campaign's own changes, laid over `rules`
    rules: dict[str, Any] = {}

    def sides(self) -> list[str]:
        """Those with anyone on the roster."""
        return sides_of(self.fighters.values())

    def sides_with_purses(self) -> list[str]:
        """A side keeps its purse when its last fighter leaves."""
        return list(dict.fromkeys([*self.sides(), *self.purses]))

    def known_sides(self) -> list[str]:
        """Every side that the campaign remembers, with fighters or without."""
        fought = [side for battle in self.battles for side in battle.scores()] + (self.turn.sides if self.turn else [])
        return list(dict.fromkeys([*self.sides_with_purses(), *fought]))

    def side_record(self, side: str) -> Side:
        """The record to write to, made when it is first needed. To read, use `side_records.get`."""
        return self.side_records.setdefault(side, Side())

    def counters_for(self, owner: CounterOwner) -> list[str]:
        return [key for key, each in self.counters.items() if each == owner]

    @property
    def battle(self) -> Battle | None:
        """The one under way. A turn written into the save by hand has none."""
        return self.battles[-1] if self.turn and self.battles and not self.battles[-1].finished else None

    def scores(self) -> dict[str, int]:
        """For every side of the battle under way, or else of the last one."""
        if self.turn is None:
            return self.battles[-1].scores() if self.battles else {}
        scores = self.battle.scores() if self.battle else {}
        return scores | {side: 0 for side in [*self.turn.sides, *self.sides_in_play()] if side not in scores}

    def leader(self) -> str | None:
        """The side with the highest score, unless it is shared."""
        scores = self.scores()
        best = [side for side in scores if scores[side] == max(scores.values())]
        return best[0] if len(best) == 1 else None

    def in_play(self, side: str | None = None) -> list[Fighter]:
        return [f for f in self.fighters.values() if (side is None or f.side == side) and f.in_play]

    def sides_in_play(self) -> list[str]:
        """Those with anyone standing, withdrawn or not."""
        return sides_of(self.in_play())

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
        return self.by_ids(sorted(linked, key=id_order))


def id_order(fighter_id: str) -> tuple[int, str]:
    """Ids count up (`f9`, `f10`), so a fighter brought back by undo returns to its place."""
    return len(fighter_id), fighter_id


def score_in_words(scores: dict[str, int]) -> str:
    return ", ".join(f"{side} {score}" for side, score in scores.items())
