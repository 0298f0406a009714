"""What is done to a robot once it is in the campaign: XP, parts, gear, trade and its history."""

from typing import Literal

from mechatron import limits
from mechatron.campaign import actions, life
from mechatron.play.deeds import Intent
from mechatron.robot.market import Kind
from mechatron.rulebook import Location
from workbook.pages.page import control
from workbook.pages.workshop.bench import BenchPage


class LivingPage(BenchPage):
    yeses: frozenset[str] = frozenset()
    extra_xp = 0
    wreck = ""  # the stat block that is being salvaged
    stall: Kind | Literal["own"] = "item"
    price: int | None = None  # the GM's, in place of the usual

    @control
    def answer_question(self, question: str, value: bool) -> None:
        self.yeses = self.yeses | {question} if value else self.yeses - {question}

    @control
    def change_extra_xp(self, by: Literal[-1, 1]) -> None:
        self.extra_xp += by

    @control
    def award_xp(self) -> None:
        self.act(life.AwardXp(id=self.id, yeses=sorted(self.yeses), extra=self.extra_xp))
        self.yeses, self.extra_xp = frozenset(), 0

    @control
    def raise_program(self, name: str) -> None:
        self.act(life.RaiseProgram(id=self.id, program=name))

    @control
    def add_function(self, name: str) -> None:
        self.act(life.AddFunction(id=self.id, function=name))

    @control
    def fit_part(self, name: str) -> None:
        self.act(life.FitPart(id=self.id, part=name))

    @control
    def pick_wreck(self, value: str) -> None:
        self.wreck = value

    @control
    def salvage(self, location: Location) -> None:
        self.act(life.Salvage(id=self.id, stat_block=self.wreck, location=location))

    @control
    def start_job(self, deed: Literal["install", "mount", "connect", "Repair"], subject: str | None = None) -> None:
        """Open the picks for a Repair roll, with the best tool in hand."""
        self._actor(scene := self.scene())
        tools = (tool for tool in scene.sheet(self.id).tools("Repair").values() if tool.bonus and not tool.when)
        best = max((tool for tool in tools if tool.label != subject), key=lambda tool: tool.bonus, default=None)
        self._picked, self._group, self._deed = self.id, "Gear", deed
        self._intent = Intent(subject=subject, target=self.id, tool=best and best.label)

    @control
    def stash(self, item: str, stashed: bool) -> None:
        self.act(life.Stash(id=self.id, item=item, stashed=stashed))

    @control
    def stock(self, item: str, amount: int) -> None:
        self.act(actions.Do(id=self.id, deed="stock", subject=item, amount=max(0, amount)))

    @control
    def go_to_stall(self, value: Kind | Literal["own"]) -> None:
        self.stall = value
        self.show(tab="market")

    @control
    def name_price(self, value: bool) -> None:
        self.price = 0 if value else None

    @control
    def change_price(self, by: Literal[-1, 1]) -> None:
        self.price = max(0, min((self.price or 0) + by, limits.DICE))

    @control
    def buy(self, kind: Kind, name: str) -> None:
        self.act(life.Buy(id=self.id, kind=kind, name=name, price=self.price))

    @control
    def sell(self, kind: Kind, name: str) -> None:
        self.act(life.Sell(id=self.id, kind=kind, name=name, price=self.price))

    @control
    def give(self, kind: Kind, name: str, value: str) -> None:
        if value:
            self.act(life.Give(id=self.id, other=value, kind=kind, name=name))

    @control
    def take_back(self, number: int) -> None:
        self.campaign.take_back(number, seen=self.seen)
