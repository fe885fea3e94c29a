"""Freezes today's save format as tests/fixtures/format-N, which every later version must open whole.

    python scripts/freeze_format.py

Run it once, as a format is released. For each game with a demo, and one written in TOML, it writes a campaign of two
battles, a warband, a house-rule file, and what each of them should give. It never overwrites.
"""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

from companion.errors import CompanionError
from companion.referee import campaigns, demos
from companion.referee.referee import Referee
from companion.storage import files
from companion.storage.migrations import FORMAT

FIXTURES = Path(__file__).resolve().parent.parent / "tests" / "fixtures"
STARTERS = ("forty-k",)  # stands for the games written in TOML

# tests/referee/test_released_formats.py plays on with these names.
SCRIPT = """\
weapon "Old faithful" {weapon}
add "Zoë O'Neil" side=Red {profile} weapons=old-faithful
add 斥候 side=Red
add Foe side=Blue {profile} count=2
trait steady on=hit add=1 fighters=斥候
counter luck-points for=fighter
set Zo luck-points=2
start first=Red title="The ford" rounds=4
score Red 3 bridge
shoot Zo Foe-1 old-faithful 14 force
amend 4 force
finish winner=Red
set Foe-1 dead=no out=no damage=0
set Foe-2 dead=no out=no damage=0
mark Foe-2 limp lasting level=2
start first=Red bench=斥候
shoot Zo Foe-1 old-faithful 8 force
set Foe-1 dead=no out=no damage=0
engage Zo Foe-2
mark Foe-1 dazzled rounds=2
mark Foe-2 winded ends=next-turn
note To be continued
damage Foe-1 1
undo"""

CLUB = """\
found Reik reikland
hire Boss side=Reik profile=captain
hire Bows side=Reik profile=marksman count=2
buy Bows-1 bow
buy stash sword side=Reik"""


def script_for(referee: Referee) -> list[str]:
    rules = referee.view().rules
    ranged = next((key for key, weapon in rules.weapons.items() if weapon.ranged), None)
    profile = next((f"profile={key}" for key in rules.profiles), "")
    script = SCRIPT.format(weapon=f"like={ranged}" if ranged else "", profile=profile).splitlines()
    if "reikland" in rules.lists:
        place = script.index("finish winner=Red") + 1
        script[place:place] = CLUB.splitlines()
    return script


def result(referee: Referee, line: str) -> dict[str, object]:
    try:
        reply = referee.run(line)
    except CompanionError as error:
        sys.exit(f"{referee.state.ruleset}: {line}: {error}")
    assert reply is not None
    return reply.result


def new_campaign(name: str, ruleset: str) -> Referee:
    return Referee.open(campaigns.create(name, campaigns.load_ruleset(ruleset)), seed=1)


def write_json(path: Path, value: object) -> None:
    path.write_bytes(json.dumps(value, indent=1, ensure_ascii=False).encode() + b"\n")


def freeze_game(game: str, target: Path) -> None:
    target.mkdir()
    with new_campaign(f"Frozen {game}", game) as referee:
        for line in script_for(referee):
            result(referee, line)
        story = [event.label for _, event in referee.store.story()]
        write_json(target / "expected.json", {"show": result(referee, "show"), "story": story})
        shutil.copyfile(str(result(referee, "save-warband Red")["path"]), target / "warband.toml")
        shutil.copyfile(str(result(referee, "export-rules")["path"]), target / "house-rules.toml")
    for name in (files.STATE, files.JOURNAL):
        shutil.copyfile(referee.store.folder / name, target / name)

    with new_campaign(f"Warband {game}", game) as referee:
        result(referee, f'recruit "{target / "warband.toml"}"')
        warband = result(referee, "show")
    with new_campaign(f"House rules {game}", str(target / "house-rules.toml")) as referee:
        result(referee, "add Ash side=Red weapons=old-faithful")
        result(referee, "add Bru side=Blue")
        house = {"odds": result(referee, "odds Ash Bru 8"), "settings": result(referee, "show")["settings"]}
    write_json(target / "expected-files.json", {"warband": warband, "house-rules": house})


def freeze(fixtures: Path) -> Path:
    """Plays in the data folder, so set COMPANION_HOME first."""
    target = fixtures / f"format-{FORMAT}"
    if target.exists():
        sys.exit(f"{target} exists, and a frozen format is never rebuilt. To change the format, raise FORMAT.")
    with files.staged_folder(fixtures) as draft:
        for game in (*demos.examples(), *STARTERS):
            freeze_game(game, draft / game)
        draft.rename(target)
    return target


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["COMPANION_HOME"] = home
        print(f"Wrote {freeze(FIXTURES)}")
