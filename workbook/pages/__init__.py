"""The dashboards. Each shows itself as the last line of a notebook cell."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from workbook.pages.whole import CollectivePage
    from workbook.pages.whole import CompanionsPage
    from workbook.pages.conflict import ConflictPage
    from workbook.pages.whole import ForecastPage
    from workbook.pages.gm import GmPage
    from workbook.pages.whole import LearnPage
    from workbook.pages.whole import OddsPage
    from workbook.pages.player import PlayerPage
    from workbook.pages.whole import RulesPage
    from workbook.pages.table import TablePage
    from workbook.pages.whole import WorkshopPage
    from workbook.pages.whole import ZonePage

__all__ = [
    "CollectivePage",
    "CompanionsPage",
    "ConflictPage",
    "ForecastPage",
    "GmPage",
    "LearnPage",
    "OddsPage",
    "PlayerPage",
    "RulesPage",
    "TablePage",
    "WorkshopPage",
    "ZonePage",
]


def __getattr__(name: str) -> object:
    """Each page has a kernel of its own, which should not pay in time and memory for the others' charts."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if name in _FROM_NOTEBOOKS:
        return getattr(import_module(f"{__name__}.whole"), name)
    return getattr(import_module(f"{__name__}.{name.removesuffix('Page').lower()}"), name)


_FROM_NOTEBOOKS: list[str] = [
    # odds
    "OddsPage",
    # workshop
    "WorkshopPage",
    # collective
    "CollectivePage",
    # zone
    "ZonePage",
    # learn
    "LearnPage",
    # rules
    "RulesPage",
    # forecast
    "ForecastPage",
    # companions
    "CompanionsPage",
    # live
    "GmPage",
    "ConflictPage",
    "PlayerPage",
    "TablePage",
]
