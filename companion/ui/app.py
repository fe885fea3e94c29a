"""The Textual app: its screens, its theme, and the route that keys take."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from rich.text import Text
from textual import events
from textual.app import App, SystemCommand
from textual.screen import Screen

from companion.referee.faults import recorded
from companion.referee.referee import Referee
from companion.text import shorten, suggestion
from companion.ui.kit.ink import Inks
from companion.ui.kit.stage import Stage
from companion.ui.play.screen import PlayScreen
from companion.ui.preferences import Memory, read_preferences

LEFT_TO_TEXTUAL = ("ctrl+p", "ctrl+q", "ctrl+c")


class CompanionApp(App[None]):
    TITLE = "Skirmish Companion"
    CSS_PATH = "styles.tcss"

    def __init__(self, referee: Referee | None = None, demo: bool = False) -> None:
        """Opens on this campaign, or else on the home screen."""
        super().__init__()
        self.referee = referee
        self._demo = demo
        self.preferences = read_preferences()
        self.memory = Memory.read()
        self._inks: dict[str, Inks] = {}
        theme = self.preferences.theme or self.memory.theme
        if theme in self.available_themes:
            self.theme = theme
        elif self.preferences.theme:
            advice = suggestion(theme, self.available_themes)
            self.preferences.problems.append(f'settings.toml: there is no theme "{shorten(theme)}": {advice}')

    @property
    def inks(self) -> Inks:
        if self.theme not in self._inks:
            self._inks[self.theme] = Inks(self.get_css_variables(), self.current_theme.dark)
        return self._inks[self.theme]

    def get_default_screen(self) -> Stage:
        """Starting on the real screen spares Textual building an empty one first."""
        return PlayScreen(self.referee, self._demo) if self.referee else self._home()

    def _go_to(self, stage: Stage) -> None:
        # The first screen can't be replaced, only covered.
        if len(self.screen_stack) == 1:
            self.push_screen(stage)
        else:
            self.switch_screen(stage)

    def _home(self) -> Stage:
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
        stage = self.screen if self.screen_stack and isinstance(event, events.Key | events.Paste) else None
        if isinstance(stage, Stage) and isinstance(event, events.Paste):
            stage.do(lambda: stage.paste(event.text))
        elif isinstance(stage, Stage) and isinstance(event, events.Key) and event.key not in LEFT_TO_TEXTUAL:
            key = event.character if event.is_printable and event.character else event.key
            stage.do(lambda: stage.press(key))
        else:
            await super().on_event(event)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if isinstance(screen, PlayScreen):
            yield from screen.palette()
        yield SystemCommand("Theme", "Change the colours", self.action_change_theme)

    def _handle_exception(self, error: Exception) -> None:
        # Textual would print a traceback over the terminal. Every command is already saved.
        self._return_code = 1
        if self._exception is None:
            self._exception = error
            self._exception_event.set()
        self.panic(Text(f"{recorded(error, 'the screen')} Your campaign is saved: start the app again."))
