"""What one weapon, module or tactic changes in a fight."""

import traitlets

from mechatron import Refusal
from mechatron.forecast import Comparison, Encounter, Forecast, Run
from workbook.charts import fights as charts
from workbook.charts.plot import Finding
from workbook.parts.background import Background
from workbook.parts.panel import control
from workbook.widgets.forecast.changes import Change, changes
from workbook.widgets.forecast.playing import Place, Playing, fights_in_a_run, read_place, within


class FightComparison(Playing):
    """Plays its `encounter` without a change and with it. Keeping the change puts it into the encounter."""

    kept = {"compared": Place, "change": str}
    fights = fights_in_a_run()
    comparison = traitlets.Instance(Comparison, allow_none=True, read_only=True)
    findings = traitlets.List(traitlets.Instance(Finding), read_only=True)
    compared: Place = (0, 0)
    change = ""  # the key of one of those that are offered

    def start(self) -> None:
        self.before, self.after = self.background(Forecast), self.background(Forecast)
        self.offered: dict[str, Change] = {}

    def update(self) -> None:
        found, self.offered = None, {}
        if self.encounter and self.in_sight:
            self.compared = within(self.encounter, self.compared)
            self.offered = changes(self.encounter, *self.compared)
        if self.encounter and (changed := self._changed()):
            before, after = self._play(self.before, self.encounter), self._play(self.after, changed)
            found = Comparison(before, after) if before and after else None
        else:
            self.suspend()
        self.set_trait("comparison", found)
        self.set_trait("findings", [charts.change.finding(found, self.compared[0])] if found else [])

    def _changed(self) -> Encounter | None:
        change = self.offered.get(self.change)
        return self.encounter.with_side(self.compared[0], change.side) if self.encounter and change else None

    def _play(self, work: Background[Forecast], encounter: Encounter) -> Forecast | None:
        fights, seed = self.fights, self.seed
        work.want((encounter, fights, seed), lambda: iter(Run(encounter, fights, seed)))
        return None if work.stale else work.latest

    @control
    def compare_for(self, value: str) -> None:
        self.compared = read_place(value)

    @control
    def compare(self, value: str) -> None:
        self.change = value

    @control
    def keep_change(self) -> None:
        if not (changed := self._changed()) or changed.scene.conflict:
            raise Refusal("There is no change to keep.")
        self.change = ""
        self.encounter = changed
