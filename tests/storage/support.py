"""A small campaign, and the things that players and accidents do to one."""

import re
import shutil
from collections.abc import Callable
from pathlib import Path

from companion.errors import InputError
from companion.model.campaign import Campaign, Turn
from companion.model.change import copy_of, diff
from companion.model.event import Event
from companion.model.fighter import Fighter, WeaponState
from companion.storage.store import Store

STATE, JOURNAL, SNAPSHOT = "campaign.toml", "journal.jsonl", ".snapshot.json"


def sample(name: str = "Ashfall") -> Campaign:
    weapons = [WeaponState("carbine", "carbine"), WeaponState("pistol", "pistol")]
    fighters = [
        Fighter("f1", "Vex", "Red", weapons=weapons, stats={"bs": 6}),
        Fighter("f2", "Zoë [/]", "Red", ammo=7),
        Fighter("f3", "グリム", "Blue", shock=2),
    ]
    return Campaign(
        name,
        "demo",
        next_id=4,
        turn=Turn("acting", ["Red", "Blue"], "Red", active="f1"),
        fighters={fighter.id: fighter for fighter in fighters},
        rules={"name": "Demo Game", "weapons": {"carbine": {"range": 24}, "pistol": {"range": 12}}},
    )


def check(state: Campaign) -> None:
    for fighter in state.fighters.values():
        for weapon in fighter.weapons:
            if weapon.kind not in state.rules["weapons"]:
                raise InputError(f'There is no weapon "{weapon.kind}".')


def event_for(state: Campaign, label: str, change: Callable[[Campaign], object]) -> Event:
    draft = copy_of(state)
    change(draft)
    return Event(label, diff(state, draft))


def wound(state: Campaign, fighter: str = "f1") -> Event:
    damage = state.fighters[fighter].damage + 1
    return event_for(state, f"{fighter} {damage}", lambda draft: setattr(draft.fighters[fighter], "damage", damage))


def hit(store: Store, times: int = 1, fighter: str = "f1") -> None:
    for _ in range(times):
        store.commit(wound(store.state, fighter))


def play(folder: Path, hits: int) -> Campaign:
    with Store.open(folder, check) as store:
        hit(store, hits)
        return store.state


def damage(store: Store) -> int:
    return store.state.fighters["f1"].damage


def labels(store: Store) -> list[str]:
    return [event.label for _, event in store.story()]


def told(store: Store) -> str:
    return " ".join(store.take_notices())


def text_of(folder: Path) -> str:
    return (folder / STATE).read_text(encoding="utf-8")


def save(folder: Path, text: str) -> None:
    (folder / STATE).write_bytes(text.encode())


def edit(folder: Path, old: str, new: str) -> None:
    assert old in text_of(folder)
    save(folder, text_of(folder).replace(old, new, 1))


def spoil_line(folder: Path, number: int) -> None:
    """Keeps its length, as a bad sector would."""
    rows = (folder / JOURNAL).read_bytes().split(b"\n")
    rows[number - 1] = b"\0" * len(rows[number - 1])
    (folder / JOURNAL).write_bytes(b"\n".join(rows))


def keep_lines(folder: Path, count: int) -> None:
    (folder / JOURNAL).write_bytes(b"".join((folder / JOURNAL).read_bytes().splitlines(keepends=True)[:count]))


def as_format_1(folder: Path) -> None:
    """Takes out what format 2 added."""
    journal = (folder / JOURNAL).read_bytes().replace(b'"format":2', b'"format":1')
    added = rb',"(prev|sum)":"\w+"|,"(skip|leap)":\d+|,"roster":\{.*?\}(?=,"event")'
    (folder / JOURNAL).write_bytes(re.sub(added, b"", journal))
    save(folder, re.sub(r"journal_sum = .*\n", "", text_of(folder).replace("format = 2", "format = 1")))
    (folder / SNAPSHOT).unlink()


def as_if_killed(folder: Path) -> Path:
    """A copy of the folder as a kill at this moment would leave it."""
    copies = folder.parent.parent / "killed"
    copies.mkdir(exist_ok=True)
    return Path(shutil.copytree(folder, copies / str(len(list(copies.iterdir())))))


def contents(folder: Path) -> dict[str, bytes]:
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def kept(folder: Path) -> list[bytes]:
    return [path.read_bytes() for path in folder.glob("damaged/*")]


def assert_sound(folder: Path, state: Campaign) -> None:
    """It opens quietly as this state, and so does its journal alone."""
    with Store.open(folder, check) as store:
        assert (store.state, store.take_notices()) == (state, [])
    alone = as_if_killed(folder)
    shutil.rmtree(alone / "backups", ignore_errors=True)
    for name in (STATE, SNAPSHOT):
        (alone / name).unlink()
    with Store.open(alone, check) as store:
        assert store.state == state
