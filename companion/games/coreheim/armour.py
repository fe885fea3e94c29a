"""The save that comes from what a warrior wears and holds."""

from companion.engine.effects import Effects
from companion.engine.table import Table
from companion.games.coreheim.facts import shared_facts
from companion.games.coreheim.schema import SIDES, Rules
from companion.games.coreheim.warriors import nobody
from companion.model.fighter import Fighter

_NO_ARMOUR = SIDES + 1


def armour_against(rules: Rules, effects: Effects) -> int | None:
    """What the target's save needs before AP; None where it has none."""
    assert effects.target
    worn = int(rules.stats(effects.target).save) or _NO_ARMOUR
    needs = max(effects.number("armour", worn), min(worn, rules.combat.best_armour))
    return None if needs == _NO_ARMOUR else needs


def save_in_words(table: Table[Rules], warrior: Fighter) -> str:
    """`9+`, `-`, or `7+/9+` where the save in close combat isn't the save against shots."""
    rules = table.rules
    if not any(effect.on == "armour" for source in rules.sources(warrior) for effect in source.effects):
        saves = [int(rules.stats(warrior).save) or None]
    else:
        facts = shared_facts(table, nobody(), warrior)
        kinds = ("melee", "ranged")
        saves = [armour_against(rules, Effects(rules, nobody(), warrior, None, facts | {kind: 1})) for kind in kinds]
    return "/".join(f"{save}+" if save else "-" for save in dict.fromkeys(saves))
