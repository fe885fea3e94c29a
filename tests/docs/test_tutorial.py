import re
from pathlib import Path

from companion import paths

TUTORIAL = Path(__file__).parents[2] / "docs" / "your-own-game.md"


def test_the_tutorial_plays_step_by_step_in_one_campaign(players):
    file = paths.rulesets_folder() / "lantern-wars.toml"
    file.parent.mkdir(parents=True)
    blocks = re.findall(
        r"^```(?:toml tutorial|text tutorial|text log)\n(.*?)^```", TUTORIAL.read_text("utf-8"), re.M | re.S
    )
    assert len(blocks) == 7 * 3
    text, table = "", None
    for rules, commands, promised in zip(blocks[::3], blocks[1::3], blocks[2::3], strict=True):
        text += f"\n{rules}"
        file.write_text(text, encoding="utf-8")
        table = table or players("lantern-wars")
        log = "\n".join(map(table.log, commands.splitlines()))
        assert [line for line in promised.splitlines() if line not in log] == [], log
