"""The players' campaigns: listing, finding, making, renaming, copying and archiving them."""

from contextlib import suppress
from itertools import count
from pathlib import Path

from msgspec import Struct, structs

from companion import disk, limits, paths
from companion.errors import InputError, StorageError
from companion.model.campaign import Campaign, Turn
from companion.model.change import copy_of
from companion.storage import files, lock, replay
from companion.storage.backups import write_campaign
from companion.storage.checkpoint import Checkpoints
from companion.storage.journal import Journal
from companion.storage.lines import state_line
from companion.storage.loaded import accept_any
from companion.storage.loading import load, require_campaign
from companion.storage.store import peek
from companion.text import clean_name, fold, listing, printable, shorten, slug, unknown

# No slug has an underscore, so no campaign can take this name.
_ARCHIVE = "_archive"


class Summary(Struct, frozen=True):
    folder: Path
    name: str
    ruleset: str = ""
    game_name: str = ""
    fighters: int = 0
    battles: int = 0
    turn: Turn | None = None
    modified: float = 0.0
    archived: bool = False
    problem: str = ""  # why it can't be read


def campaigns(archived: bool = False) -> list[Summary]:
    """The campaigns in play, or else the archived ones, latest first."""
    home = _home(archived)
    with files.reporting("The campaigns can't be listed", home):
        folders = [path for path in home.iterdir() if not path.name.startswith(".")] if home.is_dir() else []
    summaries = [_summary(folder, archived) for folder in sorted(folders) if files.holds_campaign(folder)]
    return sorted(summaries, key=lambda summary: -summary.modified)


def find(name: str, *, in_full: bool = False) -> Path:
    """By its name, its folder's name, a path to its folder or, unless it must be `in_full`, the start of a name."""
    wanted, known = fold(name), campaigns()
    found = [each for each in known if fold(each.name) == wanted]
    found = found or [each for each in known if fold(each.folder.name) == wanted]
    if not found and wanted and (folder := _folder_at(name)):
        return folder
    if not found and wanted and not in_full:
        found = [each for each in known if fold(each.name).startswith(wanted) or each.folder.name.startswith(wanted)]
    if len(found) == 1:
        return found[0].folder
    if found:
        choices = listing((f"{each.name} ({each.folder.name})" for each in found), "or")
        raise InputError(f'"{shorten(name)}" could be {choices}: type the name in brackets.')
    if any(wanted in (fold(each.name), each.folder.name) for each in campaigns(archived=True)):
        raise InputError(f'"{shorten(name)}" is archived: bring it back from the archive to use it.')
    raise unknown("campaign", name, [each.name for each in known])


def create(state: Campaign) -> Path:
    state = copy_of(structs.replace(state, name=_unused(state.name)))
    home = _home()
    with files.reporting("The campaign wasn't made", home), files.staged_folder(home) as draft:
        write_campaign(draft, state)
        return _move_into(home, draft, state.name)


def example_state(folder: Path) -> Campaign:
    """A shipped example's state, from its journal: a large ruleset makes its campaign.toml slow to parse."""
    return _as_shipped(folder) or peek(folder).state


def adopt_example(folder: Path) -> Path:
    """Copies it in with its history, under its own name or else "name 2", "name 3"..."""
    return _copy(folder, free_name(example_state(folder).name), shipped=True)


def _as_shipped(folder: Path) -> Campaign | None:
    """None for an example that has been opened where it lies, or whose journal won't do."""
    with suppress(OSError):
        journal = Journal(folder / files.JOURNAL)
        if journal.tip.n and not (journal.is_old or journal.torn or (folder / files.SNAPSHOT).exists()):
            return replay.rebuilt(journal, journal.tip.n)
    return None


def duplicate(folder: Path, name: str) -> Path:
    name = _unused(name)
    with files.reporting("The campaign wasn't copied", folder):
        require_campaign(folder)
        with lock.held(folder):
            return _copy(folder, name)


def rename(folder: Path, name: str) -> Path:
    name = _unused(name, but_for=folder)
    with files.reporting("The campaign wasn't renamed", folder):
        require_campaign(folder)
        with lock.held(folder):
            _set_name(folder, name)
    # A folder elsewhere is the player's own to name, and one that can't be moved serves as well under its old name.
    if folder.parent in (_home(), _home(archived=True)) and folder.name != slug(name, "campaign"):
        with suppress(OSError):
            return _move_into(folder.parent, folder, name)
    return folder


def archive(folder: Path) -> Path:
    with files.reporting("The campaign wasn't archived", folder):
        _require_closed(folder)
        return _move_into(_home(archived=True), folder, folder.name)


def unarchive(folder: Path) -> Path:
    """It comes back as "name 2" if its name has been taken since."""
    with files.reporting("The campaign wasn't brought back", folder):
        _require_closed(folder)
        summary = _summary(folder, archived=True)
        name = free_name(summary.name)
        if name != summary.name and not summary.problem:
            with lock.held(folder):
                _set_name(folder, name)
        return _move_into(_home(), folder, name)


def _home(archived: bool = False) -> Path:
    return paths.campaigns_folder() / _ARCHIVE if archived else paths.campaigns_folder()


def _summary(folder: Path, archived: bool) -> Summary:
    stamps = filter(None, (files.stamp(folder / name) for name in (files.JOURNAL, files.STATE)))
    modified = max((stamp[0] / 1e9 for stamp in stamps), default=0.0)
    try:
        state = peek(folder).state
    except StorageError as error:
        return Summary(folder, printable(folder.name), modified=modified, archived=archived, problem=str(error))
    game_name = state.rules.get("name")
    return Summary(
        folder,
        state.name,
        state.ruleset,
        game_name if isinstance(game_name, str) else "",
        len(state.fighters),
        len(state.battles),
        state.turn,
        modified,
        archived,
    )


def _folder_at(text: str) -> Path | None:
    with suppress(OSError, ValueError, RuntimeError):
        path = Path(text).expanduser().resolve()
        folder = path.parent if path.name in (files.STATE, files.JOURNAL) else path
        if files.holds_campaign(folder):
            return folder
    return None


def _names_in_use(but_for: Path | None = None) -> set[str]:
    own = but_for.resolve() if but_for else None
    return {fold(each.name) for each in campaigns() if not own or each.folder.resolve() != own}


def _unused(name: str, but_for: Path | None = None) -> str:
    name = clean_name(name, "A campaign's name")
    if fold(name) in _names_in_use(but_for):
        raise InputError(f'There is already a campaign named "{name}": open that one, or choose another name.')
    return name


def free_name(name: str) -> str:
    taken = _names_in_use()
    numbered = (f"{name[: limits.NAME_LENGTH - len(str(number)) - 1]} {number}" for number in count(2))
    return name if fold(name) not in taken else next(each for each in numbered if fold(each) not in taken)


def _move_into(home: Path, folder: Path, name: str) -> Path:
    stem = slug(name, "campaign")
    choices = (home / (stem if number == 1 else f"{stem}-{number}") for number in count(1))
    target = next(path for path in choices if not path.exists())
    home.mkdir(parents=True, exist_ok=True)
    disk.move(folder, target)
    return target


def _require_closed(folder: Path) -> None:
    """The lock can't be held through a move: Windows won't move a folder with a file open in it."""
    require_campaign(folder)
    with lock.held(folder):
        pass


def _copy(source: Path, name: str, shipped: bool = False) -> Path:
    home = _home()
    with files.reporting("The campaign wasn't copied", home):
        require_campaign(source)
        with files.staged_folder(home) as draft:
            files.copy_campaign(source, draft)
            if shipped and (state := _as_shipped(draft)):
                journal, seen = Journal(draft / files.JOURNAL), files.checksum(files.read(draft / files.STATE))
                Checkpoints(draft, seen, written=journal.tip.n).write(journal, state)
            _set_name(draft, name)
            return _move_into(home, draft, name)


def _set_name(folder: Path, name: str) -> None:
    """Not a step, so undo leaves it. Needs the lock, unless nobody else can see the folder."""
    loaded = load(folder, accept_any)
    if loaded.notices:
        # Only opening can check an edit or a recovery against the rules, and tell the player of it.
        raise StorageError(f'"{loaded.state.name}" was edited by hand or needs repair. Open it once, then try again.')
    loaded.settle(folder)
    journal, state = loaded.journal, structs.replace(loaded.state, name=name)
    if state != loaded.state:
        journal.append(state_line(journal.tip.n + 1, state, journal.tip))
    with suppress(OSError):
        loaded.checkpoints.write(journal, state)
