"""The rules that forbid an attack."""

from collections.abc import Iterator

from companion.engine.attack import Order
from companion.engine.table import Table
from companion.games.wrath_and_glory.ammo import shortage
from companion.games.wrath_and_glory.harm import is_mob
from companion.games.wrath_and_glory.options import ShotOptions, too_big_to_dodge
from companion.games.wrath_and_glory.schema import Rules, Weapon
from companion.model.fighter import Fighter


def throwing_reach(rules: Rules, fighter: Fighter) -> int:
    return rules.stats(fighter).strength * rules.numbers.throw_per_strength


def at_one_mob(order: Order[ShotOptions]) -> bool:
    return len(order.targets) == 1 and is_mob(order.targets[0])


def shot_refusals(table: Table[Rules], order: Order[ShotOptions], weapon: Weapon) -> Iterator[str]:
    rules, shooter, options = table.rules, order.attacker, order.options
    blast = weapon.rating("blast")
    name = rules.weapon_name(order.weapon)
    if shooter.engaged and not weapon.has("pistol"):
        yield f"{shooter.does('is')} engaged, and can fire only a Pistol."
    if weapon.single_use and (short := shortage(shooter, rules.numbers.throw_ammo, "Each throw")):
        yield short
    if weapon.range == "thrown" and max(order.distances, default=0) > (reach := throwing_reach(rules, shooter)):
        rule = f"Strength x {rules.numbers.throw_per_strength}"
        yield f"A thrown weapon reaches {rule}, which is {rules.distance(reach)} for {shooter.name}."
    if (options.full_auto or options.spray) and weapon.salvo == "-":
        yield f'{name} has Salvo "-", which allows neither Full Auto nor Spray.'
    if options.full_auto and options.spray:
        yield "A shot takes one Salvo option: Full Auto or Spray."
    if options.full_auto and len(order.targets) > 1:
        yield "Full Auto is fired at one target. For several, use Spray."
    if options.spray and len(order.targets) < 2 and not at_one_mob(order):
        yield "Spray needs 2+ targets or a Mob."
    if blast and len(order.targets) > 1:
        yield "A Blast is aimed at one fighter or point, and catches whoever is near."
    if options.dodge and not (blast or weapon.has("flamer")):
        yield "Only a Blast or a Flamer can be dodged."
    if options.dodge and too_big_to_dodge(rules, weapon):
        yield f"Blast {blast} is too big to dodge, unless the GM allows it."
    yield from filter(None, (table.absence(each) for each in options.caught or [] if not each.fielded))
