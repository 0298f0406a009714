"""The odds of one pool, as a chart and as figures."""

from typing import Any

import polars as pl
import traitlets

from mechatron import limits, odds
from workbook import charts
from workbook.parts.traits import CountTrait, PoolTrait
from workbook.widgets.chart import Chart


class OddsChart(Chart):
    """Draws the chance of each number of successes for a `pool`, which is pushed up to `pushes` times while it fails.

    `chance` is that of at least one success, and `frame` is what `odds.roll` returns.
    """

    first = ("pool", "pushes")
    pool = PoolTrait()
    pushes = CountTrait(limit=limits.PUSHES)
    chance = traitlets.Float(read_only=True)
    frame = traitlets.Instance(pl.DataFrame, args=(), read_only=True)

    def __init__(self, *values: Any, **traits: Any) -> None:
        super().__init__(*values, **traits)
        self.observe(self._work_out, ["pool", "pushes"])
        self._work_out()

    def _work_out(self, change: object = None) -> None:
        with self.hold_trait_notifications():  # so that an observer of one finds the others right too
            self.finding = charts.successes.finding(self.pool, self.pushes)
            self.set_trait("chance", odds.chance(self.pool, self.pushes))
            self.set_trait("frame", odds.roll(self.pool, self.pushes))
