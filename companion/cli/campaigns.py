"""`new`, `list` and `paths`."""

from argparse import Namespace
from datetime import datetime

from companion import paths
from companion.cli.output import show, warn
from companion.storage import library
from companion.text import count_of


def new(arguments: Namespace) -> None:
    from companion.referee import campaigns

    ruleset = campaigns.load_ruleset(arguments.ruleset)
    folder = campaigns.create(arguments.name, ruleset)
    show(
        f"Created {arguments.name}, playing {ruleset.name}. Open it with: companion play {folder.name}",
        saved="The campaign was created.",
    )


def list_campaigns(arguments: Namespace) -> None:
    found = library.campaigns(archived=arguments.archived)
    if not found:
        warn("No campaigns. Try `companion demo`, or `companion new NAME --ruleset ID`.")
    for summary in found:
        progress = f"round {summary.turn.round}" if summary.turn else count_of(summary.battles, "battle")
        state = summary.problem or f"{summary.ruleset}, {count_of(summary.fighters, 'fighter')}, {progress}"
        show(f"{summary.name}  ({state}; {datetime.fromtimestamp(summary.modified):%Y-%m-%d %H:%M})")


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
        show(f"{name + ':':18}{place}")
