"""Asking the players for a roll."""

from typing import Any, ClassVar, Literal

from mechatron import limits
from mechatron.campaign import gm
from workbook.parts.panel import control
from workbook.widgets.gm import secret_rolls
from workbook.widgets.gm.choices import Choosing
from workbook.widgets.story import requests


class RollRequest(Choosing):
    """Asks one, some or all of the players to roll for a program, with a reason and a difficulty."""

    kept: ClassVar[dict[str, Any]] = {"program": str, "modification": int, "why": str}
    program, modification, why = "Scan", 0, ""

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
    def give_reason(self, value: str) -> None:
        self.why = value[: limits.NAME_CHARACTERS]

    @control
    def ask(self, ids: list[str]) -> None:
        asked = gm.AskForRoll(id="", program=self.program, modification=self.modification, why=self.why)
        secret = self.choices.in_secret
        with secret_rolls.using_up(self.campaign):
            requests.ask(
                self, ids, asked.check, "", lambda id, request: asked.but(id=id, request=request), secret=secret
            )
