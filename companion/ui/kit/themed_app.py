"""An app that has inks for its current theme."""

from functools import cached_property

from textual.app import App

from companion.ui.kit.ink import Inks


class ThemedApp(App[None]):
    @cached_property
    def _inks_by_theme(self) -> dict[str, Inks]:
        return {}

    @property
    def inks(self) -> Inks:
        if self.theme not in self._inks_by_theme:
            self._inks_by_theme[self.theme] = Inks(self.get_css_variables(), self.current_theme.dark)
        return self._inks_by_theme[self.theme]
