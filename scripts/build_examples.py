"""Plays each script in saves/scripts/ into an example campaign in saves/.

    python scripts/build_examples.py [RULESET ...]

A script's first line is `# Name of the campaign`. Every die is written in it, so the example comes out the same.
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from companion.errors import CompanionError
from companion.referee import campaigns
from companion.referee.referee import Referee

SAVES = Path(__file__).resolve().parent.parent / "saves"


def build(script: Path, target: Path) -> None:
    first, *lines = script.read_text(encoding="utf-8").splitlines()
    folder = campaigns.create(first.lstrip("# "), campaigns.load_ruleset(script.stem))
    with Referee.open(folder, app_may_roll=False) as referee:
        for number, line in enumerate(lines, 2):
            try:
                referee.run(line)
            except CompanionError as error:
                sys.exit(f"{script.name}, line {number}: {error}")
    target.mkdir(exist_ok=True)
    for name in ("campaign.toml", "journal.jsonl"):
        shutil.copyfile(folder / name, target / name)


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["COMPANION_HOME"] = home
        for script in sorted((SAVES / "scripts").glob("*.txt")):
            if script.stem in sys.argv[1:] or len(sys.argv) == 1:
                build(script, SAVES / script.stem)


if __name__ == "__main__":
    main()
