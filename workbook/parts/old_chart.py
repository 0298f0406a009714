"""A widget for a live chart. Its spec is sent once, and after that only its title and rows."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets
import traitlets

from workbook import vega, visit
from workbook.charts.plot import Draw, Finding, spec
from workbook.parts.old_panel import Message


class Chart(anywidget.AnyWidget):
    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    spec = traitlets.Dict().tag(sync=True)
    finding = traitlets.Dict().tag(sync=True)
    served = traitlets.Bool().tag(sync=True)

    def __init__(self, on_pick: Callable[[Any], object] = lambda pick: None) -> None:
        """`on_pick` is given the `pick` column of a row whose mark is pressed."""
        super().__init__(served=visit.served())
        self._on_pick = on_pick
        self.on_msg(self._receive)

    def show(self, finding: Finding) -> None:
        with self.hold_sync():
            self.spec = spec(finding.draw)
            self.finding = {"title": finding.title, "rows": finding.rows}

    def _receive(self, widget: object, message: Message, buffers: list[memoryview]) -> None:
        if "pick" in message:
            self._on_pick(message["pick"])
        else:
            self.send({}, [vega.bundle().read_bytes()])


class Charts(ipywidgets.Box):
    """As many charts as there are findings. Each kind keeps its widget, so that its spec is not sent again."""

    def __init__(self, css_class: str) -> None:
        super().__init__()
        self.add_class(css_class)
        self._kept = defaultdict[Draw, Chart](Chart)

    def show(self, findings: Sequence[Finding]) -> None:
        for finding in findings:
            self._kept[finding.draw].show(finding)
        self.children = [self._kept[finding.draw] for finding in findings]
