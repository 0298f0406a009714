"""The story so far: the GM's own lines among the facts of the journal."""

from functools import partial
from typing import Any, ClassVar

import traitlets

from mechatron.campaign.showing import WriteLine
from mechatron.robot.unit import prose
from workbook.chronicle import Chronicle, Found
from workbook.parts.background import Background
from workbook.parts.panel import control
from workbook.parts.seated import Seated

_AT_ONCE = 50  # passages


class StorySoFar(Seated):
    """What this seat knows to have happened, newest first, of what has the words in `search`. The GM adds lines."""

    kept: ClassVar[dict[str, Any]] = {"search": str}
    follows_the_desk = True  # for the line that is being written
    search = traitlets.Unicode()
    _most = _AT_ONCE
    _reading: tuple[Chronicle, Background[Found]] | None = None

    def update(self) -> None:
        if self._reading and not self.in_sight:
            self._reading[1].suspend()

    def draw(self) -> dict[str, object]:
        if not self._reading or self._reading[0].campaign is not self.campaign:
            self._reading = Chronicle(self.campaign), Background(self.redraw)
        (chronicle, work), view = self._reading, self.view
        asked = self.search, self._most + 1
        work.want((view.log[0].number if view.log else 0, asked), partial(chronicle.search, view, *asked))
        found, line = work.latest or (), None if self.player else self.campaign.recall("line") or ""
        return {"found": found[: self._most], "more": len(found) > self._most, "work": work, "line": line}

    def drawn_revision(self) -> int:
        return 0  # a line is right whatever has happened meanwhile

    def close(self) -> None:
        if self._reading:
            self._reading[1].cancel()
        super().close()

    @control
    def type_line(self, value: str) -> None:
        self.campaign.remember("line", prose(value) or None)

    @control
    def write_line(self, secret: bool) -> None:
        self.campaign.act(WriteLine(text=self.campaign.recall("line") or "", secret=secret))
        self.campaign.remember("line", None)
        self.look_for("")

    @control
    def look_for(self, value: str) -> None:
        self.search, self._most = value, _AT_ONCE

    @control
    def go_back(self) -> None:
        self._most += 2 * _AT_ONCE
