"""What did not carry over from an actor."""

from mechatron import limits

_HEADING = "Did not carry over from Foundry:"


class Remarks:
    """The remarks on what did not carry over, collected while an actor is read."""

    def __init__(self) -> None:
        self.said: dict[str, None] = {}  # in order, and each once
        self._aside: dict[str, None] = {}

    def add(self, remark: str) -> None:
        self.said[remark] = None

    def set_aside(self, remark: str, note: str) -> None:
        """Add a remark, and keep what somebody typed as a `note` for the robot, so that it is not lost."""
        self.add(remark)
        self._aside[note] = None

    def compare(self, what: str, typed: int | None, ours: int, source: str) -> None:
        """Add a remark if Foundry's figure differs from ours."""
        if typed not in (None, ours):
            self.add(f"{what} is {typed} in Foundry, and {ours} here, from {source}.")

    def noted(self, notes: str) -> str:
        """Return a robot's notes, followed by as much as fits of what was set aside."""
        before = f"\n\n{_HEADING}" if notes else _HEADING
        for note in self._aside:
            if len(longer := f"{notes}{before}\n- {note}") <= limits.NOTE_CHARACTERS:
                notes, before = longer, ""
            else:
                self.add("The robot’s notes have no room for all that did not carry over. Keep the Foundry file.")
        return notes
