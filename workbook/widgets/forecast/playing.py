"""What the widgets that play an encounter's fights have in common."""

import re
from typing import Any, ClassVar, TypeVar

import traitlets
from pydantic import NonNegativeInt

from mechatron import Refusal, limits
from mechatron.forecast import Encounter
from mechatron.forecast.runs import new_seed
from workbook.parts.background import Background
from workbook.parts.panel import Panel, control
from workbook.parts.traits import CountTrait
from workbook.widgets.forecast.question import Which

T = TypeVar("T")
Place = tuple[Which, NonNegativeInt]  # a side, and one of its members


class Playing(Panel):
    """It plays fights of its `encounter` in the background, with the dice of its `seed`, and can be stopped."""

    first: ClassVar[tuple[str, ...]] = ("encounter",)
    encounter = traitlets.Instance(Encounter, allow_none=True)
    seed = traitlets.Int(min=0)
    _work: tuple[Background[Any], ...] = ()

    @traitlets.default("seed")
    def _any_seed(self) -> int:
        return new_seed()

    def background(self, kind: type[T]) -> Background[T]:
        """Return a place for work that yields values of this kind. The widget is redrawn at each one."""
        self._work = (*self._work, work := Background[T](self.redraw))
        return work

    def suspend(self) -> None:
        for work in self._work:
            work.suspend()

    def close(self) -> None:
        self.cancel()
        super().close()

    @control
    def cancel(self) -> None:
        for work in self._work:
            work.cancel()

    @control
    def resume(self) -> None:
        for work in self._work:
            work.forget()


def fights_in_a_run() -> Any:
    """Return a trait for the size of a run. None leaves that to the engine that plays it."""
    return CountTrait(None, least=1, limit=limits.FIGHTS, allow_none=True)


def read_place(value: str) -> Place:
    """Return a side and one of its members, from text such as `1/0`."""
    if not (found := re.fullmatch(r"([01])/(\d{1,3})", value)):
        raise Refusal("Choose one of the combatants.")
    return 1 if found[1] == "1" else 0, int(found[2])


def within(encounter: Encounter, place: Place) -> Place:
    """Return this place, or the first of its side if the encounter has nobody there."""
    side, member = place
    return side, member if member < len(encounter.sides[side].members) else 0
