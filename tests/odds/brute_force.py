"""The odds of small pools by trying every way that the dice can fall. It shares no code with `mechatron`.

Dice are a sorted tuple of (kind, face), with kinds b, p, n and g. A 3 stands for all of 2 to 5.
"""

from collections import Counter
from fractions import Fraction
from functools import cache

import pytest

FACES = {1: Fraction(1, 6), 3: Fraction(4, 6), 6: Fraction(1, 6)}


def exactly(expected):
    return pytest.approx(expected, rel=0, abs=1e-12)


def table(frame):
    """A frame of odds as {outcome: probability}."""
    found = {row[:-1]: row[-1] for row in frame.rows()}
    assert len(found) == len(frame), "an outcome has two rows"
    return found


@cache
def thrown(dice):
    """The chance of each result when the dice that are not locked are rolled."""
    results = {(): Fraction(1)}
    for kind, face in dice:
        faces = {face: 1} if face == 6 or (face == 1 and kind in "bg") else FACES
        so_far, results = results, Counter()
        for rolled, chance in so_far.items():
            for new, weight in faces.items():
                results[tuple(sorted([*rolled, (kind, new)]))] += chance * weight
    return results


def first_throw(base=0, program=0, gear=0):
    return thrown(tuple((kind, 3) for kind in "b" * base + "p" * program + "n" * -program + "g" * gear))


def successes(dice):
    return max(0, sum(-1 if kind == "n" else 1 for kind, face in dice if face == 6))


def pushed_outcome(dice):
    return successes(dice), dice.count(("b", 1)), dice.count(("g", 1))


def roll(pool, pushes=0, until=1):
    outcomes, live = Counter(), first_throw(pool.base, pool.program, pool.gear)
    for pushed in range(pushes + 1):
        on_table, live = live, Counter()
        for dice, chance in on_table.items():
            if pushed == pushes or successes(dice) >= until:
                outcomes[pushed_outcome(dice) if pushed else (successes(dice), 0, 0)] += chance
            else:
                live.update({after: chance * weight for after, weight in thrown(dice).items()})
    return dict(outcomes)


def chance(pool, pushes=0, until=1):
    return sum(p for (scored, _, _), p in roll(pool, pushes, until).items() if scored >= until)


def push(on_table):
    outcomes = Counter()
    for dice, chance in thrown(tuple((die.kind[0], die.face) for die in on_table.dice)).items():
        outcomes[pushed_outcome(dice)] += chance
    return dict(outcomes)


def opposed(pool, defender, pushes):
    margins = Counter()
    for (against, _, _), weight in roll(defender).items():
        for (scored, _, _), chance in roll(pool, pushes, until=against + 1).items():
            margins[(max(0, scored - against),)] += weight * chance
    return dict(margins)


def attack(pool, damage, cover, armor, pushes, stunt=1, block=1, wear=1):
    outcomes = Counter()
    for (scored, _, _), chance in roll(pool, pushes).items():
        dealt = damage + (scored - 1) * stunt if scored and damage else 0
        for wall, wall_chance in first_throw(gear=cover).items():
            for plates, plates_chance in first_throw(gear=armor).items():
                through = max(0, dealt - (successes(wall) + successes(plates)) * block)
                lost = min(armor, plates.count(("g", 1)) * wear) if through else 0
                outcomes[through, lost] += chance * wall_chance * plates_chance
    return dict(outcomes)
