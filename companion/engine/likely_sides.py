"""What the set-up dialogs offer first. These are guesses, which the players can always change."""

from typing import Any

from companion.engine.table import Table
from companion.model.campaign import Campaign
from companion.model.fighter import Fighter, sides_of
from companion.text import keyword

USUAL_SIDES = 2
MOST_SIDES_AT_ONCE = 3  # more newcomers than this are a club's warbands, not one table's


def likely_side(state: Campaign, profile: str, beside: Fighter | None) -> str | None:
    """For a new fighter: the selected one's side, unless only others have its profile."""
    having = [fighter.side for fighter in state.fighters.values() if profile and fighter.profile == profile]
    if beside and (beside.side in having or not having):
        return beside.side
    return having[-1] if having else None


def side_of_its_kind(table: Table[Any], profile: str, likely: str | None, players: str, enemies: str) -> str | None:
    """Where the GM's fighters have the trait npc, keeps them and the players' apart. The names are for a new side."""
    if not profile:
        return likely
    is_npc = "npc" in map(keyword, table.rules.profiles[profile].get("traits", []))
    sides = [each.side for each in table.state.fighters.values() if ("npc" in each.traits) == is_npc]
    if not sides:
        return enemies if is_npc else players
    return likely if likely in sides else sides[-1]


def likely_fighters(state: Campaign, selected: Fighter | None) -> list[Fighter]:
    """Who takes the field in the next battle. Of a side that is all on the bench, everyone does."""
    living = [fighter for fighter in state.fighters.values() if not fighter.dead]
    ready = [fighter for fighter in living if not fighter.benched]
    fielded = sides_of(ready)
    last = [side for side in fielded if state.battles and side in state.battles[-1].sides]
    # A side that has joined, or come off the bench, since the last battle is there to play.
    sides = [side for side in fielded if side not in last]
    if len(sides) > MOST_SIDES_AT_ONCE:
        sides = []
    sides = sides or last
    own = [selected.side] if selected and selected.side in fielded else []
    for side in (*own, *last, *fielded, *sides_of(living)):
        if len(sides) < USUAL_SIDES and side not in sides:
            sides = [*sides, side]
    playing = [each for each in living if each.side in sides and not (each.benched and each.side in fielded)]
    return [each for each in playing if not (each.out and "npc" in each.traits)]  # the GM's fallen stay down
