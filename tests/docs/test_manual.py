import re
import shlex
from pathlib import Path

import pytest

from companion import paths
from companion.cli import main
from companion.commands.registry import commands_for
from companion.engine.attack import options_of
from companion.games import game_for
from companion.referee import campaigns, demos
from companion.storage.store import peek
from scripts import build_examples, write_key_reference
from tests.support.screen import GAMES, demo

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def read(page):
    return page.read_text(encoding="utf-8")


def blocks(kind):
    """Each fenced block whose first line starts with this, as (the rest of that line or else the page's name, text)."""
    pattern = re.compile(rf"^```{kind}\b *(.*)\n((?s:.*?))^```", re.MULTILINE)
    found = [(rest or page.stem, text) for page in PAGES for rest, text in pattern.findall(read(page))]
    assert found
    return pytest.mark.parametrize(("name", "text"), found, ids=[name for name, _ in found])


@blocks("companion")
def test_table_commands_in_the_manual_run(players, name, text):
    table = players(name, seed=1)
    table.do(text)
    assert table.shown["fighters"]


@blocks("toml ruleset")
def test_rulesets_in_the_manual_load(tmp_path, name, text):
    (tmp_path / "house.toml").write_text(text, encoding="utf-8")
    assert campaigns.load_ruleset(str(tmp_path / "house.toml")).faults == []


@blocks("toml settings")
async def test_the_settings_in_the_manual_apply(home, name, text):
    home.mkdir()
    paths.settings_file().write_text(text, encoding="utf-8")
    async with demo() as player:
        assert (player.app.theme, player.app.screen.messages) == ("textual-light", [])


@blocks("csv")
def test_rosters_in_the_manual_import(players, tmp_path, name, text):
    (tmp_path / "roster.csv").write_text(text, encoding="utf-8")
    assert players("flesh-wound").result(f'import "{tmp_path / "roster.csv"}"')["problems"] == []


def test_shell_commands_in_the_manual_run():
    lines = [line for page in PAGES for line in read(page).splitlines() if line.startswith("companion ")]
    assert len(lines) > 3
    assert [main(shlex.split(line)[1:]) for line in lines] == [0] * len(lines)


@pytest.mark.parametrize("game", GAMES)
def test_the_manual_has_every_command_key_and_option(game):
    own = read(ROOT / "docs" / f"{game}.md")
    manual, rules = own + read(ROOT / "docs" / "scripting.md"), game_for(game)
    assert [name for name in commands_for(rules) if f"`{name}" not in manual] == []
    assert [key for key in rules.keys.values() if f"`{key}`" not in own] == []
    options = [option for attack in rules.attacks.values() for option in options_of(attack.options)]
    assert [
        o.name for o in options if not any(re.search(rf"[`\[]{word}", own) for word in (o.name, *o.kind.shorthands()))
    ] == []


def test_links_lead_somewhere():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!http)([^)#]+)", read(page))]
    assert [link for page, link in links if not (page.parent / link).exists()] == []


def test_the_key_reference_is_up_to_date():
    assert [page.name for page, text in write_key_reference.pages().items() if read(page) != text] == []


@pytest.mark.parametrize("game", GAMES)
def test_each_example_is_what_its_script_plays(tmp_path, game):
    build_examples.build(build_examples.SAVES / "scripts" / f"{game}.txt", tmp_path / "built")
    built, shipped = peek(tmp_path / "built"), peek(demos.example(game))
    assert (built.state.fighters, built.state.rules) == (shipped.state.fighters, shipped.state.rules)
    assert [event.entries for _, event in built.story()] == [event.entries for _, event in shipped.story()]
