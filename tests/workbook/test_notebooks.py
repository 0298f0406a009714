import re
import zipfile

import nbformat
import pytest

from tests.installed import ROOT
from workbook.lab import NOTEBOOKS

RELEASED = zipfile.Path(ROOT / "tests/fixtures/notebooks-1.zip")
FIGURE = re.compile(r"[1-9]\d*")  # a zero may be worded as “no”


@pytest.mark.parametrize("path", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_is_committed_without_output_or_widget_state(path):
    notebook = nbformat.read(path, as_version=4)
    assert "widgets" not in notebook.metadata
    assert not any(cell.get("outputs") for cell in notebook.cells)


@pytest.mark.slow
@pytest.mark.parametrize("path", list((RELEASED / "lessons").iterdir()), ids=lambda path: path.stem)
def test_a_users_copy_of_a_released_lesson_still_runs_and_works_out_the_same_figures(path, capsys):
    names = {}
    for cell in nbformat.reads(path.read_text(encoding="utf-8"), as_version=4).cells:
        if cell.cell_type == "code":
            exec(cell.source, names)
            then = "".join(output.text for output in cell.outputs)
            assert FIGURE.findall(capsys.readouterr().out) == FIGURE.findall(then)
