"""Kills `companion run` in the middle of its work, and checks what is left."""

import json
import subprocess
import sys
import time

from companion.referee.referee import Referee

# Each shot does two things to two fighters, so half of one would show.
SETUP = """
weapon tally type=blast range=99 rof=1 damage=1 blast=3
add Gun side=a weapons=tally
add One side=b health=9999
add Two side=b health=9999
"""
SHOT = "shoot Gun One 1 caught=One,Two dice=1\n"


def kill_once(folder, random, longest_wait):
    """Returns how many results had been shown when it was killed."""
    with Referee.open(folder) as referee:
        referee.run("heal One 9999")
        referee.run("heal Two 9999")
    command = [sys.executable, "-m", "companion", "run", str(folder), "-", "--json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        # Some runs get to the end of their input, so that kills also land while the state file is written.
        process.stdin.write(SHOT * random.choice([5, 20, 60]))
        process.stdin.close()
        first = process.stdout.readline()
        time.sleep(random.uniform(0, longest_wait))
        process.kill()
        shown = [
            json.loads(line)
            for line in (first + process.stdout.read()).splitlines(keepends=True)
            if line.endswith("\n")
        ]
    assert shown
    assert all(reply["ok"] for reply in shown)
    with Referee.open(folder) as referee:
        one, two = (fighter.damage for fighter in referee.state.of_side("b"))
        assert not referee.store.read_only
        assert one == two
        assert len(shown) <= one <= len(shown) + 1
    return len(shown)
