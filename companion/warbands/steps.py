"""The steps after a battle that warbands on a list take in any game."""

from collections.abc import Callable
from typing import Any

from companion.asks import Choice, Procedure, ask_number, pick_one
from companion.engine.game import AftermathStep, game_at
from companion.engine.table import Table
from companion.model.campaign import Battle
from companion.model.fighter import Fighter
from companion.text import capitalised
from companion.verbs import side_does
from companion.warbands import gear, grouping, hiring, market, scenarios, searching, trading, upkeep
from companion.warbands.members import XP, group_name, groups, is_captive, is_hired_sword, living, record_of, warbands
from companion.warbands.overview import stat_line
from companion.warbands.purse import gold_of, in_gold

DEALING = ("selling", "buying", "hiring")  # the steps whose work the warband screen can do too
_DONE, _BACK = "\0done", "\0back"
Holder = tuple[str, Fighter | None]  # a side, and one of its warriors or None for its stash
OneDeal = Callable[[Table[Any], list[str]], Procedure[bool]]  # False where the players made none


def steps_after(table: Table[Any], battle: Battle) -> list[AftermathStep]:
    """The game's steps, then the shared ones that it doesn't place itself, less those that mean nothing here."""
    return [step for step in every_step(table) if step.applies(table, battle)]


def every_step(table: Table[Any]) -> list[AftermathStep]:
    own = game_at(table).aftermath
    return [*own, *(step for step in (OBJECTIVES, *TRADING) if all(step.key != each.key for each in own))]


def _any_warband(table: Table[Any], battle: Battle) -> bool:
    return bool(warbands(table, battle.sides))


def _has_market(table: Table[Any], battle: Battle) -> bool:
    return _any_warband(table, battle) and bool(table.rules.items)


def _has_rare_items(table: Table[Any], battle: Battle) -> bool:
    return _any_warband(table, battle) and any(item.rare for item in table.rules.items.values())


def _has_hired_swords(table: Table[Any], battle: Battle) -> bool:
    return any(is_hired_sword(each) for side in warbands(table, battle.sides) for each in living(table, side))


def _repeating(key: str, help: str, deal: OneDeal, applies: Callable[[Table[Any], Battle], bool]) -> AftermathStep:
    """A step that stays due after each deal, so that each is saved and undone by itself."""

    def run(table: Table[Any], battle: Battle) -> Procedure[None]:
        sides = warbands(table, battle.sides)
        if (yield from deal(table, sides)):
            table.state.aftermath.insert(0, key)
        else:
            table.log.note(f"Done: {_purses(table, sides)}")

    return AftermathStep(key, help, run, optional=True, applies=applies)


def _holders(table: Table[Any], sides: list[str]) -> list[Holder]:
    """Those who can trade: a captive is away, and a hired sword keeps to its own gear."""
    holders: list[Holder] = []
    for side in sides:
        at_home = [each for each in living(table, side) if not is_captive(table.state, each)]
        traders = [each for each in at_home if not is_hired_sword(each) or gear.own_gear(table, each)]
        holders += [(side, group[0]) for group in groups(table, traders)]
        holders.append((side, None))
    return holders


def _pick_holder(table: Table[Any], prompt: str, holders: list[Holder]) -> Procedure[Holder | None]:
    choices = [Choice(_DONE, "Nobody: this step is done")]
    for place, (side, fighter) in enumerate(holders):
        name = trading.holder_name(table, side, fighter) if fighter else "The stash"
        has = gear.items_listed(table, trading.held(table, side, fighter)) or "nothing"
        choices.append(Choice(str(place), name, f"Has {has}. {_purses(table, [side])}.", side))
    key = (yield from pick_one(prompt, choices, _DONE)) if holders else _DONE
    return None if key == _DONE else holders[int(key)]


def _purses(table: Table[Any], sides: list[str]) -> str:
    return ", ".join(f"{side_does(side, 'has')} {in_gold(table, gold_of(table, side))}" for side in sides)


def _saleable(table: Table[Any], side: str, fighter: Fighter | None) -> list[str]:
    own = gear.own_gear(table, fighter) if fighter else record_of(table, side).stash
    return [key for key in dict.fromkeys(own) if market.resale_price(table, key)]


def _sell(table: Table[Any], sides: list[str]) -> Procedure[bool]:
    sellers = [holder for holder in _holders(table, sides) if _saleable(table, *holder)]
    while holder := (yield from _pick_holder(table, "Who sells?", sellers)):
        side, fighter = holder
        choices = []
        for key in _saleable(table, side, fighter):
            price = market.resale_price(table, key) * market.copies(table, fighter, key)
            choices.append(Choice(key, gear.item_name(table, key), aside=in_gold(table, price)))
        name = trading.holder_name(table, side, fighter)
        key = yield from pick_one(f"What does {name} sell?", [*choices, Choice(_BACK, "Nothing")], choices[0][0])
        if key != _BACK:
            trading.sell(table, side, fighter, key)
            return True
    return False


def _search(table: Table[Any], battle: Battle) -> Procedure[None]:
    for side in warbands(table, battle.sides):
        offers = searching.rare_offers(table, side)
        for hero in searching.searchers(table, side):
            odds = {rare: searching.odds_in_words(table, hero, rare) for rare in {each.rare for each in offers}}
            choices = [Choice(_DONE, "Nothing")]
            for offer in offers:
                detail = ". ".join(filter(None, [in_gold(table, offer.price_text), capitalised(offer.text)]))
                choices.append(Choice(offer.key, offer.name, detail, odds[offer.rare]))
            prompt = f"What does {hero.name} search for? {_purses(table, [side])}."
            key = yield from pick_one(prompt, choices, _DONE)
            if key != _DONE:
                yield from searching.search(table, hero, key)


def _buy(table: Table[Any], sides: list[str]) -> Procedure[bool]:
    while holder := (yield from _pick_holder(table, "Who buys, or takes from the stash?", _holders(table, sides))):
        side, fighter = holder
        stashed = {f"\0{key}": key for key in _in_stash_for(table, fighter)} if fighter else {}
        choices = [
            Choice(choice, gear.item_name(table, key), gear.item_text(table, key), "from the stash")
            for choice, key in stashed.items()
        ]
        offers = [offer for offer in market.item_offers(table, side, fighter) if not offer.refusals]
        choices += [_as_choice(table, offer) for offer in sorted(offers, key=lambda each: not each.rare)]
        choices.append(Choice(_BACK, "Nothing" if choices else "Nothing fits its list, its slots and the purse"))
        asked = f"What does {trading.holder_name(table, side, fighter)} get? {_purses(table, [side])}."
        key = yield from pick_one(asked, choices, choices[0][0])
        if key == _BACK:
            continue
        name = gear.item_name(table, stashed.get(key, key))
        table.log.effect(f"{trading.holder_name(table, side, fighter)} gets {name}")
        if key in stashed:
            yield from trading.pass_item(table, side, None, side, fighter, stashed[key])
        else:
            yield from trading.buy(table, side, fighter, [key])
        return True
    return False


def _in_stash_for(table: Table[Any], fighter: Fighter) -> list[str]:
    stash = record_of(table, fighter.side).stash
    enough = [key for key in dict.fromkeys(stash) if stash.count(key) >= market.copies(table, fighter, key)]
    return [key for key in enough if not market.receive_refusals(table, fighter, [key])]


def _as_choice(table: Table[Any], offer: market.ItemOffer) -> Choice:
    does = ". ".join(filter(None, [", ".join(map(str, offer.changes)), offer.text]))
    return Choice(offer.key, offer.name, does, in_gold(table, offer.group_price_text))


def _pay_upkeep(table: Table[Any], battle: Battle) -> Procedure[None]:
    for side in warbands(table, battle.sides):
        yield from upkeep.settle_upkeep(table, side)


def _hire(table: Table[Any], sides: list[str]) -> Procedure[bool]:
    choices = [(_DONE, "Nobody: this step is done")]
    choices += [(side, f"{side}, with {in_gold(table, gold_of(table, side))}") for side in sides]
    while (side := (yield from pick_one("Who hires?", choices, _DONE))) != _DONE:
        if (yield from _hire_for(table, side)):
            return True
    return False


def _hire_for(table: Table[Any], side: str) -> Procedure[bool]:
    offers = {offer.profile: offer for offer in hiring.hire_offers(table, side) if not offer.refusals}
    choices = []
    for profile, offer in offers.items():
        about = capitalised(hiring.role_of(offer.sample))
        if offer.upkeep is not None:
            about += f", paid {in_gold(table, offer.upkeep)} after each battle"
        stats = ", ".join(f"{name} {value}" for name, value in stat_line(table, offer.sample).items())
        choices.append(Choice(profile, offer.name, f"{about}. {stats}", in_gold(table, offer.price)))
    short = {}
    for group in groups(table, living(table, side)):
        if grouping.has_group(table, group[0]) and not grouping.reinforcement_refusals(table, group[0]):
            short[f"\0{group[0].id}"] = group[0]
            price = in_gold(table, grouping.reinforcement_price(table, group[0]))
            about = f"With the group's gear and its {XP.get(group[0])} XP"
            choices.append(Choice(f"\0{group[0].id}", f"One more for {group_name(group)}", about, price))
    choices.append(Choice(_BACK, "Nobody" if choices else "Nobody fits its list and the purse"))
    key = yield from pick_one(f"Who joins? {_purses(table, [side])}.", choices, choices[0][0])
    if key in short:
        yield from grouping.reinforce(table, short[key])
    elif key in offers:
        most = 1
        while offers[key].in_groups and not hiring.hire_refusals(table, side, key, most + 1):
            most += 1
        count = yield from ask_number("How many, as one group?", 1, most, 1)
        yield from hiring.hire(table, side, key, count=count if count > 1 else None)
    return key != _BACK


OBJECTIVES = AftermathStep(
    "objectives", "The scenario's extra experience", scenarios.award_objectives, applies=scenarios.has_objectives
)
TRADING = (
    _repeating("selling", "Sell gear for part of its price", _sell, _has_market),
    AftermathStep("searching", "Each hero who didn't go out may seek one rare item", _search, True, _has_rare_items),
    _repeating("buying", "Buy gear, and hand out what is in the stash", _buy, _has_market),
    AftermathStep("upkeep", "Pay each hired sword, or let it go", _pay_upkeep, applies=_has_hired_swords),
    _repeating("hiring", "Hire warriors, and reinforce groups", _hire, _any_warband),
)
