"""What effects do around any game's attack: refuse it, give conditions, and spend the weapon."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from companion.dice.pool import Pool
from companion.engine.attack import Attack, Blow, Order, Outcome, Plan
from companion.engine.conditions import inflict
from companion.engine.effects import Effects
from companion.engine.modifier import Modifier
from companion.engine.sequence import condition_given
from companion.engine.table import Table
from companion.model.fighter import Fighter, WeaponState

# Where a `mark` falls on the target, and the words for it.
_MARKING = {"hit": "a hit", "damage": "harm"}


def plan_attack(attack: Attack[Any, Any], table: Table[Any], order: Order[Any]) -> Plan:
    """The game's own plan, with the refusals and notes of the effects that no game has to apply itself."""
    plan: Plan = attack.plan(table, order)
    notes = []
    for effects in _every_pairing(attack, table, order, list(order.targets) or [None]):
        for each in effects.at("attack"):
            if each.effect.refuse:
                plan.refusals.append(f"{each.source.name}: {each.effect.refuse.removesuffix('.')}.")
            if each.effect.spend:
                notes.append(f"{each.source.name}: spends the weapon")
            if each.effect.mark:
                notes.append(f"{each.source.name}: leaves {order.attacker.name} {_in_words(each.effect.mark)}")
        for point, cause in _MARKING.items():
            marking = (each for each in effects.at(point) if each.effect.mark)
            notes += [f"{each.source.name}: {cause} gives {_in_words(each.effect.mark)}" for each in marking]
        if not order.distances:
            for name in effects.waiting_for_distance():
                notes.append(f"{name} depends on the distance")
                plan.distance_optional |= not plan.measured
                plan.measured = True
        elif effects.reads_distance:
            plan.measured = True
    plan.modifiers += [note for text in dict.fromkeys(notes) if (note := Modifier(0, text)) not in plan.modifiers]
    return plan


def with_marking_faces(effects: Effects, pool: Pool) -> Pool:
    """A face that gives a condition is special, so the players can't type a count of hits in its place."""
    for each in effects.on_faces("hit", pool.needs):
        if each.effect.mark:
            pool = replace(pool, special=pool.special | each.faces("natural", pool.sides))
            effects.note_effect(each, f"gives {_in_words(each.effect.mark)}")
    return pool


def marks_on_faces(effects: Effects, pool: Pool, faces: Sequence[int]) -> list[tuple[str, int, str]]:
    """The conditions that hits on these natural faces give, for a game whose roll to hit is no step of a sequence."""
    marking = (each for each in effects.on_faces("hit", pool.needs) if each.effect.mark)
    return [condition_given(each) for each in marking if each.faces("natural", pool.sides) & set(faces)]


def _in_words(condition: str) -> str:
    return condition.replace("-", " ")


def _every_pairing(
    attack: Attack[Any, Any], table: Table[Any], order: Order[Any], targets: list[Fighter | None]
) -> Iterator[Effects]:
    weapons: list[WeaponState | None] = [*order.weapons] or [None]
    for target in {id(each): each for each in targets}.values():
        for carried in weapons:
            yield attack.effects(table, order, target, carried)


def _each_blow(attack: Attack[Any, Any], table: Table[Any], order: Order[Any], blows: list[Blow]) -> Iterator[Effects]:
    for blow in {(each.victim.id, id(each.weapon)): each for each in blows}.values():
        yield attack.effects(table, order, blow.victim, blow.weapon)


class Consequences:
    """Made before an attack is rolled, so that its own results can't change what it costs the attacker."""

    def __init__(self, attack: Attack[Any, Any], table: Table[Any], order: Order[Any]) -> None:
        self._attack, self._table, self._order = attack, table, order
        self._ending = [each for each in order.attacker.conditions if each.ends == "next attack"]
        self._own = [
            (effects.carried, each)
            for effects in _every_pairing(attack, table, order, list(order.targets) or [None])
            for each in effects.at("attack")
        ]

    def marked_by_a_hit(self, target: Fighter) -> bool:
        """Whether a hit would give this target a condition, even if it did no harm."""
        pairings = _every_pairing(self._attack, self._table, self._order, [target])
        return any(each.effect.mark for effects in pairings for each in effects.at("hit"))

    def apply(self, outcome: Outcome) -> None:
        table, order, attacker = self._table, self._order, self._order.attacker
        struck = outcome.struck
        if struck is None:
            struck = order.targets if outcome.hits else []
        hurt = [key for key, tally in table.tallies.items() if tally.injuries and key != attacker.id]
        for point, blows, victims in (
            ("hit", outcome.hit_by, struck),
            ("damage", outcome.harmed_by, table.state.by_ids(hurt)),
        ):
            if blows is None:
                pairings = _every_pairing(self._attack, table, order, list(victims))
            else:
                pairings = _each_blow(self._attack, table, order, blows)
            for effects in pairings:
                assert effects.target
                inflict(
                    table, effects.target, (condition_given(each) for each in effects.at(point) if each.effect.mark)
                )
        for condition in self._ending:
            table.unmark(attacker, condition.name, "it has attacked")
        inflict(table, attacker, (condition_given(each) for _, each in self._own if each.effect.mark))
        for carried, each in self._own:
            if carried and each.effect.spend:
                self._attack.spend(table, attacker, carried, each.source.name)
