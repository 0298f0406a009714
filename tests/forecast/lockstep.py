"""Feeding both engines one run of dice."""

import random
from dataclasses import replace

import numpy as np

from mechatron.dice import Dice, RandomDice, run
from mechatron.dice.procedure import at_random
from mechatron.forecast import Member, fast, reference


class Faces:
    """For the reference it is a driver. For the fast engine it stands in for the dice of fights that are all alike."""

    def __init__(self, seed):
        self._random, self._last, self.drawn = random.Random(seed), "", 0

    def draw(self, count):
        self.drawn += count
        return self._random.choices(range(1, 7), k=count)

    def __call__(self, request):
        if not isinstance(request, Dice):
            return None
        # The fast engine does not roll for what cannot bear on the fight.
        crossed_wires = request.why == "Which module" and self._last == "Overheating result"
        if crossed_wires or request.why == "Hours to recover":
            return [1] * len(request.kinds)
        self._last = request.why
        return self.draw(len(request.kinds))

    def roll(self, counts):
        rolls = [self.draw(_alike(handful)) for handful in np.atleast_2d(counts)]
        shown = (np.array([[roll.count(face)] for roll in rolls], np.int8) for face in (6, 1))
        return tuple((each * (counts > 0)).reshape(counts.shape) for each in shown)

    def face(self, allowed):
        bits, bit = _alike(allowed), 0
        while bits and not bits & (bit := 1 << self.draw(1)[0] - 1):
            pass
        return np.int8(bit) * (allowed > 0)

    def d6(self, rolling):
        return sum(self.draw(_alike(rolling))) * rolling

    def below(self, counts):
        picks = range(max(1, _alike(counts)))
        return run(at_random("", "", picks), lambda request: self.draw(len(request.kinds))) * (counts > 0)


def _alike(figures):
    """The one figure of the fights that roll. The others have 0."""
    (figure,) = set(figures.tolist()) - {0} or {0}
    return figure


def taken_up(encounter, fight):
    """The encounter as a fight that is under way, where this one has got to."""
    arena = fight.arena
    sides = (
        side.but(cover=None, members=tuple(Member.of(arena.sheet(id)) for id, at in arena.sides.items() if at == index))
        for index, side in enumerate(encounter.sides)
    )
    return replace(encounter, sides=tuple(sides), scene=replace(encounter.scene, conflict=arena.conflict))


def begun(encounter, seed):
    """With initiative rolled, which the engines do with different dice."""
    return encounter if encounter.scene.conflict else taken_up(encounter, reference.Fight(encounter, RandomDice(seed)))


def both_ways(encounter, seed, fights=1):
    """How one fight ends in each engine and how many dice it takes, and the reference's log.

    The fast engine plays it as the last of so many `fights`.
    """
    encounter, dice = begun(encounter, seed), (Faces(seed), Faces(seed))
    slow = reference.Fight(encounter, dice[0])
    lineup = fast.LineUp(slow)
    assert fast.gaps(lineup) == []
    ends = reference.outcomes([slow.play_out()]), fast.play(lineup, fights, dice[1])
    told = [
        {key: value[..., -1].tolist() for key, value in vars(end).items()} | {"dice": d.drawn}
        for end, d in zip(ends, dice, strict=True)
    ]
    return *told, [note for step in slow.log for note in step.notes]
