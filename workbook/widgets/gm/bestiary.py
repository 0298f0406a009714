"""Finding stat blocks, and adding NPCs."""

from typing import Any, ClassVar, Literal

from mechatron import limits
from mechatron.campaign import actions
from mechatron.rulebook.names import fold
from workbook.parts.panel import control
from workbook.widgets.gm.choices import Choosing


class Bestiary(Choosing):
    """Every stat block, with a search. A press adds so many of one to the game, in the open or hidden."""

    kept: ClassVar[dict[str, Any]] = {"sought": str, "number": int, "spoilers": bool}
    sought, number, spoilers = "", 1, False

    def draw(self) -> dict[str, object]:
        rules = self.scene.rules
        blocks = (rules.stat_blocks if self.spoilers else rules.bestiary).values()
        found = [block for block in blocks if fold(self.sought) in fold(block.name + block.group)]
        return {"found": found, "choices": self.choices}

    @control
    def search(self, value: str) -> None:
        self.sought = value[: limits.NAME_CHARACTERS]

    @control
    def show_spoilers(self, value: bool) -> None:
        self.spoilers = value

    @control
    def how_many(self, by: Literal[-1, 1]) -> None:
        self.number = max(1, min(self.number + by, limits.COMBATANTS))

    @control
    def add_hidden(self, value: bool) -> None:
        self.choose(hidden=value)

    @control
    def add(self, name: str) -> None:
        present = {sheet.id for sheet in self.scene.cast}
        self.act(actions.AddNpcs(stat_block=name, number=self.number, hidden=self.choices.hidden))
        self.choose(left_out=self.choices.left_out & present)  # a removed NPC's id may be given out again
