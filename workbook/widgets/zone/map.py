"""The Zone's map, and the step from one sector to the next."""

import ipywidgets

from mechatron.campaign import zone
from mechatron.collective.zone import Square, Zone, threat_chance
from mechatron.play.world import clock
from workbook.parts.panel import control
from workbook.widgets.zone import grid
from workbook.widgets.zone.square import SquareTrait
from workbook.widgets.zone.surveying import Surveying


class ZoneMap(Surveying, ipywidgets.ValueWidget):
    """The sectors around the robots, with the button that takes them to the picked one, which is its `value`."""

    kept = {"value": Square, "centre": Square}
    value = SquareTrait()
    centre = _in_view = grid.MIDDLE  # the map moves to a picked square once, and can then be moved away from it

    def start(self) -> None:
        """The pick follows the robots whenever they move, and starts on them unless it was given."""
        self._party = self._zone().party if self.value != grid.MIDDLE else None

    def update(self) -> None:
        if (party := self._zone().party) != self._party:
            self._party = party
            self.value = party or self.value
        if self.value != self._in_view:
            self.centre, self._in_view = grid.showing(self.centre, self.value), self.value

    def shown(self) -> dict[str, object]:
        scene, known = self.scene, self._zone()
        return {
            "zone": known,
            "party": known.party if scene.setting.outside else None,
            "clock": divmod(scene.setting.hours, clock.HOURS_IN_A_DAY),
            "cells": list(grid.cells(known, self.centre)),
            "square": self.value,
            "threat_chance": threat_chance(scene.rules, self.environment or None),
        }

    @control
    def pick_sector(self, square: Square) -> None:
        self._in_view = self.value = square

    @control
    def find_sector(self, square: Square) -> None:
        self.centre, self.value = grid.showing(self.centre, square), square

    @control
    def pan(self, columns: int = 0, rows: int = 0) -> None:
        self.centre = grid.panned(self.centre, columns, rows)

    @control
    def enter(self, square: Square, afresh: bool = False) -> None:
        """Two steps, since the players are told of the first and not of the second."""
        self.act(zone.EnterSector(square=square, afresh=afresh))
        if not self.view.waiting and not self._zone().sector(square).environment:
            self.seen = self.view.revision
            self.survey(square)

    def _zone(self) -> Zone:
        return self.scene.zone or Zone()
