"""What the plain names in an attack's effects read."""

from typing import Any, Literal

from companion.engine.attack import Order
from companion.games.wrath_and_glory.ammo import as_loaded
from companion.games.wrath_and_glory.harm import is_mob
from companion.games.wrath_and_glory.options import AIM_DIE, AttackOptions, BlowOptions, ShotOptions
from companion.games.wrath_and_glory.schema import Rules, Weapon
from companion.games.wrath_and_glory.stances import AIMING, BRACED, PINNED, holder_of
from companion.model.fighter import Fighter

Band = Literal["", "short", "medium", "long", "beyond"]


def range_band(rules: Rules, weapon: Weapon, distance: float | None) -> Band:
    if distance is None or not isinstance(weapon.range, list):
        return ""
    short, medium, long = weapon.range
    if rules.is_power(weapon):  # a power has a reach, but no bands
        return "" if distance <= long else "beyond"
    if distance <= short:
        return "short"
    if distance <= medium:
        return "medium"
    return "long" if distance <= long else "beyond"


def farthest(order: Order[Any]) -> float | None:
    """One distance serves for all targets."""
    return max(order.distances, default=None)


def aim_taken(order: Order[ShotOptions]) -> str | None:
    """The kind of Aim that was declared with the shot or before it."""
    return order.options.aim or (AIM_DIE if AIMING.get(order.attacker) else None)


def attack_facts(order: Order[Any], target: Fighter | None) -> dict[str, object]:
    options: AttackOptions = order.options
    facts: dict[str, object] = {
        "braced": options.brace or order.attacker.has(BRACED),
        "targets": len(order.targets),
        "two_weapons": len(order.weapons) == 2,
        "called": options.called,
        "surprise": options.surprise,
        "reaction": options.reaction,
        "aims": options.brace,
        "special": bool(options.brace or options.called or options.disarm) or len(order.targets) > 1,
    }
    if target:
        facts["mob"] = is_mob(target)
        facts["cover"] = 2 if target in options.full_cover else int(target in options.cover)
        facts["at_pinner"] = holder_of(PINNED).get(order.attacker) in ("", target.id)
    return facts


def blow_facts(order: Order[BlowOptions], target: Fighter | None) -> dict[str, object]:
    options, facts = order.options, attack_facts(order, target)
    return facts | {
        "charge": options.charge,
        "all_out": options.all_out,
        "moves": options.charge,
        "special": facts["special"] or options.charge or options.all_out or options.reflexive,
    }


def shot_facts(rules: Rules, order: Order[ShotOptions], target: Fighter | None) -> dict[str, object]:
    weapon = as_loaded(rules, order.weapon)
    band = range_band(rules, weapon, farthest(order))
    options, facts = order.options, attack_facts(order, target)
    chosen = options.aim, options.full_auto, options.spray, options.sprint, options.sweep, options.supercharge
    return facts | {
        "supercharge": options.supercharge,
        "sprint": options.sprint,
        "moves": options.sprint,
        "runs": options.sprint,
        "aims": options.brace or bool(options.aim),
        "special": facts["special"] or any(chosen),
        "distance": farthest(order),
        "short_range": band == "short",
        "long_range": band == "long",
        "aim": aim_taken(order) == AIM_DIE and not (order.attacker.engaged or rules.is_power(weapon)),
    }
