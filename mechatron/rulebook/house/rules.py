"""House rules as a campaign stores them."""

from collections.abc import Iterable
from typing import Any, Literal, Self, TypeAlias

from mechatron.rulebook.values import Value

Keys: TypeAlias = tuple[str, ...]
Table: TypeAlias = dict[str, Any]
Brewable: TypeAlias = Literal["parts", "weapons", "items", "modules", "functions", "bestiary"]


class Correction(Value):
    """The GM's value for one of the book's figures."""

    keys: Keys
    value: bool | int | float | str | tuple[str, ...]


def in_order(corrections: Iterable[Correction]) -> tuple[Correction, ...]:
    """Return corrections sorted by their keys, so that the same house rules are always equal."""
    return tuple(sorted(corrections, key=lambda correction: correction.keys))


class HouseRules(Value):
    """A campaign's corrected figures and homebrew entries."""

    figures: tuple[Correction, ...] = ()
    homebrew: dict[Brewable, dict[str, Table]] = {}  # by catalogue, then by name

    def __bool__(self) -> bool:
        return bool(self.figures or self.homebrew)

    @property
    def entries(self) -> list[tuple[Brewable, str]]:
        """The catalogue and name of each homebrew entry."""
        return [(catalogue, name) for catalogue, entries in self.homebrew.items() for name in entries]

    def with_figure(self, correction: Correction) -> Self:
        return self.but(figures=in_order([*self.without_figure(correction.keys).figures, correction]))

    def without_figure(self, keys: Keys) -> Self:
        return self.but(figures=tuple(other for other in self.figures if other.keys != keys))

    def with_entry(self, catalogue: Brewable, name: str, entry: Table) -> Self:
        return self.but(homebrew=self.homebrew | {catalogue: self.homebrew.get(catalogue, {}) | {name: entry}})

    def without_entry(self, catalogue: Brewable, name: str) -> Self:
        others = {other: entry for other, entry in self.homebrew.get(catalogue, {}).items() if other != name}
        return self.but(homebrew={key: rows for key, rows in (self.homebrew | {catalogue: others}).items() if rows})
