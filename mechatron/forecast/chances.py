"""The party's chance of winning, for a screen that shows it while the game goes on."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from mechatron.forecast.encounter import Encounter
from mechatron.forecast.estimates import Estimate
from mechatron.forecast.results import Forecast
from mechatron.forecast.runs import USUAL, Run
from mechatron.rulebook.values import Value

_FIGHTS = USUAL | {"fast": 5_000}
_SEED = 1  # so that one state of the game always gets the same figure
_GROWTH = 2.5  # by which the fights multiply from one piece of news to the next


@dataclass(frozen=True)
class Sharpening:
    """A forecast that is played until it is within 3 points. It is data, so another process can iterate over it.

    It yields after every batch of fights, but a new forecast only a few times, and always after the same fights.
    """

    encounter: Encounter

    def __iter__(self) -> Iterator[Forecast]:
        told = None
        for found in Run(self.encounter, _FIGHTS, _SEED):
            news = found.engine == "reference" and (not told or found.fights >= told.fights * _GROWTH)
            if news or found.fights == found.planned:
                told = found
            if told:
                yield told


class Chance(Value):
    """How likely the first side is to win. It has nothing else of the forecast, and so can be shown to the players."""

    wins: Estimate
    draws: float = 0
    sharp: bool = True  # within 3 points
    over: bool = False  # a side has nobody left to fight

    @classmethod
    def of(cls, found: Forecast) -> Self:
        if found.is_foregone:
            won = found.wins[0].value
            return cls(wins=Estimate(won, won, won), draws=found.draws.value, over=not found.hopeless)
        return cls(wins=found.wins[0], draws=found.draws.value, sharp=found.is_sharp)
