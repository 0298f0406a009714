"""Dice on the table, and how they are read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import Annotated, Self

from pydantic import Field

from mechatron.dice.pool import Kind
from mechatron.refusal import Refusal
from mechatron.rulebook.frozen import cached

# What is printed on the dice themselves.
FACES = range(1, 7)
BANE, SUCCESS = FACES[0], FACES[-1]
D6 = len(FACES)


@dataclass(frozen=True)
class Die:
    """One die, and the face that it shows."""

    kind: Kind
    face: int
    sides: Annotated[int, Field(exclude_if=lambda sides: sides == D6)] = D6  # a D6 is stored without it

    def __post_init__(self) -> None:
        if self.face not in (FACES if self.sides == D6 else range(1, self.sides + 1)):
            raise Refusal(f"A die shows 1 to {self.sides}, not {self.face}.")

    @cached
    def success(self) -> bool:
        return self.face == SUCCESS and self.kind is not Kind.PLAIN

    @cached
    def bane(self) -> bool:
        return self.face == BANE and self.kind in (Kind.BASE, Kind.GEAR)

    @cached
    def locked(self) -> bool:
        """Whether a push leaves this die as it lies, because it is a success or a bane."""
        return self.success or self.bane


showing = lru_cache(maxsize=256)(Die)  # makes each die once, which is then read once


@dataclass(frozen=True, slots=True)
class Roll:
    """The dice as they lie, after so many pushes."""

    dice: tuple[Die, ...]
    pushes: int = 0

    @classmethod
    def of(
        cls,
        *,
        base: Iterable[int] = (),
        program: Iterable[int] = (),
        negative: Iterable[int] = (),
        gear: Iterable[int] = (),
        pushes: int = 0,
    ) -> Self:
        """Return the roll that shows these faces."""
        faces = {Kind.BASE: base, Kind.PROGRAM: program, Kind.NEGATIVE: negative, Kind.GEAR: gear}
        return cls(tuple(Die(kind, face) for kind in faces for face in faces[kind]), pushes)

    @property
    def faces(self) -> tuple[int, ...]:
        return tuple([die.face for die in self.dice])

    @property
    def tally(self) -> int:
        """Successes less those on negative dice, which can come to less than none."""
        return sum([-1 if die.kind is Kind.NEGATIVE else 1 for die in self.dice if die.success])

    @property
    def successes(self) -> int:
        return max(0, self.tally)

    def count(self, kind: Kind) -> int:
        return [die.kind for die in self.dice].count(kind)

    def banes(self, kind: Kind) -> int:
        """Return the number of banes that show on this kind of die, whether or not they cost anything."""
        return [die.kind for die in self.dice if die.bane].count(kind)

    @property
    def base_banes(self) -> int:
        """The Base banes to be paid for: all that show, but only after a push."""
        return self.banes(Kind.BASE) if self.pushes else 0

    @property
    def gear_banes(self) -> int:
        """The Gear banes to be paid for: all that show, but only after a push."""
        return self.banes(Kind.GEAR) if self.pushes else 0

    @property
    def loose(self) -> tuple[Kind, ...]:
        """The dice that a push rerolls."""
        return tuple([die.kind for die in self.dice if not die.locked])

    @property
    def can_improve(self) -> bool:
        return any(die.kind is not Kind.NEGATIVE for die in self.dice if not die.locked)

    def rerolled(self, faces: Sequence[int]) -> "Roll":
        """Return the roll after a push in which its loose dice came up with these faces."""
        if len(faces) != len(self.loose):
            raise Refusal(f"This push rerolls {len(self.loose)} dice, not {len(faces)}.")
        fresh = iter(faces)
        return Roll(tuple(die if die.locked else showing(die.kind, next(fresh)) for die in self.dice), self.pushes + 1)

    def __str__(self) -> str:
        return " ".join(
            f"{'D' if kind is Kind.PLAIN else kind[0].upper()}{'' if sides == D6 else sides}"
            f"[{','.join(str(die.face) for die in dice)}]"
            for (kind, sides), dice in groupby(self.dice, lambda die: (die.kind, die.sides))
        )
