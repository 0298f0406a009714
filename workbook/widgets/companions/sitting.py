"""One user's game of one rule set: where it stands, the roll that is under way, and the log with Undo."""

from collections.abc import Mapping
from typing import Any, Generic, Self

from mechatron import Refusal
from mechatron.dice import Answer, Driver, Note, Progress
from mechatron.dice.drivers import Replay
from mechatron.rulebook.values import Value
from workbook.widgets.companions.editing import checked
from workbook.widgets.companions.moves import Moves, S

_ENTRIES, _UNDOS, _NOTES = 30, 10, 150


class Move(Replay):
    """A move that is under way, with its answers so far."""

    name: str
    arguments: Mapping[str, Any]


class Entry(Value, Generic[S]):
    title: str
    notes: tuple[Note, ...] = ()
    before: S | None = None  # for Undo, while it is recent
    field: str | None = None  # that was typed in: a run of keys is one entry


class Sitting(Value, Generic[S]):
    state: S
    pending: Move | None = None
    log: tuple[Entry[S], ...] = ()  # newest first
    revision: int = 0

    def waiting(self, moves: Moves) -> Progress[S] | None:
        """Return how far the move under way has got. If the rules have changed under it, it is forgotten."""
        move = self.pending
        return move.recalled(lambda: moves.play(self.state, move.name, move.arguments)) if move else None

    def begun(self, moves: Moves, move: Move, *drivers: Driver) -> Self:
        self.check_idle(moves)
        return self._advanced(moves, move, *drivers)

    def answered(self, moves: Moves, answer: Answer, *drivers: Driver) -> Self:
        assert self.pending
        return self._advanced(moves, self.pending.answered(answer), *drivers)

    def changed(self, state: S, title: str, notes: tuple[Note, ...] = (), field: str | None = None) -> Self:
        log = self.log
        if not (field and log and log[0].field == field):
            log = (Entry(title=title, notes=notes[-_NOTES:], field=field).but(before=self.state), *log)
        older = (entry.but(before=None) for entry in log[_UNDOS:_ENTRIES] if entry.notes)
        return self.but(state=state, pending=None, log=(*log[:_UNDOS], *older), revision=self.revision + 1)

    def undone(self) -> Self:
        """Cancel the roll that is under way, or else take back the last change."""
        if self.pending:
            return self.but(pending=None, revision=self.revision + 1)
        if not self.log or self.log[0].before is None:
            raise Refusal("There is nothing left to undo.")
        return self.but(state=self.log[0].before, log=self.log[1:], revision=self.revision + 1)

    def check_idle(self, moves: Moves) -> None:
        if self.waiting(moves):
            raise Refusal("Finish the roll that is waiting, or cancel it.")

    def _advanced(self, moves: Moves, move: Move, *drivers: Driver) -> Self:
        progress = move.resumed(moves.play(self.state, move.name, move.arguments), *drivers)
        if progress.result is None:
            return self.but(pending=move.paused(progress), revision=self.revision + 1)
        return self.changed(checked(progress.result), moves.titles[move.name], progress.notes)
