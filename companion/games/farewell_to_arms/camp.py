"""Spoils of War, rest and dawn: each a command, and a step after a battle."""

from companion.asks import Procedure, pick_fighters, pick_one, with_rolls
from companion.engine.command import FIGHTER, Param, command, optional
from companion.engine.game import AftermathStep
from companion.engine.kinds import NOBODY, OneOf
from companion.engine.names import FighterName
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.farewell_to_arms import shock
from companion.games.farewell_to_arms.checks import roll_amount
from companion.games.farewell_to_arms.harm import mishap
from companion.games.farewell_to_arms.schema import Rules
from companion.games.farewell_to_arms.status import ON_WATCH, SEARCHED, is_a_body, is_fallen, is_npc, living_grvnts
from companion.model.campaign import Battle
from companion.model.fighter import Fighter
from companion.text import count_of, listing, possessive

_RESTS = {"short": "A short rest", "night": "A night's sleep"}


def _unsearched(fighter: Fighter) -> bool:
    return is_a_body(fighter) and not SEARCHED.get(fighter)


def can_search(table: Table[Rules], fighter: Fighter) -> bool:
    return not is_npc(fighter) and any(map(_unsearched, table.state.fighters.values()))


@command(
    "loot",
    "Search a dead body",
    FIGHTER,
    Param(
        "body",
        FighterName(lambda fighter, _: _unsearched(fighter)),
        "Whose body?",
        without="No body is left to search.",
    ),
)
def loot(table: Table[Rules], fighter: Fighter, body: Fighter) -> Procedure[None]:
    if body is fighter:
        raise InputError(f"{fighter.name} can't search itself: name the searcher, then the body.")
    heading = table.log.title(f"{fighter.name} searches {body.name}")
    table.forbid(
        f"Only a grvnt searches the dead, and {fighter.name} is an enemy." if is_npc(fighter) else None,
        None if is_a_body(body) else f"Only the dead can be searched, and {body.name} is alive.",
        f"{body.name} has already been searched, and a body is searched once." if SEARCHED.get(body) else None,
    )
    yield from table.act(fighter, "loot")
    heading.outcome = yield from _search(table, fighter, body)


def _search(table: Table[Rules], finder: Fighter, body: Fighter) -> Procedure[str]:
    """Returns the find, in a few words."""
    rules = table.rules
    SEARCHED.set(body, True)
    row = yield from table.roll_on(rules.loot.values(), rules.table_dice.loot, "Spoils of War", finder)
    found, item = row.text, row.kit.strip()
    table.set_ammo(finder, finder.ammo + row.ammo, "found")
    if row.silver:
        worth = yield from roll_amount(table, row.silver, "worth", finder, "{} silver")
        found, item = f"{found} worth {worth} silver", f"{item} ({worth} silver)" if item else f"{worth} silver"
    if item:
        finder.kit.append(item)
        advice = " (equip it to use it)" if item in rules.weapons else ""
        table.log.effect(f"{possessive(finder.name)} kit gains: {item}{advice}")
    if row.damage:
        dealt = yield from mishap(table, finder, row.damage, "trap", armoured=rules.settings.armour_stops_traps)
        found += f", {dealt} damage"
        if finder.out:
            found += f", {finder.name} is out"
    return found


@command(
    "rest",
    "Take a short rest, or sleep the night",
    FIGHTER,
    optional("length", OneOf(_RESTS, "rest"), "For how long?"),
)
def rest(table: Table[Rules], fighter: Fighter, length: str | None = None) -> Procedure[None]:
    heading = table.log.title(f"{fighter.name} rests")
    table.forbid(
        table.absence(fighter) if is_fallen(fighter) else None,
        f"{fighter.name} is On Watch, and can't rest until it stands down." if fighter.has(ON_WATCH) else None,
        "Nobody rests in the middle of a battle: finish it first." if table.in_battle and fighter.fielded else None,
    )
    night = (length or (yield from pick_one("Rest for how long?", _RESTS.items(), "short"))) == "night"
    damage, shaken = fighter.damage, fighter.shock
    yield from _recover(table, fighter, night)
    heading.outcome = f"heals {damage - fighter.damage} HP"
    if night:
        heading.text += " for the night"
        heading.outcome += f", sheds {shaken - fighter.shock} SHOCK"


def _recover(table: Table[Rules], fighter: Fighter, night: bool) -> Procedure[None]:
    settings = table.rules.settings
    dice = settings.night_heals if night else settings.rest_heals
    healing = roll_amount(table, dice, "healing", fighter, "{} HP" if fighter.damage else "nothing to heal")
    table.mend(fighter, (yield from with_rolls(healing, idle=not fighter.damage)), "rest")
    if night:
        says = "{}" if fighter.shock else "none to remove"
        calming = roll_amount(table, settings.night_calms, "SHOCK removed", fighter, says)
        calm = yield from with_rolls(calming, idle=not fighter.shock)
        yield from shock.lose(table, fighter, calm)


@command("dawn", "A new day: each grvnt with no Ammo rolls for more")
def dawn(table: Table[Rules]) -> Procedure[None]:
    heading = table.log.title("Dawn")
    supplied = yield from _resupply(table)
    heading.outcome = f"Ammo for {count_of(supplied, 'grvnt')}" if supplied else "nobody is out of Ammo"


def _resupply(table: Table[Rules]) -> Procedure[int]:
    """Returns how many grvnts rolled."""
    grvnts = living_grvnts(table)
    stocked = [f"{grvnt.name} ({grvnt.ammo})" for grvnt in grvnts if grvnt.ammo]
    dry = [grvnt for grvnt in grvnts if not grvnt.ammo]
    for grvnt in dry:
        found = yield from roll_amount(table, table.rules.stats(grvnt).ammo_die, "Ammo", grvnt)
        table.set_ammo(grvnt, found, "dawn")
    if stocked:
        table.log.note(f"Ammo left, so no roll: {listing(stocked)}")
    return len(dry)


def _loot_step(table: Table[Rules], battle: Battle) -> Procedure[None]:
    left_behind = {key for earlier in table.state.battles if earlier is not battle for key in earlier.fallen}
    for body in [f for f in table.state.fighters.values() if _unsearched(f) and f.id not in left_behind]:
        # A trap may have killed a searcher since the last body.
        searchers = {grvnt.id: grvnt for grvnt in living_grvnts(table) if grvnt.fielded}
        if not searchers:
            return
        choices = [
            *((key, f"{grvnt.name} ({grvnt.ammo} Ammo)") for key, grvnt in searchers.items()),
            (NOBODY, "Nobody"),
        ]
        neediest = min(searchers.values(), key=lambda grvnt: grvnt.ammo)
        key = yield from pick_one(f"Who searches {body.name}?", choices, neediest.id if is_npc(body) else NOBODY)
        if key != NOBODY:
            table.log.note(f"{searchers[key].name} searches {body.name}")
            yield from _search(table, searchers[key], body)


def _rest_step(table: Table[Rules], battle: Battle) -> Procedure[None]:
    weary = [grvnt for grvnt in living_grvnts(table) if (grvnt.damage or grvnt.shock) and not grvnt.has(ON_WATCH)]
    if resting := (yield from pick_fighters("Who rests?", weary, weary)):
        length = yield from pick_one("Rest for how long?", _RESTS.items(), "night")
        for grvnt in resting:
            yield from _recover(table, grvnt, length == "night")


def _dawn_step(table: Table[Rules], battle: Battle) -> Procedure[None]:
    yield from _resupply(table)


AFTERMATH = (
    AftermathStep("loot", "Grvnts search the dead", _loot_step, optional=True),
    AftermathStep("rest", "Grvnts rest, to heal and to shed SHOCK", _rest_step, optional=True),
    AftermathStep("dawn", "Each grvnt with no Ammo rolls for more", _dawn_step, optional=True),
)
