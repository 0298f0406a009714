"""The checklist of the campaign's key events."""

from mechatron.campaign import story
from workbook.parts.panel import control
from workbook.parts.seated import Seated


class KeyEvents(Seated):
    """Applies the effects of each key event that the GM ticks, and tells the players of those that are revealed."""

    for_players = False

    def draw(self) -> dict[str, object]:
        return {"story": self.scene.story, "rules": self.scene.rules}

    @control
    def play_event(self, name: str, value: bool) -> None:
        self.act(story.PlayKeyEvent(name=name, happened=value))

    @control
    def reveal_event(self, name: str, revealed: bool) -> None:
        self.act(story.RevealKeyEvent(name=name, revealed=revealed))
