"""The ways to answer a question: pick one, pick some, or set a few counts."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

from mechatron import limits
from mechatron.dice import Die, Kind
from mechatron.lessons.exercise import NOT_OFFERED, Work
from mechatron.refusal import Refusal

_NUMBERS = 6  # to pick from, at the least


class Form(ABC):
    """The controls with which a learner answers a question."""

    kind: ClassVar[str]

    @property
    def start(self) -> Work:
        return ()

    @abstractmethod
    def pressed(self, work: Work, key: str) -> Work: ...

    @abstractmethod
    def fits(self, work: Work) -> bool: ...

    @abstractmethod
    def written(self, work: Work) -> str:
        """Return an answer in words."""


@dataclass(frozen=True)
class Pick:
    """One of the answers that a question offers."""

    key: str
    label: str
    hint: str = ""
    die: Die | None = None
    group: str = ""


@dataclass(frozen=True)
class Some(Form):
    """A form on which the learner ticks any number of the answers."""

    kind: ClassVar[str] = "some"
    picks: tuple[Pick, ...]

    def pressed(self, work: Work, key: str) -> Work:
        if not self.fits((key,)):
            raise Refusal(NOT_OFFERED)
        return tuple(pick.key for pick in self.picks if (pick.key in work) != (pick.key == key))

    def fits(self, work: Work) -> bool:
        return set(work) <= {pick.key for pick in self.picks}

    def written(self, work: Work) -> str:
        return ", ".join(pick.label for pick in self.picks if pick.key in work) or "none"


@dataclass(frozen=True)
class One(Some):
    """A form on which the learner picks exactly one answer."""

    kind: ClassVar[str] = "one"

    def pressed(self, work: Work, key: str) -> Work:
        return super().pressed((), key)


def numbers(likely: Iterable[int]) -> One:
    """Return a form for picking a number. It has whole rows around the likely ones, so its ends give nothing away."""
    rows = [number // _NUMBERS for number in likely]
    return One(tuple(Pick(str(n), str(n)) for n in range(min(rows) * _NUMBERS, (max(rows) + 1) * _NUMBERS)))


@dataclass(frozen=True)
class Count:
    """One number that the learner steps up or down."""

    label: str
    start: int = 0
    dice: Kind | None = None  # what it counts
    signed: bool = False


@dataclass(frozen=True)
class Counts(Form):
    """A form on which the learner sets a few numbers. A key is a number's place and a sign, such as `0+`."""

    kind: ClassVar[str] = "counts"
    counts: tuple[Count, ...]

    @property
    def start(self) -> Work:
        return tuple(str(count.start) for count in self.counts)

    def pressed(self, work: Work, key: str) -> Work:
        for at, count in enumerate(self.counts):
            if by := {f"{at}+": 1, f"{at}-": -1}.get(key):
                value = max(-limits.DICE * count.signed, min(int(work[at]) + by, limits.DICE))
                return (*work[:at], str(value), *work[at + 1 :])
        raise Refusal(NOT_OFFERED)

    def fits(self, work: Work) -> bool:
        return len(work) == len(self.counts) and all(value.removeprefix("-").isdecimal() for value in work)

    def written(self, work: Work) -> str:
        return ", ".join(f"{count.label}: {value}" for count, value in zip(self.counts, work, strict=True))
