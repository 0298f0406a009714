"""The state of many fights.

An array has a row for each fighter and a column for each fight. A `cell` is a place in it, counted row by row, so that
one list of cells can name another fighter in each fight.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mechatron.forecast.fast.dice import Dice
from mechatron.forecast.fast.lineup import ATTRIBUTES, SERVOS, STABILITY, Arm, Fighter, LineUp
from mechatron.forecast.outcomes import DRAW, Cost, Counts, Flags, Outcomes
from mechatron.play import gate
from mechatron.play.damage.armor import Protection
from mechatron.rulebook import Trait
from mechatron.rulebook.effects import Grants

OVER = -1  # in place of the fighter that is up
UNCOUNTED = -1  # rounds


def which(flags: Flags) -> Counts:
    """Return the places of the flags that are set. Taking by these is several times quicker than by the flags."""
    return flags.nonzero()[0]


def less(amounts: Counts, by: Counts | int) -> Counts:
    """Return the amounts less `by`, but never below 0. numpy is slow to take the maximum of an array and a number."""
    left = amounts - by
    left &= ~(left >> 15)
    return left


class Fights:
    """The changing state of many fights of one line-up, as arrays whose last axis is the fight."""

    def __init__(self, lineup: LineUp, count: int, dice: Dice) -> None:
        self.lineup, self.rules, self.count, self.dice = lineup, lineup.rules, count, dice
        fighters = lineup.fighters
        self.cells = len(fighters) * count

        # By fighter:
        self.margin = self._each(lambda f: lineup.margins[f.index])  # 0 once it is out
        self.armor = self._each(lambda f: f.sheet.armor)
        self.worn = self._each(lambda f: sum(t.armor for t in f.sheet.belongings.values() if t.at_hand))
        self.cover = self._each(lambda f: Protection.of(f.sheet).cover)
        self.packs = self._each(lambda f: f.packs)
        self.decoy = self._each(_has_decoy, np.bool_)
        self.faces = self._each(_open_faces, np.int8)  # a bit for each that the damage roll can still hit
        self.rebooting = self._each(lambda f: 0, np.int8)  # 1 until its next go begins, and 2 if it loses that
        self.idle = self._each(lambda f: f.idle, np.int8)
        self.maneuvers = self._each(lambda f: gate.maneuvers_left(f.actor) if f.is_to_come else 0)
        self.own_energy = self._each(lambda f: 0 if f.sheet.npc else f.sheet.energy)
        self.pools = _spread(np.array(lineup.arena.pools, np.int16), count)
        self.ranges = _spread(lineup.ranges, count)
        # By attribute, module or weapon, and then by fighter:
        self.scores = self._listed(lambda f: [f.sheet.scores.get(attribute, 0) for attribute in ATTRIBUTES])
        self.modules = self._listed(lambda f: [True] * len(f.sheet.whole_modules), np.bool_)
        self.bonus = self._listed(lambda f: [arm.tool.bonus for arm in f.arms])
        self.ready = self._listed(lambda f: [arm.ready for arm in f.arms], np.bool_)
        self.fired = self._listed(lambda f: [arm.item.fired if arm.item else 0 for arm in f.arms])
        self.rounds = self._listed(lambda f: list(map(_rounds, f.arms)))
        # By fight:
        self.up = np.zeros(count, np.int8)
        self.turn = np.zeros(count, np.int16)
        self.place = np.zeros((len(fighters), count), np.int8)  # in the order of initiative

        self.has_cover, self.has_worn = bool(self.cover[:, 0].any()), bool(self.worn[:, 0].any())
        self.has_rebooted = False
        self._before = [figure[:, :1].copy() for figure in self._figures()]
        self._wholes = np.array([[score in f.sheet.scores for f in fighters] for score in ATTRIBUTES])

    def energy(self, fighter: Fighter) -> Counts:
        """Return a fighter's own EP in each fight, or for an NPC its side's pool."""
        row: Counts = self.pools[fighter.side] if fighter.sheet.npc else self.own_energy[fighter.index]
        return row

    def spare_energy(self, fighter: Fighter, fights: Counts) -> Counts:
        energy = self.energy(fighter).take(fights)
        return energy if fighter.sheet.npc else less(energy, fighter.tactics.reserve)

    def spend(self, fighter: Fighter, fights: Counts, energy: Counts | int) -> None:
        row = self.energy(fighter)
        row[fights] = left = less(row.take(fights), energy)
        if not fighter.sheet.npc:
            self.put_out(fighter.side, fighter.index * self.count + fights[left == 0])

    def hurt(self, cells: Counts, attribute: Counts | int, points: Counts) -> tuple[Counts, Counts]:
        """Damage an attribute in these cells, and return the damage that it takes and the score that is left."""
        places = np.multiply(attribute, self.cells, dtype=np.intp) + cells
        before = self.scores.take(places)
        taken = np.minimum(before, points)
        self.scores.ravel()[places] = left = before - taken
        return taken, left

    def reckon(self, side: int, cells: Counts) -> None:
        """Bring the margins of fighters that have been hurt up to date."""
        margin = self.scores[STABILITY].take(cells)
        if self.lineup.has_living[side]:
            scores, fighters = self.scores.reshape(len(ATTRIBUTES), -1).take(cells, axis=1), cells // self.count
            unbroken = ((scores > 0) == self._wholes.take(fighters, axis=1)).all(axis=0)
            margin = np.where(self.lineup.living.take(fighters), scores[SERVOS] * unbroken, margin)
        self.margin.ravel()[cells] = margin = np.minimum(margin, self.margin.take(cells))
        self.put_out(side, cells.take(which(margin == 0)))

    def put_out(self, side: int, cells: Counts) -> None:
        if len(cells):
            self.margin.ravel()[cells] = 0
            fights = cells - cells // self.count * self.count
            beaten = self.margin[self.lineup.teams[side]].take(fights, axis=1).max(axis=0) == 0
            self.up[fights.take(which(beaten))] = OVER

    def outcomes(self) -> Outcomes:
        first, second = (self.margin[team].any(axis=0) for team in self.lineup.teams)
        figures = self._figures()
        energy, damage, wear, modules = (before - now for before, now in zip(self._before, figures, strict=True))
        costs = {
            Cost.OUT: self.margin == 0,
            Cost.DEACTIVATED: figures[1] == 0,
            Cost.ENERGY: energy,
            Cost.DAMAGE: damage,
            Cost.WEAR: wear,
            Cost.REPAIRS: (damage + modules)
            * (self.rules.rolls.repair_energy * ~self.lineup.living[:, None]).astype(np.int16),
        }
        return Outcomes(
            winner=(first == second) * DRAW + (second & ~first),
            turns=np.minimum(self.turn, self.lineup.encounter.terms.turns),
            costs=np.stack([costs[cost] for cost in Cost]),
            pools=np.array(self.lineup.arena.pools, np.int16)[:, None] - self.pools,
        )

    def _figures(self) -> list[Counts]:
        """Return the figures whose loss is a cost: EP, attributes, armor with Gear Bonus, and modules."""
        scores, bonus, modules = (a.sum(axis=0, dtype=np.int16) for a in (self.scores, self.bonus, self.modules))
        return [self.own_energy, scores, self.armor + self.worn + bonus, modules]

    def _each(self, figure: Callable[[Fighter], int], kind: type[np.generic] = np.int16) -> NDArray[Any]:
        return _spread(np.array([figure(fighter) for fighter in self.lineup.fighters], kind), self.count)

    def _listed(self, figures: Callable[[Fighter], Sequence[int]], kind: type[np.generic] = np.int16) -> NDArray[Any]:
        lists = [figures(fighter) for fighter in self.lineup.fighters]
        table = np.zeros((max(map(len, lists)), len(lists)), kind)
        for index, listed in enumerate(lists):
            table[: len(listed), index] = listed
        return _spread(table, self.count)


def _spread(table: NDArray[Any], count: int) -> NDArray[Any]:
    """Return a table repeated for each fight. Zeros that are never changed take no memory."""
    spread = np.zeros((*table.shape, count), table.dtype)
    for place in zip(*table.nonzero(), strict=True):
        spread[place] = table[place]
    return spread


def _rounds(arm: Arm) -> int:
    if not arm.item or not arm.weapon.ammunition:
        return 0
    return UNCOUNTED if arm.item.uses is None else arm.item.uses


def _has_decoy(fighter: Fighter) -> bool:
    sheet = fighter.sheet
    return any(e.trait is Trait.DECOY and name not in sheet.unit.broken_modules for name, e in sheet.effects(Grants))


def _open_faces(fighter: Fighter) -> int:
    """Return a bit for each face of the damage roll that may hit something.

    A face that turns out to hit nothing is closed then, so this need only be a good start.
    """
    scores, has_parts = fighter.sheet.scores, bool(fighter.sheet.whole_modules) or _has_decoy(fighter)
    present = [*(bool(scores.get(attribute)) for attribute in ATTRIBUTES), has_parts, True]
    return sum(1 << face for face, system in enumerate(fighter.systems) if present[system])
