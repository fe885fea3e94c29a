"""What the players can declare about an attack."""

from dataclasses import dataclass
from typing import Any, TypeVar

from companion.engine.attack import Order, option
from companion.engine.kinds import Flag, OneOf, Whole
from companion.engine.names import Fighters
from companion.engine.table import Table
from companion.games.farewell_to_arms.cover import CoverLevel
from companion.games.farewell_to_arms.gear import HELMET, SHIELD
from companion.games.farewell_to_arms.omens import omen_refusal
from companion.games.farewell_to_arms.schema import COVERS, Rules
from companion.games.farewell_to_arms.status import AIMS, is_npc
from companion.model.fighter import Fighter


def roller_of(order: Order[Any]) -> Fighter:
    """Who rolls the d20: the attacker, unless it is an enemy and its target a grvnt."""
    target = order.targets[0]
    return target if is_npc(order.attacker) and not is_npc(target) else order.attacker


def _has_an_omen(table: Table[Rules], order: Order[Any]) -> bool:
    return not omen_refusal(roller_of(order))


@dataclass(frozen=True, eq=False, repr=False)
class FightOptions:
    cover: str | None = option(CoverLevel(), "The target's cover, from now on", key="c", once=True)
    mod: int = option(Whole(-20, 20), "Any other modifier; + helps the attack", 0, key="o")
    omen: bool = option(Flag(), "An Omen re-rolls the d20 if it fails", False, key="e", when=_has_an_omen, once=True)
    breaking: str | None = option(OneOf((HELMET, SHIELD), "thing to break"), "What the target breaks", once=True)


@dataclass(frozen=True, eq=False, repr=False)
class ShotOptions(FightOptions):
    aim: str | None = option(OneOf(AIMS, "aim"), "What a Scoped weapon is aimed for")
    caught: list[Fighter] | None = option(Fighters(), "Who else is in the blast")


OptionsT = TypeVar("OptionsT", bound=FightOptions)


def cover_of(table: Table[Rules], order: Order[OptionsT], target: Fighter) -> int:
    if order.options.cover and any(target is named for named in order.targets):
        return COVERS.index(order.options.cover)
    return table.rules.stats(target).cover
