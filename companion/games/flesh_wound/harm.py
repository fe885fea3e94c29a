"""What hits do to a fighter."""

from typing import NamedTuple

from companion.asks import Procedure
from companion.dice.amount import Amount, roll_amounts
from companion.dice.distribution import Distribution
from companion.engine.effects import Effects
from companion.engine.table import Table
from companion.games.flesh_wound.schema import Rules
from companion.model.fighter import Fighter
from companion.text import count_of


class HitDamage(NamedTuple):
    """What each hit of one weapon does to one fighter."""

    damage: Amount
    armour: int

    def dealt(self) -> Distribution[int]:
        return self.damage.distribution().map(self.past_armour)

    @property
    def most(self) -> int:
        return self.past_armour(self.damage.result(sum(count * sides for count, sides in self.damage.dice)))

    def past_armour(self, damage: int) -> int:
        return max(0, damage - self.armour)


def harm_of(rules: Rules, effects: Effects, damage: int) -> HitDamage:
    """For the target of these effects."""
    armour = effects.number("armour", rules.stats(effects.target).armour) if effects.target else 0
    return HitDamage(effects.amount("damage", Amount(damage)), max(0, armour))


def health_left(table: Table[Rules], fighter: Fighter) -> int:
    return table.game.health(table, fighter).left


def strike(table: Table[Rules], attacker: Fighter, victim: Fighter, harm: HitDamage, hits: int = 1) -> Procedure[int]:
    """Returns the damage dealt."""
    if not hits:
        return 0
    rolled = yield from roll_amounts(table.log, [harm.damage] * hits, "damage", "point", attacker)
    dealt = sum(map(harm.past_armour, rolled))
    why = f"{count_of(hits, 'hit')} of Damage {harm.damage}" + (f" less armour {harm.armour}" if harm.armour else "")
    if dealt:
        table.hurt(victim, dealt, why)
        table.game.reassess(table, victim)
    else:
        table.log.note(f"{victim.name} is unhurt ({why})")
    return dealt


def harm_summary(hits: int, damage: int) -> str:
    return (count_of(hits, "hit") if hits else "miss") + (f", {damage} damage" if hits or damage else "")
