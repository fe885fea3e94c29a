"""Rewrites the key reference at the end of docs/house-rules.md from each game's schema.

python scripts/write_key_reference.py
"""

import tomllib
from collections.abc import Iterator
from pathlib import Path

from msgspec import inspect

from companion.games import game_ids, schema_for
from companion.rulebook.files import shipped_file
from companion.rulebook.reading import Key, keys_of, members
from companion.rulebook.schema import Profile, Rules

PAGE = Path(__file__).resolve().parent.parent / "docs" / "house-rules.md"
MARKER = "<!-- scripts/write_key_reference.py writes everything below. -->\n"


def rows(keys: dict[str, Key], prefix: str = "") -> Iterator[str]:
    for key in keys.values():
        name, kind = prefix + key.name, members(key.type)[0]
        if isinstance(kind, inspect.DictType):
            name, kind = f"{name}.NAME", members(kind.value_type)[0]
        if isinstance(kind, inspect.ListType) and isinstance(members(kind.item_type)[0], inspect.StructType):
            name, kind = f"{name}[]", members(kind.item_type)[0]
        if isinstance(kind, inspect.StructType):
            yield from rows(keys_of(kind), f"{name}.")
        elif key.name != "profiles":
            takes = Key(name, kind, "", False).takes if name.endswith("NAME") else key.takes
            needed = " (required)" * (key.required and ("NAME" in prefix or "[]" in prefix))
            yield f"| `{name}` | {takes}{needed} | {key.meaning} |"


def reference() -> str:
    head = ["| Key | Takes | Meaning |", "|---|---|---|"]
    shared = [*rows(keys_of(Rules)), *rows(keys_of(Profile), "profiles.NAME.")]
    lines = ["", "### Every game", "", *head, *shared]
    for game in game_ids():
        name = tomllib.loads(shipped_file(game).read_text(encoding="utf-8"))["name"]
        lines += ["", f"### {name}", "", *head, *(row for row in rows(keys_of(schema_for(game))) if row not in shared)]
    return "\n".join(lines) + "\n"


def page() -> str:
    return PAGE.read_text(encoding="utf-8").partition(MARKER)[0] + MARKER + reference()


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
