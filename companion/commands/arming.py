"""`arms=` in `add`: weapons given by name, or as a book prints them, which makes them on the way."""

from typing import Any

from companion.engine.names import find_entry, listed_names
from companion.engine.recruiting import split_count
from companion.engine.table import Table
from companion.errors import InputError
from companion.model.fighter import Fighter
from companion.rulebook.document import Document, effective
from companion.text import count_of, free_key, keyword, shorten, slug


def known_weapons(table: Table[Any], text: str) -> list[str] | None:
    """The keys of the weapons that this names; None where it is a printed line."""
    try:
        return [find_entry(table.rules, name.strip(), "weapon") for name in text.split(",") if name.strip()]
    except InputError:
        count, rest = split_count(text)
        if count and not any(letter in rest for letter in ",0123456789"):
            return known_weapons(table, rest)
        if any(letter.isdecimal() for letter in text):
            return None
        raise


def weapon_entries_for(table: Table[Any], name: str, bearer: Fighter, arms: list[str]) -> list[str]:
    """As `equip` takes them. `name` tells a new weapon from another of its name."""
    entries = []
    for text in arms:
        keys = known_weapons(table, text) or [_make(table, name, bearer.stats, text)]
        count, _ = split_count(text)
        if count is None or split_count(listed_names(table.rules, "weapon")[keys[0]])[0]:
            entries += keys
            continue
        each, rest = divmod(count, bearer.full_models)
        entries += [keys[0]] * each
        if rest:
            entries.append(f"{keys[0]}*{rest}")
        if each > 1:
            table.log.note(f"{count}x among {count_of(bearer.full_models, 'model')} gives each {each} of that weapon")
    return entries


def _make(table: Table[Any], bearer: str, sheet: Document, line: str) -> str:
    """A weapon that has this name already is left as it is, since others may carry it."""
    from companion.exchange.rosters.printed_lines import line_in_words, read_line

    printed = read_line(table, "weapon", line)
    if not printed.name:
        raise InputError(f'"{shorten(line, 30)}" has no name: put the weapon\'s name before its values.')
    own = table.rules.weapon_as_printed_for(sheet, printed.values)
    values = {"name": printed.name} | own
    table.log.note(f"The line is read as {line_in_words(table, 'weapon', printed._replace(values=own))}")
    weapons, listed = effective(table.state).get("weapons", {}), listed_names(table.rules, "weapon")
    if same := next((key for key, entry in weapons.items() if entry == values), None):
        return str(same)
    taken = slug(printed.name) in map(keyword, [*listed, *listed.values()])
    key = free_key(f"{bearer} {printed.name}" if taken else printed.name, "weapon", listed)
    table.change_rules({"weapons": {key: values}})
    return key
