"""The party's chance of winning the fight from here, as a bar, and afterwards how the fight swung."""

import asyncio
from typing import Any

import traitlets

from mechatron.campaign import DISPLAY, View
from mechatron.campaign.chances import ShownChance, in_the_open, moment
from mechatron.campaign.journal import standing
from mechatron.campaign.swings import CONFLICT, Swing
from mechatron.forecast import Encounter, Forecast
from mechatron.forecast.chances import Chance, Sharpening
from mechatron.play import Scene
from workbook.parts import apart
from workbook.parts.apart import Apart
from workbook.parts.panel import attempt, control
from workbook.parts.seated import Seated


class WinChance(Seated):
    """The GM's bar counts hidden enemies. While it is shown, the GM's widget also works out the players', without them.

    `chance` is the figure for the game as it now stands, or None. `swing` is the chart's, once that has been asked for.
    Both are worked out in another process, and only in a kernel.
    """

    follows_the_desk = True  # which has the players' figure
    chance = traitlets.Instance(Chance, allow_none=True, read_only=True)
    swing = traitlets.Instance(Swing, allow_none=True, read_only=True)
    _shown: ShownChance | None = None
    _moment: tuple[View, str] | None = None  # a view of this seat's, with the players' moment at that time
    _asked: Scene | None = None  # in which the chart was asked for
    _looking: asyncio.TimerHandle | None = None

    def start(self) -> None:
        self.own, self.past = Apart[Forecast](self.redraw), Apart[Swing](self.redraw)
        self.public = Apart[Forecast](self._look, pause=False)

    def update(self) -> None:
        scene, self._shown = self.scene, self.campaign.shown_chance()
        if self.player is not None:
            shown = self._shown if scene.conflict else None
            self.set_trait("chance", shown.chance if shown and shown.moment == self._moment_now() else None)
            return
        if self.own.loop and self.in_sight and _has_two_sides(scene):
            self.own.want(scene, lambda: Sharpening(Encounter.under_way(scene)))
        else:
            self.own.clear()
        if scene.conflict and scene != self._asked:
            self.put_away()
        if not self._shown:
            self.public.clear()
        elif self.public.loop and not self._looking:  # sooner than the GM's own, so that it never waits for that
            self._looking = self.public.loop.call_later(apart.PAUSE_SECONDS / 2, self._look)
        self.set_trait("chance", Chance.of(self.own.latest) if self.own.latest and not self.own.stale else None)
        self.set_trait("swing", self.past.latest)

    def draw(self) -> dict[str, object] | None:
        scene, shown = self.scene, self._shown
        two_sides = _has_two_sides(scene)
        if self.player is not None:
            if not shown or not two_sides:
                return None
            failed = not shown.chance and shown.moment == self._moment_now()
            return {"bar": shown.chance, "remark": "No forecast" * failed, "fighting": True, "past": None}
        found, asked = self.own.latest, self._asked is not None
        if not (scene.conflict or asked or _has_just_ended(self.view)):
            return None
        remark = ". ".join(found.hopeless) if found and self.chance else ""
        remark = f"No forecast: {self.own.refusal}" if self.own.refusal else remark
        return {
            "bar": found and Chance.of(found),
            "remark": remark if two_sides else "There is only one side in this fight",
            "fighting": bool(scene.conflict),
            "shown": bool(shown),
            "past": self.past if asked else None,
        }

    def drawn_revision(self) -> int:
        return 0  # its controls are right whatever has happened meanwhile

    def close(self) -> None:
        self._stop()
        super().close()

    @control
    def show_players(self, value: bool) -> None:
        self.campaign.show_chance(value)

    @control
    def look_back(self) -> None:
        self.check_gm()
        self._asked = self.scene
        self.past.want(object(), self.campaign.last_fight)

    @control
    def put_away(self) -> None:
        self._asked = None
        self.past.clear()

    @traitlets.observe("campaign")
    def _stop(self, change: Any = None) -> None:
        if hasattr(self, "public"):
            self.put_away()
            self.own.clear()
            self.public.clear()
            self.set_trait("swing", None)

    def _moment_now(self) -> str:
        view = self.view
        if not self._moment or self._moment[0] is not view:
            self._moment = view, moment(view if self.player else self.campaign.seat(DISPLAY).view(1))
        return self._moment[1]

    def _look(self) -> None:
        if self._looking:
            self._looking.cancel()
        self._looking = None
        if self.comm and self.player is None:
            attempt(self._publish)  # what keeps the file from being written, the next press will say

    def _publish(self) -> None:
        """Keep the players' figure up with their view. A step that they cannot see starts and writes nothing."""
        view, shown, work = self.view, self.campaign.shown_chance(), self.public
        now = self._moment_now() if view.scene.conflict else ""
        if not shown or self.view is not view:
            return
        if not now or (shown.moment == now and (not shown.chance or shown.chance.sharp)):
            work.clear()
            found = shown if now else ShownChance()
        else:
            work.want(now, lambda: Sharpening(in_the_open(view.scene)))
            if work.stale and work.running:
                return
            found = ShownChance(moment=now, chance=Chance.of(work.latest) if work.latest else None)
        if found.replaces(shown):
            self.campaign.publish_chance(found)


def _has_two_sides(scene: Scene) -> bool:
    everyone = scene.conflict.order + scene.conflict.unseen if scene.conflict else ()
    return len({scene.on_players_side(combatant.id) for combatant in everyone}) > 1


def _has_just_ended(view: View) -> bool:
    return any(edit.path == (CONFLICT,) for entry in standing(view.log) for edit in entry.edits)
