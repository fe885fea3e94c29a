"""Which weapons a warrior can still fire in this turn."""

from companion.engine.effects import Effects
from companion.engine.table import Table
from companion.games.coreheim.schema import Rules
from companion.games.coreheim.warriors import FAILED_CHARGE, MOVED, MOVED_UNMEASURED, half_move, idle_refusal
from companion.model.fighter import Fighter, WeaponState


def fires_after(table: Table[Rules], shooter: Fighter, gun: WeaponState, inches: float) -> bool:
    """Whether this weapon can be fired after a move of that length."""
    if inches > half_move(table, shooter) and not table.rules.weapon(gun).has("assault"):
        return False
    effects = Effects(table.rules, shooter, None, gun, {"ranged": True, "moved": inches > 0})
    return not any(each.effect.refuse for each in effects.at("attack"))


def ready_to_fire(table: Table[Rules], shooter: Fighter) -> list[WeaponState]:
    """The weapons that it could fire now, after what it has done in this turn."""
    if (
        shooter.engaged
        or FAILED_CHARGE.get(shooter)
        or idle_refusal(table, shooter, "shoot")
        or has_no_bs(table, shooter)
    ):
        return []
    inches = MOVED.get(shooter) or (half_move(table, shooter) if MOVED_UNMEASURED.get(shooter) else 0)
    guns = (each for each in shooter.weapons if table.rules.weapon(each).ranged and each.state == "ready")
    return [gun for gun in guns if fires_after(table, shooter, gun, inches)]


def has_no_bs(table: Table[Rules], shooter: Fighter) -> bool:
    """A ruleset with lists writes "no Ballistic Skill" as 0."""
    return bool(table.rules.lists) and not table.rules.stats(shooter).bs
