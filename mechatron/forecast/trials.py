"""How many of an enemy make an even fight, and what one change does."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from mechatron import limits
from mechatron.forecast.encounter import Encounter
from mechatron.forecast.estimates import Estimate
from mechatron.forecast.results import EVEN, Forecast
from mechatron.forecast.runs import USUAL, Run, new_seed
from mechatron.refusal import Refusal

_FIGHTS = {"fast": 5_000, "reference": 60}  # for each number that is tried
_AROUND = 2  # numbers on each side of the even one, which show how steep the slope is


@dataclass(frozen=True)
class Balance:
    """The forecasts for each number of one enemy that has been tried."""

    side: int
    name: str  # of the member whose number varies
    most: int  # that a conflict has room for
    tried: Mapping[int, Forecast] = field(default_factory=dict)  # by number, in order
    settled: bool = False

    def lead(self, number: int) -> float:
        """Return how far the varied side is ahead with this many of the enemy, as a share of the fights."""
        wins = self.tried[number].wins
        return wins[self.side].value - wins[1 - self.side].value

    @property
    def even(self) -> int:
        """The number that comes nearest to an even fight. Of equally hopeless ones, it is the largest."""
        return min(self.tried, key=lambda number: (abs(self.lead(number)), number * self.lead(number)))

    @property
    def is_even(self) -> bool:
        return self.tried[self.even].verdict == EVEN

    @property
    def next(self) -> int | None:
        """The number to try next, or None. It doubles until the side is ahead, bisects, then tries the neighbours."""
        ahead = min((number for number in self.tried if self.lead(number) >= 0), default=None)
        behind = max((number for number in self.tried if ahead is None or number < ahead), default=0)
        if ahead is None:
            return min(max(1, behind * 2), self.most) if behind < self.most else None
        if ahead - behind > 1:
            return (ahead + behind) // 2
        around = range(max(1, self.even - _AROUND), min(self.most, self.even + _AROUND) + 1)
        return next((number for number in around if number not in self.tried), None)


def balancing(
    encounter: Encounter, side: int = 1, member: int = 0, *, fights: int | None = None, seed: int | None = None
) -> Iterator[Balance]:
    """Search for an even fight as `balance` does, and yield what is known so far after each batch of fights."""
    if encounter.scene.conflict:
        raise Refusal("A fight that is under way cannot be balanced. Line its sides up afresh.")
    varied, seed = encounter.sides[side], new_seed() if seed is None else seed
    others = sum(each.size for each in encounter.sides) - varied.members[member].count
    found = Balance(side, varied.members[member].name, limits.COMBATANTS - others)
    sharpened = set[int]()
    while (number := found.next) or not (found.tried[found.even].is_sharp or found.even in sharpened):
        planned = _FIGHTS if fights is None else fights
        if not number:  # the answer must not rest on too few fights
            sharpened.add(number := found.even)
            planned = USUAL | {"fast": _FIGHTS["fast"]}
        for forecast in Run(encounter.with_side(side, varied.with_member(member, count=number)), planned, seed):
            found = replace(found, tried=dict(sorted({**found.tried, number: forecast}.items())))
            yield found
    yield replace(found, settled=True)


def balance(
    encounter: Encounter, side: int = 1, member: int = 0, *, fights: int | None = None, seed: int | None = None
) -> Balance:
    """Return forecasts for several numbers of one member of a side. Their `even` is the number for an even fight.

    Each number is tried in so many `fights`, and the even one in as many as a verdict takes.
    """
    return next(found for found in balancing(encounter, side, member, fights=fights, seed=seed) if found.settled)


@dataclass(frozen=True)
class Comparison:
    """Two forecasts of the same fight, without a change and with it."""

    before: Forecast
    after: Forecast

    @property
    def is_sharp(self) -> bool:
        return self.before.is_sharp and self.after.is_sharp

    def change(self, side: int = 0) -> Estimate:
        """Return how much the change adds to a side's share of the wins."""
        return self.after.wins[side] - self.before.wins[side]

    def is_clear(self, side: int = 0) -> bool:
        """Return whether the change in a side's wins is more than the luck of the sample."""
        return not self.change(side).low <= 0 <= self.change(side).high


def compare(before: Encounter, after: Encounter, *, fights: int | None = None, seed: int | None = None) -> Comparison:
    """Forecast two encounters, to see what a module, a weapon, a tactic or any other difference changes."""
    return Comparison(*(Run(encounter, fights, seed).result() for encounter in (before, after)))
