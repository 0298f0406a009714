"""The running clocks, and for the GM their controls."""

from typing import Any, ClassVar, Literal

from mechatron import limits
from mechatron.adventure import Clock
from mechatron.campaign import scenes
from workbook.parts.panel import control
from workbook.parts.seated import Seated


class Clocks(Seated):
    """Each clock that the seat may see, as a dial. The GM moves them, starts new ones, and lets a turn pass."""

    kept: ClassVar[dict[str, Any]] = {"length": int}
    length = 4  # of the one that is being made up

    def draw(self) -> dict[str, object] | None:
        gm = self.player is None
        return {"scene": self.scene, "gm": gm} if gm or self.scene.plot.clocks else None

    @control
    def lengthen(self, by: Literal[-1, 1]) -> None:
        self.length = max(1, min(self.length + by, limits.SEGMENTS))

    @control
    def start_clock(self, fields: dict[str, str]) -> None:
        counting = {"turns" if "turns" in fields else "segments": self.length}
        clock = Clock(**counting, secret="secret" in fields, when_full=fields.get("when_full", ""))
        self.act(scenes.StartClock(name=fields.get("name", ""), clock=clock))

    @control
    def move_clock(self, name: str, by: Literal[-1, 1]) -> None:
        self.act(scenes.MoveClock(name=name, by=by))

    @control
    def hide_clock(self, name: str, secret: bool) -> None:
        self.act(scenes.HideClock(name=name, secret=secret))

    @control
    def stop_clock(self, name: str) -> None:
        self.act(scenes.StopClock(name=name))

    @control
    def pass_turn(self) -> None:
        self.act(scenes.PassTurn())

    @control
    def shelter(self, id: str, sheltered: bool) -> None:
        self.act(scenes.Shelter(id=id, sheltered=sheltered))
