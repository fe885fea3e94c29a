"""The file that a campaign's copy of the rules came from."""

from pathlib import Path

from companion.errors import InputError
from companion.games import schema_for
from companion.model.campaign import Campaign
from companion.rulebook import files
from companion.rulebook.document import Document

SOURCE_CHANGED = "The ruleset's file differs from this campaign's copy. The command `rules update` shows how."


def source_rules(state: Campaign) -> Document:
    """The campaign's ruleset as its file reads today."""
    if state.source and not Path(state.source).is_file():
        own = [path for path in files.installed() if path.name == Path(state.source).name]
        moved = files.load(own[-1], schema_for) if own else None
        if moved is None or moved.shipped:
            raise InputError(f"The ruleset file {state.source} is gone: put it back, or in your rulesets folder.")
        return moved.sound().document
    path = Path(state.source) if state.source else files.shipped_file(state.ruleset)
    return files.load(path, schema_for).sound().document


def source_has_changed(state: Campaign) -> bool:
    """A file that is gone or broken has nothing to offer."""
    try:
        return source_rules(state) != state.rules
    except InputError:
        return False
