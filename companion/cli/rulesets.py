"""`rulesets` and `rulesets check`."""

import sys
from argparse import Namespace

from companion.referee import campaigns
from companion.text import count_of, printable


def list_rulesets(arguments: Namespace) -> None:
    for ruleset in campaigns.rulesets():
        state = f"broken, {count_of(len(ruleset.faults), 'fault')}" if ruleset.faults else ruleset.name
        print(printable(f"{ruleset.id:20} {state}{'' if ruleset.shipped else f'  ({ruleset.path})'}"))
        for fault in ruleset.faults:
            print(printable(f"  {fault}"), file=sys.stderr)


def check(arguments: Namespace) -> None:
    ruleset = campaigns.load_ruleset(arguments.file)
    for doubt in ruleset.doubts:
        print(printable(doubt), file=sys.stderr)
    ruleset.sound()
    weapons, profiles = (len(ruleset.document.get(part, ())) for part in ("weapons", "profiles"))
    print(
        f"{ruleset.path.name} is sound: {ruleset.name}, {count_of(weapons, 'weapon')}, {count_of(profiles, 'profile')}."
    )
