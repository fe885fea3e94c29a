"""`rulesets` and `rulesets check`."""

from argparse import Namespace

from companion.cli.output import show, warn
from companion.referee import campaigns
from companion.text import count_of, printable


def list_rulesets(arguments: Namespace) -> None:
    for ruleset in campaigns.rulesets():
        state = f"broken, {count_of(len(ruleset.faults), 'fault')}" if ruleset.faults else ruleset.name
        show(printable(f"{ruleset.id:20} {state}{'' if ruleset.shipped else f'  ({ruleset.path})'}"))
        for fault in ruleset.faults:
            warn(f"  {fault}")


def check(arguments: Namespace) -> None:
    ruleset = campaigns.load_ruleset(arguments.file)
    for doubt in ruleset.doubts:
        warn(doubt)
    ruleset.sound()
    weapons, profiles = (len(ruleset.document.get(part, ())) for part in ("weapons", "profiles"))
    show(
        f"{ruleset.path.name} is sound: {ruleset.name}, {count_of(weapons, 'weapon')}, {count_of(profiles, 'profile')}."
    )
