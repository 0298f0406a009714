"""The state of many fights.

An array has a column for each fight, and a row for each fighter or weapon. `Rows` picks one of those in each fight.
"""

from collections.abc import Callable, Sequence
from copy import copy
from typing import Self

import numpy as np

from mechatron.forecast.fast.arrays import Array, Rows, some
from mechatron.forecast.fast.dice import Dice
from mechatron.forecast.fast.lineup import Arm, Fighter, LineUp
from mechatron.forecast.outcomes import DRAW, Cost, Counts, Outcomes
from mechatron.play.conflict.strike import aim_of
from mechatron.play.damage.armor import Protection
from mechatron.robot.unit import Status

OVER = -1  # in place of the fighter that is up
UNCOUNTED = -1  # rounds


class Fights:
    """The changing state of many fights of one line-up, as arrays whose last axis is the fight."""

    def __init__(self, lineup: LineUp, count: int, dice: Dice) -> None:
        self.lineup, self.rules, self.count, self.dice = lineup, lineup.rules, count, dice
        fighters, arms = lineup.fighters, lineup.arms

        # By fighter:
        self.out = self._each(lambda f: not lineup.standing[f.index])
        self.disarmed = self._each(lambda f: not lineup.standing[f.index] and f.tactics.margin(f.sheet) > 0)
        self.armor = self._each(lambda f: f.sheet.armor)
        self.worn = self._each(lambda f: Protection.of(f.sheet).worn)
        self.cover = self._each(lambda f: Protection.of(f.sheet).cover)
        self.aim = self._each(lambda f: aim_of(f.sheet))
        self.prone = self._each(lambda f: bool(f.sheet.condition(Status.PRONE)))
        self.packs = self._each(lambda f: f.packs, np.int16)
        self.decoy = self._each(lambda f: f.has_decoy, np.bool_)
        self.part_faces = self._each(_part_faces)
        self.rebooting = self._each(_rebooting)  # 1 until its next go begins, and 2 if it loses that
        self.quarry = self._each(lineup.quarry_of)
        self.idle = self._each(lambda f: f.idle)
        self.defended = self._each(lambda f: f.combatant.defended, np.int16)  # the last turn in which it did
        self.place = self._each(lambda f: 0)  # in the order of initiative
        self.step = self._each(lambda f: 0)  # from its index to that of the next in the order
        self.ranges = self._spread(lineup.ranges)
        self.spot, self.off = self._spread(lineup.positions)  # its named place, and its range from there
        # By purse, by attribute or module and then by fighter, and by weapon, unless no weapon has that state:
        self.energy = self._spread([*lineup.arena.pools, *(f.sheet.energy * f.sleeps for f in fighters)], np.int16)
        self.scores = self._spread(list(zip(*(f.scores for f in fighters), strict=True)))
        modules = [len(fighter.sheet.whole_modules) for fighter in fighters]
        self.modules = self._spread(np.arange(max(modules))[:, None] < modules, np.bool_)
        self.bonus = self._spread([arm.tool.bonus for arm in arms])
        self.stowed = self._spread([arm.stowed for arm in arms] * any(arm.loose for arm in arms))
        self.fired = self._spread([arm.fired for arm in arms])
        self.rounds = self._spread(list(map(_rounds, arms)) * any(arm.counts_rounds for arm in arms), np.int16)
        # By fight:
        self.up = np.zeros(count, np.int8)
        self.turn = np.zeros(count, np.int16)

        # Whether a state has come up in any of the fights. Until it has, nobody looks for it.
        self.has_cover, self.has_worn, self.has_aim, self.has_prone, self.has_idle, self.has_rebooted = (
            some(state[:, 0]) for state in (self.cover, self.worn, self.aim, self.prone, self.idle, self.rebooting)
        )
        self.has_parts = some(self.part_faces[:, 0])
        self._before = self._figures(slice(1))  # one column, for all of the fights

    def among(self, where: Counts) -> Self:
        """Return a copy of some of the fights."""
        few = copy(self)
        for name, state in vars(self).items():
            if isinstance(state, np.ndarray) and state is not self._before:
                shape = (*state.shape[:-1], len(where))
                setattr(few, name, state.take(where, -1) if some(state) else np.zeros(shape, state.dtype))
        few.count = len(where)
        return few

    def purse(self, who: Rows) -> Rows:
        """Return the rows of `energy` that these fighters draw on, which for an NPC is its side's pool."""
        return who.beside(self.lineup.by_fighter, who.purse, slice(0, len(self.energy)))

    def outcomes(self) -> Outcomes:
        first, second = (self.out[team].min(axis=0) == 0 for team in self.lineup.teams)
        costs = self._figures(slice(None))
        deactivated = costs[Cost.DAMAGE] == 0
        np.subtract(self._before, costs, out=costs)
        costs[Cost.OUT], costs[Cost.DEACTIVATED] = self.out, deactivated
        costs[Cost.REPAIRS] += costs[Cost.DAMAGE]
        costs[Cost.REPAIRS] *= (1 - self.lineup.by_fighter.living) * self.rules.rolls.repair_energy
        return Outcomes(
            winner=(first == second) * DRAW + (second & ~first),
            turns=np.minimum(self.turn, self.lineup.encounter.terms.turns),
            costs=costs,
            pools=np.array(self.lineup.arena.pools, np.int16)[:, None] - self.energy[:2],
        )

    def _figures(self, fights: slice) -> Counts:
        """Return, by cost, the figures whose loss it is: EP, attributes, armor with Gear Bonus, and modules."""
        figures = np.zeros((len(Cost), *self.out[:, fights].shape), np.int16)
        figures[Cost.ENERGY] = self.energy[2:, fights]
        self.scores[..., fights].sum(axis=0, out=figures[Cost.DAMAGE], dtype=np.int16)
        self.modules[..., fights].sum(axis=0, out=figures[Cost.REPAIRS], dtype=np.int16)
        np.add(self.armor[:, fights], self.worn[:, fights], out=figures[Cost.WEAR])
        for arm, bonus in zip(self.lineup.arms, self.bonus, strict=True):
            if arm.tool.bonus:
                figures[Cost.WEAR, arm.owner] += bonus[fights]
        return figures

    def _each(self, figure: Callable[[Fighter], int], kind: type[np.generic] = np.int8) -> Array:
        return self._spread(list(map(figure, self.lineup.fighters)), kind)

    def _spread(self, figures: Sequence[object] | Array, kind: type[np.generic] = np.int8) -> Array:
        """Return some figures repeated for each fight. Zeros that are never changed take no memory."""
        table = np.array(figures).astype(kind)
        spread = np.zeros((*table.shape, self.count), kind)
        for place in zip(*table.nonzero(), strict=True):
            spread[place] = table[place]
        return spread


def _rebooting(fighter: Fighter) -> int:
    return max(((condition.turns or 0) + 1 for condition in fighter.sheet.conditions(Status.REBOOTING)), default=0)


def _rounds(arm: Arm) -> int:
    return 0 if not (arm.item and arm.counts_rounds) else UNCOUNTED if arm.item.uses is None else arm.item.uses


def _part_faces(fighter: Fighter) -> int:
    """Return a bit for each face of the damage roll that may hit a module or a weapon, until it turns out not to."""
    return fighter.weapon_faces | fighter.module_faces * bool(fighter.sheet.whole_modules or fighter.has_decoy)
