"""The page's controls, which are the same for every rule set. It keeps a game of each for each seat."""

from typing import Any, Literal

import ipywidgets
from pydantic import ValidationError

from mechatron import Refusal, limits
from mechatron.campaign import Campaign, View
from mechatron.dice import Answer, Choice, Dice, Driver, RandomDice
from mechatron.rulebook.names import fold
from workbook.pages.companions import editing
from workbook.pages.companions.exp import ExpTab
from workbook.pages.companions.inquisitor import InquisitorTab
from workbook.pages.companions.mechanoids import MechanoidsTab
from workbook.pages.companions.modules import ModulesTab
from workbook.pages.companions.sitting import Move, Sitting
from workbook.pages.companions.tab import Tab
from workbook.pages.page import Page, control, uploaded
from workbook.parts.boxes import box
from workbook.parts.old_chart import Charts

TABS: dict[str, Tab[Any, Any]] = {tab.key: tab for tab in (MechanoidsTab(), ModulesTab(), InquisitorTab(), ExpTab())}
RULINGS = "rulings"  # a view of every tab
Path = list[int | str]
Picks = dict[str, Any] | None  # what to ask about once a change is made, such as the Master that it adds


class CompanionsPage(Page):
    for_players = True

    def __init__(self, campaign: Campaign | None = None, *, player: str | None = None, dice: Driver | None = None):
        self.dice = dice or RandomDice()
        super().__init__(campaign, player=player)

    def build(self) -> list[ipywidgets.Widget]:
        wanted = fold(self.query.get("tab") or self.campaign.own("companions/tab") or "")
        self.tab = TABS.get(wanted) or next(iter(TABS.values()))
        self._announce = False  # whether the newest entry of the log is news
        self.charts = Charts("companion-charts")
        return [box("companions", self.panel.add_class("companion-panel"), self.charts)]

    def follow(self) -> None:
        """The campaign's game is nothing to this page, so it is drawn once and then after each control."""
        if not self.panel.html:
            self.redraw()

    @property
    def sitting(self) -> Sitting[Any]:
        """Read afresh each time, since this seat may have the page open twice."""
        return self._kept()[0]

    @sitting.setter
    def sitting(self, sitting: Sitting[Any]) -> None:
        self.campaign.keep_own(f"companions/{self.tab.key}", sitting.model_dump(mode="json"))

    @property
    def asked(self) -> Any:
        try:
            asked = self.tab.asked.model_validate(self.campaign.own(f"companions/{self.tab.key}/asked") or {})
        except ValidationError:
            asked = self.tab.asked()
        return asked if asked.view in (*self.tab.views, RULINGS) else asked.but(view=next(iter(self.tab.views)))

    @property
    def real_dice(self) -> bool:
        return bool(self.campaign.own("companions/real dice"))

    def draw(self, view: View) -> None:
        tab, (sitting, unreadable) = self.tab, self._kept()
        asked, waiting = tab.settled(sitting.state, self.asked), sitting.waiting(tab)
        findings = tab.findings(sitting.state, asked)
        self.charts.show(findings)
        self.panel.show(
            "pages/companions/page.html",
            **tab.names,
            TABS={key: each.rules.name for key, each in TABS.items()},
            tab=tab,
            views=tab.views | {RULINGS: "Rulings"},
            RULES=tab.rules,
            sitting=sitting,
            state=sitting.state,
            asked=asked,
            waiting=waiting,
            news=sitting.log[0] if self._announce and sitting.log and sitting.log[0].notes else None,
            real_dice=self.real_dice,
            unreadable=unreadable,
            limits=limits,
        )

    # Looking

    @control
    def open(self, value: str) -> None:
        self.tab, self._announce = TABS.get(value, self.tab), False
        self.campaign.keep_own("companions/tab", self.tab.key)
        self.set_address(tab=self.tab.key)

    @control
    def ask(self, path: Path, value: Any) -> None:
        asked, self._announce = editing.put(self.asked, path, value), False
        self.campaign.keep_own(f"companions/{self.tab.key}/asked", asked.model_dump(mode="json"))

    @control
    def show(self, value: str) -> None:
        self.ask(["view"], value)

    # Building

    @control
    def edit(self, path: Path, value: Any) -> None:
        self._change(editing.put(self.sitting.state, path, value), field=str(path))

    @control
    def add(self, path: Path, entry: Any, value: str | None = None, then: Picks = None) -> None:
        """To a list, or under the key `value`."""
        if value is None:
            self._change(editing.append(self.sitting.state, path, entry))
        elif value:
            self._change(editing.put(self.sitting.state, [*path, value], entry))
        self._pick(then)

    @control
    def remove(self, path: Path) -> None:
        self._change(editing.delete(self.sitting.state, path))

    @control
    def start_again(self) -> None:
        self._change(self.tab.example(), "Start again")

    @control
    def download(self, kind: Literal["txt", "json"]) -> None:
        state = self.sitting.state
        text = self.tab.text(state) if kind == "txt" else state.model_dump_json(indent=2)
        self.panel.send({"download": {"name": f"{self.tab.key}.{kind}", "text": f"{text}\n"}})

    @control
    def upload(self, value: str) -> None:
        self._change(editing.read(type(self.sitting.state), uploaded(value), self.tab.rules.name), "Open a file")

    # Playing

    @control
    def play(self, move: str, given: dict[str, Any], fields: dict[str, str] | None = None, then: Picks = None) -> None:
        self.sitting = self.sitting.begun(self.tab, Move(name=move, arguments=given | (fields or {})), *self._drivers)
        self._pick(then)
        self._announce = True

    @control
    def answer(self, key: str) -> None:
        self._answer(self._request().checked(key))

    @control
    def type_dice(self, fields: dict[str, str]) -> None:
        request = self._request()
        self._answer(request.read(fields) if isinstance(request, Dice) else "")

    @control
    def roll(self) -> None:
        self._answer(self.dice(self._request()) or "")

    @control
    def undo(self) -> None:
        self.sitting, self._announce = self.sitting.undone(), False

    @control
    def use_real_dice(self, value: bool) -> None:
        self.campaign.keep_own("companions/real dice", value)

    @property
    def _drivers(self) -> list[Driver]:
        return [] if self.real_dice else [self.dice]

    def _kept(self) -> tuple[Sitting[Any], bool]:
        """And whether what was kept could not be read."""
        example, kept = self.tab.example(), self.campaign.own(f"companions/{self.tab.key}")
        shape: Any = Sitting.__class_getitem__(type(example))
        try:
            return shape.model_validate(kept or {"state": example}), False
        except ValidationError:
            return shape(state=example), True

    def _request(self) -> Dice | Choice:
        sitting = self.sitting
        waiting = sitting.waiting(self.tab)
        if not waiting or not waiting.request or self.seen not in (None, sitting.revision):
            raise Refusal("That has been answered already.")
        return waiting.request

    def _answer(self, answer: Answer) -> None:
        self.sitting, self._announce = self.sitting.answered(self.tab, answer, *self._drivers), True

    def _change(self, state: object, title: str = "Edit", field: str | None = None) -> None:
        sitting = self.sitting
        sitting.check_idle(self.tab)
        self.sitting = sitting.changed(state, title, field=field)

    def _pick(self, picks: Picks) -> None:
        for name, value in (picks or {}).items():
            self.ask([name], value)
