"""The controls of a settlement."""

from mechatron import Refusal, limits
from mechatron.campaign import settlement
from mechatron.collective.settlement import Project, Settlement, planned
from mechatron.play import Scene
from mechatron.play.stage import Stage
from mechatron.play.world import settling
from mechatron.rulebook.names import find
from mechatron.rulebook.outside import SettlementDev
from workbook.pages.page import control
from workbook.pages.play import PlayPage


class SettlementTab(PlayPage):
    _community = False  # of the one that is about to be founded

    def settlement_tab(self, scene: Scene) -> dict[str, object]:
        home, rules = scene.settlement, scene.rules
        return {
            "home": home,
            "community": self._community,
            "plans": [planned(name, len(scene.robots), rules) for name in rules.settlement.projects],
            "hands": _hands(scene, home) if home else {},
            "SettlementDev": SettlementDev,
            "most_characters": limits.NAME_CHARACTERS,
        }

    @control
    def pick_kind(self, community: bool) -> None:
        self._community = community

    @control
    def found(self, fields: dict[str, str]) -> None:
        ark = {dev: _number(fields, dev, dev.label) for dev in SettlementDev} if self._community else None
        self.act(settlement.FoundSettlement(name=fields.get("name", ""), ark=ark))

    @control
    def rename(self, fields: dict[str, str]) -> None:
        self.act(settlement.RenameSettlement(name=fields.get("name", "")))

    @control
    def set_level(self, dev: SettlementDev, fields: dict[str, str]) -> None:
        self.act(settlement.SetSettlementDev(dev=dev, level=_number(fields, "level", dev.label)))

    @control
    def begin_project(self, name: str) -> None:
        self.act(settlement.BeginProject(project=name))

    @control
    def begin_own_project(self, fields: dict[str, str]) -> None:
        project = Project(
            name=fields.get("name", ""),
            points=_number(fields, "points", "Work points"),
            programs=(fields.get("program", ""),),
            raises=SettlementDev(find(fields.get("raises", ""), SettlementDev, "DEV")),
            bonus_dice=_number(fields, "dice", "D6 that it adds", limits.DICE),
        )
        self.act(settlement.BeginProject(project=project))

    @control
    def have_project(self, name: str) -> None:
        self.act(settlement.BeginProject(project=Project(name=name, points=0)))

    @control
    def work(self, project: str, id: str) -> None:
        self.act(settlement.WorkOnProject(project=project, id=id))

    @control
    def add_work(self, project: str) -> None:
        self.act(settlement.AddWork(project=project))

    @control
    def drop_project(self, project: str) -> None:
        self.act(settlement.DropProject(project=project))

    @control
    def draw_power(self) -> None:
        self.act(settlement.DrawPower())

    @control
    def reset_pool(self, fields: dict[str, str]) -> None:
        self.act(settlement.ResetZonePool(other_points=_number(fields, "points", "Mutation and Feral Points")))


def _hands(scene: Scene, home: Settlement) -> dict[str, list[settling.Hand]]:
    """For each project that is under way."""
    robots = [Stage(scene)[sheet.id] for sheet in scene.sheets]
    return {each.name: [settling.hand(robot, home, each) for robot in robots] for each in home.projects if each.left}


def _number(fields: dict[str, str], key: str, label: str, most: int = limits.FIGURE) -> int:
    typed = fields.get(key, "").strip()
    if not typed.isdecimal() or len(typed) > len(str(most)) or int(typed) > most:
        raise Refusal(f"{label}: type a whole number from 0 to {most:,}.")
    return int(typed)
