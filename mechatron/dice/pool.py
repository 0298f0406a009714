"""The dice that a roll is made with, and where each came from."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from numbers import Integral
from typing import Self

from mechatron import limits
from mechatron.dice import notation
from mechatron.refusal import Refusal


class Kind(StrEnum):
    """What a die is, which decides what its 6 and its 1 mean."""

    BASE = "base"
    PROGRAM = "program"
    GEAR = "gear"
    NEGATIVE = "negative"
    PLAIN = "plain"  # an ordinary D6, read as a number


_GIVEN = Kind.BASE, Kind.PROGRAM, Kind.GEAR  # the kinds that a source can give


@dataclass(frozen=True, slots=True)
class Source:
    """Dice from an attribute, a program or a tool. A modification adds or removes Program Dice."""

    label: str
    dice: int
    kind: Kind = Kind.PROGRAM

    def __str__(self) -> str:
        return f"{self.label} {self.dice:+}"


@dataclass(frozen=True, slots=True)
class Pool:
    """The Base, Program and Gear Dice of a roll. A `program` below zero is that many negative dice.

    >>> Pool.parse("5b 3p 2g")
    Pool(base=5, program=3, gear=2)
    >>> str(Pool(base=4, program=-1))
    '4b 1n'
    """

    base: int = 0
    program: int = 0
    gear: int = 0
    sources: tuple[Source, ...] = field(default=(), compare=False, repr=False, kw_only=True)

    def __post_init__(self) -> None:
        for count in self.base, self.program, self.gear:
            if not isinstance(count, (int, Integral)):  # the first is quicker to ask
                raise Refusal("A pool takes whole numbers of dice.")
        if self.base < 0 or self.gear < 0:
            raise Refusal("Only Program Dice can be negative.")
        limits.within(self.size, limits.DICE, "dice in a pool")

    @classmethod
    def of(cls, *sources: Source) -> Self:
        """Return the pool that these sources add up to. It remembers those that gave or took a die."""
        counts, giving = dict.fromkeys(_GIVEN, 0), [source for source in sources if source.dice]
        for source in giving:
            if source.kind in counts:
                counts[source.kind] += source.dice
        return cls(*counts.values(), sources=tuple(giving))

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read a pool as people type it, such as `5b 3p 2g`."""
        return cls(*notation.counts(text))

    @property
    def size(self) -> int:
        return self.base + abs(self.program) + self.gear

    @property
    def counts(self) -> dict[Kind, int]:
        """How many dice there are of each kind that the pool has."""
        return dict(Counter(self.kinds))

    @property
    def kinds(self) -> tuple[Kind, ...]:
        """The kind of each die, in the order in which they are rolled."""
        middle = Kind.NEGATIVE if self.program < 0 else Kind.PROGRAM
        return (Kind.BASE,) * self.base + (middle,) * abs(self.program) + (Kind.GEAR,) * self.gear

    def __str__(self) -> str:
        return " ".join(f"{count}{kind[0]}" for kind, count in self.counts.items()) or "0b"
