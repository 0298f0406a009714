"""How a fight swung: the party's chance after each of its steps, which are rebuilt from the journal."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from typing import NamedTuple

from mechatron.campaign import edits
from mechatron.campaign.documents import to_scene
from mechatron.campaign.journal import Document, Entry, stands
from mechatron.campaign.store import Store
from mechatron.dice import Kind
from mechatron.forecast import Encounter
from mechatron.forecast.arena import sheet_of
from mechatron.forecast.chances import Chance, Sharpening
from mechatron.refusal import Refusal

CONFLICT = "conflict"  # the key of its document
ROLLS = 3  # that are named
_DRAWINGS = 10  # while the steps get their first figures
_ROUGH = 0.1  # the margin that will do for a step that is only drawn, and whose figure is not given


class Point(NamedTuple):
    """One step of a fight, with the party's chance after it."""

    turn: int
    title: str
    rolls: tuple[str, ...]  # in words
    fallen: tuple[str, ...]  # the names of those whom it put out of the fight
    chance: Chance


@dataclass(frozen=True)
class Swing:
    """The steps of a fight, oldest first."""

    points: tuple[Point, ...]  # of those that have been played ahead from so far
    steps: int

    @property
    def is_sharp(self) -> bool:
        """Whether each step whose figure is given is within 3 points, and each other one within 10."""
        return not self.unfinished

    @property
    def unfinished(self) -> list[int]:
        """The places of the steps that need more fights."""
        if len(self.points) < self.steps:
            return list(range(len(self.points), self.steps))
        given = {0, len(self.points) - 1, self.lowest, *(at - before for at in self.leading for before in (0, 1))}
        blunt = ((at, point.chance) for at, point in enumerate(self.points) if not point.chance.sharp)
        return [at for at, chance in blunt if at in given or chance.wins.margin > _ROUGH]

    @property
    def lowest(self) -> int:
        """The place of the step after which the party's chance was worst."""
        return min(range(len(self.points)), key=lambda at: self.points[at].chance.wins.value, default=0)

    @property
    def leading(self) -> list[int]:
        """The places of the steps with a roll that have moved the chance furthest so far, the furthest first."""
        pairs = enumerate(pairwise(self.points), 1)
        moved = {at: abs(now.chance.wins.value - was.chance.wins.value) for at, (was, now) in pairs if now.rolls}
        return sorted(filter(moved.get, moved), key=moved.__getitem__, reverse=True)[:ROLLS]

    @property
    def turning_points(self) -> list[int]:
        """Those of `leading` that rest on enough fights, and that moved it by more than the luck of the sample."""
        ends = {at: (self.points[at - 1].chance, self.points[at].chance) for at in self.leading}
        ends = ends if len(self.points) == self.steps else {}
        changes = {at: now.wins - was.wins for at, (was, now) in ends.items() if was.sharp and now.sharp}
        return [at for at, change in changes.items() if not change.low <= 0 <= change.high]


@dataclass(frozen=True)
class PastFight:
    """The steps of a fight that still stand, oldest first, each with the documents that it left.

    Iterating over it yields an ever sharper `Swing`, until that `is_sharp`.
    """

    steps: tuple[tuple[Entry, dict[str, Document]], ...]

    def __iter__(self) -> Iterator[Swing]:
        steps = list(self._forecast_steps())
        if not steps[1:]:
            raise Refusal("That fight had no steps with someone on each side.")
        runs = [iter(Sharpening(encounter)) for _, encounter in steps]
        swing, points = Swing((), len(steps)), dict[int, Point]()
        while due := swing.unfinished:
            for at in due:
                # Each round takes every step that is due to the next forecast that its run has to tell.
                known = points[at].chance if at in points else None
                while (chance := Chance.of(next(runs[at]))) == known:
                    yield swing
                points[at] = _point(*steps[at], steps[max(0, at - 1)][1], chance)
                if at == due[-1] or len(points) >= len(swing.points) + len(steps) / _DRAWINGS:
                    swing = Swing(tuple(points.values()), len(steps))
                yield swing

    def _forecast_steps(self) -> Iterator[tuple[Entry, Encounter]]:
        """Yield each step that changed the fight and left it with two sides. Of several with no roll, only the last."""
        last = None
        for (entry, documents), then in zip_longest(self.steps, self.steps[1:]):
            if last and then and not (entry.answers or then[0].answers):
                continue
            with suppress(Refusal):
                if (encounter := Encounter.under_way(to_scene(documents))) != last:
                    yield entry, (last := encounter)


def _point(entry: Entry, after: Encounter, before: Encounter, chance: Chance) -> Point:
    # A roll on a table says little, and one that is pushed is told as it ended, with its cost.
    told = [n for n in entry.notes if n.kind == "pays-for-push" or (n.roll and not n.roll.count(Kind.PLAIN))]
    rolls = tuple(note.text for note, then in zip_longest(told, told[1:]) if not then or then.kind != "pushes")
    was, now = (dict(_margins(encounter)) for encounter in (before, after))
    fallen = tuple(name for name, margin in now.items() if was.get(name) and not margin)
    return Point(after.scene.fight.turn, entry.title, rolls, fallen, chance)


def _margins(encounter: Encounter) -> Iterator[tuple[str, int]]:
    for side in encounter.sides:
        yield from ((member.name, side.tactics.margin(sheet_of(encounter.scene, member))) for member in side.members)


def last_fight(store: Store) -> PastFight:
    """Return the fight that is under way, or else the last one, by taking the journal's edits back one by one."""
    with store.transaction():
        documents, last = store.documents(), store.last_number()
    steps, gone = [], set[int | None]()
    for number in range(last, 0, -1):
        with store.transaction():  # each in a read of its own, so that no writer is kept waiting
            entry = store.entry(number)
        assert entry
        after, documents = documents, edits.applied(documents, edits.reverse(entry.edits))
        if number not in gone:
            gone.add(entry.reverses)
        if stands(entry, gone) and CONFLICT in after:
            steps.append((entry, after))
            if CONFLICT not in documents:
                return PastFight(tuple(reversed(steps)))
    raise Refusal("There has been no fight yet.")
