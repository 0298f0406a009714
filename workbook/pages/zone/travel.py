"""The controls of a journey."""

from mechatron import limits
from mechatron.campaign import actions, zone
from mechatron.collective.zone import Square, Zone, artifacts, threat_chance
from mechatron.play import Scene, Stage
from mechatron.play.deeds import deeds
from mechatron.play.deeds.preview import Preview, preview, usual_intent
from mechatron.play.stage import Actor
from mechatron.play.world import clock
from workbook.pages.page import control
from workbook.pages.zone import grid
from workbook.pages.zone.encounters import EncounterPage

_UNSAVED = "zone-notes"  # by square. They are kept at every key, which the journal should not be


class TravelTab(EncounterPage):
    _square = _centre = grid.MIDDLE
    _party: str | None = None  # where it was when last drawn
    _environment = ""  # the GM's pick for the next sector

    def travel_tab(self, scene: Scene) -> dict[str, object]:
        known = scene.zone or Zone()
        if known.party != self._party:
            self._party = known.party
            self.find_sector(known.party or self._square)
        sector = known.sector(self._square)
        return {
            "zone": known,
            "party": known.party if scene.setting.outside else None,
            "clock": divmod(scene.setting.hours, clock.HOURS_IN_A_DAY),
            "until_tomorrow": clock.until_tomorrow(scene.setting),
            "ways_out": [
                way for id in scene.present if scene.robots[id].conditions for way in _ways_out(Stage(scene)[id])
            ],
            "cells": list(grid.cells(known, self._centre)),
            "square": self._square,
            "sector": sector,
            "reachable": not scene.setting.outside or known.leads_to(self._square),
            "environment": self._environment,
            "threat_chance": threat_chance(scene.rules, self._environment or None),
            "artifacts": artifacts(scene.rules),
            "notes": self._unsaved().get(self._square, sector.notes),
            "most_characters": limits.NOTE_CHARACTERS,
        }

    def _unsaved(self) -> dict[str, str]:
        return dict(self.campaign.recall(_UNSAVED) or {})

    @control
    def pick_sector(self, square: Square) -> None:
        self._square = square

    @control
    def find_sector(self, square: Square) -> None:
        self._square, self._centre = square, grid.showing(self._centre, square)

    @control
    def pan(self, columns: int = 0, rows: int = 0) -> None:
        self._centre = grid.panned(self._centre, columns, rows)

    @control
    def pick_environment(self, value: str) -> None:
        self._environment = value if value in self.scene().rules.zone.environments else ""

    @control
    def enter(self, square: Square, afresh: bool = False) -> None:
        """Two steps, since the players are told of the first and not of the second."""
        self.act(zone.EnterSector(square=square, afresh=afresh))
        view = self.campaign.view(entries=0)
        if not view.waiting and not (view.scene.zone or Zone()).sector(square).environment:
            self.seen = view.revision
            self.survey(square)

    @control
    def survey(self, square: Square) -> None:
        self.act(zone.SurveySector(square=square, environment=self._environment or None))
        self._environment = ""

    @control
    def rest(self, hours: int) -> None:
        self.act(zone.RestInZone(hours=hours))

    @control
    def break_free(self, id: str, deed: str, tool: str | None = None) -> None:
        self.act(actions.Do(id=id, deed=deed, tool=tool))

    @control
    def go_home(self) -> None:
        self.act(actions.Travel(outside=False))

    @control
    def fight_threat(self, square: Square, threat: str) -> None:
        self.send_to_conflict(zone.MeetThreat(square=square, threat=threat))

    @control
    def meet_threat(self, square: Square, threat: str, fields: dict[str, str] | None = None) -> None:
        victim = (fields or {}).get("id")
        self.act(zone.MeetThreat(square=square, threat=threat, fight=False, victims=(victim,) if victim else ()))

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
        unsaved, saved = self._unsaved(), (self.scene().zone or Zone()).sector(square).notes
        if (saving := zone.NoteSector(square=square, notes=unsaved.pop(square, saved))).notes != saved:
            self.campaign.act(saving)
        self.campaign.remember(_UNSAVED, unsaved or None)


def _ways_out(robot: Actor) -> list[Preview]:
    """Return the rolls with which a robot can rid itself of a condition, such as acid rain or a morass."""
    own = (deed for key, deed in deeds(robot).items() if key.startswith(f"free/{robot.id}/"))
    return [preview(deed, usual_intent(deed)) for deed in own if not robot.sheet.deactivated]
