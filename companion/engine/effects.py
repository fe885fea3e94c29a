"""The effects at work in one attack or test. A game asks at each of its points what they make of its own numbers."""

from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from functools import partial
from typing import Any

from msgspec.structs import replace

from companion.dice.amount import Amount
from companion.dice.pool import Keep, Pool, Reroll
from companion.engine.modifier import Modifier, total
from companion.model.fighter import Fighter, WeaponState
from companion.rulebook.acting import Acting, adjusted, adjusted_number, effects_of
from companion.rulebook.dotted_names import as_value, read_fighter, read_rules, read_weapon
from companion.rulebook.effects import PENALTIES, Effect, Point, Role, Source, as_name
from companion.rulebook.expression import Value
from companion.rulebook.schema import Rules, Weapon
from companion.text import keyword, listing


class _Unmeasured(Exception):
    """An expression has read a distance that isn't known yet."""


class Effects:
    """Those of one attacker with one weapon at one target. In a test, whoever takes it is the attacker.

    Each method that applies effects also notes them in `shown`, for the shot panel and the log.
    """

    def __init__(
        self,
        rules: Rules[Any, Any],
        attacker: Fighter,
        target: Fighter | None = None,
        carried: WeaponState | None = None,
        facts: Mapping[str, object] = {},
        weapon: Weapon | None = None,
    ) -> None:
        """`facts` has the plain names' values: one left out is 0, and a `distance` of None isn't measured yet.

        `weapon` stands in for the carried one's entry in the ruleset, where something has changed it.
        """
        self.rules = rules
        self.attacker = attacker
        self.target = target
        self.carried = carried
        self.tags: frozenset[str] = frozenset()
        self.shown: list[Modifier] = []
        self._facts = facts
        self._weapon = weapon or (rules.weapon(carried) if carried else None)
        self._points = rules.points
        self._of_weapon = rules.glossary.of_weapon(self._weapon.traits) if self._weapon else []
        self._of: dict[Role, list[Source]] = {
            "attacker": rules.sources(attacker),
            "target": rules.sources(target) if target else [],
        }
        self._by_point: dict[str, list[Acting]] = {}
        for acting in self._all():
            self._by_point.setdefault(keyword(acting.effect.on), []).append(acting)
        self._ignoring = {key: [each for each in at if each.effect.ignore] for key, at in self._by_point.items()}

    def _all(self) -> Iterator[Acting]:
        def borne_as(role: Role, effect: Effect) -> bool:
            point = self._points.get(keyword(effect.on))
            if effect.stat or effect.bearer:
                return not effect.stat and effect.bearer == role
            return role == (point.bearer if point else "attacker")

        attacker, target = partial(self._read, self.attacker), partial(self._read, self.target)
        # A trait that both the fighter and its weapon have counts once.
        doubled = {source.key for source in self._of_weapon}
        own = [source for source in self._of["attacker"] if source.key not in doubled]
        yield from effects_of(own, attacker, partial(borne_as, "attacker"))
        yield from effects_of(self._of_weapon, attacker, lambda effect: not effect.stat and effect.bearer != "target")
        yield from effects_of(self._of["target"], target, partial(borne_as, "target"))
        if self.target:
            ready = (self.rules.weapon(each) for each in self.target.weapons if each.state == "ready")
            held = self.rules.glossary.of_weapon(trait for weapon in ready for trait in weapon.traits)
            theirs = {source.key for source in self._of["target"]}
            held = [source for source in held if source.key not in theirs]
            yield from effects_of(held, target, lambda effect: not effect.stat and effect.bearer == "target")

    def _read(self, bearer: Fighter | None, name: str) -> Value:
        group, _, rest = name.partition(".")
        if group in ("attacker", "target", "bearer"):
            fighter = {"attacker": self.attacker, "target": self.target, "bearer": bearer}[group]
            if fighter is None:
                return 0
            sources = self._of["attacker" if fighter is self.attacker else "target"]
            return read_fighter(fighter, self.rules.stats(fighter), sources, rest)
        if group == "weapon":
            if not (self._weapon and self.carried):
                return 0
            return read_weapon(self._weapon, self.rules.weapon_lineage(self.carried.kind), self._of_weapon, rest)
        if group == "rules":
            return read_rules(self.rules, rest) or 0
        if name == "distance" and self._facts.get(name, 0) is None:
            raise _Unmeasured
        return as_value(self._facts.get(name)) or 0

    def with_facts(self, facts: Mapping[str, object]) -> "Effects":
        """The same fighters and weapon, with some facts changed and nothing noted yet."""
        return Effects(self.rules, self.attacker, self.target, self.carried, {**self._facts, **facts}, self._weapon)

    def tagged(self, tags: frozenset[str]) -> "Effects":
        """The same effects, for a hit that carries these tags. What is noted goes to the same `shown`."""
        if tags == self.tags:
            return self
        twin = copy(self)
        twin.tags = tags
        return twin

    # Finding effects

    def at(self, point: str) -> list[Acting]:
        """Those that act here now, apart from the ones that wait for a natural face."""
        return self._heeded(point, [each for each in self._by_point.get(point, ()) if not each.effect.natural])

    def on_faces(self, point: str, needs: int | None) -> list[Acting]:
        """Those that wait for a natural face of this roll."""
        waiting = (each for each in self._by_point.get(point, ()) if each.effect.natural)
        return self._heeded(point, [each.reading({"needs": needs or 0}) for each in waiting])

    def ignored_by(self, name: str, point: str) -> str:
        """The rule that cancels this modifier, trait or condition at this point, if one does."""
        ignoring = (each for key in ("", "attack", point) for each in self._ignoring.get(key, ()))
        naming = [each for each in ignoring if name in map(keyword, each.effect.ignore)]
        return next((each.source.name for each in self._holding(naming)), "")

    def _heeded(self, point: str, candidates: list[Acting]) -> list[Acting]:
        heeded = []
        for each in self._holding(candidates):
            if ignorer := self.ignored_by(each.source.key, point):
                self.note(f"{ignorer} ignores {each.source.name}")
            else:
                heeded.append(each)
        return heeded

    def _holding(self, candidates: list[Acting]) -> Iterator[Acting]:
        tags: dict[str, Value] = {f"hit.{as_name(tag)}": 1 for tag in self.tags}
        for candidate in candidates:
            each = candidate.reading(tags) if tags else candidate
            try:
                if not each.holds():
                    continue
                for key, expression in each.effect.expressions():
                    if key != "when" and "distance" in expression.names:
                        each.read("distance")
            except _Unmeasured:
                continue
            yield each

    @property
    def reads_distance(self) -> bool:
        return any(_reads_distance(each.effect) for acting in self._by_point.values() for each in acting)

    def waiting_for_distance(self) -> list[str]:
        """The rules that may act, but can't until the distance is known."""
        names = []
        for acting in self._by_point.values():
            for each in acting:
                try:
                    if _reads_distance(each.effect) and each.holds():
                        each.read("distance")
                except _Unmeasured:
                    names.append(each.source.name)
        return list(dict.fromkeys(names))

    # Applying them

    def note(self, *modifiers: Modifier | str) -> None:
        for modifier in modifiers:
            entry = Modifier(0, modifier) if isinstance(modifier, str) else modifier
            if entry not in self.shown:
                self.shown.append(entry)

    def note_effect(self, acting: Acting, words: str) -> None:
        """All that one rule does goes into one note. What always follows from some face isn't worth saying."""
        rule = self.rules.glossary.traits.get(acting.source.key)
        if rule and rule.everyone and (acting.effect.natural or self.tags):
            return
        start, words = f"{acting.source.name}: ", words.strip()
        for place, modifier in enumerate(self.shown):
            if modifier.reason.startswith(start):
                if words not in modifier.reason:
                    self.shown[place] = Modifier(0, f"{modifier.reason} and {words}")
                return
        self.shown.append(Modifier(0, start + words))

    def heed(self, point: str, own: Iterable[Modifier]) -> list[Modifier]:
        """The game's own modifiers, where each that is ignored has become a note that says so. Nothing is noted."""
        heeded = []
        for modifier in own:
            ignorer = self.ignored_by(modifier.name, point) if modifier.name else ""
            if not ignorer and modifier.amount < 0:
                ignorer = self.ignored_by(PENALTIES, point)
            heeded.append(Modifier(0, f"{ignorer} ignores {modifier.reason}") if ignorer else modifier)
        return heeded

    def number(self, point: str, base: int, own: Iterable[Modifier] = ()) -> int:
        """`base`, with the game's own modifiers and the effects at this point. It may be below 0."""
        heeded = self.heed(point, own)
        self.note(*heeded)
        acting = self.at(point)
        self._note_numbers(point, acting)
        return adjusted_number(base + total(heeded), acting)

    def amount(self, point: str, base: Amount) -> Amount:
        """The same for a number that may be dice. It is never below 0."""
        acting = self.at(point)
        self._note_numbers(point, acting)
        return adjusted(base, acting, rolled=self._points[point].rolled)

    def reroll(self, point: str, sides: int) -> Reroll:
        faces: frozenset[int] = frozenset()
        failures, names = False, []
        for each in self.at(point):
            if each.effect.reroll:
                own = Reroll(each.faces("reroll", sides), each.effect.reroll.failures)
                self.note_effect(each, f"re-roll {own} {self._points[point].unit}")
                faces, failures = faces | own.faces, failures or own.failures
                names.append(each.source.name)
        return Reroll(faces, failures, listing(dict.fromkeys(names)))

    def pool(self, point: str, base: Pool, own: Iterable[Modifier] = (), cap: tuple[int, int] | None = None) -> Pool:
        """The roll at this point. `base` is what it needs before any modifier, and a positive modifier helps it.

        `cap` holds the sum of the modifiers between two numbers.
        """
        acting, unit = self.at(point), self._points[point].unit
        added = [Modifier(each.whole("add"), each.source.name, unit) for each in acting if each.effect.add]
        modifiers = self.heed(point, [*own, *(each for each in added if each.amount)])
        self.note(*modifiers)
        bonus = total(modifiers)
        if cap and not cap[0] <= bonus <= cap[1]:
            bonus = max(cap[0], min(cap[1], bonus))
            self.note(f"modifiers {unit} held at {bonus:+d}".replace("  ", " "))
        pool = _with_bonus(self._with_number_needed(point, base, acting), bonus)
        pool = replace(pool, reroll=self.reroll(point, pool.sides) or pool.reroll)
        return self._with_faces(point, self._with_dice(point, pool, acting))

    def _with_number_needed(self, point: str, pool: Pool, acting: list[Acting]) -> Pool:
        needs = pool.needs
        for key in ("set", "at_most", "at_least"):
            for each in acting:
                if getattr(each.effect, key) and (new := _needed(pool, needs, key, each.whole(key))) != needs:
                    needs = new
                    wanted = replace(pool, needs=needs, always=frozenset()).wanted
                    self.note_effect(each, f"{wanted} {self._points[point].unit}")
        return pool if needs == pool.needs else replace(pool, needs=needs, second_chance=None)

    def _with_dice(self, point: str, pool: Pool, acting: list[Acting]) -> Pool:
        unit = self._points[point].unit
        keeps: set[Keep] = {pool.keep} - {""}
        results = set()
        for each in acting:
            effect = each.effect
            if effect.keep:
                keeps.add(effect.keep)
                self.note_effect(each, f"the {'better' if effect.keep == 'best' else 'worse'} of two {unit}")
            if effect.dice and effect.dice > pool.added:
                pool = replace(pool, added=effect.dice)
                self.note_effect(each, f"{effect.dice}d{pool.sides} {unit}")
            if effect.result:
                results.add(effect.result)
                verb = "passes" if effect.result == "pass" else "fails"
                what = unit or ("to hit" if point == "hit" else "")
                self.note_effect(each, " ".join(filter(None, [verb, what, "without a roll"])))
        # The best and the worst of two cancel out, and a sure failure beats a sure pass.
        pool = replace(pool, keep=keeps.pop() if len(keeps) == 1 else "")
        return replace(pool, certain="fail" not in results) if results else pool

    def _with_faces(self, point: str, pool: Pool) -> Pool:
        if pool.certain is not None:
            return pool
        always, never = pool.always, pool.never
        for each in self.on_faces(point, pool.needs):
            faces = each.faces("natural", pool.sides)
            if each.effect.result == "pass":
                always |= faces
            elif each.effect.result == "fail":
                always, never = always - faces, never | faces
            roll = f"{_faces_in_words(faces, pool.sides)} {self._points[point].unit or 'to hit'}"
            if each.effect.backfire:
                self.note_effect(each, f"{roll} backfires")
            elif each.effect.result:
                self.note_effect(each, f"{roll} {'passes' if each.effect.result == 'pass' else 'fails'}")
            else:
                self.note_effect(each, f"on {roll}")
        return replace(pool, always=always, never=never)

    def _note_numbers(self, point: str, acting: list[Acting]) -> None:
        for each in acting:
            declared = self._points[point]
            for words in _number_notes(each, declared, declared.unit or point.replace("-", " ")):
                if isinstance(words, str):
                    self.note_effect(each, words)
                elif self.tags and each.effect.when and any(n.startswith("hit.") for n in each.effect.when.names):
                    self.note_effect(each, f"{words.amount:+d} {words.unit}")
                else:
                    self.note(words)


def _reads_distance(effect: Effect) -> bool:
    return any("distance" in expression.names for _, expression in effect.expressions())


def _needed(pool: Pool, needs: int | None, key: str, number: int) -> int | None:
    """What a roll needs after one effect. `set = 0` takes the roll away, and only an easier bound gives one."""
    if key == "set":
        return number or None
    if needs is None:
        return number if key == ("at_least" if pool.under else "at_most") else None
    return min(needs, number) if key == "at_most" else max(needs, number)


def _with_bonus(pool: Pool, bonus: int) -> Pool:
    if pool.needs is None or not bonus:
        return pool
    easier = bonus if pool.under else -bonus
    second = None if pool.second_chance is None else pool.second_chance + easier
    return replace(pool, needs=pool.needs + easier, second_chance=second)


def _faces_in_words(faces: frozenset[int], sides: int) -> str:
    if len(faces) > 1 and faces == set(range(min(faces), sides + 1)):
        return f"{min(faces)}+"
    return "a " + listing(map(str, sorted(faces)), "or")


def _number_notes(each: Acting, point: Point, unit: str) -> Iterator[Modifier | str]:
    effect, name = each.effect, each.source.name
    if effect.set:
        yield f"{unit} {each.amount('set') if point.rolled else each.whole('set')}"
    if effect.times:
        yield f"{unit} ×{each.number('times')}"
    if effect.add and point.rolled and (added := each.amount("add")).dice:
        yield f"+{added} {unit}"
    elif effect.add and (number := each.amount("add").plus if point.rolled else each.whole("add")):
        yield Modifier(number, name, unit)
    if effect.at_least:
        yield f"{unit} {each.whole('at_least')} at least"
    if effect.at_most:
        yield f"{unit} {each.whole('at_most')} at most"
