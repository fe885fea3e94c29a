"""Whether a long campaign or a large roster slows anything down.

python -m tests.benchmarks.scale
"""

import os
import tempfile
import time
from itertools import cycle
from statistics import median

from companion.referee.referee import Referee
from tests.benchmarks.speed import PLAY, SKIRMISH, first_frame, time_a_shot
from tests.support.screen import campaign
from tests.support.terminal import Terminal

COMMANDS = 10_000
DISTANCES = cycle(range(1, 12))
SHOT = "shoot Red-1 Blue-1 14 los=Red-2"


def resume(folder):
    return first_frame([*PLAY, str(folder)], "Red-1")


def shot(referee):
    started = time.perf_counter()
    referee.run(SHOT)
    elapsed = time.perf_counter() - started
    referee.run("undo")
    return elapsed * 1000


def shot_on_screen(folder):
    with Terminal([*PLAY, str(folder)]) as terminal:
        terminal.until("Red-1", terminal.started)
        terminal.rest(0.5)
        return [time_a_shot(terminal, next(DISTANCES)) for _ in range(5)]


def line_length(folder):
    with Referee.open(folder) as referee:
        referee.run("shoot Red-3 Blue-3 5 dice=1,2,3")
    return len((folder / "journal.jsonl").read_bytes().splitlines()[-1])


def row(title, pairs, unit, target):
    small, large = (median(column) for column in zip(*pairs, strict=True))
    print(f"| {title} | {small:.4g} {unit} | {large:.4g} {unit} | {large / small:.2f}x | {target} |")


def main():
    turn = f"{SHOT}\nheal Blue-1 9\nheal Red-2 9\nmove Red-1\n"
    new = campaign("flesh-wound", SKIRMISH + turn * 2, "New")
    long = campaign("flesh-wound", SKIRMISH + turn * (COMMANDS // 4), "Long")
    crowded = campaign("flesh-wound", SKIRMISH.replace("count=10", "count=100") + turn * 2, "Crowded")
    print("| Measure | New, 20 fighters | Compared | Ratio | Target |\n|---|---|---|---|---|")
    row("Resuming after 10,000 commands", [(resume(new), resume(long)) for _ in range(21)], "ms", "1.15x")
    for title, other, target in (("after 10,000 commands", long, "1x"), ("with 200 fighters", crowded, "2x")):
        with Referee.open(new, seed=1) as first, Referee.open(other, seed=1) as second:
            row(f"A shot {title}, resolved and saved", [(shot(first), shot(second)) for _ in range(500)], "ms", target)
        timings = [pair for _ in range(3) for pair in zip(shot_on_screen(new), shot_on_screen(other), strict=True)]
        row(f"A shot {title}, Enter to drawn", timings, "ms", target)
    row("A shot's journal line with 200 fighters", [(line_length(new), line_length(crowded))], "bytes", "1x")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["COMPANION_HOME"] = home
        main()
