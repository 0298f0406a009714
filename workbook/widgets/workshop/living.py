"""What the widgets for a saved robot share: its latest change, which can be undone. Theirs extend `living.html`."""

from workbook.parts.panel import control
from workbook.widgets.workshop.bench import OnTheBench


class Living(OnTheBench):
    _read_up_to = 0  # the last journal entry from before this came into sight, which is no longer news

    def start(self) -> None:
        self._catch_up()
        self.observe(self._catch_up, ["campaign", "robot_id", "in_sight", "stall"])

    def draw(self) -> dict[str, object]:
        values = super().draw()
        latest = [entry.number for entry in self.view.log[:1] if entry.number > self._read_up_to]
        news = next((entry for entry in self.campaign.history(self.id, 1) if entry.number in latest), None)
        return values | {"news": news, "reversible": self.campaign.reversible(self.id)}

    @control
    def take_back(self, number: int) -> None:
        self.campaign.take_back(number, seen=self.seen)

    def _catch_up(self, change: object = None) -> None:
        self._read_up_to = max((entry.number for entry in self.view.log[:1]), default=0)
