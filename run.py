"""Runs the app or its tests from a checkout, with nothing installed but Python.

    python run.py demo      any `companion` command works in place of `demo`
    python run.py test      arguments after `test` go to pytest
    python run.py check     ruff, mypy and import-linter

The first run makes a virtual environment in .venv and installs the libraries there. The app runs from the checkout.
"""

from __future__ import annotations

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
# Run by .venv's Python, to put the checkout on its path. The path is relative, so it is plain ASCII: Windows reads
# a .pth file in the local code page, and would garble a folder named José.
LINK_CHECKOUT = """
import os, sys, sysconfig
packages = os.path.realpath(sysconfig.get_path("purelib"))
with open(os.path.join(packages, "companion-checkout.pth"), "w") as file:
    print(os.path.relpath(sys.argv[1], packages), file=file)
"""


def requirements(extra: str) -> list[str]:
    """The libraries that pyproject.toml lists for the app and this extra. Never the project itself."""
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = {"app": [], "test": ["test"], "dev": ["test", "dev"]}[extra]
    listed = project["dependencies"] + [each for name in extras for each in project["optional-dependencies"][name]]
    return [each for each in listed if not each.startswith(project["name"])]


def holds(file: Path, content: bytes) -> bool:
    return file.is_file() and file.read_bytes() == content


def make_venv() -> None:
    """One that we made in another place is made afresh, since its tools hold the old path."""
    place = VENV / "made-in"
    moved = any(VENV.glob("installed-*")) and not holds(place, os.fsencode(ROOT))
    options = ["--clear"] if moved and Path(sys.prefix).resolve() != VENV else []
    usable = Path(PYTHON).exists() and any(TOOLS.glob("pip*"))
    if (options or not usable) and subprocess.call([sys.executable, "-m", "venv", *options, str(VENV)]):
        sys.exit("Couldn't make .venv. On Debian or Ubuntu, install the package python3-venv and try again.")
    place.write_bytes(os.fsencode(ROOT))


def install(extra: str) -> None:
    """Does nothing where this extra is already installed from this pyproject.toml, in this place."""
    stamp, wanted = VENV / f"installed-{extra}", (ROOT / "pyproject.toml").read_bytes()
    if holds(stamp, wanted) and holds(VENV / "made-in", os.fsencode(ROOT)) and Path(PYTHON).exists():
        return
    print("Installing into .venv; this happens once.", file=sys.stderr, flush=True)
    make_venv()
    pip = [PYTHON, "-P", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *requirements(extra)]
    if subprocess.call(pip) or subprocess.call([PYTHON, "-P", "-c", LINK_CHECKOUT, str(ROOT)]):
        sys.exit("Couldn't install. Check the network; or delete the folder .venv and try again.")
    # The app starts sooner from bytecode, which Python may have been told not to write as it goes.
    subprocess.call([PYTHON, "-P", "-m", "compileall", "-q", str(ROOT / "companion")])
    stamp.write_bytes(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info[:2] < OLDEST_PYTHON:
        sys.exit(f"Skirmish Companion needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if arguments[:1] == ["test"]:
        install("test")
        return subprocess.call([PYTHON, "-m", "pytest", "-q", "-n", "auto", *arguments[1:]], cwd=ROOT)
    if arguments[:1] == ["check"]:
        install("dev")
        failures = [subprocess.call([str(TOOLS / tool), *words], cwd=ROOT) for tool, *words in CHECKS]
        return 1 if any(failures) else 0
    install("app")
    # -P keeps the current folder off the path, so that nothing in it is imported in place of our own code.
    command = [PYTHON, "-P", "-m", "companion", *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    return subprocess.call(command)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        sys.exit(f"Couldn't use .venv: {error}. Delete it, or move the checkout to a folder that you can write to.")
