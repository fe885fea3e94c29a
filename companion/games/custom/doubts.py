"""What a game written in TOML may say, but would give wrong results in silence if it were a slip."""

from collections.abc import Iterator

from companion.games.custom.schema import Rules, names_in
from companion.rulebook.effects import Effect, as_name
from companion.rulebook.schema import Fault

_WORDS_FOR_HEALTH = ("w", "wounds", "wound", "hp", "hit_points", "hitpoints", "life", "lives", "vitality")


def language_doubts(rules: Rules) -> Iterator[Fault]:
    declared = {as_name(key): key for key in rules.declared}
    if "health" not in declared:
        for name in (each for each in _WORDS_FOR_HEALTH if each in declared):
            way_out = f'call it `health`, with name = "{declared[name]}" for its title'
            yield f"stats.{declared[name]}", f"damage comes off `health`, which is 1, and not off this: {way_out}."
    if rules.shoot.steps and any(weapon.bands for weapon in rules.weapons.values()) and not _heeds_range(rules):
        way_out = 'add refuse = [{ when = "distance > weapon.range", why = "Out of range" }]'
        yield "shoot", f"nothing stops a shot beyond a weapon's range: {way_out}."


def _heeds_range(rules: Rules) -> bool:
    """Whether the range is read by anything that can stop a shot. A modifier for long range can't."""
    shoot, steps = rules.shoot, rules.shoot.chain
    effects: list[Effect] = [*shoot.modifiers, *(each for step in steps for each in step.modifiers)]
    effects += [each for trait in rules.traits.values() for each in trait.effects]
    stopping = [
        shoot.refuse,
        shoot.dice,
        [deed.refuse for deed in rules.turn.deeds.values()],
        [[step.when, step.needs, step.ladder] for step in steps],
        [each for each in effects if each.refuse or each.result or each.set],
    ]
    return bool(names_in(stopping) & {"weapon.range", "band"})
