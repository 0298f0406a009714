"""The last roll, for a whole room to see."""

from mechatron.campaign.journal import Entry, standing
from mechatron.campaign.pending import Waiting
from workbook.parts.seated import Seated

_SHOWN_AFTER = 3  # of the notes that follow the roll


class LastRoll(Seated):
    """Who is up, and the last roll for a program that still stands, with what came of it."""

    def draw(self) -> dict[str, object]:
        view = self.view
        played: list[Waiting | Entry] = [*view.pending, *standing(view.log)]
        rolls = (
            {"title": action.title, "note": note, "after": action.notes[place + 1 :][-_SHOWN_AFTER:]}
            for action in played
            for place, note in reversed(list(enumerate(action.notes)))
            if note.roll and note.kind in ("rolls", "pushes")  # an armor roll decides less
        )
        return {"view": view, "roll": next(rolls, None)}
