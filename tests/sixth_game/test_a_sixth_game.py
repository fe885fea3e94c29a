import re
import shutil
from pathlib import Path

import companion
from companion import games, paths
from tests.support.screen import playing

HERE = Path(__file__).parent


async def test_a_game_that_is_one_folder_and_one_ruleset_plays_on_the_real_screen(monkeypatch):
    monkeypatch.setattr(games, "__path__", [*games.__path__, str(HERE)])
    paths.rulesets_folder().mkdir(parents=True)
    shutil.copy(HERE / "pebble_toss" / "pebble-toss.toml", paths.rulesets_folder())
    async with playing(size=(110, 30)) as player:
        await player.keys("apebble<enter><enter>a<enter>Ann<enter>a<enter>Ben<down><right><enter>b<enter>1")
        assert all(text in player.text for text in ("Aim", "Sting 2", "z duck"))
        await player.keys("zndsc")
        assert all(text in player.text for text in ("6 or more", "-1 wind, -2 ducking", "17%"))
        await player.keys("<enter>6<enter>")
        assert "Ann is out" in player.text
        await player.keys("B<enter>h")
        assert "Blue won" in player.text


def test_nothing_outside_the_games_names_one():
    package = Path(companion.__file__).parent
    names = re.compile(r"flesh.wound|wrath|coreheim|fluffhammer|farewell", re.IGNORECASE)
    shared = [file for file in package.rglob("*.py") if package / "games" not in file.parent.parents]
    assert len(shared) > 50
    assert [file.name for file in shared if names.search(file.read_text(encoding="utf-8"))] == []
