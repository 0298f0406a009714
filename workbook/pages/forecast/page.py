"""The forecast's controls. Each changes the question, and the fights for it are played in the background."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Literal, TypeVar

import ipywidgets
from pydantic import ValidationError

from mechatron import Refusal, limits, robot
from mechatron.campaign import View
from mechatron.forecast import Balance, Comparison, Encounter, Forecast, Member, Run, Tactics, balancing, replay
from mechatron.forecast.estimates import CONFIDENCE
from mechatron.forecast.reference import Fight
from mechatron.forecast.runs import new_seed
from mechatron.play import Scene
from mechatron.rulebook import Range
from mechatron.rulebook.names import find
from mechatron.rulebook.values import Value, first_fault
from workbook.charts import fights as charts
from workbook.charts.plot import Finding
from workbook.pages.forecast.changes import Change, changes
from workbook.pages.forecast.question import Question, Which, has_pool, is_two_sided, lined_up
from workbook.pages.forecast.wording import TACTICS, TERMS
from workbook.pages.page import Page, control, uploaded
from workbook.parts.background import Background
from workbook.parts.boxes import box
from workbook.parts.old_chart import Charts
from workbook.parts.old_panel import Panel

V = TypeVar("V", bound=Value)
Tab = Literal["costs", "balance", "compare", "replay"]
_KEPT = "forecast"


class ForecastPage(Page):
    tab: Tab = "costs"
    spoilers = False
    varied = (1, 0)  # the side and the member whose number Balance varies
    compared, change = (0, 0), ""  # whom Compare changes, and how
    sample = 0  # which fight Replay shows

    def build(self) -> list[ipywidgets.Widget]:
        self.question = self._recalled(self.scene())
        self.forecast, self.variant = Background[Forecast](self.redraw), Background[Forecast](self.redraw)
        self.balance, self.replayed = Background[Balance](self.redraw), Background[Fight](self.redraw)
        self.verdict, self.tabs, self.details = (Panel(self.respond) for _ in range(3))
        self.charts = Charts("forecast-charts")
        rest = box("stack forecast-rest", self.tabs, self.charts, self.details)
        return [box("forecast", self.verdict, self.panel.add_class("forecast-ask"), rest)]

    def view(self) -> View:
        return self.campaign.view(entries=0)

    def draw(self, view: View) -> None:
        scene = view.scene
        self.question, encounter, refusal, offered = self.question.in_scene(scene), None, "", {}
        try:
            encounter = self.question.encounter(scene)
            offered = self._play(encounter)
        except Refusal as why_not:
            encounter, refusal = None, str(why_not)
            self.forecast.forget()
        found = None if refusal else self.forecast.latest
        comparison = self._comparison(offered)
        values = {"page": self, "asked": self.question, "encounter": encounter, "forecast": found, "scene": scene}
        refusal = refusal or self.forecast.refusal
        self.verdict.show("pages/forecast/verdict.html", **values, refusal=refusal, CONFIDENCE=CONFIDENCE)
        self.tabs.show("pages/forecast/tabs.html", **values, offered=offered, comparison=comparison)
        self.details.show("pages/forecast/details.html", **values, TACTICS=TACTICS)
        self.panel.show(
            "pages/forecast/ask.html",
            **values,
            prepared=[name for name, npcs in self._prepared().items() if npcs],
            has_pool=has_pool(scene),
            under_way=is_two_sided(scene),
            TACTICS=TACTICS,
            TERMS=TERMS,
            DEFAULT_TACTICS=Tactics(),
            most_bytes=limits.FILE_BYTES,
        )
        findings = list(self._findings(found, comparison)) if found else []
        self.charts.show(findings)

    def _play(self, encounter: Encounter) -> dict[str, Change]:
        """Start whatever the open tab needs. Returns the changes that Compare offers."""
        fights, seed, offered = self.question.fights, self.question.seed, {}
        self.varied = self.varied if self.varied[1] < len(encounter.sides[self.varied[0]].members) else (1, 0)
        self.compared = self.compared if self.compared[1] < len(encounter.sides[self.compared[0]].members) else (0, 0)
        self.forecast.want((encounter, fights, seed), lambda: iter(Run(encounter, fights, seed)))
        if self.tab == "balance" and not self.question.live:
            side, member = self.varied
            alone = encounter.with_side(side, encounter.sides[side].with_member(member, count=1))
            self.balance.want((alone, self.varied, seed), partial(balancing, alone, side, member, seed=seed))
        else:
            self.balance.suspend()
        if self.tab == "compare" and (change := (offered := changes(encounter, *self.compared)).get(self.change)):
            changed = encounter.with_side(self.compared[0], change.side)
            self.variant.want((changed, fights, seed), lambda: iter(Run(changed, fights, seed)))
        else:
            self.variant.suspend()
        if self.tab == "replay":
            sample = seed + self.sample
            self.replayed.want((encounter, sample), lambda: iter([replay(encounter, sample)]))
        return offered

    def _comparison(self, offered: dict[str, Change]) -> Comparison | None:
        before, after = self.forecast, self.variant
        if self.change in offered and before.latest and after.latest and not before.stale and not after.stale:
            return Comparison(before.latest, after.latest)
        return None

    def _findings(self, forecast: Forecast, comparison: Comparison | None) -> Iterator[Finding]:
        if self.tab == "costs":
            yield from (charts.endings.finding(forecast), charts.losses.finding(forecast))
        elif self.tab == "balance" and self.balance.latest and not self.question.live:
            yield charts.numbers.finding(self.balance.latest)
        elif comparison:
            yield charts.change.finding(comparison, self.compared[0])

    def _recalled(self, scene: Scene) -> Question:
        question = Question.first(scene)
        with suppress(ValidationError):  # nothing is kept yet
            question = Question.model_validate(self.campaign.recall(_KEPT))
        if npcs := self._prepared().get(self.query.get("encounter", "")):
            question = Question(sides=lined_up(scene, npcs))  # on the defaults, as the GM's screen had it
        return question

    def _prepared(self) -> dict[str, dict[str, int]]:
        return self.campaign.recall("encounters") or {}

    def _ask(self, question: Question) -> None:
        self.question = question
        self.campaign.remember(_KEPT, question.model_dump(mode="json"))
        if self.query.pop("encounter", None):  # or a reload would go back to it
            self.set_address()

    def _member(self, side: Which, member: int) -> Member:
        if member not in range(len(members := self.question.sides[side].members)):
            raise Refusal("That one is no longer on this side.")
        return members[member]

    def _with_members(self, side: Which, members: list[Member]) -> None:
        """A side that is emptied loses its name, and is then called after its new members."""
        old = self.question.sides[side]
        self._ask(self.question.with_side(side, old.but(members=tuple(members), name=old.name if members else "")))

    # The sides

    @control
    def follow_the_fight(self) -> None:
        self._ask(self.question.but(live=True))

    @control
    def line_up(self, encounter: str | None = None) -> None:
        npcs = None if encounter is None else self._prepared().get(encounter, {})
        self._ask(self.question.between(*lined_up(self.scene(), npcs)))

    @control
    def add(self, side: Which, value: str) -> None:
        """`value` is `unit/` and an id, or `block/` and the name of a stat block."""
        (kind, _, name), scene = value.partition("/"), self.scene()
        if not name:
            return
        new = (
            Member.of(scene.sheet(name))
            if kind == "unit"
            else Member(who=find(name, scene.rules.stat_blocks, "stat block"))
        )
        members = list(self.question.sides[side].members)
        if (at := next((at for at, old in enumerate(members) if old.but(count=1) == new), None)) is not None:
            self.count(side, at, 1)
        else:
            self._with_members(side, [*members, new])

    @control
    def add_file(self, side: Which, value: str) -> None:
        new = Member(who=robot.loads(uploaded(value), self.scene().rules))
        self._with_members(side, [*self.question.sides[side].members, new])

    @control
    def count(self, side: Which, member: int, by: int) -> None:
        count, members = self._member(side, member).count + by, list(self.question.sides[side].members)
        members[member : member + 1] = [members[member].but(count=count)] if count > 0 else []
        self._with_members(side, members)

    @control
    def undo_refits(self, side: Which, member: int) -> None:
        self._member(side, member)
        self._ask(self.question.with_side(side, self.question.sides[side].with_member(member, refits=())))

    @control
    def take_cover(self, side: Which, value: str) -> None:
        cover = find(value, self.scene().rules.conflict.cover, "kind of cover") if value else None
        self._ask(self.question.with_side(side, self.question.sides[side].but(cover=cover)))

    @control
    def set_tactic(self, side: Which, name: str, value: str) -> None:
        old = self.question.sides[side]
        self._ask(self.question.with_side(side, old.but(tactics=_typed(old.tactics, name, value))))

    @control
    def show_spoilers(self, value: bool) -> None:
        self.spoilers = value

    # How they meet, and the run

    @control
    def start_at(self, distance: Range) -> None:
        self._ask(self.question.but(distance=distance))

    @control
    def give_surprise(self, side: Which | None) -> None:
        self._ask(self.question.but(surprise=side))

    @control
    def set_term(self, name: str, value: str) -> None:
        self._ask(self.question.but(terms=_typed(self.question.terms, name, value)))

    @control
    def use_real_pool(self, value: bool) -> None:
        self._ask(self.question.but(real_pool=value))

    @control
    def run(self, fields: dict[str, str]) -> None:
        """With no seed, it takes new dice."""
        fights, seed = (
            _whole(fields.get(name, ""), what) for name, what in (("fights", "Fights"), ("seed", "The seed"))
        )
        if fights == 0:
            raise Refusal("A run takes at least one fight.")
        limits.within(fights or 0, limits.FIGHTS, "fights in a run")
        self._ask(self.question.but(fights=fights, seed=new_seed() if seed is None else seed))
        self.resume()

    @control
    def cancel(self) -> None:
        for work in self.forecast, self.variant, self.balance:
            work.cancel()

    @control
    def resume(self) -> None:
        for work in self.forecast, self.variant, self.balance:
            work.forget()

    # The tabs

    @control
    def open(self, value: Tab) -> None:
        self.tab = value

    @control
    def vary(self, value: str) -> None:
        self.varied = _place(value)

    @control
    def take_number(self, number: int) -> None:
        side: Which = 1 if self.varied[0] else 0
        self.count(side, self.varied[1], number - self._member(side, self.varied[1]).count)

    @control
    def compare_for(self, value: str) -> None:
        self.compared = _place(value)

    @control
    def compare(self, value: str) -> None:
        self.change = value

    @control
    def keep_change(self) -> None:
        change = changes(self.question.encounter(self.scene()), *self.compared).get(self.change)
        if not change or self.question.live:
            raise Refusal("There is no change to keep.")
        self._ask(self.question.with_side(1 if self.compared[0] else 0, change.side))
        self.change = ""

    @control
    def another_fight(self) -> None:
        self.sample += 1


def _typed(old: V, name: str, value: str) -> V:
    """With one field as it was typed. An empty one is still being typed, and changes nothing."""
    if not value.strip():
        return old
    try:
        return old.model_validate(dict(old) | {name: value.strip()})
    except ValidationError as error:
        raise Refusal(f"{(TACTICS | TERMS)[name].label}: {first_fault(error)[1].replace('Input', 'this')}.") from error


def _whole(typed: str, what: str) -> int | None:
    """As in `100000`, `100,000` or `100 000`."""
    if not re.fullmatch(r"\d{0,30}|\d{1,3}([,.\s_]\d{3}){1,9}", typed := typed.strip()):
        raise Refusal(f"{what} should be a whole number, such as 1000.")
    return int(re.sub(r"\D", "", typed)) if typed else None


def _place(value: str) -> tuple[int, int]:
    """A side and one of its members, from `1/0`."""
    if not (found := re.fullmatch(r"([01])/(\d{1,3})", value)):
        raise Refusal("Choose one of the combatants.")
    return int(found[1]), int(found[2])
