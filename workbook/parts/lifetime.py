"""Closing the widgets that a notebook's cell made, when that cell is run again. ipywidgets keeps them for ever."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any

import ipywidgets

_made: dict[str, list[ipywidgets.Widget]] = {}  # by the id of their cell
_earlier: list[ipywidgets.Widget] = []  # those of the cell that is running, from its earlier runs
_owner = ContextVar[list[ipywidgets.Widget] | None]("owner", default=None)


def register(widget: ipywidgets.Widget) -> None:
    """Give a new widget to whatever is making it: another widget, or else the cell that is running."""
    if (owned := _owner.get()) is not None:
        owned.append(widget)
    elif shell() and (cell := shell().get_parent().get("metadata", {}).get("cellId")):
        _made.setdefault(cell, []).append(widget)


@contextmanager
def owned_by(owned: list[ipywidgets.Widget]) -> Iterator[None]:
    """Add the widgets that a block makes to this list, whose keeper closes them."""
    token = _owner.set(owned)
    try:
        yield
    finally:
        _owner.reset(token)


@cache
def shell() -> Any:
    """Return the kernel's shell, if this is a kernel, and start listening to it."""
    found = sys.modules["IPython"].get_ipython()
    if not hasattr(found, "get_parent"):
        return None
    found.events.register("pre_run_cell", _set_aside)
    found.events.register("post_run_cell", _close_the_forgotten)
    return found


def _set_aside(run: Any) -> None:
    _earlier.extend(_made.pop(run.cell_id, ()))


def _close_the_forgotten(result: Any) -> None:
    """Close what the cell's earlier runs made, unless one of the notebook's variables still leads to it."""
    if not _earlier:
        return
    variables = (value for name, value in shell().user_ns.items() if not name.startswith("_") and name != "Out")
    in_use = _reached(variables)
    while _earlier:
        if id(widget := _earlier.pop()) in in_use:
            _made.setdefault(result.info.cell_id, []).append(widget)
        else:
            widget.close()


def _reached(values: Iterable[object]) -> set[int]:
    """Return the ids of these values, and of what is in those of them that are collections or boxes."""
    reached, left = set[int](), list(values)
    while left:
        if id(value := left.pop()) not in reached:
            reached.add(id(value))
            if isinstance(value, ipywidgets.Box):
                left += getattr(value, "contents", value.children)
            elif isinstance(value, list | tuple | set | dict):
                left += value.values() if isinstance(value, dict) else value
    return reached
