"""The way that damage takes: past cover, armor and reactive modules, to the damage roll."""

import numpy as np

from mechatron.forecast.fast import overheating
from mechatron.forecast.fast.arrays import MANY, Rows, among, either, flag, less, positive, some, times, which
from mechatron.forecast.fast.fights import Fights
from mechatron.forecast.fast.lineup import ATTRIBUTES, SERVOS, STABILITY, Fighter
from mechatron.forecast.outcomes import Counts


def inflict(fights: Fights, up: Fighter, weapon: Rows, target: Rows, points: Counts) -> None:
    """Take a weapon's hit through a target's defenses to the damage roll, in the go of the fighter that is `up`."""
    before = target.get(fights.scores)
    if some(target.living):  # a monster's own push may have killed it
        points = points * positive(either(before))
    if fights.has_cover:
        cover = target.get(fights.cover)
        points, wear = _layer(fights, cover * weapon.meets_cover, cover, points)
        target.lose(fights.cover, wear)
    points = _absorb(fights, weapon, target, points)
    if some(target.reacts):
        for fighter in fights.lineup.reacting:
            if len(hit := which((target.index == fighter.index) & (points > 0) & (before[STABILITY] > 0))):
                points[hit] = _react(fights, up, fighter, weapon.among(hit), points.take(hit).astype(np.int16))

    scores = before.copy()
    for attribute, only in (STABILITY, weapon.stuns), (SERVOS, target.living):  # with no roll, and any excess is lost
        if some(only):
            scores[attribute] -= np.minimum(scores[attribute], points * only)
            points = points * (1 - only)
    if some(weapon.picks_system):
        for attribute in STABILITY, *range(len(ATTRIBUTES)):
            scores[attribute] -= (taken := np.minimum(scores[attribute], points * weapon.picks_system))
            points = points - taken
    _rolled(fights, target, scores, points)
    target.lose(fights.scores, before - scores)
    target.mark(fights.out, either(flag(scores < target.vital)))


def _layer(fights: Fights, dice: Counts, rating: Counts, points: Counts) -> tuple[Counts, Counts]:
    """Roll one layer of protection, and return the damage that gets through and the wear."""
    figures = fights.rules.conflict
    sixes, ones = fights.dice.roll(dice * positive(points))
    through = points - times(sixes, figures.blocked_per_success)
    pierced = positive(through)
    return through * pierced, np.minimum(rating, times(ones, figures.armor_wear_per_bane)) * pierced


def _absorb(fights: Fights, weapon: Rows, target: Rows, points: Counts) -> Counts:
    own = rating = target.get(fights.armor)
    if fights.has_worn:
        rating = np.maximum(own, target.get(fights.worn) * (1 - weapon.stuns))
    dice = less(rating, weapon.pierces) if some(weapon.pierces) else rating
    if some(target.padding):
        dice = dice + target.padding * weapon.meets_padding
    if some(weapon.ignores_armor):
        dice = dice * (1 - weapon.ignores_armor)
    through, wear = _layer(fights, dice, rating, points)
    if fights.has_worn:
        target.lose(fights.worn, on_worn := wear * flag(rating > own))
        wear -= on_worn
    target.lose(fights.armor, wear)
    return through


def _react(fights: Fights, up: Fighter, target: Fighter, weapon: Rows, points: Counts) -> Counts:
    """Have a target's modules stop just enough damage to keep it in the fight, and return what gets through."""
    at, where = target.index, weapon.fights
    bearable = weapon.read(fights.scores[STABILITY, at]) - 1
    to_come = weapon.read(fights.place[at]) > weapon.read(fights.place[up.index])
    for moment in "shields", "blocks":
        uses = [(module, use) for module, use in target.uses if use.kind == moment and not use.programs]
        asked = points > bearable
        while uses and some(asked):
            stopped = np.zeros_like(points)
            for module, use in uses:
                fits = np.array([use.against in (None, *arm.harm.causes) for arm in fights.lineup.arms])[weapon.row]
                needed = -((bearable - points) // use.by)
                bid = np.minimum(overheating.affordable(fights, target, module, use, where), needed)
                if len(paying := which(asked & fits & (bid > 0))):
                    bids, asked[paying] = among(paying, where, bid, to_come), False
                    stopped[paying] = overheating.activate(fights, target, module, use, *bids) * use.by
            points = points * (stopped == 0) if moment == "shields" else less(points, stopped)
            asked = (stopped > 0) & (points > bearable)
    return points


def _rolled(fights: Fights, target: Rows, scores: Counts, points: Counts) -> None:
    """Make the damage roll for robots, and take it off their `scores`. What a system cannot take goes on to another."""
    while some(points):
        faces = either(positive(scores) * target.faces) * positive(points)
        rolling = positive(faces)
        if fights.has_parts:
            faces |= target.get(fights.part_faces) * rolling
        face = fights.dice.face(faces)
        taken = np.minimum(scores, points) * positive(face & target.faces)
        scores -= taken
        points = points * rolling - either(taken)
        if fights.has_parts and len(hit := which(face & (target.module_faces | target.weapon_faces) > 0)):
            points[hit] -= _break_a_part(fights, target.among(hit), face.take(hit))
        if len(points) > MANY:
            more = which(points > 0)
            _rolled(fights, target.among(more), left := scores.take(more, -1), points.take(more))
            for score, its in zip(scores, left, strict=True):
                score[more] = its
            return


def _break_a_part(fights: Fights, who: Rows, face: Counts) -> Counts:
    """Break the dummy if there is one, or else a module or a drone's weapon at random. Return where anything broke."""
    row, where, arms = who.row, who.fights, who.column(fights.lineup.breakable)
    dummy, fights.decoy[row, where] = who.get(fights.decoy), False
    hits_weapons, modules = face & who.weapon_faces > 0, fights.modules[:, row, where]
    weapons = (fights.bonus[arms, where] > 0) & (arms >= 0) & hits_weapons
    whole = np.concatenate([modules, weapons]) & ~dummy
    broken = whole & (whole.cumsum(axis=0) == 1 + fights.dice.below(whole.sum(axis=0)))
    fights.modules[:, row, where] = modules & ~broken[: len(modules)]
    arm, place = broken[len(modules) :].nonzero()
    fights.bonus[arms[arm, place], where[place]] = 0
    broke = flag(dummy | broken.any(axis=0))
    who.lose(fights.part_faces, np.where(hits_weapons, who.weapon_faces, who.module_faces) * (1 - broke))
    return broke
