"""The sequence of a shot or blow: hitting, wounding, saving, and Feel No Pain."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from msgspec.structs import replace

from companion.asks import Procedure, refuse_too_many
from companion.dice.amount import ONE
from companion.dice.pool import Pool, Wording, roll_checks
from companion.engine.attack import Odds
from companion.engine.effects import Effects
from companion.engine.sequence import Hit, Step, Wound, chain_in_words, damage_of, plan_hit
from companion.engine.sequence_dice import roll_damage, roll_step, roll_steps
from companion.engine.sequence_odds import Volley, chance_of_any, harm_done
from companion.engine.table import Table
from companion.games.fluffhammer.harm import health_left, models_of, take_wounds
from companion.games.fluffhammer.rolls import d6, rated, to_wound
from companion.games.fluffhammer.schema import NO_COVER, SIDES, Rules
from companion.games.fluffhammer.units import is_vehicle
from companion.model.fighter import Fighter
from companion.text import count_of

TO_HIT, TO_SAVE = Wording("to hit", "hit", "Hit"), Wording("to save", "save", "Save")
BEST_COVER = 2


@dataclass(frozen=True)
class WeaponAttack:
    """One weapon against one unit, planned from its first roll to its wounds."""

    victim: Fighter
    effects: Effects
    steps: list[Step]
    first: Hit | Wound
    wound: Callable[[frozenset[str]], Wound]  # what an unsaved wound with these tags does
    hit_last: "list[WeaponAttack]" = field(default_factory=list)  # the same weapon against each character in the unit

    @property
    def chain(self) -> str:
        return chain_in_words(self.steps, self.first)

    @property
    def to_hit(self) -> Pool:
        assert isinstance(self.first, Hit)
        return self.first.pool


def plan_strike(
    rules: Rules,
    effects: Effects,
    to_hit: Pool | None,
    strength: int,
    pen: int,
    cover: int | None,
    on_characters: Sequence[Effects] = (),
) -> WeaponAttack:
    """`to_hit` is None under a blast or template. `cover` is 0 in the open, and None where no cover can count."""
    victim = effects.target
    assert victim
    steps = [Step("hit", TO_HIT, effects, lambda each: each.pool("hit", to_hit))] if to_hit else []
    if is_vehicle(rules, victim):
        penetrate = partial(_to_penetrate, rules, victim, strength)
        steps.append(Step("penetrate", Wording("to penetrate", "penetration"), effects, penetrate))
    else:
        wound, save = partial(_to_wound, rules, victim, strength), partial(_best_save, rules, victim, pen, cover)
        steps.append(Step("wound", Wording("to wound", "wound", "Wound"), effects, wound, no_roll="Can't wound"))
        steps.append(Step("save", TO_SAVE, effects, save, saves=True, no_roll="No save"))

    def unsaved(tags: frozenset[str]) -> Wound:
        return _wound(rules, victim, strength, effects.tagged(tags))

    hit_last = [plan_strike(rules, each, None, strength, pen, cover) for each in on_characters]
    return WeaponAttack(victim, effects, steps, plan_hit(steps, unsaved), unsaved, hit_last)


def _strength(rules: Rules, strength: int, effects: Effects) -> int:
    return max(0, min(effects.number("strength", strength), max(strength, rules.harm.most_strength)))


def _to_penetrate(rules: Rules, victim: Fighter, strength: int, effects: Effects) -> Pool:
    strength, av = _strength(rules, strength, effects), rules.stats(victim).av
    return effects.pool("penetrate", Pool(SIDES, max(1, av - strength), why=f"S{strength} vs AV{av}"))


def _to_wound(rules: Rules, victim: Fighter, strength: int, effects: Effects) -> Pool:
    return effects.pool("wound", to_wound(rules, _strength(rules, strength, effects), rules.stats(victim).t))


def _best_save(rules: Rules, victim: Fighter, pen: int, cover: int | None, effects: Effects) -> Pool:
    stats, pen = rules.stats(victim), max(0, effects.number("pen", pen))
    armour = f"armour {stats.armour}" + (f", Pen {pen}" if pen else "")
    saves = [rated(rules, stats.armour - pen, armour if stats.armour else "no armour")]
    if stats.invulnerable:
        saves.append(d6(int(stats.invulnerable), "invulnerable"))
    if cover is not None and (needs := _cover_save(cover, effects)) < NO_COVER:
        saves.append(d6(needs, "cover"))
    best = max((effects.pool("save", save) for save in saves), key=lambda save: save.chance)
    return best if best.chance else replace(best, certain=False)


def _cover_save(cover: int, effects: Effects) -> int:
    if ignorer := effects.ignored_by("cover", "save") or effects.ignored_by("cover", "cover"):
        if cover or effects.at("cover"):
            effects.note(f"{ignorer}: no cover save")
        return NO_COVER
    return max(BEST_COVER, effects.number("cover", cover or NO_COVER))


def _wound(rules: Rules, victim: Fighter, strength: int, effects: Effects) -> Wound:
    if is_vehicle(rules, victim):
        return Wound(damage_of(effects)[0])
    stats = rules.stats(victim)
    crushing = _strength(rules, strength, effects) >= rules.harm.outright_multiple * stats.t
    damage, spread = damage_of(effects, spread="outright" if crushing else "unit")
    if spread == "outright":
        return Wound(damage, spread)
    shrug = effects.pool("feel-no-pain", d6(None))
    return Wound(damage, spread, shrug if shrug.chance else None)


def roll_hits(table: Table[Rules], strike: WeaponAttack, dice: int) -> Procedure[tuple[int, int]]:
    """From the dice to hit to the casualties. Returns the hits, and the wounds that came back on the attacker."""
    refuse_too_many(dice, "to hit")
    passed = yield from roll_step(table, strike.steps[0], [strike.first] * dice)
    yield from roll_harm(table, strike, passed.onward)
    return len(passed.onward), passed.backfires


def roll_harm(table: Table[Rules], strike: WeaponAttack, hits: Sequence[Hit | Wound]) -> Procedure[None]:
    """From the dice to wound to the casualties."""
    steps = [step for step in strike.steps if step.point != "hit"]
    if not strike.hit_last:
        yield from suffer(table, strike, (yield from roll_steps(table, steps, hits)))
        return
    wounding = yield from roll_step(table, steps[0], hits)
    for taker, wounds in share_wounds(table, strike, [each.tags for each in wounding.onward]):
        saving = [step for step in taker.steps if step.saves]
        waiting = {tags: plan_hit(saving, taker.wound, tags) for tags in set(wounds)}
        yield from suffer(table, taker, (yield from roll_steps(table, saving, [waiting[tags] for tags in wounds])))


def share_wounds(
    table: Table[Rules], strike: WeaponAttack, wounds: list[frozenset[str]]
) -> Iterator[tuple[WeaponAttack, list[frozenset[str]]]]:
    """Who takes the next few wounds, each known by its tags. The caller settles those before it asks for more.

    While a character waits behind it, nobody is given more than it is sure to outlast or fall to.
    """
    line = [strike, *strike.hit_last]
    for taker in line:
        victim = taker.victim
        if wounds and victim.models and taker is not strike:
            table.log.note(f"{victim.name} is hit last, and takes what {strike.victim.name} can't")
        while wounds and victim.models:
            if taker is line[-1]:
                count = len(wounds)
            elif all(each.damage == ONE and each.spread != "outright" for each in map(taker.wound, set(wounds))):
                count = max(1, health_left(table.rules, victim))
            else:
                count = victim.models
            yield taker, wounds[:count]
            wounds = wounds[count:]


def suffer(table: Table[Rules], strike: WeaponAttack, wounds: Sequence[Wound]) -> Procedure[None]:
    """From the unsaved wounds to the casualties."""
    victim = strike.victim
    felt = yield from roll_damage(
        table, wounds, strike.effects.attacker, victim, Wording("for Feel No Pain", "ignored wound", "Feel No Pain")
    )
    models = models_of(table.rules, victim)
    why = count_of(len(felt), "penetration" if is_vehicle(table.rules, victim) else "wound")
    if models.health > 1 and any(each.spread == "outright" for each in felt):
        why += ", killing outright"
    lost, spare = models.lost, 0
    for each in felt:
        if lost < models.all_health:
            lost = models.after(lost, each.points, each.spread)
        else:
            spare += each.points  # for a character that is with the unit
    take_wounds(table, victim, lost - models.lost + spare, why)


def roll_backfires(table: Table[Rules], unit: Fighter, wounds: int) -> Procedure[None]:
    """Wounds from the unit's own weapons, which its armour may save."""
    if not wounds:
        return
    if not is_vehicle(table.rules, unit):
        save = _best_save(table.rules, unit, 0, None, Effects(table.rules, unit, unit))
        wording = Wording("to save against its own weapon", "save", unit.does("saves"))
        wounds -= (yield from roll_checks(table.log, [save] * wounds, wording, unit)).passes
    take_wounds(table, unit, wounds, f"{count_of(wounds, 'wound')} from its own weapon")


def odds_of(rules: Rules, victim: Fighter, volleys: Sequence[Volley]) -> Odds:
    damage, out = harm_done(volleys, models_of(rules, victim))
    return Odds(chance_of_any(volleys, "hit"), out, damage)
