"""Giving dice that have been rolled other faces."""

from workbook.parts.panel import control
from workbook.parts.seated import Seated


class DiceCorrection(Seated):
    """The dice of the action that is waiting, or else of the last one, with a field for each handful."""

    for_players = False

    def draw(self) -> dict[str, object]:
        return {"view": self.view, "rolls": self.campaign.rolls()}

    @control
    def overrule(self, roll: int, fields: dict[str, str]) -> None:
        self.campaign.overrule(roll, fields, seen=self.seen)
