"""Which notebooks are published, under what name and title, and to whom."""

import os
import shutil
import sys
import unicodedata

import pytest

from mechatron import Refusal
from tests.notebooks import code, prose, save
from workbook.lab import NOTEBOOKS
from workbook.server.library import Library
from workbook.server.menu import PAGES
from workbook.visit import GM


@pytest.fixture
def library(tmp_path):
    return Library.at(tmp_path)


def own(library, seat=GM):
    return {notebook.name: notebook for notebook in library.listed(seat) if notebook.own}


def test_our_essays_are_all_our_notebooks_but_the_pages_and_the_guide():
    names = {notebook.name for notebook in Library().listed(GM) if not notebook.fault}
    assert names == {path.stem for path in NOTEBOOKS.glob("*.ipynb")} - {*PAGES, "guide"}
    assert "pushing" in names


def test_a_folder_that_is_not_there_is_refused(tmp_path):
    with pytest.raises(Refusal, match="There is no folder"):
        Library.at(tmp_path / "none")
    with pytest.raises(Refusal, match="is a file"):
        Library.at(save(tmp_path / "one.ipynb"))


def test_a_folder_that_goes_away_leaves_the_essays(library, tmp_path):
    tmp_path.rmdir()
    assert "There is no folder" in library.trouble
    assert library.listed(GM) == Library().listed(GM)


@pytest.mark.parametrize(
    ("cells", "metadata", "title", "about"),
    [
        ([prose("Hi, *all*.\n\n## The `party` & co"), prose("# Late")], {"title": "X"}, "The party & co", "Hi, all."),
        ([code("# A comment"), prose("```\n# code\n```"), prose("Loot\n====")], {}, "Loot", ""),
        ([prose("<!-- <h1>Spy</h1> -->\n<h1>Loot</h1>\n\n![a](b)\n\nFound<!-- a spy -->.")], {}, "Loot", "Found."),
        ([code("1")], {"title": " Given "}, "Given", ""),
        ([], {}, "my notes", ""),
    ],
)
def test_its_title_is_its_first_heading_or_else_its_metadatas_or_else_its_name(library, cells, metadata, title, about):
    save(library.folder / "my notes.ipynb", *cells, **metadata)
    notebook = library.find("my notes", GM)
    assert (notebook.title, notebook.about) == (title, about)


def test_only_the_folders_own_visible_notebooks_are_published(library, tmp_path):
    for name in ".ipynb_checkpoints", "inner", "folder.ipynb":
        (tmp_path / name).mkdir()
        save(tmp_path / name / "deep.ipynb")
    for name in ".hidden.ipynb", ".~saving.ipynb", "notes.txt", "LOUD.IPYNB", "v1.2.ipynb":
        save(tmp_path / name)
    assert set(own(library)) == {"LOUD", "v1.2"}
    assert not any(library.find(name, GM) for name in ("inner/deep", ".hidden", f"../{tmp_path.name}/v1.2", "\0", ""))


def test_an_accent_is_found_however_it_was_saved_and_a_byte_order_mark_is_forgiven(library, tmp_path):
    path = save(tmp_path / unicodedata.normalize("NFD", "café.ipynb"), prose("# Café"))
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes())
    assert [library.find(unicodedata.normalize(form, "café"), GM).title for form in ("NFC", "NFD")] == ["Café"] * 2


@pytest.mark.skipif(sys.platform != "linux", reason="Only there can a file's name be any bytes.")
def test_a_name_that_is_not_text_still_has_an_address(library, tmp_path):
    save(tmp_path / os.fsdecode(b"caf\xe9.ipynb"))
    assert [notebook.address for notebook in own(library).values()] == ["/notebooks/caf%EF%BF%BD"]


@pytest.mark.parametrize(
    "text",
    [
        b"",
        b'{"cells": [{"metadata": {"tags": ["players"]',
        b"\xff\xfe\x00",
        b"[]",
        b"{}",
        b'{"cells": [1]}',
        b"[" * 10**5,
    ],
    ids=lambda text: repr(text[:16]),
)
def test_a_file_that_is_no_notebook_is_listed_for_the_gm_alone_with_the_reason(library, tmp_path, text):
    (tmp_path / "torn.ipynb").write_bytes(text)
    assert "not a notebook" in own(library)["torn"].fault
    assert not own(library, "rani")


@pytest.mark.parametrize(
    ("tag", "opens"), [("players", True), (" Players ", True), ("no-players", False), ("gm", False)]
)
def test_a_tag_on_any_cell_opens_it_to_players_and_the_display(library, tmp_path, tag, opens):
    save(tmp_path / "a.ipynb", prose("players"), code("", tag), tags=["players"])
    assert [bool(library.find("a", seat)) for seat in (GM, "rani", "/table")] == [True, opens, opens]


def test_a_players_page_outlasts_a_save_but_not_the_tag_or_the_file(library, tmp_path):
    path = save(tmp_path / "a.ipynb", code("1", "players"))
    notebook = library.find("a", "rani")
    for change, stays in (
        (lambda: path.write_text("{"), True),
        (lambda: save(path, code("2", "players")), True),
        (lambda: save(path, code("2")), False),
        (path.unlink, False),
    ):
        change()
        assert (library.keeps_open(notebook, "rani"), library.keeps_open(notebook, GM)) == (stays, True)


def test_a_notebook_takes_the_place_of_an_essay_of_its_name(library, tmp_path):
    save(tmp_path / "pushing.ipynb", prose("# Mine"))
    assert [notebook.title for notebook in library.listed(GM) if notebook.name == "pushing"] == ["Mine"]
    assert not library.find("pushing", "rani")


def test_copies_of_ours_are_listed_as_the_gms_own_once_they_are_edited(library, tmp_path):
    for name in "gm", "pushing":
        shutil.copy(NOTEBOOKS / f"{name}.ipynb", tmp_path)
    save(tmp_path / "odds.ipynb", code("1"))
    save(tmp_path / "empty.ipynb")
    kinds = {name: notebook.kind for name, notebook in own(library).items()}
    assert kinds == {"gm": "page", "pushing": "essay", "odds": "own", "empty": "own"}


def test_only_our_essays_offer_their_code(library, tmp_path):
    shutil.copy(NOTEBOOKS / "pushing.ipynb", tmp_path / "mine.ipynb")
    for name, offered in ("pushing", True), ("mine", False):
        notebook = library.find(name, GM)
        folds = [cell for cell in notebook.to_run(GM).cells if "Show the code" in cell.source]
        assert len(folds) == offered * len(notebook.code_cells)
