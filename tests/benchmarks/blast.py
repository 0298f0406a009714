"""The time that an answer takes in a blast with real dice, at 60 combatants against 6."""

import statistics
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from mechatron.campaign import Campaign, actions
from mechatron.dice import Choice, RandomDice
from tests.table import campaign_of, rani

TARGET = 2
SIZES = 6, 60


def answers(path, combatants):
    """Yield the seconds of each answer, for ever: the GM's press and view, and a player's view from another opening."""
    dice = RandomDice(1)
    with campaign_of(path, rani(), dice=RandomDice(1)) as gm, Campaign(path) as other:
        phone = other.seat("rani")
        gm.act(actions.AddNpcs(stat_block="Guard Robot", number=combatants - 1))
        gm.act(actions.StartConflict(ids=["rani", *gm.view().scene.npcs]))
        gm.use_real_dice(True)
        while True:
            gm.act(actions.Do(id="npc-1", deed="explosion", amount=9, switches=["All around it"]))
            waiting, blast = gm.view().waiting, []
            while waiting:
                request = waiting.request
                answer = request.options[0].key if isinstance(request, Choice) else dice(request)
                start = time.perf_counter()
                gm.answer(answer)
                waiting = gm.view().waiting
                phone.view()
                blast.append(time.perf_counter() - start)
            gm.undo()
            yield blast


def main():
    with TemporaryDirectory() as folder:
        blasts = {size: answers(Path(folder, f"{size}.mechatron"), size) for size in SIZES}
        times = {size: [] for size in SIZES}
        for _ in range(3):
            for size, blast in blasts.items():
                for _ in range(max(SIZES) // size):
                    times[size] += next(blast)
        for blast in blasts.values():
            blast.close()
    few, many = (statistics.mean(times[size]) for size in SIZES)
    for size, mean in zip(SIZES, (few, many), strict=True):
        print(f"{size} combatants: {mean * 1000:.1f} ms an answer, the mean of {len(times[size])}")
    print(f"ratio {many / few:.2f}, target {TARGET} at most")
    return many / few > TARGET


if __name__ == "__main__":
    sys.exit(main())
