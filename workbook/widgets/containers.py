"""Stock boxes with our spacing, whose columns go one under another on a phone."""

from collections.abc import Iterable, Sequence
from numbers import Real
from typing import Any, TypeAlias

import ipywidgets
import traitlets

from workbook.parts import lifetime
from workbook.parts.widget import Closing

_SPACING = {"grid_gap": "var(--gap, 14px)", "overflow": "visible", "margin": "0", "min_width": "0"}
_COLUMN_PIXELS = 320
Widgets: TypeAlias = ipywidgets.Widget | Iterable[ipywidgets.Widget]


def listed(*given: Widgets) -> list[ipywidgets.Widget]:
    """Return these widgets in one list, whether each is given alone or among others in a list."""
    return [widget for each in given for widget in (each if isinstance(each, Iterable) else [each])]


class Container(Closing, ipywidgets.Box):
    """A box whose `disabled` is passed on to all that is in it."""

    disabled = traitlets.Bool(False)

    @property
    def contents(self) -> Sequence[ipywidgets.Widget]:
        """Its children, and any widgets that it holds and is not showing."""
        return tuple(self.children)

    @traitlets.observe("disabled", "children")
    def _pass_on(self, change: Any) -> None:
        if self.disabled or change.name == "disabled":
            _disable(self, self.disabled)


def _disable(box: ipywidgets.Box, disabled: bool) -> None:
    for child in getattr(box, "contents", box.children):
        if child.has_trait("disabled"):
            child.disabled = disabled
        elif isinstance(child, ipywidgets.Box):
            _disable(child, disabled)


class Stack(Container, ipywidgets.VBox):
    """Widgets one under another. `look` names classes of the stylesheet for it."""

    def __init__(self, *children: Widgets, look: str = "", **traits: Any) -> None:
        super().__init__(**{"children": listed(*children), "_dom_classes": look.split()} | traits)
        _space(self)


class Columns(Container, ipywidgets.HBox):
    """Columns side by side, for as long as each has its width in pixels. They share any more room in proportion.

    A column is a widget, or a list of widgets.
    """

    def __init__(
        self,
        *columns: Widgets,
        widths: Sequence[int] = (),
        look: str = "",
        **traits: Any,
    ) -> None:
        if widths and (len(widths) != len(columns) or not all(isinstance(width, Real) for width in widths)):
            raise ValueError(f"Give a width in pixels, such as 320, for each of the {len(columns)} columns.")
        super().__init__(_dom_classes=look.split(), **traits)
        _space(self, flex_flow="row wrap", align_items="stretch")
        with lifetime.owned_by(self.owned):
            stacks = [Stack(column, look="column") for column in columns]
        for stack, width in zip(stacks, widths or [_COLUMN_PIXELS] * len(stacks), strict=True):
            stack.layout.flex = f"{width} 1 {width}px"
        self.children = traits.get("children", stacks)


class Page(Stack):
    """A whole dashboard. Its widgets share their keyboard shortcuts, and stock widgets in it take our look."""

    def __init__(self, *children: Widgets, look: str = "", **traits: Any) -> None:
        super().__init__(*children, look=f"mechatron page {look}", **traits)


def _space(box: ipywidgets.Box, **more: str) -> None:
    with box.layout.hold_sync():
        for name, value in (_SPACING | more).items():
            if getattr(box.layout, name) is None:
                setattr(box.layout, name, value)
