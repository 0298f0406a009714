"""A whole campaign as one JSON file, and a new campaign file from one."""

import json
import tempfile
from pathlib import Path
from typing import Any, BinaryIO, Literal

from pydantic import JsonValue, ValidationError

from mechatron import disk, limits
from mechatron.campaign.campaign import Campaign
from mechatron.campaign.documents import to_scene
from mechatron.campaign.drafts import Drafts
from mechatron.campaign.journal import Document, Entry
from mechatron.campaign.store import Store
from mechatron.refusal import Refusal
from mechatron.rulebook.house.overlay import adopted
from mechatron.rulebook.values import Mistake, Value, first_fault

FORMAT = 1
_KIND = "Mechatron Workbook campaign"
TOO_LARGE = f"The limit for a campaign export is {limits.EXPORT_BYTES // 2**20} MB."


class _Export(Value):
    kind: Literal["Mechatron Workbook campaign"]
    format: int
    documents: dict[str, Document]
    desk: dict[str, JsonValue]  # drafts, notes, settings, and any action that is under way
    journal: tuple[Entry, ...]


def dumps(campaign: Campaign) -> bytes:
    documents, desk, journal = campaign.contents()
    export = _Export(
        kind=_KIND, format=FORMAT, documents=documents, desk=desk | {"name": campaign.name}, journal=journal
    )
    if len(content := export.model_dump_json().encode()) > limits.EXPORT_BYTES:
        raise Refusal(f"{TOO_LARGE} Stop the workbook, and copy the campaign file itself.")
    return content + b"\n"


def write(campaign: Campaign, path: Path) -> None:
    """Export a campaign to a new file."""
    with disk.whole(path) as unfinished:
        unfinished.write_bytes(dumps(campaign))


def restore(content: bytes | BinaryIO, path: Path) -> None:
    """Make a new campaign file. It appears only once all of the export has been checked."""
    if path.exists():
        raise Refusal(f"{path} already exists, and an import never overwrites a campaign.")
    export = _read(content if isinstance(content, bytes) else content.read(limits.EXPORT_BYTES + 1))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            _write(export, unfinished := Path(scratch) / "import")
            unfinished.rename(path)
    except OSError as error:
        raise Refusal(f"{path} could not be written ({error.strerror}).") from error


def _read(content: bytes) -> _Export:
    if len(content) > limits.EXPORT_BYTES:
        raise Refusal(TOO_LARGE)
    if content.startswith(b"SQLite format 3"):
        raise Refusal("This is a campaign file, which needs no import. Open it with --campaign.")
    try:
        document = json.loads(content)
        json.dumps(document, ensure_ascii=False).encode()  # JSON can spell half of a character, which cannot be stored
    except (ValueError, RecursionError) as error:
        cause = (
            f"{error.msg.lower()} at line {error.lineno}"
            if isinstance(error, json.JSONDecodeError)
            else "it cannot be read"
        )
        raise Refusal(f"This is not a whole campaign export: as JSON, {cause}.") from error
    if not isinstance(document, dict) or document.get("kind") != _KIND:
        raise Refusal("This is not a campaign export. A robot’s file is imported in the Workshop.")
    if document.get("format") != FORMAT:
        raise Refusal(f"This export is not in format {FORMAT}. If a newer workbook made it, update this one.")
    try:
        return _Export.model_validate(document)
    except ValidationError as error:
        raise Mistake(*first_fault(error)) from error


def _write(export: _Export, path: Path) -> None:
    _check_journal(export)
    store = Store(path)
    try:
        with store.transaction(write=True):
            for entry in export.journal:
                store.append(entry)
            for key, value in export.desk.items():
                store.to_desk(key, value)
    finally:
        store.close()
    with Campaign(path) as campaign:
        _check_opens(campaign)


def _check_journal(export: _Export) -> None:
    """The journal must lead to the documents, through states that Undo could go back to."""
    documents: dict[str, Any] = {}
    for number, entry in enumerate(export.journal, 1):
        pointers = (entry.reverses, entry.next_undo, entry.next_redo)
        follows = all(documents.get(key) == before for key, (before, _) in entry.changes.items())
        if entry.number != number or not follows or any(not 0 <= (to or 0) <= number for to in pointers):
            raise Refusal(f"The export is damaged: entry {number} of its journal does not follow from the one before.")
        changed = {key: after for key, (_, after) in entry.changes.items() if after is not None}
        scene = to_scene(changed)
        if "house_rules" in changed:
            adopted(scene.rules.house_rules)
        documents |= changed
        for key in entry.changes.keys() - changed:
            documents.pop(key, None)
    if documents != export.documents:
        raise Refusal("The export is damaged: its journal does not lead to its robots and its Collective.")


def _check_opens(campaign: Campaign) -> None:
    try:
        scene = campaign.view().scene
        for id in (*scene.conflict.ids, *scene.conflict.queue, scene.conflict.current) if scene.conflict else ():
            scene.sheet(id)
        campaign.rename(campaign.name)
        _ = Drafts(campaign).bench().sheets
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        cause = f" {error}" if isinstance(error, Refusal) else ""
        raise Refusal(f"The export is damaged: its drafts, settings or fight cannot be read.{cause}") from error
