"""`cast`: who may try which spell at whom, and the roll against its difficulty."""

from collections.abc import Iterator

from companion.asks import Choice, Procedure, pick_by_key
from companion.dice.pool import Wording, roll_check
from companion.engine.command import FIGHTER, Param, Result, command, named, optional
from companion.engine.effects import Effects
from companion.engine.kinds import Distance, Flag, Kind, ListOf, Scope, Whole
from companion.engine.names import FighterName, Fighters, anyone, find_listed
from companion.engine.syntax import quote, unquote
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.coreheim import spellbook
from companion.games.coreheim.schema import Rules
from companion.games.coreheim.spell_effects import Casting, take_effect, warded
from companion.games.coreheim.spell_targets import (
    Ground,
    ask_affected,
    ask_targets,
    can_be_aimed,
    check_targets,
    target_refusals,
)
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
from companion.text import count_of, keyword, listing, percent, possessive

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
        return [_choice(table, caster, key) for key in spellbook.castable(table, caster)] if caster else []


def _choice(table: Table[Rules], caster: Fighter, key: str) -> Choice:
    casting = Casting.of(table.rules, caster, key)
    spell, pool = casting.spell, casting.pool(table)
    detail = f"hits on {spell.needs}+: {spell.text}" if spell.needs else spell.text
    if key in spellbook.choosable(table, caster):
        detail += ". Becomes a starting spell."
    reach = table.rules.distance(spell.range) if spell.range else ""
    needs = f"{pool.needs}+" if pool.keep else str(pool)
    return Choice(quote(key), casting.name, detail, f"{reach} {needs:>3} {percent(pool.chance):>3}".strip())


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
    named("result", ListOf(Whole(0, 99)), "Rolled on the table: the unsaved wounds, or 1 if any other spell worked"),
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
    result: list[int] | None = None,
) -> Procedure[Result]:
    rules, plain = table.rules, table.rules.spells[spell]
    if not plain.difficulty:
        raise InputError(f"{plain.title(spell)} is never cast: it works while it is known.")
    if boosted and not plain.boosted:
        raise InputError(f"{plain.title(spell)} has no boosted form: leave boosted out.")
    title = table.log.title(f"{fighter.name} casts {plain.title(spell)}")
    table.forbid(table.absence(fighter), *_caster_refusals(table, fighter, spell))
    yield from table.act(fighter, "shoot")
    HAS_CAST.set(fighter, True)
    if boosted is None:
        boosted = yield from _ask_boost(table, fighter, spell, mod, target or [])
    casting = Casting.of(rules, fighter, spell, boosted, mod)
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
    passed = yield from _attempt(table, casting, scroll, result)
    if not passed and result is not None and casting.spell.attacks:
        title.outcome, title.tone = "no harm", "miss"
        return {"passed": None, "hits": 0}
    if not passed:
        title.outcome, title.tone = "fails", "miss"
        return {"passed": False, "hits": 0}
    if dist is not None and result is None and casting.spell.range and dist > casting.spell.range:
        table.log.note(f"{casting.name} reaches {rules.distance(casting.spell.range)}, and has been cast")
        title.outcome, title.tone = "out of range", "miss"
        return {"passed": True, "hits": 0}
    if casting.spell.once and table.in_battle:
        spellbook.SUCCEEDED.set(fighter, f"{spellbook.SUCCEEDED.get(fighter)} {keyword(spell)}".strip())
    affected = yield from ask_affected(table, casting, targets, caught)
    wounds = None if result is None else _wounds_by_id(casting, affected, result)
    hits, title.outcome = yield from take_effect(table, casting, affected, wounds)
    title.tone = "hit" if hits or not casting.spell.attacks else "miss"
    return {"passed": True, "hits": hits}


def can_cast(table: Table[Rules], caster: Fighter) -> bool:
    """Whether it has a spell that it may try, and someone to try it on."""
    keys = (key for key in spellbook.castable(table, caster) if not any(_caster_refusals(table, caster, key)))
    forms = (Casting.of(table.rules, caster, key, boosted) for key in keys for boosted in (False, True))
    return any(can_be_aimed(table, casting) for casting in forms)


def _caster_refusals(table: Table[Rules], caster: Fighter, key: str) -> Iterator[str | None]:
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


def _ask_boost(table: Table[Rules], caster: Fighter, key: str, mod: int, targets: list[Fighter]) -> Procedure[bool]:
    """It is declared before the roll. Where each form is for a different kind of target, the target says which."""
    spell = table.rules.spells[key]
    if not spell.boosted:
        return False
    if spell.boosted.only and targets:
        return is_a(table, targets[0], *spell.boosted.only)
    if not table.attended:
        return False
    plain, boosted = (Casting.of(table.rules, caster, key, form, mod) for form in (False, True))
    if not (can_be_aimed(table, plain) and can_be_aimed(table, boosted)):
        return can_be_aimed(table, boosted)
    choices = {"enter": f"Plain: {plain.chance_in_words(table)}", "b": f"Boosted: {boosted.chance_in_words(table)}"}
    return (yield from pick_by_key(f"Which form of {plain.name}?\n{spell.text}", choices)) == "b"


def _use_scroll(table: Table[Rules], casting: Casting, wanted: bool | None) -> Procedure[bool]:
    caster = casting.caster
    carried = next((item for item in caster.kit if keyword(item) == SCROLL), None)
    helps = not casting.prayer or has(table, caster, "reads-scrolls")
    if wanted is None and carried and helps:
        without, with_it = casting.chance_in_words(table), casting.chance_in_words(table, scroll=True)
        choices = {"enter": f"Keep it: {without}", "s": f"Use it up: {with_it}"}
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


def _attempt(table: Table[Rules], casting: Casting, scroll: bool, result: list[int] | None) -> Procedure[bool]:
    """Whether anything comes of it, by the roll to cast or by what the table says."""
    caster, pool = casting.caster, casting.pool(table, scroll)
    if result is None:
        passed = yield from roll_check(table.log, pool, Wording("to cast"), caster)
    elif not result or (not casting.spell.attacks and result not in ([0], [1])):
        wanted = "the unsaved wounds" if casting.spell.attacks else "1 if it worked, and 0 if it didn't"
        raise InputError(f"For {casting.name}, result= is {wanted}.")
    else:
        table.log.modifier(f"Rolled on the table: cast {pool}")
        passed = any(result)
    table.unmark(caster, HIDDEN, "it cast")
    for condition in [] if casting.prayer else table.rules.durations.casting:
        table.unmark(caster, keyword(condition), "used")
    return passed


def _wounds_by_id(casting: Casting, affected: list[Fighter], result: list[int]) -> dict[str, int]:
    if not casting.spell.attacks:
        return {}
    if len(result) != len(affected):
        names = listing(each.name for each in affected) or "nobody"
        raise InputError(
            f"result= has {count_of(len(result), 'number')}, and {casting.name} falls on {names}: "
            "name all that it strikes, and give a number for each."
        )
    return {warrior.id: count for warrior, count in zip(affected, result, strict=True)}
