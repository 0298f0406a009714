"""Whose turn it is to pick a part or a module."""

from workbook.parts.panel import control
from workbook.widgets.workshop.bench import OnTheBench


class PickingTurns(OnTheBench):
    """Says whose turn it is while the party takes turns to pick, and is blank otherwise."""

    @control
    def pick_for(self, id: str) -> None:
        self.open_in_turn(id)

    @control
    def pass_turn(self, id: str) -> None:
        self.drafts.pass_turn(id)

    @control
    def stop_picking(self) -> None:
        self.drafts.stop_picking()
