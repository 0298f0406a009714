"""The Workshop's page: the roster, and drawing whichever tab is open."""

import ipywidgets

from mechatron import Refusal, Sheet, limits
from mechatron.campaign import View, actions
from mechatron.robot import chance, creation, development, market, optimiser, refitting
from mechatron.robot.party import holdings, serial_number
from mechatron.robot.suggestions import suggestions
from mechatron.rulebook import Location
from workbook.charts.builds import FIGURE_NAMES, trade_offs
from workbook.pages.page import control
from workbook.pages.workshop.bench import STEPS, TABS, Step, Tab
from workbook.pages.workshop.building import BuildingPage
from workbook.pages.workshop.filing import FilingPage
from workbook.pages.workshop.living import LivingPage
from workbook.pages.workshop.optimising import OptimisingPage
from workbook.pages.workshop.sharing import SharingPage
from workbook.parts.boxes import box
from workbook.parts.old_chart import Chart
from workbook.parts.old_panel import Panel
from workbook.reference.articles import reference

FOR_DRAFTS: tuple[Tab, ...] = ("build", "optimise", "party")


class WorkshopPage(BuildingPage, OptimisingPage, LivingPage, SharingPage, FilingPage):
    for_players = follows_the_desk = True
    discarded: Sheet | None = None  # a draft that can still be brought back
    removing: str | None = None  # the id of the robot that the GM is being asked about
    just_removed: str | None = None

    def build(self) -> list[ipywidgets.Widget]:
        asked, unsaved = self.query.get("robot", ""), self.drafts.bench().unsaved
        known = asked.replace("-", "").isalnum() and len(asked) <= limits.NAME_CHARACTERS and "npc-" not in asked
        self.id = self.player or (asked if known else unsaved[-1].id if unsaved else actions.new_id())
        self.tab = next((tab for tab in TABS if tab == self.query.get("tab")), "build")
        self.step = next((step for step in STEPS if step == self.query.get("step")), "model")
        self._roster, self._builds, self._side = (Panel(self.respond) for _ in range(3))
        self._chart = Chart(lambda value: self.respond({"do": "consider", "args": {"value": value}}))
        self._results = box("stack")
        return [
            box(
                "stack",
                self._roster,
                box("columns workshop", box("stack", self.panel, self._results), self._side.add_class("side")),
            )
        ]

    def draw(self, view: View) -> None:
        bench = self.drafts.bench(view.scene)
        sheet, party, saved = bench.sheet(self.id), bench.party(self.id), bench.saved(self.id)
        if not saved and self.tab not in FOR_DRAFTS:
            self.tab = "build"
        values = {
            "page": self,
            "view": view,
            "bench": bench,
            "sheet": sheet,
            "party": party,
            "saved": saved and view.scene.sheet(self.id),
            "changed": self.id in bench.stored.changes and sheet.robot != saved,
            "gm": self.player is None,
            "steps": STEPS,
            "problems": creation.problems(sheet, party),
            "warnings": creation.warnings(sheet),
            "creation": creation,
            "development": development,
            "market": market,
            "optimiser": optimiser,
            "refitting": refitting,
            "serial_number": serial_number,
            "figure_names": FIGURE_NAMES,
        }
        removed = self.campaign.removed() if self.player is None else {}
        self._roster.show("pages/workshop/roster.html", **values, removed=removed, most_bytes=limits.FILE_BYTES)
        self._side.show("pages/workshop/side.html", **values)
        self.panel.show(
            "pages/workshop/page.html",
            **values,
            holdings=set(holdings(sheet)),
            ideas=suggestions(sheet.robot.model),
            reference=lambda: reference(sheet.rules, spoilers=False),
            job=self.acting(view.scene) if saved and self._deed and not view.waiting else None,
            history=self.campaign.history(self.id, 50 if self.tab == "history" else 1),
            reversible=self.campaign.reversible(self.id) if self.tab not in ("build", "optimise") else None,
        )
        self._draw_builds(sheet, values)

    def _draw_builds(self, sheet: Sheet, values: dict[str, object]) -> None:
        if self.tab != "optimise":
            self._results.children = ()
            return
        search = self.search_for(sheet)
        considered = self.considered(search)
        self._builds.show("pages/workshop/builds.html", **values, search=search, build=considered)
        if considered:
            self._chart.show(trade_offs(search, self.wishes.against, considered))
        self._results.children = (self._builds, self._chart) if considered else (self._builds,)

    @control
    def open(self, id: str) -> None:
        if id != self.player:
            self.check_gm()
        bench = self.drafts.bench()
        step: Step | None = None
        if picking := bench.picking and bench.picking.current == id:
            lacking = [location for location in Location if location not in bench.sheet(id).parts]
            self.location = lacking[0] if lacking else self.location
            step = "chassis" if lacking else "modules"
        self.remarks = None
        self.show(id, "build" if self.tab == "party" or picking else None, step)

    @control
    def new(self, at_random: bool = False) -> None:
        self.check_gm()
        self.remarks, id = None, actions.new_id()
        if at_random:
            self.drafts.roll(id, chance.completed)
        self.show(id, "build", "model")

    @control
    def copy(self) -> None:
        self.check_gm()
        original, id = self.drafts.bench().sheet(self.id), actions.new_id()
        self.drafts.put(id, creation.copy_of(original).robot)
        self.drafts.roll(id, chance.named)
        self.show(id, "build", "name")

    @control
    def discard(self) -> None:
        bench = self.drafts.bench()
        self.discarded = None if bench.saved(self.id) else bench.sheet(self.id)
        self.drafts.discard(self.id)
        self.show(step=None if bench.saved(self.id) else "model")

    @control
    def restore(self) -> None:
        if sheet := self.discarded:
            self.drafts.put(id := self.player or actions.new_id(), sheet.robot)
            self.discarded = None
            self.show(id, "build")

    @control
    def ask_to_remove(self, id: str | None) -> None:
        self.removing = id

    @control
    def remove(self, id: str) -> None:
        self.act(actions.RemoveRobot(id=id))
        self.drafts.discard(id)
        self.removing, self.just_removed = None, id
        self.show(actions.new_id(), "build", "model")

    @control
    def restore_robot(self, id: str) -> None:
        if not (robot := self.campaign.removed().get(id)):
            raise Refusal("That robot is already back in the campaign.")
        self.act(actions.RestoreRobot(id=id, robot=robot))
        self.show(id, "build")
