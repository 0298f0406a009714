"""Reading a rule set's file in `data/companions/`."""

from collections.abc import Sequence
from typing import Any, Generic, TypeVar

from pydantic import ValidationError

from mechatron.refusal import Refusal
from mechatron.rulebook.book import read
from mechatron.rulebook.terms import Standing
from mechatron.rulebook.values import Figures, Value, dotted, first_fault


class Ruling(Value):
    """How we read a place where the text slips, or is silent."""

    on: str
    text: str
    standing: Standing = Standing.ASSUMED


class RuleSet(Value):
    """What every companion's data file has: its name and credit, our rulings, and an example."""

    name: str
    game: str
    introduction: str
    credit: str
    rulings: tuple[Ruling, ...]
    example: dict[str, Any]  # the fields of the game that a newcomer starts with


class Row(Value):
    """A line of a table. It covers the totals above the previous line's `up_to`, as far as its own."""

    name: str
    up_to: int


Rules = TypeVar("Rules", bound=RuleSet)
AnyRow = TypeVar("AnyRow", bound=Row)


class Table(Figures, Generic[AnyRow]):
    """A table to roll on. A total below the first line or above the last reads that line."""

    rows: tuple[AnyRow, ...]

    @property
    def names(self) -> Sequence[str]:
        return [row.name for row in self.rows]

    def at(self, total: int) -> AnyRow:
        return next((row for row in self.rows if total <= row.up_to), self.rows[-1])

    def __getitem__(self, name: str) -> AnyRow:
        return self.rows[self.names.index(name)]

    def span(self, name: str) -> tuple[int, int]:
        """Return the lowest and highest totals of a line, counting from 1."""
        place = self.names.index(name)
        return self.rows[place - 1].up_to + 1 if place else 1, self.rows[place].up_to


def load(name: str, shape: type[Rules]) -> Rules:
    """Return a file of `data/companions/` as this model. A mistake is refused with its file and key."""
    try:
        return shape.model_validate(read(f"companions/{name}"))
    except ValidationError as error:
        keys, fault = first_fault(error)
        raise Refusal(f"companions/{name}.toml: {dotted(keys)}: {fault}") from error
