"""Writes docs/reference/ and the end of docs/effects.md from each game's schema and vocabulary.

python scripts/write_key_reference.py
"""

import tomllib
from collections.abc import Iterator
from pathlib import Path

from msgspec import inspect

from companion.games import game_ids, schema_for
from companion.rulebook.effect_checks import PLAIN_NAMES
from companion.rulebook.effects import ATTACK, Effect, Vocabulary
from companion.rulebook.files import shipped_file
from companion.rulebook.reading import Key, keys_of, members
from companion.rulebook.readings import FIGHTER_NAMES
from companion.rulebook.schema import Profile, Rules

DOCS = Path(__file__).resolve().parent.parent / "docs"
MARKER = "<!-- scripts/write_key_reference.py writes everything below. -->"
KEYS = ["| Key | Takes | Meaning |", "|---|---|---|"]


def rows(keys: dict[str, Key], prefix: str = "") -> Iterator[str]:
    for key in keys.values():
        name, kind = prefix + key.name, members(key.type)[0]
        if key.name == "effects" and isinstance(kind, inspect.ListType):
            yield f"| `{name}` | a list of [effects](../effects.md) | {key.meaning} |"
            continue
        if isinstance(kind, inspect.DictType):
            name, kind = f"{name}.NAME", members(kind.value_type)[0]
        if isinstance(kind, inspect.ListType) and isinstance(members(kind.item_type)[0], inspect.StructType):
            name, kind = f"{name}[]", members(kind.item_type)[0]
        if isinstance(kind, inspect.StructType):
            yield from rows(keys_of(kind), f"{name}.")
        elif key.name != "profiles":
            takes = Key(name, kind, "", False).takes if name.endswith("NAME") else key.takes
            if key.required and ("NAME" in prefix or "[]" in prefix):
                takes += " (required)"
            yield f"| `{name}` | {takes} | {key.meaning} |"


def shared_rows() -> list[str]:
    return [*rows(keys_of(Rules)), *rows(keys_of(Profile), "profiles.NAME.")]


def game_name(game: str) -> str:
    return str(tomllib.loads(shipped_file(game).read_text(encoding="utf-8"))["name"])


def shared_page() -> list[str]:
    games = ", ".join(f"[{game_name(game)}]({game}.md)" for game in game_ids())
    return [
        "# Ruleset keys",
        "",
        "These hold in every game. `NAME` stands for a key of your choosing, and `[]` for a row of a list. A profile",
        "also takes each stat under `defaults`. [House rules](../house-rules.md) says how to use them.",
        "",
        f"Each game adds its own: {games}.",
        "",
        *KEYS,
        *shared_rows(),
    ]


def vocabulary_lines(vocabulary: Vocabulary) -> Iterator[str]:
    yield from ("| `on` | Is | Takes | Acts for |", "|---|---|---|---|")
    for name, point in ({"attack": ATTACK} | vocabulary.points).items():
        takes = ", ".join(f"`{verb}`" for verb in sorted(point.takes))
        yield f"| `{name}` | {point.help} | {takes} | the {point.bearer} |"
    names = dict(vocabulary.facts)
    names |= {f"attacker.{name}`, `target.{name}": help for name, help in vocabulary.tracked.items()}
    names |= {f"test.{name}": help for name, help in vocabulary.tests.items()}
    names |= {f"hit.{tag}": "The game gave the hit this tag" for tag in vocabulary.tags}
    if names:
        yield from ("", "| Name | Reads |", "|---|---|")
        yield from (f"| `{name}` | {help} |" for name, help in names.items())
    if vocabulary.modifiers:
        yield from ("", f"`ignore` can name these modifiers: {', '.join(f'`{m}`' for m in vocabulary.modifiers)}.")


def game_page(game: str) -> list[str]:
    schema, shared = schema_for(game), shared_rows()
    lines = [f"# {game_name(game)}: reference", ""]
    if schema.VOCABULARY.points:
        lines += [
            "## Points and names",
            "",
            "What [effects](../effects.md) can name, besides what all games share.",
            "",
        ]
        lines += [*vocabulary_lines(schema.VOCABULARY), ""]
    lines += ["## Ruleset keys", "", "Besides [those of every game](README.md).", ""]
    return [*lines, *KEYS, *(row for row in rows(keys_of(schema)) if row not in shared)]


def effects_page(path: Path) -> str:
    names = PLAIN_NAMES | {f"attacker.{name}`, `target.{name}": help for name, help in FIGHTER_NAMES.items()}
    games = (f"- [{game_name(game)}](reference/{game}.md)" for game in game_ids())
    lines = [MARKER, "", "| Name | Reads |", "|---|---|", *(f"| `{name}` | {help} |" for name, help in names.items())]
    lines += ["", "## Every key of an effect", "", *KEYS, *rows(keys_of(Effect))]
    lines += ["", "## Each game's points and names", "", *games, ""]
    return path.read_text(encoding="utf-8").partition(MARKER)[0] + "\n".join(lines)


def pages() -> dict[Path, str]:
    written = {"README": shared_page()} | {game: game_page(game) for game in game_ids()}
    texts = {DOCS / "reference" / f"{name}.md": "\n".join([MARKER, "", *lines, ""]) for name, lines in written.items()}
    return texts | {DOCS / "effects.md": effects_page(DOCS / "effects.md")}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8", newline="\n")
