"""What has happened, with its dice."""

from workbook.parts.panel import control
from workbook.parts.seated import Seated
from workbook.parts.traits import CountTrait


class Log(Seated):
    """The latest `entries` of the journal, up to twenty, as this seat was told them. The GM can undo from it."""

    entries = CountTrait(20, least=1, limit=20)

    def draw(self) -> dict[str, object]:
        return {"view": self.view, "gm": self.player is None}

    @control
    def undo(self) -> None:
        self.campaign.undo(seen=self.seen)

    @control
    def redo(self) -> None:
        self.campaign.redo(seen=self.seen)

    @control
    def use_real_dice(self, value: bool) -> None:
        self.check_gm()
        self.campaign.use_real_dice(value)
