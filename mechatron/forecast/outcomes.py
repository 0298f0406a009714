"""How some fights ended. Both engines report in this form."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Counts: TypeAlias = NDArray[np.signedinteger[Any]]
Flags: TypeAlias = NDArray[np.bool_]
DRAW = 2  # in place of the side that wins


class Cost(IntEnum):
    """What a fight can cost a combatant."""

    OUT = 0  # 1 if it is out at the end
    DEACTIVATED = 1  # 1 if that is for good
    ENERGY = 2  # its own EP, which an NPC has none of
    DAMAGE = 3  # points of attributes
    WEAR = 4  # points of armor and Gear Bonus
    REPAIRS = 5  # the EP that it takes to mend the damage and the broken modules


@dataclass(frozen=True)
class Outcomes:
    """How each of a batch of fights ended, as arrays whose last axis is the fight."""

    winner: Counts
    turns: Counts
    costs: Counts  # by cost, then by combatant
    pools: Counts  # the EP that each side's NPCs have spent
