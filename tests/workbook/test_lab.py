"""`mechatron lab` keeps the user's copies up to date, and loses nothing of theirs."""

import json
import shutil
import socket
import zipfile

import nbformat
import pytest

from mechatron import Refusal
from tests.installed import ROOT
from workbook.lab import NOTEBOOKS, copies, copy_notebooks
from workbook.lab.app import launch

SHIPPED = sorted(path.name for path in NOTEBOOKS.glob("*.ipynb"))


@pytest.fixture
def released(tmp_path):
    """A folder as the first release filled it."""
    with zipfile.ZipFile(ROOT / "tests/fixtures/notebooks-1.zip") as archive:
        archive.extractall(tmp_path / "mine")
    return tmp_path / "mine"


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def is_current(path):
    return path.read_bytes() == (NOTEBOOKS / path.name).read_bytes()


def rewrite(path, change):
    notebook = nbformat.read(path, as_version=4)
    change(notebook)
    nbformat.write(notebook, path)


def run_and_save(notebook):
    notebook.metadata.language_info.version = "3.11.2"
    notebook.cells[1].update(execution_count=1, outputs=[nbformat.v4.new_output("stream", text="Our last evening")])
    notebook.cells[1].metadata.update(scrolled=True, tags=[])
    notebook.cells.append(nbformat.v4.new_code_cell())


def test_a_new_folder_gets_every_notebook_and_a_second_start_changes_nothing(tmp_path):
    folder = tmp_path / "new/mine"
    assert copy_notebooks(folder).added == SHIPPED
    before = contents(folder)
    assert all(is_current(folder / name) for name in SHIPPED)
    assert (copy_notebooks(folder).lines(), contents(folder)) == ([], before)


def test_the_first_releases_copies_are_updated_and_its_lessons_are_left(released):
    lessons = contents(released / "lessons")
    report = copy_notebooks(released)
    assert "pushing.ipynb" in report.updated
    assert (report.left, report.set_aside) == ([], [])
    assert all(is_current(released / name) for name in SHIPPED)
    assert contents(released / "lessons") == lessons
    assert report.retired == sorted(f"lessons/{name}" for name in lessons)


def test_a_copy_that_was_only_run_and_saved_is_updated_and_its_outputs_are_kept(released):
    rewrite(copy := released / "pushing.ipynb", run_and_save)
    saved = copy.read_bytes()
    (released / "replaced").mkdir()
    (released / "replaced/pushing.ipynb").write_text("An earlier one")
    assert copy_notebooks(released).set_aside == ["replaced/pushing-2.ipynb"]
    assert is_current(copy)
    assert contents(released / "replaced") == {"pushing.ipynb": b"An earlier one", "pushing-2.ipynb": saved}


def test_a_current_copy_keeps_its_outputs_where_they_are(tmp_path):
    copy_notebooks(tmp_path)
    rewrite(tmp_path / "pushing.ipynb", run_and_save)
    before = contents(tmp_path)
    assert (copy_notebooks(tmp_path).lines(), contents(tmp_path)) == ([], before)


@pytest.mark.parametrize(("old", "new"), [(b"\n", b"\r\n"), (b'\\n"', b'\\r\\n"')], ids=["file", "cells"])
def test_windows_line_endings_are_no_edit(released, old, new):
    copy = released / "pushing.ipynb"
    copy.write_bytes(copy.read_bytes().replace(old, new))
    copy_notebooks(released)
    assert is_current(copy)


@pytest.mark.parametrize(
    "edit",
    [
        lambda notebook: notebook.cells[0].update(source="# Mine"),
        lambda notebook: notebook.cells[0].update(cell_type="raw"),
        lambda notebook: notebook.cells[0].metadata.update(tags=["players"]),
        lambda notebook: notebook.cells.append(nbformat.v4.new_code_cell("1 + 1")),
        lambda notebook: notebook.cells.pop(),
        lambda notebook: notebook.cells.reverse(),
    ],
    ids=["source", "type", "tag", "added", "removed", "moved"],
)
def test_an_edited_copy_is_left_and_named(released, edit):
    rewrite(copy := released / "pushing.ipynb", edit)
    edited = copy.read_bytes()
    report = copy_notebooks(released)
    assert (report.left, copy.read_bytes()) == (["pushing.ipynb"], edited)
    assert any("changed them: pushing.ipynb" in line for line in report.lines())


@pytest.mark.parametrize(
    "text", [b"", b"mine", b"\xff\x00", b"[]", b'{"cells": [3]}', b'{"cells": []}', b"[" * 2000], ids=len
)
def test_a_file_that_is_no_notebook_of_ours_is_left(tmp_path, text):
    (tmp_path / "gm.ipynb").write_bytes(text)
    assert copy_notebooks(tmp_path).left == ["gm.ipynb"]
    assert (tmp_path / "gm.ipynb").read_bytes() == text


def test_a_link_a_folder_and_a_renamed_copy_are_the_users_own(released, tmp_path):
    (released / "pushing.ipynb").rename(tmp_path / "elsewhere.ipynb")
    (released / "pushing.ipynb").symlink_to(tmp_path / "elsewhere.ipynb")
    (released / "guide.ipynb").mkdir()
    (released / "odds.ipynb").replace(released / "gm.ipynb")
    report = copy_notebooks(released)
    assert report.left == ["gm.ipynb", "guide.ipynb", "pushing.ipynb"]
    assert (released / "pushing.ipynb").is_symlink()
    assert is_current(released / "odds.ipynb")


def test_a_later_release_updates_this_ones_copies_and_leaves_what_it_drops(tmp_path, monkeypatch):
    copy_notebooks(mine := tmp_path / "mine")
    monkeypatch.setattr(copies, "NOTEBOOKS", later := shutil.copytree(NOTEBOOKS, tmp_path / "later"))
    rewrite(later / "guide.ipynb", lambda notebook: notebook.cells[0].update(source="# News"))
    (later / "pushing.ipynb").unlink()
    report = copy_notebooks(mine)
    assert (report.updated, report.retired) == (["guide.ipynb"], ["pushing.ipynb"])
    assert json.loads((mine / "guide.ipynb").read_bytes())["cells"][0]["source"] == ["# News"]
    assert is_current(mine / "pushing.ipynb")


def test_a_damaged_manifest_is_written_afresh(tmp_path):
    copy_notebooks(tmp_path)
    before = contents(tmp_path)
    (tmp_path / copies.MANIFEST).write_bytes(b"\xff not a manifest\n")
    assert (copy_notebooks(tmp_path).lines(), contents(tmp_path)) == ([], before)


def test_a_busy_port_is_refused_and_creates_nothing(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy, pytest.raises(Refusal, match="is already in use"):
        launch(tmp_path / "mine", tmp_path / "new.mechatron", busy.getsockname()[1])
    assert not list(tmp_path.iterdir())


def test_a_file_that_is_no_campaign_is_refused_and_untouched(tmp_path):
    (tmp_path / "notes.txt").write_text("Session notes")
    with pytest.raises(Refusal, match="cannot be opened as a campaign"):
        launch(tmp_path / "mine", tmp_path / "notes.txt")
    assert contents(tmp_path) == {"notes.txt": b"Session notes"}


def test_a_file_in_place_of_the_folder_is_refused(tmp_path):
    (tmp_path / "mine").write_text("Session notes")
    with pytest.raises(Refusal, match="cannot be copied"):
        launch(tmp_path / "mine")
