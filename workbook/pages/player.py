"""A player's robot and its dice, for a phone."""

from typing import Literal

import ipywidgets

from mechatron import Refusal
from mechatron.campaign import View, actions
from mechatron.play import Scene
from workbook.pages.acting import ActingPage
from workbook.pages.page import control


class PlayerPage(ActingPage):
    """The GM may open it as any robot's player, and then sees and can do only what they could."""

    for_players = True
    _paying = 1

    def build(self) -> list[ipywidgets.Widget]:
        self._table = self.campaign if self.player is None else None
        if self._table and (id := self.query.get("robot")) in self.scene().robots:
            self.campaign = self._table.seat(id)
        return [self.panel]

    def draw(self, view: View) -> None:
        scene = view.scene
        if not self.player or self.player not in scene.robots:
            self.panel.show("pages/seatless.html", view=view, gm=bool(self._table))
            return
        conflict = scene.conflict
        up = bool(conflict and self._commands(scene, conflict.current))
        self.panel.show(
            "pages/player.html",
            view=view,
            sheet=scene.sheet(self.player),
            up=up,
            acting=None if view.waiting and view.waiting.player == self.player else self.acting(scene),
            drones=[scene.sheet(id) for id in scene.npcs if self._commands(scene, id)],
            paying=self._paying,
            gm=bool(self._table),
        )

    def usual_unit(self, scene: Scene) -> str | None:
        return (
            scene.conflict.current if scene.conflict and self._commands(scene, scene.conflict.current) else self.player
        )

    def _commands(self, scene: Scene, id: str) -> bool:
        return id == self.player or (id in scene.npcs and scene.npcs[id].owner == self.player)

    @control
    def sit(self, id: str | None) -> None:
        if not self._table:
            raise Refusal("That is for the GM.")
        self.campaign, self._moment = self._table.seat(id), ()
        self.set_address(robot=id)

    @control
    def pick_unit(self, id: str | None) -> None:
        if id and not self._commands(self.scene(), id):
            raise Refusal("That is not yours to do.")
        super().pick_unit(id)

    @control
    def change_payment(self, by: Literal[-1, 1]) -> None:
        self._paying = max(1, self._paying + by)

    @control
    def pay(self) -> None:
        self.act(actions.Pay(id=self.player or "", energy=self._paying))
        self._paying = 1

    @control
    def start_transfer(self) -> None:
        self._picked, self._group = self.player, "Gear"
        self._open("transfer")

    @control
    def set_online(self, value: bool) -> None:
        self.act(actions.SetOnline(id=self.player or "", online=value))
