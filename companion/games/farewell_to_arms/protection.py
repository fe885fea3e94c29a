"""What stands between a fighter and harm, with the effects on it worked out."""

from typing import NamedTuple

from companion.asks import Procedure, with_rolls
from companion.dice.amount import Amount
from companion.dice.distribution import Distribution
from companion.dice.notation import Dice
from companion.engine.effects import Effects
from companion.engine.table import Table
from companion.games.farewell_to_arms.checks import amounts
from companion.games.farewell_to_arms.schema import TOP_ARMOUR, Rules
from companion.model.fighter import Fighter
from companion.text import listing

_AS_ROLLED = Amount()


class Protection(NamedTuple):
    """Each `Amount` here has no dice: its `result` changes a number that has been rolled."""

    tier: int  # what its armour counts as
    tier_rules: str  # the rules that made it so
    die: Dice | None
    armour_roll: Amount
    harm: Amount  # for the damage that gets past armour
    downed: int  # added to its roll at 0 HP

    def stops(self) -> Distribution[int]:
        return amounts(self.die).map(self.armour_roll.result) if self.die else Distribution.certain(0)

    def lets_through(self, damage: int, stopped: int) -> int:
        return self.harm.result(max(0, damage - stopped))


def protection_of(rules: Rules, effects: Effects) -> Protection:
    """For the target of these effects."""
    assert effects.target
    worn = rules.stats(effects.target).armour
    unseen = effects.with_facts({})  # a rule that leaves the tier as it is, like Impact on the unarmoured, isn't shown
    tier = max(0, min(TOP_ARMOUR, unseen.number("armour", worn)))
    if tier != worn:
        effects.note(*unseen.shown)
    return Protection(
        tier=tier,
        tier_rules=listing(dict.fromkeys(each.source.name for each in effects.at("armour"))),
        die=rules.armour_die(tier),
        armour_roll=effects.amount("armour-roll", _AS_ROLLED) if tier else _AS_ROLLED,
        harm=effects.amount("harm", _AS_ROLLED),
        downed=effects.number("downed", 0),
    )


def own_protection(rules: Rules, fighter: Fighter) -> Protection:
    """Against harm that comes from no attack, where only armour and the roll at 0 HP count."""
    nobody = Fighter(id="", name="", side="")
    return protection_of(rules, Effects(rules, nobody, fighter))._replace(harm=_AS_ROLLED)


def roll_armour(table: Table[Rules], victim: Fighter, damage: int, protection: Protection) -> Procedure[int]:
    """Returns the damage that gets through."""
    stopped = 0
    if protection.die and protection.armour_roll != _AS_ROLLED and len(protection.stops().weights) == 1:
        (stopped,) = protection.stops().weights
        table.log.note(f"{victim.name}, armour without a roll: {stopped} off {damage}")
    elif protection.die:
        thrown = yield from with_rolls(protection.die.roll("armour", victim), idle=not damage)
        stopped = protection.armour_roll.result(max(0, thrown.total))
        table.log.dice(f"{victim.name}, armour ({protection.die})", thrown.dice, f"{stopped} off {damage}")
    return protection.lets_through(damage, stopped)
