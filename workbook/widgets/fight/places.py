"""The controls with which the GM lays out the places of a fight."""

import re

from mechatron import Refusal
from mechatron.campaign.fight import LayOut
from mechatron.play.ground import Ground
from mechatron.rulebook import Range
from mechatron.rulebook.names import find
from workbook.parts.panel import control
from workbook.parts.seated import Seated
from workbook.parts.uploads import picture_from

_PICTURES = 12  # the latest, which are offered as backgrounds


class PlaceEditing(Seated):
    """The part of `FightPicture` that `places.html` draws."""

    editing = False

    def backgrounds(self) -> list[str]:
        """Return the names of the pictures to choose from: the background, what is on the display, and the GM's own."""
        scene = self.scene
        shown = [scene.ground.picture, scene.shown.display.picture if scene.shown.display else ""]
        return list(dict.fromkeys(filter(None, [*shown, *reversed(self.campaign.pictures())])))[:_PICTURES]

    def _lay_out(self, ground: Ground) -> None:
        self.check_gm()
        if ground != self.scene.ground:
            self.act(LayOut(ground=ground))

    @control
    def edit_places(self, value: bool) -> None:
        self.check_gm()
        self.editing = value

    @control
    def add_places(self, fields: dict[str, str]) -> None:
        """Several can be typed at once, with commas between them."""
        ground = self.scene.ground
        for name in [name for name in re.split("[,;]", fields.get("names", "")) if name.strip()] or [""]:
            ground = ground.with_place(name)
        self._lay_out(ground)

    @control
    def rename_place(self, name: str, fields: dict[str, str]) -> None:
        ground = self.scene.ground
        self._lay_out(ground.with_place(fields.get("name", ""), ground.place(name).cover, was=name))

    @control
    def set_cover(self, name: str, value: str) -> None:
        self._lay_out(self.scene.ground.with_place(name, value, was=name))

    @control
    def remove_place(self, name: str) -> None:
        self._lay_out(self.scene.ground.without_place(name))

    @control
    def set_apart(self, fields: dict[str, str]) -> None:
        one, other = fields.get("one", ""), fields.get("other", "")
        if one == other:
            raise Refusal("Choose two different places. Those who are in one place are at Near range.")
        distance = Range(find(fields.get("range", ""), list(Range), "range"))
        self._lay_out(self.scene.ground.with_range(one, other, distance))

    @control
    def set_background(self, name: str) -> None:
        self._lay_out(self.scene.ground.but(picture=name))

    @control
    def upload_background(self, value: str) -> None:
        self.check_gm()
        self.set_background(picture_from(self.campaign, value))
