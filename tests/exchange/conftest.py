import pytest


@pytest.fixture
def table(players):
    return players("flesh-wound")


@pytest.fixture
def sheet(tmp_path):
    """Writes a file, and gives its path as a word of a command."""

    def write(content, name="roster.csv", encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return f'"{path}"'

    return write
