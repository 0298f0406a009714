"""The notebooks that are published: the GM's own, from their folder, and our essays."""

import hashlib
import json
import os
import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

from nbformat import NotebookNode, v4
from pydantic import BaseModel, Field, ValidationError, field_validator

from mechatron import Refusal, disk
from mechatron.campaign.shelf import expanded
from workbook.lab import NOTEBOOKS
from workbook.server import prose
from workbook.server.menu import PAGES
from workbook.visit import GM

SUFFIX = ".ipynb"
GUIDE = "guide"  # it is about JupyterLab, and so is not published
PLAYERS_TAG = "players"
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


class _CellMetadata(BaseModel, frozen=True):
    tags: list[str] = []


class _Cell(BaseModel, frozen=True):
    cell_type: str
    source: str = ""
    metadata: _CellMetadata = _CellMetadata()
    attachments: dict[str, dict[str, str | list[str]]] | None = None

    @field_validator("source", mode="before")
    @classmethod
    def _join(cls, source: object) -> object:
        return "".join(map(str, source)) if isinstance(source, list) else source

    @property
    def tags(self) -> set[str]:
        return {tag.strip().casefold() for tag in self.metadata.tags}

    @property
    def runs(self) -> bool:
        return self.cell_type == "code" and bool(self.source.strip()) and "skip-execution" not in self.tags


class _Metadata(BaseModel, frozen=True):
    title: object = None


class _File(BaseModel, frozen=True):
    """All that is taken from a notebook's file. Its saved outputs and widgets may hold secrets, and are never read."""

    nbformat: Literal[4] = 4
    cells: list[_Cell]
    metadata: _Metadata = Field(default_factory=_Metadata)


@dataclass(frozen=True)
class Notebook:
    name: str
    path: Path
    own: bool  # the GM's, and not one of our essays
    title: str
    about: str = ""
    cells: tuple[_Cell, ...] = ()
    fault: str = ""  # why its file cannot be used

    @property
    def address(self) -> str:
        return f"/notebooks/{quote(self.name, safe='')}"

    @property
    def for_players(self) -> bool:
        return any(PLAYERS_TAG in cell.tags for cell in self.cells)

    @property
    def kind(self) -> Literal["own", "essay", "page"]:
        """Where it is listed. `mechatron lab` fills a folder with copies of ours, which would bury the GM's work."""
        ours = self.own and _read(self.name, NOTEBOOKS / f"{self.name}{SUFFIX}", False)
        if ours and (ours.fault or ours.cells != self.cells):
            return "own"
        return "page" if self.name in (*PAGES, GUIDE) else "essay"

    def opens_to(self, seat: str) -> bool:
        return seat == GM or self.for_players

    @property
    def code_cells(self) -> list[int]:
        """The numbers of the cells that run, counted as JupyterLab counts them."""
        return [number for number, cell in enumerate(self.cells, 1) if cell.runs]

    def to_run(self, seat: str) -> NotebookNode:
        """Return a new notebook with this one's prose and code, for our kernel."""
        new: Any = v4
        cells = []
        for cell in self.cells:
            if cell.cell_type == "markdown":
                cells.append(new.new_markdown_cell(cell.source))
                cells[-1].attachments = (cell.attachments or {}) if seat == GM else {}
            elif cell.runs:
                if not self.own:
                    cells.append(new.new_markdown_cell(prose.folded(cell.source)))
                cells.append(new.new_code_cell(cell.source, metadata={"tags": [*cell.tags & {"raises-exception"}]}))
        # What a browser has kept for one edition of the code would go to the wrong widgets of another.
        edition = hashlib.blake2b(ascii([cell.source for cell in self.cells if cell.runs]).encode(), digest_size=8)
        title = f"{self.title} · Mechatron Workbook"
        metadata = {"kernelspec": _KERNEL, "title": title, "published": edition.hexdigest()}
        notebook: NotebookNode = new.new_notebook(cells=cells, metadata=metadata)
        return notebook


@dataclass(frozen=True)
class Library:
    """It looks at the folder at each use, so a change there needs no restart."""

    folder: Path | None = None

    @classmethod
    def at(cls, folder: Path | None) -> "Library":
        """Return the library with the notebooks of this folder, and refuse a folder that cannot be read."""
        if folder is None:
            return cls()
        if (folder := expanded(folder).absolute()).is_file():
            raise Refusal(f"{folder} is a file. Give --notebooks the folder that it is in.")
        if trouble := (library := cls(folder)).trouble:
            raise Refusal(trouble)
        return library

    @property
    def trouble(self) -> str:
        """Why the folder cannot be read, if it cannot."""
        try:
            if self.folder:
                next(self.folder.iterdir(), None)
        except FileNotFoundError:
            return f"There is no folder {self.folder}. Make it, or name another with --notebooks."
        except OSError as error:
            return f"The folder {self.folder} cannot be read ({disk.cause(error)})."
        return ""

    def listed(self, seat: str) -> list[Notebook]:
        """Return the notebooks that a seat may open, in the order of their titles."""
        notebooks = (_read(name, *file) for name, file in self._files().items())
        return sorted((each for each in notebooks if each.opens_to(seat)), key=lambda each: each.title.casefold())

    def find(self, name: str, seat: str) -> Notebook | None:
        """Return the notebook of this name, or None, both if there is none and if it is closed to the seat."""
        file = self._files().get(name := _tidy(name))
        return notebook if file and (notebook := _read(name, *file)).opens_to(seat) else None

    def keeps_open(self, notebook: Notebook, seat: str) -> bool:
        """Return whether a page that shows it may stay open. For a moment as it is saved, a file cannot be read."""
        if seat == GM:
            return True
        now = _read(notebook.name, notebook.path, notebook.own)
        return now.for_players or (bool(now.fault) and os.path.lexists(notebook.path))

    def _files(self) -> dict[str, tuple[Path, bool]]:
        essays = {name: (path, False) for name, path in _named(NOTEBOOKS).items() if name not in (*PAGES, GUIDE)}
        return essays | {name: (path, True) for name, path in (_named(self.folder) if self.folder else {}).items()}


def _named(folder: Path) -> dict[str, Path]:
    """Return a folder's notebooks by name. A name from a visitor is only looked up here, and never made a path."""
    try:
        paths = sorted(folder.iterdir())
    except OSError:
        return {}
    shown = (path for path in paths if path.suffix.lower() == SUFFIX and not path.name.startswith("."))
    return {_tidy(path.stem): path for path in shown if not os.path.isdir(path)}  # noqa: PTH112 - it never raises


def _tidy(name: str) -> str:
    """A Mac saves an accent apart from its letter, and a name on Linux need not be text at all."""
    return unicodedata.normalize("NFC", re.sub("[\ud800-\udfff]", "\ufffd", name))


def _read(name: str, path: Path, own: bool) -> Notebook:
    try:
        if not path.is_file():
            return Notebook(name, path, own, name, fault="It is not a file, or it is a link to one that has gone.")
        status = path.stat()
        return _parsed(name, path, own, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    except OSError as error:
        return Notebook(name, path, own, name, fault=f"It cannot be read ({disk.cause(error)}).")


@lru_cache(maxsize=256)
def _parsed(name: str, path: Path, own: bool, version: object) -> Notebook:
    try:
        file = _File.model_validate(json.loads(path.read_bytes()))
    except ValidationError:
        return Notebook(name, path, own, name, fault="It is not a notebook as JupyterLab saves one.")
    except (ValueError, RecursionError):
        return Notebook(name, path, own, name, fault="It is half saved, or not a notebook. Save it from JupyterLab.")
    heading, about = prose.opening(cell.source for cell in file.cells if cell.cell_type == "markdown")
    given = file.metadata.title.strip() if isinstance(file.metadata.title, str) else ""
    return Notebook(name, path, own, _tidy(heading or given or name), _tidy(about), tuple(file.cells))
