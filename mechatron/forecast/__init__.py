"""Where the DEVs and a fight are heading."""

from mechatron.forecast.devs import dev
from mechatron.forecast.encounter import Encounter, Terms
from mechatron.forecast.estimates import Estimate
from mechatron.forecast.results import Forecast
from mechatron.forecast.runs import Run, fight, replay
from mechatron.forecast.sides import Member, Side
from mechatron.forecast.trials import Balance, Comparison, balance, balancing, compare
from mechatron.play.conflict.tactics import Tactics

__all__ = [
    "Balance",
    "Comparison",
    "Encounter",
    "Estimate",
    "Forecast",
    "Member",
    "Run",
    "Side",
    "Tactics",
    "Terms",
    "balance",
    "balancing",
    "compare",
    "dev",
    "fight",
    "replay",
]
