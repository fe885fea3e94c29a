"""The facts that effects can read in any shot, blow or spell."""

from companion.engine.effects import Effects
from companion.engine.table import Table
from companion.games.coreheim.hands import carries_missile, in_hand
from companion.games.coreheim.schema import Rules
from companion.games.coreheim.warriors import (
    COATED,
    DENOUNCED,
    HAS_CAST,
    hates,
    in_first_round,
    is_charging,
    is_down,
    is_its_turn,
    is_roused_against,
)
from companion.model.fighter import Fighter, WeaponState


def shared_facts(table: Table[Rules], attacker: Fighter, target: Fighter | None) -> dict[str, object]:
    facts: dict[str, object] = {
        "charging": is_charging(table, attacker),
        "first_round": in_first_round(table, attacker),
        "has_cast": HAS_CAST.get(attacker) and is_its_turn(table, attacker),
    }
    if target is None:
        return facts
    rules, held = table.rules, in_hand(table, target)
    return facts | {
        "hated": hates(table, attacker, target),
        "roused": target.has(DENOUNCED) and is_roused_against(table, attacker, target),
        "target_down": is_down(target),
        "target_holds.missile": carries_missile(table, target),
        "target_holds.pistol": any(rules.is_kind(each.kind, "pistol") for each in target.weapons),
        "target_holds.two_handed": len(held) > 1 or any(rules.weapon(each).has("two-handed") for each in held),
        "target_holds.nimble": any(rules.weapon(each).has("nimble") for each in held),
        "target_holds.spear": any("spear" in rules.weapon_lineage(each.kind) for each in held),
    }


def is_coated(warrior: Fighter, carried: WeaponState | None) -> bool:
    """A dose of poison goes on the first weapon that it helps in a battle."""
    return carried is not None and COATED.get(warrior) in ("", carried.label)


def takes_the_dose(effects: Effects) -> bool:
    return any(each.effect.when and "coated" in each.effect.when.names for each in effects.at("hit"))
