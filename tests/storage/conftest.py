from collections.abc import Iterator
from pathlib import Path

import pytest

from companion import disk
from companion.storage import access, library
from companion.storage.store import Store
from tests.storage.support import check, sample


@pytest.fixture(autouse=True)
def own_home_and_no_waiting(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("COMPANION_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(access, "EDITOR_PAUSE", 0)
    monkeypatch.setattr(disk, "RETRY_PAUSES", (0, 0, 0))


@pytest.fixture
def folder() -> Path:
    return library.create(sample())


@pytest.fixture
def store(folder: Path) -> Iterator[Store]:
    with Store.open(folder, check) as opened:
        yield opened
