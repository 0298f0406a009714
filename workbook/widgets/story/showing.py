"""Showing the players something."""

from typing import Any, ClassVar, Literal

from mechatron import Refusal
from mechatron.adventure.plot import EVERYONE, THE_DISPLAY, Handout
from mechatron.campaign.showing import Show, Withdraw, copy_of, face_of, pictures_in_use
from mechatron.robot import Sheet
from workbook.parts.panel import control
from workbook.parts.seated import Seated
from workbook.parts.uploads import picture_from
from workbook.widgets.story.clues import announce_again

Source = Literal["own", "npc", "order", "clue"]
_AT_ONCE = 12  # pictures, and clues


class Showing(Seated):
    """Where the GM writes or picks a handout, sends it to the display or to players, and takes it back."""

    for_players, follows_the_desk = False, True
    kept: ClassVar[dict[str, Any]] = {"source": Source, "pick": str, "to": tuple[str, ...]}
    source: Source = "own"
    pick = ""  # among what that source offers
    to: tuple[str, ...] = (EVERYONE,)
    pictures = 0  # how many of the campaign's are on show
    clues = _AT_ONCE
    doomed = ""  # the picture that one more press deletes

    def draw(self) -> dict[str, object]:
        scene, offered = self.scene, self._offered()
        album = self.campaign.pictures()[::-1]
        return {
            "scene": scene,
            "draft": self._draft(),
            "offered": offered,
            "chosen": self._chosen(offered),
            "names": {THE_DISPLAY: "the display", EVERYONE: "everyone"} | {s.id: s.name for s in scene.sheets},
            "album": album,
            "in_use": self._in_use() if self.pictures else (),
        }

    def _draft(self) -> Handout:
        """What the GM is writing, which is saved to the campaign at each key."""
        return Handout(**self.campaign.recall("handout") or {})

    def _revise(self, **changes: str) -> None:
        self.campaign.remember("handout", Handout(**dict(self._draft()) | changes).model_dump(exclude_defaults=True))

    def _offered(self) -> dict[str, Handout]:
        scene = self.scene
        match self.source:
            case "own":
                return {"": self._draft()}
            case "npc":
                seen = [sheet for sheet in scene.cast if sheet.npc and not sheet.hidden]
                seen += (Sheet(npc, scene.rules, id) for id, npc in scene.away.items() if npc.met)
                return {sheet.id: face_of(sheet) for sheet in seen}
            case "order":
                return {order.name: copy_of(order) for order in reversed(scene.story.public.orders)}
            case "clue":
                return {str(nth): clue for nth, clue in reversed(list(enumerate(scene.shown.clues)))}

    def _chosen(self, offered: dict[str, Handout]) -> Handout | None:
        return offered.get(self.pick) or next(iter(offered.values()), None)

    def _in_use(self) -> set[str]:
        return pictures_in_use(self.campaign, self.scene) | {self._draft().picture}

    def _show(self, handout: Handout) -> None:
        self.act(Show(handout=handout))
        for id in filter(handout.reaches, self.scene.robots):
            announce_again(self.campaign.seat(id), handout)

    @control
    def pick_source(self, value: Source) -> None:
        self.source, self.pick = value, ""

    @control
    def pick_handout(self, value: str) -> None:
        self.pick = value

    @control
    def write_handout(self, field: Literal["title", "text", "picture"], value: str) -> None:
        self._revise(**{field: value})

    @control
    def start_afresh(self) -> None:
        self.campaign.remember("handout", None)

    @control
    def upload_picture(self, value: str) -> None:
        self._revise(picture=picture_from(self.campaign, value))

    @control
    def browse_pictures(self, more: bool) -> None:
        self.pictures, self.doomed = (self.pictures + _AT_ONCE) * more, ""

    @control
    def delete_picture(self, name: str) -> None:
        """Undo does not bring a picture back, so this takes two presses."""
        if name in self._in_use():
            raise Refusal("That picture is in use.")
        if self.doomed == name:
            self.campaign.remove_picture(name)
        self.doomed = "" if self.doomed == name else name

    @control
    def address(self, to: str) -> None:
        """Robots add up. The display and everyone each stand alone."""
        robots = self.scene.robots
        self.to = tuple(id for id in robots if (id in self.to) != (id == to)) if to in robots else (to,)

    @control
    def show(self) -> None:
        chosen = self._chosen(self._offered()) or Handout()
        self._show(chosen.but(to=self.to))

    @control
    def show_again(self, nth: int) -> None:
        for clue in self.scene.shown.clues[nth:][:1]:
            self._show(clue)

    @control
    def withdraw(self, nth: int | None) -> None:
        self.act(Withdraw(nth=nth))

    @control
    def list_earlier(self) -> None:
        self.clues += 2 * _AT_ONCE
