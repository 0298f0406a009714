"""The Development Levels in one line."""

from workbook.parts.seated import Seated


class Levels(Seated):
    """Each DEV's level, and for the GM also their pool of EP and the game session. `DevTracker` has the gauges."""

    def draw(self) -> dict[str, object] | None:
        return None if self.scene.fallen and self.player else {"scene": self.scene}
