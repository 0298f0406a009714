"""Stock boxes with our spacing, whose columns go one under another on a phone."""

from collections.abc import Iterable, Sequence
from typing import Any

import ipywidgets

from workbook.parts import lifetime
from workbook.parts.widget import Closing

_SPACING = {"grid_gap": "var(--gap, 14px)", "overflow": "visible", "margin": "0", "min_width": "0"}
_COLUMN_PIXELS = 320


class Stack(Closing, ipywidgets.VBox):
    """Widgets one under another. `look` names classes of the stylesheet for it."""

    def __init__(self, *children: ipywidgets.Widget, look: str = "", **traits: Any) -> None:
        super().__init__(**{"children": children, "_dom_classes": look.split()} | traits)
        _space(self)


class Columns(Closing, ipywidgets.HBox):
    """Columns side by side, for as long as each has its width in pixels. They share any more room in proportion.

    A column is a widget, or a list of widgets.
    """

    def __init__(
        self,
        *columns: ipywidgets.Widget | Iterable[ipywidgets.Widget],
        widths: Sequence[int] = (),
        look: str = "",
        **traits: Any,
    ) -> None:
        if widths and len(widths) != len(columns):
            raise ValueError(f"Give one width for each of the {len(columns)} columns.")
        super().__init__(_dom_classes=look.split(), **traits)
        _space(self, flex_flow="row wrap", align_items="stretch")
        with lifetime.owned_by(self.owned):
            stacks = [
                Stack(*([each] if isinstance(each, ipywidgets.Widget) else each), look="column") for each in columns
            ]
        for stack, width in zip(stacks, widths or [_COLUMN_PIXELS] * len(stacks), strict=True):
            stack.layout.flex = f"{width} 1 {width}px"
        self.children = traits.get("children", stacks)


class Page(Stack):
    """A whole dashboard. Its widgets share their keyboard shortcuts, and stock widgets in it take our look."""

    def __init__(self, *children: ipywidgets.Widget, look: str = "", **traits: Any) -> None:
        super().__init__(*children, look=f"mechatron page {look}", **traits)


def _space(box: ipywidgets.Box, **more: str) -> None:
    with box.layout.hold_sync():
        for name, value in (_SPACING | more).items():
            if getattr(box.layout, name) is None:
                setattr(box.layout, name, value)
