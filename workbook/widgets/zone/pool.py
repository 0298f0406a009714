"""The GM's pool, once the robots live in the Zone."""

from mechatron.campaign import settlement
from workbook.parts.panel import control
from workbook.parts.seated import Seated
from workbook.widgets.zone.typed import whole_number


class SettlementPool(Seated):
    """The GM's pool, with a field for the points of the players' mutants and animals. It needs a settlement."""

    for_players = False

    def draw(self) -> dict[str, object] | None:
        scene = self.scene
        return {"scene": scene, "home": scene.settlement} if scene.settlement and not self.view.waiting else None

    @control
    def reset_pool(self, fields: dict[str, str]) -> None:
        self.act(settlement.ResetZonePool(other_points=whole_number(fields, "points", "Mutation and Feral Points")))
