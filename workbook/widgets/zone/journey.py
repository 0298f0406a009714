"""How the travellers are doing, and what the GM has noted on the way."""

from mechatron.campaign import actions, zone
from mechatron.collective.zone import Square, Zone
from mechatron.play.world import clock
from workbook.parts.panel import control
from workbook.parts.seated import Seated
from workbook.widgets.zone.square import SquareTrait


class ZoneJourney(Seated):
    """Each robot's EP, the buttons to rest and to go home, and the GM's notes. Pressing a note sets `square`."""

    for_players = False
    square = SquareTrait()

    def draw(self) -> dict[str, object]:
        scene = self.scene
        return {
            "scene": scene,
            "until_tomorrow": clock.until_tomorrow(scene.setting),
            "noted": {name: sector for name, sector in (scene.zone or Zone()).sectors.items() if sector.notes},
        }

    @control
    def rest(self, hours: int) -> None:
        self.act(zone.RestInZone(hours=hours))

    @control
    def go_home(self) -> None:
        self.act(actions.Travel(outside=False))

    @control
    def load_demo(self) -> None:
        self.act(actions.LoadDemo())

    @control
    def go_to_note(self, square: Square) -> None:
        self.square = square
