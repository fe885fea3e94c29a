"""What the headers of a roster sheet mean in one game."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, Literal, NamedTuple

from companion.engine.game import Game
from companion.exchange.rosters.joining import lasting_trackers
from companion.games import game_for, game_ids
from companion.rulebook.checking import stat_keys
from companion.text import fold


class Meaning(NamedTuple):
    kind: Literal["field", "stat", "tracker"]
    key: str
    rank: int = 0  # of two columns with one meaning, the lower rank has it


class Column(NamedTuple):
    place: int
    header: str
    meaning: Meaning


GUESS = 3  # the rank of a header that often means something else
LISTS = ("weapons", "equipment", "traits", "kit", "conditions")

# Each field's sure synonyms, then its doubtful ones.
_FIELDS = {
    "name": ("fighter name, unit name, model name, character name", "fighter, character, warrior, unit, model, hero"),
    "side": ("warband, team, gang, warband name, team name", "faction, army, force, player"),
    "profile": ("template, archetype", "type, class, role, unit type, fighter type"),
    "count": ("qty, quantity, copies, how many", "amount"),
    "models": ("model count, unit size, squad size, number of models, no of models", "size"),
    "ammo": ("ammunition", ""),
    "weapons": (
        "weapon, guns, gun, armament, ranged weapon, ranged weapons, melee weapon, melee weapons, sidearm, "
        "primary weapon, secondary weapon",
        "",
    ),
    "equipment": ("gear, wargear, loadout, weapons and equipment, weapons equipment", ""),
    "traits": ("trait, skills, skill, special rules, abilities, ability, talents, keywords, special", ""),
    "kit": ("items, item, inventory", ""),
    "damage taken": ("wounds taken", ""),
    "shock taken": ("", ""),
    "models left": ("", ""),
    "status": ("", ""),
    "conditions": ("condition", ""),
    "game": ("", ""),
}
_ARMOUR = "armour, armor, arm, sv, save, armour save, armor save"
_INVULNERABLE = "invulnerable, inv, invuln, invulnerable save, ward"
# A stat or tracker whose key is one of a group's words answers to them all.
_GROUPS = (
    "health, wounds, w, hp, hit points, max wounds, max hp, max health",
    _ARMOUR,
    _INVULNERABLE,
    "bs, ballistic skill",
    "ws, weapon skill",
    "m, move, movement, mv",
    "s, strength, str",
    "t, toughness, tough",
    "i, initiative, init",
    "a, attacks, att, atk",
    "ld, leadership",
    "defence, defense",
    "willpower, will, wp",
    "max shock, shock",
    "xp, experience, exp",
)


def squashed(text: str) -> str:
    """Letters and digits alone, in which `Hit_Points` and `hit points` are equal."""
    return re.sub(r"[\W_]+", "", fold(text))


def is_protection(stat: str) -> bool:
    """Whether a dash under this stat means that the fighter has none."""
    return squashed(stat) in _words(_ARMOUR) + _words(_INVULNERABLE)


def _words(listed: str) -> list[str]:
    return [squashed(word) for word in listed.split(",") if word]


def _synonyms(key: str, description: str) -> Iterator[tuple[str, int]]:
    yield squashed(key), 0
    # A description that opens with a few words is the stat's full name: "Ballistic Skill", "Wounds per model".
    opening = re.split(r"[,:;(.]| per ", description)[0]
    if opening[:1].isalpha() and len(opening.split()) <= 2:
        yield squashed(opening), 1
    for group in map(_words, _GROUPS):
        if squashed(key) in group:
            yield from ((word, 2) for word in group)
    if key.isalpha() and len(key) > 5:
        yield key[:3], GUESS


@cache
def vocabulary(game: Game[Any], without: frozenset[str] = frozenset()) -> dict[str, Meaning]:
    """Every header that means something in this game, apart from these stats."""
    offers = [
        (word, Meaning("stat", stat, rank))
        for stat, key in stat_keys(game.schema).items()
        if stat not in without
        for word, rank in _synonyms(stat, key.meaning)
    ]
    for name, (sure, doubtful) in _FIELDS.items():
        ranked = ((name, 0), (sure, 2), (doubtful, GUESS))
        offers += [(word, Meaning("field", name, rank)) for words, rank in ranked for word in _words(words)]
    for tracker in lasting_trackers(game):
        sure_words = ((word, rank) for word, rank in _synonyms(tracker.key, "") if rank < GUESS)
        offers += [(word, Meaning("tracker", tracker.key, rank)) for word, rank in sure_words]
    known: dict[str, Meaning] = {}
    for word, meaning in sorted(offers, key=lambda offer: offer[1].rank):
        known.setdefault(word, meaning)
    return known


def _meaning_of(header: str, known: dict[str, Meaning]) -> Meaning | None:
    if len(header) > 100:
        return None
    bare = squashed(re.sub(r"[(\[].*", "", header))
    if meaning := known.get(squashed(header)) or known.get(bare):
        return meaning
    numbered = known.get(bare.rstrip("0123456789"))
    return numbered if numbered and numbered.key in LISTS else None


def columns_of(headers: list[str], game: Game[Any], without: frozenset[str] = frozenset()) -> list[Column]:
    """The headers that mean something. Lists may have many columns; otherwise only the likeliest are kept."""
    known = vocabulary(game, without)
    found = [
        Column(place, " ".join(header.split()), meaning)
        for place, header in enumerate(headers)
        if (meaning := _meaning_of(header, known))
    ]
    best = {each.meaning[:2]: each.meaning.rank for each in sorted(found, key=lambda each: -each.meaning.rank)}
    return [each for each in found if each.meaning.key in LISTS or each.meaning.rank == best[each.meaning[:2]]]


def namesakes(columns: list[Column], rows: list[list[str]], game: Game[Any]) -> frozenset[str]:
    """The later stats whose columns hold something else, such as a Rank of "Sergeant" or a Size of 10."""
    keys, found = stat_keys(game.schema), set()
    for column in columns:
        if column.meaning.kind == "stat" and (stat := column.meaning.key) in game.schema.LATER_STATS:
            cells = [cell for row in rows for cell in row[column.place : column.place + 1] if cell.strip()]
            if cells and not any(keys[stat].accepts(cell) for cell in cells):
                found.add(stat)
    return frozenset(found)


def likelier_game(headers: list[str], game: Game[Any]) -> tuple[str, list[str]] | None:
    """Another game whose stat line these headers are, with those of them that mean nothing in this one."""

    def stats_in(candidate: Game[Any]) -> set[str]:
        return {each.header for each in columns_of(headers, candidate) if each.meaning.kind == "stat"}

    own = stats_in(game)
    if all(_meaning_of(header, vocabulary(game)) for header in headers if header):
        return None
    other_id = max(game_ids(), key=lambda each: len(stats_in(game_for(each))))
    theirs = stats_in(game_for(other_id))
    schema = game_for(other_id).schema
    share = len(theirs) / (len(stat_keys(schema)) - len(schema.LATER_STATS))
    foreign = [header for header in headers if header in theirs - own]
    # One stray column, or a few common ones, is a club's own addition.
    if len(theirs) > len(own) and share >= (0.5 if len(foreign) > 1 else 1):
        return other_id, foreign
    return None
