"""The way from another page to a fight that is going on."""

from workbook.parts.seated import Seated


class ConflictNotice(Seated):
    """Links to the Conflict page while a conflict is under way, and is blank otherwise."""

    for_players = False

    def draw(self) -> dict[str, object] | None:
        return {} if self.scene.conflict else None
