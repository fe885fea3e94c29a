"""What the warband screen draws: the figures, the members, and the card of a warrior or a deal."""

from collections.abc import Callable
from functools import partial
from typing import Any

from rich.cells import cell_len

from companion.engine.table import Table
from companion.model.fighter import Fighter
from companion.rulebook.effect_words import meaning_of
from companion.text import count_of, listing
from companion.ui.kit.ink import side_ink
from companion.ui.kit.line import Line, at_most, clip, clip_name, fit, flow, paragraph, window
from companion.ui.kit.pane import View
from companion.ui.play.warband.deals import Deal
from companion.warbands import gear, list_limits, members, overview, standings
from companion.warbands.purse import gold_of, in_gold

# The last two rows of the members' list. No fighter has either for its id.
STASH_ROW, HIRE_ROW = "\0stash", "\0hire"
WIDE = 70
MOST_PROBLEM_ROWS = 3


def draw_figures(table: Table[Any], side: str, choose: Callable[[str], object], width: int) -> View:
    if not side:
        return View([Line(f" {table.state.name}", "bold").add(f"  {table.rules.name}", "dim").on("band")])
    every, record = members.warbands(table), standings.record(table, side)
    about = members.list_name(table, members.record_of(table, side).warband_list)
    if record.played:
        about += f" · {record}"
    tabs = _tabs(table, every, side, choose, max(30, width - cell_len(about) - 2)).on("band")
    tabs.pad_to(width - cell_len(about) - 1).add(about, "dim")

    figures = Line(f" {in_gold(table, gold_of(table, side))}", "warn bold").on("band")
    for noun, count, most in overview.headcounts(table, side):
        too_many = most is not None and count > most
        figures.add(f"   {noun} ", "dim").add(f"{count}/{most}", "bad bold" if too_many else "bold")
    figures.add("   rating ", "dim").add(str(members.rating(table, side)), "bold").add("   ")
    if problems := list_limits.problems(table, side):
        figures.add(f"! {count_of(len(problems), 'fault')}", "bad bold")
    else:
        figures.add("✓ legal", "good")
    for item, amount in table.purse(side).items():
        if amount and item != table.rules.warband.currency:
            figures.add(f"   {item} ", "dim").add(str(amount), "bold")
    return View([tabs, figures])


def _tabs(table: Table[Any], every: list[str], side: str, choose: Callable[[str], object], width: int) -> Line:
    """This warband, and as many of its neighbours as fit."""
    longest = 24 if sum(cell_len(name) + 2 for name in every) <= width else 12
    for count in range(min(len(every), width // 3), 0, -1):
        tabs = Line()
        for place in window(len(every), every.index(side), count):
            name = every[place]
            if name == side:
                tabs.add(f"▶{clip(name, 24)} ", f"on-{side_ink(table.state.sides(), name)}")
            else:
                tabs.add(f" {clip(name, longest)} ", "dim", partial(choose, name))
        if tabs.width <= width:
            return tabs
    return Line(f"▶{clip(side, 24)} ", "bold")


def draw_members(
    table: Table[Any], side: str, selected: str, click: Callable[[str], object], more_keys: str, width: int, height: int
) -> View:
    """Where there is room, each has its stat line, and its gear below."""
    groups = overview.ranked_groups(table, side)
    stat_lines = [overview.stat_line(table, group[0]) | {"XP": str(members.XP.get(group[0]))} for group in groups]
    columns = {
        name: max(len(name), *(len(each[name]) for each in stat_lines)) + 2 for name in next(iter(stat_lines), {})
    }
    longest = max(map(cell_len, ["Captives", *(_row_name(group, width) for group in groups)]))
    wide = width >= WIDE and sum(columns.values()) <= width - 24
    names = width - 2 - sum(columns.values()) if wide else min(16, width // 2, longest + 2)
    roomy = 2 * len(groups) + 2 <= height
    blocks: dict[str, list[Line]] = {}
    for group, stats in zip(groups, stat_lines, strict=True):
        first = group[0]
        carries = gear.items_listed(table, gear.carried(table, first)) or "no gear"
        absences = dict.fromkeys(filter(None, (overview.absence(table.state, each) for each in group)))
        away = f"{', '.join(absences)} " if absences else ""
        line = Line(_row_name(group, names - 1), "bold" if members.is_hero(first) else "")
        if wide:
            line.add(clip(f"  {overview.kind_in_words(table, first)}", names - line.width), "dim").pad_to(names)
            line.add("".join(fit(stats[name], size, right=True) for name, size in columns.items()))
            blocks[first.id] = [line, Line("  ").add(away, "bad").add(carries, "dim")]
        else:
            line.pad_to(names).add(away, "bad").add(carries, "dim")
            blocks[first.id] = at_most(line.wrapped(width - 3, names), 2) if roomy else [line]
    stash = gear.items_listed(table, members.record_of(table, side).stash) or "empty"
    blocks[STASH_ROW] = [Line(fit("Stash", 7 if wide else names)).add(stash, "dim")]
    if captives := table.state.by_ids(members.record_of(table, side).captives):
        held = Line(fit("Captives", 10 if wide else names), "warn").add(listing(each.name for each in captives), "dim")
        blocks[STASH_ROW].append(held)
    blocks[HIRE_ROW] = [Line("+ Hire a warrior", "good")]

    rows, cursor = [], 0
    for key, block in blocks.items():
        for line in block:
            row = Line("▶" if key == selected and line is block[0] else " ", "key", partial(click, key)).extend(line)
            rows.append(row.on("cursor" if key == selected else ""))
        if key == selected:
            cursor = len(rows) - 1
    titles = "".join(fit(name, size, right=True) for name, size in columns.items())
    heading = [Line(" " * (1 + names) + titles, "dim")] if wide and groups else []
    faults = problem_lines(table, side, width)
    faults = faults[: max(MOST_PROBLEM_ROWS, height - len(heading) - len(rows))]
    shown = window(len(rows), cursor, height - len(heading) - len(faults))
    lines = [*heading, *rows[shown.start : shown.stop]]
    lines += [Line() for _ in range(height - len(lines) - len(faults))]
    return View([*lines, *faults], "Warband", "↓ more" if shown.stop < len(rows) else more_keys)


def _row_name(group: list[Fighter], width: int) -> str:
    if len(group) == 1:
        return clip_name(group[0].name, width)
    count = f" ×{len(group)}"
    return clip(members.GROUP.get(group[0]), width - len(count)) + count


def problem_lines(table: Table[Any], side: str, width: int) -> list[Line]:
    return [line for each in list_limits.problems(table, side) for line in paragraph(f"! {each}", width, "bad", 2)]


def _stats(table: Table[Any], fighter: Fighter, width: int, item: str = "") -> list[Line]:
    """With what this item would change."""
    before = overview.stat_line(table, fighter)
    after = overview.stat_line_with(table, fighter, item) if item else before
    cells = []
    for name, value in before.items():
        cell = Line(f"{name} ", "dim")
        cells.append(
            cell.add(value, "bold") if value == after[name] else cell.add(f"{value} → {after[name]}", "on-warn")
        )
    if experience := members.XP.get(fighter):
        cells.append(Line("XP ", "dim").add(str(experience), "bold"))
    return flow(cells, width)


def _labelled(label: str, text: str, width: int) -> list[Line]:
    return Line(f"{label} ", "dim").add(text).wrapped(width, 2) if text else []


def card_title(table: Table[Any], name: str, fighter: Fighter) -> str:
    return " · ".join(filter(None, [name, overview.kind_in_words(table, fighter)]))


def warrior_card(table: Table[Any], fighter: Fighter, width: int) -> list[Line]:
    """What each trait and item does comes last, for a screen that has the room."""
    lines = _stats(table, fighter, width)
    lines += _labelled("Gear", gear.items_listed(table, gear.carried(table, fighter)), width)
    lines += _labelled("Traits", ", ".join(overview.trait_names(table, fighter)), width)
    for source in table.rules.sources(fighter):
        rule = table.rules.glossary.traits.get(source.key)
        if (words := meaning_of(table.rules, source)) and not (rule and rule.everyone):
            lines += paragraph(f"{source.name}: {words}", width, "dim", 2)
    return lines


def stash_card(table: Table[Any], side: str, width: int) -> list[Line]:
    record = members.record_of(table, side)
    lines = _labelled("Holds", gear.items_listed(table, record.stash), width)
    lines += _labelled("Found, and yet to buy:", gear.items_listed(table, record.finds), width)
    captives = table.state.by_ids(record.captives)
    lines += _labelled("Captives", listing(f"{each.name} of {each.side}" for each in captives), width)
    return lines or paragraph(
        "Spare gear waits here: what is bought for it, passed to it or left behind.", width, "dim"
    )


def deal_card(table: Table[Any], deal: Deal, buyer: Fighter | None, just_taken: bool, width: int) -> View:
    """What stands against taking another would look like a failure, straight after taking one."""
    refusals = [] if just_taken else deal.refusals
    lines = [line for each in refusals for line in paragraph(f"✗ {each}", width, "bad", 2)]
    if offer := deal.recruit:
        title = f"{card_title(table, offer.name, offer.sample)} · {in_gold(table, offer.price)}"
        if offer.upkeep is not None:
            title += f", then {offer.upkeep} a battle"
        stats, *rest = warrior_card(table, offer.sample, width)
        return View([stats, *lines, *rest], title)
    assert deal.item
    if buyer:
        lines[:0] = _stats(table, buyer, width, "" if just_taken else deal.key)
    if weapon := table.rules.weapons.get(deal.key):
        lines += _weapon_lines(table, buyer, deal.key, width)
        for source in table.rules.glossary.of_weapon(weapon.traits):
            lines += _labelled(f"{source.name}:", meaning_of(table.rules, source), width)
    else:
        lines += _labelled(f"{deal.name}:", deal.item.text, width)
    return View(lines, deal.name)


def _weapon_lines(table: Table[Any], buyer: Fighter | None, key: str, width: int) -> list[Line]:
    facts = overview.weapon_figures(table, buyer, key) if buyer else {}
    cells = [Line(f"{name} ", "dim").add(text, "bold") for name, text in facts.items() if text]
    return flow([*cells, Line(gear.item_text(table, key))], width)
