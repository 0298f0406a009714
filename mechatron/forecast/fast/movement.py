"""Moving between range bands, and among named places."""

import numpy as np

from mechatron.forecast.fast.arrays import Rows, among, flag, which
from mechatron.forecast.fast.fights import Fights
from mechatron.forecast.fast.lineup import ARMS_LENGTH, NEAR, SHORT, Fighter
from mechatron.forecast.outcomes import Counts


def approach(fights: Fights, fighter: Fighter, target: Rows, distance: Counts, left: Counts) -> Counts:
    """Move a fighter a band nearer to its target, which among named places is towards the target's.

    It has so many maneuvers `left`, which are enough for the step. Return how many it has left afterwards.
    """
    after = left - fights.lineup.step_costs.take(distance)
    if fights.lineup.has_places:
        where, there = target.fights, target.get(fights.spot)
        spot, off = among(where, fights.spot[fighter.index], fights.off[fighter.index])
        goes = (distance > NEAR) & (target.get(fights.off) == NEAR) & ((spot != there) | (off != NEAR))
        if len(going := which(goes)):
            after[going] = _go(fights, fighter, *among(going, where, spot, off, there, left))
            target, distance = target.among(which(~goes)), distance[~goes]
    place(fights, fighter, target, distance >> 1)
    return after


def place(fights: Fights, fighter: Fighter, other: Rows, distance: Counts) -> None:
    """Put a fighter at this range from another, and at the longer of that and the other's range from the rest.

    Among named places it is then in the other's place or that far off from it, and Arm's Length stays between the two.
    """
    at, where, size = fighter.index, other.fights, len(fights.ranges)
    theirs = fights.ranges.reshape(size, -1).take(other.row * fights.count + where, -1)
    ranges = np.maximum(theirs, distance)
    if fights.lineup.has_places:
        fights.spot[at][where] = other.get(fights.spot)
        fights.off[at][where] = np.maximum(other.get(fights.off), distance)
        ranges = np.maximum(ranges, NEAR)
        ranges[other.row, np.arange(len(where))] = distance
    _moved(fights, at, where, ranges)


def _go(
    fights: Fights, fighter: Fighter, where: Counts, spot: Counts, off: Counts, there: Counts, left: Counts
) -> Counts:
    """Have a fighter get clear of any enemy and go towards a place, and return the maneuvers that it has left."""
    at, lineup = fighter.index, fights.lineup
    start = np.maximum(np.maximum(lineup.apart[spot, there], off), SHORT)
    engaged, cost = _is_engaged(fights, fighter, where), lineup.step_costs.take(start)
    left = left - engaged * lineup.step_costs[NEAR]
    arrives = flag(cost <= left)
    spot, off = np.where(arrives, there, spot), np.where(arrives, start >> 1, off)
    where, spot, off = among(which(engaged | arrives), where, spot, off)
    fights.spot[at][where], fights.off[at][where] = spot, off
    spots, offs = among(where, fights.spot, fights.off)
    _moved(fights, at, where, np.maximum(np.maximum(lineup.apart[spots, spot], off), offs))
    after: Counts = (left - cost * arrives) * (engaged | arrives)  # a move that is refused ends its go
    return after


def _is_engaged(fights: Fights, fighter: Fighter, where: Counts) -> Counts:
    """Return where an enemy is at Arm's Length that can act at all, even if the forecast counts it as out."""
    team, fighters = fights.lineup.teams[1 - fighter.side], fights.lineup.by_fighter
    scores, energy, ranges = among(where, fights.scores, fights.energy[2:], fights.ranges[fighter.index])
    active = ((scores > 0).sum(axis=0) >= fighters.least_attributes) & (energy >= fighters.sleeps)
    return flag((active & (ranges == ARMS_LENGTH))[team].any(axis=0))


def _moved(fights: Fights, at: int, where: Counts, ranges: Counts) -> None:
    """Give a fighter these ranges to everyone. It leaves its cover, and loses its aim."""
    ranges[at], rows = ARMS_LENGTH, np.arange(len(ranges))[:, None] * fights.count
    fights.ranges[at].ravel()[rows + where] = ranges
    fights.ranges.ravel()[rows * len(ranges) + (at * fights.count + where)] = ranges
    if fights.has_cover:
        fights.cover[at][where] = 0
    if fights.has_aim:
        fights.aim[at][where] = 0
