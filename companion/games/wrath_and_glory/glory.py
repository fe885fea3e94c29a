"""Wrath, Glory and Ruin: how they are earned and paid."""

from datetime import datetime, timedelta

from companion.engine.table import Table
from companion.games.wrath_and_glory.schema import Rules
from companion.model.fighter import Fighter
from companion.model.tracker import Tracker
from companion.text import count_of

GLORY, RUIN = "glory", "ruin"
NPC = "npc"
WRATH = Tracker("wrath", 0, "lasting", "Its points of Wrath")
RUIN_SPENT = Tracker("ruin-spent", 0, "this_battle")  # of a threat's own
DAY_BEGINS = timedelta(hours=6)  # so that play past midnight is still the same evening


def is_threat(fighter: Fighter) -> bool:
    return NPC in fighter.traits


def this_evening() -> str:
    return (datetime.now() - DAY_BEGINS).date().isoformat()


def session_is_due(table: Table[Rules]) -> bool:
    return table.rules.whole_combat and this_evening() not in table.state.sessions and player_count(table) > 0


def player_count(table: Table[Rules]) -> int:
    return table.rules.settings.players or sum(
        each.fielded and not is_threat(each) for each in table.state.fighters.values()
    )


def begin_session(table: Table[Rules]) -> None:
    table.state.sessions.append(this_evening())
    for fighter in table.state.fighters.values():
        RUIN_SPENT.clear(fighter)
        restore_wrath(table, fighter)
    table.set_pool(GLORY, 0)
    table.set_pool(RUIN, player_count(table), count_of(player_count(table), "player"))


def restore_wrath(table: Table[Rules], fighter: Fighter) -> None:
    if not is_threat(fighter) and not fighter.dead:
        table.set_count(fighter, WRATH, "Wrath", table.rules.numbers.session_wrath)


def held(table: Table[Rules], pool: str) -> int:
    return table.state.pools.get(pool, 0)


def cap(table: Table[Rules], pool: str) -> int | None:
    numbers = table.rules.numbers
    if pool == GLORY:
        return max(numbers.least_glory_cap, player_count(table) + numbers.glory_over_players)
    return numbers.ruin_cap_per_player * player_count(table) if table.state.sessions else None


def has_room(table: Table[Rules], pool: str) -> bool:
    most = cap(table, pool)
    return most is None or held(table, pool) < most


def earn(table: Table[Rules], fighter: Fighter, why: str) -> None:
    """One Glory or, for a threat, one Ruin."""
    pool = RUIN if is_threat(fighter) else GLORY
    if has_room(table, pool):
        table.set_pool(pool, held(table, pool) + 1, why)
    else:
        table.log.note(f"{why}, but {pool.title()} is capped at {cap(table, pool)}")


def glory_for(table: Table[Rules], fighter: Fighter) -> int:
    """The Glory that this fighter can draw on."""
    return 0 if is_threat(fighter) else held(table, GLORY)


def glory_shortage(table: Table[Rules], fighter: Fighter, cost: int) -> str | None:
    if cost <= glory_for(table, fighter):
        return None
    if is_threat(fighter):
        return f"Glory is the players', and {fighter.does('is')} the GM's."
    return f"That costs {cost} Glory, and there is {held(table, GLORY) or 'none'}."


def pay_glory(table: Table[Rules], cost: int, why: str) -> None:
    if cost:
        table.set_pool(GLORY, held(table, GLORY) - cost, why)


def own_ruin(rules: Rules, threat: Fighter) -> int:
    return max(0, rules.stats(threat).ruin - RUIN_SPENT.get(threat))


def points_left(table: Table[Rules], fighter: Fighter) -> int:
    """A character's Wrath, or the Ruin that a threat can draw on."""
    return own_ruin(table.rules, fighter) + held(table, RUIN) if is_threat(fighter) else WRATH.get(fighter)


def point_name(fighter: Fighter) -> str:
    return "Ruin" if is_threat(fighter) else "Wrath"


def point_shortage(table: Table[Rules], fighter: Fighter, what: str) -> str | None:
    """Why the fighter can't pay one Wrath or Ruin. Until the first session, nothing costs Ruin."""
    if points_left(table, fighter) or (is_threat(fighter) and not table.state.sessions):
        return None
    way_out = "" if table.state.sessions else ": session hands it out"
    return f"{what} costs 1 {point_name(fighter)}, and {fighter.does('has')} none to spend{way_out}."


def determination_shortage(table: Table[Rules], victim: Fighter) -> str | None:
    """A character rolls it for nothing."""
    return point_shortage(table, victim, "Determination") if is_threat(victim) else None


def pay_point(table: Table[Rules], fighter: Fighter, why: str) -> None:
    if not is_threat(fighter):
        table.set_count(fighter, WRATH, "Wrath", max(0, WRATH.get(fighter) - 1), why)
    elif table.state.sessions:
        pay_ruin(table, fighter, 1, why)


def pay_ruin(table: Table[Rules], threat: Fighter, cost: int, why: str) -> None:
    """Its own goes first."""
    own = own_ruin(table.rules, threat)
    paid = min(own, cost)
    table.log.change(f"{threat.name}: own Ruin", own, own - paid, why)
    RUIN_SPENT.set(threat, RUIN_SPENT.get(threat) + paid)
    if cost > paid:
        table.set_pool(RUIN, held(table, RUIN) - (cost - paid), why)


def shared_point_shortage(table: Table[Rules], fighter: Fighter, what: str) -> str | None:
    """For what costs the players one Glory, and the GM one Ruin."""
    return point_shortage(table, fighter, what) if is_threat(fighter) else glory_shortage(table, fighter, 1)


def pay_shared_point(table: Table[Rules], fighter: Fighter, why: str) -> None:
    if is_threat(fighter):
        pay_point(table, fighter, why)
    else:
        pay_glory(table, 1, why)
