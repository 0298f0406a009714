"""The GM's actions for the robots' new home in the Zone."""

from typing import Annotated

from pydantic import Field

from mechatron import limits
from mechatron.campaign.actions import Action
from mechatron.collective import settlement
from mechatron.collective.settlement import Level, Project, Settlement
from mechatron.dice import Note, Procedure
from mechatron.play import Scene, fiat
from mechatron.play.gear import artifacts
from mechatron.play.perform import perform
from mechatron.play.world import clock, settling
from mechatron.refusal import Refusal
from mechatron.robot.unit import Name
from mechatron.rulebook.outside import SettlementDev


def _home(scene: Scene) -> Settlement:
    if not scene.settlement:
        raise Refusal("The robots have no settlement yet.")
    return scene.settlement


class FoundSettlement(Action, key="found-settlement", titled="A new home"):
    """Found the robots' new home: a Collective of robots, or a Community with the levels of its `ark`."""

    name: Name
    ark: dict[SettlementDev, Level] | None = None

    def play(self, scene: Scene) -> Procedure[Scene]:
        if scene.settlement:
            raise Refusal(f"The robots already have {scene.settlement.name}.")
        home = Settlement.founded(self.name, scene.rules, self.ark)
        yield Note.of(settlement.RULE, "founded", name=home.name, form=home.kind)
        if not scene.setting.outside:
            scene = yield from perform(scene, lambda stage: clock.travel(stage, outside=True))
        if scene.zone_pool is None:
            scene = scene.but(scene.setting.but(pool=scene.but(home).zone_pool))
        return (yield from perform(scene.but(home), artifacts.explain))


class RenameSettlement(Action, key="rename-settlement"):
    """Give the settlement a new name."""

    name: Name

    def title(self, scene: Scene) -> str:
        return f"Rename {_home(scene).name}"

    def play(self, scene: Scene) -> Procedure[Scene]:
        if not self.name:
            raise Refusal("Give the settlement a name.")
        yield Note.of(settlement.RULE, "settlement-renamed", name=self.name)
        return scene.but(_home(scene).but(name=self.name))


class SetSettlementDev(Action, key="set-settlement-dev", titled="Override: {dev.label}"):
    """Set the level of one of the settlement's DEVs."""

    dev: SettlementDev
    level: Level

    def play(self, scene: Scene) -> Procedure[Scene]:
        after = _home(scene).with_level(self.dev, self.level)
        yield Note.of(
            fiat.RULE, "level-changes", dev=self.dev.label, before=_home(scene).levels[self.dev], after=self.level
        )
        return (yield from perform(scene.but(after), artifacts.explain))


class BeginProject(Action, key="begin-project", titled="A new project"):
    """Begin a project in the settlement: one of the book's by its name, or the GM's own."""

    project: Project | Name

    def play(self, scene: Scene) -> Procedure[Scene]:
        project = self.project
        if isinstance(project, str):
            project = settlement.planned(project, len(scene.robots), scene.rules)
        return scene.but((yield from settlement.begin(_home(scene), project, scene.rules)))


class WorkOnProject(Action, key="work-on-project", titled="{unit} works on {project}"):
    """Have a robot roll for its work on a project."""

    project: Name
    id: str

    def play(self, scene: Scene) -> Procedure[Scene]:
        return perform(scene, lambda stage: settling.work(stage[self.id], _home(scene), self.project))

    def unit(self, scene: Scene) -> str | None:
        return self.id


class AddWork(Action, key="add-work", titled="Others work on {project}"):
    """Add work points to a project for those whom the workbook does not roll for, such as a player's mutant."""

    project: Name
    points: Annotated[int, Field(ge=1, le=limits.FIGURE)] = 1

    def play(self, scene: Scene) -> Procedure[Scene]:
        after = yield from settlement.advance(_home(scene), self.project, self.points)
        return (yield from perform(scene.but(after), artifacts.explain))


class DropProject(Action, key="drop-project", titled="Drop {project}"):
    """Give up a project, or lose a finished one. Any DEV that it gave stays."""

    project: Name

    def play(self, scene: Scene) -> Procedure[Scene]:
        home = _home(scene)
        if not (project := home.project(self.project)):
            raise Refusal(f"{home.name} has no project called {self.project}.")
        yield Note.of(settlement.RULE, "project-dropped", name=home.name, project=project.name)
        return scene.but(home.but(projects=tuple(other for other in home.projects if other is not project)))


class DrawPower(Action, key="draw-power", titled="Charge at the Power Plant"):
    """Charge the robots at the settlement's Power Plant."""

    def play(self, scene: Scene) -> Procedure[Scene]:
        return perform(scene, lambda stage: settling.draw_power(stage, _home(scene)))


class ResetZonePool(Action, key="reset-zone-pool", titled="Reset the GM’s pool"):
    """Start the GM's pool afresh, counting the Mutation and Feral Points of players who have no robot."""

    always_secret = True
    other_points: Level = 0

    def play(self, scene: Scene) -> Procedure[Scene]:
        after = scene.but(_home(scene).but(other_points=self.other_points))
        yield Note.of(settlement.RULE, "pool-changes", before=scene.pool, after=after.zone_pool)
        return after.but(after.setting.but(pool=after.zone_pool))
