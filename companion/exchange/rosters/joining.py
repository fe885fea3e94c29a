"""Puts the fighters that a file describes on the roster, and says in the log what became of each."""

from typing import Any

from msgspec import field
from msgspec.structs import replace

from companion import limits
from companion.engine import recruiting
from companion.engine.army_list import Conversion, ConvertedUnit, Guess
from companion.engine.counters import adopt_counters
from companion.engine.game import Game, game_at
from companion.engine.names import listed_names, spelled_side
from companion.engine.table import Table
from companion.errors import InputError
from companion.exchange.rosters.warband_lists import Belongings, adopt_list_rules, hand_over, rename_taken_groups
from companion.exchange.rosters.warband_rules import Described, adopt_rules
from companion.model.fighter import Condition, Fighter, Readiness, Value, sides_of
from companion.model.tracker import Tracker
from companion.text import clean_name, count_of, fold, listing, printable, shorten, stat_title
from companion.warbands.gear import kit_names

MOST_LINES_LOGGED = 200


class Arrival(ConvertedUnit):
    """A recruit from a file that can say more than a profile does. None leaves a value as the game gives it."""

    place: str = ""  # where the file has it, for messages
    side: str = ""
    count: int = 1
    ammo: int | None = None
    damage: int = 0
    shock: int = 0
    models_left: int | None = None
    out: bool = False
    dead: bool = False
    benched: bool = False
    conditions: list[Condition] = []
    trackers: dict[str, Value] = {}
    weapon_states: dict[int, tuple[Readiness, dict[str, Value]]] = {}  # by place in its list


class Roster(Conversion):
    """All that one file brings."""

    name: str = ""  # of the warband or army, where the file gives one
    purse: dict[str, int] = {}
    described: Described = {}  # the traits and conditions that it brings
    belongings: Belongings = field(default_factory=Belongings)
    notes: list[str] = []  # how the file was read

    @property
    def names_its_sides(self) -> bool:
        return all(_arrival(recruit).side for recruit in self.recruits)


def lasting_trackers(game: Game[Any]) -> list[Tracker[Any]]:
    return [tracker for tracker in game.trackers if tracker.lifetime == "lasting"]


def add_to_roster(table: Table[Any], roster: Roster, source: str, side: str = "") -> list[Fighter]:
    """Everyone joins `side` or, without one, the side that the file gives. The roster gains their guesses."""
    arrivals = [_arrival(recruit) for recruit in roster.recruits]
    _check_room(table, arrivals, source)
    heading = table.log.title(f"Import {source}")
    _add_weapons(table, roster, source)
    # The list comes first, since a trait may name one of its items.
    for notes, problems in (adopt_list_rules(table, roster.belongings.rules), adopt_rules(table, roster.described)):
        roster.notes += notes
        roster.problems += problems
    earlier_sides = table.state.sides()
    rename_taken_groups(table, [(side or each.side, each.trackers) for each in arrivals])
    joined, renamed, guesses = [], [], []
    for arrival in arrivals:
        try:
            for name in _names(table, arrival):
                joined.append(_enlist(table, arrival, name, side or arrival.side))
                guesses += [replace(guess, target=name) for guess in arrival.guesses]
                if arrival.count == 1 and name != clean_name(arrival.name):
                    renamed.append(f"{arrival.name} is taken, so this one is {name}")
        except InputError as error:
            raise InputError(f"{source}, {arrival.place}: {error}") from None
    # Wounds that a fighter came with are no part of this campaign's history.
    table.tallies.clear()

    roster.guesses[:0] = guesses
    for line in _capped([guess_in_words(table, guess) for guess in roster.guesses]):
        table.log.warning(printable(line))
    for note in roster.notes:
        table.log.note(note)
    sides = sides_of(joined)
    for line in _capped([_in_words(table, fighter, with_side=len(sides) > 1) for fighter in joined]):
        table.log.effect(line)
    for line in _capped(renamed):
        table.log.note(line)
    _hand_over_purse(table, roster, sides[0], is_new=sides[0] not in earlier_sides)
    roster.problems += hand_over(table, roster.belongings, sides[0], is_new=sides[0] not in earlier_sides)
    adopt_counters(table, joined, sides[0])
    if side and len(listed := {fold(arrival.side): arrival.side for arrival in arrivals if arrival.side}) > 1:
        table.log.warning(f"The file lists {listing(listed.values())}, and all join {side}: name no side to keep them.")
    for line in _capped(roster.problems):
        table.log.warning(printable(line))
    heading.outcome = _summary(joined, sides, len(roster.guesses or roster.problems))
    return joined


def guess_in_words(table: Table[Any], guess: Guess) -> str:
    name = listed_names(table.rules, "weapon")[guess.target] if guess.command == "weapon" else guess.target
    return f"{name}: {guess.text}"


def _arrival(recruit: ConvertedUnit) -> Arrival:
    if isinstance(recruit, Arrival):
        return recruit
    return Arrival(
        recruit.name, recruit.values, recruit.profile, recruit.kit, recruit.guesses, place=shorten(recruit.name)
    )


def _check_room(table: Table[Any], arrivals: list[Arrival], source: str) -> None:
    total = len(table.state.fighters) + sum(arrival.count for arrival in arrivals)
    if total > limits.FIGHTERS:
        raise InputError(
            f"{source} would bring the roster to {total:,} fighters, and a campaign can hold at most "
            f"{limits.FIGHTERS:,}: import fewer."
        )


def _add_weapons(table: Table[Any], roster: Roster, source: str) -> None:
    if roster.weapons:
        try:
            table.change_rules({"weapons": roster.weapons})
        except InputError as error:
            way_out = "Mend it in the file, or give this campaign the house rules that it relies on."
            raise InputError(f"A weapon of {source} doesn't fit this campaign's rules. {error} {way_out}") from None
        names = (table.rules.weapons[key].name or key for key in roster.weapons)
        roster.notes.append(f"Weapons added to this campaign's house rules: {listing(names, most=40)}")


def _names(table: Table[Any], arrival: Arrival) -> list[str]:
    name = clean_name(arrival.name)
    if arrival.count == 1:
        return [recruiting.free_name(table.state, name)]
    return recruiting.numbered_names(table.state, name[: limits.NAME_LENGTH - 5], arrival.count)


def _enlist(table: Table[Any], arrival: Arrival, name: str, side: str) -> Fighter:
    profile = arrival.profile if arrival.profile in table.rules.profiles else ""  # one that it brought may not fit
    fighter = recruiting.enlist(table, name, spelled_side(table.state, side), profile, arrival.values)
    fresh = table.game.vitals(table, fighter)
    if arrival.kit is not None:
        fighter.kit = [clean_name(item, "An item of kit") for item in arrival.kit]
    if arrival.ammo is not None:
        fighter.ammo = arrival.ammo
    if arrival.models_left is not None:
        if arrival.models_left > fighter.full_models:
            raise InputError(f"{arrival.models_left} models are left of only {fighter.full_models}: raise its models.")
        fighter.models = arrival.models_left
    fighter.damage, fighter.shock = arrival.damage, arrival.shock
    fighter.out, fighter.dead, fighter.benched = arrival.out or not fighter.models, arrival.dead, arrival.benched
    fighter.conditions += [
        Condition(each.name, each.rounds, each.lasting, each.level)
        for each in arrival.conditions
        if not fighter.has(each.name)
    ]
    fighter.lasting |= arrival.trackers
    for tracker in lasting_trackers(game_at(table)):
        # This drops a value that is the default, or of the wrong type.
        tracker.set(fighter, tracker.get(fighter))
    for place, (state, trackers) in arrival.weapon_states.items():
        fighter.weapons[place].state = state
        fighter.weapons[place].lasting |= trackers
    if not (fighter.out or fighter.dead) and table.game.vitals(table, fighter) != fresh:
        table.game.reassess(table, fighter)
    return fighter


def _hand_over_purse(table: Table[Any], roster: Roster, side: str, is_new: bool) -> None:
    if is_new:
        for item, amount in roster.purse.items():
            table.set_purse(side, item, amount, "the warband's purse")
    elif owned := [f"{amount} {item}" for item, amount in roster.purse.items() if amount]:
        table.log.note(f"The purse of {side} stays. The warband's was {listing(owned)}: add it with adjust")


def _in_words(table: Table[Any], fighter: Fighter, with_side: bool) -> str:
    about = [fighter.side] if with_side else []
    if fighter.full_models > 1:
        about.append(count_of(fighter.full_models, "model"))
    weapons = [table.rules.weapon_name(w) + (f" ×{w.carriers}" if w.carriers else "") for w in fighter.weapons]
    stats = [f"{stat_title(stat)} {value}" for stat, value in fighter.stats.items()]
    traits = [table.rules.glossary.label(table.rules.glossary.trait(trait)) for trait in fighter.traits]
    parts = " · ".join(", ".join(part) for part in (stats, weapons, traits, kit_names(table, fighter)) if part)
    return f"{fighter.name} ({', '.join(about)}): {parts}" if about else f"{fighter.name}: {parts}"


def _summary(joined: list[Fighter], sides: list[str], to_check: int) -> str:
    models = sum(fighter.full_models for fighter in joined)
    who = count_of(len(joined), "fighter")
    if models > len(joined):
        who = f"{count_of(len(joined), 'unit')} ({models} models)"
    ending = f", {count_of(to_check, 'thing')} to check" if to_check else ""
    return f"{who} {'joins' if len(joined) == 1 else 'join'} {listing(sides, most=4)}{ending}"


def _capped(lines: list[str]) -> list[str]:
    spare = len(lines) - MOST_LINES_LOGGED
    return [*lines[:MOST_LINES_LOGGED], f"…and {spare:,} more"] if spare > 0 else lines
