"""A player's own robot."""

from typing import Any, ClassVar, Literal

from mechatron.campaign import actions
from mechatron.play.stage import Actor, Stage
from workbook.parts.panel import control
from workbook.parts.settling import Settling


class OwnSheet(Settling):
    """The sheet of the seat's own robot and of its drones, where its player pays and transfers EP."""

    kept: ClassVar[dict[str, Any]] = {"paying": int, **Settling.kept}
    paying = 1

    def actor(self) -> Actor | None:
        return Stage(self.scene)[self.player] if self.player and self.player in self.scene.robots else None

    def draw(self) -> dict[str, object] | None:
        if not (actor := self.actor()):
            return None
        scene = self.scene
        return {
            "view": self.view,
            "sheet": actor.sheet,
            "drones": [scene.sheet(id) for id, npc in scene.npcs.items() if npc.owner == actor.id],
            "transfer": self.plan() if self.deed == "transfer" else None,
        }

    @control
    def change_payment(self, by: Literal[-1, 1]) -> None:
        self.paying = max(1, min(self.paying + by, self.scene.sheet(self.player or "").energy))

    @control
    def pay(self) -> None:
        self.act(actions.Pay(id=self.player or "", energy=self.paying))
        self.paying = 1

    @control
    def set_online(self, value: bool) -> None:
        self.act(actions.SetOnline(id=self.player or "", online=value))

    @control
    def use_real_dice(self, value: bool) -> None:
        self.campaign.use_real_dice(value)
