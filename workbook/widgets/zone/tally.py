"""How the battle stands as a whole, and the editors of its figures."""

from mechatron.campaign.battle import ClearBattle
from workbook.parts.panel import control
from workbook.widgets.zone.battlefield import Battlefield


class BattleTally(Battlefield):
    """The fallen districts, the DEVs and the reinforcements to come, or the battle's figures while `correcting`."""

    def shown(self) -> dict[str, object]:
        return self.field()

    @control
    def clear_battle(self) -> None:
        self.act(ClearBattle())
