"""What a key or a dialog may ask of the play screen: the game, the selection, and the way to run a command."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from companion.asks import DiceMode, Roll
from companion.commands.registry import every_command_name, keys_for, ruleset_commands
from companion.commands.suggestions import Suggestions
from companion.engine.syntax import quote
from companion.errors import InputError
from companion.model.fighter import Fighter, WeaponState
from companion.referee.referee import Referee
from companion.referee.reply import Reply
from companion.text import listing, shorten
from companion.ui.kit.dialog import Dialog, Hint, key_name
from companion.ui.kit.line import Click
from companion.ui.kit.menu import Menu
from companion.ui.main_screen import MainScreen
from companion.ui.panels.dice_log import DiceLog
from companion.ui.panels.weapons import listed_weapons
from companion.ui.play.conductor import Conductor
from companion.ui.play.keymap import Action, Keymap
from companion.ui.preferences import DiceChoice

if TYPE_CHECKING:
    from companion.referee.attempt import Attempt


class PlayControls(MainScreen):
    """`PlayScreen` adds the panels and the actions, which are built on this."""

    def __init__(self, referee: Referee) -> None:
        super().__init__()
        self.referee = referee
        self._keymap: tuple[object, Keymap] | None = None  # with the game that it was made for
        self.dice_log = DiceLog()
        self.conductor = Conductor(self)
        self.focus_on = "roster"
        self._selected = ""
        self._weapon_place = 0
        self._suggestions = Suggestions(referee.view(), ruleset_commands(referee.game))
        self.reopen_checklist: Click | None = None  # of the last import that had to guess
        self.passed_over: set[str] = set()  # the ids of those who, the players have said, do nothing in this phase
        self.warned_of: Suggestions | None = None  # `next` has just named what it would skip here

    def every_action(self) -> list[Action]:
        raise NotImplementedError

    def committed(self, attempt: Attempt, reply: Reply) -> None:
        raise NotImplementedError

    def warbands(self) -> None:
        raise NotImplementedError

    def history(self) -> None:
        raise NotImplementedError

    @property
    def keymap(self) -> Keymap:
        """Made again where `rules update` has changed the game's commands."""
        game = self.referee.game
        if self._keymap is None or self._keymap[0] is not game:
            wanted = self.companion.preferences.keys
            self._keymap = game, Keymap(keys_for(game), wanted, self.every_action, every_command_name)
        return self._keymap[1]

    @property
    def dice(self) -> DiceChoice:
        return self.companion.memory.dice.setdefault(self.referee.store.folder.name, DiceChoice())

    @property
    def fighter(self) -> Fighter | None:
        return self.referee.state.fighters.get(self._selected)

    @property
    def weapon(self) -> WeaponState | None:
        """The weapon under the cursor, while the Weapons panel has the focus."""
        if self.fighter is None or self.focus_on != "weapons":
            return None
        weapons = listed_weapons(self.suggestions.table, self.fighter)
        return weapons[self._weapon_place] if self._weapon_place < len(weapons) else None

    @property
    def suggestions(self) -> Suggestions:
        if self._suggestions.table.state is not self.referee.state:
            self._suggestions = Suggestions(self.referee.view(), ruleset_commands(self.referee.game))
        return self._suggestions

    @property
    def next_up(self) -> Fighter | None:
        """The first who has something due, and hasn't been passed over."""
        return next((each.fighter for each in self.suggestions.due if each.fighter.id not in self.passed_over), None)

    def select(self, key: str) -> None:
        if key != self._selected:
            self._selected, self._weapon_place = key, 0

    def open(self, dialog: Dialog) -> None:
        """A list of fighters shows their letters, whether it knows them by id or by name."""
        if isinstance(dialog, Menu):
            by_id, fighters = self.suggestions.letters, self.referee.state.fighters
            dialog.give_letters({quote(fighters[key].name): letter for key, letter in by_id.items()} | by_id)
        super().open(dialog)

    def chosen_fighter(self) -> Fighter:
        if self.fighter is None:
            raise InputError(f"The roster is empty: press {self.key_for('add')} to add a fighter.")
        return self.fighter

    def key_for(self, action: str) -> str:
        """As it is named in a message."""
        return key_name(self.keymap.key_of(action) or "enter")

    def dice_mode(self, roll: Roll) -> DiceMode:
        turn = self.referee.state.turn
        return self.dice.mode_for(roll.by.side if roll.by else turn.side if turn else None)

    def run_instead(self, action: str) -> None:
        """Drops whatever is open, and runs this."""
        self.conductor.cancel()
        self.keymap.actions[action].run()

    def hint(self, action: str) -> Hint:
        dice = "table" if self.dice.everyone else shorten(listing(self.dice.sides), 10) or "app"
        labels = {
            "set": "edit",
            "dice": f"dice: {dice}",
            "start": "battle",
            "next": self.suggestions.what_next_does(),
            "go": self._what_go_does(),
        }
        return Hint(self.keymap.key_of(action), labels.get(action, action))

    def _what_go_does(self) -> str:
        """It names the action's own key too: `or s shoot`."""
        suggested = self.suggestions
        if own := suggested.due_of(self.fighter):
            key, label = "" if own[0].words or own[0].label else self.keymap.key_of(own[0].command), own[0].name
        elif next_up := self.next_up:
            return f"to {shorten(next_up.name, 12)}"
        else:
            key, label = self.keymap.key_of("next"), suggested.what_next_does()
        return f"or {key_name(key)} {label}" if key else label

    def ways_round(self) -> dict[Hint, Click]:
        """What a refused player is likely to do instead."""
        likely = self.suggestions.possible_commands(self.fighter)
        if self.referee.state.turn:
            likely.append("next")
        names = [name for name in ("reload", "clear", "next") if name in likely and self.keymap.key_of(name)]
        return {self.hint(name): partial(self.run_instead, name) for name in names}
