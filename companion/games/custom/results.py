"""Tests, tables, damage and their results. They lead to one another, so they share this file."""

from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from companion import limits
from companion.asks import Procedure, roll
from companion.dice.amount import Amount, roll_amounts
from companion.dice.pool import Pool, Wording, roll_check, roll_checks
from companion.engine.modifier import Modifier
from companion.engine.sequence import Wound
from companion.engine.sequence_dice import Damage, roll_damage
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.custom import counters, harm, weapons
from companion.games.custom.language import ResultRule, RollTable, RowRule
from companion.games.custom.reading import Cast
from companion.games.custom.scene import Scene
from companion.games.custom.schema import Rules, symbol_name
from companion.games.custom.wording import words_of
from companion.model.fighter import Fighter
from companion.rulebook.effects import as_name
from companion.rulebook.expression import Expression
from companion.text import keyword, listing, stat_title, title

_LONGEST_LEGEND = 100  # three lines of the dice prompt at 80 columns
NOBODY = Fighter(id="", name="", side="")  # the attacker, where damage comes from no attack


def name_of_test(rules: Rules, key: str) -> str:
    return rules.tests[key].name or f"{stat_title(key)} test"


def name_of_table(rules: Rules, key: str) -> str:
    return rules.tables[key].name or title(key)


def test_pool(table: Table[Rules], cast: Cast, key: str, modifier: int = 0) -> Pool:
    """The bearer takes it, with the weapon in use if that is its own."""
    if cast.about_target:
        cast = Cast(cast.bearer, cast.attacker, facts=cast.facts)
    scene = Scene(table, cast.knowing({f"test.{as_name(key)}": 1}))
    if key not in table.rules.weapon_tests:
        scene.join_points(keyword(key), "test")
    own = [Modifier(modifier, "from the players")] if modifier else []
    pool = scene.roll_pool(table.rules.tests[key], keyword(key), own)
    return replace(pool, why=", ".join(filter(None, [pool.why, *map(str, scene.shown)])))


def second_chance(table: Table[Rules], cast: Cast, key: str) -> Pool | None:
    needs = table.rules.tests[key].second_chance
    number = Scene(table, cast).whole(needs) if needs else 0
    return Pool(table.rules.die.sides, number) if number else None


def shrug_pool(scene: Scene) -> Pool | None:
    shrug = scene.rules.harm.ignore
    pool = scene.roll_pool(shrug, keyword(shrug.key), []) if shrug else None
    return pool if pool and pool.chance else None


def shrug_wording(rules: Rules) -> Wording:
    name = rules.harm.ignore.name if rules.harm.ignore else ""
    return Wording(f"for {name}" if name else "to ignore damage", "ignored point", name)


def table_die(scene: Scene, key: str) -> Amount:
    """One roll on this table, with the effects on it."""
    return scene.amount(keyword(key), scene.rules.die_of(scene.rules.tables[key]).amount)


def rows_for(table: RollTable, total: int) -> list[RowRule]:
    """A total that modifiers have taken off the table counts as the nearest that is on it."""

    def distance(row: RowRule) -> int:
        return 0 if total in row.roll else min(abs(total - row.roll.low), abs(total - (row.roll.high or row.roll.low)))

    nearest = min(map(distance, table.rows))
    return [row for row in table.rows if distance(row) == nearest]


def _legend(table: RollTable) -> str:
    """A short table's rows, so that a die with symbols can be typed as numbers."""
    texts: dict[str, str] = {}
    for row in table.rows:
        texts.setdefault(str(row.roll), row.text)
    legend = "; ".join(f"{totals} = {text}" for totals, text in texts.items() if text)
    return f"Table: {legend}" if legend and len(texts) > 1 and len(legend) <= _LONGEST_LEGEND else ""


class ResultApplier:
    """Applies results to one cast's bearer, and adds up the symbols that its tables show."""

    def __init__(self, table: Table[Rules], cast: Cast, why: str = "", name: str = "") -> None:
        """`name` is who the log says takes a test, where that is the bearer's side."""
        self.table, self.rules, self.why = table, table.rules, why
        self._name = name or cast.bearer.name
        self._cast = cast
        self.symbols: Counter[str] = Counter()
        self._rolls = 0

    @property
    def cast(self) -> Cast:
        return self._cast.knowing(self.symbols)

    @property
    def bearer(self) -> Fighter:
        return self._cast.bearer

    def that_hold(self, results: Iterable[ResultRule]) -> list[ResultRule]:
        listed = list(results)
        if not any(result.when for result in listed):
            return listed
        scene = Scene(self.table, self.cast)
        return [result for result in listed if scene.holds(result.when)]

    def apply(self, results: Iterable[ResultRule], why: str = "") -> Procedure[None]:
        """Every `when` is judged before any result is applied, so that opposite ones can stand side by side."""
        for result in self.that_hold(results):
            if result.text:
                self.table.log.note(result.text)
            yield from self._apply(result, why or self.why)

    def times(self, result: ResultRule) -> int:
        """How often its table or test is rolled."""
        return max(0, Scene(self.table, self.cast).whole(result.dice)) if result.dice else 1

    def _apply(self, result: ResultRule, why: str) -> Procedure[None]:
        table, bearer, carried = self.table, self.bearer, self._cast.carried
        # Every number is worked out before anything changes.
        level = (yield from self._number(result.level, "for levels", "level")) if result.level else None
        added = {}
        for key, expression in result.add.items():
            added[key] = yield from self._number(expression, "for a counter", "point")
        slain = (yield from self._number(result.slain, "for models", "model")) if result.slain else 0
        damage = Scene(table, self.cast).rolled(result.damage) if result.damage else None
        for name in map(keyword, result.unmark):
            had = bearer.condition(name)
            left = had.level - level if had and level is not None and not result.mark else 0
            self._set_level(name, left, why)
        if result.mark:
            self._set_level(keyword(result.mark), 1 if level is None else level, why)
        for key, amount in added.items():
            counters.add(table, bearer, key, amount, why)
        if damage:
            yield from self._suffer(damage, why)
        if slain:
            table.lose_models(bearer, slain, why)
        if result.disengage:
            table.disengage(bearer)
        if result.out:
            table.put_out(bearer, why or "by the rules")
        harm.check_out(table, bearer)
        if result.weapon and carried:
            weapons.set_state(table, self._cast.attacker, carried, result.weapon, why)
        if result.table:
            die = table_die(Scene(table, self.cast), result.table)
            yield from self.roll_on(result.table, [die] * min(self.times(result), limits.DICE_PER_ROLL + 1))
        if result.test:
            yield from self.take_test(result.test, min(self.times(result), limits.DICE_PER_ROLL + 1))

    def _number(self, expression: Expression, purpose: str, noun: str) -> Procedure[int]:
        amount = Scene(self.table, self.cast).rolled(expression)
        if not amount.dice:
            return amount.plus
        (number,) = yield from roll_amounts(self.table.log, [amount], purpose, noun, self.bearer)
        return number

    def _set_level(self, condition: str, level: int, why: str) -> None:
        if level > 0:
            self.table.mark(self.bearer, condition, why, level=level)
        else:
            self.table.unmark(self.bearer, condition, why)

    def _count_rolls(self, count: int) -> None:
        self._rolls += count
        if self._rolls > limits.ROLLS_FROM_RESULTS:
            raise InputError(f"That leads to over {limits.ROLLS_FROM_RESULTS} tests and rolls on tables, the limit.")

    # Tests

    def take_test(self, key: str, times: int = 1, modifier: int = 0) -> Procedure[bool]:
        """Whether every one of them is passed."""
        if not times:
            return True
        self._count_rolls(times)
        table, bearer, name = self.table, self.bearer, name_of_test(self.rules, key)
        pool, again = test_pool(table, self.cast, key, modifier), second_chance(table, self.cast, key)
        wording = Wording(f"for the {name}", label=f"{self._name}: {name}")
        if times == 1:
            passes = [(yield from roll_check(table.log, pool, wording, bearer))]
        else:
            checks = yield from roll_checks(table.log, [pool] * times, wording, bearer)
            passes = [result.passed for result in checks.results]
        for place, passed in enumerate(passes):
            if again and not passed:
                second = Wording("for a second chance", label="Second chance")
                passes[place] = yield from roll_check(table.log, again, second, bearer)
        for passed in passes:
            yield from self.after_test(key, passed)
        return all(passes)

    def after_test(self, key: str, passed: bool) -> Procedure[None]:
        test = self.rules.tests[key]
        why = f"{'passed' if passed else 'failed'} {name_of_test(self.rules, key)}"
        return self.apply(test.passes if passed else test.fails, why)

    # Tables

    def roll_on(self, key: str, dice: Sequence[Amount]) -> Procedure[None]:
        """One roll for each of these dice. One that an effect has set needs none."""
        if not dice:
            return
        self._count_rolls(len(dice))
        rolled_on, name = self.rules.tables[key], name_of_table(self.rules, key)
        die = self.rules.die_of(rolled_on)
        count, sides = die.thrown
        roller = self._cast.attacker if self._cast.attacker is not NOBODY else self.bearer
        thrown = count * sum(bool(each.dice) for each in dice)
        faces = yield from roll(thrown, sides, f"for {words_of(key)}", roller, needs=_legend(rolled_on))
        supply = iter(faces)
        totals = [each.result(die.total([next(supply) for _ in range(count)]) if each.dice else 0) for each in dice]
        if rolled_on.counts != "every":
            totals = [max(totals) if rolled_on.counts == "highest" else min(totals)]
        shown = listing(dict.fromkeys(str(each) for each in dice))
        line = len(self.table.log.entries)
        whose = "" if self._cast.verb else f"{self._name}: "
        self.table.log.dice(f"{whose}{name} ({shown})", faces)
        texts = []
        for total in totals:
            texts += yield from self.land_on(key, total)
        self.table.log.entries[line].outcome = ", ".join(texts)

    def land_on(self, key: str, total: int) -> Procedure[list[str]]:
        """Applies the rows for this total, and returns their texts. An injury does nothing more to one who is out."""
        rows = self.that_hold(rows_for(self.rules.tables[key], total))
        for row in rows:
            assert isinstance(row, RowRule)
            self.symbols.update({symbol_name(key, symbol): count for symbol, count in row.shows.items()})
            if not (self.bearer.out and key == self.rules.harm.injury):
                yield from self._apply(row, row.text or name_of_table(self.rules, key))
        return [row.text or str(total) for row in rows]

    # Damage

    def _suffer(self, amount: Amount, why: str) -> Procedure[None]:
        """Damage with no save, though it can still be ignored."""
        bearer = self.bearer
        scene = Scene(self.table, Cast(NOBODY, bearer, about_target=True))
        (points,) = yield from roll_amounts(self.table.log, [amount], "for damage", "point", bearer)
        wound = Wound(Amount(points), "model", shrug_pool(scene))
        felt = yield from roll_damage(self.table, [wound], bearer, bearer, shrug_wording(self.rules))
        yield from wound_with(scene, felt, why)


def wound_with(scene: Scene, damage: Sequence[Damage], why: str = "", models: int | None = None) -> Procedure[int]:
    """Puts this damage on the scene's target, with the injury rolls that follow. Returns the health that it lost."""
    table, victim, injury = scene.table, scene.target, scene.rules.harm.injury
    assert victim
    lost, injuries = harm.allot(harm.target_of(table.rules, victim, models), damage)
    dice = [table_die(scene.tagged(tags), injury) for tags in injuries] if injury else []
    harm.lose_health(table, victim, lost, why)
    if victim.in_play:
        yield from ResultApplier(table, scene.cast._replace(about_target=True)).roll_on(injury, dice)
    return lost


def injure(table: Table[Rules], victim: Fighter, amount: int) -> Procedure[None]:
    """Damage that was settled on the table."""
    yield from wound_with(Scene(table, Cast(NOBODY, victim, about_target=True)), [Damage(amount, "unit")])
