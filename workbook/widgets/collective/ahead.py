"""What the two widgets that look ahead have in common."""

from typing import Literal

import traitlets

from mechatron import limits
from workbook.parts.panel import control
from workbook.parts.seated import Seated


class LookingAhead(Seated):
    """A widget of the GM's with a stepper for the number of game `sessions` to forecast."""

    for_players = False
    sessions = traitlets.Int(10, min=1, max=limits.SESSIONS)

    @control
    def look_ahead(self, by: Literal[-1, 1]) -> None:
        self.sessions = max(1, min(self.sessions + by, limits.SESSIONS))
