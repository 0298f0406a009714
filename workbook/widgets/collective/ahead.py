"""What the two widgets that look ahead have in common."""

from typing import Literal

from mechatron import limits
from workbook.parts.panel import control
from workbook.parts.seated import Seated
from workbook.parts.traits import CountTrait


class LookingAhead(Seated):
    """A widget of the GM's with a stepper for the number of game `sessions` to forecast."""

    for_players = False
    sessions = CountTrait(10, least=1, limit=limits.SESSIONS)

    @control
    def look_ahead(self, by: Literal[-1, 1]) -> None:
        self.sessions = max(1, min(self.sessions + by, limits.SESSIONS))
