"""Going straight to one battle's steps."""

import os
import random

import pytest

from companion.model.event import Event
from companion.storage import journal
from companion.storage.store import Store, peek
from tests.storage.support import as_format_1, check, event_for, spoil_line


@pytest.fixture(autouse=True)
def no_syncing(monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)


def fight(store, battles, steps):
    for battle in range(1, battles + 1):
        for step in range(steps):
            store.commit(Event(f"{battle}.{step}", battle=battle))
        store.commit(Event("free play"))


def log(store, battle):
    return [event.label for event in store.battle_log(battle).events]


@pytest.mark.parametrize("seed", range(3))
def test_each_battles_log_is_its_share_of_the_whole_in_either_format(folder, seed):
    rng, latest = random.Random(seed), 0
    with Store.open(folder, check) as store:
        for count in range(400):
            story = list(store.story())
            latest = max((event.battle for event in store.events()), default=0)
            action = rng.choice(["fight"] * 8 + ["free", "start", "undo", "undo", "amend"])
            if action == "undo" and story:
                store.undo()
            elif action == "amend" and story:
                store.commit(Event(str(count), battle=latest, replaces=rng.choice(story[:4])[0]))
            else:
                store.commit(Event(str(count), battle={"free": 0, "start": latest + 1}.get(action, latest)))
        events = list(store.events())[::-1]
    expected = [[event.label for event in events if event.battle == battle] for battle in range(1, latest + 1)]
    assert len(expected) > 16
    for change in (lambda: None, lambda: as_format_1(folder), lambda: Store.open(folder, check).close()):
        change()
        assert [log(peek(folder), battle) for battle in range(1, latest + 1)] == expected


@pytest.mark.parametrize("upgraded", [False, True])
@pytest.mark.parametrize("battle", [1, 16, 17, 80])
def test_it_reads_that_battle_and_a_few_lines_on_the_way(folder, monkeypatch, battle, upgraded):
    with Store.open(folder, check) as store:
        fight(store, 80, 5)
    if upgraded:
        as_format_1(folder)
    with Store.open(folder, check) as store:
        decoded, decode = [], journal.decode_row
        monkeypatch.setattr(journal, "decode_row", lambda *row: decoded.append(row) or decode(*row))
        assert len(log(store, battle)) == 5
        assert len(decoded) <= 5 + 24


def test_it_knows_who_was_who_in_either_format(folder):
    with Store.open(folder, check) as store:
        renaming = event_for(store.state, "rename", lambda draft: setattr(draft.fighters["f1"], "name", "Hex"))
        renaming.battle = 1
        store.commit(renaming)
        store.commit(event_for(store.state, "remove", lambda draft: draft.fighters.pop("f2")))
    for change in (lambda: None, lambda: as_format_1(folder), lambda: Store.open(folder, check).close()):
        change()
        assert peek(folder).battle_log(1).roster == {
            "f1": ("Hex", "Red"),
            "f2": ("Zoë [/]", "Red"),
            "f3": ("グリム", "Blue"),
        }


def test_a_damaged_line_on_the_way_is_gone_round(folder):
    with Store.open(folder, check) as store:
        fight(store, 3, 2)
    spoil_line(folder, 6)
    assert [log(peek(folder), battle) for battle in (1, 2)] == [["1.0", "1.1"], ["2.0"]]
