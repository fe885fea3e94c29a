"""What the name of a selection in an army list says about it."""

import re

from companion.text import fold

_COUNT = re.compile(r"(?:([2-9])(?: ?[x×]|(?= [^,&+]*s$))|(two|three|four)|(pair of))\s+", re.IGNORECASE)
_WEAPON = re.compile(
    r"(gun|bolter|cannon|pistol|rifle|carbine|launcher|flamer|melta|blaster|shoota|sword|fist|axe|claw|hammer|maul)s?$"
)
_NUMBER_WORDS = {"two": 2, "three": 3, "four": 4}


def short(name: str) -> str:
    """Lists add qualifiers after a comma, and a name with one would need quotes in every command."""
    return re.split(r"[,\[]", name.replace('"', ""))[0].strip() or name.strip() or "Unit"


def without_brackets(name: str) -> str:
    return name.partition(" (")[0]


def head(name: str) -> str:
    """The `Marine` of `Marine w/ Flamer`."""
    return re.split(r"(?i) w/| with ", name)[0]


def words(name: str) -> frozenset[str]:
    """Each in the singular."""
    return frozenset(re.sub(r"men$", "man", word.rstrip("sz")) for word in re.findall(r"\w+", fold(name)))


def copies(name: str) -> int:
    found = _COUNT.match(name)
    if not found:
        return 1
    return int(found[1]) if found[1] else _NUMBER_WORDS.get(fold(found[2] or ""), 2)


def without_count(name: str) -> str:
    found = _COUNT.match(name)
    return name[found.end() :] if found else name


def plain_weapon(name: str) -> str:
    """The `Lascannons` of `2x Twin-linked Lascannons`."""
    return re.sub(r"(?i)^(?:twin[ -]?linked|master[ -]?crafted) ", "", without_count(name))


def is_plural(name: str) -> bool:
    """A list names what every model has in the plural, and still numbers it 1. A pair is one model's."""
    return not _COUNT.match(name) and bool(re.search(r"[^sui]s$", fold(head(short(name)))))


def sounds_like_weapon(name: str) -> bool:
    return bool(_WEAPON.search(fold(name))) and not re.search(r"grenade|smoke", fold(name))


def is_named_after(name: str, squad: str) -> bool:
    """As `Gate Wardens` are after `Wardens`, and `Warden Honours` aren't."""
    own, last = words(name), words(short(name).split()[-1])
    return not sounds_like_weapon(name) and (last <= words(squad) or 2 * len(own & words(squad)) > len(own))


def is_standard_issue(name: str) -> bool:
    return bool(re.search(r"\b(standard|default|basic) (wargear|equipment|weapon|loadout|issue|gear)", fold(name)))


def is_variant(name: str, of: str) -> bool:
    """`Captain (Bike)` and `Captain on Bike` are the Captain again."""
    return bool(re.match(rf"{re.escape(fold(of))}( ?\(| on | in | with | w/)", fold(name)))
