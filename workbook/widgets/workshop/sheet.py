"""The open robot as it stands, with every rule that it breaks."""

from mechatron import Sheet
from mechatron.campaign import actions
from workbook.parts.panel import control
from workbook.widgets.workshop.saving import Saving


class DraftSheet(Saving):
    """The open robot's figures with its unsaved changes, which can be saved or discarded here."""

    discarded: Sheet | None = None  # a draft that can still be brought back

    @control
    def discard(self) -> None:
        self.discarded = None if self.bench.saved(self.id) else self.sheet
        self.drafts.discard(self.id)
        if self.discarded:
            self.step = "model"

    @control
    def bring_back(self) -> None:
        if sheet := self.discarded:
            self.drafts.put(id := self.player or actions.new_id(), sheet.robot)
            self.discarded = None
            self.open_robot(id)
