"""The warband screen: its members on the left, and what can be hired or bought for the selected one on the right."""

from collections.abc import Callable
from functools import partial
from typing import Any

from textual import events
from textual.app import ComposeResult

from companion.asks import DiceMode, Roll
from companion.commands.warband_words import NO_LISTS
from companion.engine.syntax import quote
from companion.engine.table import Table
from companion.errors import InputError
from companion.exchange.reports.report import Format, save_sheet
from companion.model.event import Call
from companion.model.fighter import Fighter
from companion.referee.attempt import Attempt
from companion.referee.reply import Reply
from companion.ui.kit.base_screen import BaseScreen
from companion.ui.kit.dialog import BACK, Hint, Notice, with_footer
from companion.ui.kit.line import Click, exactly, paragraph
from companion.ui.kit.menu import STEPS, Menu, MenuItem, stepped
from companion.ui.kit.pane import View
from companion.ui.play.conductor import FORCE_KEY, Conductor
from companion.ui.play.controls import PlayControls
from companion.ui.play.warband import deals, dialogs, panels
from companion.ui.play.warband.deals import Deal
from companion.ui.play.warband.keys import ALWAYS, KEYS, MORE_KEYS, help_page, member_hints, shop_hints
from companion.ui.play.warband.panels import HIRE_ROW, STASH_ROW
from companion.ui.play.warband.shop import Shop
from companion.ui.screens.reader import ReaderScreen
from companion.warbands import members, overview, trading
from companion.warbands.purse import gold_of, in_gold

LARGE = 120, 34
CAPTIVE = "captive"  # the command of a game that takes prisoners


class WarbandScreen(BaseScreen):
    def __init__(self, play: PlayControls, on_leave: Click) -> None:
        if not play.referee.view().rules.lists:
            raise InputError(NO_LISTS)
        super().__init__()
        self.referee, self._play, self._after_leaving = play.referee, play, on_leave
        self.conductor = Conductor(self)
        self._table = self.referee.view()
        self._side, self._selected, self._in_shop = "", HIRE_ROW, False
        self._newest = ""  # the row that Tab returns to from hiring: never a hired sword, who buys nothing
        self._just_taken = False  # the deal under the cursor, until the next key
        self._shop = Shop("", [])
        self._figures = self.pane(self._draw_figures, "figures")
        self._members = self.pane(self._draw_members, "members", framed=True, scrolls=True)
        self._offers = self.pane(self._draw_offers, "offers", framed=True, scrolls=True)
        self._card = self.pane(self._draw_card, "card", framed=True)
        self._begin(play.fighter)

    def _begin(self, selected: Fighter | None) -> None:
        """With the selected fighter's warband or, after a battle, with one that fought it."""
        state = self._table.state
        likely = state.battles[-1].sides if state.aftermath else [selected.side] if selected else []
        self._choose(next(iter(members.warbands(self._table, likely) or members.warbands(self._table)), ""))
        if not self._side:
            self._found()
        elif state.aftermath[:1] == ["hiring"]:
            self._select(HIRE_ROW)

    def compose(self) -> ComposeResult:
        yield from (self._figures, self._members, self._offers, self._card, self.footer, self.too_small)

    def on_resize(self, event: events.Resize) -> None:
        self.set_class(event.size.width >= LARGE[0] and event.size.height >= LARGE[1], "large")

    # The selection

    @property
    def _rows(self) -> list[str]:
        return [*(group[0].id for group in overview.ranked_groups(self._table, self._side)), STASH_ROW, HIRE_ROW]

    @property
    def _fighter(self) -> Fighter | None:
        return self._table.state.fighters.get(self._selected)

    def _choose(self, side: str) -> None:
        self._side = side
        first = self._rows[0]
        self._select(HIRE_ROW if first == STASH_ROW else first)

    def _select(self, row: str, shopping: bool = False) -> None:
        table, side = self._table, self._side
        self._selected, self._in_shop = row, shopping
        if row == HIRE_ROW:
            self._shop = Shop("Hire", deals.hiring_deals(table, side))
        else:
            if not (self._fighter and members.is_hired_sword(self._fighter)):
                self._newest = row
            title = f"Buy for {trading.holder_name(table, side, self._fighter)}"
            self._shop = Shop(title, deals.buying_deals(table, side, self._fighter))

    # What the conductor needs

    def dice_mode(self, roll: Roll) -> DiceMode:
        return self._play.dice.mode_for(self._side)

    def ways_round(self) -> dict[Hint, Click]:
        return {}

    def committed(self, attempt: Attempt, reply: Reply) -> None:
        before, deal, place = self._table, self._shop.deal, self._rows.index(self._selected)
        table = self._table = self.referee.view()
        self._tell(before, reply)
        every = members.warbands(table)
        joined = [each for each in members.living(table, self._side) if each.id not in before.state.fighters]
        if founded := [side for side in every if side not in members.warbands(before)]:
            self._side = founded[0]
            self._select(HIRE_ROW, shopping=True)
        elif self._side not in every:
            self._choose(every[0] if every else "")
        elif joined and attempt.command.name == "hire":
            self._select(joined[0].id, shopping=True)
            if all(each.refusals for each in self._shop.deals):
                self._select(HIRE_ROW, shopping=True)
        else:
            rows = self._rows
            self._select(self._selected if self._selected in rows else rows[min(place, len(rows) - 1)], self._in_shop)
            if deal:
                self._shop.point_at(deal.key)
                self._just_taken = attempt.command.name in ("buy", "pass")

    def _tell(self, before: Table[Any], reply: Reply) -> None:
        """For a deal, its title, its dice and the purse. The play screen's log has the rest."""
        was, now = (gold_of(table, self._side) for table in (before, self._table))
        said = [entry for entry in reply.entries if entry.kind != "warning"]
        if was == now:
            words = [entry.plain() for entry in (said[:3] if reply.saved else said)]
        else:
            words = [entry.plain() for entry in said if entry is said[0] or entry.dice]
            words.append(f"{was} → {in_gold(self._table, now)}")
        self.say(" · ".join(words))
        warnings = [entry.text for entry in reply.entries if entry.kind == "warning"]
        for warning in (*warnings, *self.referee.store.take_notices()):
            self.say(warning, "warn")

    # Keys and clicks

    def own_key(self, key: str) -> None:
        self.messages, self._just_taken = [], False
        if self._table.state is not self.referee.state:
            self._table = self.referee.view()
            self._begin(self._fighter)
            self.say("The campaign was changed from outside, and this is how it stands: press the key again.", "warn")
        elif key == "?":
            self.help()
        elif key == "ctrl+z":
            self.conductor.run(Call("undo"))
        elif self._in_shop:
            self._shop_key(key)
        elif key in ("escape", "q"):
            self.app.pop_screen()
            self._after_leaving()
        elif key in ("u", "U"):
            self.conductor.run(Call("undo" if key == "u" else "redo"))
        elif key == "f" or (key == "enter" and not self._side):
            self._found()
        elif self._side:
            self._members_key(key)

    def _members_key(self, key: str) -> None:
        if key in STEPS:
            rows = self._rows
            self._select(rows[stepped(rows.index(self._selected), key, len(rows))])
        elif key in ("tab", BACK):
            every = members.warbands(self._table)
            self._choose(every[(every.index(self._side) + (1 if key == "tab" else -1)) % len(every)])
        elif key == "h":
            self._select(HIRE_ROW, shopping=True)
        elif key in ("enter", "right"):
            self._in_shop = True
        elif key == "b":
            self._buy()
        elif key == "w":
            self._share()
        elif key == "c":
            self._settle_captive()
        elif key in KEYS:
            self._ask_about_selected(key)

    def _ask_about_selected(self, key: str) -> None:
        table, side, fighter, send = self._table, self._side, self._fighter, self.conductor.run
        if key == "s" and self._selected != HIRE_ROW:
            self.open(dialogs.sell_menu(table, side, fighter, send))
        elif key == "p" and self._selected != HIRE_ROW:
            self.open(dialogs.pass_menu(table, side, fighter, send, self.open))
        elif fighter is None:
            raise InputError("Select a warrior first, with ↑ or ↓.")
        elif key == "g":
            self.open(dialogs.group_menu(table, fighter, send))
        elif key == "n":
            rename = partial(dialogs.rename_prompt, send=send)
            self.open(dialogs.for_one_of(members.group_of(table, fighter), "Name", rename, self.open))
        else:
            dismiss = partial(dialogs.dismiss_notice, table, send=send)
            self.open(dialogs.for_one_of(members.group_of(table, fighter), "Dismiss", dismiss, self.open))

    def _shop_key(self, key: str) -> None:
        shop, deal = self._shop, self._shop.deal
        if key == "escape" and shop.search:
            shop.point_at(deal.key if deal else "")
        elif key in ("escape", "left"):
            self._in_shop = False
        elif key == "tab" and self._selected == HIRE_ROW:
            self._buy()
        elif key == "tab":
            self._select(HIRE_ROW, shopping=True)
        elif key == "-" and deal and deal.item:
            self.conductor.run(deals.sell_call(self._table, self._side, self._fighter, deal.key))
        elif key == FORCE_KEY and deal:
            self._take(deal)
            if isinstance(self.dialog, Notice):
                self.dialog.press(FORCE_KEY)
        elif picked := shop.press(key):
            self._take(picked)

    def _buy(self) -> None:
        rows, wanted = self._rows, self._newest if self._selected == HIRE_ROW else self._selected
        self._select(wanted if wanted in rows else rows[0], shopping=True)

    def _take(self, deal: Deal) -> None:
        self._shop.point_at(deal.key)
        if deal.recruit and deal.recruit.in_groups and not deal.refusals:
            self.open(dialogs.group_form(self._table, self._side, deal, self.conductor.run))
        else:
            self.conductor.run(deal.call)

    def _found(self) -> None:
        self.open(dialogs.found_menu(self._table, self.conductor.run, self.open))

    def _settle_captive(self) -> None:
        captives = members.captives_of(self._table, self._side)
        if not captives or CAPTIVE not in self.referee.commands:
            raise InputError("This warband holds no captive, and none of its own is held.")

        def settle(name: str) -> None:
            self.conductor.run(Call(CAPTIVE, {"fighter": quote(name)}), guided=True)

        if len(captives) == 1:
            settle(captives[0].name)
        else:
            self.open(dialogs.captive_menu(captives, settle))

    def _share(self) -> None:
        def write(format: Format) -> None:
            self.say(f"Written to {save_sheet(self._table, self._side, format)}")

        ways: dict[str, Click] = {
            "A sheet to print, as a web page": partial(write, "html"),
            "A sheet in Markdown": partial(write, "md"),
            "A file for a friend's campaign": partial(
                self.conductor.run, Call("save-warband", {"side": quote(self._side)})
            ),
        }
        items = [MenuItem(label, label) for label in ways]
        self.open(Menu(f"Share · {self._side}", "Write it as", items, lambda keys: ways[keys[0]]()))

    def _clicked(self, action: Callable[[], object]) -> None:
        if not self.dialog:
            self.messages, self._just_taken = [], False
            action()

    def _click_deal(self, deal: Deal) -> None:
        """The first click shows it, and the second takes it."""
        if self._in_shop and self._shop.deal == deal:
            self._take(deal)
        else:
            self._in_shop = True
            self._shop.point_at(deal.key)

    def wheel(self, pane: str, step: int) -> None:
        if self._side and not self.dialog:
            self._in_shop = pane == "offers"
        super().wheel(pane, step)

    def help(self) -> None:
        self.app.push_screen(ReaderScreen("Help · Warbands", {"": partial(help_page, self._table, self._side)}))

    # Drawing

    def redraw(self) -> None:
        self.set_class(not self._side, "empty")
        self.highlight(self._offers if self._in_shop or self.dialog else self._members)
        super().redraw()

    def own_hints(self) -> list[Hint]:
        if not self._side:
            return [Hint("f", "found a warband"), Hint("u", "undo"), *ALWAYS]
        if self._in_shop:
            return shop_hints(self._selected, self._shop.deal, trading.held(self._table, self._side, self._fighter))
        return member_hints(self._table, self._side, self._selected, self._fighter)

    def _draw_figures(self, width: int, height: int) -> View:
        return panels.draw_figures(
            self._table, self._side, lambda side: self._clicked(partial(self._choose, side)), width
        )

    def _draw_members(self, width: int, height: int) -> View:
        def click(row: str) -> None:
            self._clicked(partial(self._select, row))

        crowded = not (self.has_class("large") or self._in_shop or self.dialog)
        more_keys = MORE_KEYS if crowded else ""
        return panels.draw_members(self._table, self._side, self._selected, click, more_keys, width, height)

    def _draw_offers(self, width: int, height: int) -> View:
        if self.dialog:
            return self.draw_dialog(width, height)
        if not self._side:
            lines = paragraph("No warband has been founded yet: press f, and pick its list.", width)
            return View([*lines, *self.message_lines(width)], "Warbands")
        return self._shop.draw(
            self._in_shop, lambda deal: self._clicked(partial(self._click_deal, deal)), width, height
        )

    def _draw_card(self, width: int, height: int) -> View:
        table, fighter, deal = self._table, self._fighter, self._shop.deal
        if deal and (self._in_shop or self._selected == HIRE_ROW):
            view = panels.deal_card(table, deal, fighter, self._just_taken, width)
        elif fighter:
            name = members.group_name(members.group_of(table, fighter))
            view = View(panels.warrior_card(table, fighter, width), panels.card_title(table, name, fighter))
        elif self._selected == STASH_ROW:
            view = View(panels.stash_card(table, self._side, width), "Stash")
        else:
            view = View([])
        news = self.message_lines(width)[: height - 1]
        return View(with_footer(exactly(view.lines, height), news, height), view.title)
