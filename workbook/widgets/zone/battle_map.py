"""The map of the battle of Mechatron-7, and the steps from its beginning to its end."""

from typing import Literal

import traitlets

from mechatron.campaign.battle import BeginBattle, ConfrontLeader, FinalProtocol, HandOver
from workbook.parts.panel import control
from workbook.widgets.zone import wheel
from workbook.widgets.zone.battlefield import Battlefield


class BattleMap(Battlefield):
    """The districts and who holds them, under the button that takes the battle on.

    Link `tab` to the `Tabs` that it is in, and at the end it offers the way to their "settlement" and "travel".
    """

    kept = {"place": str | None, "correcting": bool, "spread": bool}
    tab = traitlets.Unicode()

    def start(self) -> None:
        self._phase = self.phase

    def update(self) -> None:
        if self.phase != self._phase:
            self._phase = self.phase
            self.place = None

    def shown(self) -> dict[str, object]:
        rules = self.scene.rules.battle
        return self.field() | {"spots": wheel.spots(rules), "roads": wheel.roads(rules)}

    @control
    def pick_place(self, place: str) -> None:
        self.place = place

    @control
    def begin_battle(self) -> None:
        self.act(BeginBattle())
        self.correcting = False

    @control
    def hand_over(self) -> None:
        self.act(HandOver(spread=self.spread))

    @control
    def confront(self, leader: str) -> None:
        self.act(ConfrontLeader(leader=leader))
        self.send({"open": "/conflict"})

    @control
    def final_protocol(self) -> None:
        self.act(FinalProtocol())

    @control
    def correct(self, on: bool) -> None:
        self.correcting = on

    @control
    def go_on_to(self, tab: Literal["settlement", "travel"]) -> None:
        self.tab = tab
