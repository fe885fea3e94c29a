"""What the players are likely to want next: whom to select, what that fighter does, and which commands to offer."""

from collections.abc import Container
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from companion.engine.command import Command
from companion.engine.due import Due, may_act
from companion.engine.game import game_at
from companion.engine.kinds import ListOf
from companion.engine.names import FighterName
from companion.engine.syntax import quote
from companion.engine.table import Table
from companion.model.campaign import Campaign
from companion.model.event import Call
from companion.model.fighter import Fighter
from companion.model.letters import letters_of
from companion.text import in_brackets, listing, title


def due_now(table: Table[Any]) -> list[Due]:
    return game_at(table).due(table) if table.in_battle and not table.turn.time_is_up else []


def due_in_words(due: Due) -> str:
    """`fight Grim (strikes back)`."""
    words = f"{due.name} {due.target.name}" if due.target else due.name
    return f"{words} ({due.why})" if due.why else words


def call_for(due: Due, command: Command) -> Call:
    """The command with as many words as the game gave."""
    kinds = {each.name: each.kind.kind if isinstance(each.kind, ListOf) else each.kind for each in command.params}
    names = [each.name for each in command.params if each.positional and isinstance(kinds[each.name], FighterName)]
    words = {name: quote(who.name) for name, who in zip(names, (due.fighter, due.target), strict=False) if who}
    return Call(command.name, words | dict(due.words))


def sides_left(state: Campaign) -> list[str]:
    return [side for side in state.sides_in_play() if not state.has_withdrawn(side)]


class Suggestions:
    """For one committed state. The game is asked once what is due."""

    def __init__(self, table: Table[Any], commands: Container[str] = ()) -> None:
        """Among `commands`, a ruleset's deed that has a shared command's name is `do-NAME`."""
        self.table = table
        self.due = [
            replace(each, command=f"do-{each.command}") if f"do-{each.command}" in commands else each
            for each in due_now(table)
        ]
        self.by_fighter: dict[str, list[Due]] = {}
        for each in self.due:
            self.by_fighter.setdefault(each.fighter.id, []).append(each)
        turn = table.state.turn
        self.moment = turn and (turn.round, turn.side, turn.phase, turn.stage)
        self._active = turn.active if turn else None

    @cached_property
    def letters(self) -> dict[str, str]:
        return letters_of(self.table.state)

    def due_of(self, fighter: Fighter | None) -> list[Due]:
        return self.by_fighter.get(fighter.id, []) if fighter else []

    def skipped(self, passed_over: Container[str] = ()) -> str:
        """What `next` would leave undone, where that is probably a slip."""
        turn = self.table.state.turn
        if turn is None or turn.stage == "choosing" or self.is_decided:
            return ""
        by_deed: dict[str, dict[str, None]] = {}
        for each in self.due:
            if each.warn and each.fighter.id not in passed_over:
                name = each.fighter.name + in_brackets(each.why)
                by_deed.setdefault(each.name, {})[name] = None
        return "; ".join(f"{deed}: {listing(names, most=3)}" for deed, names in by_deed.items())

    @property
    def is_decided(self) -> bool:
        """Whether a battle is under way with no enemy left to fight."""
        return self.table.in_battle and len(sides_left(self.table.state)) < 2

    def who_passes(self, selected: Fighter | None) -> Fighter | None:
        """The selected fighter, where `next` would ask who passes and it is one of those who could."""
        turn = self.table.state.turn
        if turn is None or turn.stage != "choosing" or self.table.turn.time_is_up:
            return None
        waiting = may_act(self.table)
        return selected if len(waiting) > 1 and selected in waiting else None

    # The cursor

    def who_is_up(self, before: "Suggestions | None", selected: str, undone: bool = False) -> str:
        """The id of the fighter to select, now that a command has led here from `before`."""
        if before is None or before.moment != self.moment:
            return self._first_up() or selected
        if undone:
            return next((key for key in self.by_fighter if self._deeds(key) != before._deeds(key)), selected)
        acted = self._active if self._active != before._active else None
        if not acted and self._deeds(selected) == before._deeds(selected) and self._owed() == before._owed():
            return selected
        last = acted or selected
        if owed := self._owed():
            return owed
        if last in self.by_fighter:
            return last
        return before.after(last, self) or selected

    def after(self, key: str, now: "Suggestions | None" = None) -> str | None:
        """The next in this order who still has something due. One who was passed over comes round last."""
        order = list(self.by_fighter)
        place = order.index(key) + 1 if key in order else 0
        waiting = (now or self).by_fighter
        return next((each for each in (*order[place:], *waiting) if each in waiting), None)

    def _first_up(self) -> str | None:
        if owed := self._owed():
            return owed
        if self._active in self.by_fighter:
            return self._active
        return next(iter(self.by_fighter), None) or next((fighter.id for fighter in may_act(self.table)), None)

    def _owed(self) -> str | None:
        return self.due[0].fighter.id if self.due and self.due[0].in_order else None

    def _deeds(self, key: str) -> list[str]:
        return [each.name for each in self.by_fighter.get(key, [])]

    # The footer and the menu

    def possible_commands(self, fighter: Fighter | None, *, keyless: bool = False) -> list[str]:
        """What this fighter can do at this point of a battle, the most likely first.

        The game's commands that have no key are left out unless `keyless`, since finding them loads their code.
        """
        table, turn = self.table, self.table.state.turn
        if turn is None or fighter is None or not fighter.in_play:
            return []
        states = {weapon.state for weapon in fighter.weapons}
        has_gun = any(table.rules.weapon(weapon).ranged for weapon in fighter.weapons)
        useful = {"clear": "jammed" in states, "reload": has_gun}
        game = game_at(table)
        own = [each.name for each in game.commands] if keyless else game.keys
        others = [name for name in own if useful.get(name, True)]
        if "empty" in states:
            others.insert(0, "reload")
        if turn.phase:
            # In a phase, the game has said who may charge.
            others = [name for name in others if name != "charge"]
        else:
            others += ["move", "fight"]
        deeds = table.rules.turn.deeds
        allowed = [name for name in others if name in deeds and not table.turn.refusal(fighter, name)]
        offered = [name for name in allowed if game.is_worth_offering(table, fighter, name)]
        return list(dict.fromkeys([*(each.command for each in self.due_of(fighter)), *offered]))

    def likely_actions(self, fighter: Fighter | None) -> list[str]:
        """The most wanted first, since a narrow footer drops the last ones."""
        state = self.table.state
        warbands = ["warbands"] if self.table.rules.lists else []
        if fighter is None:
            return [*warbands, "add", "import", "undo", "home"]
        if state.turn is None:
            free_play = [*warbands, "add", "start", "shoot", "set", "undo", "dice", "history"]
            return ["next", *free_play] if state.aftermath else free_play
        if self.is_decided:
            return ["finish", "undo", "next", "history"]
        if self.table.turn.time_is_up:
            return ["finish", "score", "undo", "history"]
        possible = self.possible_commands(fighter)
        # `go` stands for the first thing that is due, or for `next` where nothing is.
        others = possible[1:] if self.due_of(fighter) else possible
        actions = ["go", *others[:1], "next"] if self.due else ["go", *others[:1]]
        # In the middle of an activation, there is nobody else to select.
        if state.turn.stage != "acting" or self._active != fighter.id:
            actions.append("select")
        if state.battle and (state.battle.points or state.battle.round_limit):
            actions.append("score")
        actions += ["dice", *others[1:]]
        if "shoot" in possible:
            actions.append("again")
        return [*actions, "amend", "set", "finish", "command", "undo"]

    def what_next_does(self) -> str:
        turn, phases = self.table.state.turn, self.table.rules.turn.phases
        if turn is None or turn.stage == "acting":
            return "next"
        if turn.phase in phases[:-1]:
            return f"to {title(phases[phases.index(turn.phase) + 1])}"
        return {"opening": "begin", "choosing": "pass", "phase": "end turn"}[turn.stage]
