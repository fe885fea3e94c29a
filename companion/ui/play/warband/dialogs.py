"""The warband screen's questions. Each ends in a command."""

from collections.abc import Callable
from typing import Any

from companion.engine.syntax import quote
from companion.engine.table import Table
from companion.errors import InputError
from companion.model.event import Call
from companion.model.fighter import Fighter
from companion.rulebook.warbands import NO_LIMIT
from companion.text import count_of, fold, listing
from companion.ui.kit.dialog import Dialog, Hint, Notice, TextPrompt
from companion.ui.kit.form import Field, Form
from companion.ui.kit.menu import Menu, MenuItem
from companion.ui.play.forms import Send, as_pairs
from companion.ui.play.warband.deals import Deal, pass_call, refund_words, sell_call
from companion.warbands import gear, grouping, hiring, market, members, overview, trading
from companion.warbands.purse import gold_of, in_gold

Show = Callable[[Dialog], object]


def found_menu(table: Table[Any], send: Send, show: Show) -> Dialog:
    def name_it(keys: list[str]) -> None:
        stem, taken = members.list_name(table, keys[0]), set(map(fold, table.state.known_sides()))
        names = [stem, *(f"{stem} {number}" for number in range(2, len(taken) + 2))]
        note = "Type over the name, or keep it."
        if unlisted := [side for side in table.state.sides() if not members.list_of(table, side)]:
            note += f" The name of {listing(unlisted, 'or')} puts that side on the list."
        show(
            TextPrompt(
                f"Found · {stem}",
                "What is the warband called?",
                lambda name: send(Call("found", {"side": quote(name), "list": quote(keys[0])})),
                next(name for name in names if fold(name) not in taken),
                note,
            )
        )

    items = []
    for key, each in table.rules.lists.items():
        terms = in_gold(table, table.rules.warband.gold if each.gold is None else each.gold)
        if each.size != NO_LIMIT:
            terms += f", up to {each.size}"
        own = [name for name in each.warriors if table.rules.recruits[name].upkeep is None]
        detail = each.text or listing(members.profile_name(table, name) for name in own)
        items.append(MenuItem(key, members.list_name(table, key), detail, terms))
    return Menu("Found a warband", "From which list?", items, name_it)


def group_form(table: Table[Any], side: str, deal: Deal, send: Send) -> Dialog:
    most = table.rules.warband.group_size
    fields = [
        Field("count", "How many", "1", f"A group has up to {most}, equipped alike.", least=1),
        Field("name", "Name", hiring.default_name(table, deal.key), "Its members are numbered."),
    ]

    def price(values: dict[str, str]) -> str:
        if not (values["count"].isdecimal() and len(values["count"]) < 3 and int(values["count"])):
            raise InputError(f"Type a number from 1 to {most}.")
        count = int(values["count"])
        if refusals := hiring.hire_refusals(table, side, deal.key, count):
            raise InputError(" ".join(refusals))
        total = count * hiring.hire_price(table, side, deal.key)
        return f"{in_gold(table, total)}, which leaves {gold_of(table, side) - total}"

    def save(changes: dict[str, str]) -> None:
        send(Call("hire", deal.call.words | {key: quote(text) for key, text in changes.items()}))

    return Form(f"Hire · {deal.name}", fields, save, preview=price)


def _held(table: Table[Any], side: str, holder: Fighter | None, deed: str) -> list[str]:
    """What comes free with everyone is last."""
    if keys := list(dict.fromkeys(trading.held(table, side, holder))):
        return sorted(keys, key=lambda key: key in table.rules.warband.issued)
    raise InputError(f"{trading.holder_name(table, side, holder)} has nothing to {deed}.")


def sell_menu(table: Table[Any], side: str, seller: Fighter | None, send: Send) -> Dialog:
    refund, items = bool(refund_words(table, side)), []
    for key in _held(table, side, seller, "sell"):
        each = market.price_of(table, seller, key) if refund else market.resale_price(table, key)
        price = in_gold(table, each * market.copies(table, seller, key))
        items.append(
            MenuItem(key, gear.item_name(table, key), " ".join(trading.part_refusals(table, side, seller, key)), price)
        )
    prompt = "Which item? Until its first battle, a warband gets the whole price back." if refund else "Which item?"
    title = f"Sell · {trading.holder_name(table, side, seller)}"
    return Menu(title, prompt, items, lambda keys: send(sell_call(table, side, seller, keys[0])))


def pass_menu(table: Table[Any], side: str, giver: Fighter | None, send: Send, show: Show) -> Dialog:
    title = f"Pass · {trading.holder_name(table, side, giver)}"

    def to_whom(keys: list[str]) -> None:
        takers = [MenuItem("", "The stash")] if giver else []
        for group in overview.ranked_groups(table, side):
            if giver not in group:
                short = trading.shortfall(table, side, giver, group[0], keys[0])
                refusals = " ".join(filter(None, [*market.receive_refusals(table, group[0], keys), short]))
                takers.append(MenuItem(group[0].id, members.group_name(group), refusals, "✗" if refusals else ""))
        if not takers:
            raise InputError("There is nobody to take it: hire a warrior first.")

        def hand_over(ids: list[str]) -> None:
            send(pass_call(side, giver, table.state.fighters.get(ids[0]), keys[0]))

        show(Menu(title, f"Who takes {gear.item_name(table, keys[0])}?", takers, hand_over))

    items = [MenuItem(key, gear.item_name(table, key)) for key in _held(table, side, giver, "pass")]
    return Menu(title, "Which item?", items, to_whom)


def dismiss_notice(table: Table[Any], fighter: Fighter, send: Send) -> Dialog:
    refund = refund_words(table, fighter.side)
    text = f"Let {fighter.name} go?"
    if refund:
        text += " Its price and its gear's come back."
    elif left := gear.bought_gear(table, fighter):
        text += f" It leaves {gear.items_in_words(table, left)} in the stash."
    call = Call("dismiss", {"fighter": quote(fighter.name)} | refund)
    return Notice("Dismiss", text, {Hint("enter", "dismiss"): lambda: send(call)})


def rename_prompt(fighter: Fighter, send: Send) -> Dialog:
    def rename(name: str) -> None:
        if name != fighter.name:
            send(Call("set", {"fighter": quote(fighter.name), "changes": as_pairs({"name": name})}))

    return TextPrompt("Name", f"What is {fighter.name} called?", rename, fighter.name)


def for_one_of(group: list[Fighter], deed: str, ask: Callable[[Fighter], Dialog], show: Show) -> Dialog:
    """Asks which member first, where there are several. The newest is offered."""
    if len(group) == 1:
        return ask(group[0])
    by_id = {each.id: each for each in group}
    items = [MenuItem(each.id, each.name) for each in group]
    return Menu(deed, "Which of the group?", items, lambda ids: show(ask(by_id[ids[0]])), [group[-1].id])


def group_menu(table: Table[Any], fighter: Fighter, send: Send) -> Dialog:
    """Reinforces a group, or merges another into it."""
    if not grouping.has_group(table, fighter):
        raise InputError(f"{fighter.name} is in no group: select a group of henchmen.")
    own, name = members.group_of(table, fighter), quote(fighter.name)
    items: list[MenuItem] = []
    calls: list[Call] = []
    for count in range(1, max(1, table.rules.warband.group_size - len(own)) + 1):
        refusals = " ".join(grouping.reinforcement_refusals(table, fighter, count))
        price = in_gold(table, grouping.reinforcement_price(table, fighter, count))
        label = f"Hire {count_of(count, 'more', 'more')}, with gear"
        items.append(MenuItem(str(len(calls)), label, refusals, f"✗ {price}" if refusals else price))
        calls.append(Call("reinforce", {"fighter": name, "count": str(count)}))
    for group in overview.ranked_groups(table, fighter.side):
        if fighter not in group and group[0].profile == fighter.profile and grouping.has_group(table, group[0]):
            refusals = " ".join(grouping.merge_refusals(table, fighter, group[0]))
            label = f"Merge with {members.group_name(group)}"
            items.append(MenuItem(str(len(calls)), label, refusals, "✗" if refusals else ""))
            calls.append(Call("merge", {"fighter": name, "other": quote(group[0].name)}))
    title = f"Group · {members.group_name(own)}"
    return Menu(title, _veterans_in_words(table, fighter), items, lambda keys: send(calls[int(keys[0])]))


def _veterans_in_words(table: Table[Any], fighter: Fighter) -> str:
    dice, experience = table.rules.warband.veterans, members.XP.get(fighter)
    if not (dice and experience):
        return ""
    on_offer = members.record_of(table, fighter.side).veterans
    in_all = f"Roll {dice} for the XP on offer" if on_offer is None else f"{on_offer} XP is on offer"
    return f"New members need {experience} XP each. {in_all}."


def captive_menu(captives: list[Fighter], settle: Callable[[str], object]) -> Dialog:
    items = [MenuItem(each.name, each.name, aside=each.side) for each in captives]
    return Menu("Captives", "Whose fate is settled?", items, lambda names: settle(names[0]))
