"""The keys with which any ruleset describes warbands: lists, prices, limits and scenarios."""

from typing import Annotated, ClassVar

from msgspec import Meta

from companion import limits
from companion.rulebook.effects import NUMBER, Point
from companion.rulebook.expression import Expression
from companion.rulebook.section import Section, about, whole
from companion.rulebook.values import RollRange

MOST_GOLD = 999_999
NO_LIMIT = limits.FIGHTERS

Gold = Annotated[int, Meta(ge=0, le=MOST_GOLD)]
Few = Annotated[int, Meta(ge=0, le=99)]


class WarbandRules(Section, kw_only=True):
    # Where effects act between battles.
    POINTS: ClassVar[dict[str, Point]] = {
        "price": Point("What its bearer pays for an item; item.KEY says which", NUMBER),
        "upkeep": Point("A hired sword's upkeep; warband.TRAIT counts the warriors with a trait", NUMBER),
        "search": Point("The total of its bearer's search for a rare item", NUMBER),
    }

    currency: Annotated[str, about("What prices are paid in")] = "gold"
    gold: Annotated[int, whole(0, MOST_GOLD, "How much of it a warband starts with")] = 0
    rating_per_warrior: Annotated[int, whole(0, 999, "Rating for each warrior, besides its experience")] = 0
    most_heroes: Annotated[int, whole(0, 999, "The most warriors with the trait Hero or Leader")] = 999
    group_size: Annotated[int, whole(1, 99, "The most henchmen in a group, which is equipped alike")] = 1
    slots: Annotated[dict[str, Few], about("How many slots of each name a warrior has for items")] = {}
    issued: Annotated[list[str], about("Items that come free with each warrior who may use them")] = []
    resale: Annotated[int, whole(0, 100, "The percentage of its price that an item sells for, rounded down")] = 50
    search: Annotated[Expression, about("The roll that must reach an item's rarity")] = Expression.parse("2d6")
    veterans: (
        Annotated[Expression, about("Rolled after a battle: the experience that new members of groups may have in all")]
        | None
    ) = None
    underdog: Annotated[list[Gold], about("The gaps in rating that each give the underdog one more point")] = []
    scenario_roll: Annotated[Expression, about("The roll for a scenario")] = Expression.parse("2d6")


class Variant(Section, kw_only=True):
    stats: Annotated[dict[str, int | str], about("Stats that replace the profile's")] = {}
    traits: Annotated[list[str], about("Traits that are added to the profile's")] = []


class Recruit(Variant, kw_only=True):
    """The terms on which a profile is hired."""

    price: Annotated[int, whole(0, MOST_GOLD, "What it costs to hire")]
    most: Annotated[int, whole(0, NO_LIMIT, "The most that a warband may have")] = NO_LIMIT
    uses: Annotated[list[str], about("The keys of its equipment lists")] = []
    gear: Annotated[list[str], about("Heirlooms: items that come with it, and can't be sold or passed on")] = []
    gear_choices: Annotated[list[list[str]], about("Sets of further heirlooms, of which it brings one")] = []
    alone: Annotated[bool, about("It is never part of a group")] = False
    rating: Annotated[int, whole(0, 9999, "Added to the rating; a hired sword has no rating_per_warrior")] = 0
    upkeep: Annotated[int, whole(0, MOST_GOLD, "Makes it a hired sword, paid this after each battle")] | None = None


class ExtraPlaces(Section, kw_only=True):
    needs: Annotated[str, about("The trait that someone in the warband must have")]
    size: Annotated[int, whole(1, 999, "How many warriors the warband may then have beyond its size")]
    profile: Annotated[str, about("The only profile that may fill those places; any if left out")] = ""


class WarbandList(Section, kw_only=True):
    name: Annotated[str, about("The name on screen; the key if left out")] = ""
    text: Annotated[str, about("What sets it apart, in a few words")] = ""
    gold: Annotated[int, whole(0, MOST_GOLD, "What it starts with, in place of warband.gold")] | None = None
    size: Annotated[int, whole(1, NO_LIMIT, "The most warriors, hired swords aside")] = NO_LIMIT
    extra: Annotated[ExtraPlaces, about("Places beyond that size")] | None = None
    leader: Annotated[str, about("The profile that must lead it")] = ""
    warriors: Annotated[list[str], about("The recruits that it may hire, hired swords included")]
    discount: Annotated[int, whole(0, MOST_GOLD, "Taken off the price of hiring a hired sword")] = 0
    variants: Annotated[dict[str, Variant], about("How a profile differs in this list")] = {}


class Equipment(Section, kw_only=True):
    items: Annotated[list[str], about("The items that a warrior with this equipment list may use")]
    prices: Annotated[dict[str, Gold], about("An item's price for those warriors, where it differs")] = {}
    most: Annotated[dict[str, Few], about("The most of an item that one of them may carry")] = {}


class ItemKind(Section, kw_only=True):
    slots: Annotated[list[str], about("The slots that each such item fills")] = []
    open: Annotated[bool, about("It needn't be on a warrior's equipment list")] = False
    unlocked_by: Annotated[str, about("A trait that lets a warrior use any such item")] = ""
    heroes_only: Annotated[bool, about("Only heroes may carry one")] = False
    most: Annotated[int, whole(1, 99, "The most of one item that a warrior may carry")] = 99
    after_battles: Annotated[int, whole(0, 99, "The battles that a warband must have fought to buy one")] = 0
    counts: Annotated[bool, about("It counts as a warrior for size and rating, as a mount does")] = False


class Item(Section, kw_only=True):
    """One with the key of a weapon is carried as that weapon, and any other as kit."""

    name: Annotated[str, about("The name on screen; the key if left out")] = ""
    also: Annotated[list[str], about("Other names for it")] = []
    kind: Annotated[str, about("Its key in item_kinds; without one, anyone may carry it")] = ""
    price: Annotated[int, whole(0, MOST_GOLD, "What it costs; left out, it is neither bought nor sold")] | None = None
    price_dice: Annotated[Expression, about("Dice that are added to the price")] | None = None
    price_times: Annotated[int, whole(1, 999, "What those dice are multiplied by")] = 1
    rare: Annotated[int, whole(0, 999, "What a search must reach to find it; 0 for a common item")] = 0
    slots: Annotated[list[str], about("The slots that it fills, in place of its kind's")] | None = None
    pairs: Annotated[bool, about("Two of it fill the slots of one")] = False
    most: Annotated[int, whole(1, 99, "The most that a warrior may carry, in place of its kind's")] | None = None
    listed_as: Annotated[str, about("An equipment list with that item allows this one too")] = ""
    needs: Annotated[str, about("A trait that its bearer must have")] = ""
    lists: Annotated[list[str], about("The only lists that may buy it; any if left out")] = []
    joins: Annotated[str, about("It is no item: a warrior of this profile joins the warband")] = ""


class Objective(Section, kw_only=True):
    ask: Annotated[str, about('The question after the battle, such as "Who got across?"')]
    xp: Annotated[int, whole(1, 99, "Experience for each warrior named; a group gains it once")] = 1
    heroes_only: Annotated[bool, about("Only heroes can be named")] = False
    how_many: Annotated[str, about('Where it is gained for each of something, that thing: "crates"')] = ""


class Scenario(Section, kw_only=True):
    name: Annotated[str, about("The name on screen; the key if left out")] = ""
    also: Annotated[list[str], about("Other names for it")] = []
    roll: Annotated[RollRange, about("The results that give it; on one that gives none, the players choose")] | None = (
        None
    )
    text: Annotated[str, about("How it is set up, in a few words")] = ""
    win: Annotated[str, about("How it is won")] = ""
    defender: Annotated[bool, about("One warband defends")] = False
    objectives: Annotated[list[Objective], about("What gives extra experience")] = []
