"""One sector of the Zone: what is in it, and the GM's notes on it."""

from mechatron import limits
from mechatron.campaign import actions, zone
from mechatron.collective.zone import Square, Zone, artifacts
from mechatron.play import Stage
from mechatron.play.deeds import deeds
from mechatron.play.deeds.preview import Preview, preview, usual_intent
from mechatron.play.stage import Actor
from workbook.parts.panel import control
from workbook.widgets.zone.square import SquareTrait
from workbook.widgets.zone.surveying import Surveying

_UNSAVED = "zone-notes"  # by square. They are kept at every key, which the journal should not be


class ZoneSector(Surveying):
    """The threats and artifacts of the sector at `square`, and the way out for a robot that is caught."""

    kept = {"environment": str}
    square = SquareTrait()

    def shown(self) -> dict[str, object] | None:
        if self.view.waiting:
            return None
        scene = self.scene
        known, caught = scene.zone or Zone(), (id for id in scene.present if scene.robots[id].conditions)
        return {
            "square": self.square,
            "sector": (sector := known.sector(self.square)),
            "here": scene.setting.outside and self.square == known.party,
            "ways_out": [way for id in caught for way in _ways_out(Stage(scene)[id])],
            "artifacts": artifacts(scene.rules),
            "notes": self._unsaved().get(self.square, sector.notes),
            "most_characters": limits.NOTE_CHARACTERS,
        }

    @control
    def pick_environment(self, value: str) -> None:
        self.environment = value

    @control
    def break_free(self, id: str, deed: str, tool: str | None = None) -> None:
        self.act(actions.Do(id=id, deed=deed, tool=tool))

    @control
    def fight_threat(self, square: Square, threat: str) -> None:
        self.act(zone.MeetThreat(square=square, threat=threat))
        self.send({"open": "/conflict"})

    @control
    def meet_threat(self, square: Square, threat: str, fields: dict[str, str] | None = None) -> None:
        victim = (fields or {}).get("id")
        self.act(zone.MeetThreat(square=square, threat=threat, fight=False, victims=(victim,) if victim else ()))
        if not self.scene.rules.zone.threats[threat].phenomenon:
            self.send({"open": "/gm"})

    @control
    def give_artifact(self, square: Square, artifact: str, fields: dict[str, str]) -> None:
        self.act(zone.FindArtifact(square=square, artifact=artifact, id=fields.get("id", "")))

    @control
    def stock(self, square: Square, fields: dict[str, str]) -> None:
        self.act(zone.StockSector(square=square, name=fields.get("name", "")))

    @control
    def take_out(self, square: Square, name: str) -> None:
        self.act(zone.StockSector(square=square, name=name, remove=True))

    @control
    def type_notes(self, square: Square, value: str) -> None:
        limits.within(len(value), limits.NOTE_CHARACTERS, "characters in a note")
        self.campaign.remember(_UNSAVED, self._unsaved() | {square: value})

    @control
    def save_notes(self, square: Square) -> None:
        unsaved, saved = self._unsaved(), (self.scene.zone or Zone()).sector(square).notes
        if (saving := zone.NoteSector(square=square, notes=unsaved.pop(square, saved))).notes != saved:
            self.campaign.act(saving)
        self.campaign.remember(_UNSAVED, unsaved or None)

    def _unsaved(self) -> dict[str, str]:
        return dict(self.campaign.recall(_UNSAVED) or {})


def _ways_out(robot: Actor) -> list[Preview]:
    """Return the rolls with which a robot can rid itself of a condition, such as acid rain or a morass."""
    own = (deed for key, deed in deeds(robot).items() if key.startswith(f"free/{robot.id}/"))
    return [preview(deed, usual_intent(deed)) for deed in own if not robot.sheet.deactivated]
