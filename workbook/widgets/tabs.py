"""Tabs in our look, which draw only the open one."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

import ipywidgets
import traitlets

from mechatron import Refusal
from mechatron.rulebook.names import find
from workbook import visit
from workbook.parts import lifetime
from workbook.parts.panel import Panel, control, together
from workbook.parts.seated import Seated
from workbook.widgets.containers import Stack, Widgets, listed


class TabBar(Panel, ipywidgets.ValueWidget):
    """A row of tabs. `labels` has a label for each key, and `value` is the key of the open one.

    With an `address`, such as "tab", the open tab is also in the page's address, as `?tab=KEY`.
    """

    first = ("labels",)
    kept = {"value": str}
    labels = traitlets.Dict(traitlets.Unicode())
    value = traitlets.Unicode()
    address = traitlets.Unicode()

    @traitlets.default("value")
    def _first(self) -> str:
        return str(next(iter(self.labels), ""))

    @traitlets.validate("value")
    def _known(self, proposal: Any) -> str:
        if proposal.value not in self.labels:
            raise traitlets.TraitError(f"There is no tab called {proposal.value!r}. There are {list(self.labels)}.")
        return str(proposal.value)

    def start(self) -> None:
        if self.address:
            with suppress(Refusal):
                self.value = find(visit.query().get(self.address, ""), self.labels, "tab")
            self.observe(lambda change: self.set_address(**{self.address: change.new}), "value")

    def put_back(self, picks: Mapping[str, object]) -> None:
        if not self.address:  # after the Back button, what was picked last may belong to another address
            super().put_back(picks)

    @control
    def open_tab(self, value: str) -> None:
        self.value = value


class Tabs(Stack, ipywidgets.ValueWidget):
    """One of several widgets, under a `TabBar`. A tab is a widget or a list of them, by its label.

    `value` is the open tab's label, or its key if `keys` are given. The tabs whose keys are `left_out` are not offered,
    nor is a player offered one whose widgets are all for the GM.
    """

    value = traitlets.Unicode()
    description = traitlets.Unicode()  # `interact` names its arguments' widgets with this
    left_out = traitlets.List(traitlets.Unicode())

    def __init__(
        self,
        tabs: Mapping[str, Widgets],
        *,
        keys: Iterable[str] = (),
        value: str | None = None,
        address: str = "",
        look: str = "",
        **traits: Any,
    ) -> None:
        if not isinstance(tabs, Mapping):
            raise TypeError('Give each tab a label, as in Tabs({"Party": party, "Log": log}).')
        labels = dict(zip(keys or tabs, tabs, strict=True))
        self.tabs = dict(zip(labels, map(listed, tabs.values()), strict=True))
        super().__init__(look=f"mechatron tabbed {look}", **traits)
        with lifetime.owned_by(self.owned):
            self.bar = TabBar(labels, value=value, address=address)
        traitlets.link((self.bar, "value"), (self, "value"))
        self.bar.observe(self._show, "in_sight")
        self.observe(lambda change: self._offer(labels), "left_out")
        for widget in self.contents:
            if isinstance(widget, Seated):
                widget.observe(lambda change: self._offer(labels), "campaign")
        self._offer(labels)
        self._show()

    @property
    def contents(self) -> list[ipywidgets.Widget]:
        return listed(self.children, *self.tabs.values())

    @traitlets.validate("value")
    def _known(self, proposal: Any) -> str:
        return str(self.bar._known(proposal))

    def _offer(self, labels: Mapping[str, str]) -> None:
        barred = [key for key, tab in self.tabs.items() if tab and all(getattr(each, "barred", False) for each in tab)]
        self.bar.labels = {key: label for key, label in labels.items() if key not in self.left_out + barred}
        if self.bar.labels and self.value not in self.bar.labels:
            self.value = next(iter(self.bar.labels))

    @traitlets.observe("value")
    def _show(self, change: object = None) -> None:
        shown = self.tabs.get(self.value, [])
        with together():
            for widget in (widget for tab in self.tabs.values() for widget in tab if widget not in shown):
                _put_in_sight(widget, False)
            for widget in shown:
                _put_in_sight(widget, self.bar.in_sight)
        self.children = (self.bar, *shown)


def _put_in_sight(widget: ipywidgets.Widget, in_sight: bool) -> None:
    if isinstance(widget, Panel):
        widget.in_sight = in_sight
    for child in getattr(widget, "children", ()):
        _put_in_sight(child, in_sight)
