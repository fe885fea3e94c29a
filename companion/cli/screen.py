"""The subcommands that open the screen."""

from __future__ import annotations

import gc
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from companion.cli.output import tell
from companion.errors import InputError

if TYPE_CHECKING:
    from argparse import Namespace


def home(arguments: Namespace) -> int:
    _require_terminal()
    return _show(None, None)


def play(arguments: Namespace) -> int:
    from companion.storage import library

    folder = library.find(arguments.name)
    _require_terminal()
    return _show(folder, arguments.seed)


def demo(arguments: Namespace) -> int:
    from companion.referee import demos

    example = demos.example(arguments.ruleset)
    _require_terminal()
    return _show(demos.demo_copy(example), arguments.seed, demo=True)


def _require_terminal() -> None:
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()) or os.environ.get("TERM") == "dumb":
        raise InputError("The screen needs a terminal. To play without one, use `companion run NAME SCRIPT`.")


def _show(folder: Path | None, seed: int | None, demo: bool = False) -> int:
    # Importing makes no garbage, so collecting during it only delays the first frame.
    gc.disable()
    _import_asyncio_without_ssl()
    from companion.referee.referee import Referee
    from companion.ui.app import CompanionApp

    app = CompanionApp(Referee.open(folder, seed=seed) if folder else None, demo)
    gc.freeze()
    gc.enable()
    try:
        app.run()
    finally:
        tell(app.close_campaign())
    return app.return_code or 0


def _import_asyncio_without_ssl() -> None:
    """The app opens no connection, and asyncio does without `ssl` where that can't be imported."""
    if "ssl" in sys.modules:
        return
    sys.modules["ssl"] = None  # type: ignore[assignment]
    try:
        import_module("asyncio")
    finally:
        del sys.modules["ssl"]
