"""Kinds of value for the warband commands: lists, items, scenarios, and whoever holds an item."""

from collections.abc import Callable, Iterable
from typing import Any

from companion.asks import Choice
from companion.engine.kinds import Kind, Scope
from companion.engine.names import FighterName, Listed, SideName, find_fighter, find_listed
from companion.engine.syntax import quote, unquote
from companion.engine.table import Table
from companion.errors import InputError
from companion.model.fighter import Fighter
from companion.text import clean_name, fold, keyword, match
from companion.warbands import gear, hiring, market, scenarios, trading
from companion.warbands.members import GROUP, group_name, groups, list_name, warbands
from companion.warbands.purse import in_gold

STASH = "stash"
NO_LISTS = "This ruleset has no warband lists: use add and equip, or see docs/warbands.md to write some."
NO_WARBAND = "No side is on a list yet: use found first."


class ListKey(Kind):
    hint = "LIST"

    def read(self, raw: str, scope: Scope) -> str:
        if not scope.table.rules.lists:
            raise InputError(NO_LISTS)
        return find_listed({key: list_name(scope.table, key) for key in scope.table.rules.lists}, unquote(raw), "list")

    def choices(self, scope: Scope) -> list[Choice]:
        return [Choice(quote(key), list_name(scope.table, key)) for key in scope.table.rules.lists]


class WarbandName(SideName):
    """Any side can be named, and those on a list are offered."""

    def choices(self, scope: Scope) -> list[Choice]:
        return [Choice(quote(side), side) for side in warbands(scope.table)]


class RecruitKey(Listed):
    """Any profile can be named, and those on the side's list are offered."""

    def __init__(self) -> None:
        super().__init__("profile")

    def choices(self, scope: Scope) -> list[Choice]:
        offers = hiring.hire_offers(scope.table, scope.values.get("side", ""))
        return [Choice(quote(each.profile), f"{each.name}, {in_gold(scope.table, each.price)}") for each in offers]


class MemberName(FighterName):
    """A fighter, or a group by its name."""

    def read(self, raw: str, scope: Scope) -> Any:
        fighters, name = scope.table.state.fighters.values(), unquote(raw)
        if not any(fold(each.name) == fold(name) for each in fighters):
            named = [each for each in fighters if not each.dead and name and fold(GROUP.get(each)) == fold(name)]
            if len({each.side for each in named}) == 1:
                return named[0]
        return find_fighter(scope.table.state, name)

    def choices(self, scope: Scope) -> list[Choice]:
        fighters = [each for each in scope.table.state.fighters.values() if not each.dead]
        found = groups(scope.table, fighters)
        return [Choice(quote(group[0].name), f"{group_name(group)}, {group[0].side}") for group in found]


class Holder(MemberName):
    """The same, or `stash`, which is read as None. In quotes it is a fighter's name."""

    hint = "NAME|stash"

    def read(self, raw: str, scope: Scope) -> Any:
        return None if keyword(raw) == STASH else super().read(raw, scope)

    def choices(self, scope: Scope) -> list[Choice]:
        return [*super().choices(scope), Choice(STASH, "The stash")]


def side_of(table: Table[Any], side: str, *holders: Fighter | None) -> str:
    """Whose stash is meant: that of `side=`, or of a fighter who is named too, or of the only warband."""
    named = [side, *(each.side for each in holders if each)]
    if found := next(filter(None, named), ""):
        return found
    if len(listed := warbands(table)) == 1:
        return listed[0]
    raise InputError("Say whose stash it is: add side=SIDE.")


def _find_item(table: Table[Any], keys: Iterable[str], name: str, what: str) -> str:
    keys = list(keys)
    spellings = ((each, key) for key in keys for each in (gear.item_name(table, key), *gear.item_of(table, key).also))
    known = {keyword(each): key for each, key in spellings} | {keyword(key): key for key in keys}
    return match(keyword(name), known, what)


class ItemKey(Kind):
    """One of the ruleset's items. `offered` gives those that are worth offering on screen."""

    hint = "ITEM"

    def __init__(self, offered: Callable[[Scope], Iterable[market.ItemOffer]] = lambda scope: ()) -> None:
        self._offered = offered

    def read(self, raw: str, scope: Scope) -> str:
        if not scope.table.rules.items:
            raise InputError("This ruleset has no items with prices: use equip, or set NAME kit+=ITEM.")
        return _find_item(scope.table, scope.table.rules.items, unquote(raw), "item")

    def choices(self, scope: Scope) -> list[Choice]:
        offers = self._offered(scope)
        return [Choice(quote(each.key), f"{each.name}, {in_gold(scope.table, each.price_text)}") for each in offers]


class HeldItem(Kind):
    """An item of the holder that an earlier parameter names."""

    hint = "ITEM"

    def __init__(self, holder: str) -> None:
        self._holder = holder

    def _holding(self, scope: Scope) -> tuple[str, list[str]]:
        table, holder = scope.table, scope.values.get(self._holder)
        named = [value for value in scope.values.values() if isinstance(value, Fighter)]
        side = holder.side if holder else side_of(table, scope.values.get("side", ""), *named)
        return trading.holder_name(table, side, holder), list(dict.fromkeys(trading.held(table, side, holder)))

    def read(self, raw: str, scope: Scope) -> str:
        name, keys = self._holding(scope)
        try:
            return _find_item(scope.table, keys, unquote(raw), "item")
        except InputError as error:
            raise InputError(str(error).replace("There is no", f"{name} has no", 1)) from None

    def choices(self, scope: Scope) -> list[Choice]:
        try:
            _, keys = self._holding(scope)
        except InputError:  # whose stash it is has yet to be typed
            return []
        return [Choice(quote(key), gear.item_name(scope.table, key)) for key in keys]


class ScenarioKey(Kind):
    """One of the ruleset's scenarios, or `roll`. In a ruleset that has none, any name will do."""

    hint = "KEY|roll"

    def read(self, raw: str, scope: Scope) -> str:
        every, name = scope.table.rules.scenarios, clean_name(unquote(raw), "The scenario")
        if not every:
            if keyword(name) == scenarios.ROLL:
                raise InputError("This ruleset has no scenarios to roll for: give the scenario a name.")
            return name
        known: dict[str, str] = {
            keyword(other): key for key, each in every.items() for other in (each.name, *each.also) if other
        }
        known |= {keyword(key): key for key in (*every, scenarios.ROLL)}
        return match(keyword(name), known, "scenario")

    def choices(self, scope: Scope) -> list[Choice]:
        every = [Choice(quote(key), scenarios.scenario_name(scope.table, key)) for key in scope.table.rules.scenarios]
        return [Choice(scenarios.ROLL, "Roll for it"), *every] if every else []
