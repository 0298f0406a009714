"""The fight forecast against a plain Python loop. Run it with `python -m tests.benchmarks.fights`."""

import subprocess
import sys
from contextlib import suppress
from statistics import median
from time import perf_counter, process_time, sleep

import psutil

from mechatron import forecast, limits
from tests.benchmarks import plain_fight
from tests.server import COMMAND

FIGHTS, ROUNDS, REPLAYS = 400_000, 3, 50
FASTER, SLOWER, MEGABYTES = 35, 150, 500  # the targets: of the fast engine on one core, and of the reference


def guards(size, fights, cores=1):
    found = forecast.fight(f"{size} Guard Robot", f"{size} Guard Robot", fights=fights, seed=1, cores=cores)
    assert (found.fights, found.engine) == (fights, "fast")
    return found


def timed(clock, *arguments):
    start = clock()
    found = guards(*arguments)
    return clock() - start, found


def replays_per_second(encounter):
    start = process_time()
    for seed in range(REPLAYS):
        forecast.replay(encounter, seed)
    return REPLAYS / (process_time() - start)


def speed(encounter):
    """They all take turns, so that a busy spell falls on all of them."""
    rounds = [
        (
            plain_fight.fights_per_second(10_000),
            FIGHTS / timed(process_time, 4, FIGHTS)[0],
            FIGHTS / timed(perf_counter, 4, FIGHTS, 2)[0],
            replays_per_second(encounter),
        )
        for _ in range(ROUNDS)
    ]
    plain, one, two, reference = map(median, zip(*rounds, strict=True))
    print(f"{'4 against 4':<32}{'fights a second':>16}{'times as fast':>15}")
    for about, rate in ("the plain loop, CPU time", plain), ("one core, CPU time", one), ("two cores, wall time", two):
        print(f"{about:<32}{rate:>16,.0f}{rate / plain:>15.1f}")
    print(f"{'the reference, CPU time':<32}{reference:>16,.0f}{f'1/{plain / reference:.0f}':>15}")
    print(f"The targets are {FASTER} times on one core, and 1/{SLOWER} for the reference.\n")
    return one >= FASTER * plain and reference * SLOWER >= plain


def first_answer():
    seconds, found = timed(process_time, 4, 1000)
    print(f"A first answer, of {found.fights:,} fights, takes {seconds:.2f} s.\n")


def growth():
    print(f"{'A side':>6}{'turns':>8}{'µs a fight':>12}{'ns a combatant and turn':>25}")
    for size in 4, 10, 20, 40:
        seconds, found = timed(process_time, size, FIGHTS // size)
        each = seconds / found.fights
        print(
            f"{size:>6}{found.turns.value:>8.1f}{each * 1e6:>12.1f}{each * 1e9 / (2 * size * found.turns.value):>25.0f}"
        )
    print()


def peak_megabytes(size, fights):
    """Of the command and its workers together. Pages that they share are counted for each."""
    sides = ["--side", f"{size} Guard Robot"] * 2
    command, peak = psutil.Popen([COMMAND, "fight", *sides, "--fights", str(fights)], stdout=subprocess.DEVNULL), 0
    while command.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(process.memory_info().rss for process in [command, *command.children()]))
        sleep(0.05)
    assert command.returncode == 0
    print(f"{fights:,} fights of {size} a side peak at {peak / 1e6:.0f} MB (target {MEGABYTES}).")
    return peak / 1e6


def main():
    fast_enough = speed(guards(4, 1000).encounter)  # which also shuffles the decks of dice
    first_answer()
    growth()
    peaks = peak_megabytes(4, limits.FIGHTS), peak_megabytes(limits.COMBATANTS // 2, 30_000)
    return fast_enough and max(peaks) < MEGABYTES


if __name__ == "__main__":
    sys.exit(not main())
