"""The robots, between fights."""

from workbook.parts.seated import Seated


class Parade(Seated):
    """Up to eight robots with their EP, large enough for a room. It is blank during a conflict."""

    def draw(self) -> dict[str, object] | None:
        return None if self.scene.conflict else {"scene": self.scene}
