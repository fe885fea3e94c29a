"""The shot panel's keys. `shot_view` draws it."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from string import ascii_uppercase

from companion.commands.parser import FORCE
from companion.engine.attack import Option
from companion.engine.kinds import Flag, ListOf, OneOf, Scope
from companion.engine.names import ForSome
from companion.engine.syntax import quote, split_list
from companion.errors import InputError
from companion.model.fighter import Fighter
from companion.text import stat_title
from companion.ui.kit.dialog import Dialog, Hint, TextPrompt
from companion.ui.kit.line import Line, clip_name
from companion.ui.kit.menu import Item, Menu
from companion.ui.panels.roster import Marks
from companion.ui.play.conductor import FORCE_KEY
from companion.ui.play.declaration import Declaration
from companion.ui.play.shot_view import draw_shot

NOT_GIVEN = "\0"


class ShotPanel(Dialog):
    def __init__(self, declared: Declaration, send: Callable[[dict[str, str]], object], amending: bool = False) -> None:
        self.declared = declared
        doing = "Amend" if amending else "Shot" if declared.attack.ranged else "Fight"
        self.title = f"{doing} · {clip_name(declared.fighter.name, 24)}"
        self.amending = amending
        self.ask_again = False
        self._send = send
        self._letters = _letters([each for each in declared.candidates if each])
        self._typing = False  # the first digit replaces the distance that is offered

    @property
    def measures(self) -> bool:
        return self.declared.attack.ranged and (self.amending or not self.declared.attack.declared_before_measuring)

    def marks(self) -> Marks:
        return Marks(self._letters, [target.id for target in self.declared.targets])

    def hints(self) -> list[Hint]:
        declared, attack = self.declared, self.declared.attack
        go = (
            "resolve again"
            if self.amending
            else "fight"
            if not attack.ranged
            else "fire"
            if self.measures
            else "declare"
        )
        return [
            Hint("enter", go) if declared.is_legal() else Hint(FORCE_KEY, f"{go} anyway"),
            Hint("↑↓", "target (or Shift+letter)"),
            *[Hint("*", f"ask again: {'yes' if self.ask_again else 'no'}")] * self.amending,
            *[Hint(" ", "add a target")] * declared.takes_another_target(),
            *[Hint("+", "second weapon")] * (attack.pairs_weapons and len(declared.usable) > 1),
            *[Hint("-", "aim at the ground")] * (None in declared.candidates),
            *[Hint("/", "one target")] * bool(declared.earlier_targets),
            Hint("?", "help"),
        ]

    def draw(self, width: int, height: int) -> list[Line]:
        return draw_shot(
            self.declared, self.host.press, self.measures, self._typing, self.problem_lines(width), width, height
        )

    def aim_at(self, target: Fighter | None) -> None:
        if target is not self.declared.fighter:
            self.declared.target, self._typing = target, False

    def press(self, key: str) -> None:
        declared = self.declared
        if key in ("enter", FORCE_KEY):
            self._send(declared.words() | ({FORCE.name: ""} if key == FORCE_KEY else {}))
        elif key in ("up", "down", "tab", "shift+tab"):
            self._step_target(1 if key in ("down", "tab") else -1)
        elif key in self._letters.values():
            self.aim_at(next(each for each in declared.candidates if each and self._letters.get(each.id) == key))
        elif key == "backspace" or (len(key) == 1 and key in "0123456789."):
            self._type_distance(key)
        elif key in ("m", "left", "right") and (modes := declared.modes()):
            place = modes.index(declared.mode(modes) or modes[0]) + (-1 if key == "left" else 1)
            declared.choose(modes[place % len(modes)])
        else:
            self._other_key(key)

    def _other_key(self, key: str) -> None:
        declared = self.declared
        match key:
            case "w" if declared.usable:
                place = declared.usable.index(declared.weapons[0]) if declared.weapons else -1
                declared.take([declared.usable[(place + 1) % len(declared.usable)]])
            case "+" if declared.attack.pairs_weapons and declared.weapons:
                self._step_pair()
            case "-" if None in declared.candidates:
                declared.earlier_targets = []
                self.aim_at(None)
            case " " if declared.attack.many_targets and declared.target:
                declared.earlier_targets.append(declared.target)
                self._step_target(1)
            case "/":
                declared.earlier_targets = []
            case "*":
                self.ask_again = not self.ask_again
            case _:
                shot = None
                with suppress(InputError):
                    shot = declared.forecast()
                for option in declared.offered_options(shot):
                    if option.key == key:
                        self._change(option)

    def _step_target(self, step: int) -> None:
        if candidates := self.declared.candidates:
            place = next((at for at, each in enumerate(candidates) if each is self.declared.target), -step)
            self.aim_at(candidates[(place + step) % len(candidates)])

    def _step_pair(self) -> None:
        first, *second = self.declared.weapons
        others = sorted((w for w in self.declared.usable if w is not first), key=lambda w: w.kind != first.kind)
        place = others.index(second[0]) + 1 if second else 0
        self.declared.take([first, *others[place : place + 1]])

    def _type_distance(self, key: str) -> None:
        declared = self.declared
        if not declared.attack.ranged:
            return
        if not self.measures:
            # Starting to type the distance declares the shot, which can't be changed once it is measured.
            if key.isdecimal():
                self.press("enter")
                if isinstance(self.host.dialog, TextPrompt):
                    self.host.press(key)
            return
        text = declared.distance_to(declared.target)
        typed = text[:-1] if key == "backspace" else (text if self._typing else "") + key
        if typed.count(".") <= 1 and len(typed) <= 6:
            declared.set_distance("0." if typed == "." else typed)
            self._typing = True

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
            choices := [Item(quote(f.name), f.name) for f in named]
            if isinstance(kind, ForSome)
            else [Item(*c) for c in kind.choices(scope)]
        ):
            many = isinstance(kind, ListOf)
            items = choices if many or current is None else [*choices, Item(NOT_GIVEN, "Leave it out")]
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


def _letters(targets: list[Fighter]) -> dict[str, str]:
    """A capital for each target: their initials where all differ, and otherwise the alphabet."""
    initials = [fighter.name[0].upper() for fighter in targets]
    distinct = len(set(initials) & set(ascii_uppercase)) == len(targets)
    return dict(zip((fighter.id for fighter in targets), initials if distinct else ascii_uppercase, strict=False))
