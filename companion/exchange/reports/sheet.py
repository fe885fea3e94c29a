"""What a warband's sheet says, whatever its format."""

from dataclasses import dataclass, replace
from typing import Any

from companion.engine.table import Table
from companion.errors import InputError
from companion.model.fighter import Fighter
from companion.rulebook.effect_words import meaning_of
from companion.text import count_of, listing, title
from companion.verbs import side_does
from companion.warbands import gear, list_limits, members, overview, standings, upkeep
from companion.warbands.hooks import hooks_at


@dataclass
class Warrior:
    """One warrior, or a group whose members are alike."""

    name: str
    kind: str
    is_hero: bool
    stats: dict[str, str]
    gear: str
    traits: str
    absence: str


@dataclass
class Sheet:
    name: str
    about: list[str]  # the list, the campaign and the game
    figures: list[tuple[str, str]]
    warriors: list[Warrior]
    notes: list[tuple[str, str]]  # the stash, captives, the dead and what is wrong
    weapons: list[tuple[str, str]]
    rules: list[tuple[str, str]]
    credit: str

    @property
    def stat_titles(self) -> list[str]:
        return list(self.warriors[0].stats)


def sheet_of(table: Table[Any], side: str) -> Sheet:
    living = members.living(table, side)
    if not living:
        raise InputError(f"{side_does(side, 'has')} no warriors to put on a sheet: hire or add some first.")
    about = [table.state.name, table.rules.name]
    if members.list_of(table, side):
        about.insert(0, members.list_name(table, members.record_of(table, side).warband_list))
    warriors = [each for group in overview.ranked_groups(table, side) for each in _rows(table, group)]
    return Sheet(
        side,
        about,
        _figures(table, side),
        warriors,
        _notes(table, side),
        _weapons(table, living),
        _rules(table, living),
        table.rules.credit,
    )


def _figures(table: Table[Any], side: str) -> list[tuple[str, str]]:
    figures = [(title(item), str(amount)) for item, amount in table.purse(side).items()]
    for noun, count, most in overview.headcounts(table, side):
        figures.append((title(noun), str(count) if most is None else f"{count} of {most}"))
    if rating := members.rating(table, side):
        figures.append(("Rating", str(rating)))
    record = standings.record(table, side)
    return [*figures, ("Won, drawn, lost", f"{record.won}, {record.drawn}, {record.lost}")]


def _rows(table: Table[Any], group: list[Fighter]) -> list[Warrior]:
    """Members of a group who differ, through a forced deal or a correction, each get a row."""
    rows = [_warrior(table, each) for each in group]
    if len(rows) > 1 and all(replace(row, name="") == replace(rows[0], name="") for row in rows):
        return [replace(rows[0], name=f"{members.GROUP.get(group[0])} ×{len(group)}")]
    return rows


def _warrior(table: Table[Any], fighter: Fighter) -> Warrior:
    kind, stats = overview.kind_in_words(table, fighter), overview.stat_line(table, fighter)
    if members.is_hired_sword(fighter):
        kind += f", upkeep {upkeep.upkeep_of(table, fighter)}"
    if fighter.full_models > 1:
        kind = ", ".join(filter(None, [kind, count_of(fighter.full_models, "model")]))
    if table.rules.lists:
        stats["XP"] = str(members.XP.get(fighter))
    return Warrior(
        fighter.name,
        kind,
        members.is_hero(fighter),
        stats,
        gear.items_listed(table, gear.carried(table, fighter)),
        ", ".join(overview.trait_names(table, fighter)),
        overview.absence(table.state, fighter),
    )


def _notes(table: Table[Any], side: str) -> list[tuple[str, str]]:
    record = members.record_of(table, side)
    notes = {
        "Stash": gear.items_listed(table, record.stash),
        "Captives": ", ".join(f"{each.name} of {each.side}" for each in table.state.by_ids(record.captives)),
        "The dead": listing(each.name for each in table.state.of_side(side) if each.dead),
        "Against the list": " ".join(list_limits.problems(table, side)),
    }
    return [(label, text) for label, text in notes.items() if text]


def _weapons(table: Table[Any], living: list[Fighter]) -> list[tuple[str, str]]:
    """A weapon whose figures depend on who bears it is listed once for each set of them."""
    bearers: dict[tuple[str, str], list[str]] = {}
    for fighter in living:
        for key in dict.fromkeys(weapon.kind for weapon in fighter.weapons):
            figures = [f"{name} {text}" for name, text in overview.weapon_figures(table, fighter, key).items() if text]
            line = ", ".join(filter(None, [*figures, gear.item_text(table, key)]))
            bearers.setdefault((gear.item_name(table, key), line), []).append(fighter.name)
    names = [name for name, _ in bearers]
    return sorted(
        (name if names.count(name) == 1 else f"{name} ({listing(who, most=3)})", line)
        for (name, line), who in bearers.items()
    )


def _rules(table: Table[Any], living: list[Fighter]) -> list[tuple[str, str]]:
    rules = table.rules
    reminders: dict[str, str] = {}
    for fighter in living:
        reminders |= hooks_at(table).sheet_reminders(table, fighter)
        on_weapons = [trait for weapon in fighter.weapons for trait in rules.weapon(weapon).traits]
        for source in (*rules.sources(fighter), *rules.glossary.of_weapon(on_weapons)):
            rule = rules.glossary.traits.get(source.key)
            if (words := meaning_of(rules, source)) and not (rule and rule.everyone):
                reminders[source.name] = words
    return sorted(reminders.items())
