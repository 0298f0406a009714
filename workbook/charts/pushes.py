"""Charts of a roll that is on the table."""

import numpy as np

from mechatron import Roll
from mechatron.dice.notes import counted
from mechatron.odds.binomial import mean
from mechatron.odds.pushes import pushed
from workbook.charts.bars import BANES, PUSHING, at_least, bars
from workbook.charts.plot import Rows, plot
from workbook.charts.rolls import cost
from workbook.figures import percent


@plot(bars("successes", "Successes, at least", "choice", PUSHING))
def gain(roll: Roll, until: int = 1) -> tuple[str, Rows]:
    """The chance of at least each number of successes, if this roll is kept and if it is pushed."""
    scored = pushed(roll).sum(axis=(1, 2))
    kept = np.bincount([roll.successes]).astype(float)
    if roll.successes < until:
        title = f"A push saves this roll {percent(scored[until:].sum())} of the time"
    else:
        title = f"A push turns {counted(roll.successes, 'success')} into {mean(scored):.1f}, on average"
    return title, at_least("successes", "choice", {"Keep": kept, "Push": scored}, until)


@plot(bars("banes", "Banes after pushing", "dice", BANES))
def price(roll: Roll) -> tuple[str, Rows]:
    """The chance of each number of Base and Gear banes if this roll is pushed, with those that show already."""
    return cost(pushed(roll).sum(axis=0))
