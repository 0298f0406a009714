"""Writing each lesson as a notebook, from the text in `data/lessons/`. `make lessons` runs this."""

import io
import json
from contextlib import redirect_stdout
from typing import Any

from mechatron import disk
from mechatron.lessons import Lesson, Step, lessons
from mechatron.lessons.wording import NEW, say
from mechatron.rulebook import Standing, book
from mechatron.rulebook.reference.text import Piece, Text
from workbook.lab import NOTEBOOKS
from workbook.learning.handouts import table_of

FOLDER = NOTEBOOKS / "lessons"
Cell = dict[str, Any]
_HOW = (
    "Each cell sets up an exercise, and the rules work it out. Change the dice, the robot or the deed, and run it "
    'again: `"B613 P16 G14"` is three Base, two Program and two Gear Dice. To solve them yourself first, run the last '
    "cell. Figures are the book’s, with no house rules."
)
_WORDS = {"words", "shows"}  # what only the page has a use for


def notebook(lesson: Lesson) -> dict[str, Any]:
    """With the output of each exercise, tagged so that nbval compares it."""
    imports = {"lessons" if step.mission else type(step.task).__name__ for step in lesson.steps.values()}
    cells = [
        _prose(f"# {lesson.title}", lesson.about, _HOW),
        _code(f"from mechatron.lessons import {', '.join(sorted(imports))}\nfrom workbook.pages import LearnPage"),
        *(cell for step in lesson.steps.values() for cell in _cells(step)),
        _prose("## Your turn"),
        _code(f"LearnPage(lesson={lesson.key!r})"),
    ]
    names: dict[str, object] = {}
    for number, cell in enumerate(cells):
        cell["id"] = f"cell-{number}"
        if cell["cell_type"] == "code" and cell is not cells[-1]:
            _run(cell, names, number)
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    metadata = {"kernelspec": kernel, "language_info": {"name": "python"}}
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def _cells(step: Step) -> list[Cell]:
    text = [_markdown(say(book(), line)) for line in step.text]
    if step.table:
        table = table_of(book(), step.table)
        rows = [table.head, ["---"] * len(table.head), *([*map(_markdown, row)] for row in table.rows)]
        text.append("\n".join(f"| {' | '.join(row)} |" for row in rows))
    if step.mission:
        task, seed = f"lessons()[{step.lesson.key!r}].steps[{step.key!r}].task", "seed=1"
    else:
        fields = step.task.model_dump(mode="json", exclude_defaults=True, exclude=_WORDS)
        if step.play:  # the page's reasons would give the solution away, at length
            fields["goals"] = dict.fromkeys(step.play.goals, "Not met.")
        task = f"{type(step.task).__name__}({', '.join(f'{key}={value!r}' for key, value in fields.items())})"
        seed = "seed=1" if step.guess else ""
    moral = [_prose(_markdown(say(book(), step.moral)))] if step.moral else []
    return [_prose(f"## {step.title}", *text), _code(f"task = {task}\nprint(task.posed({seed}).worked())"), *moral]


def _markdown(text: Text) -> str:
    def written(piece: Piece) -> str:
        if piece.figure and piece.figure.standing is Standing.ASSUMED:
            return f"{piece.words} (assumed)"
        return f"**{piece.words.strip(NEW)}**" if piece.words.startswith(NEW) else piece.words

    return "".join(map(written, text))


def _prose(*paragraphs: str) -> Cell:
    return {"cell_type": "markdown", "metadata": {}, "source": "\n\n".join(paragraphs).splitlines(keepends=True)}


def _code(source: str) -> Cell:
    lines = source.splitlines(keepends=True)
    return {"cell_type": "code", "execution_count": None, "metadata": {}, "outputs": [], "source": lines}


def _run(cell: Cell, names: dict[str, object], count: int) -> None:
    with redirect_stdout(io.StringIO()) as printed:
        exec("".join(cell["source"]), names)
    if lines := printed.getvalue().splitlines(keepends=True):
        output = {"name": "stdout", "output_type": "stream", "text": lines}
        cell |= {"execution_count": count, "metadata": {"tags": ["nbval-check-output"]}, "outputs": [output]}


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for each in lessons().values():
        written = json.dumps(notebook(each), ensure_ascii=False, indent=1, sort_keys=True)
        with disk.whole(FOLDER / f"{each.file}.ipynb", overwrite=True) as unfinished:
            unfinished.write_text(f"{written}\n", encoding="utf-8")
