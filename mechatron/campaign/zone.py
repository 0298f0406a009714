"""The GM's actions for travel in the Zone."""

from typing import Annotated

from pydantic import Field

from mechatron.campaign.actions import Action
from mechatron.collective import zone
from mechatron.collective.zone import Sector, Square, Zone
from mechatron.dice import Note, Procedure
from mechatron.play import Scene, fiat
from mechatron.play.perform import perform
from mechatron.play.world import clock, journey
from mechatron.refusal import Refusal
from mechatron.robot.unit import Name, Text


class EnterSector(Action, key="enter-sector", titled="Into sector {square}"):
    """Take the robots into a sector, which takes its hours. What is in it comes from `SurveySector`."""

    square: Square
    afresh: bool = False  # a new route starts there, however far off it is

    def play(self, scene: Scene) -> Procedure[Scene]:
        return perform(scene, lambda stage: journey.enter(stage, self.square, afresh=self.afresh))


class RestInZone(Action, key="rest-in-zone", titled="Rest in the Zone"):
    """Pass some hours in the Zone without moving."""

    hours: Annotated[int, Field(ge=1, le=clock.HOURS_IN_A_DAY)]

    def play(self, scene: Scene) -> Procedure[Scene]:
        if not scene.setting.outside:
            raise Refusal("The robots are not in the Zone.")
        return perform(scene, lambda stage: clock.pass_hours(stage, self.hours))


class _OnSector(Action):
    """The base of the actions on what the GM knows of a sector, and the players do not."""

    always_secret = True
    square: Square

    def sector(self, scene: Scene) -> Sector:
        return (scene.zone or Zone()).sector(self.square)

    def changed(self, scene: Scene, sector: Sector) -> Scene:
        return scene.but((scene.zone or Zone()).with_sector(self.square, sector))


class SurveySector(_OnSector, key="survey-sector", titled="Roll sector {square}"):
    """Roll for a sector, as the robots arrive or ahead of them. The GM may pick its `environment`."""

    environment: Name | None = None

    def play(self, scene: Scene) -> Procedure[Scene]:
        return self.changed(scene, (yield from zone.survey(self.sector(scene), scene.rules, self.environment)))


class StockSector(_OnSector, key="stock-sector", titled="Change sector {square}"):
    """Put a threat or an artifact of the GM's choice in a sector, or take one out."""

    name: Name
    remove: bool = False

    def play(self, scene: Scene) -> Procedure[Scene]:
        old = self.sector(scene)
        new = old.without(self.name, met=False) if self.remove else zone.stocked(old, self.name, scene.rules)
        yield Note.of(fiat.RULE, "sector-stocked", name=self.name, removed=self.remove)
        return self.changed(scene, new)


class NoteSector(_OnSector, key="note-sector", titled="Notes on sector {square}"):
    """Save the GM's notes on a sector."""

    notes: Text

    def play(self, scene: Scene) -> Procedure[Scene]:
        if self.notes == self.sector(scene).notes:
            raise Refusal("The notes are already saved as they stand.")
        yield Note.of(zone.TRAVEL, "sector-noted", saved=bool(self.notes))
        return self.changed(scene, self.sector(scene).but(notes=self.notes))


class MeetThreat(Action, key="meet-threat", titled="An encounter in sector {square}"):
    """Have the robots meet one of a sector's threats.

    Creatures come on in the sector, which becomes the party's place, and with `fight` initiative is rolled.
    A phenomenon befalls its `victims`, or every robot.
    """

    square: Square
    threat: Name
    fight: bool = True
    victims: tuple[str, ...] = ()

    def play(self, scene: Scene) -> Procedure[Scene]:
        particulars = self.square, self.threat, self.victims
        return perform(scene, lambda stage: journey.meet(stage, *particulars, fight=self.fight))


class FindArtifact(Action, key="find-artifact", titled="{unit} finds an artifact"):
    """Give a robot one of the artifacts that lie in a sector."""

    square: Square
    artifact: Name
    id: str

    def about(self, scene: Scene) -> list[str | None]:
        return [self.id]

    def play(self, scene: Scene) -> Procedure[Scene]:
        return perform(scene, lambda stage: journey.find(stage[self.id], self.square, self.artifact))
