"""What every widget of the kit has in common."""

from functools import cache
from pathlib import Path
from typing import Any, ClassVar, Self

import anywidget
import ipywidgets
import traitlets

from workbook import visit
from workbook.parts import lifetime
from workbook.parts.markup import stylesheet

Message = dict[str, Any]


class Closing(ipywidgets.DOMWidget):
    """A widget that is closed when its cell is run again, together with the widgets that it made."""

    def __init__(self, **traits: Any) -> None:
        if unknown := [name for name in traits if not self.has_trait(name)]:
            raise TypeError(f"{type(self).__name__} has no trait called {unknown[0]!r}.")
        self.owned: list[ipywidgets.Widget] = []
        self._sources: list[traitlets.dlink] = []
        super().__init__(**traits)
        if "layout" not in traits:
            self.owned.append(self.layout)
        lifetime.register(self)

    def linked_to(self, source: traitlets.HasTraits, /, **traits: str) -> Self:
        """Make each of these traits follow the named trait of the source until this widget is closed, and return it.

        `DiceTray().linked_to(picker, pool="value")` is a linked tray in one line, which can stand in a layout.
        """
        self._sources += [traitlets.dlink((source, theirs), (self, ours)) for ours, theirs in traits.items()]
        return self

    def close(self) -> None:
        while getattr(self, "_sources", None):
            self._sources.pop().unlink()
        while getattr(self, "owned", None):
            self.owned.pop().close()
        super().close()


class Widget(Closing, anywidget.AnyWidget):
    """A widget that a script of ours draws. The browser can send it messages, but can set none of its traits."""

    first: ClassVar[tuple[str, ...]] = ()  # the traits that can be given without their names, in order
    description = traitlets.Unicode()  # `interact` names its arguments' widgets with this
    disabled = traitlets.Bool(False).tag(sync=True)
    _served = traitlets.Bool().tag(sync=True)  # its page has the stylesheet, and Vega at a URL

    def __init__(self, *values: Any, **traits: Any) -> None:
        if len(values) > len(self.first) or traits.keys() & self.first[: len(values)]:
            raise TypeError(f"{type(self).__name__} takes {', '.join(self.first) or 'keywords'} first, each once.")
        given = dict(zip(self.first, values, strict=False)) | traits
        given = {name: value for name, value in given.items() if value is not None or not self.has_trait(name)}
        classes = ("mechatron", "panel", *given.pop("_dom_classes", ()))
        super().__init__(**given, _served=visit.served(), _dom_classes=classes)
        self.on_msg(self._receive)

    def set_state(self, sync_data: Message) -> None:
        """Ignore the browser, which could otherwise enable a disabled widget."""

    def receive(self, message: Message) -> None:
        """Take a message from this widget's script."""

    def _receive(self, widget: object, message: Message, buffers: list[memoryview]) -> None:
        if "stylesheet" in message:
            self.send({"stylesheet": stylesheet(site=False)})
        else:
            self.receive(message)


@cache
def script(*modules: str) -> str:
    """Return the scripts that are beside these modules' files, after the part that all of our scripts share."""
    return "\n".join(Path(file).with_suffix(".js").read_text(encoding="utf-8") for file in (__file__, *modules))
