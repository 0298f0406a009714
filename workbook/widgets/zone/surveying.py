"""Rolling a sector, which the map and the sector's own widget both do."""

from typing import Any

import traitlets

from mechatron.campaign import zone
from mechatron.collective.zone import Square
from workbook.parts.panel import control
from workbook.widgets.zone.figures import WithFigures


class Surveying(WithFigures):
    """The next sector that it rolls gets this `environment`, or a random one if that is empty."""

    environment = traitlets.Unicode()

    @traitlets.validate("environment")
    def _known(self, proposal: Any) -> str:
        if proposal.value and proposal.value not in self.campaign.view(entries=0).scene.rules.zone.environments:
            raise traitlets.TraitError(f"The Zone has no environment called {proposal.value!r}.")
        return str(proposal.value)

    @control
    def survey(self, square: Square) -> None:
        self.act(zone.SurveySector(square=square, environment=self.environment or None))
        self.environment = ""
