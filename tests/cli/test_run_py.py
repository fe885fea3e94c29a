import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

RUN_PY = Path(__file__).parents[2] / "run.py"
# A new environment has pip already, so this needs no network.
PROJECT = '[project]\nname = "skirmish-companion"\ndependencies = ["pip"]\n'


def test_it_runs_from_a_folder_of_any_name_and_from_anywhere(tmp_path):
    checkout, elsewhere = tmp_path / "José x [main]", tmp_path / "elsewhere"
    for folder, word in ((checkout, "ours"), (elsewhere, "theirs")):
        (folder / "companion").mkdir(parents=True)
        (folder / "companion/__init__.py").touch()
        main = f"import os, sys\nprint({word!r}, os.path.basename(os.getcwd()), sys.argv[1:])\nsys.exit(3)"
        (folder / "companion/__main__.py").write_text(main, encoding="utf-8")
    (checkout / "pyproject.toml").write_text(PROJECT, encoding="utf-8")
    shutil.copy(RUN_PY, checkout)
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1", "PIP_NO_INDEX": "1", "PYTHONPATH": ""}

    command = [sys.executable, checkout / "run.py", "a b"]
    first, second = (subprocess.run(command, cwd=elsewhere, env=environment, capture_output=True) for _ in range(2))

    for run in (first, second):
        assert (run.returncode, run.stdout.strip()) == (3, b"ours elsewhere ['a b']"), run.stderr
    assert b"Installing" in first.stderr
    assert not second.stderr
    assert any((checkout / "companion/__pycache__").iterdir())


def test_only_libraries_are_installed_and_never_a_package_of_our_name():
    wanted = " ".join(runpy.run_path(str(RUN_PY))["requirements"]("dev"))
    assert all(name in wanted for name in ("textual", "pytest", "mypy"))
    assert "companion" not in wanted
