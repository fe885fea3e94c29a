"""Writes docs/reference/ and the end of docs/effects.md from each game's schema and vocabulary.

python scripts/write_key_reference.py
"""

import tomllib
from collections.abc import Iterator
from pathlib import Path

from msgspec import inspect

from companion.games import game_ids, schema_for
from companion.games.custom import army_lists, language, trackers
from companion.games.custom import schema as custom
from companion.rulebook.dotted_names import FIGHTER_NAMES
from companion.rulebook.effect_checks import PLAIN_NAMES
from companion.rulebook.effects import ATTACK, Effect, Vocabulary
from companion.rulebook.expression import Expression
from companion.rulebook.files import shipped_file
from companion.rulebook.reading import Key, keys_of, members
from companion.rulebook.schema import Profile, Rules, Topic, Weapon

DOCS = Path(__file__).resolve().parent.parent / "docs"
MARKER = "<!-- scripts/write_key_reference.py writes everything below. -->"
KEYS = ["| Key | Takes | Meaning |", "|---|---|---|"]
SECTIONS: dict[type, str] = {
    language.Stat: "A stat or weapon key",
    custom.Weapon: "A weapon",
    language.CounterRule: "A counter",
    language.TurnRules: "The turn",
    language.Deed: "A deed",
    language.EventRule: "An event",
    language.AttackRules: "An attack",
    language.OptionRule: "An option",
    language.Refusal: "A refusal",
    language.FreeHits: "Free hits",
    language.RollRule: "A roll",
    language.Always: "Natural faces",
    language.Rung: "A rung",
    language.ModifierRule: "A modifier",
    language.StepRule: "A step",
    language.TestRule: "A test",
    language.HarmRule: "Harm",
    language.Shrug: "The roll to ignore damage",
    language.RollTable: "A table",
    language.RowRule: "A row",
    language.ResultRule: "A result",
    army_lists.ArmyLists: "Army lists",
    army_lists.Ability: "An ability",
    Topic: "A topic",
}
# The sections that only add keys to another.
BASES: dict[type, type] = {
    custom.Weapon: Weapon,
    language.EventRule: language.ResultRule,
    language.ModifierRule: Effect,
    language.StepRule: language.RollRule,
    language.TestRule: language.RollRule,
    language.Shrug: language.RollRule,
    language.RowRule: language.ResultRule,
}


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
        "So does [a game written in TOML](custom.md).",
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


def custom_page() -> list[str]:
    """Each kind of table is listed once, since most can stand in several places."""
    lines = ["# A game written in TOML: reference", ""]
    lines += ["[Your own game](../your-own-game.md) shows these keys at work. They come besides"]
    lines += ["[those of every game](README.md). Where a key takes a list of tables, one table alone will do."]
    listed = set(keys_of(Rules)) - {"turn"}
    own = {name: key for name, key in keys_of(custom.Rules).items() if name not in listed}
    for heading, keys in (("The file", own), *((each, keys_of(kind)) for kind, each in SECTIONS.items())):
        lines += ["", f"## {heading}", ""]
        if base := next((BASES[kind] for kind in BASES if SECTIONS[kind] == heading), None):
            keys = {name: key for name, key in keys.items() if name not in keys_of(base)}
            lines += [f"It has the keys of {section_link(base)}, and these.", ""]
        lines += [*KEYS, *map(section_row, keys.values())]
    names = custom.FACTS | custom.NAMED_BY_THE_FILE
    names |= {f"weapon.{name}": help for name, help in trackers.WEAPON_NAMES.items()}
    names |= {f"side.{name}": help for name, help in trackers.SIDE_NAMES.items()}
    lines += ["", "## Points and names", "", "What [effects](../effects.md) and expressions can name, besides what all"]
    lines += ["games share. Each step, test, table and weapon key is a point too, and so are `range` and the roll to"]
    lines += ["ignore damage. The first two take the keys of a roll, and the others those of a number.", ""]
    return [*lines, *vocabulary_lines(Vocabulary(custom.POINTS, names, trackers.FIGHTER_NAMES, modifiers=("mod",)))]


def section_link(kind: type) -> str:
    if kind is Effect:
        return "[an effect](../effects.md#every-key-of-an-effect)"
    if kind is Weapon:
        return "[any weapon](README.md)"
    return f"[{SECTIONS[kind].lower()}](#{SECTIONS[kind].lower().replace(' ', '-')})"


def section_row(key: Key) -> str:
    kind, takes, each = members(key.type)[0], key.takes, ""
    if isinstance(kind, inspect.DictType):
        kind, each = members(kind.value_type)[0], "by name, each "
        takes = each + Key(key.name, kind, "", False).takes
    elif isinstance(kind, inspect.ListType):
        kind, each = members(kind.item_type)[0], "a list, each "
    if isinstance(kind, inspect.StructType):
        takes = each + section_link(kind.cls)
    takes = takes.replace(Expression.TAKES, "an expression")
    return f"| `{key.name}` | {takes}{' (required)' if key.required else ''} | {key.meaning} |"


def effects_page(path: Path) -> str:
    names = PLAIN_NAMES | {f"attacker.{name}`, `target.{name}": help for name, help in FIGHTER_NAMES.items()}
    games = (f"- [{game_name(game)}](reference/{game}.md)" for game in game_ids())
    lines = [MARKER, "", "| Name | Reads |", "|---|---|", *(f"| `{name}` | {help} |" for name, help in names.items())]
    lines += ["", "## Every key of an effect", "", *KEYS, *rows(keys_of(Effect))]
    lines += ["", "## Each game's points and names", "", *games, "- [A game written in TOML](reference/custom.md)", ""]
    return path.read_text(encoding="utf-8").partition(MARKER)[0] + "\n".join(lines)


def pages() -> dict[Path, str]:
    written = {"README": shared_page()} | {game: game_page(game) for game in game_ids()} | {"custom": custom_page()}
    texts = {DOCS / "reference" / f"{name}.md": "\n".join([MARKER, "", *lines, ""]) for name, lines in written.items()}
    return texts | {DOCS / "effects.md": effects_page(DOCS / "effects.md")}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8", newline="\n")
