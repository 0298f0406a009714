"""What the reference and the house rules have in common: a place, which their links change."""

from collections.abc import Mapping
from typing import Any, ClassVar

import traitlets

from mechatron.campaign import house_rules
from mechatron.rulebook.house.rules import Brewable
from workbook.parts.panel import control
from workbook.widgets.rules.draft import Draft
from workbook.widgets.rules.place import Place
from workbook.widgets.rules.reading import Reading

HOMEBREW = Place(tab="house", part="homebrew")


class Browsing(Reading):
    """A widget that moves from one `place` in the reference to another, and can copy or remove an entry on its way."""

    kept: ClassVar[Mapping[str, Any]] = {"place": Place}
    place = traitlets.Instance(Place, args=())

    def show(self, place: Place) -> None:
        self.place = place

    @control
    def copy(self, catalogue: Brewable, value: str) -> None:
        self.check_gm()
        Draft(self.campaign, self.scene.rules, catalogue, "").copy(value)
        self.place = Place(tab="house", brew=catalogue)

    @control
    def remove(self, catalogue: Brewable, name: str) -> None:
        self.change(house_rules.RemoveHomebrew(catalogue=catalogue, name=name))
        self.place = HOMEBREW
