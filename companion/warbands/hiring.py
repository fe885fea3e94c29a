"""Whom a warband can hire, and hiring and dismissing them."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from msgspec import Struct

from companion.asks import Procedure, follow, pick_one
from companion.engine import recruiting
from companion.engine.table import Table
from companion.errors import InputError
from companion.model.fighter import Fighter
from companion.rulebook.warbands import NO_LIMIT, Recruit, Variant
from companion.text import fold, listing
from companion.warbands import gear, list_limits
from companion.warbands.away import is_playing, playing_refusal, send_away
from companion.warbands.hooks import hooks_at
from companion.warbands.members import (
    GROUP,
    HERO,
    HIRED_SWORD,
    LEADER,
    LISTED,
    XP,
    is_a,
    is_hero,
    is_hired_sword,
    is_leader,
    list_of,
    living,
    profile_name,
    terms_of,
)
from companion.warbands.purse import pay, too_dear


class HireOffer(Struct, frozen=True):
    profile: str
    name: str
    price: int  # for one
    upkeep: int | None  # None for all but hired swords
    have: int
    most: int | None
    in_groups: bool  # whether several hired at once are one group
    sample: Fighter  # on no roster: as it would arrive, for its stats, traits, gear and experience
    refusals: list[str]  # against hiring one


def hire_offers(table: Table[Any], side: str) -> list[HireOffer]:
    """Everyone on the side's list, in the list's order."""
    chosen = list_of(table, side)
    offers = []
    for profile in chosen.warriors if chosen else ():
        terms = table.rules.recruits[profile]
        offers.append(
            HireOffer(
                profile,
                profile_name(table, profile),
                hire_price(table, side, profile),
                terms.upkeep,
                list_limits.how_many(table, side, profile),
                None if terms.most == NO_LIMIT else terms.most,
                forms_groups(table, side, profile),
                sample(table, side, profile),
                hire_refusals(table, side, profile),
            )
        )
    return offers


def hire_price(table: Table[Any], side: str, profile: str) -> int:
    terms, chosen = terms_of(table, profile), list_of(table, side)
    if not terms:
        return 0
    return max(0, terms.price - chosen.discount) if chosen and terms.upkeep is not None else terms.price


def variant_of(
    table: Table[Any], side: str, profile: str, *, list_only: bool = False
) -> tuple[dict[str, Any], list[str]]:
    """The stats that replace the profile's in this warband, and all its traits there.

    `list_only` leaves out the stats that go with the gear that a recruit is hired with.
    """
    chosen, terms = list_of(table, side), terms_of(table, profile) or Recruit(price=0)
    own = chosen.variants.get(profile, Variant()) if chosen else Variant()
    stats = recruiting.read_values(table, own.stats if list_only else terms.stats | own.stats)
    traits = [*table.rules.profiles.get(profile, {}).get("traits", []), *terms.traits, *own.traits]
    if terms.upkeep is not None:
        traits.append(HIRED_SWORD)
    return stats, recruiting.trait_words(traits)


def sample(table: Table[Any], side: str, profile: str) -> Fighter:
    stats, traits = variant_of(table, side, profile)
    fighter = Fighter(id="", name=profile_name(table, profile), side=side, profile=profile, traits=traits)
    fighter.stats = recruiting.starting_stats(table, profile, stats)
    LISTED.set(fighter, True)
    _hand_out_gear(table, fighter, _gear_choices(table, profile)[0])
    table.game.enlisted(Table(table.state, table.game, table.rules), fighter)
    return fighter


def forms_groups(table: Table[Any], side: str, profile: str) -> bool:
    terms, (_, traits) = terms_of(table, profile), variant_of(table, side, profile)
    alone = (terms and terms.alone) or {HERO, LEADER, HIRED_SWORD}.intersection(traits)
    return table.rules.warband.group_size > 1 and not alone


def room_refusals(table: Table[Any], side: str, profile: str, count: int = 1) -> list[str]:
    """The limits on numbers that this many more would break."""
    _, traits = variant_of(table, side, profile)
    refusals = [list_limits.type_refusal(table, side, count, profile)]
    if HIRED_SWORD not in traits:
        refusals.append(list_limits.size_refusal(table, side, count, profile))
        if HERO in traits or LEADER in traits:
            refusals.append(list_limits.hero_refusal(table, side, count))
    return list(filter(None, refusals))


def hire_refusals(table: Table[Any], side: str, profile: str, count: int = 1) -> list[str]:
    name = profile_name(table, profile) + (f" ×{count}" if count > 1 else "")
    refusals = [
        playing_refusal(table, side),
        list_limits.list_refusal(table, side, profile),
        *room_refusals(table, side, profile, count),
        list_limits.group_refusal(table, count) if forms_groups(table, side, profile) else None,
        too_dear(table, side, count * hire_price(table, side, profile), name),
    ]
    return list(filter(None, refusals))


def default_name(table: Table[Any], profile: str) -> str:
    """The profile's name, with a letter where a warrior or a group has that: `Marksman B`."""
    fighters = table.state.fighters.values()
    taken = {fold(name) for fighter in fighters for name in (fighter.name, GROUP.get(fighter))}
    stem = profile_name(table, profile)
    names = [stem, *(f"{stem} {letter}" for letter in "BCDEFGHIJKLMNOPQRSTUVWXYZ")]
    return next((name for name in names if fold(name) not in taken), recruiting.free_name(table.state, stem))


def hire(
    table: Table[Any], side: str, profile: str, name: str = "", count: int | None = None, wanted: Sequence[str] = ()
) -> Procedure[list[Fighter]]:
    """Checks, pays and takes on. With a count, they are `NAME-1` and on."""
    number = count or 1
    table.forbid(*hire_refusals(table, side, profile, number))
    hired = yield from take_on(table, side, profile, name, count, wanted)
    pay(table, side, number * hire_price(table, side, profile), f"hiring {listing(each.name for each in hired)}")
    return hired


def take_on(
    table: Table[Any], side: str, profile: str, name: str = "", count: int | None = None, wanted: Sequence[str] = ()
) -> Procedure[list[Fighter]]:
    """Puts them on the roster with their heirlooms, for nothing. `wanted` settles a choice of gear."""
    if count is None and (veteran := (yield from _pick_veteran(table, profile))):
        return [_take_back(table, side, veteran, name)]
    name = name or default_name(table, profile)
    names = [name] if count is None else recruiting.numbered_names(table.state, name, count)
    choice = yield from _pick_gear(table, profile, name, wanted)
    group = free_group_name(table, side, name) if forms_groups(table, side, profile) else ""
    hired = []
    for each in names:
        fighter = enlist_bare(table, side, profile, each)
        GROUP.set(fighter, group)
        _hand_out_gear(table, fighter, choice)
        hired.append(fighter)
    brings = gear.items_in_words(table, gear.carried(table, hired[0]))
    kind = "" if name == profile_name(table, profile) else f" as {profile_name(table, profile)}"
    joins = f"{listing(names)} {'join' if names[1:] else 'joins'} {side}{kind}"
    table.log.effect(f"{joins}, with {brings}" if brings else joins)
    for fighter in hired:
        _restore_leader(table, fighter)
        yield from follow(hooks_at(table).hired(table, fighter))
    return hired


def enlist_bare(table: Table[Any], side: str, profile: str, name: str) -> Fighter:
    stats, traits = variant_of(table, side, profile)
    fighter = recruiting.enlist(table, name, side, profile, stats | {"traits": traits, "weapons": []})
    LISTED.set(fighter, list_of(table, side) is not None)
    if table.in_battle and not is_playing(table, side):
        send_away(fighter)
    return fighter


def make_like(table: Table[Any], fighter: Fighter, model: Fighter) -> None:
    """Gives a bare newcomer all that lasts about another warrior."""
    fighter.stats, fighter.traits, fighter.lasting = deepcopy((model.stats, model.traits, model.lasting))
    for key in gear.carried(table, model):
        gear.give(table, fighter, key)


def _hand_out_gear(table: Table[Any], fighter: Fighter, choice: list[str]) -> None:
    """In a ruleset without equipment lists, a recruit comes with its profile's weapons."""
    terms = terms_of(table, fighter.profile)
    if not table.rules.equipment:
        for entry in table.rules.profiles[fighter.profile].get("weapons", []):
            recruiting.equip(table, fighter, entry)
    for key in table.rules.warband.issued:
        if gear.is_listed_for(table, fighter.profile, key):
            gear.give(table, fighter, key)
    for key in [*(terms.gear if terms else []), *choice]:
        gear.give(table, fighter, key, heirloom=True)


def _gear_choices(table: Table[Any], profile: str) -> list[list[str]]:
    terms = terms_of(table, profile)
    return terms.gear_choices if terms and terms.gear_choices else [[]]


def _pick_gear(table: Table[Any], profile: str, name: str, wanted: Sequence[str]) -> Procedure[list[str]]:
    every = _gear_choices(table, profile)
    exact = [choice for choice in every if sorted(choice) == sorted(wanted)]
    fitting = exact or [choice for choice in every if set(wanted) <= set(choice)]
    if not fitting:
        choices = "; ".join(gear.items_in_words(table, choice) for choice in every)
        raise InputError(f"{name} can bring one of these: {choices}." if choices else f"{name} has no choice of gear.")
    if len(fitting) == 1:
        return fitting[0]
    labels = [(str(place), gear.items_in_words(table, choice)) for place, choice in enumerate(fitting)]
    return fitting[int((yield from pick_one(f"What does {name} bring?", labels, "0")))]


def free_group_name(table: Table[Any], side: str, name: str) -> str:
    taken = {GROUP.get(fighter) for fighter in table.state.of_side(side)}
    names = (name if number == 1 else f"{name} {number}" for number in range(1, len(taken) + 2))
    return next(each for each in names if each not in taken)


def _restore_leader(table: Table[Any], fighter: Fighter) -> None:
    """The list's own leader takes over from a hero who stood in."""
    chosen = list_of(table, fighter.side)
    if chosen and is_a(table, fighter, chosen.leader):
        for other in living(table, fighter.side):
            if is_leader(other) and not is_a(table, other, chosen.leader):
                other.traits = list(dict.fromkeys(HERO if trait == LEADER else trait for trait in other.traits))
                table.log.effect(f"{fighter.name} takes over from {other.name} as leader")


def _pick_veteran(table: Table[Any], profile: str) -> Procedure[Fighter | None]:
    """A hired sword of this profile who left a warband, and is still for hire."""
    idle = {fighter.id: fighter for fighter in table.state.for_hire if fighter.profile == profile}
    if not idle:
        return None
    choices = [(key, f"{each.name}, who left {each.side} with {XP.get(each)} XP") for key, each in idle.items()]
    prompt = f"Which {profile_name(table, profile)}?"
    return idle.get((yield from pick_one(prompt, [*choices, ("new", "A new one")], choices[0][0])))


def _take_back(table: Table[Any], side: str, veteran: Fighter, name: str) -> Fighter:
    table.state.for_hire.remove(veteran)
    fighter = enlist_bare(table, side, veteran.profile, name or recruiting.free_name(table.state, veteran.name))
    make_like(table, fighter, veteran)
    table.log.effect(f"{fighter.name} is back in work, with {XP.get(fighter)} XP")
    return fighter


def dismiss(table: Table[Any], fighter: Fighter) -> Procedure[None]:
    """Its own gear goes to the stash. A hired sword can be hired again, by anyone."""
    state = table.state
    table.disengage(fighter)
    if not fighter.dead:
        if left := gear.bought_gear(table, fighter):
            for key in left:
                gear.take(table, fighter, key)
            state.side_record(fighter.side).stash += left
            table.log.effect(f"To the stash: {gear.items_in_words(table, left)}")
        if is_hired_sword(fighter) and XP.get(fighter):
            state.for_hire.append(fighter)
            table.log.note(f"{fighter.name} keeps its {XP.get(fighter)} XP, and anyone may hire it")
    del state.fighters[fighter.id]
    yield from follow(hooks_at(table).dismissed(table, fighter))


def role_of(fighter: Fighter) -> str:
    if is_hired_sword(fighter):
        return "hired sword"
    if is_leader(fighter):
        return "leader"
    return "hero" if is_hero(fighter) else "henchman"
