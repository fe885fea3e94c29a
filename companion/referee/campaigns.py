"""Finding and copying rulesets, and making a campaign from one."""

import json
import re
from pathlib import Path

from companion import paths
from companion.disk import write_atomically
from companion.errors import InputError, StorageError
from companion.games import CUSTOM, schema_for
from companion.model.campaign import Campaign
from companion.rulebook import files
from companion.rulebook.files import Ruleset
from companion.storage import library
from companion.text import clean_name, keyword, match, slug


def rulesets() -> list[Ruleset]:
    """The full games, the starters, then the players' own."""
    return [*sorted(_loaded(files.shipped_files()), key=is_starter), *own_rulesets()]


def shipped_outlines() -> list[Ruleset]:
    """For a menu, in the same order. Load the one that is picked."""
    return sorted(map(files.outline, files.shipped_files()), key=is_starter)


def own_rulesets() -> list[Ruleset]:
    """A broken one comes with its faults, and never stops the others."""
    return _loaded(files.own_files())


def _loaded(ruleset_files: list[Path]) -> list[Ruleset]:
    found = [files.load(path, schema_for) for path in ruleset_files]
    parts = {part for ruleset in found for part in ruleset.parts}
    return [ruleset for ruleset in found if ruleset.path not in parts]


def is_written_in_toml(ruleset: Ruleset) -> bool:
    return keyword(str(ruleset.document.get("game", ""))) == CUSTOM


def is_starter(ruleset: Ruleset) -> bool:
    return ruleset.shipped and is_written_in_toml(ruleset)


def starter(ruleset_id: str) -> Ruleset:
    starters = {ruleset.id: ruleset for ruleset in shipped_outlines() if is_starter(ruleset)}
    return match(keyword(ruleset_id), starters, "starter")


def copy_ruleset(ruleset: Ruleset, name: str) -> Path:
    """A copy in the players' folder, comments and all, under this name. It never replaces or hides a ruleset."""
    name = clean_name(name, "A game's name")
    path = paths.rulesets_folder() / f"{slug(name, 'my-game')}.toml"
    if keyword(path.stem) in (keyword(each.stem) for each in files.installed()):
        raise InputError(f'There is already a ruleset called "{path.stem}": choose another name.')
    line = f"name = {json.dumps(name, ensure_ascii=False)}"
    text = re.sub(r"(?m)^name *=.*", lambda _: line, ruleset.path.read_text(encoding="utf-8"), count=1)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, text.encode())
    except OSError as error:
        raise StorageError(f"{path} couldn't be written: {error.strerror or error}. Mend that and try again.") from None
    return path


def load_ruleset(reference: str) -> Ruleset:
    return files.load(files.locate(reference), schema_for)


def create(name: str, ruleset: Ruleset) -> Path:
    source = "" if ruleset.shipped else str(ruleset.path)
    name = clean_name(name, "A campaign's name")
    return library.create(Campaign(name, ruleset.id, source, rules=ruleset.sound().document))
