"""`rulesets`, `rulesets check` and `rulesets copy`."""

from argparse import Namespace

from msgspec.structs import replace

from companion import limits
from companion.cli.output import show, warn
from companion.referee import campaigns
from companion.rulebook.files import Ruleset
from companion.text import count_of, printable


def list_rulesets(arguments: Namespace) -> None:
    """Standard output has one line for each ruleset and nothing else, since scripts read it."""
    for ruleset in campaigns.rulesets():
        state = f"broken, {count_of(len(ruleset.faults), 'fault')}" if ruleset.faults else ruleset.name
        if campaigns.is_starter(ruleset):
            state += "  (starter)"
        elif not ruleset.shipped:
            state += f"  ({ruleset.path})"
        show(printable(f"{ruleset.id:20} {state}"))
        for fault in ruleset.faults:
            warn(f"  {fault}")
    warn('My own game: `companion rulesets copy STARTER "My game"` copies a starter for you to edit.')


def check(arguments: Namespace) -> None:
    ruleset = campaigns.load_ruleset(arguments.file)
    for doubt in ruleset.doubts:
        warn(doubt)
    ruleset.sound()
    tried = _try(ruleset) if campaigns.is_written_in_toml(ruleset) else ""
    weapons, profiles = (len(ruleset.document.get(part, ())) for part in ("weapons", "profiles"))
    show(
        f"{ruleset.path.name} is sound: {ruleset.name}, {count_of(weapons, 'weapon')}, {count_of(profiles, 'profile')}."
    )
    if tried:
        show(tried)


def _try(ruleset: Ruleset) -> str:
    from companion.referee.trying import try_attacks

    tried, file = try_attacks(ruleset), ruleset.path.name
    for bout in tried.slow.values():
        warn(f"{file}: the odds were too long for the panel to show at once, and so weren't tried, as {bout}.")
    replace(ruleset, faults=[f"{file}: {fault}" for fault in tried.faults.values()]).sound()
    attacks = count_of(tried.attacks, "attack")
    if tried.is_complete:
        return f"Each weapon was tried on each profile: {attacks}."
    return f"Only {attacks} were tried: the limit is {limits.ATTACKS_TRIED:,}, or {limits.SECONDS_OF_TRYING} seconds."


def copy(arguments: Namespace) -> None:
    path = campaigns.copy_ruleset(campaigns.starter(arguments.starter), arguments.name)
    show(printable(f"Your game is in {path}"))
    show(printable(f"Edit it, check it with `companion rulesets check {path.stem}`, and pick it under New campaign."))
