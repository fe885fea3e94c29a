"""An attack's options, as the parser, the panel and help see them."""

from dataclasses import make_dataclass
from functools import partial
from string import ascii_lowercase
from typing import Any

from companion import limits
from companion.engine.attack import Order, option
from companion.engine.kinds import Flag, Whole
from companion.engine.table import Table
from companion.games.custom.language import PANEL_KEYS, AttackRules
from companion.games.custom.planning import cast_of
from companion.games.custom.scene import Scene
from companion.games.custom.schema import Rules
from companion.rulebook.effects import as_name
from companion.rulebook.expression import Expression
from companion.text import title


def options_class(verb: str, attack: AttackRules) -> type:
    taken = {*PANEL_KEYS, *(each.key for each in attack.options.values())}

    def free_letter(wanted: str) -> str:
        letter = next((each for each in wanted + ascii_lowercase if each in ascii_lowercase and each not in taken), "")
        taken.add(letter)
        return letter

    fields: list[tuple[str, Any, Any]] = []
    for name, each in attack.options.items():
        kind, default = (Flag(), False) if each.most == 1 else (Whole(0, each.most), 0)
        when = partial(_is_offered, verb, each.when) if each.when else None
        key = each.key or free_letter(name)
        declared = option(kind, each.help or title(name), default, key=key, when=when, once=bool(each.costs))
        fields.append((as_name(name), Any, declared))
    models = option(Whole(1, limits.MODELS), "How many models attack", key=free_letter("f"), when=_has_several)
    mod = option(Whole(-99, 99), "Any other modifier to hit", 0, key=free_letter("o") if attack.chain else "")
    fields += [("firing" if verb == "shoot" else "fighting", Any, models), ("mod", Any, mod)]
    return make_dataclass("Options", fields, frozen=True)


def _is_offered(verb: str, when: Expression, table: Table[Rules], order: Order[Any]) -> bool:
    return Scene(table, cast_of(verb, order, order.target, order.weapon if order.weapons else None)).holds(when)


def _has_several(table: Table[Rules], order: Order[Any]) -> bool:
    return order.attacker.models > 1
