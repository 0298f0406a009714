"""Initiative, and playing the fights to their ends.

Each fight keeps its own place in its own order. The loop goes round the fighters, and plays each in all the fights in
which it is up. So the fighter's figures are plain numbers, and a rule that it has no use for costs nothing.
"""

import numpy as np

from mechatron.forecast.fast import conduct
from mechatron.forecast.fast.arrays import MANY, either, flag, positive, some, which
from mechatron.forecast.fast.dice import Dice
from mechatron.forecast.fast.fights import OVER, Fights
from mechatron.forecast.fast.lineup import Fighter, LineUp
from mechatron.forecast.outcomes import Counts, Outcomes
from mechatron.rulebook import Attribute

_THINNED = 2.5  # fights for each one that is still going


def play(lineup: LineUp, count: int, dice: Dice) -> Outcomes:
    """Play so many fights of a line-up to their ends, and return how they ended."""
    return _play_out(_line_up(Fights(lineup, count, dice)))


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
    """Return the rank of each of the groups that share a roll, in each fight. The first has 0.

    A tie goes by Stability, and then by chance.
    """
    rules, scores = lineup.rules, dice.fractions(len(lineup.groups), count)
    highest = 1 + max(fighter.sheet.attributes.get(Attribute.STABILITY, 0) for fighter in lineup.fighters)
    for score, (leader, *_) in zip(scores, lineup.groups, strict=True):
        rolled = max(1, leader.sheet.figure("initiative_dice", rules.sheet.initiative_dice))
        best = np.max([dice.d6(np.ones(count, np.int8)) for _ in range(rolled)], axis=0).astype(float)
        best += rules.conflict.surprise_bonus * (leader.side == lineup.encounter.surprise)
        score += best * highest + leader.sheet.attributes.get(Attribute.STABILITY, 0)
    ranks = np.zeros(scores.shape, np.int8)
    for number, score in enumerate(scores):
        ahead = flag(scores[:number] >= score)
        ranks[number] += ahead.sum(axis=0, dtype=np.int8)
        ranks[:number] += 1 - ahead
    return ranks


def _line_up(fights: Fights) -> Fights:
    """Settle the order of turns and who is up, and return the fights."""
    lineup, count = fights.lineup, fights.count
    groups = [lineup.order] if lineup.order else lineup.groups
    ranks = np.zeros((1, count), np.int8) if lineup.order else roll_initiative(lineup, count, fights.dice)
    leaders, sizes = np.array([[[group[0].index], [len(group)]] for group in groups], np.int8).swapaxes(0, 1)
    for rank, group in zip(ranks, groups, strict=True):
        start = (flag(ranks < rank) * sizes).sum(axis=0, dtype=np.int8)
        after = either(flag(ranks == (rank + 1) * flag(rank + 1 < len(groups))) * leaders)
        for place, fighter in enumerate(group):
            follower = after if fighter is group[-1] else group[place + 1].index
            fights.place[fighter.index], fights.step[fighter.index] = start + place, follower - fighter.index
    fights.up[:] = either(flag(ranks == 0) * leaders)
    if lineup.order:
        current = next(fighter for fighter in lineup.order if fighter.is_to_come)
        fights.up[:], fights.turn[:] = current.index, current is not lineup.order[0]
    if not all(any(lineup.standing[team]) for team in lineup.teams):
        fights.up[:], fights.turn[:] = OVER, 0
    return fights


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
