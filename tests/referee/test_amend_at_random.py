"""An accepted amendment equals doing it right the first time, in seeded random play of every game."""

import os
import re
from collections import Counter
from contextlib import suppress

import pytest

from companion.asks import Number, Pick
from companion.errors import InputError, RuleRefusal
from companion.model.event import Call
from companion.referee import campaigns
from companion.referee.attempt import Question
from companion.referee.referee import Referee
from tests.support.random_play import RandomPlayer
from tests.support.screen import GAMES

TRIALS = 60
GOES_BACK = ("undo", "redo", "amend", "reroll")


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

    def play_one(self, wanted, attended=False):
        """The first random command of a wanted kind that goes through, with what it takes to give it again."""
        for _ in range(400):
            with suppress(InputError, RuleRefusal):
                call = self.referee.read(self.player.line())
                if wanted(call.name) and (reply := self.give(call, attended)).saved:
                    return call, attended, reply.rolls
        return None

    def tallies(self, count):
        story = self.referee.store.story()
        events = [next(story)[1] for _ in range(count)]
        return Counter(
            (t.fighter, t.shots, t.hits, t.expected_hits, t.kills, t.injuries) for e in events for t in e.tallies
        )

    def amendment(self, shot, rolls):
        """A call that amends the shot, and the words that the shot should have had."""
        if self.random.random() < 0.5 and rolls:
            place = self.random.randint(1, len(rolls[0].faces))
            return Call("reroll", {"which": str(place)}), shot.words
        changes = {"dist": self.random.choice(["2", "9", "20"])}
        if self.random.random() < 0.5:
            options = [each for each in self.referee.commands["shoot"].params if each.kind.stands_alone]
            changes[self.random.choice(options).name] = ""
        typed = " ".join(f"{name}={raw}".rstrip("=") for name, raw in changes.items())
        return Call("amend", {"changes": typed}), shot.words | changes

    def run_one(self):
        if not (played := self.play_one(lambda name: name == "shoot")) or not next(self.referee.store.steps())[1].call:
            self.player.play(10)
            return
        shot, _, rolls = played
        later, amendments = [], 0
        for _ in range(self.random.randint(1, 2)):
            for _ in range(self.random.randint(0, 2)):
                later.append(
                    self.play_one(lambda name: name not in (*GOES_BACK, "shoot", "fight"), self.random.random() < 0.4)
                )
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
    outcomes = Counter()
    for seed in range(3):
        with Referee.open(campaigns.copy_example(campaigns.example(game)), seed=seed) as referee:
            trials = Trials(referee, seed)
            for _ in range(TRIALS // 3):
                trials.run_one()
            outcomes += trials.outcomes
    print(outcomes)
    assert outcomes["accepted after later steps"] >= 10
