"""Finds a unit's models among its selections, whose `type` is unreliable, and what each of them holds."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from companion.engine import list_names as names
from companion.engine.army_list import Guess, Selection, StatLine
from companion.games.custom.importing.profiles import Profiles


@dataclass
class Group:
    """Models that the list counts together."""

    name: str
    number: int
    line: StatLine
    held: list[Selection]  # their own selection and their wargear
    leads: bool = False  # its selection is the unit's own, so the abilities there are everyone's


@dataclass
class Unit:
    name: str
    groups: list[Group] = field(default_factory=list)
    shared: list[Selection] = field(default_factory=list)  # the selections that belong to no one group
    guesses: list[Guess] = field(default_factory=list)


class UnitReader:
    def __init__(self, profiles: Profiles, root: Selection) -> None:
        self._profiles, self._root = profiles, root
        self._printed = [line for each in root.walk() for line in self._lines(each)]
        self._printed_names = {names.words(line.name) for line in self._printed}
        self.unit = Unit(names.short(root.custom_name or root.name))
        if self._printed or any(each.kind in ("model", "unit") for each in root.walk()):
            self._read(root, [])

    def _lines(self, selection: Selection) -> list[StatLine]:
        lines = {line.name: line for line in selection.lines if self._profiles.is_model(line)}
        return list(lines.values())

    def _may_be_models(self, selection: Selection) -> bool:
        if self._lines(selection):
            return True
        name = names.words(names.head(names.without_count(selection.name)))
        if any(self._profiles.is_weapon(line) and names.words(line.name) == name for line in selection.lines):
            return False
        return selection.kind == "model" or name in self._printed_names

    def _split(self, selection: Selection) -> tuple[list[Selection], list[Selection]]:
        """Itself and its wargear; and the nearest selections under it that may be models."""
        held, below = [selection], []
        for child in selection.children:
            if child.number and self._may_be_models(child):
                below.append(child)
            elif child.number:
                more, further = self._split(child)
                held, below = held + more, below + further
        return held, below

    def _read(self, selection: Selection, above: list[StatLine]) -> None:
        held, below = self._split(selection)
        own = self._lines(selection)
        if selection.kind == "model":
            # An upgrade may hold the model's profile, or only share its name.
            for part in [each for each in below if each.kind != "model" and self._is_part_of(selection, each)]:
                more, further = self._split(part)
                held, below = held + more, [each for each in below if each is not part] + further
                own = self._lines(part) or own
        start = len(self.unit.groups)
        for child in below:
            self._read(child, own or above)
        taken = {group.line.name for group in self.unit.groups[start:]}
        spare = [line for line in own if line.name not in taken]
        armed = any(self._profiles.is_weapon(line) for each in held for line in each.lines)
        if selection.kind == "model" and (not below or spare or (armed and not own)):
            lines = [self._line_for(selection, spare or own or above)]
        elif not below:
            lines = [line for line in own if not any(names.is_variant(line.name, other.name) for other in own)]
            lines = lines or [self._line_for(selection, above)]
            if len(lines) > 1:
                self._guess(f"has {len(lines)} profiles and no count of its models: each is taken once.", "models")
        else:
            lines = spare if armed else []
            for line in spare:
                fate = "is taken as one model" if armed else "is left out"
                self._guess(f"has a profile for {line.name}, which no model in the list uses: it {fate}.", "models")
        groups = list(self._groups(selection, lines, held))
        self.unit.groups[start:start] = groups
        if len(groups) != 1:
            self.unit.shared += held
        elif selection is self._root and below:
            groups[0].leads = True

    def _is_part_of(self, model: Selection, upgrade: Selection) -> bool:
        lines, own = self._lines(upgrade), self._lines(model)
        if upgrade.number != model.number:
            return False
        if not own:
            return True
        return all(line.name == own[0].name or names.is_variant(line.name, own[0].name) for line in lines)

    def _groups(self, selection: Selection, lines: list[StatLine], held: list[Selection]) -> Iterator[Group]:
        if len(lines) == 1:
            is_squad = selection is self._root and selection.kind != "model"
            name = lines[0].name if is_squad else selection.custom_name or selection.name
            yield Group(names.short(name), selection.number, lines[0], held)
        else:
            yield from (Group(names.short(line.name), selection.number, line, []) for line in lines)

    def _line_for(self, selection: Selection, near: list[StatLine]) -> StatLine:
        """The profile whose name is likest."""
        lines, name = near or self._printed, names.words(names.head(selection.name))
        if not lines:
            self._guess(f"has no profile for {selection.name} in the list, so its stats are the ruleset's defaults.")
            return StatLine(selection.name, "")
        line = max(lines, key=lambda each: (len(name & names.words(each.name)), -len(names.words(each.name))))
        is_open = not near or any(each.values != line.values for each in lines)
        if is_open and not name & names.words(line.name):
            self._guess(f"has no profile for {selection.name}, which takes that of {line.name}.")
        return line

    def _guess(self, text: str, key: str = "") -> None:
        self.unit.guesses.append(Guess(text, key))
