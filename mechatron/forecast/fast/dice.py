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
from mechatron.forecast.fast.arrays import less
from mechatron.forecast.outcomes import Counts

_BYTE, _BITS = 8, 16
_ALL = np.array(0xFF, np.uint8)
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
            parts = zip(*map(self.roll, counts if counts.ndim > 1 else np.array_split(counts, 2)), strict=True)
            sixes, ones = (np.concatenate(part).reshape(counts.shape) for part in parts)
            return sixes, ones
        words, (low, high, other_low, other_high) = self._bits.random_raw(size // _BYTE + 3), _decks()
        cut, other = words.item(-1) % _DECK, words.item(-2) % _DECK
        match = low[cut : cut + size] ^ other_low[other : other + size]
        match |= high[cut : cut + size] ^ other_high[other : other + size]
        match |= _ALL << counts.ravel().view(_ALL.dtype)  # the bits past the last die
        np.invert(match, match)
        coins = words.view(_ALL.dtype)[:size]
        coins &= match
        sixes = np.bitwise_count(coins, coins).view(counts.dtype).reshape(counts.shape)
        ones = np.bitwise_count(match, match).view(counts.dtype).reshape(counts.shape)
        ones -= sixes
        if size and np.maximum.reduce(counts, None) > _BYTE:
            further = self.roll(less(counts, _BYTE))
            return sixes + further[0], ones + further[1]
        return sixes, ones

    def face(self, allowed: Counts) -> Counts:
        """Return the bit of a D6's face for each fight, rolled until it is one that is `allowed`, or 0 if none is."""
        lots = self._random(len(allowed))
        lots -= (lots // _LOTS - allowed.astype(np.uint16)) * _LOTS  # what is left over, in the row of those faces
        return _faces().take(lots)

    def d6(self, rolling: Counts) -> Counts:
        """Return an ordinary D6 for each fight that is `rolling`, and 0 for the rest."""
        face: Counts = np.bitwise_count(2 * self.face(rolling * ANY_FACE) - 1).view(np.int8) * rolling
        return face

    def below(self, counts: Counts) -> Counts:
        """Return a random number for each fight, from 0 up to but not including its count."""
        return self._random(len(counts)).astype(np.intp) * counts >> _BITS

    def fractions(self, *shape: int) -> NDArray[np.float64]:
        return np.random.Generator(self._bits).random(shape)

    def _random(self, count: int) -> NDArray[np.uint16]:
        return self._bits.random_raw(count // 4 + 1).view(np.uint16)[:count]


@cache
def _decks() -> list[NDArray[np.uint8]]:
    """Return two decks, each twice over so that it can be cut anywhere. A card has a byte for each bit of its dice."""
    throws = np.indices([3] * _BYTE).reshape(_BYTE, -1)
    cards = [np.packbits(throws & bit, axis=0)[0] for bit in (1, 2)]
    shuffled = (np.tile(np.random.default_rng(seed).permutation(_DECK) % 3**_BYTE, 2) for seed in range(2))
    return [half.take(order) for order in shuffled for half in cards]


@cache
def _faces() -> Counts:
    """Return the face that each lot stands for, in a row for each set of allowed faces."""
    rows = ([1 << face for face in range(D6) if allowed >> face & 1] or [0] for allowed in range(ANY_FACE + 1))
    return np.array([faces * (_LOTS // len(faces)) for faces in rows], np.int8).ravel()
