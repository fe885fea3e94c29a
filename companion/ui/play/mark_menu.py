"""The dialogs that give a condition, and that harm, heal or mark several fighters at once."""

from collections.abc import Callable
from typing import Any

from companion.engine.syntax import quote
from companion.engine.table import Table
from companion.errors import InputError
from companion.model.event import Call
from companion.model.fighter import Fighter
from companion.rulebook.effect_words import ending_in_words, meaning_of
from companion.text import keyword, listing
from companion.ui.kit.dialog import Dialog, TextPrompt
from companion.ui.kit.form import Field, Form
from companion.ui.kit.menu import Menu, MenuItem
from companion.ui.play.forms import NEW, Send, fighter_items
from companion.ui.play.rule_forms import ENDINGS, RuleDialogs, rule_items

OTHER = "\0other"
FOR_SEVERAL = {"damage": "Damage", "heal": "Heal", "mark": "Give a condition", "unmark": "Remove a condition"}


def mark_menu(table: Table[Any], fighters: list[Fighter], send: Send, show: Callable[[Dialog], object]) -> Dialog:
    heading = f"Mark · {listing((fighter.name for fighter in fighters), most=2)}"

    def details(condition: str) -> None:
        show(_details_form(table, fighters, keyword(condition), send))

    def picked(keys: list[str]) -> None:
        if keys[0] == OTHER:
            show(TextPrompt(heading, "Which condition?", details))
        elif keys[0] == NEW:
            show(RuleDialogs(table, "condition", fighters[0], send, show).effect_menu(""))
        else:
            details(keys[0])

    items = [
        *rule_items(table.rules, "condition"),
        MenuItem(OTHER, "Something else…", "Any word. It changes no die.", "reminder"),
        MenuItem(NEW, "A new one with an effect…", "A house rule that changes the dice or a stat."),
    ]
    return Menu(heading, "Which condition?", items, picked)


def _details_form(table: Table[Any], fighters: list[Fighter], condition: str, send: Send) -> Dialog:
    glossary = table.rules.glossary
    source, rule = glossary.condition(condition), glossary.conditions.get(condition)
    fields = []
    if glossary.reads_level(source):
        had = fighters[0].condition(condition)
        fields.append(Field("level", "Level", str(had.level if had else 1), meaning_of(table.rules, source), least=1))
    usual = ending_in_words(rule.ends if rule else "battle")
    fields.append(Field("lasts", "Lasts", usual, "←→ picks another ending, or type a number of rounds.", list(ENDINGS)))

    def save(changes: dict[str, str]) -> None:
        words = {"fighter": ",".join(quote(each.name) for each in fighters), "condition": quote(condition)}
        if len(fields) > 1:
            words["level"] = quote(changes.get("level", fields[0].value))
        if lasts := changes.get("lasts"):
            if lasts in ENDINGS:
                words["ends"] = quote(ENDINGS[lasts])
            elif lasts[0].isdecimal():
                words["rounds"] = quote(lasts.removesuffix("s").removesuffix("round").strip())
            else:
                raise InputError("Pick an ending with ←→, or type a number of rounds.")
        send(Call("mark", words))

    return Form(glossary.label(source), fields, save)


def several_menu(table: Table[Any], send: Send, show: Callable[[Dialog], object]) -> Dialog:
    """Ticks some fighters, then sends one of the commands that take several names."""
    fielded = [fighter for fighter in table.state.fighters.values() if fighter.fielded]
    if not fielded:
        raise InputError("Nobody is on the field: add fighters, or bring some off the bench.")

    def choose_command(ids: list[str]) -> None:
        fighters = table.state.by_ids(ids)
        names = [fighter.name for fighter in fighters]

        def picked(keys: list[str]) -> None:
            if keys[0] == "mark":
                show(mark_menu(table, fighters, send, show))
            else:
                send(Call(keys[0], {"fighter": ",".join(map(quote, names))}))

        commands = [MenuItem(name, label) for name, label in FOR_SEVERAL.items()]
        if names:
            show(Menu("Several at once", listing(names, most=4), commands, picked))

    return Menu("Several at once", "Who?", fighter_items(fielded), choose_command, many=True)
