"""The question or the roll that the game is waiting for."""

from workbook.parts.answering import Answering


class Question(Answering):
    """Asks for the choice or the real dice that the game is waiting for from this seat, and is blank otherwise."""

    def draw(self) -> dict[str, object] | None:
        waiting = self.view.waiting
        return {"view": self.view} if waiting and self.player in (None, waiting.player) else None
