"""Initiative, and playing the fights to their ends.

Each fight keeps its own place in its own order. The loop goes round the fighters, and plays each in all the fights in
which it is up. So the fighter's figures are plain numbers, and a rule that it has no use for costs nothing.
"""

import numpy as np

from mechatron.dice.roll import FACES
from mechatron.forecast.fast import conduct
from mechatron.forecast.fast.dice import ANY_FACE, Dice
from mechatron.forecast.fast.fights import OVER, Fights, which
from mechatron.forecast.fast.lineup import Fighter, LineUp
from mechatron.forecast.outcomes import Counts, Outcomes
from mechatron.rulebook import Attribute


def play(lineup: LineUp, count: int, dice: Dice) -> Outcomes:
    """Play so many fights of a line-up to their ends, and return how they ended."""
    fights = Fights(lineup, count, dice)
    steps = _line_up(fights)
    if not all(any(lineup.margins[team]) for team in lineup.teams):
        fights.up[:], fights.turn[:] = OVER, 0
    while fights.up.max() != OVER:
        for fighter in lineup.order or lineup.fighters:
            _call(fights, fighter, steps[fighter.index])
    return fights.outcomes()


def roll_initiative(lineup: LineUp, count: int, dice: Dice) -> Counts:
    """Return the groups that share a roll, first to last, in each fight.

    A tie goes by Stability, and then by chance.
    """
    rules, scores = lineup.rules, dice.fractions(len(lineup.groups), count)
    highest = 1 + max(fighter.sheet.attributes.get(Attribute.STABILITY, 0) for fighter in lineup.fighters)
    for score, (leader, *_) in zip(scores, lineup.groups, strict=True):
        rolled = max(1, leader.sheet.figure("initiative_dice", rules.sheet.initiative_dice))
        best = np.max([dice.face(np.full(count, ANY_FACE)) for _ in range(rolled)], axis=0) + float(FACES[0])
        best += rules.conflict.surprise_bonus * (leader.side == lineup.encounter.surprise)
        score += best * highest + leader.sheet.attributes.get(Attribute.STABILITY, 0)
    return np.argsort(-scores, axis=0)


def _line_up(fights: Fights) -> Counts:
    """Settle the order of turns, and return what to add to each fighter's index to get that of the next."""
    lineup, count = fights.lineup, fights.count
    groups = [lineup.order] if lineup.order else lineup.groups
    order = np.zeros((1, count), np.intp) if lineup.order else roll_initiative(lineup, count, fights.dice)
    leaders = np.array([group[0].index for group in groups], np.int8).take(order)
    sizes = np.array(list(map(len, groups)), np.int8).take(order)
    after, start = np.empty_like(leaders), np.empty_like(sizes)
    np.put_along_axis(after, order, np.roll(leaders, -1, axis=0), axis=0)
    np.put_along_axis(start, order, sizes.cumsum(axis=0, dtype=np.int8) - sizes, axis=0)
    steps = np.empty_like(fights.place)
    for number, group in enumerate(groups):
        for place, fighter in enumerate(group):
            fights.place[fighter.index] = start[number] + place
            steps[fighter.index] = (after[number] if fighter is group[-1] else group[place + 1].index) - fighter.index
    fights.up[:] = leaders[0]
    if lineup.order:
        current = next(fighter for fighter in lineup.order if fighter.is_to_come)
        fights.up[:], fights.turn[:] = current.index, current is not lineup.order[0]
    return steps


def _call(fights: Fights, fighter: Fighter, step: Counts) -> None:
    """Play a fighter's go wherever it is up, and pass the turn on."""
    at, limit = fighter.index, fights.lineup.encounter.terms.turns
    if not (up := fights.up == at).any():
        return
    fights.up += up.view(np.int8) * step
    if (first := up & (fights.place[at] == 0)).any():
        fights.turn += first
        if (late := first & (fights.turn > limit)).any():
            fights.up[late] = OVER
            up &= ~late
    acting = up & (fights.margin[at] > 0)
    if fights.has_rebooted:
        fights.rebooting[at] -= up & (fights.rebooting[at] > 0)
    if len(where := which(acting)):
        conduct.take_turn(fights, fighter, where)
