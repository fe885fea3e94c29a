import os

import pytest
from hypothesis import settings

pytest.register_assert_rewrite("tests.support")

from tests.support import skirmish  # noqa: E402
from tests.support.table import Players  # noqa: E402

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the real data folder."""
    monkeypatch.setenv("COMPANION_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("NO_COLOR", raising=False)
    return tmp_path / "home"


@pytest.fixture
def players(monkeypatch):
    """Makes campaigns: `players("flesh-wound", house="[settings]…", seed=1)`."""
    # Syncing is what the storage tests are for; here it would only be waiting.
    monkeypatch.setattr(os, "fsync", lambda _: None)
    made = []

    def make(ruleset, house="", seed=None):
        made.append(Players(ruleset, house, seed))
        return made[-1]

    yield make
    for each in made:
        each.close()


@pytest.fixture
def scenario():
    """A ruleset, house rules and a roster. Each other game's tests have their own."""
    return "flesh-wound", skirmish.HOUSE, skirmish.ROSTER


@pytest.fixture
def table_with(players, scenario):
    ruleset, house_rules, roster = scenario

    def make(house="", seed=None):
        table = players(ruleset, house_rules + house, seed)
        table.do(roster)
        return table

    return make


@pytest.fixture
def table(table_with):
    return table_with()
