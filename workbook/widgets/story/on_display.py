"""What the GM has put on the display."""

from mechatron.campaign.journal import standing
from workbook.parts.seated import Seated


class OnDisplay(Seated):
    """The scene or the handout that is on the display, as large as there is room for. It is blank without one.

    In a conflict it has only what has been shown since that began, which is large until the next roll, and then small.
    """

    def draw(self) -> dict[str, object] | None:
        view = self.view
        if not (shown := view.scene.shown.display):
            return None
        kinds = [note.kind for entry in standing(view.log) for note in reversed(entry.notes)]
        since = kinds[: kinds.index("shown")] if "shown" in kinds else kinds
        if view.scene.conflict and ("shown" not in kinds or "initiative" in since):
            return None
        rolled = "rolls" in [*since, *(note.kind for waiting in view.pending for note in waiting.notes)]
        return {"shown": shown, "small": bool(view.scene.conflict) and rolled}
