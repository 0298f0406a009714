"""A unit's sheet, on which the GM can change any figure."""

from typing import Any, Literal

import traitlets

from mechatron import Sheet
from mechatron.campaign import actions, gm
from workbook.parts.panel import control
from workbook.parts.seated import Seated
from workbook.widgets.turn_order import is_there, known_unit


class Overrides(Seated):
    """The sheet of the `unit` with this id, folded away, with a stepper for each figure. It is blank for None."""

    first = ("campaign", "unit")
    for_players = False
    unit = traitlets.Unicode(None, allow_none=True)

    @traitlets.validate("unit")
    def _known(self, proposal: Any) -> str | None:
        return known_unit(self.scene, proposal.value)

    def draw(self) -> dict[str, object] | None:
        if not self.unit or not is_there(self.scene, self.unit) or self.view.waiting:
            return None
        return {"sheet": (sheet := self.scene.sheet(self.unit)), "figures": self._figures(sheet)}

    def _figures(self, sheet: Sheet) -> dict[str, tuple[str, int]]:
        """Return the label and the value of each figure that the unit has."""
        figures = {str(attribute): (sheet.word(attribute), score) for attribute, score in sheet.scores.items()}
        figures["armor"] = "Armor", sheet.armor
        if not sheet.npc:
            figures["energy"] = "EP", sheet.energy
        if self.scene.conflict and (combatant := self.scene.conflict.combatant(sheet.id)):
            figures["initiative"] = "Initiative next turn", combatant.initiative + combatant.next_initiative
        return figures

    @control
    def override(self, id: str, figure: gm.Figure, by: Literal[-1, 1]) -> None:
        _, value = self._figures(self.scene.sheet(id)).get(figure, ("", 0))
        self.act(gm.Override(id=id, figure=figure, value=value + by))

    @control
    def break_module(self, id: str, module: str, broken: bool) -> None:
        self.act(gm.OverrideModule(id=id, module=module, broken=broken))

    @control
    def set_online(self, id: str, value: bool) -> None:
        self.act(actions.SetOnline(id=id, online=value))

    @control
    def rename(self, id: str, fields: dict[str, str]) -> None:
        self.act(gm.Rename(id=id, name=fields.get("name", "")))
