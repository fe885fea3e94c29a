"""A draft of the campaign, with the moves that every game makes on it. Each move writes its own log line."""

from collections.abc import Iterable, Sequence
from typing import Any, Generic, TypeVar

from msgspec.structs import replace

from companion.asks import Procedure, pick_one, roll, roll_d66
from companion.dice.pool import Pool
from companion.engine.effects import Effects
from companion.engine.hooks import Hooks
from companion.engine.modifier import Modifier
from companion.errors import InputError, RuleRefusal
from companion.model.campaign import Campaign
from companion.model.event import Tally
from companion.model.fighter import UNTIL, Condition, Ending, Fighter, Readiness, WeaponState, they_do
from companion.model.log import Log
from companion.model.tracker import Tracker
from companion.rulebook.added_later import mark_partial_weapons
from companion.rulebook.checking import check, required_weapon_keys
from companion.rulebook.document import Document, build, effective, merged, overruled, selected
from companion.rulebook.schema import Row, Rules, faults_in_words, row_for
from companion.text import count_of, in_brackets, possessive, stat_title, title

R = TypeVar("R", bound=Rules[Any, Any])
RowT = TypeVar("RowT", bound=Row)


class Board(Generic[R]):
    """All of a `Table` but its turn, which is built on this."""

    def __init__(self, state: Campaign, game: Hooks[Any], rules: R, *, force: bool = False, attended: bool = False):
        self.state = state
        self.game = game
        self.rules = rules
        self.force = force
        self.attended = attended  # a player is there to answer questions
        self.log = Log()
        self.attacker: Fighter | None = None  # who gets the credit for those put out
        self.weapons_in_use: list[WeaponState] = []  # the attacker's, which a prompt for dice names
        self.only_looked = False  # then the command is no undo step, and isn't saved
        self.declared: dict[str, str] = {}  # an attack's who, what and how far, in full, for `amend`
        self.activated_with_dice: Fighter | None = None  # whose activation this command began, with a roll
        self.tallies: dict[str, Tally] = {}
        self._overruled: set[str] = set()

    @property
    def in_battle(self) -> bool:
        return self.state.turn is not None

    @property
    def lenient(self) -> bool:
        """Whether what the rules forbid goes ahead."""
        return self.force or self.rules.settings.enforce == "warn"

    def forbid(self, *rules: str | None) -> None:
        """Refuses the command, naming each rule, unless the players have overruled it. None is no refusal."""
        broken = [rule for rule in dict.fromkeys(rules) if rule and rule not in self._overruled]
        if broken and not self.lenient:
            raise RuleRefusal(" ".join(broken))
        for rule in broken:
            self._overruled.add(rule)
            self.log.warning(f"{'Forced' if self.force else 'Against the rules'}: {rule}")

    def object_to(self, *rules: str | None) -> None:
        """For what an earlier release allowed: the screen refuses it, and a script goes ahead with a note."""
        if self.attended:
            self.forbid(*rules)
            return
        for rule in filter(None, rules):
            if rule not in self._overruled:
                self._overruled.add(rule)
                self.log.warning(f"Against the rules: {rule}")

    def absence(self, fighter: Fighter) -> str | None:
        """Why this fighter can't act or be attacked, if it can't."""
        if fighter.in_play:
            return None
        return f"{fighter.does('is')} {'dead' if fighter.dead else 'on the bench' if fighter.benched else 'out'}."

    def roll_on(self, rows: Iterable[RowT], sides: int, purpose: str, by: Fighter | None = None) -> Procedure[RowT]:
        """Rolls on a table, and shows the die and the row. 66 sides is a d66."""
        if sides == 66:
            faces, result = yield from roll_d66(purpose, by)
        else:
            faces = yield from roll(1, sides, purpose, by)
            result = faces[0]
        row = row_for(rows, result)
        self.log.dice(f"{by.name + ', ' if by else ''}{purpose} (d{sides})", faces, f"row {row.roll}: {row.text}")
        return row

    def test_effects(self, fighter: Fighter, *names: str) -> Effects:
        """The effects on one test. Its stat and its purpose are what `test.NAME` can read: `ld`, `rout`."""
        facts = {f"test.{name.replace('-', '_')}": 1 for name in names}
        return Effects(self.rules, fighter, facts=facts | {"round": self.state.turn.round if self.state.turn else 0})

    def test_pool(self, fighter: Fighter, base: Pool, own: Iterable[Modifier], *names: str) -> Pool:
        """A test's roll with its modifiers and the effects on `test`, which its line in the log will name."""
        effects = self.test_effects(fighter, *names)
        pool = effects.pool("test", base, (modifier for modifier in own if modifier.amount))
        return replace(pool, why=", ".join(filter(None, [base.why, *map(str, effects.shown)])))

    # Health

    def hurt(self, fighter: Fighter, amount: int, why: str = "") -> None:
        """Records damage. Whether it puts the fighter out is for the game to say."""
        if amount > 0:
            self._injured(fighter)
            self._set_damage(fighter, fighter.damage + amount, why)

    def mend(self, fighter: Fighter, amount: int, why: str = "") -> None:
        self._set_damage(fighter, max(0, fighter.damage - amount), why)

    def _set_damage(self, fighter: Fighter, damage: int, why: str) -> None:
        full = self.rules.stats(fighter).health
        if min(fighter.damage, damage) < full:
            self.log.change(f"{fighter.name}: health", max(0, full - fighter.damage), max(0, full - damage), why)
        else:
            self.log.change(f"{fighter.name}: damage taken", fighter.damage, damage, why)
        fighter.damage = damage

    def lose_models(self, fighter: Fighter, count: int, why: str = "") -> None:
        """A unit that loses its last model is out."""
        lost = min(count, fighter.models)
        if lost > 0:
            self.log.change(f"{fighter.name}: models", fighter.models, fighter.models - lost, why)
            self._casualties(fighter, lost)
            fighter.models, fighter.damage = fighter.models - lost, 0
        if not fighter.models:
            self.put_out(fighter, "no models left")

    def put_out(self, fighter: Fighter, why: str) -> None:
        if not fighter.out:
            fighter.out = True
            if self.in_battle and self.state.battles and fighter.id not in self.state.battles[-1].fielded:
                self.state.battles[-1].fielded.append(fighter.id)  # it joined after the start
            if not fighter.fights_on:
                self.log.effect(f"{fighter.does('is')} out ({why})")
            self._casualties(fighter, fighter.models)
            if not (fighter.fights_on and fighter.takes_turns):
                self.disengage(fighter)

    def bring_back(self, fighter: Fighter) -> None:
        if fighter.out and not fighter.dead:
            fighter.out = False
            self.log.effect(f"{fighter.does('is')} back on {fighter.its} feet")

    def losses(self, weapons: Sequence[WeaponState] = ()) -> list[str]:
        """For an attack's summary: who has gone out in this command, and which of these weapons has stopped."""
        fallen = [fighter for fighter in self.state.by_ids(list(self.tallies)) if fighter.out]
        out = [f"{they_do(fallen, 'is')} out"] if fallen else []
        return out + [
            f"{self.rules.weapon_name(weapon)} {weapon.state}" for weapon in weapons if weapon.state != "ready"
        ]

    def tally(self, fighter: Fighter) -> Tally:
        return self.tallies.setdefault(fighter.id, Tally(fighter.id, fighter.name, fighter.side))

    def _injured(self, fighter: Fighter) -> None:
        self.tally(fighter).injuries = 1

    def _casualties(self, fighter: Fighter, count: int) -> None:
        self._injured(fighter)
        if count and self.attacker and self.attacker.side != fighter.side:
            self.tally(self.attacker).kills += count
            if self.in_battle and self.state.battles:
                kills = self.state.battles[-1].kills
                kills[self.attacker.id] = kills.get(self.attacker.id, 0) + count
                if self.rules.lists:
                    self.state.battles[-1].put_out_by[fighter.id] = self.attacker.id

    # Counters, conditions and weapons

    def set_shock(self, fighter: Fighter, shock: int, why: str = "") -> None:
        self.log.change(f"{fighter.name}: Shock", fighter.shock, max(0, shock), why)
        fighter.shock = max(0, shock)

    def set_ammo(self, fighter: Fighter, ammo: int, why: str = "") -> None:
        self.log.change(f"{fighter.name}: Ammo", fighter.ammo, max(0, ammo), why)
        fighter.ammo = max(0, ammo)

    def set_stat(self, fighter: Fighter, stat: str, value: int | str, why: str = "") -> None:
        self.log.change(f"{fighter.name}: {stat_title(stat)}", fighter.stats.get(stat, "-"), value, why)
        fighter.stats[stat] = value if isinstance(value, str) else int(value)

    def set_count(self, fighter: Fighter, tracker: Tracker[int], label: str, count: int, why: str = "") -> None:
        self.log.change(f"{fighter.name}: {label}", tracker.get(fighter), count, why)
        tracker.set(fighter, count)

    def set_pool(self, pool: str, value: int, why: str = "") -> None:
        self.log.change(title(pool), self.state.pools.get(pool, 0), max(0, value), why)
        self.state.pools[pool] = max(0, value)

    def pools(self) -> dict[str, int]:
        """The game's, then the players' own."""
        return {pool: self.state.pools.get(pool, 0) for pool in (*self.game.pools, *self.state.counters_for("table"))}

    def purse(self, side: str) -> dict[str, int]:
        counters = dict.fromkeys(self.state.counters_for("side"), 0)
        return self.game.purse(self) | counters | self.state.purses.get(side, {})

    def set_purse(self, side: str, item: str, value: int, why: str = "") -> None:
        label = item.upper() if len(item) <= 2 else item
        self.log.change(f"{side}: {label}", self.purse(side).get(item, 0), max(0, value), why)
        self.state.purses[side] = self.purse(side) | {item: max(0, value)}

    def mark(
        self,
        fighter: Fighter,
        name: str,
        why: str = "",
        *,
        rounds: int = 0,
        lasting: bool = False,
        level: int = 1,
        ends: Ending | None = None,
    ) -> None:
        """Gives a condition, or replaces one that the fighter has. A `lasting` one outlives the battle.

        It ends when the ruleset says, unless `ends`, `rounds` or `lasting` is given.
        """
        rule = self.rules.glossary.conditions.get(name)
        if ends is None:
            ends = rule.ends if rule and not (rounds or lasting) else "battle"
        if ends == "never":
            lasting, ends = True, "battle"
        condition = Condition(name, rounds, lasting, level, ends)
        if condition not in fighter.conditions:
            length = f" for {count_of(rounds, 'round')}" if rounds else UNTIL.get(ends, "")
            self.log.effect(f"{fighter.name}: {condition.label}{length}{in_brackets(why)}")
            self._set_conditions(fighter, [*(other for other in fighter.conditions if other.name != name), condition])

    def unmark(self, fighter: Fighter, name: str, why: str = "") -> None:
        if fighter.has(name):
            self.log.effect(f"{fighter.name}: no longer {name.replace('-', ' ')}{in_brackets(why)}")
            self._set_conditions(fighter, [other for other in fighter.conditions if other.name != name])

    def _set_conditions(self, fighter: Fighter, conditions: list[Condition]) -> None:
        """A condition may change a stat that keeps the fighter standing."""
        before = self.game.vitals(self, fighter) if self.rules.glossary.changes_stats else None
        fighter.conditions = conditions
        if before is not None and before != self.game.vitals(self, fighter):
            self.game.reassess(self, fighter)

    def end_conditions(self, fighter: Fighter, moment: Ending) -> None:
        for condition in list(fighter.conditions):
            if condition.ends == moment and fighter.in_play:
                self.unmark(fighter, condition.name, "it ran out")
            elif condition.ends == moment:  # of one who is out, it isn't worth a line
                self._set_conditions(fighter, [other for other in fighter.conditions if other is not condition])

    def count_down(self, fighter: Fighter, condition: Condition) -> None:
        """One round passes for a timed condition."""
        if condition.rounds == 1:
            self.unmark(fighter, condition.name, "it ran out")
        elif condition.rounds:
            self.log.change(f"{fighter.name}: rounds of {condition.name}", condition.rounds, condition.rounds - 1)
            condition.rounds -= 1

    def set_weapon(self, fighter: Fighter, weapon: WeaponState, state: Readiness, why: str = "", wait: int = 0) -> None:
        name = self.weapon_of(fighter, weapon)
        if state == weapon.state:
            gauge = self.game.weapon_wait(self, fighter, weapon)
            self.log.change(f"{name}: {gauge.noun + 's ' if gauge else ''}to go", weapon.wait, wait, why)
        self.log.change(f"{name}:", weapon.state, state, why)
        weapon.state, weapon.wait = state, wait

    def pick_weapon(self, prompt: str, among: Sequence[WeaponState]) -> Procedure[WeaponState]:
        """Asks only where there is a choice."""
        if len(among) == 1:
            return among[0]
        choices = [(weapon.label, self.rules.weapon_name(weapon)) for weapon in among]
        label = yield from pick_one(prompt, choices, among[0].label)
        return next(weapon for weapon in among if weapon.label == label)

    def weapon_of(self, fighter: Fighter, weapon: WeaponState) -> str:
        return f"{possessive(fighter.name)} {self.rules.weapon_name(weapon)}"

    def unready(self, fighter: Fighter, weapon: WeaponState) -> str | None:
        """Why this weapon can't be used, if it can't."""
        if weapon.state == "ready":
            return None
        wait = self.game.weapon_wait(self, fighter, weapon)
        to_go = f": {count_of(wait.left, wait.noun)} to go" if wait and wait.left else ""
        return f"{self.weapon_of(fighter, weapon)} is {weapon.state}{to_go}."

    # Engagements

    def engage(self, fighter: Fighter, other: Fighter) -> None:
        if other.id not in fighter.engaged and other is not fighter:
            fighter.engaged.append(other.id)
            other.engaged.append(fighter.id)
            self.log.effect(f"{fighter.name} and {other.name} are engaged")

    def disengage(self, fighter: Fighter) -> None:
        for other in self.state.by_ids(fighter.engaged):
            other.engaged = [key for key in other.engaged if key != fighter.id]
            self.log.effect(f"{fighter.name} and {other.name} are no longer engaged")
        fighter.engaged = []

    # House rules

    def change_rules(self, changes: Document) -> None:
        """Lays these keys over the campaign's rules, or refuses them with every fault."""
        current = effective(self.state)
        mark_partial_weapons(current, changes, required_weapon_keys(self.game.schema))
        clean, faults = check(overruled(current, changes), self.game.schema, current)
        if faults:
            raise InputError(faults_in_words(faults))
        # A value stays the campaign's own even while the ruleset agrees with it: the file may change again.
        self.state.house = selected(clean, merged(self.state.house, changes))
        self.rules = build(clean, type(self.rules))
