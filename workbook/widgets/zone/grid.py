"""The part of the Zone's map that is on the screen."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from mechatron import limits
from mechatron.collective.zone import Zone, adjoin, located, named

ROWS, COLUMNS, NARROW_COLUMNS = 7, 13, 7  # a phone has room for only the narrow ones
MIDDLE = named(limits.ZONE_SIDE // 2 - 1, limits.ZONE_SIDE // 2 - 1)
# The keys around S, for the sectors around the party.
_KEYS = {(index % 3 - 1, index // 3 - 1): key for index, key in enumerate("qweasdzxc")}


@dataclass(frozen=True)
class Cell:
    square: str
    far: bool  # off a phone's screen
    beside: bool  # the party
    key: str | None
    trail: list[tuple[int, int]]  # the directions in which the party has come or gone


def cells(zone: Zone, centre: str) -> Iterator[Cell]:
    (x, y), trails = located(centre), defaultdict(set)
    for here, there in pairwise(zone.route):
        trails[here].add(_step(here, there))
        trails[there].add(_step(there, here))
    for row in _span(y, ROWS):
        for column in _span(x, COLUMNS):
            square = named(column, row)
            yield Cell(
                square,
                far=column not in _span(x, NARROW_COLUMNS),
                beside=bool(zone.party and adjoin(zone.party, square)),
                key=_KEYS.get(_step(zone.party, square)) if zone.party else None,
                trail=sorted(trails[square]),
            )


def panned(centre: str, columns: int, rows: int) -> str:
    x, y = located(centre)
    return named(_span(x + columns, NARROW_COLUMNS)[NARROW_COLUMNS // 2], _span(y + rows, ROWS)[ROWS // 2])


def showing(centre: str, square: str) -> str:
    """The centre of a view that has this square and those around it. The map stays still if it can."""
    return centre if max(map(abs, _step(centre, square))) < min(ROWS, NARROW_COLUMNS) // 2 else square


def _step(here: str, there: str) -> tuple[int, int]:
    (x, y), (to_x, to_y) = located(here), located(there)
    return to_x - x, to_y - y


def _span(middle: int, length: int) -> range:
    first = max(0, min(middle - length // 2, limits.ZONE_SIDE - length))
    return range(first, first + length)
