"""Two sides that each roll once and cannot push, as in a mass battle. They may have more dice than a pool holds."""

from dataclasses import dataclass

import numpy as np

from mechatron import limits
from mechatron.odds.binomial import SIXES, Chances, whole


@dataclass(frozen=True)
class Clash:
    """The odds of one combat roll, as the first side sees it."""

    win: float
    tie: float
    loss: float
    inflicted: float  # the mean of how far ahead it ends, counting 0 when it is not
    suffered: float


def clash(dice: int, against: int) -> Clash:
    """Return the odds of a combat roll between a side with so many `dice` and one with so many `against` it."""
    chances = np.convolve(_successes(dice), _successes(against)[::-1])
    lead = np.arange(-against, dice + 1)
    return Clash(
        win=float(chances[lead > 0].sum()),
        tie=float(chances[against]),
        loss=float(chances[lead < 0].sum()),
        inflicted=float(chances @ lead.clip(min=0)),
        suffered=float(chances @ (-lead).clip(min=0)),
    )


def _successes(dice: int) -> Chances:
    whole(dice, "The dice")
    limits.within(dice, limits.BATTLE_DICE, "dice on a side")
    pools, rest = divmod(dice, limits.DICE)
    chances: Chances = SIXES[rest, : rest + 1]
    for _ in range(pools):
        chances = np.convolve(chances, SIXES[limits.DICE])
    return chances
