"""How a warrior of a warband on a list comes by its spells: at its hiring, by an advance, or from a tome."""

from companion.asks import Choice, Pick, Procedure, roll_one
from companion.engine.table import Table
from companion.games.coreheim import injuries, spellbook
from companion.games.coreheim.ranks import is_hired_sword, is_listed, terms_of
from companion.games.coreheim.schema import Rules
from companion.model.fighter import Fighter
from companion.text import count_of

WIZARD = "wizard"


def _choice(rules: Rules, warrior: Fighter, key: str) -> Choice:
    spell = rules.spells[key]
    return Choice(key, spell.title(key), spell.text, ", ".join(spellbook.figures(rules, warrior, key)))


def choose_starting_spells(table: Table[Rules], warrior: Fighter) -> Procedure[None]:
    """Any that are left open, as a script leaves them all, are chosen by casting them."""
    count, keys = spellbook.unchosen(table.rules, warrior), spellbook.choosable(table, warrior)
    if not keys:
        return
    owed = f"{warrior.name} has {count_of(count, 'starting spell')} to choose"
    choices = tuple(_choice(table.rules, warrior, key) for key in keys)
    chosen: list[str] = yield Pick(f"{owed}: now, or by casting in a battle.", choices, (), (), many=True)
    if len(chosen) > count:
        table.forbid(f"{owed}, not {len(chosen)}.")
    for key in chosen:
        spellbook.learn(table, warrior, key, "a starting spell")


def open_spells(table: Table[Rules], warrior: Fighter) -> list[Choice]:
    """What a skill advance can buy instead: a new spell of its lores, or a known one made easier."""
    rules, known = table.rules, spellbook.known_spells(table.rules, warrior)
    if not is_listed(table, warrior):
        return []
    lores = [terms_of(table, warrior).lore] if is_hired_sword(table, warrior) else spellbook.lores_of(rules, warrior)
    choices = []
    for key, spell in rules.spells.items():
        needs = spellbook.difficulty(rules, warrior, key)
        if key in known and needs > 2:
            choices.append(Choice(key, f"Ease {spell.title(key)}", spell.text, f"{needs}+ to {needs - 1}+"))
        elif key not in known and spell.lore in lores:
            choices.append(_choice(rules, warrior, key))
    return choices


def take_lesson(table: Table[Rules], warrior: Fighter, key: str, why: str) -> Procedure[None]:
    """A known spell is eased."""
    rules = table.rules
    if key in spellbook.known_spells(rules, warrior):
        spellbook.ease(table, warrior, key, why)
    else:
        if spellbook.unchosen(rules, warrior):
            table.forbid(f"{warrior.name} has yet to choose its starting spells: add them to its traits first.")
        spellbook.learn(table, warrior, key, why)
        if WIZARD not in warrior.traits and not spellbook.is_prayer(rules, key):
            warrior.traits.append(WIZARD)
            table.log.effect(f"{warrior.name} is a wizard now")
    if terms_of(table, warrior).spells_injure:
        yield from injuries.roll_injury(table, warrior, as_multiple=("captured", "pit-fight"))


def tome_spells(table: Table[Rules], warrior: Fighter, fallback: str) -> list[str]:
    """The spells of its own lore, prayers aside, or else those of the fallback; none if it knows them all."""
    rules = table.rules
    own = (lore for lore in spellbook.lores_of(rules, warrior) if lore in rules.lores and not rules.lores[lore].prayers)
    lore = next(own, fallback)
    keys = [key for key, spell in rules.spells.items() if spell.lore == lore]
    return [] if set(keys) <= set(spellbook.known_spells(rules, warrior)) else keys


def learn_at_random(table: Table[Rules], warrior: Fighter, keys: list[str], why: str) -> Procedure[None]:
    """One that it knows is rolled again."""
    yield from choose_starting_spells(table, warrior)
    known = spellbook.known_spells(table.rules, warrior)
    while not set(keys) <= set(known):
        face = yield from roll_one(len(keys), "for a spell", warrior)
        key = keys[face - 1]
        table.log.dice(f"{warrior.name}, {why}", [face], table.rules.spells[key].title(key))
        if key not in known:
            yield from take_lesson(table, warrior, key, why)
            return
