"""What each key, menu entry and palette entry does. Whatever changes the game ends in a command."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from companion.commands.attacks import AnyAttack, verb
from companion.commands.parser import DROPPED, FORCE
from companion.engine.attack import options_of
from companion.engine.command import Command
from companion.engine.names import FighterName
from companion.engine.syntax import quote
from companion.errors import InputError
from companion.model.event import Call
from companion.model.fighter import Fighter, WeaponState
from companion.text import listing, title
from companion.ui.kit.dialog import key_name
from companion.ui.kit.menu import Item, Menu
from companion.ui.play import forms
from companion.ui.play.aftermath import AftermathGuide
from companion.ui.play.command_bar import CommandBar
from companion.ui.play.declaration import Declaration
from companion.ui.play.keymap import Action
from companion.ui.play.prospects import timely_commands
from companion.ui.play.shot_panel import ShotPanel

if TYPE_CHECKING:
    from companion.ui.play.screen import PlayScreen

STEPS_SEARCHED = 300
SHOWN_DICE = "\0"


class Actions:
    def __init__(self, screen: PlayScreen) -> None:
        self._screen = screen
        self._referee = screen.referee
        self._send = screen.conductor.run

    def all(self) -> list[Action]:
        screen, game, view = self._screen, self._referee.game, self._referee.view
        special: dict[str, Callable[[], object]] = {
            **{name: partial(self.attack, attack) for name, attack in game.attacks.items()},
            "odds": partial(self.attack, game.shooting),
            "amend": self._amend,
            "reroll": self._reroll,
            "start": self._start,
            "next": self._next,
            "add": self._add,
            "equip": lambda: screen.open(forms.equip_menu(view(), self._fighter(), self._send)),
            "set": self._edit,
            "adjust": lambda: screen.open(forms.table_form(view(), self._send)),
            "setting": lambda: screen.open(forms.settings_form(view(), self._send)),
            "weapon": lambda: screen.open(forms.house_rule_menu(view(), "weapon", self._send, screen.open)),
            "profile": lambda: screen.open(forms.house_rule_menu(view(), "profile", self._send, screen.open)),
        }
        keys = {"activate": " ", "remove": "delete"}
        commands = [
            Action(
                each.name,
                keys.get(each.name, each.key),
                each.help,
                each.family,
                special.get(each.name, partial(self._guided, each)),
                each.usage,
            )
            for each in self._referee.commands.values()
        ]
        return [
            *commands,
            Action("again", ".", "Repeat the last shot", "Combat", self._again),
            Action("dice", "d", "Switch between the app's dice and the table's", "Screen", self._switch_dice),
            Action("dice-by-side", "D", "Choose which sides roll real dice", "Screen", self._choose_dice),
            Action("command", ":", "Type a command", "Screen", self._command_bar),
            Action("history", "h", "Battles, fighters' records, luck and reports", "Screen", screen.history),
            Action("help", "?", "Keys, commands and rules", "Screen", screen.help),
            Action("home", "H", "Go to the home screen", "Screen", lambda: screen.companion.go_home()),
            Action("quit", "q", "Leave; everything is already saved", "Screen", lambda: screen.companion.exit()),
        ]

    def menu(self) -> None:
        """Everything that can be done, with what fits the moment first."""
        screen = self._screen
        table = self._referee.view()
        if table.in_battle:
            likely, families = [*timely_commands(table, screen.fighter), "next"], ("This game", "Table", "Combat")
        elif screen.fighter:
            likely, families = ["add", "set", "equip", "start"], ("Roster", "Files", "This game")
        else:
            likely, families = ["add", "import", "recruit"], ("House rules", "Screen", "Files")
        ranks = {name: place for place, name in enumerate((*likely, *families))}
        actions = sorted(
            screen.keymap.actions.values(), key=lambda a: ranks.get(a.name, ranks.get(a.family, len(ranks)))
        )
        items = [Item(each.name, title(each.name), each.help, key_name(each.key)) for each in actions]
        name = screen.fighter.name if screen.fighter else "the table"

        def run(names: list[str]) -> None:
            screen.dialogs.clear()
            screen.keymap.actions[names[0]].run()

        screen.open(Menu(f"Menu · {name}", "", items, run))

    def _fighter(self) -> Fighter:
        if self._screen.fighter is None:
            raise InputError(
                f"The roster is empty: press {key_name(self._screen.keymap.key_of('add'))} to add a fighter."
            )
        return self._screen.fighter

    def _guided(self, command: Command) -> None:
        words = {}
        first = command.params[0] if command.params else None
        if first and first.positional and isinstance(first.kind, FighterName):
            words[first.name] = quote(self._fighter().name)
            if (weapon := self._screen.weapon) and command.param("weapon"):
                words["weapon"] = quote(weapon.label)
        self._send(Call(command.name, words), guided=True)

    # Attacks

    def attack(self, attack: AnyAttack, weapon: WeaponState | None = None) -> None:
        table, fighter, command = self._referee.view(), self._fighter(), self._referee.commands[verb(attack)]
        weapon = weapon or self._screen.weapon
        weapon = weapon if weapon in attack.usable(table, fighter) else None
        declared = Declaration.likely(table, command, attack, fighter, weapon)
        last = self._last_shot(fighter)
        if attack.ranged and last and last.words.get("weapon") == declared.words().get("weapon"):
            for mode in declared.modes():
                if (
                    mode.words
                    and mode.words.items() <= last.words.items()
                    and declared.is_legal(declared.with_mode(mode))
                ):
                    declared.choose(mode)
        self._screen.open(ShotPanel(declared, lambda words: self._send(Call(command.name, words))))

    def use_weapon(self, place: int) -> None:
        table, fighter = self._referee.view(), self._fighter()
        for attack in table.game.attacks.values():
            if place < len(fighter.weapons) and fighter.weapons[place] in attack.usable(table, fighter):
                self.attack(attack, fighter.weapons[place])
                return

    def _last_shot(self, fighter: Fighter | None) -> Call | None:
        for _, event in islice(self._screen.dice_log.events(), STEPS_SEARCHED):
            if (
                event.call
                and event.call.name == "shoot"
                and (fighter is None or event.call.words["fighter"] == quote(fighter.name))
            ):
                return event.call
        return None

    def _again(self) -> None:
        last = self._last_shot(self._screen.fighter) or self._last_shot(None)
        if last is None:
            raise InputError(
                f"There is no shot to repeat: press {key_name(self._screen.keymap.key_of('shoot'))} to shoot."
            )
        spent = {
            FORCE.name,
            *(option.name for option in options_of(self._referee.game.shooting.options) if option.once),
        }
        self._send(Call(last.name, {name: raw for name, raw in last.words.items() if name not in spent}))

    def _amend(self) -> None:
        amended, game = self._referee.last_attack(), self._referee.game
        assert amended.event.call
        old, command = amended.event.call.words, self._referee.commands[amended.event.call.name]
        attack = game.attacks[command.name]

        def send(words: dict[str, str]) -> None:
            changes = dict.fromkeys(old, DROPPED) | words
            line = " ".join(
                f"no-{name}" if raw == DROPPED else f"{name}={raw}".removesuffix("=")
                for name, raw in changes.items()
                if name != "dist" or raw != DROPPED
            )
            self._send(Call("amend", {"changes": line}), ask_again=panel.ask_again)

        panel = ShotPanel(
            Declaration.as_made(self._referee.view_before(amended), command, attack, old), send, amending=True
        )
        self._screen.open(panel)

    def _reroll(self) -> None:
        dice = [(rolled, face) for rolled in self._referee.last_attack("re-roll").event.rolls for face in rolled.faces]
        items = [
            Item(str(at), f"[{face}] {rolled.purpose}")
            for at, (rolled, face) in enumerate(dice, 1)
            if not rolled.counted
        ]
        if not items:
            raise InputError("The last attack has no dice to roll again.")

        def send(places: list[str]) -> None:
            if places:
                self._send(Call("reroll", {"which": ",".join(places)}))

        self._screen.open(Menu("Re-roll", "Which dice are rolled again?", items, send, many=True))

    # The battle and the roster

    def _start(self) -> None:
        if self._referee.state.turn:
            raise InputError(
                f"A battle is under way: press {key_name(self._screen.keymap.key_of('finish'))} to finish it."
            )
        self._screen.open(forms.muster_menu(self._referee.view(), self._send))

    def _next(self) -> None:
        state = self._referee.state
        if state.aftermath:
            self.guide_aftermath()
        elif state.turn is None:
            raise InputError(
                f"No battle is under way: press {key_name(self._screen.keymap.key_of('start'))} to start one."
            )
        else:
            self._send(Call("next"))

    def guide_aftermath(self) -> None:
        self._screen.open(AftermathGuide(self._referee.view(), self._send))

    def _add(self) -> None:
        side = self._screen.fighter.side if self._screen.fighter else None
        self._screen.open(forms.add_menu(self._referee.view(), side, self._send, self._screen.open))

    def _edit(self) -> None:
        weapon = self._screen.weapon
        at = f"{weapon.label}.state" if weapon else "damage" if self._referee.state.turn else "name"
        self._screen.open(forms.fighter_form(self._referee.view(), self._fighter(), self._send, at))

    def _command_bar(self) -> None:
        self._screen.open(CommandBar(self._referee, self._screen.companion.memory.lines, self._send))

    # Whose dice

    def _switch_dice(self) -> None:
        dice = self._screen.dice
        dice.everyone, dice.sides = not (dice.everyone or dice.sides), []
        self._tell_dice()

    def _choose_dice(self) -> None:
        dice, sides = self._screen.dice, self._referee.state.sides()

        def accept(keys: list[str]) -> None:
            chosen = [side for side in sides if side in keys]
            dice.everyone = bool(sides) and chosen == sides
            dice.sides, dice.shown = [] if dice.everyone else chosen, SHOWN_DICE in keys
            self._tell_dice()

        items = [*(Item(side, side) for side in sides), Item(SHOWN_DICE, "Pause on app dice, to re-roll")]
        chosen = [*(sides if dice.everyone else dice.sides), *[SHOWN_DICE] * dice.shown]
        self._screen.open(Menu("Dice", "Who rolls real dice?", items, accept, chosen, many=True))

    def _tell_dice(self) -> None:
        screen, dice = self._screen, self._screen.dice
        who = (
            "Everyone rolls real dice"
            if dice.everyone
            else f"Real dice for {listing(dice.sides)}"
            if dice.sides
            else "The app rolls"
        )
        screen.messages.clear()
        screen.say(f"{who}. {key_name(screen.keymap.key_of('dice-by-side'))} chooses by side.")
        screen.companion.memory.write()
