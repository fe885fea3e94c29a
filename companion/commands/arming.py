"""`arms=` in `add`: weapons given by name, or as a book prints them, which makes them on the way."""

from typing import Any

from companion.engine.names import find_entry, listed_names
from companion.engine.table import Table
from companion.errors import InputError
from companion.rulebook.document import Document, effective
from companion.text import free_key, keyword, shorten, slug


def known_weapons(table: Table[Any], text: str) -> list[str] | None:
    """The keys of the weapons that this names; None where it is a printed line."""
    try:
        return [find_entry(table.rules, name.strip(), "weapon") for name in text.split(",") if name.strip()]
    except InputError:
        if any(letter.isdecimal() for letter in text):
            return None
        raise


def weapon_keys_for(table: Table[Any], bearer: str, sheet: Document, arms: list[str]) -> list[str]:
    """`sheet` has the bearer's stats."""
    return [key for text in arms for key in known_weapons(table, text) or [_make(table, bearer, sheet, text)]]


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
