"""Times the app and the baseline in turn, in a real pty, and exact odds against icepool.

python -m tests.benchmarks.speed [RUNS]
"""

import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from fractions import Fraction
from pathlib import Path
from statistics import median

import icepool

from companion.commands.attacks import forecast, read_order
from companion.dice.distribution import Distribution
from companion.engine.sequence_odds import Volley, damage_dealt
from companion.referee import campaigns
from companion.referee.referee import Referee
from companion.storage import library
from tests.support.screen import GAMES, campaign
from tests.support.terminal import Terminal

BASELINE = [sys.executable, str(Path(__file__).with_name("baseline_app.py"))]
PLAY = [sys.executable, "-m", "companion", "play"]
SETTLE, GAP, REPEATS = 0.5, 0.12, 6
SKIRMISH = """
weapon steady type=firearm range=12 rof=3 damage=1
add Red side=red profile=trooper weapons=steady count=10
add Blue side=blue profile=trooper health=999 count=10
"""
VOLLEY = """
weapon storm range=24 strength=4 pen=- modes="burst 2" traits=twin-linked,rending
add Guns side=red models=30 bs=4 weapons=storm
add Foe side=blue models=10 t=4 armour=4 traits=feel-no-pain
"""
FORTY_DICE = """
weapon hail range=24 attacks=4 skill=3 strength=5 ap=-1 damage=D3 traits=sustained-hits-1,lethal-hits
add Gun side=red models=10 weapons=hail count=10
""" + "\n".join(
    # No two in a row are alike, so that each key has new odds to work out.
    f"add Foe-{n} side=blue models=10 health=2 t={3 + n % 3} save={3 + n % 4} feel_no_pain=5"
    for n in range(1, 11)
)


def first_frame(command, text):
    with Terminal(command) as terminal:
        return terminal.until(text, terminal.started)


def baseline(samples):
    with Terminal(BASELINE) as terminal:
        terminal.until("Fighter", terminal.started)
        terminal.rest(SETTLE)
        for number in range(REPEATS):
            word = f"Q{number}Z"
            for length in range(1, len(word) + 1):
                elapsed = terminal.until(f"{word[:length]} ", terminal.type(word[length - 1]))
                samples["key"] += [elapsed] * (length > 1)
                terminal.rest(GAP)
            samples["enter"].append(terminal.time("\r", f"ran {word}"))
            terminal.rest(GAP)
        samples["memory"].append(terminal.megabytes)


def time_a_shot(terminal, distance):
    terminal.type(f":shoot Red-1 Blue-1 {distance} los=-")
    terminal.rest(3 * GAP)
    return terminal.time("\r", f"\n│Red-1 shoots Blue-1 · Steady ×3 · {distance} yd")


def shots(samples, folder):
    with Terminal([*PLAY, str(library.duplicate(folder, library.free_name("Run")))]) as terminal:
        terminal.until("Red-1", terminal.started)
        terminal.rest(SETTLE)
        samples["enter"] += [time_a_shot(terminal, distance) for distance in range(1, 1 + REPEATS)]
        samples["memory"].append(terminal.megabytes)


def largest_pool(game):
    """20 of the largest starter unit, with the weapon whose exact odds have the most digits: the most dice."""
    folder = campaign(game, name=f"Search {game}")
    with Referee.open(folder) as referee:
        rules, hardest = referee.view().rules, (0, "")
        largest = max(rules.profiles, key=lambda key: [rules.profiles[key].get(stat, 0) for stat in ("models", "bs")])
        referee.run(f"add Foe side=blue profile={largest} count=10")
        for key, weapon in rules.weapons.items():
            if weapon.ranged:
                referee.run(f"add {key} side=red profile={largest} weapons={key}")
                odds = referee.run(f'odds "{key}" Foe-1 3').result
                hardest = max(hardest, (len(odds["hit"] + odds["mean"] + odds["out"]), key))
    script = [f"add Gun side=red weapons={hardest[1]}", "add Foe side=blue"]
    script = "\n".join(f"{line} profile={largest} count=10" for line in script)
    return campaign(game, script, name=f"Pool {game}"), f"{largest} with {hardest[1]}"


def panel_keys(samples, name, folder):
    """Each key changes the target, so the plan and every mode's odds are worked out and drawn again."""
    with Terminal([*PLAY, str(folder)]) as terminal:
        terminal.until("Gun-1", terminal.started)
        terminal.rest(SETTLE)
        terminal.time("s", "↕ Foe-1")
        for number in range(2, 2 + REPEATS):
            terminal.rest(GAP)
            samples[name].append(terminal.time("\x1b[B", f"↕ Foe-{number}"))


def clear_caches():
    for name, module in sys.modules.items():
        if name.startswith(("companion.dice", "companion.engine.sequence")):
            for value in vars(module).values():
                if hasattr(value, "cache_clear"):
                    value.cache_clear()


def planned(folder, line):
    with Referee.open(folder) as referee:
        table, attack = referee.view(), referee.game.shooting
        return forecast(attack, table, read_order(attack, table, referee.commands["shoot"], referee.read(line).words))


def forty_dice(folder):
    """The damage of 40 dice with Sustained Hits, Lethal Hits, D3 damage and Feel No Pain: ours, then icepool's."""
    shot = planned(folder, "shoot Gun-1 Foe-1 9")
    assert shot.quick_odds, "the panel would show no odds"
    strike = shot.plan.dice_plan

    def theirs():
        d6 = icepool.Die(range(1, 7))
        unsaved = (d6 < 5).if_else(icepool.Die([1, 2, 3]) @ (d6 < 5).if_else(1, 0), 0)
        hit = (d6 >= 3).if_else(unsaved, 0)
        return 40 @ d6.map({1: 0, 2: 0, 3: hit, 4: hit, 5: hit, 6: unsaved + hit}).simplify()

    return lambda: damage_dealt([Volley(strike.dice.distribution(), strike.first)]), theirs


def volley_with_effects():
    """The unsaved wounds of 60 twin-linked, rending shots on a unit with Feel No Pain: ours, then icepool's."""
    shot = planned(campaign("fluffhammer", VOLLEY, name="Volley"), "shoot Guns Foe 9")
    volleys = [Volley.of(shot.plan.shots, shot.plan.strike.first)]

    def theirs():
        d6 = icepool.Die(range(1, 7))
        hit = d6.reroll([1, 2], depth=1) >= 3
        felt = (d6 < 5).if_else(1, 0)
        wound = d6.map({6: felt, 5: (d6 < 3).if_else(felt, 0), 4: (d6 < 3).if_else(felt, 0), 3: 0, 2: 0, 1: 0})
        return 60 @ hit.if_else(wound, 0).simplify()

    return lambda: damage_dealt(volleys), theirs


def against_icepool(runs, forty):
    def timed(work):
        clear_caches()
        started = time.perf_counter()
        return work(), time.perf_counter() - started

    unsaved = Fraction(2, 3) * Fraction(1, 2) * Fraction(1, 3)
    cases = {
        "30d6": (lambda: Distribution.die(6).times(30), lambda: 30 @ icepool.Die(range(1, 7))),
        "a 60-shot volley": (
            lambda: Distribution.chance_of(unsaved).times(60),
            lambda: 60 @ icepool.Die({1: unsaved.numerator, 0: unsaved.denominator - unsaved.numerator}),
        ),
        "a 60-shot volley with three effects": volley_with_effects(),
        "40 forty-k dice with four effects": forty_dice(forty),
    }
    for name, (ours, theirs) in cases.items():
        pairs = [(timed(ours), timed(theirs)) for _ in range(runs)]
        (mine, _), (other, _) = pairs[0]
        assert dict(mine.weights) == dict(other.simplify().items())
        own, icy = (median(pair[side][1] for pair in pairs) * 1000 for side in (0, 1))
        print(
            f"| Exact odds for {name} | {own:.2f} ms | {icy:.2f} ms (icepool) | {icy / own:.0f}x faster | 10x faster |"
        )


def main(runs):
    subprocess.run([sys.executable, "-m", "compileall", "-q", str(Path(campaigns.__file__).parents[1])], check=True)
    ours, theirs = defaultdict(list), defaultdict(list)
    skirmish = campaign("flesh-wound", SKIRMISH)
    pools = {game: largest_pool(game) for game in GAMES}
    forty = campaign("forty-k", FORTY_DICE, name="Forty dice")
    for _ in range(runs):
        baseline(theirs)
        panel_keys(ours, "forty", forty)
        shots(ours, skirmish)
        for game, (folder, _) in pools.items():
            panel_keys(ours, game, folder)
            for _ in range(REPEATS):
                theirs[f"start {game}"].append(first_frame(BASELINE, "Fighter"))
                ours[f"start {game}"].append(first_frame([*PLAY, str(folder)], "Gun-1"))
    rows = [(f"First frame, {game}", f"start {game}", f"start {game}", 1.2) for game in GAMES]
    rows += [("Enter to a shot saved and drawn", "enter", "enter", 1.5)]
    rows += [(f"A key in the shot panel, {game} ({pools[game][1]})", game, "key", 1.5) for game in GAMES]
    rows += [("A key in the shot panel, forty-k (40 dice with four effects)", "forty", "key", 2)]
    print("| Measure | Ours | Baseline | Ratio | Target |\n|---|---|---|---|---|")
    for title, own, base, target in [*rows, ("Memory", "memory", "memory", 1.2)]:
        mine, other, unit = median(ours[own]), median(theirs[base]), "MB" if own == "memory" else "ms"
        print(f"| {title} | {mine:.1f} {unit} | {other:.1f} {unit} | {mine / other:.2f}x | {target}x |")
    against_icepool(31, forty)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["COMPANION_HOME"] = home
        main(int(sys.argv[1]) if len(sys.argv) > 1 else 11)
