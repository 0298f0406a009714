"""Dice for many fights at once. A byte holds eight dice, a bit for each, so a handful takes a few steps on bytes.

A die shows a six or a one with a chance of 1 in 3, and a fresh random bit says which. That third is the chance that two
three-sided dice match. They are read from two shuffled decks, which have every throw of eight such dice equally often,
and each roll cuts both decks at random. So each die is fair, and nothing has to be looked up fight by fight.
"""

from functools import cache
from math import lcm

import numpy as np
from numpy.typing import NDArray

from mechatron.dice.roll import D6
from mechatron.forecast.outcomes import Counts

_BYTE, _BITS = 8, 16
_DECK = 3**_BYTE * 48
_LOTS = lcm(*range(1, D6 + 1))  # which can be shared out evenly among any number of faces
ANY_FACE = 2**D6 - 1


class Dice:
    """Seeded dice that roll for many fights at once."""

    def __init__(self, seed: np.random.SeedSequence | int | None = None) -> None:
        self._bits = np.random.SFC64(seed)

    def roll(self, counts: Counts) -> tuple[Counts, Counts]:
        """Roll so many dice in each fight, and return the numbers of sixes and of ones. All of these are bytes."""
        if (size := counts.size) > _DECK:
            halves = zip(*map(self.roll, np.array_split(counts, 2)), strict=True)
            sixes, ones = map(np.concatenate, halves)
            return sixes, ones
        words, (decks, others) = self._bits.random_raw(size // _BYTE + 3), _decks()
        cut, other = (word % _DECK for word in words[-2:].tolist())
        differ = decks[0][cut : cut + size] ^ others[0][other : other + size]
        differ |= decks[1][cut : cut + size] ^ others[1][other : other + size]
        differ |= 0xFF << counts.view(np.uint8).ravel()  # the bits past the last die
        match = np.invert(differ, out=differ)
        sixes = np.bitwise_count(match & words.view(np.uint8)[:size]).view(np.int8).reshape(counts.shape)
        ones = np.bitwise_count(match).view(np.int8).reshape(counts.shape) - sixes
        if np.count_nonzero(more := counts > _BYTE):
            further = self.roll((counts - _BYTE) * more.view(np.int8))
            return sixes + further[0], ones + further[1]
        return sixes, ones

    def face(self, allowed: Counts) -> Counts:
        """Return the bit of a D6's face for each fight, rolled until it is one that is `allowed`, or 0 if none is."""
        lots = self._random(len(allowed))
        lots *= _LOTS
        lots >>= _BITS
        lots += allowed.astype(np.int32) * _LOTS
        return _faces().take(lots)

    def d6(self, rolling: Counts) -> Counts:
        """Return an ordinary D6 for each fight that is `rolling`, and 0 for the rest."""
        face: Counts = np.bitwise_count(2 * self.face(rolling * ANY_FACE) - 1).view(np.int8) * rolling
        return face

    def below(self, counts: Counts) -> Counts:
        """Return a random number for each fight, from 0 up to but not including its count."""
        return self._random(len(counts)) * counts >> _BITS

    def fractions(self, *shape: int) -> NDArray[np.float64]:
        return np.random.Generator(self._bits).random(shape)

    def _random(self, count: int) -> NDArray[np.int32]:
        return self._bits.random_raw(count // 4 + 1).view(np.uint16)[:count].astype(np.int32)


@cache
def _decks() -> list[list[NDArray[np.uint8]]]:
    """Return two decks, each twice over so that it can be cut anywhere. A card has a byte for each bit of its dice."""
    throws = np.indices([3] * _BYTE).reshape(_BYTE, -1)
    cards = [np.packbits(throws & bit, axis=0)[0] for bit in (1, 2)]
    shuffled = (np.tile(np.random.default_rng(seed).permutation(_DECK) % 3**_BYTE, 2) for seed in range(2))
    return [[half.take(order) for half in cards] for order in shuffled]


@cache
def _faces() -> Counts:
    """Return the face that each lot stands for, in a row for each set of allowed faces."""
    rows = ([1 << face for face in range(D6) if allowed >> face & 1] or [0] for allowed in range(ANY_FACE + 1))
    return np.array([np.repeat(faces, _LOTS // len(faces)) for faces in rows], np.int8).ravel()
