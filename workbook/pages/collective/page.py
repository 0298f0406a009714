"""The Development Levels and where they are heading, and the campaign that moves them."""

from typing import Literal, get_args

import ipywidgets

from mechatron import limits
from mechatron.campaign import View, records, story
from mechatron.collective.story import Outcome, WorkOrder
from mechatron.forecast import devs
from mechatron.play import Scene
from mechatron.rulebook import Dev
from mechatron.rulebook.names import file_stem
from workbook.charts import collective as charts
from workbook.pages.collective.sessions import SessionsPage
from workbook.pages.page import control
from workbook.parts.boxes import box
from workbook.parts.old_chart import Chart
from workbook.parts.old_panel import Panel
from workbook.printing import collective_html
from workbook.recap import Recap, recap, recount

Tab = Literal["session", "forecast", "orders", "events", "records"]
Plan = Literal["A", "B"]


class CollectivePage(SessionsPage):
    follows_the_desk = True
    dev = Dev.ENERGY  # in the forecast
    sessions = 10  # ahead
    chosen_devs: tuple[Dev, ...] = (Dev.ENERGY,)  # of a new work order
    recapped: int | None = None
    secrets = False  # in the recap

    def build(self) -> list[ipywidgets.Widget]:
        self.tab: Tab = next((tab for tab in get_args(Tab) if tab == self.query.get("tab")), "session")
        self._plans: dict[Plan, list[str]] = {"A": [], "B": []}
        self._recapped_as: tuple[object, Recap | None] = None, None
        self._chart, self._below, self._log = Chart(), box("stack"), Panel(self.respond)
        return [box("columns collective", box("stack", self.panel, self._below), self._log)]

    def draw(self, view: View) -> None:
        scene, plans = view.scene, self.plans(view.scene)
        collective, rules, dice = scene.collective, scene.rules, scene.story.decay_dice(scene.rules)
        session = min(self.recapped or max(1, collective.session - 1), collective.session)
        self.panel.show(
            "pages/collective/page.html",
            page=self,
            view=view,
            outlooks={dev: devs.outlook(collective, dev, dice, rules) for dev in Dev},
            debriefs=self.debriefs(scene),
            buddies=self.buddies(scene),
            plans=plans,
            session=session,
            recap=self._recap(view, session) if self.tab == "records" else None,
        )
        self._log.show("parts/log.html", view=view)
        finding = None
        if self.tab == "session":
            finding = charts.history.finding(collective)
        elif self.tab == "forecast" and not scene.fallen:
            finding = charts.fan.finding(collective, self.dev, self.sessions, dice, rules)
        elif self.tab == "orders" and len(plans["A"]) > 1 and not scene.fallen:
            finding = charts.two_plans.finding(collective, plans["A"], plans["B"], self.sessions, dice, rules)
        if finding:
            self._chart.show(finding)
        self._below.children = (self._chart,) if finding else ()

    def _recap(self, view: View, session: int) -> Recap | None:
        """Kept, since it reads a whole game session and this page is redrawn at every key that anyone types."""
        if (key := (view.revision, self.campaign.name, session, self.secrets)) != self._recapped_as[0]:
            self._recapped_as = key, recount(self.campaign, session, secrets=self.secrets)
        return self._recapped_as[1]

    def plans(self, scene: Scene) -> dict[Plan, list[WorkOrder]]:
        """The open work orders, in each plan's order. Plan B starts as the reverse of plan A."""
        orders = {order.name: order for order in scene.story.open_orders}
        usual: dict[Plan, list[str]] = {"A": list(orders), "B": list(orders)[::-1]}
        return {
            plan: [orders[name] for name in dict.fromkeys([*self._plans[plan], *names]) if name in orders]
            for plan, names in usual.items()
        }

    @control
    def go_to_tab(self, value: Tab) -> None:
        self.tab = value
        self.set_address(tab=value)

    @control
    def forecast(self, dev: Dev) -> None:
        self.dev = dev
        self.go_to_tab("forecast")

    @control
    def look_ahead(self, by: int) -> None:
        self.sessions = max(1, min(self.sessions + by, limits.SESSIONS))

    # Work orders

    @control
    def do_sooner(self, plan: Plan, place: int) -> None:
        names = [order.name for order in self.plans(self.scene())[plan]]
        if 0 < place < len(names):
            names.insert(place - 1, names.pop(place))
        self._plans[plan] = names

    @control
    def choose_dev(self, dev: Dev) -> None:
        self.chosen_devs = tuple(d for d in Dev if (d in self.chosen_devs) != (d is dev)) or (dev,)

    @control
    def prepare(self, fields: dict[str, str]) -> None:
        order = WorkOrder(name=fields.get("name", ""), about=fields.get("about", ""), devs=self.chosen_devs)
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

    # Key events

    @control
    def play_event(self, name: str, value: bool) -> None:
        self.act(story.PlayKeyEvent(name=name, happened=value))

    @control
    def reveal_event(self, name: str, revealed: bool) -> None:
        self.act(story.RevealKeyEvent(name=name, revealed=revealed))

    # Records

    @control
    def pick_session(self, value: int) -> None:
        self.recapped = max(1, value)

    @control
    def tell_secrets(self, value: bool) -> None:
        self.secrets = value

    @control
    def download_recap(self, session: int) -> None:
        self._download(f"session-{session}.md", recap(self.campaign, session, secrets=self.secrets))

    @control
    def download_table(self, table: Literal["journal", "rolls", "tests", "devs"]) -> None:
        self._download(f"{table}.csv", records.csv(records.FRAMES[table](self.campaign)))

    @control
    def print_sheet(self) -> None:
        self.panel.send({"print": collective_html(self.scene(), self.campaign.name)})

    def _download(self, ending: str, text: str) -> None:
        self.panel.send({"download": {"name": f"{file_stem(self.campaign.name, 'campaign')}-{ending}", "text": text}})
