"""A whole page as one widget. Its layout is in its notebook, which this runs."""

import ast
import json
from types import SimpleNamespace
from typing import Any, ClassVar

import ipywidgets

from mechatron import Refusal
from mechatron.campaign import Campaign
from workbook import visit
from workbook.lab import NOTEBOOKS
from workbook.parts import lifetime
from workbook.parts.seated import FOR_THE_GM
from workbook.widgets.containers import Stack


class NotebookPage(Stack):
    """Shows what its notebook shows. `parts` has the notebook's names, so that its widgets can be linked to others."""

    notebook: ClassVar[str]
    for_players: ClassVar[bool] = True

    def __init__(self, campaign: Campaign | None = None, *, player: str | None = None, **traits: Any) -> None:
        """`player` is the id of the robot whose seat to take. Without one, the campaign keeps its own seat."""
        campaign = campaign or visit.campaign()
        self.campaign = campaign.seat(player) if player else campaign
        if self.campaign.player is not None and not self.for_players:
            raise Refusal(FOR_THE_GM)
        super().__init__(**traits)
        names: dict[str, Any] = {"__name__": self.notebook}
        with visit.standing_in(self.campaign, self.query()), lifetime.owned_by(self.owned):
            results = [_run(source, names, self.notebook) for source in _code(self.notebook)]
        self.parts = SimpleNamespace(**{name: value for name, value in names.items() if not name.startswith("_")})
        self.children = [result for result in results if isinstance(result, ipywidgets.Widget)]

    def query(self) -> dict[str, str]:
        """Return the settings that the notebook finds in its address."""
        return visit.query()


def _code(notebook: str) -> list[str]:
    cells = json.loads((NOTEBOOKS / f"{notebook}.ipynb").read_bytes())["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]


def _run(source: str, names: dict[str, Any], notebook: str) -> object:
    """Run a cell, and return what a notebook would show: its last expression, unless a semicolon follows that."""
    statements, file = ast.parse(source).body, f"{notebook}.ipynb"
    shows = statements and isinstance(statements[-1], ast.Expr) and not source.rstrip().endswith(";")
    last: Any = statements.pop() if shows else None
    exec(compile(ast.Module(statements, []), file, "exec"), names)
    return eval(compile(ast.Expression(last.value), file, "eval"), names) if last else None
