"""Whose robot a page is for."""

import traitlets

from mechatron.campaign import Campaign, actions
from mechatron.campaign.campaign import DISPLAY
from workbook import visit
from workbook.parts.panel import control
from workbook.parts.seated import Seated


class SeatPicker(Seated):
    """`seated` is the campaign from a player's seat: the visitor's own, or whichever the GM chooses here.

    Until the GM has chosen, it is the display's. A player who has no robot yet is sent to the Workshop.
    """

    seated = traitlets.Instance(Campaign, allow_none=True, read_only=True)
    _chosen: str | None = None

    def start(self) -> None:
        self._chosen = visit.query().get("robot")

    def update(self) -> None:
        seat = self.player or (self._chosen if self._chosen in self.scene.robots else DISPLAY)
        if not self.seated or (self.seated.path, self.seated.player) != (self.campaign.path, seat):
            self.set_trait("seated", self.campaign.seat(seat))

    def draw(self) -> dict[str, object] | None:
        playing = bool(self.seated and self.seated.player in self.scene.robots)
        return None if playing and self.player else {"scene": self.scene, "playing": playing, "gm": not self.player}

    @control
    def sit(self, id: str | None) -> None:
        self.check_gm()
        self._chosen = id
        self.set_address(robot=id)

    @control
    def load_demo(self) -> None:
        self.act(actions.LoadDemo())
