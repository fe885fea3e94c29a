"""One attack between two of a ruleset's profiles, on a table of its own that is never saved."""

from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple

from companion.commands.attacks import AnyAttack, Forecast, forecast, read_order, verb
from companion.commands.parser import FORCE, parse, split_command
from companion.commands.registry import commands_for
from companion.engine import recruiting
from companion.engine.table import Table
from companion.games import game_for
from companion.model.campaign import Campaign
from companion.referee.attempt import Attempt
from companion.rulebook.document import build, split_carried
from companion.rulebook.files import Ruleset
from companion.rulebook.schema import Rules
from companion.text import keyword


class Bout(NamedTuple):
    """Its weapon and profiles are keys. Without one, it is fought unarmed, or with the default stats."""

    attack: AnyAttack
    weapon: str
    attacker: str
    target: str
    words: str = ""  # the distance and options, as in a command


class Sandbox:
    def __init__(self, ruleset: Ruleset) -> None:
        self.ruleset = ruleset.sound()
        self.game = game_for(ruleset.document)
        self.rules: Rules[Any, Any] = build(ruleset.document, self.game.schema)
        self._commands = commands_for(self.game)

    def attacks_with(self, weapon: str) -> Iterator[AnyAttack]:
        """Shooting, close combat, or both."""
        table = self._new_table()
        bearer = recruiting.enlist(table, "Attacker", "red", values={"weapons": [weapon]})
        for attack in filter(None, (self.game.shooting, self.game.melee)):
            if attack.usable(table, bearer):
                yield attack

    def entry_of(self, profile: str, weapon: str) -> str | None:
        """The weapon as this profile lists it, with its carriers."""
        entries: list[str] = self.rules.profiles.get(profile, {}).get("weapons", [])
        return next((entry for entry in entries if keyword(split_carried(entry)[0]) == keyword(weapon)), None)

    def forecast(self, bout: Bout) -> Forecast:
        table, words = self._set_up(bout)
        words.pop(FORCE.name, None)
        return forecast(bout.attack, table, read_order(bout.attack, table, self._commands[verb(bout.attack)], words))

    def roll(self, bout: Bout, random: Random) -> None:
        """Plays it out, whatever the rules would refuse."""
        table, words = self._set_up(bout)
        attempt = Attempt(self._commands[verb(bout.attack)], words, random)
        attempt.force()
        attempt.run(table)

    def _new_table(self) -> Table[Any]:
        return Table(Campaign("Sandbox", self.ruleset.id, "", rules=self.ruleset.document), self.game, self.rules)

    def _set_up(self, bout: Bout) -> tuple[Table[Any], dict[str, str]]:
        table = self._new_table()
        weapons = [self.entry_of(bout.attacker, bout.weapon) or bout.weapon] if bout.weapon else []
        recruiting.enlist(table, "Attacker", "red", bout.attacker, {"weapons": weapons})
        recruiting.enlist(table, "Target", "blue", bout.target)
        parts = split_command(f"{verb(bout.attack)} Attacker Target {bout.words}")
        assert parts
        return table, dict(parse(*parts, self._commands).words)
