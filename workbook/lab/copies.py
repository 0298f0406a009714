"""Keeping a user's copies of our notebooks up to date, without losing anything of theirs."""

import hashlib
import json
import os
import shutil
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from mechatron import Refusal, disk

_PACKAGE = Path(__file__).parent.parent
# A wheel carries notebooks/ inside the package; a checkout keeps it beside.
NOTEBOOKS = _PACKAGE / "notebooks" if (_PACKAGE / "notebooks").is_dir() else _PACKAGE.parent / "notebooks"
MANIFEST = ".mechatron-copies"  # in the user's folder: a line for each notebook that was ever copied there
REPLACED = "replaced"  # the subfolder for outdated copies that hold something of the user's, such as saved outputs
_UNRECORDED = Path(__file__).with_name("unrecorded-copies.txt")  # likewise, for the release that wrote no manifest


@dataclass(frozen=True, order=True)
class Version:
    """One notebook as it stood at some time, and one line of a manifest."""

    name: str  # its path in the folder
    cells: str  # a digest of its cells' types, sources and tags, which running and saving it does not change
    whole: str  # a digest of all that it holds


@dataclass
class Report:
    """What `copy_notebooks` did, by file name."""

    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    set_aside: list[str] = field(default_factory=list)  # the old copies that were kept, as they are now named
    left: list[str] = field(default_factory=list)  # the user has changed these
    retired: list[str] = field(default_factory=list)  # we no longer ship these

    def lines(self) -> list[str]:
        """Return a sentence for each kind of thing that happened."""
        said = (
            ("Added: {}.", self.added),
            ("Updated: {}.", self.updated),
            ("The old copies that you had run and saved are kept as: {}.", self.set_aside),
            ("Left alone, since you have changed them: {}. Rename one to get ours at the next start.", self.left),
            ("Left alone, though no longer part of the workbook: {}.", self.retired),
        )
        return [sentence.format(", ".join(names)) for sentence, names in said if names]


def copy_notebooks(folder: Path) -> Report:
    """Add the notebooks that the folder lacks, and update the copies whose cells the user has not changed."""
    report = Report()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        recorded = _read_manifest(folder / MANIFEST)
        shipped = {version for path in NOTEBOOKS.glob("*.ipynb") if (version := _version(path))}
        known = recorded | _read_manifest(_UNRECORDED)
        for version in sorted(shipped):
            _update(folder / version.name, version, known, report)
        retired = {version.name for version in known} - {version.name for version in shipped}
        report.retired = sorted(name for name in retired if (folder / name).exists())
        if not shipped <= recorded:
            _write_manifest(folder / MANIFEST, recorded | shipped)
    except OSError as error:
        raise Refusal(f"The notebooks cannot be copied to {folder} ({disk.cause(error)}).") from error
    return report


def _update(copy: Path, ours: Version, known: set[Version], report: Report) -> None:
    if not os.path.lexists(copy):
        _copy(NOTEBOOKS / ours.name, copy)
        report.added.append(ours.name)
        return
    theirs = _version(copy)
    if theirs and theirs.cells == ours.cells:
        return
    if not theirs or copy.is_symlink() or not any((old.name, old.cells) == (ours.name, theirs.cells) for old in known):
        report.left.append(ours.name)
        return
    if theirs not in known:
        report.set_aside.append(f"{REPLACED}/{_set_aside(copy).name}")
    _copy(NOTEBOOKS / ours.name, copy, overwrite=True)
    report.updated.append(ours.name)


def _set_aside(copy: Path) -> Path:
    (folder := copy.with_name(REPLACED)).mkdir(exist_ok=True)
    names = (copy.name if number == 1 else f"{copy.stem}-{number}{copy.suffix}" for number in count(1))
    _copy(copy, kept := next(folder / name for name in names if not os.path.lexists(folder / name)))
    return kept


def _copy(source: Path, target: Path, *, overwrite: bool = False) -> None:
    with disk.whole(target, overwrite=overwrite) as unfinished:
        shutil.copyfile(source, unfinished)


def _version(path: Path) -> Version | None:
    """Return the digests of a notebook, or None if the file cannot be read as one."""
    try:
        notebook = json.loads(path.read_bytes())
        cells = [
            (cell["cell_type"], "".join(cell["source"]).replace("\r\n", "\n"), sorted(cell["metadata"].get("tags", [])))
            for cell in notebook["cells"]
        ]
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
    # Running the last cell adds an empty one.
    written = [(kind, source, tags) for kind, source, tags in cells if source.strip() or tags]
    return Version(path.name, _digest(written), _digest(notebook))


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]


def _read_manifest(path: Path) -> set[Version]:
    """Return the versions that a manifest lists. If it is missing or damaged, fewer copies count as untouched."""
    lines = path.read_text(encoding="utf-8", errors="replace").splitlines() if path.is_file() else []
    return {Version(*words) for words in map(str.split, lines) if len(words) == 3 and words[0].endswith(".ipynb")}


def _write_manifest(path: Path, versions: set[Version]) -> None:
    lines = [f"{version.name} {version.cells} {version.whole}\n" for version in sorted(versions)]
    with disk.whole(path, overwrite=True) as unfinished:
        unfinished.write_text("".join(lines), encoding="utf-8")
