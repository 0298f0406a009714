"""An adventure as a small map of scenes, with where the party is and has been."""

from typing import Any, ClassVar

import traitlets

from mechatron.adventure import ScenePlan, shipped
from mechatron.adventure.plot import Whereabouts
from mechatron.campaign import Adventures, scenes, showing, story
from mechatron.campaign.adventures import LOOSE
from mechatron.collective.story import Outcome
from workbook import visit
from workbook.parts.panel import control
from workbook.widgets.story.map_layout import laid_out
from workbook.widgets.story.on_adventure import OnAdventure


class SceneMap(OnAdventure):
    """Picks an adventure and one of its scenes, and issues and settles its work order. It follows the party.

    If it is `brief`, it is the map alone, and stays where it is put.
    """

    kept: ClassVar[dict[str, Any]] = {"adventure": str | None, "value": str | None, "_followed": Whereabouts | None}
    brief = traitlets.Bool(False)
    made_up = 0  # scenes, each of which empties the form
    _followed: Whereabouts | None = None

    def start(self) -> None:
        if not (self.brief or self.barred):
            self._followed = self.scene.plot.latest
            self.adventure = self.adventure or visit.query().get("adventure")

    def update(self) -> None:
        if not (self.brief or self.barred) and (latest := self.scene.plot.latest) != self._followed:
            self._followed = latest
            if latest:
                self.adventure, self.value = latest.adventure, latest.scene

    def draw(self) -> dict[str, object] | None:
        scene, adventure = self.scene, self.opened()
        if not adventure:
            offer = {"titles": Adventures(self.campaign).titles, "first": next(iter(shipped().values()))}
            return None if self.brief else {"scene": scene, "adventure": None, **offer}
        return {
            "scene": scene,
            "titles": [] if self.brief else Adventures(self.campaign).titles,
            "adventure": adventure,
            "chosen": self.chosen(adventure),
            "keys": {
                plan.name: Whereabouts(adventure=adventure.title, scene=plan.name).key for plan in adventure.scenes
            },
            "layout": laid_out(adventure),
            "order": story.work_order_of(adventure, scene),
        }

    @control
    def open_adventure(self, value: str) -> None:
        self.adventure, self.value = Adventures(self.campaign)[value].title, None

    @control
    def pick_scene(self, name: str) -> None:
        self.value = self.running().scene(name).name

    @control
    def first_evening(self) -> None:
        self.set_up(story.BeginFirstEvening.new())

    @control
    def make_up(self, fields: dict[str, str]) -> None:
        """Add a scene that the GM has just thought of to the adventure, and set it."""
        adventure, here = self.opened(), self.scene.plot.place
        plan = ScenePlan(name=fields.get("name", ""), text=fields.get("text", ""), event="event" in fields)
        names = [old.name for old in adventure.scenes] if adventure else []
        after = here.scene if here and adventure and here.adventure == adventure.title and here.scene in names else None
        if not plan.event:  # it is somewhere near, and so just as cut off
            plan = plan.but(**{key: False for key in ("network", "charging") if not getattr(self.scene.setting, key)})
        self.check_seen()
        grown = Adventures(self.campaign).add_scene(adventure.title if adventure else LOOSE, plan, after)
        self.set_up(scenes.SetScene.of(grown, plan.name))
        self.made_up += 1

    @control
    def advance_order(self, outcome: Outcome | None) -> None:
        self.act(story.AdvanceAdventure.of(self.running(), outcome))

    @control
    def show_order(self) -> None:
        if order := story.work_order_of(self.running(), self.scene):
            self.act(showing.Show(handout=showing.copy_of(order)))
