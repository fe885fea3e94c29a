"""An accepted amendment equals doing it right the first time, in seeded random play of every game."""

import os
import re
from collections import Counter
from contextlib import suppress
from functools import partial

import pytest

from companion.asks import Number, Pick
from companion.engine.syntax import quote
from companion.errors import InputError, RuleRefusal
from companion.model.event import Call
from companion.referee import demos
from companion.referee.attempt import Question
from companion.referee.referee import Referee
from companion.storage import library
from tests.support.random_play import RandomPlayer
from tests.support.screen import GAMES

TRIALS = 30
NOT_LATER = ("undo", "redo", "amend", "reroll", "shoot", "fight", "rules")


class Trials:
    def __init__(self, referee, seed):
        self.referee = referee
        self.player = RandomPlayer(referee, seed)
        self.random = self.player.random
        self.outcomes = Counter()

    def give(self, call, attended=False, rolls=()):
        """On screen, each question gets the answer that is offered."""
        faces = [str(face) for rolled in rolls if rolled.purpose != "scatter direction" for face in rolled.faces]
        attempt = self.referee.begin(Call(call.name, call.words | ({"dice": ",".join(faces)} if faces else {})))
        attempt.attended = attended
        while isinstance(step := self.referee.advance(attempt), Question):
            if isinstance(step.ask, Pick):
                attempt.answer(list(step.ask.suggested))
            else:
                attempt.answer(step.ask.low if isinstance(step.ask, Number) else "Eve")
        return step

    def play_one(self, next_line, attended=False):
        """The first of these lines that goes through, with what it takes to give it again."""
        for _ in range(60):
            with suppress(InputError, RuleRefusal):
                call = self.referee.read(next_line())
                if (reply := self.give(call, attended)).saved:
                    return call, attended, reply.rolls
        return None

    def shot_line(self):
        return self.player.line(self.referee.commands["shoot"])

    def later_line(self, shot):
        """Half of them bear on the target, since few commands picked blindly would."""
        target = shot.words["target"].split(",")[0]
        if self.random.random() < 0.5:
            close = [f"move {target} force", f"copy {target}", f"rename {target} Eve"]
            return self.random.choice([*close, f"heal {target} 1", f"tick {target} force", "next", "next", "finish"])
        commands = [each for name, each in self.referee.commands.items() if name not in NOT_LATER]
        return self.player.line(self.random.choice([each for each in commands if each.family != "Files"]))

    def make_frail(self):
        """So that an amendment often decides who is out."""
        for fighter in self.referee.state.fighters.values():
            self.referee.run(f"set {quote(fighter.name)} health-left=1")

    def tallies(self, count):
        story = self.referee.store.story()
        events = [next(story)[1] for _ in range(count)]
        return Counter(
            (t.fighter, t.shots, t.hits, t.expected_hits, t.kills, t.injuries) for e in events for t in e.tallies
        )

    def amendment(self, shot, rolls):
        """A call that amends the shot, and the words that the shot should have had."""
        if self.random.random() < 0.6 and rolls:
            count = len(rolls[0].faces)
            faces = ",".join([str(self.random.choice([1, rolls[0].sides]))] * count)
            return Call("reroll", {"which": ",".join(map(str, range(1, count + 1))), "dice": faces}), shot.words
        changes = {"dist": self.random.choice(["2", "9", "20"])}
        if self.random.random() < 0.5:
            options = [each for each in self.referee.commands["shoot"].params if each.kind.stands_alone]
            changes[self.random.choice(options).name] = ""
        typed = " ".join(f"{name}={raw}".rstrip("=") for name, raw in changes.items())
        return Call("amend", {"changes": typed}), shot.words | changes

    def run_one(self):
        if not (played := self.play_one(self.shot_line)) or not next(self.referee.store.steps())[1].call:
            return
        shot, _, rolls = played
        later, amendments = [], 0
        for _ in range(2):
            for _ in range(self.random.randint(0, 2)):
                later.append(self.play_one(partial(self.later_line, shot), self.random.random() < 0.4))
            if rolls:  # what changes nothing is never refused
                self.referee.run(f"reroll 1 dice={rolls[0].faces[0]}")
                self.referee.run("undo")
            call, words = self.amendment(shot, rolls)
            try:
                rolls, shot = self.give(call).rolls, Call("shoot", words)
                amendments += 1
            except (InputError, RuleRefusal) as error:
                self.outcomes["refused"] += bool(re.search(r"\([0-9]+ undos?\)", str(error)))
        if amendments:
            self.compare([(shot, False, rolls), *later], amendments)

    def compare(self, right_way, amendments):
        amended = self.referee.state, self.tallies(len(right_way))
        for _ in range(len(right_way) + amendments):
            self.referee.run("undo")
        for command in right_way:
            self.give(*command)
        assert (self.referee.state, self.tallies(len(right_way))) == amended, right_way
        self.outcomes["accepted after later steps"] += len(right_way) > 1


@pytest.mark.parametrize("game", GAMES)
def test_an_accepted_amendment_equals_doing_it_right_the_first_time(game, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)
    with Referee.open(library.adopt_example(demos.example(game)), seed=1) as referee:
        trials = Trials(referee, seed=1)
        trials.make_frail()
        start = next(referee.store.steps())[0]
        for number in range(TRIALS):
            trials.run_one()
            while number % 3 == 0 and next(referee.store.steps())[0] != start:
                referee.run("undo")
    outcomes = trials.outcomes
    assert outcomes["accepted after later steps"] >= 10
    assert outcomes["refused"] >= 2
