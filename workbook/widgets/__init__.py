"""The kit: ipywidgets whose traits hold the game's own values. `docs/widgets.md` shows each of them.

Each is imported when it is first asked for, so that a kernel does not pay in time and memory for charts that it
never shows.
"""

from importlib import import_module
from typing import Any

_MODULES = {
    # Laying out
    "Columns": "containers",
    "Page": "containers",
    "Stack": "containers",
    "TabBar": "tabs",
    "Tabs": "tabs",
    # Dice and charts
    "Chart": "chart",
    "Charts": "chart",
    # The Odds Lab
    # Robots
    # The Collective
    "DevForecast": "dev_forecast",
    "DevTracker": "dev_tracker",
    # The Zone
    # The live table
    "Log": "log",
    "Question": "question",
    # Lessons and rules
    # Fight forecasts
    # Other games
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
