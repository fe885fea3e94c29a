"""Whether a fighter's conditions and traits let it take an action, and paying for one."""

from collections.abc import Mapping

from companion.asks import Procedure
from companion.engine.effects import Effects
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.wrath_and_glory.schema import Rules
from companion.games.wrath_and_glory.stances import forfeit_refusal
from companion.model.fighter import Fighter

# What effects on `action` read, by deed. Any other deed is just `special`.
_FACTS = {
    "move": ("moves",),
    "fall-back": ("moves",),
    "run": ("moves", "runs", "special"),
    "sprint": ("moves", "runs", "special"),
    "aim": ("aims", "special"),
    "brace": ("aims", "special"),
    "catch-breath": ("recovers", "special"),
    "recover": ("recovers", "special"),
}
# A script of the first release could do these whatever the fighter's conditions.
_FIRST_DEEDS = ("move", "aim", "brace", "reload", "clear")


def refusals_by(effects: Effects) -> list[str]:
    name = effects.attacker.name
    refusing = (each for each in effects.at("action") if each.effect.refuse)
    return [f"{name}, {each.source.name}: {each.effect.refuse.removesuffix('.')}." for each in refusing]


def barred(rules: Rules, fighter: Fighter, deed: str) -> list[str]:
    """Why its conditions and traits forbid this deed."""
    return refusals_by(Effects(rules, fighter, facts=dict.fromkeys(_FACTS.get(deed, ("special",)), 1)))


def refuse_barred(table: Table[Rules], fighter: Fighter, deed: str) -> None:
    if deed in _FIRST_DEEDS and not fighter.out:
        table.object_to(*barred(table.rules, fighter, deed))
    else:
        table.forbid(*barred(table.rules, fighter, deed))


def act(table: Table[Rules], fighter: Fighter, deed: str, takes: Mapping[str, int] | None = None) -> Procedure[None]:
    table.forbid(forfeit_refusal(table, fighter))
    refuse_barred(table, fighter, deed)
    return table.act(fighter, deed, takes)


def need_whole_combat(rules: Rules, what: str) -> None:
    if not rules.whole_combat:
        raise InputError(f"This campaign keeps older rules, without {what}: rules update brings in today's.")
