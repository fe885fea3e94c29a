"""Help: what has the focus and its keys, every command, and this game's rules in brief."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from companion import paths
from companion.engine.attack import options_of
from companion.engine.reference import reference
from companion.engine.table import Table
from companion.model.fighter import Fighter
from companion.rulebook.effect_words import effects_in_words, ending_in_words, meaning_of
from companion.rulebook.effects import Source
from companion.ui.kit.dialog import key_name
from companion.ui.kit.line import Line, fit, paragraph
from companion.ui.play.controls import PlayControls
from companion.ui.play.explanations import DICE, ODDS, about_dialog, about_panel
from companion.ui.play.keymap import Action, Keymap
from companion.ui.play.shot_panel import ShotPanel
from companion.ui.screens.reader import HEADING, ReaderScreen

Rows = Iterable[tuple[str, str]]
PANEL_KEYS = {
    "roster": [
        ("↑↓", "Select a fighter; so does / and its letter"),
        ("Enter", "A menu of everything that can be done"),
        ("1-9", "Attack with that weapon"),
    ],
    "weapons": [
        ("↑↓", "Select a weapon, for shoot, reload and edit. The fighter's card follows the last"),
        ("Enter", "Attack with it"),
    ],
    "log": [("↑↓", "Scroll"), ("End", "Go to the newest line")],
}
EVERYWHERE = [
    ("Tab", "Move the focus: Roster, Weapons, Dice log"),
    ("PgUp PgDn", "Scroll the Dice log"),
    ("Ctrl+P", "Search every command, or change the theme"),
    ("Mouse", "Click a fighter, a weapon, an option or a key in the footer"),
]
SHOT_KEYS = [
    ("0-9", "Type the distance"),
    ("A-Z", "Pick the target that has this capital in the roster; ↑↓ also does"),
    ("w", "Next weapon"),
    ("m ←→", "Next mode or Rate of Fire"),
    ("=", "Take only the outcome of dice that were rolled on the table"),
    ("!", "Go ahead against the rules"),
]


def help_screen(screen: PlayControls) -> ReaderScreen:
    table = screen.referee.view()
    pages = {
        "Keys": partial(_keys, screen),
        "Rules": partial(_rules, table),
        "Commands": partial(_commands, screen.keymap),
        "Traits and conditions": partial(_glossary, table, screen.fighter),
    }
    return ReaderScreen(f"Help · {table.rules.name}", pages)


def _section(heading: str, rows: Rows, width: int, about: str = "") -> Iterator[Line]:
    yield Line(heading, HEADING)
    yield from paragraph(about, width)
    for key, text in rows:
        yield from Line(fit(key, 10), "key").add(text).wrapped(width, 10)
    yield Line()


def _families(keymap: Keymap) -> dict[str, list[Action]]:
    families: dict[str, list[Action]] = {}
    for action in keymap.actions.values():
        families.setdefault(action.family, []).append(action)
    return families


def _keys(screen: PlayControls, width: int) -> list[Line]:
    lines: list[Line] = []
    if dialog := screen.dialog:
        rows = [(key_name(hint.key), hint.text) for hint in dialog.all_hints()]
        if isinstance(dialog, ShotPanel):
            options = options_of(dialog.declared.attack.options)
            explained = {key for key, _ in SHOT_KEYS}
            rows = [
                *SHOT_KEYS,
                *((option.key, f"{option.name}: {option.help}") for option in options if option.key),
                *((key, text) for key, text in rows if key not in explained),
            ]
        lines += _section(dialog.title, rows, width, about_dialog(dialog))
    else:
        heading = {"roster": "Roster", "weapons": "Weapons", "log": "Dice log"}[screen.focus_on]
        about = about_panel(screen.referee.view(), screen.focus_on)
        lines += _section(heading, PANEL_KEYS[screen.focus_on] + EVERYWHERE, width, about)
    for family, actions in _families(screen.keymap).items():
        if keys := [(key_name(each.key), f"{each.name}: {each.help}") for each in actions if each.key]:
            lines += _section(f"{family}, once this is closed" if dialog else family, keys, width)
    settings = f"Keys and the theme can be set in {paths.settings_file()}"
    return [*lines, *_section("Odds and dice", [], width, f"{ODDS}\n{DICE}"), *paragraph(settings, width, "dim")]


def _commands(keymap: Keymap, width: int) -> list[Line]:
    text = 'Type these after ":". Every command also takes dice=4,4,9 and force. Quote a name that has a space.'
    lines = [*paragraph(text, width), Line()]
    for family, actions in _families(keymap).items():
        if typed := [action for action in actions if action.usage]:
            lines.append(Line(family, HEADING))
            for action in typed:
                lines += Line(action.name, "key").add(action.usage.removeprefix(action.name)).wrapped(width, 4)
                lines += paragraph(f"    {action.help}", width, "dim", 4)
            lines.append(Line())
    return lines


def _rules(table: Table[Any], width: int) -> list[Line]:
    lines = [*paragraph(table.rules.credit, width, "dim"), Line()]
    for topic in reference(table):
        lines += [Line(topic.title, HEADING), *paragraph(topic.rule, width)]
        if topic.house:
            lines += Line("Our default: ", "key").add(" ".join(topic.house.split())).wrapped(width)
        lines.append(Line())
    return lines


def _glossary(table: Table[Any], fighter: Fighter | None, width: int) -> list[Line]:
    rules, glossary = table.rules, table.rules.glossary
    parts = {
        "Conditions": [glossary.condition(key) for key in glossary.conditions],
        "Traits": [glossary.trait(key) for key in sorted(glossary.traits)],
    }
    if fighter:
        carried = glossary.of_weapon(trait for each in fighter.weapons for trait in rules.weapon(each).traits)
        parts = {f"{fighter.name}, with its weapons": [*rules.sources(fighter), *carried]} | parts
    text = "A reminder changes no die: apply it yourselves, or give it an effect with Trait or Condition in the menu."
    lines = [*paragraph(text, width), Line()]
    for heading, sources in parts.items():
        if sources:
            lines += [Line(heading, HEADING), *(line for s in sources for line in _entry(table, s, width)), Line()]
    return lines


def _entry(table: Table[Any], source: Source, width: int) -> list[Line]:
    glossary, words = table.rules.glossary, meaning_of(table.rules, source)
    line = Line(glossary.label(source), "key").add(f"  {words}")
    condition = glossary.conditions.get(source.key) if source.place.startswith("conditions.") else None
    if condition and condition.ends != "battle":
        line.add(f"  Lasts {ending_in_words(condition.ends)}.")
    # A text that was written before a house rule changed the effects may no longer be true.
    changed = source.key in table.state.house.get(source.place.partition(".")[0], {})
    if changed and (exact := effects_in_words(table.rules, source.effects)) not in words:
        line.add(f"  [{exact}]", "dim")
    return line.wrapped(width, 4)
