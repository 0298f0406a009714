"""The page's three tabs, and correcting the figures that they show."""

from typing import Literal

import ipywidgets

from mechatron.campaign import View, house_rules
from mechatron.play import Scene
from mechatron.rulebook.house.figures import figures, shipped
from mechatron.rulebook.house.rules import Keys
from mechatron.rulebook.reference import labels
from workbook.pages.page import control
from workbook.pages.zone.battle import BattleTab
from workbook.pages.zone.settlement import SettlementTab
from workbook.pages.zone.travel import TravelTab

Tab = Literal["travel", "battle", "settlement"]
TABS: dict[Tab, str] = {"travel": "Travel", "battle": "The battle", "settlement": "Settlement"}


class ZonePage(TravelTab, BattleTab, SettlementTab):
    def build(self) -> list[ipywidgets.Widget]:
        scene = self.scene()
        self._tab = next((tab for tab in TABS if tab == self.query.get("tab")), _usual_tab(scene))
        self._rules, self._figures = scene.rules, figures(scene.rules)
        return [self.panel]

    def draw(self, view: View) -> None:
        if view.scene.rules is not self._rules:  # listing them takes longer than all the rest of a redraw
            self._rules, self._figures = view.scene.rules, figures(view.scene.rules)
        shown = {"travel": self.travel_tab, "battle": self.battle_tab, "settlement": self.settlement_tab}[self._tab]
        self.panel.show(
            f"pages/zone/{self._tab}.html",
            **shown(view.scene),
            view=view,
            scene=view.scene,
            tabs=TABS,
            tab=self._tab,
            figures=self._figures,
            shipped=shipped(),
            labels=labels,
        )

    @control
    def show_tab(self, value: Tab) -> None:
        self._tab = value
        self.set_address(tab=value)

    @control
    def set_figure(self, keys: Keys, fields: dict[str, str]) -> None:
        self.campaign.act(house_rules.SetFigure(keys=keys, value=fields.get("value", "")))

    @control
    def restore_figure(self, keys: Keys) -> None:
        self.campaign.act(house_rules.RestoreFigure(keys=keys))


def _usual_tab(scene: Scene) -> Tab:
    return "settlement" if scene.settlement else "battle" if scene.battle and not scene.battle.flooded else "travel"
