"""Forms and menus that build a command, so that nothing needs to be typed as one."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from companion.commands.corrections import Slot, fighter_slots, table_slots
from companion.commands.edits import is_count, is_number
from companion.commands.roster import LIST_KEYS
from companion.commands.rule_changes import entry_in_words
from companion.engine.kinds import NOBODY
from companion.engine.names import listed_names
from companion.engine.syntax import quote
from companion.engine.table import Table
from companion.errors import InputError
from companion.model.event import Call
from companion.model.fighter import Fighter
from companion.rulebook.checking import profile_keys, setting_keys, stat_keys, weapon_keys
from companion.rulebook.document import effective, split_carried
from companion.rulebook.reading import Key
from companion.text import capitalised, keyword, shown_value
from companion.ui.kit.dialog import Dialog
from companion.ui.kit.form import Field, Form
from companion.ui.kit.menu import Menu, MenuItem
from companion.ui.play.line_field import LineField

Send = Callable[[Call], object]
NEW = "\0"


def as_pairs(changes: dict[str, str]) -> str:
    def word(key: str, text: str) -> str:
        if keyword(key) in LIST_KEYS:
            return ",".join(quote(part.strip()) for part in text.split(",") if part.strip()) or NOBODY
        return quote(text)

    return " ".join(f"{quote(key)}={word(key, text)}" for key, text in changes.items())


def _sender(send: Send, name: str, words: dict[str, str]) -> Callable[[dict[str, str]], object]:
    """Sends the changes as one command; no changes, no command."""
    return lambda changes: changes and send(Call(name, words | {"changes": as_pairs(changes)}))


def _field(key: Key, label: str, value: object) -> Field:
    takes = {"text": "type over it", "true or false": "yes or no"}.get(
        key.takes, "separate them with commas" if keyword(key.name) in LIST_KEYS else key.takes
    )
    meaning = capitalised(takes) + "."
    if key.meaning:
        meaning = f"{key.meaning}. {meaning}"
    return Field(key.name, label, shown_value(value), meaning, key.choices, least=key.least)


def _slot_fields(slots: Iterable[Slot]) -> list[Field]:
    fields = []
    for slot in slots:
        if slot.shown:
            fields.append(_field(slot.key, slot.label, slot.value))
            if is_count(slot.key, slot.value):
                fields[-1].meaning += " +2 adds, -2 subtracts."
            elif is_number(slot.value):
                fields[-1].meaning += " +=2 adds, -=2 subtracts."
    return fields


def _as_edit(slot: Slot, text: str) -> tuple[str, str]:
    """A field's key and value, as `KEY+=N` or `KEY-=N` where what was typed is a change to the number."""
    old = re.escape(shown_value(slot.value))
    found = re.fullmatch(rf"({old} ?)?([-+−–])(=?) ?([0-9.]+)", text)
    if found and is_number(slot.value) and (found[1] or found[3] or is_count(slot.key, slot.value)):
        return slot.key.name + found[2], found[4]
    return slot.key.name, text


def _corrector(slots: list[Slot], send: Send, name: str, words: dict[str, str]) -> Callable[[dict[str, str]], object]:
    by_key, save = {slot.key.name: slot for slot in slots}, _sender(send, name, words)
    return lambda changes: save(
        dict(_as_edit(by_key[key], text) if key in by_key else (key, text) for key, text in changes.items())
    )


def fighter_form(table: Table[Any], fighter: Fighter, send: Send, at: str = "damage") -> Dialog:
    slots = list(fighter_slots(table, fighter))
    fields = _slot_fields(slots)
    next(field for field in fields if field.key == "side").choices = table.state.sides()
    line, correct = LineField(table, "stats"), _corrector(slots, send, "set", {"fighter": quote(fighter.name)})
    stats = stat_keys(type(table.rules))
    fields.insert(max((at + 1 for at, field in enumerate(fields) if field.key in stats), default=0), line.field)
    return Form(f"Edit · {fighter.name}", fields, lambda changes: correct(line.spread(changes)), at, line.preview)


def table_form(table: Table[Any], send: Send) -> Dialog:
    slots = list(table_slots(table))
    fields = _slot_fields(slots)
    if not fields:
        raise InputError("There is no round, pool, purse or counter to correct until a battle starts.")
    return Form("Edit the table", fields, _corrector(slots, send, "adjust", {}))


def settings_form(table: Table[Any], send: Send) -> Dialog:
    keys = setting_keys(table.game.schema).values()
    fields = [_field(key, key.label, getattr(table.rules.settings, key.name)) for key in keys]
    return Form("Settings", fields, _sender(send, "setting", {}))


def profile_weapons(table: Table[Any], profile: str) -> list[str]:
    names = listed_names(table.rules, "weapon")
    carried = table.rules.profiles.get(profile, {}).get("weapons", [])
    return [names.get(split_carried(weapon)[0], weapon) for weapon in carried]


def _summary(table: Table[Any], what: str, key: str) -> str:
    rules = effective(table.state)
    entry = {name: value for name, value in rules[f"{what}s"][key].items() if name != "name"}
    if what == "profile":
        sheet = table.rules.declared_stats() | rules.get("defaults", {}) | entry
        keys = stat_keys(table.game.schema)
        stats = {name: value for name, value in sheet.items() if name in keys}
        words = [*entry.get("traits", []), *profile_weapons(table, key)]
        if entry.get("models", 1) > 1:
            words.insert(0, f"{entry['models']} models")
        # A no-break space keeps a stat with its value when the line wraps.
        return ", ".join(words + [f"{keys[name].label}\xa0{value}" for name, value in stats.items()])
    return entry_in_words(entry, weapon_keys(table.game.schema))


def listed_items(table: Table[Any], what: str) -> list[MenuItem]:
    return [MenuItem(key, name, _summary(table, what, key)) for key, name in listed_names(table.rules, what).items()]


def house_rule_menu(table: Table[Any], what: str, send: Send, show: Callable[[Dialog], object]) -> Dialog:
    """Makes or changes a weapon or a profile."""

    def edit(picked: list[str]) -> None:
        key, rules = picked[0], effective(table.state)
        keys = (weapon_keys if what == "weapon" else profile_keys)(type(table.rules))
        defaults = table.rules.declared_stats() | rules.get("defaults", {}) if what == "profile" else {}
        values = defaults | rules.get(f"{what}s", {}).get(key, {})
        name = listed_names(table.rules, what).get(key, "")
        ending = ", and keeps this one." if name else "."
        line = LineField(table, "weapon" if what == "weapon" else "stats")
        fields = [Field("name", "Name", name, f"A new name makes a new {what}{ending}"), line.field]
        # The game's own keys come first, since those are what a book prints.
        ordered = sorted(keys.values(), key=lambda each: each.name in ("traits", "counts_as"))
        fields += [_field(each, each.label, values.get(each.name)) for each in ordered if each.name != "name"]

        def save(changes: dict[str, str]) -> None:
            changes = line.spread(changes, with_name=True)
            new_name = changes.pop("name", "")
            if key == NEW and not new_name:
                raise InputError(f"Give the {what} a name.")
            words = {"id": quote(new_name or key)} | ({"like": quote(key)} if key != NEW else {})
            if new_name or changes:
                send(Call(what, words | {"values": as_pairs(changes)}))

        show(Form(f"House rule · {name or 'new ' + what}", fields, save, preview=line.preview))

    items = [MenuItem(NEW, f"A new {what}", "Start from nothing, or from a line in a book"), *listed_items(table, what)]
    return Menu(f"House rule: {what}", f"Change or copy which {what}?", items, edit)


def fighter_items(fighters: list[Fighter]) -> list[MenuItem]:
    return [MenuItem(f.id, f.name, aside=f"{f.side}, out" if f.out else f.side) for f in fighters]
