"""Initiative, and playing the fights to their ends.

Each fight keeps its own place in its own order. The loop goes round the fighters, and plays each in all the fights in
which it is up. So the fighter's figures are plain numbers, and a rule that it has no use for costs nothing.
"""

import numpy as np

from mechatron.forecast.fast import conduct
from mechatron.forecast.fast.arrays import MANY, flag, positive, some, which
from mechatron.forecast.fast.dice import Dice
from mechatron.forecast.fast.fights import OVER, Fights
from mechatron.forecast.fast.lineup import Fighter, LineUp
from mechatron.forecast.outcomes import Counts, Outcomes
from mechatron.rulebook import Attribute

_THINNED = 2.5  # fights for each one that is still going


def play(lineup: LineUp, count: int, dice: Dice) -> Outcomes:
    """Play so many fights of a line-up to their ends, and return how they ended."""
    fights = Fights(lineup, count, dice)
    _line_up(fights)
    if not all(any(lineup.standing[team]) for team in lineup.teams):
        fights.up[:], fights.turn[:] = OVER, 0
    return _play_out(fights)


def _play_out(fights: Fights) -> Outcomes:
    """Go round the fighters until the fights are over. Once most of them are, the rest are played on their own."""
    while going := np.count_nonzero(fights.up != OVER):
        if going * _THINNED < fights.count > MANY // 10:
            ends, where = fights.outcomes(), which(fights.up != OVER)
            fights = fights.among(where)
            for figures, late in zip(vars(ends).values(), vars(_play_out(fights)).values(), strict=True):
                for row in np.ndindex(figures.shape[:-1]):
                    figures[row][where] = late[row]
            return ends
        for fighter in fights.lineup.order or fights.lineup.fighters:
            _call(fights, fighter)
    return fights.outcomes()


def roll_initiative(lineup: LineUp, count: int, dice: Dice) -> Counts:
    """Return the groups that share a roll, first to last, in each fight.

    A tie goes by Stability, and then by chance.
    """
    rules, scores = lineup.rules, dice.fractions(len(lineup.groups), count)
    highest = 1 + max(fighter.sheet.attributes.get(Attribute.STABILITY, 0) for fighter in lineup.fighters)
    for score, (leader, *_) in zip(scores, lineup.groups, strict=True):
        rolled = max(1, leader.sheet.figure("initiative_dice", rules.sheet.initiative_dice))
        best = np.max([dice.d6(np.ones(count, np.int8)) for _ in range(rolled)], axis=0).astype(float)
        best += rules.conflict.surprise_bonus * (leader.side == lineup.encounter.surprise)
        score += best * highest + leader.sheet.attributes.get(Attribute.STABILITY, 0)
    return np.argsort(-scores, axis=0)


def _line_up(fights: Fights) -> None:
    """Settle the order of turns."""
    lineup, count = fights.lineup, fights.count
    groups = [lineup.order] if lineup.order else lineup.groups
    order = np.zeros((1, count), np.intp) if lineup.order else roll_initiative(lineup, count, fights.dice)
    leaders = np.array([group[0].index for group in groups], np.int8).take(order)
    sizes = np.array(list(map(len, groups)), np.int8).take(order)
    after, start = np.empty_like(leaders), np.empty_like(sizes)
    np.put_along_axis(after, order, np.roll(leaders, -1, axis=0), axis=0)
    np.put_along_axis(start, order, sizes.cumsum(axis=0, dtype=np.int8) - sizes, axis=0)
    for number, group in enumerate(groups):
        for place, fighter in enumerate(group):
            fights.place[fighter.index] = start[number] + place
            fights.step[fighter.index] = (
                after[number] if fighter is group[-1] else group[place + 1].index
            ) - fighter.index
    fights.up[:] = leaders[0]
    if lineup.order:
        current = next(fighter for fighter in lineup.order if fighter.is_to_come)
        fights.up[:], fights.turn[:] = current.index, current is not lineup.order[0]


def _call(fights: Fights, fighter: Fighter) -> None:
    """Play a fighter's go wherever it is up, and pass the turn on."""
    at, limit = fighter.index, fights.lineup.encounter.terms.turns
    if not some(up := flag(fights.up == at)):
        return
    fights.up += up * fights.step[at]
    if some(first := up & flag(fights.place[at] == 0)):
        fights.turn += first
        if fights.turn.max() > limit:
            late = flag(fights.turn > limit)
            fights.up |= late * OVER
            up &= ~late
    if fights.has_rebooted:
        fights.rebooting[at] -= up & positive(fights.rebooting[at])
    if some(acting := up & ~fights.out[at]):
        conduct.take_turn(fights, fighter, acting)
        if some(sleeps := fights.lineup.by_fighter.sleeps):
            fights.out |= flag(fights.energy[2:] < sleeps)
        one, other = (np.bitwise_and.reduce(fights.out[team]) for team in fights.lineup.teams)
        fights.up |= (one | other) * OVER
