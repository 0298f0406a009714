"""What a campaign costs once 30,000 entries have really been played in it.

Run it with `python -m tests.benchmarks.long_campaign`. Playing them takes most of its time.
"""

import random
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter, sleep
from timeit import timeit

import psutil

from mechatron import Refusal
from mechatron.campaign import Campaign, actions
from mechatron.campaign.demo import DEMO_ENEMIES, demo_robots
from mechatron.dice import RandomDice
from tests.benchmarks.campaign_limits import draw_every_page
from tests.collective.playing import settled
from tests.server import COMMAND
from tests.table import written_by_a_round

SESSIONS, ENTRIES = 100, 300  # the entries are those of each game session
MOST_GROWTH, MOST_WRITTEN, MOST_MB, MOST_DELAY = 1.25, 15, 300, 0.2
ROUNDS = 200


def last_number(campaign):
    return campaign.view(entries=1).log[0].number


def fight(campaign, chance):
    """The demo's robots, as good as new, against its enemies. Each closes in, attacks and ends its go."""
    campaign.act(actions.ClearNpcs())
    for id, robot in demo_robots().items():
        campaign.act(actions.SaveRobot(id=id, robot=robot))
    for name, number in DEMO_ENEMIES.items():
        campaign.act(actions.AddNpcs(stat_block=name, number=number))
    scene = settled(campaign, actions.StartConflict(ids=[sheet.id for sheet in campaign.view(0).scene.cast]), chance)
    while scene.conflict and scene.conflict.turn <= 4:
        up = scene.sheet(scene.conflict.current)
        enemies = [sheet.id for sheet in scene.cast if sheet.who.enemy != up.who.enemy and not sheet.out]
        for deed in ("advance", "attack") * bool(enemies):
            with suppress(Refusal):
                settled(campaign, actions.Do(id=up.id, deed=deed, target=chance.choice(enemies)), chance)
        scene = campaign.view(0).scene
        scene = settled(campaign, actions.NextTurn(), chance) if scene.conflict else scene
    if scene.conflict:
        settled(campaign, actions.EndConflict(), chance)


def play(path, sessions, entries=ENTRIES):
    chance = random.Random(1)
    with Campaign(path, RandomDice(1)) as campaign:
        campaign._store._db.execute("PRAGMA synchronous = off")  # only while it is being filled
        campaign.act(actions.LoadDemo())
        campaign.act(actions.EndConflict())
        for session in range(1, sessions + 1):
            while last_number(campaign) < session * entries:
                fight(campaign, chance)
            settled(campaign, actions.EndSession(), chance)
        print(f"{last_number(campaign):,} entries take {path.stat().st_size / 1e6:.0f} MB.", flush=True)


def round_is_small(folder):
    ratio = (large := written_by_a_round(folder, 60)) / (small := written_by_a_round(folder, 6))
    print(f"A round of passed turns: {small:,} bytes for 6 and {large:,} for 60, {ratio:.1f}× (target {MOST_WRITTEN}).")
    return ratio <= MOST_WRITTEN


def press(campaign):
    campaign.act(actions.SetPool(energy=campaign.view(entries=0).scene.pool ^ 1))
    campaign.view()
    campaign.seat("rani").view()


def press_is_steady(new, short, long):
    """The short journal has as many game sessions as the long one, and so as long a history of the DEVs."""
    times = {new: [], short: [], long: []}
    for _ in range(ROUNDS):  # in turns, so that whatever else the machine does falls on all
        for campaign, seconds in times.items():
            seconds.append(timeit(partial(press, campaign), number=1))
    first, few, many = (median(seconds) * 1e3 for seconds in times.values())
    print(f"A press: {first:.1f} ms after one game session, and {few:.1f} ms after {SESSIONS} short ones.")
    print(f"After {SESSIONS} long ones it takes {many:.1f} ms, {many / few:.2f}× (target {MOST_GROWTH}).")
    return many / few <= MOST_GROWTH


def command_is_light(campaign, *arguments):
    """Run a command in its own process, and press twenty times a second until it ends."""
    usual = median(timeit(partial(press, campaign), number=1) for _ in range(20))
    process = psutil.Popen([COMMAND, "campaign", *map(str, arguments)], stdout=subprocess.DEVNULL)
    start, peak, slowest = perf_counter(), 0, usual
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, process.memory_info().rss / 1e6)
        slowest = max(slowest, timeit(partial(press, campaign), number=1))
        sleep(0.05)
    name = " ".join(word for word in arguments if isinstance(word, str) and not word.startswith("--"))
    print(f"{name:<12}{perf_counter() - start:>6.1f} s{peak:>6.0f} MB, longest delay {slowest - usual:.3f} s")
    return not process.returncode and peak <= MOST_MB and slowest - usual <= MOST_DELAY


def measure(folder):
    export, own = folder / "export.json", ("--campaign", folder / "long")
    with Campaign(folder / "new") as new, Campaign(folder / "short") as short, Campaign(folder / "long") as long:
        draw_every_page(long)
        passed = [round_is_small(folder), press_is_steady(new, short, long)]
        print(f"The targets are {MOST_MB} MB and a delay of {MOST_DELAY} s.")
        commands = (
            ("export", export, *own),
            ("import", export, "--campaign", folder / "imported"),
            ("recap", "1", *own),
            ("csv", "tests", *own),
            ("copy", folder / "copy", *own),
        )
        passed += [command_is_light(long, *command) for command in commands]
    print(f"The export is {export.stat().st_size / 1e6:.0f} MB.")
    return all(passed)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        play(Path(scratch, "new"), 1)
        play(Path(scratch, "short"), SESSIONS, 5)
        play(Path(scratch, "long"), SESSIONS)
        sys.exit(not measure(Path(scratch)))
