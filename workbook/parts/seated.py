"""A widget that shows a campaign from one seat, and follows it."""

from typing import Any, ClassVar

import traitlets

from mechatron import Refusal
from mechatron.campaign import Campaign, View
from mechatron.campaign.actions import Action
from mechatron.campaign.campaign import MOVED_ON
from mechatron.play import Scene
from workbook import visit
from workbook.parts.following import Following
from workbook.parts.panel import Panel
from workbook.parts.widget import Message
from workbook.shelf import mark

FOR_THE_GM = "That is for the GM."


class Seated(Panel):
    """It is drawn again whenever the game changes. It sees and does only what its campaign's seat may."""

    first: ClassVar[tuple[str, ...]] = ("campaign",)
    for_players: ClassVar[bool] = True  # if not, it is blank in any seat but the GM's, and takes no control there
    follows_the_desk = False  # it shows drafts or notes, which change at every key that anyone types
    campaign = traitlets.Instance(Campaign)
    revision = traitlets.Int(read_only=True).tag(sync=True)  # of the view that is drawn
    _scope = traitlets.Unicode().tag(sync=True)  # the campaign and seat that whatever is typed in it is meant for
    _following: Following | None = None
    seen: int | None = None  # the revision that the message being handled was sent from

    @traitlets.default("campaign")
    def _open_campaign(self) -> Campaign:
        return visit.campaign()

    @property
    def player(self) -> str | None:
        return self.campaign.player

    @property
    def barred(self) -> bool:
        """Whether it is for the GM alone, and has another seat."""
        return self.player is not None and not self.for_players

    @property
    def view(self) -> View:
        """The campaign as this seat sees it now, which is read once for all of its widgets."""
        return self._follow().view()

    @property
    def scene(self) -> Scene:
        return self.view.scene

    def act(self, action: Action) -> None:
        """Play an action, unless the game has moved on since the control that asks for it was drawn."""
        self.campaign.act(action, seen=self.seen)

    def check_seen(self) -> None:
        """Refuse if the game has moved on since the control was drawn, for one that does more than a single `act`."""
        if self.seen not in (None, self.view.revision):
            raise Refusal(MOVED_ON)

    def check_gm(self) -> None:
        if self.player is not None:
            raise Refusal(FOR_THE_GM)

    def join(self) -> None:
        """Follow the campaign from now on. Reading its `view` does that too."""
        self._follow()

    def drawn_revision(self) -> int:
        """Return the number that its controls send back as `seen`."""
        return self.view.revision

    def follow(self) -> None:
        """Catch up with what another process has written. In a notebook, that happens by itself."""
        self._follow().check()

    def respond(self, message: Message) -> str | None:
        if self.barred:
            return FOR_THE_GM
        self.seen = message.get("seen")
        try:
            return super().respond(message)
        finally:
            self.seen = None

    def close(self) -> None:
        self._leave()
        super().close()

    def _follow(self) -> Following:
        if not self._following:
            self._following = Following.join(self.campaign, self)
        return self._following

    @traitlets.observe("campaign")
    def _leave(self, change: Any = None) -> None:
        if self._following:
            self._following.leave(self)
            self._following = None

    def _render(self) -> None:
        self._scope = f"{mark(self.campaign.path)} {self.player or visit.GM}"
        if self.barred:
            self._drawn = ""
            return
        revision = self.drawn_revision()
        super()._render()
        if "data-do" in self._drawn:  # only a control sends it back, and each change of it is a message
            self.set_trait("revision", revision)
