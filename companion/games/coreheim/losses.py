"""What a serious injury can take from a warrior: its gear, its freedom or its life."""

from collections import Counter
from collections.abc import Iterable

from companion.asks import Procedure, pick_one
from companion.engine.effects import Effects
from companion.engine.table import Table
from companion.games.coreheim.ranks import is_listed
from companion.games.coreheim.schema import Rules
from companion.model.fighter import Fighter
from companion.model.tracker import Tracker
from companion.text import keyword, listing, possessive
from companion.warbands import gear, market, members
from companion.warbands.members import is_hero, living, mounts, record_of

CAPTURED = members.CAPTURED
_TAKEN = Tracker("taken", "", "lasting")  # the gear that its captor took: keywords, with spaces between


def mark_for_good(table: Table[Rules], warrior: Fighter, condition: str, why: str = "") -> None:
    table.mark(warrior, condition, why or table.rules.glossary.reminder(condition), lasting=True)


def _strip(table: Table[Rules], warrior: Fighter, spared: Iterable[str] = ()) -> list[str]:
    """Takes all else that it carries but its mount, which is never robbed or captured."""
    kept = {*spared, *mounts(table, warrior)}
    lost = [key for key in gear.carried(table, warrior) if key not in kept]
    for key in lost:
        gear.take(table, warrior, key)
    warrior.stats["save"] = 0
    return lost


def rob(table: Table[Rules], warrior: Fighter) -> Procedure[None]:
    armour = ["armour"] if table.rules.own_stats(warrior).save else []
    if is_listed(table, warrior):
        yield from _salvage(table, warrior)
        lost = [*(gear.item_name(table, key) for key in _strip(table, warrior)), *armour]
    else:
        lost = [*map(table.rules.weapon_name, warrior.weapons), *armour, *warrior.kit]
        warrior.weapons, warrior.kit, warrior.stats["save"] = [], [], 0
    table.log.effect(f"{warrior.name} loses {listing(lost)}" if lost else f"{warrior.name} has nothing to lose")


def _salvage(table: Table[Rules], hero: Fighter) -> Procedure[None]:
    """A smuggler in the warband saves some of a hero's gear. The dearest is offered first."""
    savers = [each for each in table.state.of_side(hero.side) if not each.dead or each is hero]
    most = max(Effects(table.rules, each).number("salvage", 0) for each in savers) if is_hero(hero) else 0
    for number in range(1, most + 1):
        own = [
            key for key in gear.own_gear(table, hero) if key not in (*mounts(table, hero), *table.rules.warband.issued)
        ]
        keys = sorted(dict.fromkeys(own), key=lambda key: -market.resale_price(table, key))
        if not keys:
            return
        key = keys[0]
        if len(own) > most - number + 1:
            prompt = f"Which of {possessive(hero.name)} items is smuggled out, {number} of {most}?"
            key = yield from pick_one(prompt, [(each, gear.item_name(table, each)) for each in keys], key)
        _to_stash(table, hero, key, "smuggled out")


def _to_stash(table: Table[Rules], warrior: Fighter, key: str, why: str) -> None:
    gear.take(table, warrior, key)
    table.state.side_record(warrior.side).stash.append(key)
    table.log.effect(f"To the stash: {gear.item_name(table, key)} ({why})")


def kill(table: Table[Rules], warrior: Fighter) -> Procedure[None]:
    """In a warband on a list, its gear is lost with it."""
    warrior.dead, warrior.out = True, True
    table.log.effect(f"{warrior.name} is dead")
    table.disengage(warrior)
    if is_listed(table, warrior):
        for key in mounts(table, warrior):
            _to_stash(table, warrior, key, "riderless")
        yield from _salvage(table, warrior)
        if lost := [key for key in _strip(table, warrior) if key not in table.rules.warband.issued]:
            table.log.effect(f"Lost with it: {gear.items_in_words(table, lost)}")
    warrior.damage = table.rules.stats(warrior).health


def capture(table: Table[Rules], warrior: Fighter, captor: str) -> Procedure[None]:
    """Without a captor, it only sits out until the condition is removed."""
    mark_for_good(table, warrior, CAPTURED, f"by {captor}" if captor else "")
    if not captor:
        return
    yield from _salvage(table, warrior)
    record = table.state.side_record(captor)
    record.captives.append(warrior.id)
    taken = _strip(table, warrior, spared=table.rules.warband.issued)
    _TAKEN.set(warrior, " ".join(map(keyword, taken)))
    record.stash += taken
    if taken:
        table.log.effect(f"To {possessive(captor)} stash: {gear.items_in_words(table, taken)}")


def captor_of(table: Table[Rules], warrior: Fighter) -> str:
    """Empty where nobody holds it, or the app wasn't told who."""
    records = table.state.side_records if warrior.has(CAPTURED) else {}
    return next((side for side, record in records.items() if warrior.id in record.captives), "")


def gear_held(table: Table[Rules], warrior: Fighter) -> list[str]:
    """What its captor took from it, and still has in its stash."""
    stash, taken = Counter(record_of(table, captor_of(table, warrior)).stash), Counter(_TAKEN.get(warrior).split())
    return [key for key, count in stash.items() for _ in range(min(count, taken[keyword(key)]))]


def release(table: Table[Rules], warrior: Fighter, why: str, with_gear: bool = False) -> None:
    captor, returned = captor_of(table, warrior), gear_held(table, warrior) if with_gear else []
    for key in returned:
        table.state.side_records[captor].stash.remove(key)
        gear.give(table, warrior, key)
    if returned:
        table.log.effect(f"{warrior.name} gets back {gear.items_in_words(table, returned)}")
    for record in table.state.side_records.values():
        record.captives = [each for each in record.captives if each != warrior.id]
    _TAKEN.clear(warrior)
    table.unmark(warrior, CAPTURED, why)


def bearers_of(table: Table[Rules], side: str, item: str) -> list[Fighter]:
    return [each for each in living(table, side) if is_listed(table, each) and item in gear.carried(table, each)]
