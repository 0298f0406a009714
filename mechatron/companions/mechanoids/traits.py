"""Trait rolls: acing dice, the wild die, raises and opposed rolls, with their exact odds."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from math import prod
from typing import Self

from mechatron.companions.mechanoids.rules import DICE, RULES
from mechatron.dice import Die, Note, Procedure, Roll
from mechatron.dice.notes import counted
from mechatron.dice.procedure import plain

CORE = RULES.core
_FARTHEST = 130  # a sum over acing totals can stop here: a float cannot hold what is left


@dataclass(frozen=True)
class Total:
    """The result of a trait roll, after every ace."""

    value: int
    critical: bool  # double ones
    roll: Roll

    def level(self, target: int = CORE.target) -> int:
        """Return 0 for a failure, 1 for a success, and one more for each raise."""
        return 0 if self.critical else max(0, (self.value - target) // CORE.raise_by + 1)

    def against(self, target: int) -> str:
        return f"{self.value} against {target}, {'a critical failure' if self.critical else said(self.level(target))}"


@dataclass(frozen=True)
class Trait:
    """The dice of a trait roll: the trait's die, or 0 if unskilled, a modifier, and perhaps the wild die.

    >>> Trait(8).chance(4)
    Fraction(13, 16)
    """

    die: int
    modifier: int = 0
    wild: bool = True

    def __add__(self, modifier: int) -> Self:
        return replace(self, modifier=self.modifier + modifier)

    def __str__(self) -> str:
        return f"d{self.sides[0]}" + (f"{self.added:+}".replace("-", "−") if self.added else "")

    @property
    def sides(self) -> tuple[int, ...]:
        return (self.die or DICE[0], CORE.wild_die) if self.wild else (self.die or DICE[0],)

    @property
    def added(self) -> int:
        return self.modifier + (0 if self.die else CORE.unskilled)

    def reaches(self, total: int) -> Fraction:
        """Return the chance of this total or more."""
        return 1 - prod((1 - _acing(sides, total - self.added) for sides in self.sides), start=Fraction(1))

    def chance(self, target: int = CORE.target) -> Fraction:
        """Return the chance of a success. Double ones are the only way to a bare 1, and always fail."""
        return self.reaches(max(target, self.added + 2) if self.wild else target)

    def levels(self, target: int = CORE.target, raises: int = 2) -> list[Fraction]:
        """Return the chances of a failure, a success, and each number of raises. The last includes any higher."""
        reached = [Fraction(1), *(self.chance(target + n * CORE.raise_by) for n in range(raises + 1)), Fraction(0)]
        return [reached[n] - reached[n + 1] for n in range(raises + 2)]

    def roll(self, who: str, why: str) -> Procedure[Total]:
        first = yield from plain(who, why, *self.sides)
        chains: list[list[Die]] = [[die] for die in first.dice]
        while acing := [chain for chain in chains if chain[-1].face == chain[-1].sides]:
            again = yield from plain(who, f"{why}, which aced", *(chain[0].sides for chain in acing))
            for chain, die in zip(acing, again.dice, strict=True):
                chain.append(die)
        best = max(sum(die.face for die in chain) for chain in chains)
        return Total(best + self.added, first.faces == (1, 1), Roll(tuple(die for chain in chains for die in chain)))


def said(level: int) -> str:
    """Return a `Total.level` in words, such as “a success” or “2 raises”."""
    return "a failure" if not level else "a success" if level == 1 else counted(level - 1, "raise")


def check(who: str, why: str, trait: Trait, target: int = CORE.target) -> Procedure[int]:
    """Roll against a target, and return the `Total.level`."""
    total = yield from trait.roll(who, why)
    yield Note(why, f"{who} rolls {trait}: {total.against(target)}.", total.roll)
    return total.level(target)


def opposed(
    actor: str, attack: Trait, defender: str, defence: Trait, why: str, least: int | None = None
) -> Procedure[int]:
    """Make an opposed roll, and return the actor's `Total.level`. It must beat the defender, and reach any `least`."""
    ours = yield from attack.roll(actor, why)
    yield Note(why, f"{actor} rolls {attack}: {'a critical failure' if ours.critical else ours.value}.", ours.roll)
    theirs = yield from defence.roll(defender, "resistance")
    bar = theirs.value if least is None else max(least, theirs.value)
    level = ours.level(bar) if ours.value > theirs.value else 0
    yield Note(why, f"{defender} rolls {defence}: {theirs.value}. For {actor} that is {said(level)}.", theirs.roll)
    return level


@cache
def opposed_levels(attack: Trait, defence: Trait, least: int | None = None, raises: int = 2) -> tuple[float, ...]:
    """Return the actor's chances in an `opposed` roll, in the form of `Trait.levels`."""
    reached = [1.0] + [0.0] * (raises + 2)
    for total in range(defence.added + 1, defence.added + _FARTHEST):
        exactly = float(defence.reaches(total) - defence.reaches(total + 1))
        bar = total if least is None else max(least, total)
        for n in range(raises + 1):
            reached[n + 1] += exactly * attack.chance(max(total + 1, bar + n * CORE.raise_by))
    return tuple(max(0.0, reached[n] - reached[n + 1]) for n in range(raises + 2))


@cache
def _acing(sides: int, total: int) -> Fraction:
    aces, rest = divmod(max(0, total - 1), sides)
    return Fraction(sides - rest, sides ** (aces + 1))
