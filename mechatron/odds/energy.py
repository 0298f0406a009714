"""The odds of the two mishaps that power brings. Both are read from Gear Dice that are not pushed."""

from mechatron import limits
from mechatron.odds.binomial import SIXES, whole

_BANES = SIXES  # a 1 is as likely as a 6


def overheat(energy: int, *, dice_per_ep: int = 1) -> float:
    """Return the chance that a module overheats when this many EP are spent on it: one bane is enough."""
    whole(energy, "Energy")
    return _at_least(1, energy * dice_per_ep)


def e_pack_drain(gear: int, *, banes: int | None = None) -> float:
    """Return the chance that an attack with this many Gear Dice drains its E-pack.

    It takes this many `banes` on the first roll, or else one on every Gear Die. With no Gear Dice it never does.
    """
    whole(gear, "Gear Dice")
    return _at_least(max(gear if banes is None else banes, 1), gear)


def _at_least(banes: int, dice: int) -> float:
    limits.within(dice, limits.DICE, "dice in a pool")
    return float(_BANES[dice, banes:].sum())
