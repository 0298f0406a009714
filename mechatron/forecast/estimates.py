"""A figure from a sample, with its 95% interval."""

from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist
from typing import Self

CONFIDENCE = 0.95
_Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


@dataclass(frozen=True)
class Estimate:
    """A figure from a sample, with its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def share(cls, count: int, of: int) -> Self:
        """Return the share `count / of`, with Wilson's interval, which keeps a width even at none or all."""
        centre = (count + _Z**2 / 2) / (of + _Z**2)
        half = _Z * sqrt(count * (of - count) / of + _Z**2 / 4) / (of + _Z**2)
        return cls(count / of, centre - half if count else 0.0, centre + half if count < of else 1.0)

    @classmethod
    def mean(cls, total: int, squares: int, of: int) -> Self:
        """Return the mean of `of` samples that cannot be negative, given their sum and the sum of their squares."""
        mean = total / of
        half = _Z * sqrt((squares * of - total**2) / (of - 1)) / of if of > 1 else mean
        return cls(mean, max(0.0, mean - half), mean + half)

    @property
    def margin(self) -> float:
        """The longer half of its interval."""
        return max(self.high - self.value, self.value - self.low)

    def __sub__(self, other: "Estimate") -> "Estimate":
        """Return the difference between two independent samples, with Newcombe's interval."""
        change = self.value - other.value
        down, up = (self.value - self.low, other.high - other.value), (self.high - self.value, other.value - other.low)
        return Estimate(change, change - sqrt(down[0] ** 2 + down[1] ** 2), change + sqrt(up[0] ** 2 + up[1] ** 2))
