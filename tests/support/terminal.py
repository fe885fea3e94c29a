"""A program on a real pseudo-terminal, with its screen emulated by pyte. POSIX only."""

import codecs
import fcntl
import os
import pty
import re
import select
import signal
import struct
import termios
import time
from pathlib import Path

import pyte

# Keyboard-protocol and mode queries, which pyte would draw as text.
QUERIES = re.compile(r"\x1b\[(?:[<>=][0-9;]*[a-z]|\?[0-9;]*(?:\$p|u))")
QUIET_SECONDS = 0.01
PATIENCE_SECONDS = 20


class Terminal:
    def __init__(self, command, size=(80, 24), **environment):
        self._screen = pyte.Screen(*size)
        self._feed = pyte.Stream(self._screen).feed
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        environment = {**os.environ, "TERM": "xterm-256color", "COLORTERM": "truecolor", **environment}
        self.keyboard_requests = []  # what the program asked of the kitty keyboard protocol
        self.started = time.perf_counter()
        self.pid, self._tty = pty.fork()
        if self.pid == 0:
            fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("4H", size[1], size[0], 0, 0))
            os.execvpe(command[0], command, environment)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self._tty is not None:
            os.kill(self.pid, signal.SIGKILL)
            self.hang_up()

    def hang_up(self):
        """Closes the terminal, as closing its window does, and waits for the program to go."""
        os.close(self._tty)
        self._tty = None
        os.waitpid(self.pid, 0)

    @property
    def text(self):
        return "\n".join(self._screen.display)

    @property
    def megabytes(self):
        """Resident memory, on Linux."""
        status = Path(f"/proc/{self.pid}/status").read_text(encoding="ascii")
        return int(re.search(r"VmRSS:\s*(\d+)", status)[1]) / 1024

    def type(self, keys):
        moment = time.perf_counter()
        os.write(self._tty, keys.encode())
        return moment

    def _burst(self, wait):
        """Output with the time that each piece came, read before any is emulated so that pyte's cost stays out."""
        pieces = []
        while select.select([self._tty], [], [], QUIET_SECONDS if pieces else wait)[0]:
            pieces.append((os.read(self._tty, 1 << 16), time.perf_counter()))
        return pieces

    def _draw(self, data):
        output = self._decode(data)
        self.keyboard_requests += re.findall(r"\x1b\[>[0-9]+u", output)
        self._feed(QUERIES.sub("", output))

    def rest(self, seconds):
        end = time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            self._draw(b"".join(data for data, _ in self._burst(left)))

    def until(self, text, since):
        """Milliseconds from `since` until this text was on the screen."""
        while time.perf_counter() - since < PATIENCE_SECONDS:
            seen = None
            for data, moment in self._burst(0.1):
                self._draw(data)
                seen = seen or (moment if text in self.text else None)
            if seen:
                return (seen - since) * 1000
        raise TimeoutError(f"{text!r} never showed:\n{self.text}")

    def time(self, keys, text):
        assert text not in self.text, f"{text!r} is already on the screen:\n{self.text}"
        return self.until(text, self.type(keys))
