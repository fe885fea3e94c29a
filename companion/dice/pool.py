"""Dice against a target number. One description gives the roll, its exact chance and its lines in the log."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from itertools import product
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from companion.asks import Landed, Procedure, roll
from companion.dice.distribution import Distribution, Work
from companion.model.fighter import Fighter
from companion.model.log import Die, Log, Mark
from companion.text import count_of, in_brackets, listing

Keep = Literal["", "best", "worst"]
NO_FACES: frozenset[int] = frozenset()


class Reroll(Struct, frozen=True):
    """Which dice are rolled again. No die is ever rolled a third time."""

    faces: frozenset[int] = NO_FACES
    failures: bool = False
    why: str = ""  # the rules that give it

    def __bool__(self) -> bool:
        return self.failures or bool(self.faces)

    def __str__(self) -> str:
        which = [f"{face}s" for face in sorted(self.faces)]
        return listing(["failures", *which] if self.failures else which)


class CheckResult(NamedTuple):
    """How one check came out."""

    face: int  # its natural face: the die that was kept, or the highest of those added up. 0 without a roll
    passed: bool


class Pool(Struct, frozen=True, cache_hash=True):
    """What each check of a roll needs. A check is one die, unless it keeps one of two or adds several up."""

    sides: int
    needs: int | None  # None: there is no number to reach, and only a face in `always` passes
    under: bool = False  # it passes at or under `needs`
    always: frozenset[int] = NO_FACES  # natural faces that pass whatever is needed
    never: frozenset[int] = NO_FACES
    special: frozenset[int] = NO_FACES  # natural faces that do more than pass or fail
    reroll: Reroll = Reroll()
    second_chance: int | None = None  # what a failure needs on a second roll, where `reroll` doesn't pick it
    added: int = 1  # this many dice are added up
    keep: Keep = ""  # the check is rolled twice, and one of the two counts
    certain: bool | None = None  # it passes or fails without a roll
    why: str = ""  # for the log: "S4 vs T4"

    @property
    def dice_each(self) -> int:
        if self.certain is not None or (self.needs is None and not self.always):
            return 0
        return self.added * 2 if self.keep else self.added

    @property
    def chance(self) -> Fraction:
        return self.results().chance(lambda result: result.passed)

    @property
    def wanted(self) -> str:
        """What the dice must show: `4+`, `5 or less` or `9+ on the better of two`."""
        if not self.dice_each:
            return "no roll"
        text = self._number_in_words() + (f" on {self.added}d{self.sides}" if self.added > 1 else "")
        return text + {"": "", "best": " on the better of two", "worst": " on the worse of two"}[self.keep]

    def __str__(self) -> str:
        if self.second_chance is not None and self.dice_each and not self.reroll.failures:
            return f"{self.wanted}, re-roll {self._second(by_reroll=False).wanted}"
        return self.wanted

    def results(self) -> Distribution[CheckResult]:
        return _results(self)

    def judge(self, faces: Sequence[int]) -> CheckResult:
        """One check's dice, as they lie."""
        if not faces:
            return CheckResult(0, bool(self.certain))
        kept = faces[self._kept(faces)]
        return CheckResult(max(kept), self._passes(kept))

    def again(self, faces: Sequence[int]) -> tuple[list[int], "Pool"]:
        """The places of the dice that are rolled again, and the pool that judges the check after that."""
        failed = not self.judge(faces).passed
        everything = list(range(len(faces)))
        if failed and self.reroll.failures:
            return everything, self._second(by_reroll=True)
        if places := [place for place in everything if faces[place] in self.reroll.faces]:
            return places, self._second(by_reroll=True)
        if failed and self.second_chance is not None:
            return everything, self._second(by_reroll=False)
        return [], self

    def marks(self, faces: Sequence[int]) -> list[Mark]:
        result, kept = self.judge(faces), range(len(faces))[self._kept(faces)]
        mark: Mark = "fail"
        if result.passed:
            mark = "great" if result.face in self.special else "pass"
        return [mark if place in kept else "dropped" for place in range(len(faces))]

    @property
    def failing(self) -> frozenset[int]:
        """The faces that fail by themselves. None does where dice are added up."""
        if self.added > 1:
            return NO_FACES
        return frozenset(face for face in range(1, self.sides + 1) if not self._passes([face]))

    @property
    def countable(self) -> bool:
        """Whether the number of passes says all that matters about a roll."""
        return self.dice_each == 1 and not self.special and not self.reroll.faces

    def _second(self, by_reroll: bool) -> "Pool":
        if by_reroll:
            return replace(self, reroll=Reroll(), second_chance=None, why=self.reroll.why)
        return replace(self, needs=self.second_chance, reroll=Reroll(), second_chance=None, why="")

    def _passes(self, faces: Sequence[int]) -> bool:
        if max(faces) in self.always:
            return True
        if self.needs is None or max(faces) in self.never:
            return False
        return sum(faces) <= self.needs if self.under else sum(faces) >= self.needs

    def _kept(self, faces: Sequence[int]) -> slice:
        first, second = slice(0, self.added), slice(self.added, None)
        if not self.keep:
            return first

        def merit(half: slice) -> tuple[bool, int]:
            return self._passes(faces[half]), -sum(faces[half]) if self.under else sum(faces[half])

        return (max if self.keep == "best" else min)(first, second, key=merit)

    def _number_in_words(self) -> str:
        passing = sorted(set(range(1, self.sides + 1)) - self.failing)
        if self.added > 1 or not passing:
            if self.needs is None:
                return "a " + listing(map(str, sorted(self.always)), "or")
            return f"{self.needs} or less" if self.under else f"{self.needs}+"
        if self.under and passing == list(range(1, passing[-1] + 1)):
            return f"{passing[-1]} or less"
        if passing == list(range(passing[0], self.sides + 1)):
            return f"{passing[0]}+"
        return listing(map(str, passing), "or")


@lru_cache(maxsize=512)
def _results(pool: Pool) -> Distribution[CheckResult]:
    work = Work()

    @cache
    def thrown(lying: tuple[int, ...], judge: Pool) -> Distribution[CheckResult]:
        """`lying` has a 0 for each die that is still to be rolled."""
        work.spend(10 * pool.sides ** lying.count(0))
        parts = []
        for faces in product(*([face] if face else range(1, pool.sides + 1) for face in lying)):
            places, second = judge.again(faces)
            if places:
                parts.append(thrown(tuple(0 if at in places else face for at, face in enumerate(faces)), second))
            else:
                parts.append(Distribution.certain(judge.judge(faces)))
        return Distribution.mix((1, part) for part in parts)

    return thrown((0,) * pool.dice_each, pool)


class Wording(NamedTuple):
    """How a roll is named at the prompt and in the log."""

    purpose: str  # "to hit". `amend` finds the roll again by this, so it holds no names or numbers
    noun: str = ""  # what the log counts: "hit". Without one it says "passed" or "failed"
    label: str = ""  # the start of the log's line, where that isn't the purpose


class Checks(NamedTuple):
    """A roll that has been made."""

    results: list[CheckResult]  # one for each check
    faces: Landed  # every die as it lies after re-rolls, those not kept too

    @property
    def passes(self) -> int:
        return sum(result.passed for result in self.results)


class _Check:
    """One check while its dice are being rolled."""

    def __init__(self, pool: Pool) -> None:
        self.pool = pool
        self.faces = [0] * pool.dice_each
        self.open = list(range(pool.dice_each))  # the places of the dice still to roll


def roll_checks(
    log: Log, pools: Iterable[Pool], wording: Wording, by: Fighter, *, in_order: bool = False, every_face: bool = False
) -> Procedure[Checks]:
    """Rolls one check for each of these pools, and then the re-rolls, and logs it all.

    Checks that need the same are one roll, the hardest first; with `in_order`, all are one roll in the order given.
    With `every_face`, the players can't type a count of passes in place of the faces.
    """
    checks = [_Check(pool) for pool in pools]
    faces = Landed()
    for group in _groups(checks, in_order):
        faces.on_table &= yield from _throw(log, group, wording, by, every_face)
    for check in checks:
        check.open, check.pool = check.pool.again(check.faces)
    second = Wording(f"{wording.purpose} again", wording.noun, "Re-roll")
    for group in _groups(checks, in_order):
        faces.on_table &= yield from _throw(log, group, second, by, every_face)
    faces += [face for check in checks for face in check.faces]
    return Checks([check.pool.judge(check.faces) for check in checks], faces)


def roll_check(log: Log, pool: Pool, wording: Wording, by: Fighter) -> Procedure[bool]:
    """One check, such as a test of a stat."""
    checks = yield from roll_checks(log, [pool], wording, by)
    if not pool.dice_each:
        verdict = "passed" if checks.passes else "failed"
        log.note(f"{wording.label or wording.purpose.capitalize()}: {verdict} without a roll{_reasons([pool.why])}")
    return bool(checks.passes)


def _groups(checks: list[_Check], in_order: bool) -> list[list[_Check]]:
    waiting = [check for check in checks if check.open]
    if in_order:
        return [waiting] if waiting else []
    groups: dict[Pool, list[_Check]] = {}
    for check in waiting:
        groups.setdefault(check.pool, []).append(check)
    return sorted(groups.values(), key=lambda group: -len(group[0].pool.failing))


def _throw(log: Log, checks: list[_Check], wording: Wording, by: Fighter, every_face: bool) -> Procedure[bool]:
    """Rolls the open dice of these checks. Returns whether they were the players' own dice."""
    pools = list(dict.fromkeys(check.pool for check in checks))
    first = pools[0]
    alike = all(replace(pool, why=first.why) == first for pool in pools)
    same_number = len({pool.wanted for pool in pools}) == 1
    needs = first.wanted if same_number else ", ".join(check.pool.wanted for check in checks)
    faces = yield from roll(
        sum(len(check.open) for check in checks),
        first.sides,
        wording.purpose,
        by,
        needs=needs,
        passes=(lambda face: first.judge([face]).passed) if alike and first.countable and not every_face else None,
        fails=frozenset.intersection(*(pool.failing for pool in pools)),
    )
    supply = iter(faces)
    dice: list[Die] = []
    for check in checks:
        for place in check.open:
            check.faces[place] = next(supply)
        dice += map(Die, check.faces, check.pool.marks(check.faces))
    passes = sum(check.pool.judge(check.faces).passed for check in checks)
    label = wording.label or wording.purpose.capitalize()
    log.dice(f"{label} {needs}{_reasons(pool.why for pool in pools)}", dice, _verdict(passes, len(checks), wording))
    return faces.on_table


def _reasons(reasons: Iterable[str]) -> str:
    return in_brackets("; ".join(dict.fromkeys(filter(None, reasons))))


def _verdict(passes: int, checks: int, wording: Wording) -> str:
    if wording.noun:
        return count_of(passes, wording.noun)
    if checks > 1:
        return f"{passes} of {checks} passed"
    return "passed" if passes else "failed"
