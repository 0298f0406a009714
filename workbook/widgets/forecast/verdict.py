"""Who wins an encounter, in a forecast that sharpens as its fights are played."""

import re
from typing import Annotated

import traitlets
from pydantic import PlainSerializer

from mechatron import Refusal, limits
from mechatron.forecast import Forecast, Run
from mechatron.forecast.estimates import CONFIDENCE
from mechatron.forecast.runs import new_seed
from workbook.charts import fights as charts
from workbook.charts.plot import Finding
from workbook.parts.panel import control
from workbook.widgets.forecast.playing import Playing, fights_in_a_run


class FightForecast(Playing):
    """The verdict on any `Encounter`. It plays on while out of sight, since other widgets show its results.

    `forecast` is the latest result, which stays until the next run has one. `findings` are for `Charts`.
    """

    kept = {"fights": int | None, "seed": Annotated[int, PlainSerializer(str)]}  # a browser would round a long seed
    fights = fights_in_a_run()
    forecast = traitlets.Instance(Forecast, allow_none=True, read_only=True)
    findings = traitlets.List(traitlets.Instance(Finding), read_only=True)

    def start(self) -> None:
        self.work = self.background(Forecast)

    def update(self) -> None:
        encounter, fights, seed = self.encounter, self.fights, self.seed
        if encounter:
            self.work.want((encounter, fights, seed), lambda: iter(Run(encounter, fights, seed)))
        else:
            self.work.forget()
        if (found := self.work.latest if encounter else None) is not self.forecast:
            self.set_trait("forecast", found)
            plots = (charts.endings, charts.losses) if found and not found.is_foregone else ()
            self.set_trait("findings", [plot.finding(found) for plot in plots if found])

    def draw(self) -> dict[str, object]:
        return {"forecast": self.forecast, "work": self.work, "CONFIDENCE": CONFIDENCE}

    @control
    def run(self, fields: dict[str, str]) -> None:
        """Start again with the typed number of fights and seed. With no seed, it takes new dice."""
        fights, seed = _whole(fields.get("fights", ""), "Fights"), _whole(fields.get("seed", ""), "The seed")
        if fights == 0:
            raise Refusal("A run takes at least one fight.")
        limits.within(fights or 0, limits.FIGHTS, "fights in a run")
        self.resume()
        with self.hold_trait_notifications():
            self.fights, self.seed = fights, new_seed() if seed is None else seed


def _whole(typed: str, what: str) -> int | None:
    """Read a number such as `100000`, `100,000` or `100 000`. A blank is None."""
    if not re.fullmatch(r"\d{0,30}|\d{1,3}([,.\s_]\d{3}){1,9}", typed := typed.strip()):
        raise Refusal(f"{what} should be a whole number, such as 1000.")
    return int(re.sub(r"\D", "", typed)) if typed else None
