"""Textual's terminal driver for Linux and macOS, asking less of the kitty keyboard protocol."""

import re

from textual.drivers.linux_driver import LinuxDriver

_PROTOCOL_REQUEST = re.compile(r"\x1b\[>[0-9]+u")
# Textual asks for every key as an escape code, and then can't read the long ones that an input method sends.
# This asks only for the keys that are otherwise ambiguous, such as Esc and Alt+N, so that text stays plain text.
ONLY_AMBIGUOUS_KEYS = "\x1b[>1u"


class PosixDriver(LinuxDriver):
    def write(self, data: str) -> None:
        super().write(ONLY_AMBIGUOUS_KEYS if _PROTOCOL_REQUEST.fullmatch(data) else data)
