"""What every dashboard does: draw itself, take its controls' messages, and follow the campaign file."""

import asyncio
import base64
import sys
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from typing import Any, ClassVar, TypeVar
from urllib.parse import urlencode

import ipywidgets
from pydantic import ValidationError, validate_call

from mechatron import Refusal
from mechatron.campaign import Campaign, View
from mechatron.play import Scene
from mechatron.rulebook.values import first_fault
from workbook import visit
from workbook.parts.markup import stylesheet
from workbook.parts.old_panel import Message, Panel
from workbook.shelf import mark

Method = TypeVar("Method", bound=Callable[..., None])
POLL_SECONDS = 0.02


def control(method: Method) -> Method:
    """Let the browser call this method. Its arguments are checked against its annotations."""
    checked: Any = validate_call(method)
    checked.is_control = True
    return checked  # type: ignore[no-any-return]


def uploaded(value: str) -> bytes:
    """The content of a file, from what its field sent."""
    try:
        return base64.b64decode(value, validate=True)
    except ValueError as error:
        raise Refusal("The file did not arrive whole. Choose it again.") from error


class Page(ABC):
    _watchers: ClassVar[dict[type, asyncio.Task[None]]] = {}
    for_players: ClassVar[bool] = False
    follows_the_desk: ClassVar[bool] = False  # it shows drafts or notes, which change at every key that anyone types

    def __init__(self, campaign: Campaign | None = None, *, player: str | None = None) -> None:
        """`player` is the id of the visitor's robot. Without one, the server says who the visitor is."""
        self.query = visit.query()
        campaign = campaign or visit.campaign()
        self.campaign = campaign.seat(player or campaign.player)
        if not self.for_players:
            self.check_gm()
        self.seen: int | None = None  # the revision that the message being handled was sent from
        self.panel = Panel(self.respond)
        self._trouble = Panel()
        self._stamp: object = None
        style = [] if visit.served() else [ipywidgets.HTML(f"<style>{stylesheet()}</style>").add_class("hidden")]
        self.widget = ipywidgets.VBox([*style, self._trouble, *self.build()]).add_class("mechatron").add_class("page")
        self.follow()
        with suppress(RuntimeError):  # outside a kernel there is no loop to poll on
            loop = asyncio.get_running_loop()
            if earlier := self._watchers.get(type(self)):  # from before its cell was run again
                earlier.cancel()
            self._watchers[type(self)] = loop.create_task(self._watch())

    @property
    def player(self) -> str | None:
        return self.campaign.player

    def build(self) -> list[ipywidgets.Widget]:
        """Set up the page's own state, and return its widgets."""
        return [self.panel]

    @abstractmethod
    def draw(self, view: View) -> None: ...

    def respond(self, message: Message) -> str | None:
        """Call the control that a message names, and redraw. Returns the refusal, if there is one."""
        method = getattr(self, str(message.get("do")), None)
        arguments = message.get("args", {})
        if not method or not getattr(method, "is_control", False) or not isinstance(arguments, dict):
            return "This page has no such control."
        self.seen = message.get("seen")
        refusal = _attempt(lambda: method(**arguments))
        self.seen = None
        with suppress(Refusal):  # so that its own change is not drawn twice
            self._stamp = self._current_stamp()
        self.redraw()
        return refusal

    def redraw(self) -> None:
        self._trouble.scope = f"{mark(self.campaign.path)} {self.player or visit.GM}"
        self._report(_attempt(lambda: self.draw(self.view())))

    def view(self) -> View:
        return self.campaign.view()

    def scene(self) -> Scene:
        return self.campaign.view(entries=0).scene

    def follow(self) -> None:
        """Redraw if another page has changed the campaign."""
        if (stamp := self._current_stamp()) != self._stamp:
            self._stamp = stamp
            self.redraw()

    def _current_stamp(self) -> object:
        return self.campaign.data_version if self.follows_the_desk else self.campaign.stamp

    def check_gm(self) -> None:
        if self.player is not None:
            raise Refusal("That is for the GM.")

    def set_address(self, **query: object) -> None:
        """Put the page's state in the address bar, where a reload or a link finds it."""
        self.panel.send({"address": urlencode({key: value for key, value in query.items() if value is not None})})

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            if trouble := _attempt(self.follow):
                self._stamp = None
                self._report(trouble)

    def _report(self, trouble: str | None) -> None:
        self._trouble.show("parts/trouble.html", trouble=trouble)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        return self.widget._repr_mimebundle_(**options) | {"text/plain": f"<{type(self).__name__}>"}


def _attempt(step: Callable[[], object]) -> str | None:
    """Take a step, and return what to tell the user if it fails."""
    try:
        step()
    except Refusal as refusal:
        return str(refusal)
    except ValidationError as error:
        return first_fault(error)[1]
    except Exception:
        if not visit.served():
            raise
        traceback.print_exc(file=sys.__stderr__)  # the server’s window, not the page
        return "The workbook hit a fault of its own. Everything up to the last finished step is saved."
    return None
