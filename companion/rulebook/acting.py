"""An effect that is at work, and what several of them make of a number."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from typing import TypeVar

from msgspec import Struct, inspect
from msgspec.structs import replace

from companion import limits
from companion.dice.amount import Amount
from companion.errors import InputError
from companion.rulebook.effects import Effect, Faces, Source, as_name
from companion.rulebook.expression import Expression, Lookup, Number, Value
from companion.rulebook.values import Needed

T = TypeVar("T")
S = TypeVar("S", bound=Struct)


class Acting:
    """One effect of a trait or condition, with the means to work out its expressions."""

    def __init__(self, source: Source, place: int, lookup: Lookup) -> None:
        self.source = source
        self.effect: Effect = source.effects[place]
        self._place = place
        self._lookup = lookup

    def read(self, name: str) -> Value:
        return self.source.rating if name in ("rating", "level") else self._lookup(name)

    def reading(self, facts: dict[str, Value]) -> "Acting":
        """The same effect, with more names to read."""
        return Acting(self.source, self._place, lambda name: facts[name] if name in facts else self._lookup(name))

    def holds(self) -> bool:
        return self.effect.when is None or bool(self.number("when"))

    def number(self, key: str) -> Number:
        return self._work_out(key, Expression.number)

    def whole(self, key: str) -> int:
        return self._work_out(key, Expression.whole)

    def amount(self, key: str) -> Amount:
        return self._work_out(key, Expression.amount)

    def faces(self, key: str, sides: int) -> frozenset[int]:
        def among(faces: Faces, lookup: Lookup) -> frozenset[int]:
            return faces.on(sides, lookup)

        return self._work_out(key, among)

    def _work_out(self, key: str, how: Callable[..., T]) -> T:
        expression = getattr(self.effect, key)
        try:
            return how(expression, self.read)
        except InputError as error:
            where = f"{self.source.place}.effects[{self._place + 1}].{key}"
            raise InputError(f'{where}: "{expression}" {error}') from None


def effects_of(sources: Iterable[Source], lookup: Lookup, wanted: Callable[[Effect], object]) -> Iterator[Acting]:
    for source in sources:
        for place, effect in enumerate(source.effects):
            if wanted(effect):
                yield Acting(source, place, lookup)


def adjusted(base: Amount, acting: list[Acting], *, rolled: bool = False) -> Amount:
    """First `set`, then `times`, then `add`, then the bounds. Dice that are added count before `times`."""
    for each in acting:
        if each.effect.set:
            given = each.amount("set") if rolled else Amount(each.whole("set"))
            base = replace(base, plus=given.plus, dice=given.dice)
    for each in acting:
        effect = each.effect
        if effect.times:
            scale = base.scale * Fraction(each.number("times"))
            base = replace(base, scale=max(min(scale, Fraction(limits.NUMBER)), Fraction(0)))
        if effect.add:
            added = each.amount("add") if rolled else Amount(each.whole("add"))
            base = replace(base + Amount(dice=added.dice), shift=base.shift + added.plus)
        if effect.at_least:
            base = replace(base, least=max(base.least, each.whole("at_least")))
        if effect.at_most:
            most = each.whole("at_most")
            base = replace(base, most=most if base.most is None else min(base.most, most))
    return base


def adjusted_number(base: int, acting: list[Acting]) -> int:
    return adjusted(Amount(base, least=-limits.NUMBER), acting).result(0) if acting else base


def adjusted_stats(stats: S, bounds: dict[str, tuple[int, int]], acting: list[Acting]) -> S:
    """Each stat stays within the bounds that its key allows."""
    changes: dict[str, int] = {}
    for stat, (low, high) in bounds.items():
        if own := [each for each in acting if as_name(each.effect.stat) == stat]:
            old = getattr(stats, stat)
            if isinstance(old, Needed):
                changes[stat] = type(old)(_adjusted_roll(old, own))
            else:
                changes[stat] = max(low, min(high, adjusted_number(old, own)))
    return replace(stats, **changes)


def _adjusted_roll(needs: int, acting: list[Acting]) -> int:
    """0 means no roll at all, such as no save. Only `set` or `at_most` gives one, and `set = 0` takes it away."""
    given = [each.whole("set") for each in acting if each.effect.set]
    limits_given = [each.whole("at_most") for each in acting if each.effect.at_most]
    if not (given[-1] if given else needs):
        return max(1, min(limits_given)) if limits_given else 0
    return max(1, adjusted_number(needs, acting))


def number_bounds(stats: type[Struct]) -> dict[str, tuple[int, int]]:
    """The stats that are whole numbers, with the lowest and highest that each can be."""
    struct = inspect.type_info(stats)
    assert isinstance(struct, inspect.StructType)
    bounds = {}
    for field in struct.fields:
        kind = field.type.type if isinstance(field.type, inspect.Metadata) else field.type
        if isinstance(kind, inspect.IntType):
            bounds[field.name] = (
                -limits.NUMBER if kind.ge is None else kind.ge,
                limits.NUMBER if kind.le is None else kind.le,
            )
        elif isinstance(kind, inspect.CustomType) and issubclass(kind.cls, int):
            bounds[field.name] = 0, limits.NUMBER
    return bounds
