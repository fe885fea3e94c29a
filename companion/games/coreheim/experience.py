"""Experience, and when it earns an advance."""

from companion.engine.table import Table
from companion.games.coreheim.leaders import led_last_battle
from companion.games.coreheim.ranks import is_hired_sword, is_listed, is_monster
from companion.games.coreheim.schema import Rules
from companion.games.coreheim.warriors import ADVANCES
from companion.model.campaign import Battle
from companion.model.fighter import Fighter
from companion.text import count_of
from companion.warbands.members import GROUP, XP, group_name, groups, is_hero


def earns_experience(table: Table[Rules], warrior: Fighter) -> bool:
    if "animal" in warrior.traits or is_monster(table, warrior):
        return False
    return not ("no-experience" in warrior.traits and is_listed(table, warrior))


def gain(table: Table[Rules], group: list[Fighter], amount: int, why: str) -> None:
    """For each member of one group."""
    first, rules = group[0], table.rules
    if not earns_experience(table, first):
        return
    before = XP.get(first)
    table.log.change(f"{group_name(group)}: XP", before, before + amount, why)
    rank = rules.heroes if is_hero(first) and not is_hired_sword(table, first) else rules.henchmen
    earned = sum(before < step <= before + amount for step in rank.advance_at)
    for warrior in group:
        XP.set(warrior, XP.get(warrior) + amount)
        ADVANCES.set(warrior, ADVANCES.get(warrior) + earned)
    if earned:
        table.log.effect(f"{group_name(group)} earns {count_of(earned, 'advance')}")


def award_for_battle(table: Table[Rules], battle: Battle) -> None:
    rules = table.rules.experience
    for group in groups(table, [each for each in table.state.by_ids(battle.fielded) if not each.dead]):
        warrior = group[0]
        shares = {"survived": rules.survived}
        if is_hero(warrior):
            kills = battle.kills.get(warrior.id, 0)
            shares[f"put {kills} out"] = rules.enemy_out * kills
        elif is_listed(table, warrior) and (victim := _great_victim(table, battle, warrior)):
            shares[f"put {victim.name} out"] = rules.hero_out
        if led_last_battle(warrior) and warrior.side == battle.winner:
            shares["led the winners"] = rules.winning_leader
        gain(table, group, sum(shares.values()), ", ".join(why for why, amount in shares.items() if amount))


def _great_victim(table: Table[Rules], battle: Battle, warrior: Fighter) -> Fighter | None:
    """A hero or monster that it put out, or that any of its group did, living or dead."""
    name = GROUP.get(warrior)
    fellows = [each.id for each in table.state.of_side(warrior.side) if name and GROUP.get(each) == name]
    for victim in table.state.by_ids(battle.fallen):
        if battle.put_out_by.get(victim.id) in (warrior.id, *fellows) and (
            is_hero(victim) or "monster" in victim.traits
        ):
            return victim
    return None
