"""Closing the widgets that a notebook's cell made, when that cell is run again. ipywidgets keeps them for ever."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any

import ipywidgets

_made: dict[str, list[ipywidgets.Widget]] = {}  # by the id of their cell
_owner = ContextVar[list[ipywidgets.Widget] | None]("owner", default=None)


def register(widget: ipywidgets.Widget) -> None:
    """Give a new widget to whatever is making it: another widget, or else the cell that is running."""
    if (owned := _owner.get()) is not None:
        owned.append(widget)
    elif (shell := _shell()) and (cell := shell.get_parent().get("metadata", {}).get("cellId")):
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
def _shell() -> Any:
    """Return the kernel's shell, if this is a kernel, and start listening to it."""
    shell = sys.modules["IPython"].get_ipython()
    if not hasattr(shell, "get_parent"):
        return None
    shell.events.register("pre_run_cell", _close_earlier)
    return shell


def _close_earlier(run: Any) -> None:
    for widget in _made.pop(run.cell_id, ()):
        widget.close()
