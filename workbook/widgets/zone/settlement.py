"""Founding a settlement, and its Development Levels."""

from mechatron import limits
from mechatron.campaign import settlement
from mechatron.rulebook.outside import SettlementDev
from workbook.parts.panel import control
from workbook.widgets.zone.figures import WithFigures
from workbook.widgets.zone.typed import whole_number


class SettlementLevels(WithFigures):
    """The form that founds a settlement, and after that its name, its levels and what it has built."""

    kept = {"community": bool}
    community = False  # of the one that is about to be founded

    def shown(self) -> dict[str, object]:
        return {"home": self.scene.settlement, "devs": SettlementDev, "most_characters": limits.NAME_CHARACTERS}

    @control
    def pick_kind(self, community: bool) -> None:
        self.community = community

    @control
    def found(self, fields: dict[str, str]) -> None:
        ark = {dev: whole_number(fields, dev, dev.label) for dev in SettlementDev} if self.community else None
        self.act(settlement.FoundSettlement(name=fields.get("name", ""), ark=ark))

    @control
    def rename(self, fields: dict[str, str]) -> None:
        self.act(settlement.RenameSettlement(name=fields.get("name", "")))

    @control
    def set_level(self, dev: SettlementDev, fields: dict[str, str]) -> None:
        self.act(settlement.SetSettlementDev(dev=dev, level=whole_number(fields, "level", dev.label)))

    @control
    def lose_project(self, project: str) -> None:
        self.act(settlement.DropProject(project=project))

    @control
    def draw_power(self) -> None:
        self.act(settlement.DrawPower())
