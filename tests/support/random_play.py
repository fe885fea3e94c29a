"""Random table commands for any game, made from what its commands declare, and what must hold after each.

Files are read and written only under COMPANION_HOME, which the caller points at a scratch folder.
"""

import os
from collections import Counter
from contextlib import suppress
from itertools import combinations, permutations
from random import Random

from companion import paths
from companion.asks import Number, Pick, Roll
from companion.commands.corrections import fighter_slots, table_slots
from companion.commands.declaration import Declaration
from companion.commands.exchange import FilePath
from companion.commands.suggestions import Suggestions, call_for, sides_left
from companion.engine.kinds import Distance, Flag, ListOf, Name, Pairs, Scope, Text, Whole
from companion.engine.syntax import quote
from companion.errors import CompanionError, InputError
from companion.referee.attempt import Question
from companion.referee.faces import GivenFaces
from companion.referee.validation import check_state
from companion.rulebook.checking import profile_keys, setting_keys, weapon_keys
from companion.warbands import members
from tests.support.army_list import VAGUE_ARMY

WEIGHTS = {"shoot": 10, "fight": 3, "add": 3, "set": 4, "undo": 4, "redo": 20, "amend": 15, "reroll": 8, "heal": 2}
NAMES = ["Al", "Bea", '"[/]"', '"Zoë O\'Neil"', '"=1+1"', "斥候", '"cover"', '"7"', "Cid", "Dot"]
VALUES = ["0", "1", "2", "3", "5", "9", "12", "-1", "99", "true", "false", "d6", "-", "x"]
EFFECTS = [
    "on=hit add=1",
    "on=hit reroll=failures",
    'on=hit add=-1 when="distance > 6"',
    "on=damage add=1",
    "on=test reroll=ones",
    "stat=health add=-1",
]
MOST_FIGHTERS = 14
MOST_RETRIES = 6
# Commands that go through only after another.
TWO_STEPS = {
    "leave": ["join {one} {other} force", "leave {one}"],
    "supply": ["equip {one} hand-grenade", "supply {one} hand-grenade"],
    "bring": ["prepare Wave {one}", "bring Wave"],
}
REPEATS = {"shoot": 0.2, "fight": 0.2, "activate": 0.5, "start": 0.5}  # the chance of trying it twice running
ADDING = ("add", "copy", "import", "recruit")
CLUB = """
found Graves undead
hire Vlad side=Graves profile=vampire
hire Morbius side=Graves profile=necromancer
hire Shamblers side=Graves profile=zombie count=2
hire Walkers side=Graves profile=zombie count=2
hire Warlock side=Graves profile=warlock
found Reik reikland
hire Boss side=Reik profile=captain
hire Bows side=Reik profile=marksman count=2
hire Slings side=Reik profile=marksman count=2
buy Bows-1 bow
set Boss traits+=rabble-rouser
set Vlad traits+=rabble-rouser
"""


def scratch_folder():
    """It starts with a list to import, a sheet that any game can read, and a file that is neither."""
    assert os.environ.get("COMPANION_HOME"), "random play must not touch the players' own files"
    folder = paths.data_folder() / "scratch"
    if not folder.exists():
        folder.mkdir(parents=True)
        (folder / "army.ros").write_text(VAGUE_ARMY, encoding="utf-8")
        (folder / "pair.csv").write_text("Name;Side;Kit\nZoë;red;rope\n=1+1;blue;\n", encoding="utf-8")
        (folder / "picture.png").write_bytes(b"\x89PNG\r\n")
    return folder


class RandomPlayer:
    def __init__(self, referee, seed, only=()):
        """`only` narrows the commands that are picked blindly."""
        self.referee = referee
        self.random = Random(seed)
        self.outcomes = Counter()
        self.went_through = Counter()  # by command
        self.commands = [each for name, each in referee.commands.items() if name in only or not only]
        self._last = ""  # the last command, if it went through
        self._last_line = ""
        self._retries = Counter()
        self._planned = []

    def play(self, count):
        for _ in range(count):
            line = self._follow_up() or (self.likely_line() if self.random.random() < 0.5 else self.line())
            before, self._last, self._last_line = self.referee.state, "", line
            try:
                self._attend(line) if self.random.random() < 0.3 else self.referee.run(line)
                self.outcomes["ok"] += 1
                self._last = line.split()[0]
                self.went_through[self._last] += 1
            except CompanionError as error:
                assert error.kind in ("input", "rule"), f"{line}: {error}"
                assert self.referee.state is before, line
                self.outcomes[error.kind] += 1
            check_counters(self.referee.state, line)

    def _follow_up(self):
        """The last command once more or, if it has never gone through, another try."""
        name = self._last_line.partition(" ")[0]
        if self._planned:
            return self._planned.pop(0)
        if self.random.random() < REPEATS.get(self._last, 0):
            return self._last_line.removesuffix(" force")  # which the rules mostly forbid
        if name and not self.went_through[name] and self._retries[name] < MOST_RETRIES and self._fits_the_moment(name):
            self._retries[name] += 1
            return self._another_try(name)
        return ""

    def _another_try(self, name):
        friends = [pair for pair in permutations(self.referee.state.in_play(), 2) if pair[0].side == pair[1].side]
        if name not in TWO_STEPS or not friends:
            return self.line(self.referee.commands[name])
        one, other = (quote(each.name) for each in self.random.choice(friends))
        first, *self._planned = (line.format(one=one, other=other) for line in TWO_STEPS[name])
        return first

    def likely_line(self):
        """What a player would do now, so that play gets deep into battles and what follows them."""
        table, random = self.referee.view(), self.random
        state = table.state
        if table.rules.settings.enforce == "warn" and random.random() < 0.1:
            return "setting enforce=strict"  # or nothing would be refused for the rest of the run
        if members.warbands(table) and random.random() < 0.3 and (line := self._club_line(table)):
            return line
        if state.turn is None and state.aftermath:
            return "step" if random.random() < 0.85 else "skip"
        if state.turn is None:
            return self._between_battles(table)
        if len(sides_left(state)) < 2 or table.turn.time_is_up:
            return "finish stepwise" if random.random() < 0.7 else "finish"
        due = Suggestions(table, self.referee.commands).due
        if not due or random.random() < 0.2:
            return "next"
        chosen = random.choice(due[:4])
        command = self.referee.commands[chosen.command]
        words = call_for(chosen, command).words
        if attack := self.referee.game.attacks.get(command.name):
            with suppress(InputError):
                words = Declaration.likely(table, command, attack, chosen.fighter, due=chosen).words()
            if attack.ranged:
                words.setdefault("dist", random.choice(["3", "6", "11"]))
            if random.random() < 0.15:
                words["result"] = random.choice(["0", "1", "3"])
        return f"{command.name} {self._words(command.params, 0, command.name, words)}"

    def _club_line(self, table):
        """Captives and merging need several things to have happened first, which chance alone seldom brings."""
        state, pick = table.state, self.random.choice
        listed = [each for side in members.warbands(table) for each in members.living(table, side)]
        heroes = [each for each in listed if members.is_hero(each) and each.in_play]
        if state.turn:
            return f"set {quote(pick(heroes).name)} out=true" if heroes and self.random.random() < 0.3 else ""
        if "injuries" in state.aftermath:
            return "step injuries dice=1,5"
        if captives := [each for each in listed if members.is_captive(state, each)]:
            return f"captive {quote(pick(captives).name)} {pick(['free', 'free gear', 'kill', 'ransom gold=5'])}"
        leads = [group[0] for group in members.groups(table, listed) if members.GROUP.get(group[0])]
        alike = [pair for pair in combinations(leads, 2) if len({(each.side, each.profile) for each in pair}) == 1]
        return f"merge {' '.join(quote(each.name) for each in pick(alike))} force" if alike else ""

    def _between_battles(self, table):
        state, random = table.state, self.random
        if len(state.sides_in_play()) < 2 or len(state.in_play()) < 4:
            if len(state.fighters) > MOST_FIGHTERS:
                return f"remove {quote(min(state.fighters.values(), key=lambda each: each.in_play).name)}"
            side = min([*state.sides(), "red", "blue"][:2], key=lambda each: len(state.in_play(each)))
            return f"add F{state.next_id} side={quote(side)} profile={quote(random.choice(list(table.rules.profiles)))}"
        if table.rules.lists and random.random() < 0.6:
            return self.line(self.referee.commands[random.choice(["found", "hire", "hire", "buy", "buy", "reinforce"])])
        return "start" + random.choice(["", " rounds=3"])

    def _fits_the_moment(self, name):
        state = self.referee.state
        fitting = {
            "redo": self._last == "undo",
            "amend": self._last == "shoot",
            "reroll": self._last in ("shoot", "fight"),
            **dict.fromkeys(("step", "skip"), bool(state.aftermath)),
            **dict.fromkeys(("next", "activate", "finish", "score"), state.turn is not None),
            "start": state.turn is None,
        }
        if self.referee.commands[name].family == "Warband":
            return state.turn is None and bool(self.referee.view().rules.lists)
        return fitting.get(name, True)

    def line(self, command=None):
        """Any command, with words picked from what it declares. A few are picked at the wrong moment."""
        commands = self.commands
        if self.random.random() < 0.9:
            commands = [each for each in commands if self._fits_the_moment(each.name)]
        command = command or self.random.choices(commands, [WEIGHTS.get(each.name, 1) for each in commands])[0]
        if command.name in ADDING and len(self.referee.state.fighters) > MOST_FIGHTERS:
            command = self.referee.commands["remove"]
        if command.name == "amend":
            options = [param for param in self.referee.commands["shoot"].params if not param.positional]
            return f"amend {self._words(self.random.sample(options, 1), 1)} {self.random.choice(['', '7', '30'])}"
        force = " force" if self.random.random() < 0.35 else ""
        return f"{command.name} {self._words(command.params, 0.12, command.name)}{force}"

    def _words(self, params, option_chance, command="", given=None):
        scope, words = Scope(self.referee.view()), []
        for param in params:
            likely = 0.85 if param.positional or param.prompted or isinstance(param.kind, Pairs) else option_chance
            if given and param.name in given:
                raw = given[param.name]
            elif param.required or (given is None and self.random.random() < likely):
                raw = self._value(param.kind, scope, command)
            else:
                continue
            try:
                scope.values[param.argument] = param.kind.read(raw, scope)
            except (InputError, KeyError):
                scope.values.pop(param.argument, None)
            words.append(
                raw if param.positional or isinstance(param.kind, Pairs) else f"{param.name}={raw}".rstrip("=")
            )
        return " ".join(words)

    def _value(self, kind, scope, command):
        pick = self.random.choice
        if isinstance(kind, Flag) or (kind.stands_alone and self.random.random() < 0.6):
            return ""
        if isinstance(kind, Pairs):
            return self._pair(scope, command)
        if isinstance(kind, Whole):
            return str(max(kind.low, min(kind.high, pick([-2, 0, 1, 1, 2, 3, 5, 20]))))
        if isinstance(kind, Distance):
            return pick(["0", "1", "4", "6", "7.5", "12", "18", "25", "60"])
        if isinstance(kind, Text) and command == "reroll":
            return pick(["1", "1", "2", "ones", "failures"])
        if isinstance(kind, Text):
            return pick(["2d6+1", "d66", "1", "4d6kh3", "2"])
        if isinstance(kind, FilePath):
            return quote(str(self._file(command)))
        if isinstance(kind, Name):
            return pick(NAMES)
        if isinstance(kind, ListOf):
            values = [self._value(kind.kind, scope, command) for _ in range(pick([1, 1, 1, 1, 1, 1, 2, 2, 3, 0]))]
            return kind.separator.join(values) or "-"
        return pick([choice.key for choice in kind.choices(scope)] or ["red", "blue"])

    def _file(self, command):
        folder = scratch_folder()
        if command != "import":
            return folder / self.random.choice(["out", "Zoë's side", "斥候"])
        return self.random.choice(
            [*sorted(folder.iterdir()), *paths.toml_files(paths.warbands_folder())[:2], folder / "no"]
        )

    def _pair(self, scope, command):
        table, schema = scope.table, scope.table.game.schema
        if command == "set" and "fighter" in scope.values:
            keys = [slot.key for slot in fighter_slots(table, scope.values["fighter"])]
        elif command == "adjust":
            keys = [slot.key for slot in table_slots(table)]
        elif command in ("trait", "condition"):
            return self.random.choice(EFFECTS)
        else:
            keys = list({"setting": setting_keys, "weapon": weapon_keys}.get(command, profile_keys)(schema).values())
        if not keys:
            return "round=2"
        key = self.random.choice(keys)
        values = list(table.rules.weapons) if key.name == "weapons" else key.choices or VALUES
        if self.random.random() < 0.85:
            values = [value for value in values if _is_readable(key, value)] or values
        return f'"{key.name}"="{self.random.choice(values)}"'

    def _attend(self, line):
        """As at the screen: every question is answered at random, and some are gone back to."""
        attempt = self.referee.begin(self.referee.read(line))
        mode = self.random.choice(["app", "table", "shown"])
        attempt.attended, attempt.guided, attempt.dice_mode = True, True, lambda roll: mode
        while isinstance(step := self.referee.advance(attempt), Question):
            if step.can_go_back and self.random.random() < 0.05:
                attempt.back()
            else:
                attempt.answer(self._answer(step.ask))

    def _answer(self, ask):
        if isinstance(ask, Roll):
            return GivenFaces(
                [self.random.choice([None, 1, ask.sides, self.random.randint(1, ask.sides)]) for _ in range(ask.count)]
            )
        if isinstance(ask, Pick):
            count = self.random.randint(0, min(3, len(ask.choices))) if ask.many else 1
            return [choice.key for choice in self.random.sample(ask.choices, count)]
        if isinstance(ask, Number):
            return self.random.randint(int(ask.low), int(min(ask.high, ask.low + 30)))
        return self.random.choice(["Eve", "bs=3", "d6"])


def _is_readable(key, value):
    try:
        key.read(value)
    except InputError:
        return False
    return True


def check_counters(state, line):
    for fighter in state.fighters.values():
        assert min(fighter.damage, fighter.shock, fighter.ammo, fighter.models) >= 0, line
        assert fighter.models <= fighter.full_models, line
        assert all(weapon.wait >= 0 and (weapon.state != "ready" or not weapon.wait) for weapon in fighter.weapons), (
            line
        )
        assert all(fighter.id in state.fighters[other].engaged for other in fighter.engaged), line


def undo_everything(referee):
    return len([referee.run("undo") for _ in list(referee.store.steps())])


def prove(open_referee, seed, count, only=()):
    """Plays at random, then checks that reopening gives the same state and that undo leads back to the start."""
    with open_referee() as referee:
        steps = undo_everything(referee)
        start = referee.state
        for _ in range(steps):
            referee.run("redo")
        player = RandomPlayer(referee, seed, only)
        player.play(count)
        end = referee.state
        check_state(end)
    with open_referee() as referee:
        assert referee.state == end
        assert list(referee.state.fighters) == list(end.fighters)
        undo_everything(referee)
        assert referee.state == start
    return player
