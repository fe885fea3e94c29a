"""Puts fighters on the roster and weapons in their hands, whether from a command, a form or a file."""

import re
from collections.abc import Iterable, Mapping
from itertools import count
from typing import Any

from companion import limits
from companion.engine.kinds import note_other_unit
from companion.engine.names import find_entry, spelled_side
from companion.engine.table import Table
from companion.errors import InputError
from companion.model.campaign import Campaign
from companion.model.fighter import Fighter, WeaponState
from companion.rulebook.checking import recruit_keys, stat_keys
from companion.rulebook.document import merged, split_carried
from companion.rulebook.values import Trait
from companion.text import clean_name, fold, keyword, shorten, unknown


def enlist(table: Table[Any], name: str, side: str, profile: str = "", values: Mapping[str, Any] = {}) -> Fighter:
    """`values` holds any key of a profile, as a player would type it, and wins over the profile's own."""
    state = table.state
    if len(state.fighters) >= limits.FIGHTERS:
        raise InputError(f"A campaign can hold at most {limits.FIGHTERS:,} fighters: remove some first.")
    sheet = table.rules.profiles.get(profile, {}) | read_values(table, values)
    models = sheet.get("models", 1)
    fighter = Fighter(
        id=_new_id(state),
        name=unused_name(state, name),
        side=spelled_side(state, side),
        profile=profile,
        stats=starting_stats(table, profile, sheet),
        traits=trait_words(sheet.get("traits", [])),
        models=models,
        full_models=models,
    )
    for entry in sheet.get("weapons", []):
        equip(table, fighter, entry)
    if models > 1 and "models" not in table.game.counters:
        table.log.warning(f"{table.rules.name} has no units, so {fighter.name} fights as one. count= adds several.")
    state.fighters[fighter.id] = fighter
    table.game.enlisted(table, fighter)
    fighter.ammo = sheet.get("ammo", fighter.ammo)
    return fighter


def starting_stats(table: Table[Any], profile: str, values: Mapping[str, Any] = {}) -> dict[str, int | str]:
    defaults = merged(table.state.rules.get("defaults", {}), table.state.house.get("defaults", {}))
    sheet = {**table.rules.declared_stats(), **defaults, **table.rules.profiles.get(profile, {}), **values}
    return {stat: sheet[stat] for stat in stat_keys(table.game.schema) if stat in sheet}


def read_values(table: Table[Any], values: Mapping[str, Any]) -> dict[str, Any]:
    keys = {keyword(name): key for name, key in recruit_keys(table.game.schema).items()}
    for spelled in values:
        if keyword(spelled) not in keys:
            raise unknown("stat or option", spelled, [*keys, "side", "profile", "count"])
    read = {}
    for spelled, raw in values.items():
        key = keys[keyword(spelled)]
        read[key.name] = key.read(raw)
        note_other_unit(table, raw, read[key.name])
    return read


def trait_words(spellings: Iterable[str]) -> list[str]:
    """A fighter's traits as keywords: `third-eye`, `fear-2`."""
    return list(dict.fromkeys(keyword(f"{t.key} {t.rating or ''}") for t in map(Trait.parse, spellings)))


def equip(table: Table[Any], fighter: Fighter, entry: str) -> WeaponState:
    """`entry` is a weapon's key or name, with `*3` where only three models of a unit carry it."""
    name, carriers = split_carried(entry)
    kind = find_entry(table.rules, name, "weapon")
    if carriers and not (carriers.isdecimal() and len(carriers) < 5 and 0 < int(carriers) <= fighter.full_models):
        raise InputError(
            f'"{shorten(entry)}": the number after * says how many models carry it, '
            f"and {fighter.does('has')} {fighter.full_models}. For a second copy, list the weapon twice."
        )
    if len(fighter.weapons) >= limits.WEAPONS_PER_FIGHTER:
        raise InputError(f"A fighter can carry at most {limits.WEAPONS_PER_FIGHTER} weapons: unequip one first.")
    labels = (kind if copy == 1 else f"{kind}-{copy}" for copy in count(1))
    label = next(label for label in labels if not fighter.weapon(label))
    weapon = WeaponState(label=label, kind=kind, carriers=int(carriers) if carriers else None)
    fighter.weapons.append(weapon)
    return weapon


def split_count(line: str) -> tuple[int | None, str]:
    """An army list prints `5x Rifle` where a unit has five in all."""
    found = re.match(r"\s*([1-9][0-9]{0,2}) ?[xX×]\s+(?=[^\W\d_])", line)
    return (int(found[1]), line[found.end() :]) if found else (None, line)


def unused_name(state: Campaign, name: str, bearer: Fighter | None = None) -> str:
    name = clean_name(name)
    wanted = fold(name)
    if any(fold(other.name) == wanted and other is not bearer for other in state.fighters.values()):
        raise InputError(f'There is already a fighter called "{name}": choose another name.')
    return name


def numbered_names(state: Campaign, name: str, how_many: int, start: int = 1) -> list[str]:
    """`Rat-1`, `Rat-2` and so on, passing over those that are taken."""
    taken = {fold(fighter.name) for fighter in state.fighters.values()}
    free = (label for number in count(start) if fold(label := f"{name}-{number}") not in taken)
    return [next(free) for _ in range(how_many)]


def free_name(state: Campaign, name: str) -> str:
    """The name itself where nobody has it, or else a numbered one."""
    if all(fold(fighter.name) != fold(name) for fighter in state.fighters.values()):
        return name
    stem, _, number = name.rpartition("-")
    return numbered_names(state, (stem if stem and number.isdecimal() else name)[: limits.NAME_LENGTH - 5], 1, 2)[0]


def _new_id(state: Campaign) -> str:
    while f"f{state.next_id}" in state.fighters:
        state.next_id += 1
    state.next_id += 1
    return f"f{state.next_id - 1}"
