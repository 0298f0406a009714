"""The time, the place, and the GM's pool of EP."""

from typing import Literal

from mechatron.campaign import actions, scenes
from workbook.parts.panel import control
from workbook.parts.seated import Seated


class Surroundings(Seated):
    """Sets darkness, the network and the Outside, and passes time."""

    for_players = False

    def draw(self) -> dict[str, object]:
        return {"view": self.view, "scene": self.scene}

    @control
    def set_darkness(self, value: bool) -> None:
        self.act(actions.SetDarkness(dark=value))

    @control
    def cut_off(self, value: bool) -> None:
        self.act(scenes.SetNetwork(network=not value))

    @control
    def travel(self, value: bool) -> None:
        self.act(actions.Travel(outside=value))

    @control
    def use_autopilot(self, value: bool) -> None:
        self.campaign.use_autopilot(value)

    @control
    def use_advice(self, value: bool) -> None:
        self.campaign.use_advice(value)

    @control
    def change_pool(self, by: Literal[-1, 1]) -> None:
        self.act(actions.SetPool(energy=max(0, self.scene.pool + by)))

    @control
    def pass_time(self, span: Literal["hour", "day"]) -> None:
        self.act(actions.PassTime(span=span, charging=True))

    @control
    def recharge(self) -> None:
        self.act(actions.Recharge())

    @control
    def clear(self) -> None:
        self.act(actions.ClearNpcs())
