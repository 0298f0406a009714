"""The journal: one entry for each thing that was done, with its notes and what it changed.

An entry is never changed. Undoing one appends its reverse, so reading the past needs none of today's rules.
"""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

from mechatron.campaign.edits import Edit
from mechatron.dice import Answer, Note
from mechatron.rulebook.values import Value

ROBOT, NPC = "robot/", "npc/"  # how the keys of their documents begin
Openness = Literal["open", "unseen", "secret"]  # of an action: `unseen` is one that concerns a hidden NPC
Document = dict[str, Any]


class Contents(NamedTuple):
    """All of a campaign as plain JSON values, in any format. Its journal is read once, an entry at a time."""

    documents: dict[str, Document]
    desk: dict[str, Any]
    journal: Iterable[Document]
    pictures: Iterable[Document] = ()  # each has a `name`, and its `content` in base64


class Told(Value):
    """What the players were told of an entry. It is fixed then, so that revealing an NPC does not reveal its past.

    The players' entries have numbers of their own, in which a secret leaves no gap.
    """

    number: int
    title: str
    notes: tuple[int | Note, ...] = ()  # a number stands for the entry's own note at that place
    unit: str | None = None
    reverses: int | None = None


class Entry(Value):
    """One entry of the journal: an action, undo, redo or cancellation, with its dice, notes and edits."""

    number: int
    at: datetime
    session: int = 1  # the game session in which it was made
    kind: Literal["action", "undo", "redo", "cancel"] = "action"
    title: str
    action: Document | None = None
    unit: str | None = None  # the id of whoever acted
    player: str | None = None  # the robot's id, if its player did this
    answers: tuple[Answer, ...] = ()
    notes: tuple[Note, ...] = ()
    openness: Openness = "open"
    told: Told | None = None
    edits: tuple[Edit, ...] = ()  # each path starts with the key of a document
    reverses: int | None = None
    # The entries that Undo and Redo would reverse next, kept here so that neither has to search.
    next_undo: int | None = None
    next_redo: int | None = None

    @property
    def keys(self) -> list[str]:
        """The keys of the documents that it changed."""
        return list(dict.fromkeys(str(edit.path[0]) for edit in self.edits))

    @property
    def only_changes_robots(self) -> bool:
        """Whether it changed some robots, without adding or removing one, and nothing else."""
        return bool(self.edits) and all(len(path) > 1 and str(path[0]).startswith(ROBOT) for path, _, _ in self.edits)

    def as_told(self) -> "Entry":
        """Return the entry as the players have it. It must be one that they were told of."""
        assert self.told
        notes = tuple(self.notes[note] if isinstance(note, int) else note for note in self.told.notes)
        return Entry(at=self.at, session=self.session, kind=self.kind, **dict(self.told) | {"notes": notes})


def now() -> datetime:
    """Return the time, in UTC, to stamp a new entry with."""
    return datetime.now(UTC)


def by_place(told: Iterable[Note], notes: Sequence[Note]) -> tuple[int | Note, ...]:
    """Return the players' notes for `Told`, with an index in place of each that the entry's `notes` already has."""
    places = {note: place for place, note in enumerate(notes)}
    return tuple(places.get(note, note) for note in told)


def standing(newest_first: Iterable[Entry]) -> Iterator[Entry]:
    """Yield the actions that have not been undone, or have been redone."""
    entries = list(newest_first)
    gone = struck((entry.number, entry.reverses) for entry in entries)
    return (entry for entry in entries if stands(entry, gone))


def struck(newest_first: Iterable[tuple[int, int | None]]) -> set[int | None]:
    """Return the numbers of the entries that have been reversed, given each number with the one that it reverses."""
    gone = set[int | None]()
    for number, reverses in newest_first:
        if number not in gone:
            gone.add(reverses)
    return gone


def stands(entry: Entry, gone: set[int | None]) -> bool:
    """Return whether an entry is an action that is still in force, given the numbers that `struck` returns."""
    return entry.kind == "action" and not entry.reverses and entry.number not in gone
