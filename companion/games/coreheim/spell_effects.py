"""What a spell does once it has been cast, and when that ends."""

from collections.abc import Callable
from dataclasses import dataclass

from msgspec.structs import replace

from companion.asks import Procedure, roll_one
from companion.dice.pool import Pool
from companion.engine.effects import Effects
from companion.engine.modifier import Modifier
from companion.engine.table import Table
from companion.games.coreheim import spellbook
from companion.games.coreheim.battle_schema import OnWound, Spell
from companion.games.coreheim.d12 import d12, stat_test
from companion.games.coreheim.facts import shared_facts
from companion.games.coreheim.psychology import PANIC_OWED, can_panic
from companion.games.coreheim.resolving import apply_wounds, log_and_resolve
from companion.games.coreheim.schema import SIDES, Rules, Weapon
from companion.games.coreheim.strikes import Strike, Wounding, plan_strike, toughness
from companion.games.coreheim.warriors import KNOCKED_DOWN, STUNNED, has, is_a, is_down
from companion.games.coreheim.wounds import plan_injury, put_out, wounds_left
from companion.model.fighter import Fighter, WeaponState
from companion.model.log import Die
from companion.model.tracker import Tracker
from companion.text import keyword, listing, percent, possessive, title


@dataclass(frozen=True, eq=False, repr=False)
class Casting:
    caster: Fighter
    key: str
    spell: Spell  # in the form that was declared
    prayer: bool
    mod: int = 0  # the players' own, to cast

    @classmethod
    def of(cls, rules: Rules, caster: Fighter, key: str, boosted: bool = False, mod: int = 0) -> "Casting":
        plain = rules.spells[key]
        return cls(caster, key, plain.boost() if boosted else plain, spellbook.is_prayer(rules, key), mod)

    @property
    def name(self) -> str:
        return self.spell.title(self.key)

    def effects(self, table: Table[Rules], target: Fighter | None) -> Effects:
        """The spell stands in for a weapon, so that its traits act."""
        rules = table.rules
        staff = any("club" in rules.weapon_lineage(each.kind) for each in self.caster.weapons)
        facts = shared_facts(table, self.caster, target) | {"spell": True, "prayer": self.prayer, "staff": staff}
        weapon = Weapon(range=self.spell.range, ap=self.spell.ap, traits=self.spell.traits)
        return Effects(rules, self.caster, target, WeaponState(label=self.key, kind=self.key), facts, weapon)

    def pool(self, table: Table[Rules], scroll: bool = False) -> Pool:
        """The roll to cast."""
        effects, eased = self.effects(table, None), spellbook.easing(self.caster, self.key)
        own = [each for each in (Modifier(eased, "practice"), Modifier(self.mod, "from the players")) if each.amount]
        pool = effects.pool("cast", Pool(SIDES, self.spell.difficulty, keep="best" if scroll else ""), own)
        return replace(pool, why=", ".join(map(str, effects.shown)))

    def chance_in_words(self, table: Table[Rules], scroll: bool = False) -> str:
        """`9+ (33%)`."""
        pool = self.pool(table, scroll)
        return f"{pool} ({percent(pool.chance)})"


def unaffected(table: Table[Rules], casting: Casting, warrior: Fighter) -> str | None:
    """Why this spell does nothing to this warrior, if it does nothing."""
    return unfit(table, casting, warrior) or warded(table, casting, warrior)


def unfit(table: Table[Rules], casting: Casting, warrior: Fighter) -> str | None:
    """Why the spell's own words leave this warrior out, if they do."""
    spell = casting.spell
    if not _fits(table, warrior, spell.only, spell.spares):
        kinds = listing((title(kind) for kind in spell.only or spell.spares), "or")
        return f"{casting.name} is {'only' if spell.only else 'not'} for {kinds}, and does nothing to {warrior.name}."
    if spell.unengaged and warrior.engaged:
        return f"{casting.name} does nothing to {warrior.name}, who is in close combat."
    return None


def warded(table: Table[Rules], casting: Casting, warrior: Fighter) -> str | None:
    """What shields this warrior from every spell, if anything does."""
    if casting.prayer:
        return None
    if has(table, warrior, "immune-to-spells"):
        return f"{warrior.name} is immune to spells."
    warden = next((each for each in table.state.in_play() if each.has("shield-of-faith")), None)
    return f"Spells affect nobody while {possessive(warden.name)} Shield of Faith holds." if warden else None


def _fits(table: Table[Rules], warrior: Fighter, only: list[str], spares: list[str]) -> bool:
    return (not only or is_a(table, warrior, *only)) and not is_a(table, warrior, *spares)


def take_effect(
    table: Table[Rules], casting: Casting, warriors: list[Fighter], wounds: dict[str, int] | None = None
) -> Procedure[tuple[int, str]]:
    """Returns the hits, and a few words on what came of it.

    Where the table rolled it all, `wounds` has the unsaved wounds by id, and only injury dice are left.
    """
    caster, spell = casting.caster, casting.spell
    may_backfire = spell.backfires and wounds is None and not warded(table, casting, caster)
    if may_backfire and (words := (yield from _backfire(table, casting))):
        return 0, words
    targets = []
    for warrior in warriors:
        if reason := unaffected(table, casting, warrior):
            table.log.note(reason)
            continue
        if spell.resisted_by and wounds is None and (yield from stat_test(table, warrior, spell.resisted_by)):
            continue
        targets.append(warrior)
    if spell.lasts == "sustained":
        _end_spells(table, lambda key, by: key == casting.key and by is caster, "cast again")
    if spell.caster:
        _mark(table, casting, caster, spell.caster)
    if not targets:
        return 0, "cast, and affects nobody"
    hits, words = 0, "cast"
    if spell.forks and len(warriors) < spell.targets:
        table.log.note(
            f"{casting.name} has {spell.targets - len(warriors)} left over, for anyone else in range, friends too"
        )
    if spell.attacks:
        hits, words = yield from _attack(table, casting, targets, wounds)
    for target in targets:
        if spell.does:
            words = _DOES[spell.does](table, casting, target)
        if spell.mark and target.in_play:
            _mark(table, casting, target, spell.mark)
    if not spell.attacks and spell.text:
        table.log.note(f"{casting.name}: {spell.text}")
    return hits, words


def _backfire(table: Table[Rules], casting: Casting) -> Procedure[str]:
    """Returns nothing where the caster is safe."""
    caster, faces = casting.caster, casting.spell.backfires
    assert faces
    harmful = [face for face in range(1, SIDES + 1) if face in faces]
    face = yield from roll_one(
        SIDES, "for the spell's price", caster, needs=f"{faces} wounds the caster", fails=harmful
    )
    hurt = face in harmful
    table.log.dice(
        f"{casting.name} ({faces} wounds)", [Die(face, "fail" if hurt else "pass")], "a wound" if hurt else "safe"
    )
    if not hurt:
        return ""
    table.hurt(caster, min(1, wounds_left(table, caster)), casting.name)
    if wounds_left(table, caster):
        return f"it wounds {caster.name}"
    return put_out(table, caster, casting.name)


def _attack(
    table: Table[Rules], casting: Casting, targets: list[Fighter], wounds: dict[str, int] | None
) -> Procedure[tuple[int, str]]:
    spell = casting.spell
    strikes = [strike for target in targets for strike in strikes_at(table, casting, target)]
    table.attacker = casting.caster
    if wounds is None:
        outcome = yield from log_and_resolve(table, casting.caster, strikes)
        tally = table.tally(casting.caster)
        tally.shots, tally.hits, tally.expected_hits = outcome.attempts, outcome.hits, outcome.expected_hits
    else:
        outcome = yield from apply_wounds(table, casting.caster, strikes, [(each, wounds[each.id]) for each in targets])
    table.attacker = None
    for target in targets:
        if spell.on_wound and target.id in table.tallies and table.tallies[target.id].injuries:
            _after_wound(table, casting, spell.on_wound, target)
    return outcome.hits, outcome.summary


def strikes_at(table: Table[Rules], casting: Casting, target: Fighter) -> list[Strike]:
    rules, spell, effects = table.rules, casting.spell, casting.effects(table, target)
    own = toughness(rules, target)
    if bonuses := [(amount, kind) for kind, amount in spell.bonus.items() if is_a(table, target, kind)]:
        amount, kind = max(bonuses)
        own.append(Modifier(amount, f"against {kind.replace('-', ' ')}"))
    harm = Wounding(rules, effects, spell.ap, criticals=spell.criticals, saves=spell.saves)
    if not spell.needs:
        return [plan_strike(effects, Pool(SIDES, None, certain=True), [], [harm])] * spell.attacks
    return [plan_strike(effects, d12(spell.needs), own, [harm])] * spell.attacks


def _after_wound(table: Table[Rules], casting: Casting, rule: OnWound, target: Fighter) -> None:
    if not _fits(table, target, rule.only, rule.spares):
        return
    if rule.caster:
        _mark(table, casting, casting.caster, rule.caster)
    if not target.in_play:
        return
    if rule.mark:
        _mark(table, casting, target, rule.mark)
    if rule.note:
        table.log.warning(f"{target.name} {rule.note}")
    if rule.panic and can_panic(table, target):
        PANIC_OWED.set(target, True)
        table.log.note(f"{target.name} owes a panic test")


def _stun(table: Table[Rules], casting: Casting, target: Fighter) -> str:
    result, reasons = plan_injury(table.rules, casting.effects(table, target)).eased(STUNNED)
    for reason in reasons:
        table.log.note(reason)
    if result not in (STUNNED, KNOCKED_DOWN):
        return f"{target.name} stays standing"
    if result == STUNNED:
        target.conditions = [each for each in target.conditions if each.name != KNOCKED_DOWN]
    table.mark(target, result, casting.name)
    return f"{target.name} is {result.replace('-', ' ')}"


def _heal(table: Table[Rules], casting: Casting, target: Fighter) -> str:
    table.mend(target, 1, casting.name)
    for condition in (STUNNED, KNOCKED_DOWN):
        table.unmark(target, condition, casting.name)
    return f"{target.name} is healed"


def _raise(table: Table[Rules], casting: Casting, target: Fighter) -> str:
    table.mend(target, target.damage, casting.name)
    table.bring_back(target)
    return f"{target.name} returns"


_DOES = {"stun": _stun, "heal": _heal, "raise": _raise}


# How long a spell lasts


def _caster_of(key: str) -> Tracker[str]:
    """Whose casting of this spell a warrior is under."""
    return Tracker(f"under-{key}", "", "this_battle")


def _mark(table: Table[Rules], casting: Casting, warrior: Fighter, condition: str) -> None:
    table.mark(warrior, keyword(condition), "" if keyword(condition) == casting.key else casting.name)
    if casting.spell.lasts:
        _caster_of(casting.key).set(warrior, casting.caster.id)


def _end_spells(table: Table[Rules], ends: Callable[[str, Fighter | None], bool], why: str) -> None:
    """`ends` is given each spell that a warrior is under, and its caster, who may have left the roster."""
    timed = [(key, _caster_of(key)) for key, spell in table.rules.spells.items() if spell.lasts]
    for warrior in table.state.fighters.values():
        for key, tracker in timed if warrior.this_battle else ():
            if tracker.get(warrior) and ends(key, table.state.fighters.get(tracker.get(warrior))):
                tracker.clear(warrior)
                spell = table.rules.spells[key]
                for condition in filter(None, (spell.mark, spell.caster)):
                    table.unmark(warrior, keyword(condition), why)


def end_turn_spells(table: Table[Rules], side: str) -> None:
    """As this warband's turn begins, whether its casters still stand or not."""

    def ends(key: str, caster: Fighter | None) -> bool:
        return table.rules.spells[key].lasts == "turn" and (caster is None or caster.side == side)

    _end_spells(table, ends, "the spell ran out")


def end_unsustained_spells(table: Table[Rules]) -> None:
    def ends(key: str, caster: Fighter | None) -> bool:
        fallen = caster is None or not caster.in_play or is_down(caster) or table.state.has_withdrawn(caster.side)
        return table.rules.spells[key].lasts == "sustained" and fallen

    _end_spells(table, ends, "its caster has fallen")
