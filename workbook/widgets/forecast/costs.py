"""What a fight costs each combatant, and what its forecast takes for granted."""

import traitlets

from mechatron.forecast import Forecast
from workbook.parts.panel import Panel
from workbook.widgets.forecast.wording import TACTICS


class FightCosts(Panel):
    """The details of a `forecast`, such as `mechatron.forecast.fight` returns, or nothing for None."""

    first = ("forecast",)
    forecast = traitlets.Instance(Forecast, allow_none=True)

    def draw(self) -> dict[str, object] | None:
        return {"forecast": self.forecast, "TACTICS": TACTICS} if self.forecast else None
