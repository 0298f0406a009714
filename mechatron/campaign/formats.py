"""Bringing what an earlier release stored up to today's format, one step for each format, files and exports alike."""

import base64
import json
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from mechatron import disk
from mechatron.campaign import edits, format_1, pictures
from mechatron.campaign.database import FORMAT
from mechatron.campaign.documents import to_scene
from mechatron.campaign.journal import Contents, Document, Entry
from mechatron.campaign.ledger import Ledger
from mechatron.campaign.store import Store
from mechatron.dice import RandomDice
from mechatron.refusal import Refusal
from mechatron.rulebook.values import Mistake, first_fault

STEPS: dict[int, Callable[[Contents], Contents]] = {1: format_1.upgraded}  # each gives the next format


class Unreadable(Refusal):
    """A refusal of stored contents that do not add up to a campaign."""


def opened(path: Path, *, check: bool) -> Store:
    """Open a campaign file. One of an earlier format is backed up, and then upgraded whole or not at all."""
    store = Store(path, check=check)
    if store.format == FORMAT:
        return store
    try:
        with store.exclusively():
            if (version := store.format) < FORMAT:  # or another program has just done it
                _upgrade(store, version)
    except Unreadable as error:
        raise store.damaged(str(error)) from error
    except OSError as error:
        raise Refusal(f"{path} could not be upgraded ({disk.cause(error)}). It has not been changed.") from error
    return Store(path, check=False)


def _upgrade(store: Store, version: int) -> None:
    documents, desk, journal = store.snapshot()
    with tempfile.TemporaryDirectory(dir=store.path.parent, prefix=".unfinished-") as scratch:
        build(new := Path(scratch, store.path.name), Contents(documents, desk, map(json.loads, journal)), version)
        store.back_up()
        store.become(new)


def build(
    path: Path, contents: Contents, version: int, check: Callable[[dict[str, Document]], None] = lambda changed: None
) -> None:
    """Write a new campaign file from contents in any format. `check` is given the documents that each entry leaves."""
    try:
        for step in range(version, FORMAT):
            contents = STEPS[step](contents)
        _check_readable(contents.documents)
        with closing(Store(path)) as store:
            entries = _entries(contents.journal, contents.documents, check)
            store.fill(contents.documents, contents.desk, entries, _pictures(contents.pictures))
            with store.transaction(write=True):
                Ledger(store, RandomDice()).cancel_what_cannot_resume()
    except Refusal:
        raise
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        raise Unreadable("its journal, its settings or its fight cannot be read") from error


def _check_readable(documents: dict[str, Document]) -> None:
    try:
        scene = to_scene(documents)
        for id in (*scene.conflict.ids, *scene.conflict.queue, scene.conflict.current) if scene.conflict else ():
            scene.sheet(id)
    except Refusal as refusal:
        raise Unreadable(str(refusal).rstrip(".")) from refusal


def _pictures(stored: Iterable[Any]) -> Iterator[pictures.Picture]:
    """Yield the pictures, checking that each is as a campaign would keep it under its name."""
    for number, each in enumerate(stored, 1):
        try:
            picture = pictures.prepared(content := base64.b64decode(each["content"]))
            if picture.name != each["name"] or picture.content != content:
                raise ValueError(number)
        except (Refusal, ValueError, TypeError, LookupError) as error:
            raise Unreadable(f"picture {number} is not as it was saved") from error
        yield picture


def _entries(
    journal: Iterable[Any], documents: dict[str, Document], check: Callable[[dict[str, Document]], None]
) -> Iterator[Entry]:
    """Yield the journal's entries, checking that they lead to the documents through states that Undo can reach."""
    state, told = dict[str, Document](), 0
    for number, stored in enumerate(journal, 1):
        try:
            entry = Entry.model_validate(stored)
        except ValidationError as error:
            keys, fault = first_fault(error)
            raise Unreadable(str(Mistake(("journal", number - 1, *keys), fault)).rstrip(".")) from error
        told += bool(entry.told)
        pointers = entry.reverses, entry.next_undo, entry.next_redo
        try:
            if entry.number != number or any(not 0 <= (to or 0) <= number for to in pointers):
                raise ValueError(number)
            if entry.told and entry.as_told().number != told:
                raise ValueError(told)
            state = edits.applied(state, entry.edits)
            for note in (*entry.notes, *(entry.as_told().notes if entry.told else ())):
                str(note)  # which fails if it lacks a fact that its words need
        except (ValueError, LookupError) as error:
            raise Unreadable(f"entry {number} of its journal does not follow from the one before") from error
        check({key: state[key] for key in entry.keys if key in state})
        yield entry
    if state != documents:
        raise Unreadable("its journal does not lead to its robots and its Collective")
