"""Showing the rules' figures with their standing, and correcting them. `figures.html` draws both."""

from functools import lru_cache

from mechatron.campaign import house_rules
from mechatron.rulebook.house.figures import figures, shipped
from mechatron.rulebook.house.rules import Keys
from mechatron.rulebook.reference import labels
from workbook.parts.panel import control
from workbook.parts.seated import Seated

_figures = lru_cache(maxsize=2)(figures)  # listing them takes longer than all the rest of a redraw


class WithFigures(Seated):
    """A widget of the GM's that marks the figures which are assumed or changed, and can offer their editors."""

    for_players = False

    def draw(self) -> dict[str, object] | None:
        scene = self.scene
        marks = {"figures": _figures(scene.rules), "shipped": shipped(), "labels": labels}
        shown = self.shown()
        return None if shown is None else {"view": self.view, "scene": scene, **marks, **shown}

    def shown(self) -> dict[str, object] | None:
        """Return this widget's own values for its template, or None to show nothing."""
        return {}

    @control
    def set_figure(self, keys: Keys, fields: dict[str, str]) -> None:
        self.campaign.act(house_rules.SetFigure(keys=keys, value=fields.get("value", "")))

    @control
    def restore_figure(self, keys: Keys) -> None:
        self.campaign.act(house_rules.RestoreFigure(keys=keys))
