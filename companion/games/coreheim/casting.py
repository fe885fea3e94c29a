"""`cast`: who may try which spell at whom, and the roll against its difficulty."""

from collections.abc import Iterator

from msgspec.structs import replace

from companion.asks import Choice, Procedure, pick_by_key
from companion.dice.pool import Pool, Wording, roll_check
from companion.engine.command import FIGHTER, Param, Result, command, named, optional
from companion.engine.effects import Effects
from companion.engine.kinds import Distance, Flag, Kind, ListOf, Scope, Whole
from companion.engine.modifier import Modifier
from companion.engine.names import FighterName, Fighters, anyone, find_listed
from companion.engine.syntax import quote, unquote
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.coreheim import spellbook
from companion.games.coreheim.schema import SIDES, Rules
from companion.games.coreheim.spell_effects import Casting, take_effect, warded
from companion.games.coreheim.spell_targets import Ground, ask_affected, ask_targets, check_targets, target_refusals
from companion.games.coreheim.strikes import distinct
from companion.games.coreheim.warriors import (
    HAS_CAST,
    HIDDEN,
    down_refusal,
    has,
    idle_refusal,
    is_a,
)
from companion.model.fighter import Fighter
from companion.text import keyword, listing, possessive

SCROLL = "power-scroll"
_ARMOUR = ("light-armour", "heavy-armour", "ithilmar-armour", "shield")


class _SpellKey(Kind):
    """Any spell can be named, and those that the caster could try are offered."""

    hint = "SPELL"

    def read(self, raw: str, scope: Scope) -> str:
        spells = scope.table.rules.spells
        if not spells:
            raise InputError("This campaign's rules have no spells: bring them in with rules update.")
        return find_listed({key: spell.title(key) for key, spell in spells.items()}, unquote(raw), "spell")

    def choices(self, scope: Scope) -> list[Choice]:
        table, caster = scope.table, scope.values.get("fighter")
        keys = spellbook.castable(table, caster) if caster else []
        return [Choice(quote(key), _label(table, caster, key)) for key in keys if caster]


def _label(table: Table[Rules], caster: Fighter, key: str) -> str:
    spell = table.rules.spells[key]
    figures = [spell.title(key), f"{spell.difficulty - spellbook.easing(caster, key)}+"]
    if spell.range:
        figures.append(table.rules.distance(spell.range))
    if spell.needs:
        figures.append(f"hits on {spell.needs}+")
    if key in spellbook.choosable(table, caster):
        figures.append("becomes a starting spell")
    return f"{', '.join(figures)}: {spell.text}"


@command(
    "cast",
    "Try a spell or prayer",
    FIGHTER,
    Param("spell", _SpellKey(), "Which spell?", without="This warrior knows no spells: add one to its traits."),
    optional("target", ListOf(FighterName(anyone)), "At whom?"),
    optional("dist", Distance(), "How far?"),
    named("boosted", Flag(), "Its stronger form, which is harder to cast"),
    named("scroll", Flag(), "Use up a power scroll, for the better of two dice"),
    named("caught", Fighters(), "Who else is under the template, or near enough"),
    named("closest", FighterName(), "The closest enemy, if it is another"),
    named("elevated", Flag(), "The caster is up high"),
    named("near", Flag(), "A visible enemy is near the caster"),
    named("unseen", Flag(), "No line of sight"),
    named("mod", Whole(-20, 20), "Any other modifier to cast"),
)
def cast(
    table: Table[Rules],
    fighter: Fighter,
    spell: str,
    target: list[Fighter] | None = None,
    dist: float | None = None,
    boosted: bool | None = None,
    scroll: bool | None = None,
    caught: list[Fighter] | None = None,
    closest: Fighter | None = None,
    elevated: bool = False,
    near: bool = False,
    unseen: bool = False,
    mod: int = 0,
) -> Procedure[Result]:
    rules, plain = table.rules, table.rules.spells[spell]
    if not plain.difficulty:
        raise InputError(f"{plain.title(spell)} is never cast: it works while it is known.")
    if boosted and not plain.boosted:
        raise InputError(f"{plain.title(spell)} has no boosted form: leave boosted out.")
    title = table.log.title(f"{fighter.name} casts {plain.title(spell)}")
    table.forbid(table.absence(fighter), *caster_refusals(table, fighter, spell))
    yield from table.act(fighter, "shoot")
    HAS_CAST.set(fighter, True)
    if boosted is None:
        boosted = yield from _ask_boost(table, fighter, spell, target or [])
    casting = Casting(fighter, spell, plain.boost() if boosted else plain, spellbook.is_prayer(rules, spell))
    targets = distinct(target) if target else (yield from ask_targets(table, casting))
    check_targets(casting, targets, caught)
    if others := [each.name for each in targets if each is not fighter]:
        title.text += f" at {listing(others)}"
    if boosted:
        title.text += " · boosted"
    table.forbid(*target_refusals(table, casting, targets, Ground(closest, elevated, near, unseen)))
    table.object_to(*(warded(table, casting, each) for each in targets[:1]))
    if spell in spellbook.choosable(table, fighter):
        spellbook.learn(table, fighter, spell, "chosen as a starting spell")
    scroll = yield from _use_scroll(table, casting, scroll)
    passed = yield from _roll(table, casting, mod, scroll)
    if not passed:
        title.outcome, title.tone = "fails", "miss"
        return {"passed": False, "hits": 0}
    if dist is not None and casting.spell.range and dist > casting.spell.range:
        table.log.note(f"{casting.name} reaches {rules.distance(casting.spell.range)}, and has been cast")
        title.outcome, title.tone = "out of range", "miss"
        return {"passed": True, "hits": 0}
    if casting.spell.once and table.in_battle:
        spellbook.SUCCEEDED.set(fighter, f"{spellbook.SUCCEEDED.get(fighter)} {keyword(spell)}".strip())
    affected = yield from ask_affected(table, casting, targets, caught)
    hits, title.outcome = yield from take_effect(table, casting, affected)
    title.tone = "hit" if hits or not casting.spell.attacks else "miss"
    return {"passed": True, "hits": hits}


def caster_refusals(table: Table[Rules], caster: Fighter, key: str) -> Iterator[str | None]:
    rules = table.rules
    name, prayer = rules.spells[key].title(key), spellbook.is_prayer(rules, key)
    yield down_refusal(caster, "cast") or idle_refusal(table, caster, "cast")
    if key not in spellbook.castable(table, caster):
        yield f"{caster.name} doesn't know {name}."
    if keyword(key) in spellbook.SUCCEEDED.get(caster).split():
        yield f"{name} works once in a battle, and {caster.name} has cast it."
    for each in Effects(rules, caster, facts={"spell": True, "prayer": prayer}).at("casting"):
        if each.effect.refuse:
            yield f"{each.source.name}: {each.effect.refuse.removesuffix('.')}."
    if not prayer and has(table, caster, *_ARMOUR) and not has(table, caster, "casts-in-armour"):
        yield f"{caster.name} can't cast spells in armour or with a shield."


def _ask_boost(table: Table[Rules], caster: Fighter, key: str, targets: list[Fighter]) -> Procedure[bool]:
    """It is declared before the roll. Where each form is for a different kind of target, the target says which."""
    spell = table.rules.spells[key]
    if not spell.boosted:
        return False
    if spell.boosted.only and targets:
        return is_a(table, targets[0], *spell.boosted.only)
    eased = spellbook.easing(caster, key)
    choices = {"enter": f"Plain: {spell.difficulty - eased}+", "b": f"Boosted: {spell.boosted.difficulty - eased}+"}
    return (yield from pick_by_key(f"Which form of {spell.title(key)}?\n{spell.text}", choices)) == "b"


def _use_scroll(table: Table[Rules], casting: Casting, wanted: bool | None) -> Procedure[bool]:
    caster = casting.caster
    carried = next((item for item in caster.kit if keyword(item) == SCROLL), None)
    helps = not casting.prayer or has(table, caster, "reads-scrolls")
    if wanted is None and carried and helps:
        choices = {"enter": "Keep it", "s": "Use it up: the better of two dice"}
        wanted = (yield from pick_by_key(f"{caster.name} has a power scroll.", choices)) == "s"
    if not wanted:
        return False
    table.forbid(
        None if carried else f"{caster.name} has no power scroll.",
        None if helps else f"A power scroll does nothing for {possessive(caster.name)} prayers.",
    )
    if carried:
        caster.kit.remove(carried)
        table.log.effect(f"{caster.name} uses up a power scroll")
    return True


def _roll(table: Table[Rules], casting: Casting, mod: int, scroll: bool) -> Procedure[bool]:
    caster, effects = casting.caster, casting.effects(table, None)
    eased = spellbook.easing(caster, casting.key)
    own = [each for each in (Modifier(eased, "practice"), Modifier(mod, "from the players")) if each.amount]
    pool = effects.pool("cast", Pool(SIDES, casting.spell.difficulty, keep="best" if scroll else ""), own)
    pool = replace(pool, why=", ".join(map(str, effects.shown)))
    passed = yield from roll_check(table.log, pool, Wording("to cast"), caster)
    table.unmark(caster, HIDDEN, "it cast")
    for condition in [] if casting.prayer else table.rules.durations.casting:
        table.unmark(caster, keyword(condition), "used")
    return passed
