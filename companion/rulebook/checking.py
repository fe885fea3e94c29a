"""Checks a whole ruleset against its game's schema."""

from collections.abc import Iterator
from itertools import islice, takewhile
from typing import Any

from companion import limits
from companion.rulebook.document import Document, build, split_carried
from companion.rulebook.reading import BAD, Key, Reader, entry_type, keys_of, type_of_key
from companion.rulebook.schema import SKIPPED, Fault, Profile, Rules, unlisted
from companion.rulebook.values import Trait
from companion.text import keyword, nearest, printable, shorten, suggestion

Schema = type[Rules[Any, Any]]
MOST_SOUGHT = 100  # faults of effects, and unknown traits: each costs a search for its nearest right spelling


def stat_keys(schema: Schema) -> dict[str, Key]:
    return keys_of(type_of_key(schema, "defaults"))


def setting_keys(schema: Schema) -> dict[str, Key]:
    return keys_of(type_of_key(schema, "settings"))


def weapon_keys(schema: Schema) -> dict[str, Key]:
    """Those that no book prints come last, since a form asks in this order."""
    keys = keys_of(entry_type(keys_of(schema)["weapons"]))
    return dict(sorted(keys.items(), key=lambda entry: entry[0] in schema.UNPRINTED))


def profile_keys(schema: Schema) -> dict[str, Key]:
    general = keys_of(Profile)
    return {"name": general["name"]} | stat_keys(schema) | general


def recruit_keys(schema: Schema) -> dict[str, Key]:
    """The keys of a profile that one new fighter can be given."""
    return {name: key for name, key in profile_keys(schema).items() if name not in ("name", "counts_as")}


def without_keys_dropped(document: Document, old: Schema, new: Schema) -> Document:
    """The document less those keys of its weapons and profiles that the old schema has and the new one lacks."""
    result = dict(document)
    for part, keys in (("weapons", weapon_keys), ("profiles", profile_keys)):
        if part in document and (dropped := keys(old).keys() - keys(new).keys()):
            result[part] = {
                name: {key: value for key, value in entry.items() if key not in dropped}
                for name, entry in document[part].items()
            }
    return result


def check(document: Document, schema: Schema, inherited: Document | None = None) -> tuple[Document, list[Fault]]:
    """The document in its plain spellings, less whatever is faulty, and every fault."""
    # Loaded late: opening a saved campaign checks nothing.
    from companion.rulebook.effect_checks import effect_faults
    from companion.rulebook.warband_checks import warband_faults

    faults = list(_size_faults(document, schema))
    if faults:
        return inherited or {}, faults
    reader = Reader(faults)
    clean = reader.table(document, keys_of(schema), "", inherited or BAD)
    profiles = dict(_read_profiles(document, schema, reader))
    if clean is BAD or reader.is_full:
        return inherited or {}, faults
    clean["profiles"] = profiles
    rules = build(clean, schema)
    already = {key for key, _ in faults}
    further = [*rules.faults(), *islice(effect_faults(rules), MOST_SOUGHT), *_line_faults(rules, schema)]
    further += islice(warband_faults(rules), MOST_SOUGHT)
    for name, weapon in rules.weapons.items():
        further += [(f"weapons.{name}.{key}", problem) for key, problem in weapon.faults(rules)]
    return clean, faults + [fault for fault in further if fault[0] not in already]


def required_weapon_keys(schema: Schema) -> list[str]:
    return [name for name, key in weapon_keys(schema).items() if key.required]


def _size_faults(document: Document, schema: Schema) -> Iterator[Fault]:
    most = schema.MOST_ENTRIES
    for key, table in document.items():
        if most and isinstance(table, dict) and len(table) > most:
            yield shorten(printable(key)), f"has {len(table):,} entries, and the limit is {most:,}: take some out."


def _line_faults(rules: Rules[Any, Any], schema: Schema) -> Iterator[Fault]:
    for kind, keys in (("stats", profile_keys(schema)), ("weapon", weapon_keys(schema))):
        for entry in getattr(rules.lines, kind):
            names = entry.removesuffix("?").split("+", 1)
            yield from unlisted(f"lines.{kind}", "key", names, [*keys, SKIPPED])


def doubtful_traits(document: Document, inherited: Document) -> Iterator[Fault]:
    """Any word may be a trait, but one that is nearly an inherited trait was probably meant to be it."""

    def traits(rules: Document) -> Iterator[tuple[str, str]]:
        for part in ("weapons", "profiles"):
            for name, entry in rules.get(part, {}).items():
                yield from ((f"{part}.{name}.traits", Trait.parse(each).key) for each in entry.get("traits", []))

    described = document.get("traits", {})
    known = {trait for _, trait in traits(inherited)} | set(map(keyword, described))
    known |= {keyword(name) for rule in described.values() for name in rule.get("also", [])}
    for key, trait in islice((each for each in traits(document) if each[1] not in known), MOST_SOUGHT):
        rated = any(trait.startswith((f"{name}-(", f"{name}(")) or trait[:-3] == name for name in known)
        if not rated and (close := nearest(trait, known, likeness=0.8)):
            yield key, f'"{trait}" will only be a reminder: did you mean "{close}"?'


def doubtful_originals(document: Document) -> Iterator[Fault]:
    """`counts_as` may name what the ruleset lacks, as in a warband's copy, but in a file that is probably a slip."""
    for part in ("weapons", "profiles"):
        entries = document.get(part, {})
        known = set(map(keyword, entries))
        for name, entry in entries.items():
            for original in entry.get("counts_as", []):
                if keyword(original) not in known:
                    advice = suggestion(original, (other for other in entries if other != name))
                    yield f"{part}.{name}.counts_as", f'there is no {part.removesuffix("s")} "{original}": {advice}'


def _read_profiles(document: Document, schema: Schema, reader: Reader) -> Iterator[tuple[str, Document]]:
    profiles, weapons = document.get("profiles"), document.get("weapons")
    known = {keyword(name): name for name in weapons} if isinstance(weapons, dict) else {}
    keys = profile_keys(schema)
    for name, raw in profiles.items() if isinstance(profiles, dict) else ():
        if reader.is_full:
            return
        if not isinstance(raw, dict):
            continue  # reported with the rest of the document
        profile = reader.table(raw, keys, f"profiles.{name}", partial=True)
        for entry in takewhile(lambda _: not reader.is_full, profile.get("weapons", [])):
            weapon, carriers = split_carried(entry)
            if keyword(weapon) not in known:
                problem = f'there is no weapon "{weapon}": {suggestion(weapon, known.values())}'
                reader.faults.append((f"profiles.{name}.weapons", problem))
            elif carriers and not (carriers.isdecimal() and len(carriers) < 5 and 0 < int(carriers) <= limits.MODELS):
                problem = f'"{entry}" needs a number of models from 1 to {limits.MODELS} after the *.'
                reader.faults.append((f"profiles.{name}.weapons", problem))
        yield name, profile
