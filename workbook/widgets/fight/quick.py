"""Selecting several units, and the quick row that rules on all of them in one step."""

from typing import Any, Literal

import traitlets

from mechatron import Refusal, limits
from mechatron.campaign.fight import HideAll, Rule, Tag
from mechatron.campaign.npc_turns import GiveTactic
from mechatron.robot.unit import tidy
from workbook.parts.panel import control
from workbook.parts.seated import Seated
from workbook.widgets.turn_order import is_there, known_unit
from workbook.widgets.zone.typed import whole_number

HAZARDS = {"damage": "Damage", "fall": "Yards", "explosion": "Blast Power"}  # what the amount is, by deed


class Selecting(Seated):
    """The part of `FightPicture` that `quick.html` draws."""

    selected = traitlets.List(traitlets.Unicode())
    selecting = False  # a press on a unit selects it, and does not choose it

    @traitlets.validate("selected")
    def _all_known(self, proposal: Any) -> list[str]:
        return [id for id in dict.fromkeys(proposal.value) if known_unit(self.scene, id)]

    def update(self) -> None:
        super().update()
        self.selected = [id for id in self.selected if is_there(self.scene, id)]
        self.selecting = self.player is None and (self.selecting or bool(self.selected))

    def _ids(self) -> tuple[str, ...]:
        self.check_gm()
        if not self.selected:
            raise Refusal("Select at least one unit.")
        return tuple(self.selected)

    @control
    def select_several(self, value: bool) -> None:
        self.check_gm()
        self.selecting, self.selected = value, []

    @control
    def select_units(self, ids: list[str]) -> None:
        """Add these to the selection or, if it has them all, take them out."""
        self.check_gm()
        others = [id for id in self.selected if id not in ids]
        self.selected = others if set(ids) <= set(self.selected) else others + ids

    @control
    def deal(self, fields: dict[str, str]) -> None:
        if (deed := fields.get("deed", "damage")) not in HAZARDS:
            raise Refusal("Choose damage, a fall or a blast.")
        ids, amount = self._ids(), whole_number(fields, "amount", HAZARDS[deed], limits.DICE)
        self.act(Rule(ids=ids, deed=deed, amount=amount, switches=("Ignores armor",) * ("pierces" in fields)))

    @control
    def tag_units(self, fields: dict[str, str]) -> None:
        ids, turns = self._ids(), fields.get("turns", "").strip()
        count = whole_number({"turns": turns.lower().rstrip("turns")}, "turns", "Turns", limits.TURNS) if turns else 0
        self.act(Tag(ids=ids, text=tidy(fields.get("tag", "")), turns=count or None))

    @control
    def untag_units(self, text: str) -> None:
        self.act(Tag(ids=self._ids(), text=text, lifted=True))

    @control
    def hide_units(self, hidden: bool) -> None:
        """Hiding and revealing can give an NPC another id, under which it stays selected."""
        before = set(self.scene.npcs)
        self.act(HideAll(ids=self._ids(), hidden=hidden))
        self.selected = [*self.selected, *(id for id in self.scene.npcs if id not in before)]

    @control
    def give_tactic(self, value: str) -> None:
        if value:
            self.act(GiveTactic(ids=self._ids(), tactic=value))

    @control
    def send_away(self, deed: Literal["leave", "remove"]) -> None:
        self.act(Rule(ids=self._ids(), deed=deed))
        self.selected = []
