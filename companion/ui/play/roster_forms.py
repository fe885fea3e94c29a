"""The dialogs that add a fighter and equip it."""

from collections.abc import Callable
from typing import Any

from companion.engine.game import game_at
from companion.engine.likely_sides import likely_side
from companion.engine.names import listed_names
from companion.engine.recruiting import free_name
from companion.engine.syntax import quote
from companion.engine.table import Table
from companion.errors import InputError
from companion.model.event import Call
from companion.model.fighter import Fighter
from companion.ui.kit.dialog import Dialog
from companion.ui.kit.form import Field, Form
from companion.ui.kit.menu import Menu, MenuItem
from companion.ui.play.forms import NEW, Send, as_pairs, listed_items, profile_weapons
from companion.ui.play.line_field import ArmsFields, LineField

FIRST_SIDES = ("Red", "Blue", "Green", "Gold")


def add_menu(table: Table[Any], beside: Fighter | None, send: Send, show: Callable[[Dialog], object]) -> Dialog:
    def picked(keys: list[str]) -> None:
        show(_add_form(table, "" if keys[0] == NEW else keys[0], beside, send))

    items = [
        *listed_items(table, "profile"),
        MenuItem(NEW, "No profile", "Type its stat line, or take the default stats"),
    ]
    return Menu("Add a fighter", "From which profile?", items, picked)


def _add_form(table: Table[Any], profile: str, beside: Fighter | None, send: Send) -> Dialog:
    sides = table.state.sides()
    sides += [name for name in FIRST_SIDES if name not in sides][: max(1, 2 - len(sides))]
    side = game_at(table).side_for(table, profile, likely_side(table.state, profile, beside)) or sides[0]
    if side not in sides:
        sides.insert(0, side)
    name = listed_names(table.rules, "profile").get(profile, "Fighter")
    line = LineField(table, "stats")
    arms = ArmsFields(table)
    fields = [
        Field("name", "Name", free_name(table.state, name), "Keep it, or type. ↓ is its side."),
        Field("side", "Side", side, "←→ picks a side; typing a name makes a new one.", sides),
        Field("count", "How many", "1", "More than one are numbered.", least=1),
        line.field,
        *arms.fields,
    ]
    if "models" in table.game.counters:
        models = table.rules.profiles.get(profile, {}).get("models", 1)
        fields.append(Field("models", "Models", str(models), "How many models are in the unit."))

    def save(changes: dict[str, str]) -> None:
        values = line.spread(changes, with_name=True)
        count = values.pop("count", "1")
        words = {
            "name": values.pop("name", fields[0].value if count == "1" else name),
            "side": values.pop("side", side),
        }
        if count != "1":
            words["count"] = count
        if profile:
            words["profile"] = profile
        quoted = {key: quote(text) for key, text in words.items()} | arms.take_from(values)
        send(Call("add", quoted | {"values": as_pairs(values)}))

    def preview(values: dict[str, str]) -> str:
        return arms.preview(values) or line.preview(values) or ", ".join(profile_weapons(table, profile))

    return Form(f"Add · {name}", fields, save, preview=preview)


def equip_menu(table: Table[Any], fighter: Fighter, send: Send, show: Callable[[Dialog], object]) -> Dialog:
    def equip(entry: str) -> None:
        send(Call("equip", {"fighter": quote(fighter.name), "weapon": quote(entry)}))

    def picked(keys: list[str]) -> None:
        everyone = fighter.full_models
        if everyone <= 1:
            equip(keys[0])
            return

        def save(changes: dict[str, str]) -> None:
            carriers = changes.get("carriers", str(everyone))
            if not (carriers.isdecimal() and len(carriers) < 5 and 1 <= int(carriers) <= everyone):
                raise InputError(f"Give a number of models from 1 to {everyone}.")
            equip(keys[0] if int(carriers) == everyone else f"{keys[0]}*{carriers}")

        field = Field("carriers", "Carried by", str(everyone), f"How many of its {everyone} models carry it?")
        show(Form(f"Equip · {listed_names(table.rules, 'weapon')[keys[0]]}", [field], save))

    return Menu(f"Equip · {fighter.name}", "Which weapon?", listed_items(table, "weapon"), picked)
