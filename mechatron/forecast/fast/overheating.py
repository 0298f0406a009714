"""Paying for a module, and what can go wrong."""

import numpy as np

from mechatron.forecast.fast.arrays import less, which
from mechatron.forecast.fast.dice import ANY_FACE
from mechatron.forecast.fast.fights import Fights
from mechatron.forecast.fast.lineup import Fighter
from mechatron.forecast.outcomes import Counts, Flags
from mechatron.rulebook import Trait
from mechatron.rulebook.uses import Enhances


def affordable(fights: Fights, fighter: Fighter, module: int, use: Enhances, where: Counts) -> Counts:
    """Return how many times over a fighter is able and willing to pay for a module's use, in each of these fights."""
    at, sheet = fighter.index, fighter.sheet
    most = max(1, sheet.energy_cap // use.ep) if use.scales else 1
    works = fights.modules[module, at].take(where) & (fights.rebooting[at].take(where) == 0)
    spare = less(fights.energy[fighter.purse].take(where), fighter.reserve)
    times: Counts = np.minimum(spare // use.ep, most) * works
    return times


def activate(
    fights: Fights,
    fighter: Fighter,
    module: int,
    use: Enhances,
    where: Counts,
    times: Counts,
    to_come: Flags | np.bool_,
) -> Counts:
    """Pay for a module's use and roll for overheating, and return how many times over it works.

    `to_come` says where the fighter's go in this turn has yet to begin.
    """
    at, sheet, figures = fighter.index, fighter.sheet, fights.rules.energy
    energy = times.astype(np.int16) * use.ep
    sixes, ones = fights.dice.roll((energy * figures.dice_per_ep + sheet.figure("overheat_dice")).astype(np.int8))
    if Trait.POWER_SAVER in fighter.traits:
        energy = np.maximum(energy - (sixes > 0) * np.int16(figures.saved), 0)

    def faces(result: str) -> int:
        return sum(1 << face for face, listed in enumerate(figures.overheating) if listed == result)

    hot, rolled = which(ones > 0), np.zeros(len(where), np.int8)
    alone = fights.modules[:, at].take(where.take(hot), axis=1).sum(axis=0) == 1
    allowed = ANY_FACE - alone * faces("Crossed Wires") - (not use.scales) * faces("Power Surge")
    rolled[hot] = fights.dice.face(allowed)
    result = {
        name: rolled & faces(name) != 0
        for name in ("Fatal Error", "Glitch", "Crossed Wires", "Bluescreen", "Power Surge")
    }

    fights.modules[module, at][where[result["Fatal Error"]]] = False
    if (blue := result["Bluescreen"]).any():
        fights.rebooting[at][where[blue]] = (blue * (1 + to_come))[blue]
        fights.has_rebooted = True
    purse = fights.energy[fighter.purse]
    purse[where] = less(purse.take(where), np.where(result["Glitch"], energy * figures.glitch_multiplier, energy))
    fails = result["Fatal Error"] | result["Crossed Wires"] | blue
    return np.where(result["Power Surge"], times * figures.surge_multiplier, times * ~fails)
