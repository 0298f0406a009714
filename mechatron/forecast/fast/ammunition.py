"""Reloading a weapon, taking it in hand, and paying for a shot."""

import numpy as np

from mechatron import limits
from mechatron.forecast.fast.arrays import Rows, flag, positive, some, which
from mechatron.forecast.fast.fights import UNCOUNTED, Fights
from mechatron.forecast.fast.lineup import Fighter
from mechatron.forecast.outcomes import Counts


def ready(fights: Fights, fighter: Fighter, who: Rows, weapon: Rows, attacking: Counts) -> Counts:
    """Reload a weapon and take it in hand, which puts away whatever is in its way. Return the maneuvers spent."""
    spent = np.zeros_like(attacking)
    if some(weapon.reloads):
        fired = weapon.get(fights.fired)
        spent += flag(fired >= weapon.shots) & attacking
        weapon.lose(fights.fired, fired * spent)
        who.lose(fights.packs, spent & weapon.e_pack)
    if some(weapon.loose) and len(drawing := which(weapon.get(fights.stowed) & attacking)):
        spent[drawing] += 1
        drawn, arms = weapon.among(drawing), enumerate(fighter.arms, fights.lineup.arms_of[fighter.index].start)
        held = {row: (1 - drawn.read(fights.stowed[row])) * arm.pincers for row, arm in arms if arm.loose}
        needed = np.sum(list(held.values()), axis=0) + drawn.pincers
        for row, pincers in held.items():
            stowing = needed > fighter.sheet.pincers
            fights.stowed[row][drawn.fights[stowing]] = 1
            needed -= pincers * stowing
        fights.stowed[drawn.row, drawn.fights] = 0
    return spent


def is_loaded(fights: Fights, who: Rows, weapon: Rows) -> Counts:
    """Return where a weapon could fire at once."""
    lacks = flag(weapon.get(fights.fired) >= weapon.shots)
    if some(weapon.counts_rounds):
        lacks |= flag(weapon.get(fights.rounds) == 0) & weapon.counts_rounds
    if some(weapon.own_power):
        lacks |= flag(fights.purse(who).get(fights.energy) < fights.rules.energy.shot) & weapon.own_power
    return 1 - lacks


def spend_shot(fights: Fights, who: Rows, weapon: Rows, firing: Counts) -> None:
    """Use up what one shot takes: EP, or a bullet. The bullets are counted when they first matter."""
    if some(weapon.own_power):
        fights.purse(who).lose(fights.energy, (firing & weapon.own_power) * fights.rules.energy.shot)
    if some(weapon.counts_rounds):
        before = rounds = weapon.get(fights.rounds)
        if some(dice := flag(rounds == UNCOUNTED) * firing * weapon.use_dice):
            counted = np.sum([fights.dice.d6(flag(dice > die)) for die in range(dice.max())], axis=0)
            rounds = np.where(dice > 0, np.minimum(counted, limits.DICE), rounds)
        weapon.lose(fights.rounds, before - rounds + positive(rounds) * firing)
    if some(weapon.counts_shots):
        weapon.lose(fights.fired, -(firing & weapon.counts_shots))
