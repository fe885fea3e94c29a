"""The players' folder of saved warbands."""

from pathlib import Path
from typing import NamedTuple

from companion import paths
from companion.errors import InputError
from companion.exchange import files
from companion.exchange.rosters.warband import MOST_BYTES, parse_toml
from companion.text import count_of, fold, keyword, match, read_bytes, shorten, slug


class SavedFile(NamedTuple):
    path: Path
    name: str
    game: str  # empty where the file can't be read: recruiting it says why
    fighters: int

    @property
    def label(self) -> str:
        return f"{self.name} ({count_of(self.fighters, 'fighter') if self.game else 'damaged'})"


def saved_warbands() -> list[SavedFile]:
    return [_summary(path) for path in paths.toml_files(paths.warbands_folder())]


def _summary(path: Path) -> SavedFile:
    try:
        document = parse_toml(read_bytes(path, MOST_BYTES), path.name)
    except InputError:
        document = {}
    match document:
        case {"name": str(name), "game": str(game), "fighters": list(fighters)}:
            return SavedFile(path, shorten(name, 100), keyword(game), len(fighters))
    return SavedFile(path, shorten(path.stem, 100), "", 0)


def find_warband(name: str, game: str) -> Path:
    """By its name or its file's. Where two games have a warband of one name, this game's is meant."""
    shelf = sorted(saved_warbands(), key=lambda each: each.game == keyword(game))
    if not shelf:
        raise InputError(f"No warband is saved in {paths.warbands_folder()}: make one with save-warband.")
    by_file = {each.path.name: each.path for each in shelf}
    known = {fold(each.path.stem): each.path for each in shelf} | {fold(each.name): each.path for each in shelf}
    return by_file.get(name) or match(name, known, "saved warband")


def store_warband(name: str, game: str, text: str) -> files.Written:
    """Saving a warband again replaces its file and keeps a copy. Another whose name makes the same slug is safe."""
    for each in saved_warbands():
        if (fold(each.name), each.game) == (fold(name), keyword(game)):
            return files.write_over(each.path, text.encode())
    return files.write_new(paths.warbands_folder() / f"{slug(name, 'warband')}.toml", text.encode())
