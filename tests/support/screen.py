"""Plays the real Textual app by keyboard and mouse, and reads what is drawn."""

import re
from contextlib import asynccontextmanager

from rich.cells import cell_len
from textual import events

from companion import paths
from companion.referee import campaigns, demos
from companion.referee.referee import Referee
from companion.storage import library
from companion.ui.app import CompanionApp

GAMES = ("flesh-wound", "wrath-and-glory", "coreheim", "fluffhammer", "farewell-to-arms")
TOML_GAMES = ("tracker", "grimdark-future", "necromunda", "forty-k")


class Player:
    def __init__(self, app, pilot):
        self.app = app
        self.pilot = pilot
        self.pressed = 0

    async def keys(self, keys):
        """Types without pausing, as a quick player does. `<enter>` names a key."""
        for name, letter in re.findall(r"<([a-z][a-z0-9+]+)>|(.)", keys):
            self.app.post_message(events.Key(name or letter, letter or None))
            self.pressed += 1
        await self.pilot.pause()
        await self.pilot.pause()

    def paste(self, text):
        self.app.post_message(events.Paste(text))

    async def command(self, line):
        await self.keys(":")
        self.paste(line)
        await self.keys("<enter>")

    async def accept_offers(self):
        """Presses Enter on each question that the dice raise."""
        for _ in range(60):
            if not self.dialog:
                return
            await self.keys("<enter>")
        raise AssertionError(f"the questions never end:\n{self.text}")

    async def click(self, text):
        """Clicks the first place where this text is drawn."""
        y, row = next((y, row) for y, row in enumerate(self.text.split("\n")) if text in row)
        await self.pilot.click(offset=(cell_len(row[: row.index(text)]), y))
        await self.pilot.pause()

    async def resize(self, width, height):
        await self.pilot.resize_terminal(width, height)
        await self.pilot.pause()

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def dialog(self):
        return self.app.screen.dialog

    @property
    def state(self):
        return self.app.referee.state

    @property
    def last(self):
        """The newest step in the journal."""
        return next(self.app.referee.store.story())[1]

    def __getitem__(self, name):
        return next(fighter for fighter in self.state.fighters.values() if fighter.name == name)


@asynccontextmanager
async def playing(folder=None, size=(80, 24), seed=1, faults_expected=False):
    """Opens this campaign, or else the home screen. Any fault that the app logged fails the test."""
    app = CompanionApp(Referee.open(folder, seed=seed) if folder else None)
    try:
        async with app.run_test(size=size) as pilot:
            await pilot.pause()
            yield Player(app, pilot)
    finally:
        app.close_campaign()
    assert paths.error_log().exists() == faults_expected, paths.error_log().read_text(encoding="utf-8")


def demo(game="flesh-wound", **options):
    return playing(library.adopt_example(demos.example(game)), **options)


def campaign(ruleset, script="", name="Test"):
    """The folder of a new campaign in which this script has been run."""
    folder = campaigns.create(name, campaigns.load_ruleset(ruleset))
    with Referee.open(folder, seed=1) as referee:
        for line in script.splitlines():
            referee.run(line)
    return folder
