"""The Odds Lab's controls. Each changes the question, and the page is drawn again from that."""

from dataclasses import replace
from typing import Literal

import ipywidgets

from mechatron import Pool, Refusal
from mechatron.campaign import View
from mechatron.rulebook.names import find
from workbook.pages.odds import robots
from workbook.pages.odds.answers import answer
from workbook.pages.odds.question import COUNTS, DICE, TABS, Question, pinned
from workbook.pages.page import Page, control
from workbook.parts.boxes import box
from workbook.parts.old_chart import Charts

Side = Literal["pool", "defender"]


class OddsPage(Page):
    for_players = True

    def build(self) -> list[ipywidgets.Widget]:
        self._read: tuple[int, View] | None = None
        self.question, self._faults = Question.at(self.query, self.view().scene.rules)
        self._address = self.question.address
        self._picked: dict[str, tuple[str, str]] = {}  # for each side and the target: a robot's id, and its roll
        self.charts = Charts("odds-charts")
        return [box("odds", self.panel.add_class("odds-panel"), self.charts)]

    def view(self) -> View:
        """This page never writes, so a slider's move need not read the campaign again."""
        version = self.campaign.data_version
        if not self._read or self._read[0] != version:
            self._read = version, self.campaign.view(entries=0)
        return self._read[1]

    def draw(self, view: View) -> None:
        scene, asked, refusal = view.scene, self.question, None
        try:
            figures, findings = answer(asked, scene.rules)
        except Refusal as why_not:
            figures, findings, refusal = {}, [], str(why_not)
        self.charts.show(findings)
        if asked.address != self._address:
            self._address, self._faults = asked.address, []
            self.set_address(**self._address)
        picked = {role: pick for role, pick in self._picked.items() if pick[0] in scene.robots}
        self.panel.show(
            "pages/odds/page.html",
            asked=asked,
            rules=scene.rules,
            robots={sheet.id: sheet.name for sheet in scene.sheets},
            picked=picked,
            uses={role: robots.uses(scene, scene.sheet(id)) for role, (id, _) in picked.items() if role != "target"},
            figures=figures,
            gist=findings[0].title if findings else refusal,
            refusal=refusal,
            faults=self._faults,
            TABS=TABS,
            COUNTS=COUNTS,
            DICE=DICE,
        )

    @control
    def open(self, value: str) -> None:
        self.set("tab", value)

    @control
    def set(self, name: str, value: str) -> None:
        self.question = self.question.given(name, value, self.view().scene.rules)

    @control
    def slide(self, side: Side, dice: Literal["base", "program", "gear"], value: int) -> None:
        pool = replace(getattr(self.question, side), sources=(), **{dice: value})
        self.question = self.question.but(**{side: pool})

    @control
    def swap(self) -> None:
        self.question = self.question.but(pool=self.question.defender, defender=self.question.pool)
        other = {"pool": "defender", "defender": "pool"}
        self._picked = {other.get(role, role): pick for role, pick in self._picked.items()}

    @control
    def turn(self, die: int) -> None:
        self.question = self.question.turned(die)

    @control
    def pin(self) -> None:
        self.question = self.question.but(pins=pinned(*self.question.pins, self.question.pool))

    @control
    def unpin(self, pool: str) -> None:
        self.question = self.question.but(pins=tuple(pin for pin in self.question.pins if pin != Pool.parse(pool)))

    @control
    def pick_weapon(self, value: str) -> None:
        self.set("weapon", value)
        if weapon := self.view().scene.rules.weapons.get(self.question.weapon):
            self.question = robots.with_weapon(self.question, weapon)

    @control
    def pick_robot(self, side: Side, value: str) -> None:
        """Take the robot's dice at once: for the roll that the last one made if it has it, or else its first."""
        if not value:
            self._picked.pop(side, None)
            return
        scene = self.view().scene
        uses, (_, last) = robots.uses(scene, scene.sheet(value)), self._picked.get(side, ("", ""))
        self._fill(side, value, last if last in uses else next(iter(uses)))

    @control
    def pick_roll(self, side: Side, value: str) -> None:
        if side not in self._picked:
            raise Refusal("Choose a robot first.")
        if value:
            self._fill(side, self._picked[side][0], value)

    @control
    def pick_target(self, value: str) -> None:
        if value:
            self.question = robots.as_target(self.question, self.view().scene.sheet(value))
        self._picked["target"] = value, ""

    def _fill(self, side: Side, id: str, label: str) -> None:
        scene = self.view().scene
        sheet = scene.sheet(id)
        uses = robots.uses(scene, sheet)
        use = uses[label := find(label, uses, "roll")]
        asked = self.question
        self.question = robots.as_roller(asked, sheet, use) if side == "pool" else asked.but(defender=use.pool)
        self._picked[side] = id, label
