"""Making campaigns: an empty one from a ruleset, or a copy of a shipped example."""

import re
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from companion import paths
from companion.errors import StorageError
from companion.games import schema_for
from companion.model.campaign import Campaign
from companion.rulebook import files
from companion.rulebook.files import Ruleset
from companion.storage import library, lock
from companion.storage.files import JOURNAL
from companion.storage.store import peek
from companion.text import clean_name, keyword, match, slug


def rulesets() -> list[Ruleset]:
    """Every installed ruleset. A broken one comes with its faults, and never stops the others."""
    found = [files.load(path, schema_for) for path in files.installed()]
    parts = {part for ruleset in found for part in ruleset.parts}
    return [ruleset for ruleset in found if ruleset.path not in parts]


def load_ruleset(reference: str) -> Ruleset:
    return files.load(files.locate(reference), schema_for)


def create(name: str, ruleset: Ruleset) -> Path:
    source = "" if ruleset.shipped else str(ruleset.path)
    name = clean_name(name, "A campaign's name")
    return library.create(Campaign(name, ruleset.id, source, rules=ruleset.sound().document))


def examples() -> dict[str, Path]:
    """The shipped examples by ruleset id, in the order that `saves/index.txt` gives."""
    folder = paths.shipped("saves")
    return {name: folder / name for name in (folder / "index.txt").read_text(encoding="utf-8").split()}


def example(ruleset_id: str | None = None) -> Path:
    known = examples()
    return match(keyword(ruleset_id), known, "demo") if ruleset_id else next(iter(known.values()))


def copy_example(folder: Path) -> Path:
    return library.adopt_example(folder)


def demo_copy(folder: Path) -> Path:
    """A copy of the example that nobody has played in or has open. One is made only if there is none."""
    state = library.example_state(folder)
    for copy in sorted(paths.campaigns_folder().glob(f"{slug(state.name, 'campaign')}*")):
        with suppress(StorageError, OSError):
            if _is_untouched(copy, folder, state):
                with lock.held(copy):
                    return copy
    return library.adopt_example(folder)


def _is_untouched(copy: Path, example: Path, state: Campaign) -> bool:
    """Its journal is the example's, with one more line if it had to be numbered, and its state wasn't edited."""
    own, original = (copy / JOURNAL).read_bytes(), (example / JOURNAL).read_bytes()
    if not own.startswith(original) or (added := own.count(b"\n", len(original))) > 1:
        return False
    found = peek(copy).state
    name = re.escape(state.name) + (" [0-9]+" if added else "")
    return bool(re.fullmatch(name, found.name)) and replace(found, name=state.name) == state
