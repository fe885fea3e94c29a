"""Campaigns as each released format wrote them. They are never rebuilt: every later version must open them whole."""

import json
import re
import shutil

import pytest

from companion.referee import campaigns, demos
from companion.referee.referee import Referee
from scripts import freeze_format
from tests.support.frozen import FIXTURES, as_far_as
from tests.support.random_play import undo_everything
from tests.support.screen import GAMES

FROZEN = sorted(FIXTURES.glob("format-*/*"))
each_frozen = pytest.mark.parametrize("frozen", FROZEN, ids=lambda path: f"{path.parent.name}-{path.name}")


def test_each_game_has_a_frozen_campaign():
    assert {path.name for path in FROZEN} >= set(GAMES)


@each_frozen
@pytest.mark.parametrize("lost", [None, "campaign.toml"])
def test_it_opens_whole_even_from_its_journal_alone(frozen, lost, tmp_path):
    expected = json.loads((frozen / "expected.json").read_text(encoding="utf-8"))
    folder = shutil.copytree(frozen, tmp_path / "copy", ignore=lambda *_: [lost])
    with Referee.open(folder) as referee:
        assert as_far_as(expected["show"], referee.run("show").result) == expected["show"]
        assert [event.label for _, event in referee.store.story()] == expected["story"]
        assert any("upgraded" not in notice for notice in referee.store.take_notices()) == bool(lost)


@each_frozen
def test_its_history_can_be_redone_and_undone_and_play_goes_on(frozen, tmp_path):
    with Referee.open(shutil.copytree(frozen, tmp_path / "copy"), seed=1) as referee:
        assert re.search("Foe-1 takes? 1 damage", referee.run("redo").lines()[0])
        assert referee.run("shoot Zo Foe-2 1 force").rolls
        referee.run("finish")
        undo_everything(referee)
        assert (referee.state.fighters, referee.state.battles, referee.state.house) == ({}, [], {})


def expected_of(frozen, name):
    return json.loads((frozen / "expected-files.json").read_text(encoding="utf-8"))[name]


@each_frozen
def test_its_warband_is_recruited_whole(frozen):
    expected = expected_of(frozen, "warband")
    with Referee.open(campaigns.create("New", campaigns.load_ruleset(frozen.name))) as referee:
        referee.run(f'recruit "{frozen / "warband.toml"}"')
        assert as_far_as(expected, referee.run("show").result) == expected


@each_frozen
def test_its_house_rules_start_a_campaign(frozen):
    expected = expected_of(frozen, "house-rules")
    with Referee.open(campaigns.create("New", campaigns.load_ruleset(str(frozen / "house-rules.toml")))) as referee:
        referee.run("add Ash side=Red weapons=old-faithful")
        referee.run("add Bru side=Blue")
        actual = {"odds": referee.run("odds Ash Bru 8").result, "settings": referee.run("show").result["settings"]}
        assert as_far_as(expected, actual) == expected


def test_todays_format_can_be_frozen_once(tmp_path, monkeypatch):
    monkeypatch.setattr(demos, "examples", lambda: ["flesh-wound"])
    monkeypatch.setattr(freeze_format, "STARTERS", ())
    frozen = freeze_format.freeze(tmp_path / "fixtures") / "flesh-wound"
    test_it_opens_whole_even_from_its_journal_alone(frozen, None, tmp_path / "opened")
    test_its_history_can_be_redone_and_undone_and_play_goes_on(frozen, tmp_path / "played")
    test_its_warband_is_recruited_whole(frozen)
    with pytest.raises(SystemExit, match="never rebuilt"):
        freeze_format.freeze(tmp_path / "fixtures")
