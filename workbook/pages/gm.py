"""The GM's screen: the conflict page's parts, with secrets, requests and overrides, on one screen."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from mechatron import Refusal, limits
from mechatron.campaign import View, actions, gm
from mechatron.campaign.actions import Action
from mechatron.dice import Answer
from mechatron.robot.unit import prose, tidy
from mechatron.rulebook import Dev
from mechatron.rulebook.names import find
from workbook.pages import secret_rolls
from workbook.pages.conflict import ConflictPage
from workbook.pages.page import control
from workbook.pages.verdicts import Verdicts

Tool = Literal["npcs", "encounters", "ask", "dice", "scene"]
Encounters = dict[str, dict[str, int]]  # by name, then by stat block


class GmPage(ConflictPage, Verdicts):
    tool: Tool = "npcs"
    program, modification = "Scan", 0  # of the roll to ask for

    def draw(self, view: View) -> None:
        self.panel.show(
            "pages/gm.html",
            **self.staging(view),
            page=self,
            choices=(choices := self.choices),
            notes=self.campaign.recall("notes") or "",
            encounters=(encounters := self._encounters()),
            verdicts=self.verdicts(view.scene, encounters, self.tool, choices.preparing),
            rolls=self.campaign.rolls() if self.tool == "dice" else {},
        )

    @property
    def in_secret(self) -> bool:
        return self.choices.in_secret

    def act(self, action: Action) -> None:
        secret = self.in_secret and secret_rolls.is_roll(action, self.scene())
        with self._using_up_the_secret():
            self.campaign.act(action, seen=self.seen, secret=secret)

    def reply(self, answer: Answer | None) -> None:
        with self._using_up_the_secret():
            super().reply(answer)

    @contextmanager
    def _using_up_the_secret(self) -> Iterator[None]:
        """Untick *Roll in secret* if the step that is taken inside ends a secret roll."""
        if not self.in_secret:
            yield
            return
        latest = max((entry.number for entry in self.campaign.view(entries=1).log), default=0)
        yield
        if secret_rolls.was_made(self.view(), after=latest):
            self.choose(in_secret=False)

    @control
    def pick_tool_tab(self, value: Tool) -> None:
        self.tool = value

    @control
    def keep_secret(self, value: bool) -> None:
        self.choose(in_secret=value)

    @control
    def write_notes(self, value: str) -> None:
        self.campaign.remember("notes", prose(value) or None)

    # NPCs

    @control
    def add_hidden(self, value: bool) -> None:
        self.choose(hidden=value)

    @control
    def add(self, name: str) -> None:
        if not (choices := self.choices).preparing:
            self._add(actions.AddNpcs(stat_block=name, number=self._number, hidden=choices.hidden))
            return
        self.count_in(choices.preparing, find(name, self.scene().rules.stat_blocks, "stat block"), self._number)

    @control
    def hide(self, id: str, hidden: bool) -> None:
        self.act(gm.Hide(id=id, hidden=hidden))

    @control
    def rename(self, id: str, fields: dict[str, str]) -> None:
        self.act(gm.Rename(id=id, name=fields.get("name", "")))

    # Encounters

    @control
    def prepare(self, fields: dict[str, str]) -> None:
        if not (name := tidy(fields.get("name", ""))):
            raise Refusal("Give the encounter a name.")
        encounters = self._encounters()
        limits.within(len({*encounters, name}), limits.ROWS, "prepared encounters")
        self.campaign.remember("encounters", {name: {}} | encounters)
        self.fill(name)

    @control
    def fill(self, encounter: str | None) -> None:
        self.choose(preparing=encounter)
        self.tool = "npcs" if encounter else "encounters"

    @control
    def count_in(self, encounter: str, name: str, by: int) -> None:
        encounters = self._encounters()
        npcs = encounters.get(encounter, {})
        npcs = {block: n for block, n in (npcs | {name: npcs.get(name, 0) + by}).items() if n > 0}
        limits.within(sum(npcs.values()), limits.COMBATANTS, "combatants in a conflict")
        self.campaign.remember("encounters", encounters | {encounter: npcs})

    @control
    def forget(self, encounter: str) -> None:
        self.campaign.remember(
            "encounters", {name: npcs for name, npcs in self._encounters().items() if name != encounter}
        )
        if self.choices.preparing == encounter:
            self.choose(preparing=None)

    @control
    def bring_on(self, encounter: str, hidden: bool) -> None:
        self._add(gm.AddEncounter(name=encounter, npcs=self._encounters().get(encounter, {}), hidden=hidden))

    def _encounters(self) -> Encounters:
        return self.campaign.recall("encounters") or {}

    # Rolls

    @control
    def pick_program(self, value: str) -> None:
        self.program = value

    @control
    def modify_request(self, by: Literal[-1, 1]) -> None:
        self.modification += by

    @control
    def ask(self, ids: list[str]) -> None:
        """One who cannot roll does not hold up the others."""
        limits.within(len(ids), limits.ASKED, "robots asked for a roll at once")
        refusals, secret = [], self.in_secret
        if self.seen not in (None, self.view().revision):
            raise Refusal("The game had already moved on, so that was not done again. Here is how it stands.")
        with self._using_up_the_secret():
            for id in ids:
                request = gm.AskForRoll(id=id, program=self.program, modification=self.modification)
                try:
                    self.campaign.act(request, secret=secret)
                except Refusal as refusal:
                    refusals.append(str(refusal))
        if refusals:
            raise Refusal(" ".join(dict.fromkeys(refusals)))

    @control
    def bring_forward(self, id: str) -> None:
        self.campaign.bring_forward(id)

    @control
    def overrule(self, roll: int, fields: dict[str, str]) -> None:
        self.campaign.overrule(roll, fields, seen=self.seen)

    # Overrides

    @control
    def override(self, id: str, figure: gm.Figure, to: int) -> None:
        self.act(gm.Override(id=id, figure=figure, value=to))

    @control
    def break_module(self, id: str, module: str, broken: bool) -> None:
        self.act(gm.OverrideModule(id=id, module=module, broken=broken))

    @control
    def override_dev(self, dev: Dev, to: int) -> None:
        self.act(gm.OverrideDev(dev=dev, level=max(0, to)))
