"""Dice for many fights at once. A whole handful is one look-up, with 16 random bits, in a table of its odds."""

from functools import cache

import numpy as np

from mechatron.dice.roll import FACES
from mechatron.forecast.outcomes import Counts
from mechatron.odds.binomial import ONES_AMONG_MISSES, SIXES

_BITS = 16
_CHUNK = 16_384  # look-ups at a time, so that they and the table stay in the processor's cache
_PLACE = np.dtype([("column", "<u2"), ("row", "<u2"), ("unused", "<u4")])  # read as one number, it is an index
_ROWS = 16  # a table grows by this many dice at a time
ANY_FACE = 2 ** len(FACES) - 1


class Dice:
    """Seeded dice that roll for many fights at once."""

    def __init__(self, seed: np.random.SeedSequence | int | None = None) -> None:
        self._bits, self._size = np.random.SFC64(seed), 1
        self._places = np.zeros(_CHUNK, _PLACE)

    def roll(self, counts: Counts) -> tuple[Counts, Counts]:
        """Roll so many dice in each fight, and return the numbers of sixes and of ones."""
        try:
            both = self._look_up(_handfuls(self._size), counts)
        except IndexError:  # rare enough to be cheaper than looking first
            self._size = int(counts.max()) // _ROWS + 1
            both = self._look_up(_handfuls(self._size), counts)
        return both & 0xFF, both >> 8

    def face(self, allowed: Counts) -> Counts:
        """Return a D6 for each fight, counted from 0, that is rolled until it shows a face whose bit is `allowed`."""
        return self._look_up(_faces(), allowed)

    def below(self, counts: Counts) -> Counts:
        """Return a random number for each fight, from 0 up to but not including its count."""
        return counts.astype(np.intp) * self._random(len(counts)) >> _BITS

    def fractions(self, *shape: int) -> np.ndarray[tuple[int, ...], np.dtype[np.float64]]:
        return np.random.Generator(self._bits).random(shape)

    def _look_up(self, table: Counts, rows: Counts) -> Counts:
        found = np.empty(rows.shape, table.dtype)
        for start in range(0, rows.size, _CHUNK):
            some = rows.ravel()[start : start + _CHUNK]
            places = self._places[: len(some)]
            places["row"], places["column"] = some, self._random(len(some))
            found.ravel()[start : start + _CHUNK] = table.take(places.view("<i8"))
        return found

    def _random(self, count: int) -> np.ndarray[tuple[int, ...], np.dtype[np.uint16]]:
        return self._bits.random_raw(-(-count // 4)).view(np.uint16)[:count]


@cache
def _handfuls(size: int) -> Counts:
    """Return a table with a row for each number of dice, in which each result fills places in line with its chance."""
    rows = []
    for dice in range(min(size * _ROWS, len(SIXES))):
        chances = SIXES[dice, : dice + 1, None] * ONES_AMONG_MISSES[dice::-1, : dice + 1]
        sixes, ones = np.indices(chances.shape, dtype=np.int16)
        ends = np.rint(chances.cumsum() * 2**_BITS).astype(int)
        rows.append(np.repeat((sixes | ones << 8).ravel(), np.diff(ends, prepend=0)))
    return np.concatenate(rows)


@cache
def _faces() -> Counts:
    rows = []
    for allowed in range(ANY_FACE + 1):
        faces = np.array([face for face in range(len(FACES)) if allowed >> face & 1] or [0], np.int8)
        rows.append(np.repeat(faces, np.diff(np.arange(len(faces) + 1) * 2**_BITS // len(faces))))
    return np.concatenate(rows)
