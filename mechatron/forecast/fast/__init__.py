"""The fast engine: many fights at once, as numpy arrays.

Its files are named after those of `mechatron.play` whose rules they repeat, and it rolls the same dice in the same
order. So the tests can feed both engines one run of dice, and demand the same fight.
"""

from mechatron.forecast.fast.dice import Dice
from mechatron.forecast.fast.gaps import gaps
from mechatron.forecast.fast.lineup import LineUp
from mechatron.forecast.fast.turns import play

__all__ = ["Dice", "LineUp", "gaps", "play"]
