"""Asking the players for a roll."""

from typing import Any, ClassVar, Literal

from mechatron import Refusal, limits
from mechatron.campaign import gm
from mechatron.campaign.campaign import MOVED_ON
from workbook.parts.panel import control
from workbook.widgets.gm import secret_rolls
from workbook.widgets.gm.choices import Choosing


class RollRequest(Choosing):
    """Asks one robot's player, or all of them, to roll for a program."""

    kept: ClassVar[dict[str, Any]] = {"program": str, "modification": int}
    program, modification = "Scan", 0

    def draw(self) -> dict[str, object]:
        return {"scene": self.scene, "in_secret": self.choices.in_secret}

    @control
    def pick_program(self, value: str) -> None:
        self.program = value

    @control
    def modify_request(self, by: Literal[-1, 1]) -> None:
        self.modification += by

    @control
    def keep_secret(self, value: bool) -> None:
        self.choose(in_secret=value)

    @control
    def ask(self, ids: list[str]) -> None:
        """One who cannot roll does not hold up the others."""
        limits.within(len(ids), limits.ASKED, "robots asked for a roll at once")
        refusals, secret = [], self.choices.in_secret
        if self.seen not in (None, self.view.revision):
            raise Refusal(MOVED_ON)
        with secret_rolls.using_up(self.campaign):
            for id in ids:
                request = gm.AskForRoll(id=id, program=self.program, modification=self.modification)
                try:
                    self.campaign.act(request, secret=secret)
                except Refusal as refusal:
                    refusals.append(str(refusal))
        if refusals:
            raise Refusal(" ".join(dict.fromkeys(refusals)))
