"""The Textual app: its screens, its theme, and the route that keys take."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from rich.text import Text
from textual import events
from textual.app import SystemCommand
from textual.driver import Driver
from textual.screen import Screen

from companion.referee.faults import recorded
from companion.referee.referee import Referee
from companion.text import shorten, suggestion
from companion.ui.kit.base_screen import BaseScreen
from companion.ui.kit.keys import key_pressed, recognise_alt_keys
from companion.ui.kit.themed_app import ThemedApp
from companion.ui.play.screen import PlayScreen
from companion.ui.preferences import Memory, read_preferences

LEFT_TO_TEXTUAL = ("ctrl+p", "ctrl+q", "ctrl+c")


class Crash(Exception):
    """Textual prints an error that has `__rich__` as that says, with no traceback."""

    def __rich__(self) -> Text:
        return Text(str(self))


class CompanionApp(ThemedApp):
    TITLE = "Skirmish Companion"
    CSS_PATH = "styles.tcss"

    def __init__(self, referee: Referee | None = None, demo: bool = False) -> None:
        """Opens on this campaign, or else on the home screen."""
        super().__init__()
        recognise_alt_keys()
        self.referee = referee
        self._demo = demo
        self.preferences = read_preferences()
        self.memory = Memory.read()
        theme = self.preferences.theme or self.memory.theme
        if theme in self.available_themes:
            self.theme = theme
        elif self.preferences.theme:
            advice = suggestion(theme, self.available_themes)
            self.preferences.problems.append(f'settings.toml: there is no theme "{shorten(theme)}": {advice}')

    def get_driver_class(self) -> type[Driver]:
        usual = super().get_driver_class()
        if usual.__name__ != "LinuxDriver":
            return usual
        # Windows can't import it.
        from companion.ui.posix_driver import PosixDriver

        return PosixDriver

    def get_default_screen(self) -> BaseScreen:
        """Starting on the real screen spares Textual building an empty one first."""
        return PlayScreen(self.referee, self._demo) if self.referee else self._home()

    def _go_to(self, screen: BaseScreen) -> None:
        # The first screen can't be replaced, only covered.
        if len(self.screen_stack) == 1:
            self.push_screen(screen)
        else:
            self.switch_screen(screen)

    def _home(self) -> BaseScreen:
        # Imported late, so that opening a campaign starts sooner.
        from companion.ui.screens.home import HomeScreen

        return HomeScreen()

    def play(self, folder: Path, demo: bool = False) -> None:
        self.referee = Referee.open(folder)
        self._go_to(PlayScreen(self.referee, demo))

    def go_home(self) -> None:
        notices = self.close_campaign()
        home = self._home()
        for notice in notices:
            home.say(notice, "warn")
        self._go_to(home)

    def close_campaign(self) -> list[str]:
        """Returns what the player still has to be told."""
        self.memory.theme = self.theme
        self.memory.write()
        referee, self.referee = self.referee, None
        if referee is None:
            return []
        referee.store.close()
        return referee.store.take_notices()

    async def on_event(self, event: events.Event) -> None:
        """Keys are handled here, one after another, so that typing ahead can never overtake a dialog opening."""
        screen = self.screen if self.screen_stack and isinstance(event, events.Key | events.Paste) else None
        if isinstance(screen, BaseScreen) and isinstance(event, events.Paste):
            screen.do(lambda: screen.paste(event.text))
        elif isinstance(screen, BaseScreen) and isinstance(event, events.Key) and event.key not in LEFT_TO_TEXTUAL:
            if key := key_pressed(event):
                screen.do(lambda: screen.press(key), event.time)
        else:
            await super().on_event(event)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if isinstance(screen, PlayScreen):
            yield from screen.palette()
        yield SystemCommand("Theme", "Change the colours", self.action_change_theme)

    def _handle_exception(self, error: Exception) -> None:
        # Textual would print a traceback, and has no public hook for this. A test fails if it renames this one.
        crash = Crash(f"{recorded(error, 'the screen')} Your campaign is saved: start the app again.")
        crash.__cause__ = error
        super()._handle_exception(crash)
