"""An attack while it is being declared: the words so far, and what they would come to."""

from collections.abc import Callable
from copy import copy
from typing import Any

from companion.commands.attacks import (
    AnyAttack,
    Forecast,
    forecast,
    last_distance,
    order_words,
    read_order,
    verb,
)
from companion.engine.attack import Mode, Option, options_of
from companion.engine.command import Command
from companion.engine.due import Due
from companion.engine.kinds import NOBODY
from companion.engine.syntax import split_list, unquote
from companion.engine.table import Table
from companion.errors import InputError
from companion.model.fighter import Fighter, WeaponState

POSITIONAL = ("fighter", "target", "weapon", "dist")
MOST_TARGETS_TRIED = 8
WordsKey = frozenset[tuple[str, str]]


class Declaration:
    def __init__(self, table: Table[Any], command: Command, attack: AnyAttack, fighter: Fighter) -> None:
        self.table = table
        self.command = command
        self.attack = attack
        self.fighter = fighter
        self.usable = attack.usable(table, fighter)
        if attack.ranged and not self.usable:
            raise InputError(f"{fighter.does('has')} nothing to shoot with. Press Enter to equip a weapon.")
        self.weapons = attack.default_weapons(table, fighter)
        self.options: dict[str, str] = {}
        self.earlier_targets: list[Fighter] = []  # named before the one under the cursor
        self.distances: dict[str, str] = {}  # as typed, by target id
        self.target: Fighter | None = None
        # By their words. The panel asks about the same few at every key, and the table doesn't change under it.
        self._forecasts: dict[WordsKey, Forecast] = {}
        self._modes: dict[WordsKey, list[Mode]] = {}
        self._hints: dict[tuple[object, ...], bool] = {}

    @classmethod
    def likely(
        cls,
        table: Table[Any],
        command: Command,
        attack: AnyAttack,
        fighter: Fighter,
        weapon: WeaponState | None = None,
        due: Due | None = None,
    ) -> "Declaration":
        """Filled in with what is due, or else this fighter's last weapon and target, where the rules allow them."""
        new = cls(table, command, attack, fighter)
        if not new.candidates:
            way_out = "finish the battle" if table.in_battle else "add a fighter to another side"
            raise InputError(f"{fighter.does('has')} no enemy on the field: {way_out}.")
        words = due.words if due else {}
        new.options = {name: raw for name, raw in words.items() if name not in POSITIONAL}
        named = new._carried([unquote(label) for label in split_list(words.get("weapon", ""), "+")])
        last_used = new._carried(fighter.habits.get(f"{verb(attack)} weapon", "").split("+"))
        usual = [*filter(None, [named, last_used]), new.weapons, *([each] for each in new.usable)]
        choices = [[weapon]] if weapon else usual
        targets = new._likely_targets(due.target if due else None)
        for target in targets[:MOST_TARGETS_TRIED]:
            new.target = target
            for weapons in choices:
                new.take(weapons)
                if new.is_legal():
                    return new
        new.target = targets[0]
        new.take(min(choices, key=lambda weapons: any(each.state != "ready" for each in weapons)))
        return new

    def _carried(self, labels: list[str]) -> list[WeaponState]:
        return [each for label in labels for each in self.usable if each.label == label]

    @classmethod
    def as_made(cls, table: Table[Any], command: Command, attack: AnyAttack, words: dict[str, str]) -> "Declaration":
        order = read_order(attack, table, command, words)
        new = cls(table, command, attack, order.attacker)
        new.weapons = order.weapons
        if order.targets:
            *new.earlier_targets, new.target = order.targets
        new.options = {name: raw for name, raw in words.items() if name not in POSITIONAL}
        for place, target in enumerate([*new.earlier_targets, new.target]):
            distance = order.distance(place)
            new.distances[_key(target)] = "" if distance is None else f"{distance:g}"
        return new

    @property
    def candidates(self) -> list[Fighter | None]:
        """Enemies on the field, then a point on the table where the weapon can be aimed at one."""
        state = self.table.state
        enemies: list[Fighter | None] = [f for f in state.fighters.values() if state.opposes(self.fighter, f)]
        if self.weapons and all(self.attack.aims_at_points(self.table, each) for each in self.weapons):
            return [*enemies, None]
        return enemies

    def _likely_targets(self, due: Fighter | None) -> list[Fighter | None]:
        """The one that is due, those that it is engaged with, the one that it last attacked, then the rest."""
        engaged, last = self.fighter.engaged, self.fighter.habits.get("target")
        enemies = list(filter(None, self.candidates))
        enemies.sort(key=lambda each: (each is not due, each.id not in engaged, each.id != last, each.out))
        return [*enemies] or [None]

    @property
    def targets(self) -> list[Fighter]:
        return [*self.earlier_targets, self.target] if self.target else []

    def distance_to(self, target: Fighter | None) -> str:
        if _key(target) not in self.distances:
            known = 1 if target and target.id in self.fighter.engaged else last_distance(self.fighter, target)
            return "" if known is None or self.attack.declared_before_measuring else f"{known:g}"
        return self.distances[_key(target)]

    def set_distance(self, text: str) -> None:
        self.distances[_key(self.target)] = text

    def aim_at(self, target: Fighter | None, keep_distance: bool = False) -> None:
        """With `keep_distance`, the distance that was given for the last target is meant for this one."""
        if keep_distance and self.target not in self.earlier_targets and _key(self.target) in self.distances:
            self.distances[_key(target)] = self.distances.pop(_key(self.target))
        self.target = target

    def take(self, weapons: list[WeaponState]) -> None:
        """Changes weapon, and settles on the first of its modes that is allowed."""
        self._drop_mode()
        self.weapons = weapons
        if self.target is None and None not in self.candidates:
            self.target = next(iter(self.candidates), None)
        modes = self.modes()
        if modes and not self.is_legal():
            self.choose(next((mode for mode in modes if self.is_legal(self.with_mode(mode))), modes[0]))

    def words(self, options: dict[str, str] | None = None) -> dict[str, str]:
        own = self.distance_to(self.target) if self.attack.ranged else ""
        others = [] if self.attack.one_distance else self.earlier_targets
        distances = [self.distance_to(each) or own for each in others] + [own] if own else []
        words = order_words(self.fighter, self.targets, self.weapons, distances)
        return words | (self.options if options is None else options)

    def forecast(self, options: dict[str, str] | None = None) -> Forecast:
        words = self.words(options)
        key = frozenset(words.items())
        if key not in self._forecasts:
            order = read_order(self.attack, self.table, self.command, words)
            self._forecasts[key] = forecast(self.attack, self.table, order)
        return self._forecasts[key]

    def refusals(self, options: dict[str, str] | None = None) -> list[str]:
        try:
            return self.forecast(options).refusals
        except InputError as error:
            return [str(error)]

    def is_legal(self, options: dict[str, str] | None = None) -> bool:
        return not self.refusals(options)

    def takes_another_target(self) -> bool:
        other = next((each for each in self.candidates if each and each not in self.targets), None)
        if not (self.attack.many_targets and self.target and other):
            return False
        return self._hint("target", lambda: len(self._with_target(other).refusals()) <= len(self.refusals()))

    def against_another_target(self) -> str:
        """Why no further target is allowed, whichever it is and in whatever mode; empty where one is."""
        others = [each for each in self.candidates if each and each not in self.targets][:MOST_TARGETS_TRIED]
        refusals: list[list[str]] = []
        for more in map(self._with_target, others):
            refusals += [more.refusals(), *(more.refusals(more.with_mode(mode)) for mode in more.modes())]
        added = [[each for each in found if each not in self.refusals()] for found in refusals]
        return added[0][0] if added and all(added) else ""

    def _with_target(self, other: Fighter) -> "Declaration":
        more = copy(self)
        more.earlier_targets, more.target = self.targets, other
        return more

    def breaks_a_rule(self, flag: str) -> bool:
        """Whether switching this option on would add a refusal."""
        return self._hint(flag, lambda: not set(self.refusals(self.options | {flag: ""})) <= set(self.refusals()))

    def _hint(self, about: str, work_out: Callable[[], bool]) -> bool:
        """Each takes a plan of its own and only dims a key, so targets in a like state share the answer."""
        words = frozenset(item for item in self.words().items() if item[0] != "target")
        states = tuple((tuple(each.engaged), each.models, each.out, str(each.conditions)) for each in self.targets)
        key = (about, words, states, len(self.refusals()))
        if key not in self._hints:
            self._hints[key] = work_out()
        return self._hints[key]

    def modes(self) -> list[Mode]:
        words = self.words({})
        key = frozenset(words.items())
        if key not in self._modes:
            try:
                order = read_order(self.attack, self.table, self.command, words)
                self._modes[key] = self.attack.modes(self.table, order)
            except InputError:
                self._modes[key] = []
        return self._modes[key]

    def mode(self, modes: list[Mode]) -> Mode | None:
        chosen = (mode for mode in modes if self.with_mode(mode, modes) == self.options)
        return next(chosen, modes[0] if modes else None)

    def with_mode(self, mode: Mode, modes: list[Mode] | None = None) -> dict[str, str]:
        theirs = {name for each in modes or self.modes() for name in each.words}
        return {name: raw for name, raw in self.options.items() if name not in theirs} | mode.words

    def choose(self, mode: Mode) -> None:
        self.options = self.with_mode(mode)

    def keep_mode_of(self, last_shot: dict[str, str]) -> None:
        """Takes up the mode of an earlier shot with this weapon, where it is still allowed."""
        if last_shot.get("weapon") == self.words().get("weapon"):
            for mode in self.modes():
                if mode.words and mode.words.items() <= last_shot.items() and self.is_legal(self.with_mode(mode)):
                    self.choose(mode)

    def _drop_mode(self) -> None:
        self.options = self.with_mode(Mode("", {}))

    def offered_options(self, shot: Forecast | None) -> list[Option]:
        return [
            option
            for option in options_of(self.attack.options)
            if option.key
            and (option.name in self.options or not option.when or (shot and option.when(self.table, shot.order)))
        ]


def _key(target: Fighter | None) -> str:
    return target.id if target else NOBODY
