"""The roll for an attack or a defense, pushing it, and paying for the push."""

import numpy as np

from mechatron.forecast.fast.arrays import Rows, chosen, either, flag, less, positive, some, times
from mechatron.forecast.fast.fights import Fights
from mechatron.forecast.fast.lineup import ATTRIBUTES, NETWORK
from mechatron.forecast.outcomes import Counts

_BASE, _PROGRAM, _GEAR = range(3)


class Rolls:
    """A roll with a weapon in each of some fights. `pool`, `sixes` and `ones` have Base, Program and Gear Dice."""

    def __init__(self, fights: Fights, who: Rows, weapon: Rows, modification: Counts, rolling: Counts) -> None:
        """Make the first throw, in the fights that are `rolling`."""
        self.fights, self.who, self.weapon = fights, who, weapon
        scores, self.attribute = who.get(fights.scores), chosen(weapon.attribute, len(ATTRIBUTES))
        program = weapon.program + modification
        if some(weapon.online):
            program -= weapon.online * flag(scores[NETWORK] == 0)
        self.sign = np.sign(program)  # -1 where they are negative dice
        self.pool = np.array([either(scores * self.attribute), program * self.sign, weapon.get(fights.bonus)])
        self.pool *= rolling
        self.sixes, self.ones = fights.dice.roll(self.pool)
        self.tally = self._tally(self.sixes)

    @property
    def only_gear_banes(self) -> Counts:
        return flag((self.ones[_GEAR] == self.pool[_GEAR]) & (self.pool[_GEAR] > 0))

    def push(self, until: Counts) -> None:
        """Push the rolls that are short of `until` successes, as far as the tactics will, and pay for that."""
        fights, who, weapon, costs = self.fights, self.who, self.weapon, self.fights.rules.pushing
        if not some(who.pushes) or not some(self.tally < until):
            return
        banes, purse = self.ones, fights.purse(who)
        banes[_PROGRAM], energy = 0, purse.get(fights.energy)
        payable = (less(energy, who.reserve) if some(who.reserve) else energy) // costs.energy_per_bane
        payable = np.minimum(payable, self.pool[_BASE]).astype(np.int8) * who.pays_energy  # banes, in EP
        loose, pushed, count = self.pool - self.sixes - banes, np.int8(0), 0
        while some(may := flag(who.pushes > count)):
            at_best = self.tally + loose[_BASE] + loose[_GEAR] + loose[_PROGRAM] * positive(self.sign)
            in_energy, damage = self._costs(banes[_BASE], payable)
            fatal = flag(damage >= self.pool[_BASE]) & weapon.vital
            if some(who.sleeps):
                fatal |= flag(in_energy >= energy) & who.sleeps
            willing = flag((self.tally < until) & (at_best >= until)) & may & (~fatal | who.reckless)
            sixes, ones = fights.dice.roll(loose * willing)
            ones[_PROGRAM], count = 0, count + 1
            loose -= sixes + ones
            banes += ones
            self.tally += self._tally(sixes)
            pushed = pushed | willing
        banes *= pushed
        in_energy, damage = self._costs(banes[_BASE], payable)
        purse.lose(fights.energy, in_energy)
        if some(damage):
            who.lose(fights.scores, self.attribute * np.minimum(damage, self.pool[_BASE]))
            who.mark(fights.out, flag(damage >= self.pool[_BASE]) & weapon.vital & pushed)
        if some(wear := banes[_GEAR] * weapon.least_bonus):
            weapon.lose(fights.bonus, np.minimum(times(wear, costs.wear_per_bane), self.pool[_GEAR]))

    def _costs(self, banes: Counts, payable: Counts) -> tuple[Counts, Counts]:
        """Return the EP and the damage that pay for Base banes."""
        costs, in_energy = self.fights.rules.pushing, np.minimum(banes, payable)
        return times(in_energy, costs.energy_per_bane), times(banes - in_energy, costs.damage_per_bane)

    def _tally(self, sixes: Counts) -> Counts:
        tally: Counts = sixes[_BASE] + self.sign * sixes[_PROGRAM] + sixes[_GEAR]
        return tally
