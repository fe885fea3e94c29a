"""What a warband finds at the place that its like dice lead to."""

from collections import Counter

from companion.asks import Procedure, pick_fighter, pick_one, roll_one, with_rolls
from companion.engine.table import Table
from companion.games.coreheim import injuries, losses
from companion.games.coreheim.campaign_schema import Find
from companion.games.coreheim.d12 import stat_test
from companion.games.coreheim.experience import gain
from companion.games.coreheim.schema import Rules
from companion.games.coreheim.treasury import add_shards
from companion.model.fighter import Fighter
from companion.text import count_of, title
from companion.verbs import side_does
from companion.warbands import gear, hiring, members, trading
from companion.warbands.battles import free_hired_swords
from companion.warbands.list_limits import list_refusal
from companion.warbands.purse import earn, roll_total

_NOBODY = "\0nobody"


def place_name(table: Table[Rules], key: str) -> str:
    return table.rules.exploration.places[key].name or title(key)


def visit(table: Table[Rules], side: str, key: str, explorers: list[Fighter]) -> Procedure[None]:
    """Where a hero would have to volunteer, a script sends nobody."""
    place, name = table.rules.exploration.places[key], place_name(table, key)
    table.log.effect(f"{side_does(side, 'finds')}: {name} ({place.dice} dice of {place.face})")
    own_list = members.record_of(table, side).warband_list
    finds = [find for find in place.finds if own_list in find.lists] or [find for find in place.finds if not find.lists]
    outcomes: set[str | None] = {None}
    asked = {find.when for find in finds}
    if asked & {"passed", "failed"}:
        outcomes.add("passed" if (yield from stat_test(table, _leader(table, side), "ld")) else "failed")
    fights, hero = bool(asked & {"won", "lost"}) and "passed" not in outcomes, None
    if fights or (place.volunteer and asked == {None} and not any(find.lists for find in finds)):
        hero = yield from _volunteer(table, place.volunteer or "Who fights?", explorers)
        if hero is None:
            finds = [find for find in finds if find.when in outcomes - {None}]
        elif fights:
            outcomes.add((yield from pick_one(f"How did {hero.name} do?", [("won", "Won"), ("lost", "Lost")], "won")))
    finds = [find for find in finds if find.when in outcomes]
    if any(find.roll for find in finds):
        face = yield from with_rolls(roll_one(6, "for a find", hero or _leader(table, side)), about=name)
        table.log.dice(name, [face])
        finds = [find for find in finds if find.roll is None or face in find.roll]
    for find in finds:
        yield from _collect(table, side, find, hero, name)


def _leader(table: Table[Rules], side: str) -> Fighter:
    """Or whoever would stand in for it."""

    def rank(warrior: Fighter) -> tuple[bool, bool, int]:
        return not members.is_leader(warrior), not members.is_hero(warrior), table.rules.stats(warrior).ld

    return min(members.living(table, side), key=rank)


def _volunteer(table: Table[Rules], prompt: str, heroes: list[Fighter]) -> Procedure[Fighter | None]:
    choices = [(_NOBODY, "Nobody"), *((hero.id, hero.name) for hero in heroes)]
    hero = table.state.fighters.get((yield from pick_one(prompt, choices, _NOBODY))) if heroes else None
    table.log.note(f"{hero.name} goes" if hero else "Nobody goes")
    return hero


def _collect(table: Table[Rules], side: str, find: Find, hero: Fighter | None, place: str) -> Procedure[None]:
    if not (find.hired_sword and (yield from _take_hired_sword(table, side))):
        yield from _collect_gold(table, side, find, place)
    add_shards(table, side, find.shards, place)
    for key in find.items:
        yield from trading.stow(table, side, key)
    if find.items:
        table.log.effect(f"To the stash: {gear.items_in_words(table, find.items)}")
    yield from _collect_experience(table, side, find, hero, place)
    for profile, count in Counter(find.recruits).items():
        yield from _recruit(table, side, profile, count)
    if find.henchman_worth:
        yield from _take_henchman(table, side, find.henchman_worth)
    if find.extra_dice:
        table.state.side_record(side).extra_dice += find.extra_dice
        table.log.effect(
            f"{side_does(side, 'explores')} with {count_of(find.extra_dice, 'die', 'dice')} to spare next time"
        )
    if hero:
        injuries.miss_battles(table, hero, find.misses)
        if find.robbed:
            yield from losses.rob(table, hero)
        if find.injured:
            yield from injuries.roll_injury(table, hero)
    if find.text:
        table.log.note(find.text)


def _collect_gold(table: Table[Rules], side: str, find: Find, place: str) -> Procedure[None]:
    gold, roller, times = 0, _leader(table, side), table.rules.exploration.hoard
    if find.hoard:
        gold += times * (yield from roll_total(table, find.hoard, "for a hoard", roller, f"Gold, in {times}s"))
    if find.gold:
        gold += yield from roll_total(table, find.gold, "for gold", roller, "Gold")
    earn(table, side, gold, place)


def _collect_experience(
    table: Table[Rules], side: str, find: Find, hero: Fighter | None, place: str
) -> Procedure[None]:
    leader = _leader(table, side)
    gain(table, members.group_of(table, leader), find.leader_xp, place)
    heroes = [hero] if hero else members.heroes(table, side)
    for point in range(1, find.xp + 1) if heroes else ():
        learner = yield from pick_fighter(f"Who gains XP {point} of {find.xp}?", heroes)
        gain(table, [learner], 1, place)


def _recruit(table: Table[Rules], side: str, profile: str, count: int) -> Procedure[None]:
    """As many join as there is room for."""
    room = next((each for each in range(count, 0, -1) if not hiring.room_refusals(table, side, profile, each)), 0)
    if room < count:
        reason = hiring.room_refusals(table, side, profile, room + 1)[0]
        table.log.note(f"No room for {count - room} of {members.profile_name(table, profile)}: {reason}")
    if room:
        for recruit in (yield from hiring.take_on(table, side, profile, count=room if room > 1 else None)):
            members.OFF_LIST.set(recruit, list_refusal(table, side, profile) is not None)


def _take_henchman(table: Table[Rules], side: str, worth: int) -> Procedure[None]:
    offers = [each for each in hiring.hire_offers(table, side) if each.price <= worth and each.in_groups]
    fitting = [each for each in offers if not hiring.room_refusals(table, side, each.profile)]
    choices = [(each.profile, each.name) for each in sorted(fitting, key=lambda each: -each.price)]
    if not choices:
        table.log.note(f"{side_does(side, 'has')} no room for a henchman")
        return
    profile = yield from pick_one(f"Who joins {side}, for nothing?", [*choices, (_NOBODY, "Nobody")], choices[0][0])
    if profile != _NOBODY:
        yield from hiring.take_on(table, side, profile)


def _take_hired_sword(table: Table[Rules], side: str) -> Procedure[bool]:
    """Whether there was one to take. Its first upkeep falls due after the next battle."""
    choices = list(free_hired_swords(table, side).items())
    if choices:
        prompt = f"Which hired sword joins {side} for nothing?"
        profile = yield from pick_one(prompt, [*choices, (_NOBODY, "None")], choices[0][0])
        if profile != _NOBODY:
            yield from hiring.take_on(table, side, profile)
    return bool(choices)
