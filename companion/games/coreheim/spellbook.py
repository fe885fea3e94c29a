"""Which spells a warrior knows, and which it may still choose."""

from companion.engine.table import Table
from companion.games.coreheim.campaign_schema import Recruit
from companion.games.coreheim.schema import Rules
from companion.games.coreheim.warriors import has
from companion.model.fighter import Fighter
from companion.model.tracker import Tracker
from companion.text import keyword

EASED = Tracker("eased", "", "lasting", "Its spells whose difficulty is lower, each named once for every point")
SUCCEEDED = Tracker("succeeded", "", "this_battle")  # the spells that it has cast of those that work only once
_GLEANING = "gleaning-eye"


def known_spells(rules: Rules, warrior: Fighter) -> list[str]:
    return [key for key in rules.spells if keyword(key) in warrior.traits]


def _terms(rules: Rules, warrior: Fighter) -> Recruit | None:
    return next((rules.recruits[key] for key in rules.profile_lineage(warrior.profile) if key in rules.recruits), None)


def lores_of(rules: Rules, warrior: Fighter) -> list[str]:
    """That of its profile, and those of the spells that it knows."""
    terms = _terms(rules, warrior)
    own = [terms.lore] if terms and terms.lore else []
    return list(dict.fromkeys([*own, *(rules.spells[key].lore for key in known_spells(rules, warrior))]))


def unchosen(rules: Rules, warrior: Fighter) -> int:
    """How many of its starting spells it has yet to choose."""
    terms = _terms(rules, warrior)
    return max(0, terms.spells - len(known_spells(rules, warrior))) if terms else 0


def choosable(table: Table[Rules], warrior: Fighter) -> list[str]:
    """What it may take as a starting spell."""
    rules, known = table.rules, known_spells(table.rules, warrior)
    if unchosen(rules, warrior):
        lores = lores_of(rules, warrior)
        return [key for key, spell in rules.spells.items() if spell.lore in lores and key not in known]
    return []


def castable(table: Table[Rules], warrior: Fighter) -> list[str]:
    """All that it could try. A wizard or priest with no lore of its own may try any spell, or any prayer."""
    rules = table.rules
    keys = [*known_spells(rules, warrior), *choosable(table, warrior)]
    if not keys and not lores_of(rules, warrior):
        kinds = {False: has(table, warrior, "wizard"), True: has(table, warrior, "priest")}
        keys = [key for key in rules.spells if kinds[is_prayer(rules, key)]]
    if warrior.has(_GLEANING):
        enemies = (each for each in table.state.in_play() if each.side != warrior.side)
        keys += [key for enemy in enemies for key in known_spells(rules, enemy) if not is_prayer(rules, key)]
    return [key for key in dict.fromkeys(keys) if rules.spells[key].difficulty]


def is_prayer(rules: Rules, key: str) -> bool:
    return rules.lores[rules.spells[key].lore].prayers


def easing(warrior: Fighter, key: str) -> int:
    return EASED.get(warrior).replace(",", " ").split().count(keyword(key))


def difficulty(rules: Rules, warrior: Fighter, key: str) -> int:
    """That of its plain form, less this warrior's practice."""
    return rules.spells[key].difficulty - easing(warrior, key)


def figures(rules: Rules, warrior: Fighter, key: str) -> list[str]:
    """Its difficulty and its range, where it has them."""
    spell = rules.spells[key]
    shown = [f"{difficulty(rules, warrior, key)}+"] if spell.difficulty else []
    return [*shown, rules.distance(spell.range)] if spell.range else shown


def learn(table: Table[Rules], warrior: Fighter, key: str, why: str) -> None:
    warrior.traits.append(keyword(key))
    table.log.effect(f"{warrior.name} knows {table.rules.spells[key].title(key)} ({why})")


def ease(table: Table[Rules], warrior: Fighter, key: str, why: str) -> None:
    spell = table.rules.spells[key]
    before = difficulty(table.rules, warrior, key)
    EASED.set(warrior, f"{EASED.get(warrior)} {keyword(key)}".strip())
    table.log.change(f"{warrior.name}: difficulty of {spell.title(key)}", before, before - 1, why)
