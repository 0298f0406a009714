"""The gauges of the four Development Levels."""

from typing import Literal

import ipywidgets
import traitlets

from mechatron import Refusal
from mechatron.campaign import gm
from mechatron.collective import Collective
from mechatron.rulebook import Dev
from workbook.parts.panel import control
from workbook.parts.seated import Seated


class DevTracker(Seated, ipywidgets.ValueWidget):
    """Each DEV's level, what it gives, and what a fall would cost. The GM can raise and lower them.

    `value` has the levels by name, such as `{"energy": 50, ...}`. `collective` has their history too, for the GM.
    """

    value = traitlets.Dict(traitlets.Int(), read_only=True)
    collective = traitlets.Instance(Collective, read_only=True)

    def update(self) -> None:
        self.set_trait("collective", self.scene.collective)
        self.set_trait("value", {dev.value: level for dev, level in self.scene.collective.levels.items()})

    def draw(self) -> dict[str, object]:
        scene = self.scene
        return {
            "collective": scene.collective,
            "rules": scene.rules,
            "fallen": scene.fallen,
            "latest": {change.dev: change for change in scene.collective.history},
        }

    @control
    def change_level(self, dev: Dev, by: Literal[-1, 1]) -> None:
        self.check_gm()
        if (level := self.scene.collective.levels[dev] + by) < 0:
            raise Refusal(f"{dev.label} cannot fall below 0.")
        self.act(gm.OverrideDev(dev=dev, level=level))
