"""Whom a spell is cast at, and who is within its area."""

from collections.abc import Iterator
from dataclasses import dataclass

from companion.asks import Choice, Pick, Procedure, pick_fighters, pick_one
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.coreheim.odds import odds_against
from companion.games.coreheim.schema import Rules
from companion.games.coreheim.spell_effects import Casting, strikes_at, unfit, warded
from companion.games.coreheim.strikes import distinct, toughness
from companion.games.coreheim.targeting import closest_refusal, penalty_to_hit
from companion.games.coreheim.warriors import (
    HIDDEN,
    enemy_refusal,
    is_a,
    others_on_field,
)
from companion.model.fighter import Fighter
from companion.text import count_of, listing, percent, possessive

_AREAS = ("template", "friends", "enemies", "everyone")


@dataclass(eq=False, repr=False)
class Ground:
    """What the players said of the ground, for a magic missile."""

    closest: Fighter | None
    elevated: bool
    near: bool
    unseen: bool


def _candidates(table: Table[Rules], casting: Casting) -> list[Fighter]:
    caster, spell = casting.caster, casting.spell
    if spell.does == "raise":
        among = [each for each in table.state.of_side(caster.side) if each.out and each.fielded]
    elif spell.at in ("friend", "friends"):
        among = distinct([caster, *table.state.in_play(caster.side)])
    elif spell.at in ("enemy", "enemies", "missile") and not (spell.forks or spell.splash):
        among = [each for each in others_on_field(table, caster) if each.side != caster.side]
    else:
        among = others_on_field(table, caster)
    if spell.at in ("missile", "template"):
        among.sort(key=lambda each: each.id not in caster.engaged)
    return [each for each in among if not unfit(table, casting, each)]


def can_be_aimed(table: Table[Rules], casting: Casting) -> bool:
    """Whether there is anyone that it could be cast at."""
    if casting.spell.at == "self":
        return not unfit(table, casting, casting.caster)
    return bool(_candidates(table, casting))


def ask_targets(table: Table[Rules], casting: Casting) -> Procedure[list[Fighter]]:
    """Those who are named before the roll. Who is within an area is asked only once the spell has worked."""
    caster, spell = casting.caster, casting.spell
    if spell.at == "self":
        return [caster]
    if spell.at in _AREAS:
        return []
    among = _candidates(table, casting)
    opponents = [each for each in among if each.id in caster.engaged]
    if spell.at == "missile" and spell.targets == 1 and opponents:
        among = opponents  # an engaged caster must pick one of them
    if not among:
        raise InputError(f"There is nobody for {casting.name} to work on: {spell.text}.")
    if len(among) == 1:
        return among
    if not table.attended:
        if among[0] is not caster:
            raise InputError(f"{casting.name} needs a target: name it after the spell.")
        return [caster]
    prompt = f"Cast on {casting.chance_in_words(table)}. At whom, within {table.rules.distance(spell.range)}?"
    if spell.at == "missile" and not caster.engaged:
        prompt += " The closest, as for a shot."
    choices = tuple(Choice(each.id, _label(casting, each), aside=_odds(table, casting, each)) for each in among)
    if spell.targets == 1:
        return table.state.by_ids([(yield from pick_one(prompt, choices, among[0].id))])
    picked: list[str] = yield Pick(f"{prompt} Up to {spell.targets}.", choices, (), (), many=True, most=spell.targets)
    if not picked:
        raise InputError(f"{casting.name} needs a target: pick at least one.")
    return sorted((each for each in among if each.id in picked), key=lambda each: each.side == caster.side)


def _label(casting: Casting, target: Fighter) -> str:
    own = casting.spell.attacks and target.side == casting.caster.side
    return f"{target.name} (own)" if own else target.name


def _odds(table: Table[Rules], casting: Casting, target: Fighter) -> str:
    """For an attack spell, counting the roll to cast."""
    if warded(table, casting, target):
        return "no effect"
    if not casting.spell.attacks:
        return ""
    cast, odds = casting.pool(table).chance, odds_against(table, target, strikes_at(table, casting, target))
    return f"harm {percent(cast * odds.harm):>3} out {percent(cast * odds.out):>3}"


def check_targets(casting: Casting, targets: list[Fighter], caught: list[Fighter] | None) -> None:
    caster, spell = casting.caster, casting.spell
    if spell.at == "self" and targets != [caster]:
        raise InputError(f"{casting.name} is cast on the caster: leave the target out.")
    if caught is not None and spell.at not in _AREAS and not spell.splash:
        raise InputError(f"caught is for a spell with an area, and {casting.name} has none.")
    if spell.attacks and any(each is caster for each in [*targets, *(caught or [])]):
        raise InputError(f"{casting.name} never strikes its caster: leave {caster.name} out.")


def target_refusals(
    table: Table[Rules], casting: Casting, targets: list[Fighter], ground: Ground
) -> Iterator[str | None]:
    caster, spell = casting.caster, casting.spell
    if spell.at not in _AREAS:
        yield _count_refusal(table, casting, targets)
    for place, target in enumerate(targets):
        if spell.does != "raise":
            yield table.absence(target)
        elif not (target.out and target.fielded):
            yield f"{target.name} hasn't gone out in this battle."
        if spell.at in ("friend", "friends") and target.side != caster.side:
            yield f"{casting.name} is for {possessive(caster.name)} own warband, and {target.name} isn't in it."
        if spell.at in ("enemy", "enemies", "missile") and not (spell.forks and place):
            yield enemy_refusal(table, caster, target)
        if spell.at not in _AREAS and not (spell.forks and place):
            yield unfit(table, casting, target)
    if not targets or targets[0] is caster:
        return
    if ground.unseen:
        yield f"{caster.name} needs a line of sight to {targets[0].name}."
    if spell.at in ("enemy", "missile") and targets[0].has(HIDDEN):
        yield f"{targets[0].name} is hidden, and can't be picked."
    if spell.at in ("missile", "template"):
        yield _missile_refusal(table, casting, targets[0], ground)


def _count_refusal(table: Table[Rules], casting: Casting, targets: list[Fighter]) -> str | None:
    most = 1 if any(is_a(table, each, *casting.spell.alone) for each in targets) else casting.spell.targets
    if len(targets) <= most:
        return None
    return f"{casting.name} takes {count_of(most, 'such target')} at most, and that is {len(targets)}."


def _missile_refusal(table: Table[Rules], casting: Casting, target: Fighter, ground: Ground) -> str | None:
    caster = casting.caster
    if caster.engaged:
        foes = listing((each.name for each in table.state.by_ids(caster.engaged)), "or")
        return None if target.id in caster.engaged else f"{caster.name} is in close combat, and must pick {foes}."
    if (
        ground.closest is None
        or ground.closest is target
        or casting.effects(table, target).ignored_by("closest", "hit")
    ):
        return None

    def penalty(warrior: Fighter) -> int:
        return penalty_to_hit(casting.effects(table, warrior), toughness(table.rules, warrior))

    return closest_refusal(table, caster, target, ground.closest, penalty, ground.elevated, ground.near)


def ask_affected(
    table: Table[Rules], casting: Casting, targets: list[Fighter], caught: list[Fighter] | None
) -> Procedure[list[Fighter]]:
    """A script that names nobody for an area gets those who are certainly in it."""
    caster, spell = casting.caster, casting.spell
    if spell.at not in _AREAS and not spell.splash:
        return targets
    among = _candidates(table, casting)
    if spell.at == "friends" and caster in among:
        targets = distinct([caster, *targets])
    if caught is not None or (not spell.splash and any(each is not caster for each in targets)):
        return distinct([*targets, *(caught or [])])
    if spell.splash:
        prompt = f"Who is within {table.rules.distance(spell.splash)} of {targets[0].name}?"
        among = [each for each in among if each not in targets]
        surely = [each for each in among if each.id in targets[0].engaged]
    elif spell.at == "template":
        prompt, surely = "Who is under the template?", [each for each in among if each.id in caster.engaged][:1]
    else:
        prompt = f"Who is within {table.rules.distance(spell.range)} of {caster.name}?"
        among = [each for each in among if each is not caster]
        surely = [each for each in among if each.id in caster.engaged]
    return [*targets, *(yield from pick_fighters(prompt, among, surely))]
