"""The shipped examples, and the copies of them that `demo` opens."""

import re
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from companion import paths
from companion.errors import InputError, StorageError
from companion.model.campaign import Campaign
from companion.storage import library, lock
from companion.storage.files import JOURNAL
from companion.storage.store import peek
from companion.text import keyword, match, slug


def examples() -> dict[str, Path]:
    """The shipped examples by ruleset id, in the order that `saves/index.txt` gives."""
    folder = paths.shipped("saves")
    return {name: folder / name for name in (folder / "index.txt").read_text(encoding="utf-8").split()}


def example(ruleset_id: str | None = None) -> Path:
    known = examples()
    if not ruleset_id:
        return next(iter(known.values()))
    try:
        return match(keyword(ruleset_id), known, "demo")
    except InputError as error:
        raise InputError(f"{error} Any other game begins from New campaign, on the home screen.") from None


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
