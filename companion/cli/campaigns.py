"""`new`, `list` and `paths`."""

import sys
from argparse import Namespace
from datetime import datetime

from companion import paths
from companion.storage import library
from companion.text import count_of


def new(arguments: Namespace) -> None:
    from companion.referee import campaigns

    ruleset = campaigns.load_ruleset(arguments.ruleset)
    folder = campaigns.create(arguments.name, ruleset)
    print(f"Created {arguments.name}, playing {ruleset.name}. Open it with: companion play {folder.name}")


def list_campaigns(arguments: Namespace) -> None:
    found = library.campaigns(archived=arguments.archived)
    if not found:
        print("No campaigns. Try `companion demo`, or `companion new NAME --ruleset ID`.", file=sys.stderr)
    for summary in found:
        progress = f"round {summary.turn.round}" if summary.turn else count_of(summary.battles, "battle")
        state = summary.problem or f"{summary.ruleset}, {count_of(summary.fighters, 'fighter')}, {progress}"
        print(f"{summary.name}  ({state}; {datetime.fromtimestamp(summary.modified):%Y-%m-%d %H:%M})")


def show_paths(arguments: Namespace) -> None:
    places = {
        "campaigns": paths.campaigns_folder(),
        "rulesets": paths.rulesets_folder(),
        "warbands": paths.warbands_folder(),
        "exports": paths.exports_folder(),
        "settings": paths.settings_file(),
        "error log": paths.error_log(),
        "shipped rulesets": paths.shipped("rulesets"),
    }
    for name, place in places.items():
        print(f"{name + ':':18}{place}")
