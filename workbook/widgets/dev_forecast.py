"""The fan of where a Development Level is heading."""

from typing import Any

import traitlets

from mechatron import limits
from mechatron.collective import Collective
from mechatron.rulebook import Rulebook, book
from workbook.charts.collective import fan
from workbook.parts.traits import CountTrait, DevTrait
from workbook.widgets.chart import Chart


class DevForecast(Chart):
    """The exact chances for a DEV at this `level`, over so many game `sessions` with no work order done.

    `dev` says which DEV it is, and `decay_dice` how many D6 it loses a game session, if not as many as the `rules` say.
    With a `collective`, the DEV's history comes before the fan. A `level` of None draws nothing.
    """

    first = ("level", "sessions")
    level = CountTrait(limit=limits.FIGURE, allow_none=True)
    sessions = CountTrait(10, limit=limits.SESSIONS)
    dev = DevTrait()
    decay_dice = CountTrait(None, limit=limits.DICE, allow_none=True)
    rules = traitlets.Instance(Rulebook, allow_none=True)
    collective = traitlets.Instance(Collective, allow_none=True)

    def __init__(self, *values: Any, **traits: Any) -> None:
        super().__init__(*values, **traits)
        self.observe(self._find, ["level", "sessions", "dev", "decay_dice", "rules", "collective"])
        self._find()

    @traitlets.default("level")
    def _usual_level(self) -> int:
        return (self.collective or Collective.new(self.rules)).levels[self.dev]

    def _find(self, change: object = None) -> None:
        if self.level is None:
            self.finding = None
            return
        dev, rules = self.dev, self.rules or book()
        collective = self.collective or Collective.new(rules)
        now = collective.but(levels=collective.levels | {dev: self.level})
        self.finding = fan.finding(now, dev, self.sessions, self.decay_dice, rules)
