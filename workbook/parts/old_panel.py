"""A widget that shows a template, and reports what is pressed in it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from workbook.parts.markup import render

Message = dict[str, Any]


class Panel(anywidget.AnyWidget):
    """One widget for a whole sheet, list or form: hundreds of stock widgets would take seconds to load.

    `respond` is given each message from the browser, and returns the refusal to show beside its control, if any.
    """

    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    html = traitlets.Unicode().tag(sync=True)
    scope = traitlets.Unicode().tag(sync=True)  # the campaign and seat that whatever is typed on its page is meant for

    def __init__(self, respond: Callable[[Message], str | None] = lambda message: None) -> None:
        super().__init__()
        self._respond = respond
        self.on_msg(self._receive)

    def show(self, template: str, /, **values: object) -> None:
        self.html = render(template, **values)

    def _receive(self, widget: object, message: Message, buffers: list[memoryview]) -> None:
        self.send({"pong": True} if "ping" in message else {"done": True, "refusal": self._respond(message)})
