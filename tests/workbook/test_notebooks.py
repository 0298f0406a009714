import ast

import nbformat
import pytest

from mechatron import Pool, Roll
from mechatron.lessons import lessons
from tests.table import rani
from workbook import formatters, lesson_notebooks
from workbook.lab import NOTEBOOKS, copy_notebooks


@pytest.mark.parametrize("path", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_is_committed_without_output_or_widget_state(path):
    notebook = nbformat.read(path, as_version=4)
    assert "widgets" not in notebook.metadata
    assert not any(cell.get("outputs") for cell in notebook.cells)


@pytest.mark.parametrize(
    ("value", "shown"),
    [(rani().robot, "A drawing of Rani NON-836"), (Roll.of(base=[6, 1]), "base 1, bane"), (Pool(5), "59.8%")],
)
def test_values_draw_themselves(value, shown):
    assert shown in formatters.html(value)


def _sources(notebook):
    """Prose as it stands, and code however it is laid out."""
    cells = ((cell["cell_type"], "".join(cell["source"])) for cell in notebook["cells"])
    return [ast.dump(ast.parse(source)) if kind == "code" else source for kind, source in cells]


@pytest.mark.slow
@pytest.mark.parametrize("lesson", lessons().values(), ids=lambda lesson: lesson.key)
def test_a_lessons_notebook_has_the_lessons_text_and_an_output_for_nbval_to_compare(lesson):
    committed = nbformat.read(lesson_notebooks.FOLDER / f"{lesson.file}.ipynb", as_version=4)
    nbformat.validate(committed)
    assert _sources(committed) == _sources(lesson_notebooks.notebook(lesson)), "run `make lessons`"
    compared = [cell for cell in committed.cells if "nbval-check-output" in cell.metadata.get("tags", ())]
    assert [len(cell.outputs) for cell in compared] == [1] * len(lesson.steps)


def test_lab_adds_the_lessons_that_are_missing_and_leaves_an_edited_one_alone(tmp_path):
    (tmp_path / "lessons").mkdir()
    (tmp_path / "lessons/01-dice.ipynb").write_text("mine")
    copy_notebooks(tmp_path)
    assert (tmp_path / "lessons/01-dice.ipynb").read_text() == "mine"
    assert {path.stem for path in (tmp_path / "lessons").iterdir()} == {lesson.file for lesson in lessons().values()}
