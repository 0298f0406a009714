"""The controls of any page on which rules are played: answers, real dice and undo."""

from typing import Literal

from mechatron import Refusal
from mechatron.campaign.actions import Action, LoadDemo, PassTime, Recharge
from mechatron.dice import Answer, Dice
from workbook.pages.page import Page, control


class PlayPage(Page):
    def act(self, action: Action) -> None:
        self.campaign.act(action, seen=self.seen)

    def reply(self, answer: Answer | None) -> None:
        self.campaign.answer(answer, seen=self.seen)

    @control
    def answer(self, key: str) -> None:
        self.reply(key)

    @control
    def type_dice(self, fields: dict[str, str]) -> None:
        waiting = self.campaign.view(entries=0).waiting
        if not waiting or not isinstance(waiting.request, Dice):
            raise Refusal("No dice are being waited for.")
        self.reply(waiting.request.read(fields))

    @control
    def roll(self) -> None:
        self.reply(None)

    @control
    def use_real_dice(self, value: bool) -> None:
        self.campaign.use_real_dice(value)

    @control
    def undo(self) -> None:
        self.campaign.undo(seen=self.seen)

    @control
    def redo(self) -> None:
        self.campaign.redo(seen=self.seen)

    @control
    def pass_time(self, span: Literal["hour", "day"]) -> None:
        self.act(PassTime(span=span, charging=True))

    @control
    def recharge(self) -> None:
        self.act(Recharge())

    @control
    def load_demo(self) -> None:
        self.act(LoadDemo())
