"""Scripts with the answers that the first release gave to them. The files are never rebuilt.

`example.jsonl` is that release's example. Each line of `attacks.jsonl` is a few attacks that stand alone. One marked
`reminders` has a trait or condition that the release didn't apply, so only an old campaign must still play it that way.
"""

import json
import os
import shutil

import pytest

from companion.errors import CompanionError
from companion.referee import campaigns
from companion.referee.referee import Referee
from companion.referee.reply import error_as_json
from tests.support.frozen import FIXTURES, as_far_as

RELEASE = FIXTURES / "release-1"
each_game = pytest.mark.parametrize("game", sorted(path.name for path in RELEASE.iterdir()))

# Where the release was wrong by the game's rules: (game, line of attacks.jsonl), and why.
CORRECTED = {
    ("coreheim", 64): "a dagger is -1 to hit",
}
# Lines that meet a rule which the release left to the players. A campaign of that release still plays them its way.
NEWLY_APPLIED = {
    **{("wrath-and-glory", line): "Annihilation kills" for line in (6, 20, 25, 26, 82)},
    **{("wrath-and-glory", line): "a Dying character is Prone" for line in (13, 32, 86)},
    **{("wrath-and-glory", line): "Exhausted makes Shock into Mortal Wounds" for line in (10, 16, 76)},
    ("wrath-and-glory", 37): "a Critical Hit's Vulnerable lowers Defence",
}
# In the example's last line: by game, the fighter whose conditions have run out.
EXPIRED = {"wrath-and-glory": "Gutrip"}


@pytest.fixture(autouse=True)
def no_syncing(monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)


def rows(game, name):
    return [json.loads(row) for row in (RELEASE / game / name).read_text(encoding="utf-8").splitlines()]


def new_campaign(game):
    return Referee.open(campaigns.create("New", campaigns.load_ruleset(game)), app_may_roll=False)


def replay(referee, steps, place):
    for expected in steps:
        try:
            reply = json.loads(json.dumps(referee.run(expected["line"]).as_json()))
        except CompanionError as error:
            reply = error_as_json(error)
        faces = [face for roll in reply.get("rolls", []) for face in roll["faces"]]
        actual = {"line": expected["line"], "faces": faces, **reply}
        assert as_far_as(expected, actual) == expected, f"{place}: {reply.get('error', expected['line'])}"


def replay_attacks(referee, game, with_reminders):
    start = next(referee.store.steps(), None)
    for number, row in enumerate(rows(game, "attacks.jsonl"), 1):
        if (game, number) not in CORRECTED and (
            with_reminders or not ("reminders" in row or (game, number) in NEWLY_APPLIED)
        ):
            replay(referee, row["steps"], f"{game}/attacks.jsonl, line {number}")
            while next(referee.store.steps(), None) != start:
                referee.run("undo")


@each_game
def test_the_example_gives_the_same_answers(game):
    steps = rows(game, "example.jsonl")
    if game in EXPIRED:
        steps[-1]["result"]["fighters"][EXPIRED[game]]["conditions"] = []
    with new_campaign(game) as referee:
        replay(referee, steps, f"{game}/example.jsonl")


@each_game
def test_attacks_give_the_same_answers_in_a_new_campaign(game):
    with new_campaign(game) as referee:
        replay_attacks(referee, game, with_reminders=False)


@each_game
def test_a_campaign_of_that_release_plays_by_its_own_rules(game, tmp_path):
    folder = shutil.copytree(FIXTURES / "format-1" / game, tmp_path / "old")
    with Referee.open(folder, seed=1) as referee:
        referee.run("finish")
    with Referee.open(folder, app_may_roll=False) as referee:
        replay_attacks(referee, game, with_reminders=True)
