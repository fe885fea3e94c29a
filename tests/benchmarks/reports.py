"""Whether one battle's report and history cost more in a long campaign than in a new one. Linux only.

python -m tests.benchmarks.reports [BATTLES]
"""

import os
import re
import subprocess
import sys
import tempfile
from itertools import cycle, islice
from statistics import median
from unittest import mock

from msgspec import structs

from companion.referee.referee import Referee
from companion.storage.store import Store
from tests.benchmarks.speed import PLAY, SKIRMISH
from tests.support.screen import campaign
from tests.support.terminal import Terminal

COMMANDS = 100_000
RUNS = 5
# The process reports its own peak, because a child's ru_maxrss starts from its parent's.
REPORT = """
import sys, time
from companion.cli import main
assert main(sys.argv[1:]) == 0
print(time.process_time(), open("/proc/self/status").read(), file=sys.stderr)
"""


def build(name, battles, commands_each):
    """A shot and its healing are resolved once, then committed again and again with no syncing and no backups."""
    folder = campaign("flesh-wound", SKIRMISH, name)
    with mock.patch("os.fsync"), mock.patch.object(Store, "backup"), Referee.open(folder) as referee:
        referee.run("shoot Red-1 Blue-1 5 dice=1,2,9")
        referee.run("heal Blue-1 9")
        pair = [event for _, event in islice(referee.store.steps(), 2)][::-1]
        for battle in range(1, battles + 1):
            referee.run("start first=red")
            for event in islice(cycle(pair), commands_each - 4):
                referee.store.commit(structs.replace(event, battle=battle))
            referee.run("finish winner=red")
            for event in pair:
                referee.store.commit(event)
    return folder


def report(folder, battle):
    """Milliseconds of processor time, and peak megabytes."""
    command = [sys.executable, "-c", REPORT, "report", str(folder), "--battle", str(battle)]
    figures = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return float(figures.split()[0]) * 1000, int(re.search(r"VmHWM:\s*(\d+)", figures)[1]) / 1024


def history(folder, battle, last):
    """Milliseconds from the key to the battle's page, and megabytes with it open."""
    with Terminal([*PLAY, str(folder)]) as terminal:
        terminal.until("Red-1", terminal.started)
        terminal.rest(0.5)
        elapsed = terminal.time("h", f"Battle {last} · ")
        if battle != last:
            elapsed = terminal.time("1", f"Battle {battle} · ")
        return elapsed, terminal.megabytes


def row(title, pairs):
    new, long = ([median(column) for column in zip(*runs, strict=True)] for runs in zip(*pairs, strict=True))
    cells = [f"{time:.0f} ms, {memory:.1f} MB" for time, memory in (new, long)]
    print(f"| {title} | {' | '.join(cells)} | {long[0] / new[0]:.2f}x | {long[1] / new[1]:.2f}x |", flush=True)


def main(battles):
    # Each in its own data folder, since finding a campaign looks at the others.
    with tempfile.TemporaryDirectory() as homes:
        folders = []
        for name, count in (("New", 1), ("Long", battles)):
            os.environ["COMPANION_HOME"] = f"{homes}/{name}"
            folders.append(build(name, count, COMMANDS // battles))
        os.environ["COMPANION_HOME"] = f"{homes}/empty"
        new, long = folders
        print(f"{battles} battles; the journal has {(long / 'journal.jsonl').stat().st_size / 1e6:.0f} MB")
        print("| Measure | New campaign | After 100,000 commands | Time | Memory |\n|---|---|---|---|---|")
        for which, battle in (("first", 1), ("last", battles)):
            row(f"Report, {which} battle", [(report(new, 1), report(long, battle)) for _ in range(RUNS)])
            row(f"History, {which} battle", [(history(new, 1, 1), history(long, battle, battles)) for _ in range(RUNS)])


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 250)
