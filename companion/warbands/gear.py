"""What a warrior carries, as items, and what its list allows it to carry."""

from collections import Counter
from collections.abc import Iterable, Iterator
from math import ceil
from typing import Any

from companion.engine import recruiting
from companion.engine.table import Table
from companion.model.fighter import Fighter
from companion.model.tracker import Tracker
from companion.rulebook.warbands import Equipment, Item
from companion.text import count_of, keyword, listing, possessive, title
from companion.warbands.members import is_hero, is_hired_sword, list_of, terms_of

_HEIRLOOMS = Tracker("heirlooms", "", "lasting")  # keywords, with spaces between


def item_of(table: Table[Any], key: str) -> Item:
    """Kit that the ruleset doesn't list is an item with no price and no limits."""
    item: Item = table.rules.items.get(key) or Item()
    return item


def item_name(table: Table[Any], key: str) -> str:
    """Kit that the players made up stays as they typed it."""
    weapon = table.rules.weapons.get(key)
    if not weapon and key not in table.rules.items:
        return key
    return item_of(table, key).name or (weapon.name if weapon else "") or title(key)


def kit_names(table: Table[Any], fighter: Fighter) -> list[str]:
    return [item_name(table, _kit_key(table, entry)) for entry in fighter.kit]


def item_text(table: Table[Any], key: str) -> str:
    """What it does, in a few words."""
    if weapon := table.rules.weapons.get(key):
        return ", ".join(map(str, weapon.traits))
    rule = table.rules.glossary.traits.get(keyword(key))
    return rule.text if rule else ""


def items_in_words(table: Table[Any], keys: Iterable[str]) -> str:
    """`Sword and Pistol ×2`."""
    counted = Counter(keys).items()
    return listing((item_name(table, key) + (f" ×{count}" if count > 1 else "") for key, count in counted), most=30)


def items_listed(table: Table[Any], keys: list[str]) -> str:
    """`Sword, Pistol ×2, Dagger`: what everyone is issued with comes last."""
    counted = Counter(sorted(keys, key=lambda key: key in table.rules.warband.issued))
    return ", ".join(item_name(table, key) + (f" ×{count}" if count > 1 else "") for key, count in counted.items())


def carried(table: Table[Any], fighter: Fighter) -> list[str]:
    """The keys of its weapons, then of its kit."""
    return [weapon.kind for weapon in fighter.weapons] + [_kit_key(table, entry) for entry in fighter.kit]


def _kit_key(table: Table[Any], entry: str) -> str:
    return str(table.rules.item_keys.get(keyword(entry), entry))


def heirlooms(table: Table[Any], fighter: Fighter) -> list[str]:
    """Those that it still carries."""
    came_with = Counter(_HEIRLOOMS.get(fighter).split())
    return [
        key
        for key, count in Counter(carried(table, fighter)).items()
        for _ in range(min(count, came_with[keyword(key)]))
    ]


def own_gear(table: Table[Any], fighter: Fighter) -> list[str]:
    """What it carries besides its heirlooms."""
    return list((Counter(carried(table, fighter)) - Counter(heirlooms(table, fighter))).elements())


def bought_gear(table: Table[Any], fighter: Fighter) -> list[str]:
    """Its own gear, less what everyone is issued with."""
    return [key for key in own_gear(table, fighter) if key not in table.rules.warband.issued]


def give(table: Table[Any], fighter: Fighter, key: str, *, heirloom: bool = False) -> None:
    """Checks and logs nothing."""
    if key in table.rules.weapons:
        recruiting.equip(table, fighter, key)
    else:
        fighter.kit.append(key)
    if heirloom:
        _HEIRLOOMS.set(fighter, f"{_HEIRLOOMS.get(fighter)} {keyword(key)}".strip())


def take(table: Table[Any], fighter: Fighter, key: str) -> None:
    """One of an item that it carries. An heirloom is the last of its kind to go."""
    if copies := [weapon for weapon in fighter.weapons if weapon.kind == key]:
        fighter.weapons.remove(copies[-1])
    else:
        fighter.kit.remove(next(entry for entry in fighter.kit if _kit_key(table, entry) == key))
    _HEIRLOOMS.set(fighter, " ".join(map(keyword, heirlooms(table, fighter))))


def equipment_of(table: Table[Any], profile: str) -> list[Equipment]:
    terms = terms_of(table, profile)
    return [table.rules.equipment[key] for key in terms.uses] if terms else []


def is_listed_for(table: Table[Any], profile: str, key: str) -> bool:
    names = {key, item_of(table, key).listed_as}
    return any(names.intersection(equipment.items) for equipment in equipment_of(table, profile))


def use_refusal(table: Table[Any], fighter: Fighter, key: str) -> str | None:
    """Why this warrior may not carry this item at all, if it may not."""
    if not list_of(table, fighter.side):
        return None
    item, kind, name = item_of(table, key), table.rules.kind_of(key), item_name(table, key)
    if kind.heroes_only and not is_hero(fighter):
        return f"{name} is for heroes only."
    if item.needs and not table.rules.glossary.has(fighter.traits, keyword(item.needs)):
        return f"{name} needs the trait {title(item.needs)}, which {fighter.name} lacks."
    if is_listed_for(table, fighter.profile, key):
        return None
    if is_hired_sword(fighter):
        return f"{fighter.name} is a hired sword, and keeps to its own gear."
    if kind.open or (kind.unlocked_by and table.rules.glossary.has(fighter.traits, keyword(kind.unlocked_by))):
        return None
    can_unlock = kind.unlocked_by and equipment_of(table, fighter.profile)
    way_out = f": it takes {table.rules.glossary.trait(kind.unlocked_by).name}" if can_unlock else ""
    return f"{name} isn't on {possessive(fighter.name)} equipment list{way_out}."


def gear_faults(table: Table[Any], fighter: Fighter, added: Iterable[str] = ()) -> Iterator[str]:
    """What is wrong with all that it carries, once it has these items too."""
    if not list_of(table, fighter.side):
        return
    own = [*own_gear(table, fighter), *added]
    yield from filter(None, (use_refusal(table, fighter, key) for key in dict.fromkeys(own)))
    filled: dict[str, list[str]] = {}
    used: Counter[str] = Counter()
    for key, count in Counter([*heirlooms(table, fighter), *own]).items():
        item, kind = item_of(table, key), table.rules.kind_of(key)
        by_list = (each.most[key] for each in equipment_of(table, fighter.profile) if key in each.most)
        if count > (most := min([item.most or kind.most, *by_list])):
            yield f"{fighter.name} may carry only {most} of {item_name(table, key)}, not {count}."
        for slot in kind.slots if item.slots is None else item.slots:
            filled.setdefault(slot, []).extend(key for _ in range(count))
            used[slot] += ceil(count / 2) if item.pairs else count
    for slot, keys in filled.items():
        if used[slot] > (slots := table.rules.warband.slots[slot]):
            yield f"{fighter.name} has {count_of(slots, f'{slot} slot')}: too few for {items_in_words(table, keys)}."


def carry_refusals(table: Table[Any], fighter: Fighter, keys: list[str]) -> list[str]:
    """The faults that these items would add to those that it has."""
    before = set(gear_faults(table, fighter))
    return [fault for fault in gear_faults(table, fighter, keys) if fault not in before]
