"""How many of one combatant make an even fight."""

from dataclasses import replace
from functools import partial

import traitlets

from mechatron import Refusal
from mechatron.forecast import Balance, balancing
from mechatron.forecast.arena import sheet_of
from mechatron.forecast.encounter import backdrop
from workbook.charts import fights as charts
from workbook.charts.plot import Finding
from workbook.parts.panel import control
from workbook.widgets.forecast.playing import Place, Playing, read_place, within


class FightBalance(Playing):
    """Tries other numbers of one member of a side. Taking the even number changes its `encounter`."""

    kept = {"varied": Place}
    balance = traitlets.Instance(Balance, allow_none=True, read_only=True)
    findings = traitlets.List(traitlets.Instance(Finding), read_only=True)
    varied: Place = (1, 0)

    def start(self) -> None:
        self.work = self.background(Balance)

    def update(self) -> None:
        encounter, found = self.encounter, None
        if encounter and self.in_sight and not encounter.scene.conflict:
            side, member = self.varied = within(encounter, self.varied)
            alone = encounter.with_side(side, encounter.sides[side].with_member(member, count=1))
            self.work.want((alone, self.varied, self.seed), partial(balancing, alone, side, member, seed=self.seed))
            found = self.work.latest
        else:
            self.suspend()
        if found is not self.balance:
            self.set_trait("balance", found)
            self.set_trait("findings", [charts.numbers.finding(found)] if found else [])

    @control
    def vary(self, value: str) -> None:
        self.varied = read_place(value)

    @control
    def take_number(self) -> None:
        if not self.encounter or not self.balance or self.work.stale:
            raise Refusal("There is no number to take yet.")
        side, member = self.varied
        even = self.encounter.sides[side].with_member(member, count=self.balance.even)
        self.encounter = self.encounter.with_side(side, even)

    @control
    def line_up(self) -> None:
        """Make a fight that is under way into a new one, between those who can still act."""
        if encounter := self.encounter:
            scene = backdrop(encounter.scene)
            ours, theirs = (
                side.but(members=tuple(member for member in side.members if not sheet_of(scene, member).out))
                for side in encounter.sides
            )
            self.encounter = replace(encounter, sides=(ours, theirs), scene=scene)
