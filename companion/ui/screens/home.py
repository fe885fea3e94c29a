"""The home screen: resume, start or try a campaign, and look after the ones that there are."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path

from textual.app import ComposeResult

from companion.errors import InputError
from companion.referee import campaigns, demos
from companion.rulebook.files import Ruleset
from companion.storage import backups, library, restoring
from companion.storage.library import Summary
from companion.storage.store import peek
from companion.text import capitalised, count_of, shorten
from companion.ui.kit.dialog import Hint, Notice, TextPrompt
from companion.ui.kit.keys import keyboard_hint
from companion.ui.kit.line import Line, paragraph, window
from companion.ui.kit.menu import STEPS, Menu, MenuItem, stepped
from companion.ui.kit.pane import View
from companion.ui.main_screen import MainScreen
from companion.ui.panels.dice_log import entry_lines

WELCOME = (
    "Keeps the roster, weapons and dice for a tabletop skirmish, and shows the odds before you commit.\n"
    "A demo drops you into the middle of a battle: press s, then Enter, to fire your first shot."
)
_STARTERS = "Starters, written in TOML"
_OWN_GAME = MenuItem("own", "My own game", "Copies a starter into your rulesets folder, to edit.", heading=_STARTERS)


@dataclass
class _HomeRow:
    label: str
    run: Callable[[], object]
    about: str = ""
    campaign: Summary | None = None


class _Done(Notice):
    """Tells of something that Esc doesn't take back."""

    def all_hints(self) -> list[Hint]:
        return [*self.hints(), Hint("escape", "later")]


class HomeScreen(MainScreen):
    def __init__(self) -> None:
        super().__init__()
        self._archive = False
        self._cursor = 0
        self._rows: list[_HomeRow] = []
        self._list = self.pane(self._draw_list, "list", framed=True, scrolls=True)
        self._side = self.pane(self._draw_side, "side", framed=True, scrolls=True)
        self._status = self.pane(lambda *_: View([Line(" Skirmish Companion ", "on-key").on("band")]), "status")
        self.do(self._reload)

    def compose(self) -> ComposeResult:
        yield from (self._status, self._list, self._side, self.footer, self.too_small)

    def on_mount(self) -> None:
        self.call_after_refresh(self.do, self._tell_of_problems)

    def _tell_of_problems(self) -> None:
        for problem in self.companion.preferences.problems:
            self.say(problem, "warn")
        self._tell_of_broken(campaigns.own_rulesets())

    def _tell_of_broken(self, rulesets: list[Ruleset]) -> None:
        for broken in (ruleset for ruleset in rulesets if ruleset.faults):
            text = f"A ruleset is left out. {broken.faults[0]}"
            if len(broken.faults) > 1:
                text += f" And {len(broken.faults) - 1} more: see `companion rulesets check`."
            self.say(text, "warn")

    def _reload(self, select: Path | None = None) -> None:
        fixed = [
            _HomeRow("New campaign", self._new, "Pick a game and a name, then add fighters."),
            _HomeRow("Try a demo", self._demo, WELCOME),
            _HomeRow(
                "Archived campaigns", self._toggle_archive, "Campaigns that were put away. Nothing is ever deleted."
            ),
        ]
        back = _HomeRow(
            "Back to campaigns", self._toggle_archive, "To archive a campaign, select it there and press →."
        )
        self._rows = [back] if self._archive else fixed
        found = library.campaigns(archived=self._archive)
        rows = [_HomeRow(each.name, partial(self._open, each), campaign=each) for each in found]
        self._rows = [*rows, *self._rows]
        first = 1 if not rows and not self._archive else 0
        self._cursor = next((at for at, each in enumerate(found) if each.folder == select), first)

    @property
    def _campaign(self) -> Summary | None:
        return self._rows[self._cursor].campaign if self._rows else None

    def own_hints(self) -> list[Hint]:
        if self._archive:
            leaving = [Hint("escape", "back"), Hint("q", "quit")]
            return [Hint("enter", "bring it back"), *leaving] if self._campaign else leaving
        first = (
            [Hint("enter", "resume"), Hint("right", "rename, copy, archive, backups")]
            if self._campaign
            else [Hint("enter", "go")]
        )
        return [*first, Hint("a", "add a campaign"), Hint("q", "quit")]

    def own_key(self, key: str) -> None:
        self.messages.clear()
        if key in STEPS:
            self._cursor = stepped(self._cursor, key, len(self._rows))
        elif key == "enter" and self._rows:
            self._rows[self._cursor].run()
        elif key == "escape" and self._archive:
            self._toggle_archive()
        elif key == "right" and self._campaign and not self._archive:
            self._look_after(self._campaign)
        elif key == "a":
            self._new()
        elif key == "q":
            self.app.exit()
        elif hint := keyboard_hint(key, ("a", "q")):
            self.say(hint)

    def _look_after(self, campaign: Summary) -> None:
        jobs = {
            "Rename": self._rename,
            "Copy": self._copy,
            "Archive": self._put_away,
            "Restore a backup": self._backups,
        }
        items = [MenuItem(name, name) for name in jobs]
        self.open(Menu(shorten(campaign.name, 30), "", items, lambda names: jobs[names[0]](campaign)))

    def _click(self, place: int) -> None:
        again = place == self._cursor
        self.dialogs.clear()
        self._cursor = place
        if again or not self._campaign:
            self._rows[place].run()

    def _open(self, campaign: Summary) -> None:
        if campaign.archived:
            self._archive = False
            self._reload(library.unarchive(campaign.folder))
        else:
            self.companion.play(campaign.folder)

    def _toggle_archive(self) -> None:
        self._archive = not self._archive
        self._reload()

    def _new(self) -> None:
        """The files are read each time, since a player may be editing one."""
        rulesets = [*campaigns.shipped_outlines(), *campaigns.own_rulesets()]
        self._tell_of_broken(rulesets)
        sound = [ruleset for ruleset in rulesets if not ruleset.faults]
        starters = [ruleset for ruleset in sound if campaigns.is_starter(ruleset)]

        def chosen(keys: list[str]) -> None:
            if keys[0] == _OWN_GAME.key:
                self._own_game(starters)
            else:
                self._name_campaign(sound[int(keys[0])].path)

        items = [_item(at, ruleset) for at, ruleset in enumerate(sound)]
        items.insert(sum(ruleset.shipped for ruleset in sound), _OWN_GAME)
        self.open(Menu("New campaign", "Which game?", items, chosen))

    def _name_campaign(self, path: Path) -> None:
        ruleset = campaigns.load_ruleset(str(path)).sound()

        def create(name: str) -> None:
            self.companion.play(campaigns.create(name, ruleset))

        self.open(TextPrompt("New campaign", "What is it called?", create, library.free_name(ruleset.name)))

    def _own_game(self, starters: list[Ruleset]) -> None:
        def copy(starter: Ruleset, name: str) -> None:
            path = campaigns.copy_ruleset(starter, name)
            text = (
                f"Your game is in this file:\n{path}\nChange it in any text editor; the manual's page Your own game "
                "says how. In a campaign, `rules update` takes up your changes."
            )
            self.open(
                _Done(_OWN_GAME.label, text, {Hint("enter", "start a campaign"): partial(self._name_campaign, path)})
            )

        def name_it(keys: list[str]) -> None:
            starter = starters[int(keys[0])]
            self.open(TextPrompt(_OWN_GAME.label, "What is your game called?", partial(copy, starter), "My game"))

        items = [_item(at, starter)._replace(heading="") for at, starter in enumerate(starters)]
        self.open(Menu(_OWN_GAME.label, "Start from a copy of which?", items, name_it))

    def _demo(self) -> None:
        states = {key: (folder, library.example_state(folder)) for key, folder in demos.examples().items()}
        items = [
            MenuItem(key, state.rules["name"], f"Opens your own copy of {state.name}.")
            for key, (_, state) in states.items()
        ]
        self.open(
            Menu(
                "Demo",
                "Which game?",
                items,
                lambda keys: self.companion.play(demos.demo_copy(states[keys[0]][0]), demo=True),
            )
        )

    def _rename(self, campaign: Summary) -> None:
        def rename(name: str) -> None:
            self._reload(library.rename(campaign.folder, name))

        self.open(TextPrompt("Rename", "What is its new name?", rename, campaign.name))

    def _copy(self, campaign: Summary) -> None:
        def copy(name: str) -> None:
            self._reload(library.duplicate(campaign.folder, name))

        self.open(TextPrompt("Copy", "What is the copy called?", copy, library.free_name(campaign.name)))

    def _put_away(self, campaign: Summary) -> None:
        library.archive(campaign.folder)
        self._reload()
        self.say(f"{campaign.name} is now under Archived campaigns.")

    def _backups(self, campaign: Summary) -> None:
        found = backups.backups(campaign.folder)
        if not found:
            raise InputError(f"{campaign.name} has no backups yet: one is made as each battle starts.")

        def restore(backup: backups.Backup) -> None:
            restoring.restore(campaign.folder, backup)
            self._reload(campaign.folder)
            self.say(f"Restored. {campaign.name} as it was a moment ago is now a backup too.")

        def confirm(keys: list[str]) -> None:
            backup = found[int(keys[0])]
            text = f"Take {campaign.name} back to {backup.date}, {backup.reason}? A copy of it as it is now is kept."
            self.open(Notice("Restore", text, {Hint("enter", "restore"): partial(restore, backup)}))

        items = [MenuItem(str(at), capitalised(backup.reason), aside=backup.date) for at, backup in enumerate(found)]
        self.open(Menu("Backups", "Restore which backup?", items, confirm))

    def redraw(self) -> None:
        self.highlight(self._side if self.dialog else self._list)
        super().redraw()

    def _draw_list(self, width: int, height: int) -> View:
        lines = []
        for place in window(len(self._rows), self._cursor, height - 1):
            row, here = self._rows[place], place == self._cursor
            if place and not row.campaign and self._rows[place - 1].campaign:
                lines.append(Line())
            line = Line("▶ " if here else "  ", "key", partial(self._click, place)).on("cursor" if here else "")
            game = row.campaign and ("damaged" if row.campaign.problem else row.campaign.game_name)
            lines.append(line.add(row.label, "bold").add(f"  {game}" if game and game != row.label else "", "dim"))
        return View(lines, "Archive" if self._archive else "Campaigns")

    def _draw_side(self, width: int, height: int) -> View:
        if self.dialog:
            return self.draw_dialog(width, height)
        messages = self.message_lines(width)
        if not self._campaign:
            if not self._rows:  # the folder couldn't be read
                return View(messages)
            row = self._rows[self._cursor]
            return View([*messages, Line(), *paragraph(row.about, width)], row.label)
        return View([*messages, *_about(self._campaign, width)], shorten(self._campaign.name, width - 6))


def _item(place: int, ruleset: Ruleset) -> MenuItem:
    item = MenuItem(str(place), ruleset.name, str(ruleset.document.get("credit", "")))
    if not ruleset.shipped:
        return item._replace(aside=ruleset.path.name, heading="Your rulesets")
    return item._replace(heading=_STARTERS if campaigns.is_starter(ruleset) else "Full games")


def _about(campaign: Summary, width: int) -> list[Line]:
    if campaign.problem:
        return paragraph(f"{campaign.problem}\nEnter tries to recover it; → leads to its backups.", width, "bad")
    turn = campaign.turn
    moment = f"Round {turn.round}, {turn.side} to play" if turn else "No battle under way"
    lines = [Line(campaign.game_name, "bold"), *paragraph(moment, width, "good bold" if turn else "")]
    lines.append(Line(f"{count_of(campaign.fighters, 'fighter')}, {count_of(campaign.battles, 'battle')}"))
    lines.append(Line(f"Last played {datetime.fromtimestamp(campaign.modified):%Y-%m-%d %H:%M}", "dim"))
    if last := next(peek(campaign.folder).story(), None):
        lines += [Line(), Line("Last:", "dim"), *entry_lines(last[1].entries, width)]
    return lines
