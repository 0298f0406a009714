"""A settlement's projects: beginning them, and working on them."""

from mechatron import limits
from mechatron.campaign import settlement
from mechatron.collective.settlement import Project, Settlement, planned
from mechatron.play import Scene
from mechatron.play.stage import Stage
from mechatron.play.world import settling
from mechatron.rulebook.names import find
from mechatron.rulebook.outside import SettlementDev
from workbook.parts.panel import control
from workbook.widgets.zone.figures import WithFigures
from workbook.widgets.zone.typed import whole_number


class SettlementProjects(WithFigures):
    """The projects that are under way, with who can work on each, then those that can be begun."""

    def shown(self) -> dict[str, object]:
        scene = self.scene
        return {
            "home": scene.settlement,
            "plans": [planned(name, len(scene.robots), scene.rules) for name in scene.rules.settlement.projects],
            "hands": _hands(scene, scene.settlement) if scene.settlement else {},
            "most_characters": limits.NAME_CHARACTERS,
        }

    @control
    def begin_project(self, name: str) -> None:
        self.act(settlement.BeginProject(project=name))

    @control
    def begin_own_project(self, fields: dict[str, str]) -> None:
        project = Project(
            name=fields.get("name", ""),
            points=whole_number(fields, "points", "Work points"),
            programs=(fields.get("program", ""),),
            raises=SettlementDev(find(fields.get("raises", ""), SettlementDev, "DEV")),
            bonus_dice=whole_number(fields, "dice", "D6 that it adds", limits.DICE),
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


def _hands(scene: Scene, home: Settlement) -> dict[str, list[settling.Hand]]:
    """Return what each robot can do for each project that is under way."""
    robots = [Stage(scene)[sheet.id] for sheet in scene.sheets]
    return {each.name: [settling.hand(robot, home, each) for robot in robots] for each in home.projects if each.left}
