"""The shot panel's keys. `shot_view` draws it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial

from companion.commands.declaration import Declaration
from companion.commands.parser import FORCE
from companion.commands.results import RESULT
from companion.engine.attack import Option, options_of
from companion.engine.kinds import Flag, ListOf, OneOf, Scope
from companion.engine.names import ForSome
from companion.engine.syntax import quote, split_list
from companion.errors import InputError
from companion.model.fighter import Fighter
from companion.text import stat_title
from companion.ui.kit.dialog import Dialog, Hint, TextPrompt, problem_lines
from companion.ui.kit.keys import keyboard_hint
from companion.ui.kit.line import Line, clip_name
from companion.ui.kit.menu import Menu, MenuItem
from companion.ui.panels.roster import fighter_with_letter
from companion.ui.play.conductor import FORCE_KEY
from companion.ui.play.distance_field import DistanceField, starts_a_number
from companion.ui.play.more_options import more_options
from companion.ui.play.shot_view import draw_shot

NOT_GIVEN = "\0"
RESULT_KEY = "="
RETYPE_KEY = "#"


class ShotPanel(Dialog):
    def __init__(
        self,
        declared: Declaration,
        letters: Mapping[str, str],
        send: Callable[[dict[str, str]], object],
        amending: bool = False,
        typed_dice: bool = False,
        real_dice: bool = True,
    ) -> None:
        self.declared = declared
        doing = "Amend" if amending else "Shot" if declared.attack.ranged else "Fight"
        self.title = f"{doing} · {clip_name(declared.fighter.name, 24)}"
        self.amending = amending
        self.ask_again = False
        self.retype_dice = False
        self._send = send
        self._letters = letters
        self._typed_dice = typed_dice  # the attack that is being amended had some
        self._real_dice = real_dice
        self._distance = DistanceField(declared)

    @property
    def measures(self) -> bool:
        return self.declared.attack.ranged and (self.amending or not self.declared.attack.declared_before_measuring)

    def hints(self) -> list[Hint]:
        declared, attack = self.declared, self.declared.attack
        go = self._enter_does()
        hints = [Hint("enter", go) if declared.is_legal() else Hint(FORCE_KEY, f"{go} anyway")]
        if self._typed_dice:
            hints.append(Hint(RETYPE_KEY, "mend dice"))
        elif self._real_dice:
            hints.append(Hint(RESULT_KEY, "outcome"))
        hints.append(Hint("A-Z", "target"))
        if declared.earlier_targets:
            hints.append(Hint("/", "one target"))
        if self._takes_a_distance():
            hints.append(Hint("0-9", "distance"))
        elif self._takes_the_damage():
            hints.append(Hint("0-9", "the damage"))
        if self.amending:
            hints.append(Hint("*", f"ask again: {'yes' if self.ask_again else 'no'}"))
        if declared.takes_another_target():
            hints.append(Hint(" ", "add target"))
        if attack.offers_pair(declared.table, declared.fighter) and len(declared.usable) > 1:
            hints.append(Hint("+", "second weapon"))
        if None in declared.candidates:
            hints.append(Hint("-", "aim at the ground"))
        return [*hints, Hint("?", "help")]

    def _takes_a_distance(self) -> bool:
        try:
            return self.declared.attack.ranged and self.declared.forecast().plan.measured
        except InputError:
            return self.measures

    def _takes_the_damage(self) -> bool:
        """Where the game leaves the dice to the table and measures nothing, a number can only be that."""
        try:
            plan = self.declared.forecast().plan
        except InputError:
            return False
        return not (plan.has_odds or (self.declared.attack.ranged and plan.measured) or self.amending)

    def _enter_does(self) -> str:
        if self.amending:
            return "resolve again"
        if not self.declared.attack.ranged:
            return "fight"
        return "fire" if self.measures else "declare"

    def draw(self, width: int, height: int) -> list[Line]:
        problem = problem_lines(self.problem or self._distance.problem, width)
        return draw_shot(self.declared, self.host.press, self.measures, self._distance.typed, problem, width, height)

    def aim_at(self, target: Fighter | None) -> None:
        """For a click on the roster."""
        if target is not self.declared.fighter:
            self._aim(target)
            self._distance.drop()

    def paste(self, text: str) -> None:
        if self.measures:
            self._distance.paste(text)
        else:
            super().paste(text)

    def press(self, key: str) -> None:
        action = self._hotkey(key)
        if starts_a_number(key) and self._takes_the_damage():
            self._fire_and_type(key)
            return
        if starts_a_number(key) and not self._takes_a_distance() and (self.measures or not self.declared.attack.ranged):
            raise InputError("The distance doesn't matter here. Enter goes on to the dice.")
        if self.measures:
            if self._distance.take(key, is_hotkey=action is not None):
                return
        elif self.declared.attack.ranged and starts_a_number(key):
            # Starting to type the distance declares the shot, which can't be changed once it is measured.
            self._fire_and_type(key)
        if action:
            self._distance.finish()
            target = self.declared.target
            action()
            # Stepping on through the targets takes the distance along. Once anything else is done, it stays.
            self._distance.is_fresh &= self.declared.target is not target and key != " "
        elif len(key) == 1 and key.isalpha():
            self._distance.finish()
            if key.isupper() or not self._distance.may_become_a_unit():
                self.problem = self._why_nothing_happens(key)

    def _why_nothing_happens(self, letter: str) -> str:
        if hint := keyboard_hint(letter, [letter.lower()] if self._hotkey(letter.lower()) else []):
            return hint
        if self._hotkey(letter.upper()):
            return f"A target's letter takes Shift: {letter.upper()}."
        return f"No enemy on the field has the letter {letter}." if letter.isupper() else f"{letter} does nothing here."

    def _hotkey(self, key: str) -> Callable[[], object] | None:
        """What this key does at the moment, if anything."""
        declared = self.declared
        match key:
            case "enter":
                return self._fire
            case _ if key == FORCE_KEY:
                return partial(self._fire, force=True)
            case _ if key == RESULT_KEY:
                return self._take_result
            case _ if key == RETYPE_KEY and self._typed_dice:
                return self._mend_dice
            case "down" | "tab":
                return partial(self._step_target, 1)
            case "up" | "shift+tab":
                return partial(self._step_target, -1)
            case "m" | "right" | "left" if len(declared.modes()) > 1:
                return partial(self._step_mode, -1 if key == "left" else 1)
            case "w" if declared.usable:
                return self._step_weapon
            case "+" if declared.attack.offers_pair(declared.table, declared.fighter) and declared.weapons:
                return self._step_pair
            case "-" if None in declared.candidates:
                return self._aim_at_ground
            case " " if declared.attack.many_targets and declared.target:
                return self._add_target
            case "/" if declared.earlier_targets:
                return declared.earlier_targets.clear
            case "*" if self.amending:
                return self._toggle_asking
        if key.isupper():
            enemies = [each.id for each in declared.candidates if each]
            if found := fighter_with_letter(key, self._letters, enemies, declared.target.id if declared.target else ""):
                return partial(self._aim, declared.table.state.fighters[found])
        return self._option_with(key)

    def _option_with(self, key: str) -> Callable[[], object] | None:
        if not any(option.key == key for option in options_of(self.declared.attack.options)):
            return None
        shot = None
        with suppress(InputError):
            shot = self.declared.forecast()
        offered = [option for option in self.declared.offered_options(shot) if option.key == key]
        if len(offered) > 1:
            return lambda: self.host.open(more_options(offered, self.declared.options, self._change))
        return partial(self._change, offered[0]) if offered else None

    def _fire(self, force: bool = False) -> None:
        self._send(self.declared.words() | ({FORCE.name: ""} if force else {}))

    def _fire_and_type(self, key: str) -> None:
        """The key is already the start of the answer to the attack's first question, unless that is a roll."""
        self._fire()
        if isinstance(self.host.dialog, TextPrompt) and not self.host.dialog.enter_rolls:
            self.host.press(key)

    def _take_result(self) -> None:
        self.ask_again = self.amending
        self._send(self.declared.words() | {RESULT.name: ""})

    def _mend_dice(self) -> None:
        self.retype_dice = True
        try:
            self._fire()
        finally:
            self.retype_dice = False

    def _toggle_asking(self) -> None:
        self.ask_again = not self.ask_again

    def _aim(self, target: Fighter | None) -> None:
        self.declared.aim_at(target, keep_distance=self._distance.is_fresh)

    def _aim_at_ground(self) -> None:
        self.declared.earlier_targets = []
        self._aim(None)

    def _add_target(self) -> None:
        if refusal := self.declared.against_another_target():
            raise InputError(refusal)
        self.declared.earlier_targets = self.declared.targets
        self._step_target(1)

    def _step_mode(self, step: int) -> None:
        modes = self.declared.modes()
        place = modes.index(self.declared.mode(modes) or modes[0])
        self.declared.choose(modes[(place + step) % len(modes)])

    def _step_weapon(self) -> None:
        declared = self.declared
        place = declared.usable.index(declared.weapons[0]) if declared.weapons else -1
        declared.take([declared.usable[(place + 1) % len(declared.usable)]])

    def _step_target(self, step: int) -> None:
        # A point on the table can't be one of several targets.
        if candidates := [each for each in self.declared.candidates if each or not self.declared.earlier_targets]:
            place = next((at for at, each in enumerate(candidates) if each is self.declared.target), -step)
            self._aim(candidates[(place + step) % len(candidates)])

    def _step_pair(self) -> None:
        first, *second = self.declared.weapons
        others = sorted((w for w in self.declared.usable if w is not first), key=lambda w: w.kind != first.kind)
        place = others.index(second[0]) + 1 if second else 0
        self.declared.take([first, *others[place : place + 1]])

    def _set(self, option: Option, raw: str | None) -> None:
        self.declared.options.pop(option.name, None)
        if raw is not None:
            self.declared.options[option.name] = raw

    def _change(self, option: Option) -> None:
        declared, kind = self.declared, option.kind
        current, scope = declared.options.get(option.name), Scope(declared.table, {"fighter": declared.fighter})
        named = list({each.id: each for each in declared.targets}.values())
        if isinstance(kind, Flag) or (isinstance(kind, ForSome) and len(named) < 2):
            self._set(option, "" if current is None else None)
        elif isinstance(kind, OneOf) and len(words := kind.words(scope)) <= 3:
            values = [None, *words]
            place = values.index(kind.read(current, scope)) if current is not None else 0
            self._set(option, values[(place + 1) % len(values)])
        elif (
            choices := [MenuItem(quote(f.name), f.name) for f in named]
            if isinstance(kind, ForSome)
            else [MenuItem(*c) for c in kind.choices(scope)]
        ):
            many = isinstance(kind, ListOf)
            items = choices if many or current is None else [*choices, MenuItem(NOT_GIVEN, "Leave it out")]
            accept = partial(self._set_picked, option)
            self.host.open(
                Menu(stat_title(option.name), option.help, items, accept, split_list(current or ""), many=many)
            )
        elif current is not None:
            self._set(option, None)
        else:
            self.host.open(TextPrompt(stat_title(option.name), option.help, partial(self._set_typed, option, scope)))

    def _set_picked(self, option: Option, keys: list[str]) -> None:
        self._set(option, ",".join(keys) if keys and keys != [NOT_GIVEN] else None)

    def _set_typed(self, option: Option, scope: Scope, text: str) -> None:
        try:
            option.kind.read(text, scope)
        except InputError as error:
            raise InputError(f"{stat_title(option.name)} {error}") from None
        self._set(option, text)
