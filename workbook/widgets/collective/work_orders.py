"""Writing, issuing and settling work orders."""

from mechatron.campaign import story
from mechatron.collective.story import Outcome, WorkOrder
from mechatron.rulebook import Dev
from workbook.parts.panel import control
from workbook.parts.seated import Seated


class WorkOrders(Seated):
    """The book's work orders and the GM's own, each with what can be done with it next."""

    for_players = False
    kept = {"raises": frozenset[Dev]}
    raises = frozenset([Dev.ENERGY])  # the DEVs of the one that is being written

    def draw(self) -> dict[str, object]:
        return {"story": self.scene.story, "rules": self.scene.rules}

    @control
    def choose_dev(self, dev: Dev) -> None:
        self.raises = self.raises ^ {dev} or self.raises

    @control
    def prepare(self, fields: dict[str, str]) -> None:
        devs = tuple(dev for dev in Dev if dev in self.raises)
        order = WorkOrder(name=fields.get("name", ""), about=fields.get("about", ""), devs=devs)
        self.act(story.PrepareWorkOrder(order=order))

    @control
    def scrap(self, name: str) -> None:
        self.act(story.ScrapWorkOrder(name=name))

    @control
    def issue(self, names: list[str]) -> None:
        self.act(story.IssueWorkOrders(names=names))

    @control
    def settle(self, name: str, outcome: Outcome) -> None:
        self.act(story.SettleWorkOrder(name=name, outcome=outcome))
