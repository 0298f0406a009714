"""The GM's own notes."""

from mechatron.robot.unit import prose
from workbook.parts.panel import control
from workbook.parts.seated import Seated


class Notes(Seated):
    """A field that is saved to the campaign at each key."""

    for_players, follows_the_desk = False, True

    def draw(self) -> dict[str, object]:
        return {"notes": self.campaign.recall("notes") or ""}

    @control
    def write_notes(self, value: str) -> None:
        self.campaign.remember("notes", prose(value) or None)
