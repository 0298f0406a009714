"""The controls of a widget in which rules are played: answers, real dice and undo. `play.html` draws them."""

from mechatron import Refusal
from mechatron.dice import Answer, Dice
from workbook.parts.panel import control
from workbook.parts.seated import Seated


class Answering(Seated):
    def reply(self, answer: Answer | None) -> None:
        self.campaign.answer(answer, seen=self.seen)

    @control
    def answer(self, key: str) -> None:
        self.reply(key)

    @control
    def type_dice(self, fields: dict[str, str]) -> None:
        waiting = self.view.waiting
        if not waiting or not isinstance(waiting.request, Dice):
            raise Refusal("No dice are being waited for.")
        self.reply(waiting.request.read(fields))

    @control
    def roll(self) -> None:
        self.reply(None)

    @control
    def undo(self) -> None:
        self.campaign.undo(seen=self.seen)
