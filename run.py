"""Runs the app or its tests from a checkout, with nothing installed but Python.

    python run.py demo      any `companion` command works in place of `demo`
    python run.py test      arguments after `test` go to pytest
    python run.py check     ruff, mypy and import-linter

The first run makes a virtual environment in .venv and installs what it needs there.
"""

from __future__ import annotations

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
TOOLS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(TOOLS / ("python.exe" if os.name == "nt" else "python"))
OLDEST_PYTHON = (3, 11)
CHECKS = (["ruff", "check", "."], ["ruff", "format", "--check", "."], ["mypy"], ["lint-imports"])


def install(extra: str) -> None:
    """Does nothing where this extra is already installed from this pyproject.toml, in this place."""
    stamp = VENV / f"installed-{extra or 'app'}"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    if stamp.exists() and stamp.read_text(encoding="ascii") == wanted and Path(PYTHON).exists():
        return
    print("Installing into .venv; this happens once.", file=sys.stderr, flush=True)
    if not any(TOOLS.glob("pip*")) and subprocess.call([sys.executable, "-m", "venv", str(VENV)]):
        sys.exit("Couldn't make .venv. On Debian or Ubuntu, install the package python3-venv and try again.")
    project = f"{ROOT}[{extra}]" if extra else str(ROOT)
    if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-e", project]):
        sys.exit("Couldn't install. Check the network; or delete the folder .venv and try again.")
    # pip compiles everything but an editable project, and Python may have been told not to.
    subprocess.call([PYTHON, "-m", "compileall", "-q", str(ROOT / "companion")])
    stamp.write_text(wanted, encoding="ascii")


def main(arguments: list[str]) -> int:
    if sys.version_info[:2] < OLDEST_PYTHON:
        sys.exit(f"Skirmish Companion needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if arguments[:1] == ["test"]:
        install("test")
        return subprocess.call([PYTHON, "-m", "pytest", "-q", "-n", "auto", *arguments[1:]], cwd=ROOT)
    if arguments[:1] == ["check"]:
        install("dev")
        return max([subprocess.call([str(TOOLS / tool), *words], cwd=ROOT) for tool, *words in CHECKS], key=abs)
    install("")
    return subprocess.call([PYTHON, "-m", "companion", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
