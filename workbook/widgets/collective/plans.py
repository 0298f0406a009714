"""Two orders in which to do the open work orders."""

from typing import Literal

import traitlets

from mechatron.collective.story import WorkOrder
from workbook.charts.collective import two_plans
from workbook.charts.plot import Finding
from workbook.parts.panel import control
from workbook.widgets.collective.ahead import LookingAhead

Plan = Literal["A", "B"]


class WorkOrderPlans(LookingAhead):
    """Lets the GM sort the open work orders in two ways, which its `finding` compares. It needs two to show itself."""

    kept = {"sessions": int, "sorted_as": dict[Plan, list[str]]}
    finding = traitlets.Instance(Finding, allow_none=True, read_only=True)

    def start(self) -> None:
        self.sorted_as: dict[Plan, list[str]] = {}

    def update(self) -> None:
        scene, plans, found = self.scene, self._plans(), None
        if len(plans["A"]) > 1 and not scene.fallen:
            dice = scene.story.decay_dice(scene.rules)
            found = two_plans.finding(scene.collective, plans["A"], plans["B"], self.sessions, dice, scene.rules)
        self.set_trait("finding", found)

    def draw(self) -> dict[str, object] | None:
        return {"plans": self._plans()} if self.finding else None

    @control
    def do_sooner(self, plan: Plan, place: int) -> None:
        names = [order.name for order in self._plans()[plan]]
        if 0 < place < len(names):
            names.insert(place - 1, names.pop(place))
        self.sorted_as[plan] = names

    def _plans(self) -> dict[Plan, list[WorkOrder]]:
        """Return the open work orders, in each plan's order. Plan B starts as the reverse of plan A."""
        orders = {order.name: order for order in self.scene.story.open_orders}
        usual: dict[Plan, list[str]] = {"A": list(orders), "B": list(orders)[::-1]}
        return {
            plan: [orders[name] for name in dict.fromkeys([*self.sorted_as.get(plan, ()), *names]) if name in orders]
            for plan, names in usual.items()
        }
