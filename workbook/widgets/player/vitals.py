"""A player's figures, in one row."""

from workbook.parts.seated import Seated


class Vitals(Seated):
    """The attributes, armor and EP of the seat's own robot, which stay in sight as the page scrolls."""

    def draw(self) -> dict[str, object] | None:
        return {"sheet": self.scene.sheet(self.player)} if self.player and self.player in self.scene.robots else None
