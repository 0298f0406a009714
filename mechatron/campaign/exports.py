"""A whole campaign as one JSON file, and a new campaign file from one. Neither is ever held in memory."""

import base64
import codecs
import io
import json
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from types import SimpleNamespace
from typing import Any, BinaryIO

import ijson

from mechatron import disk, limits
from mechatron.campaign import formats
from mechatron.campaign.campaign import Campaign
from mechatron.campaign.database import FORMAT
from mechatron.campaign.documents import to_scene
from mechatron.campaign.drafts import Drafts
from mechatron.campaign.journal import Contents, Document
from mechatron.refusal import Refusal
from mechatron.rulebook.house.overlay import adopted

_KIND = "Mechatron Workbook campaign"
_DEPTH = 100
_NESTING = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}
TOO_LARGE = f"The limit for a campaign export is {limits.EXPORT_BYTES // 2**20} MB."


def write(campaign: Campaign, path: Path) -> None:
    """Export a campaign to a new file, as it stands when this begins. The game can go on meanwhile."""
    with disk.whole(path) as unfinished, unfinished.open("wb") as file:
        file.writelines(_lines(campaign))


def dumps(campaign: Campaign) -> bytes:
    """Return a campaign's export as bytes, the same that `write` puts in a file."""
    return b"".join(_lines(campaign))


def _lines(campaign: Campaign) -> Iterator[bytes]:
    size = 0
    for line in _json(campaign):
        if (size := size + len(line)) > limits.EXPORT_BYTES:
            raise Refusal(f"{TOO_LARGE} Save a copy of the campaign instead.")
        yield line


def _json(campaign: Campaign) -> Iterator[bytes]:
    documents, desk, journal = campaign.snapshot()
    head = {"kind": _KIND, "format": FORMAT, "documents": documents, "desk": desk | {"name": campaign.name}}
    pictures = (
        json.dumps({"name": name, "content": base64.b64encode(campaign.picture(name)).decode()})
        for name in campaign.pictures()
    )
    yield json.dumps(head).removesuffix("}").encode()
    for key, rows in ("journal", journal), ("pictures", pictures):
        yield f', "{key}": ['.encode()
        yield from (b"," * bool(place) + b"\n" + row.encode() for place, row in enumerate(rows))
        yield b"\n]"
    yield b"}\n"


def restore(export: bytes | BinaryIO, path: Path) -> None:
    """Make a new campaign file from an export of any format. It appears only once all of that has been checked."""
    if taken := next((file for end in ("", "-wal", "-journal") if (file := Path(f"{path}{end}")).exists()), None):
        raise Refusal(f"{taken} already exists, and an import never overwrites a campaign.")
    version, contents = _read(io.BytesIO(export) if isinstance(export, bytes) else export)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with disk.whole(path) as unfinished:
            formats.build(unfinished, contents, version, _check_playable)
            _check_opens(unfinished)
    except formats.Unreadable as error:
        raise Refusal(f"The export is damaged: {error}.") from error
    except OSError as error:
        raise Refusal(f"{path} could not be written ({disk.cause(error)}).") from error


def _read(file: BinaryIO) -> tuple[int, Contents]:
    if file.seek(0, io.SEEK_END) > limits.EXPORT_BYTES:
        raise Refusal(TOO_LARGE)
    file.seek(0)
    if (start := file.read(16)).startswith(b"SQLite format 3"):
        raise Refusal("This is a campaign file, which needs no import. Open it with --campaign.")

    def from_the_start() -> SimpleNamespace:
        file.seek(0)
        # Only `read` recodes, and ijson would prefer the `readinto` of the file itself.
        return SimpleNamespace(read=codecs.EncodedFile(file, "utf-8", json.detect_encoding(start)).read)

    def items(key: str) -> Iterator[Any]:
        yield from ijson.items(from_the_start(), key, use_float=True)

    try:
        depths = accumulate(_NESTING.get(event, 0) for event, _ in ijson.basic_parse(from_the_start(), use_float=True))
        if any(depth > _DEPTH for depth in depths):
            raise ValueError("too deep")
    except (ijson.JSONError, ValueError) as error:
        raise Refusal("This is not a whole campaign export: it is cut short, or it is not JSON.") from error
    head: list[Any] = [next(items(key), None) for key in ("kind", "format", "documents", "desk")]
    kind, version, documents, desk = head
    if kind != _KIND:
        raise Refusal("This is not a campaign export. A robot’s file is imported in the Workshop.")
    if version not in range(1, FORMAT + 1):
        raise Refusal(f"This export is not in format 1 to {FORMAT}. If a newer workbook made it, update this one.")
    return int(version), Contents(documents, desk, items("journal.item"), items("pictures.item"))


def _check_playable(changed: dict[str, Document]) -> None:
    scene = to_scene(changed)
    if "house_rules" in changed:
        adopted(scene.rules.house_rules)


def _check_opens(path: Path) -> None:
    try:
        with Campaign(path, check=False) as campaign:
            campaign.view()
            campaign.rename(campaign.name)
            _ = Drafts(campaign).bench().sheets
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        cause = f" {error}" if isinstance(error, Refusal) else ""
        raise Refusal(f"The export is damaged: its drafts or settings cannot be read.{cause}") from error
