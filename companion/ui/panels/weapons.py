"""The Weapons panel, for the selected fighter."""

from collections.abc import Callable
from functools import partial
from typing import Any

from rich.cells import cell_len

from companion.engine.game import game_at
from companion.engine.table import Table
from companion.model.fighter import Fighter, WeaponState
from companion.text import count_of
from companion.ui.kit.line import Line, at_most, clip_name, fit, flow, paragraph, pips, window
from companion.ui.kit.pane import View
from companion.ui.panels.card import card, stat_lines

WIDE = 70
STATE_INKS = {"ready": "good", "cooling": "warn bold"}


def listed_weapons(table: Table[Any], fighter: Fighter) -> list[WeaponState]:
    """In the order of their digits. What everyone is issued with comes last."""
    return sorted(fighter.weapons, key=lambda weapon: weapon.kind in table.rules.warband.issued)


def weapon_state(table: Table[Any], fighter: Fighter, weapon: WeaponState) -> Line:
    state = table.game.weapon_state(table, fighter, weapon)
    line = Line(state, STATE_INKS.get(state, "bad bold"))
    wait = table.game.weapon_wait(table, fighter, weapon)
    if wait and wait.left:
        line.add(f" {pips(wait.left, wait.full)}".rstrip(), "warn").add(f" {count_of(wait.left, wait.noun)}")
    return line


def weapon_badge(table: Table[Any], fighter: Fighter, weapon: WeaponState) -> str:
    """The game's badge, unless the weapon's name already says it."""
    badge = table.game.weapon_badge(table, fighter, weapon)
    return "" if badge in table.rules.weapon_name(weapon).lower() else badge


def draw_weapons(
    table: Table[Any],
    fighter: Fighter | None,
    cursor: int | None,
    click: Callable[[int], object],
    width: int,
    height: int,
) -> View:
    """On a narrow screen the fighter's card follows its weapons, and a cursor past the last of them shows it."""
    if fighter is None:
        return View([Line(), *paragraph("The selected fighter's weapons show here.", width, "dim")], "Weapons")
    if cursor == len(fighter.weapons):
        return View(at_most(card(table, fighter, width), height), "Card", "↑↓ weapons")
    heading, *blocks = _as_table(table, fighter, width) if width >= WIDE else _as_list(table, fighter, width)
    for place, block in enumerate(blocks):
        for line in block:
            line.click, line.background = partial(click, place), "cursor" if place == cursor else ""
    lines = [line for block in blocks for line in block] or [Line("No weapons. Equip is in the menu.", "dim")]
    room = height - len(heading)
    first = sum(map(len, blocks[: cursor or 0]))
    body = [*heading, *(lines[at] for at in window(len(lines), first + 1, room))]
    stats = stat_lines(table, fighter, width) if width < WIDE else []
    if stats and len(body) + len(stats) < height:
        body.append(Line())
    notes = []
    if "ammo" in table.game.counters and "ammo" not in table.game.needless(table, fighter):
        notes.append(f"Ammo {pips(fighter.ammo, fighter.ammo)} {fighter.ammo}".replace("  ", " "))
    if len(lines) + len(stats) > room:
        notes.append(("Tab ↑ card" if stats else "Tab ↓ more") if cursor is None else "↓ more")
    return View([*body, *stats], f"Weapons · {clip_name(fighter.name, width - 14)}", "  ".join(notes))


def _start(table: Table[Any], weapon: WeaponState, place: int, names: int) -> Line:
    return Line(f"{place + 1} " if place < 9 else "  ", "key").add(
        fit(table.rules.weapon_name(weapon), names) + " ", "bold"
    )


def _notes(table: Table[Any], fighter: Fighter, weapon: WeaponState) -> list[str]:
    return [note for note in table.game.weapon_notes(table, fighter, weapon) if note]


def _names_width(table: Table[Any], fighter: Fighter, most: int) -> int:
    return min(most, max((cell_len(table.rules.weapon_name(weapon)) for weapon in fighter.weapons), default=0))


def _as_list(table: Table[Any], fighter: Fighter, width: int) -> list[list[Line]]:
    """A weapon takes one line if all of it fits, and otherwise its figures and notes go below its name."""
    blocks: list[list[Line]] = [[]]
    names = _names_width(table, fighter, width // 2)
    for place, weapon in enumerate(listed_weapons(table, fighter)):
        name = cell_len(table.rules.weapon_name(weapon))
        head = _start(table, weapon, place, max(names, name))
        # A weapon for close combat is nearly always ready.
        says_state = weapon.state != "ready" or table.rules.weapon(weapon).ranged
        standing = [weapon_state(table, fighter, weapon)] if says_state else []
        if badge := weapon_badge(table, fighter, weapon):
            standing.append(Line(badge, "dim"))
        cells = ((column.title, str(column.cell(table, fighter, weapon))) for column in game_at(table).weapon_columns)
        facts = flow((Line(f"{title} ", "dim").add(text) for title, text in cells if text), width - 2, gap=1)
        facts += [Line(note, "dim") for note in _notes(table, fighter, weapon)]
        if len(whole := flow([*standing, *facts], width - head.width)) == 1:
            blocks.append([head.extend(whole[0])])
            continue
        while standing and head.width + standing[0].width <= width:
            head.extend(standing.pop(0)).pad_to(min(width, head.width + 2))
        blocks.append([head, *flow([*standing, *facts], width, indent=2)])
    return blocks


def _as_table(table: Table[Any], fighter: Fighter, width: int) -> list[list[Line]]:
    names = _names_width(table, fighter, width * 2 // 5)
    weapons, columns = listed_weapons(table, fighter), []
    for column in game_at(table).weapon_columns:
        cells = [str(column.cell(table, fighter, weapon)) for weapon in weapons]
        if any(cells):
            columns.append((column.title, cells, max(map(cell_len, (column.title, *cells)))))
    heading = Line(" " * (3 + names) + "".join(fit(title, size) + "  " for title, _, size in columns) + "State", "dim")
    blocks = [[heading] if weapons else []]
    for place, weapon in enumerate(weapons):
        row = _start(table, weapon, place, names).add(
            "".join(fit(cells[place], size) + "  " for _, cells, size in columns)
        )
        extras = [weapon_badge(table, fighter, weapon), *_notes(table, fighter, weapon)]
        items = [row, weapon_state(table, fighter, weapon)] + [Line(f" {extra}", "dim") for extra in extras if extra]
        first = items.pop(0)
        while items and first.width + items[0].width <= width:
            first.extend(items.pop(0)).add(" " if first.width < width else "")
        blocks.append([first, *flow(items, width, indent=2)])
    return blocks
