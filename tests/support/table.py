"""Plays table commands through the referee, as a script or as a player at the screen would."""

from fractions import Fraction
from itertools import count

import pytest
from msgspec.structs import replace

from companion import paths
from companion.errors import CompanionError
from companion.referee import campaigns
from companion.referee.attempt import Question
from companion.referee.referee import Referee
from companion.rulebook.files import shipped_file

_numbers = count(1)
_loaded = {}


class Players:
    """A campaign under test. Without a seed the app may roll nothing, so each test gives every die."""

    def __init__(self, ruleset, house="", seed=None):
        name = f"test-{next(_numbers)}"
        # Checking a ruleset is most of the cost of a short test, so each distinct one is checked once.
        key = (ruleset, house) if shipped_file(ruleset).exists() and not paths.rulesets_folder().exists() else name
        if house:
            file = paths.data_folder() / f"{name}.toml"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(f'extends = "{ruleset}"\n{house}', encoding="utf-8")
            ruleset = str(file)
        self.name = name
        self.seed = seed
        if key not in _loaded:
            _loaded[key] = campaigns.load_ruleset(ruleset)
        self.folder = campaigns.create(name, replace(_loaded[key], path=file.resolve()) if house else _loaded[key])
        self.referee = Referee.open(self.folder, seed=seed, app_may_roll=seed is not None)

    def close(self):
        self.referee.store.close()

    def restart(self):
        self.close()
        self.referee = Referee.open(self.folder, seed=self.seed, app_may_roll=self.seed is not None)

    def do(self, script):
        """Runs each line, and returns the last reply."""
        replies = [self.referee.run(line) for line in script.splitlines()]
        return [reply for reply in replies if reply][-1]

    def result(self, line):
        return self.do(line).result

    def hits(self, line):
        return self.result(line)["hits"]

    def log(self, line):
        return "\n".join(self.do(line).lines())

    def odds(self, words):
        result = self.result(f"odds {words}")
        return {name: Fraction(result[name]) for name in ("hit", "harm", "out", "mean", "empty")}

    def refused(self, line, kind="input"):
        """Asserts a refusal of this kind that changes nothing, and returns its message."""
        before = self.referee.state
        with pytest.raises(CompanionError) as caught:
            self.referee.run(line)
        assert caught.value.kind == kind, caught.value
        assert self.referee.state is before
        return str(caught.value)

    def forbidden(self, line):
        return self.refused(line, "rule")

    def asked(self, line, *answers, dice="app"):
        """Runs a line as the screen does, giving these answers in turn. Returns the questions that were asked."""
        attempt = self.referee.begin(self.referee.read(line))
        attempt.attended, attempt.dice_mode = True, lambda roll: dice
        asks, waiting = [], list(answers)
        while isinstance(step := self.referee.advance(attempt), Question):
            asks.append(step.ask)
            assert waiting, f"no answer for {step.ask}"
            attempt.answer(waiting.pop(0))
        assert not waiting, f"never asked for {waiting}"
        return asks

    def sample(self, line, times, measure):
        """The mean of each number that `measure(result)` gives, over seeded runs of a line that are each undone."""
        rows = []
        for _ in range(times):
            rows.append(measure(self.result(line)))
            self.do("undo")
        return [sum(column) / times for column in zip(*rows, strict=True)]

    def id_of(self, name):
        return next(fighter.id for fighter in self.referee.state.fighters.values() if fighter.name == name)

    @property
    def shown(self):
        return self.result("show")

    @property
    def turn(self):
        return self.shown["turn"]

    def __getitem__(self, name):
        return self.shown["fighters"][name]

    def weapon(self, name, label):
        weapon = self[name]["weapons"][label]
        return weapon["state"], weapon["wait"]
