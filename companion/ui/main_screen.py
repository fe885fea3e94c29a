"""What the home screen and the play screen may ask of the app, which imports them both."""

from pathlib import Path
from typing import Protocol, cast

from companion.referee.referee import Referee
from companion.ui.kit.base_screen import BaseScreen
from companion.ui.preferences import Memory, Preferences


class Companion(Protocol):
    referee: Referee | None  # of the open campaign
    preferences: Preferences
    memory: Memory

    def play(self, folder: Path, demo: bool = False) -> None: ...
    def go_home(self) -> None: ...
    def exit(self) -> None: ...


class MainScreen(BaseScreen):
    @property
    def companion(self) -> Companion:
        return cast(Companion, self.app)
