"""Limits on any attack, Pinning and Interaction included, that need no plan."""

from companion.engine.due import opponents
from companion.engine.table import Table
from companion.games.wrath_and_glory.complications import DROPPED, disabled_by
from companion.games.wrath_and_glory.schema import Rules
from companion.games.wrath_and_glory.stances import MULTI_ACTION
from companion.model.fighter import Fighter, WeaponState
from companion.text import listing

ATTACK_DEEDS = {"shoot", "fight", "pin", "interact"}


def throwing_reach(rules: Rules, fighter: Fighter) -> int:
    return rules.stats(fighter).strength * rules.numbers.throw_per_strength


def second_attack(table: Table[Rules], attacker: Fighter) -> list[str]:
    if table.rules.whole_combat and attacker.has(MULTI_ACTION) and ATTACK_DEEDS.intersection(attacker.did):
        return ["A Multi-Action has one attack at most."]
    return []


def outside_its_melee(table: Table[Rules], attacker: Fighter, targets: list[Fighter]) -> list[str]:
    foes = opponents(table, attacker)
    if foes and any(target.id not in attacker.engaged for target in targets):
        return [f"{attacker.does('is')} engaged, and may attack only {listing((foe.name for foe in foes), 'or')}."]
    return []


def unusable(table: Table[Rules], attacker: Fighter, carried: WeaponState) -> list[str]:
    fault = disabled_by(attacker, carried)
    if not fault:
        return []
    name = table.weapon_of(attacker, carried)
    if fault == DROPPED:
        return [f"{name} has been dropped: pick it up first (recover)."]
    return [f"{name} can't be used ({fault.replace('-', ' ')}): put that right first (recover)."]
