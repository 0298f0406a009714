"""What a robot carries, and what it has stashed."""

from typing import Literal

from mechatron.campaign import actions, life
from mechatron.rulebook.names import find
from workbook.parts.panel import control
from workbook.widgets.workshop.repairing import Repairing


class Gear(Repairing):
    """The open robot's load. An item can be stashed, mounted, connected or repaired, and the GM counts its uses."""

    @control
    def stash(self, item: str, stashed: bool) -> None:
        self.act(life.Stash(id=self.id, item=item, stashed=stashed))

    @control
    def stock(self, item: str, by: Literal[-1, 1]) -> None:
        belongings = self.scene.sheet(self.id).belongings
        uses = belongings[find(item, belongings, "item")].item.uses or 0
        self.act(actions.Do(id=self.id, deed="stock", subject=item, amount=max(0, uses + by)))
