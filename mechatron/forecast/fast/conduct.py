"""A fighter's turn: which weapon, whom to attack, and when to close in."""

from dataclasses import dataclass

import numpy as np

from mechatron.forecast.fast import attacks
from mechatron.forecast.fast.fights import Fights, less, which
from mechatron.forecast.fast.lineup import SERVOS, STABILITY, Arm, Fighter
from mechatron.forecast.outcomes import Counts, Flags
from mechatron.rulebook import Trait

_BEYOND, _OUT = 8, 16  # in the key of an enemy, past any range band
_MARGIN_BITS = 7


@dataclass
class Readiness:
    """A weapon's state, in each of the fights in which its fighter is up."""

    arm: Arm
    usable: Flags
    dice: Counts  # Base and Gear
    readying: Counts | int  # maneuvers, to reload it and take it in hand

    def bands(self, spare: Counts, mobile: Flags) -> Counts:
        """Return a bit for each range band at which the weapon can attack this turn."""
        bands = (self.usable & (spare >= self.readying)).view(np.int8) * self.arm.in_range
        if self.arm.closes_from:
            bands |= (self.usable & mobile & (spare > self.readying)).view(np.int8) * self.arm.closes_from
        return bands


def take_turn(fights: Fights, fighter: Fighter, where: Counts) -> None:
    """Play a fighter's go by its tactics, in each of the fights that `where` lists."""
    at, tactics = fighter.index, fighter.tactics
    scores = {a: fights.scores[a, at].take(where) for a in {SERVOS, STABILITY, *(a.attribute for a in fighter.arms)}}
    states = [_readiness(fights, fighter, arm, where, scores[arm.attribute]) for arm in fighter.arms if arm.works]
    able, spare = _able(fights, fighter, where, states)
    mobile = np.zeros_like(able) if Trait.IMMOBILE in fighter.traits else able.copy()
    for attribute in filter(fighter.has.__getitem__, (SERVOS, STABILITY)):
        mobile &= scores[attribute] > 0

    bands, reach = [state.bands(spare, mobile) for state in states], np.zeros(len(where), np.int8)
    for state, its in zip(states, bands, strict=True):
        if not state.arm.improvised:
            reach |= its
    target, distance, beyond = _whom(fights, fighter, where, reach, able)
    advancing = which(mobile & beyond) if tactics.closes_in else where[:0]
    if len(advancing):
        _step(fights, fighter, where, target, distance, spare, advancing)
        bands = [state.bands(spare, mobile) for state in states]

    modification = fights.lineup.range_modifications.take(distance)
    band, best, worths = able.view(np.int8) << distance, np.zeros(len(where), np.int16), []
    for state, its in zip(states, bands, strict=True):
        worths.append((_worth(fights, fighter, state, where, modification) + 1) * (its & band != 0))
        np.maximum(best, worths[-1], out=best)
    advancing, undecided = advancing[best.take(advancing) == 0], best > 0
    for state, worth in zip(states, worths, strict=True):
        chosen = undecided & (worth == best)
        undecided ^= chosen
        if len(some := which(chosen)):
            aims = (spare > state.readying).take(some) if tactics.aims and state.arm.weapon.ranged else None
            shot = attacks.Shot(where.take(some), target.take(some), distance.take(some), modification.take(some), aims)
            attacks.attack(fights, fighter, state.arm, shot)
    while len(advancing):
        advancing = _step(fights, fighter, where, target, distance, spare, advancing)


def _able(fights: Fights, fighter: Fighter, where: Counts, states: list[Readiness]) -> tuple[Flags, Counts]:
    """Return where a fighter has its action and is not out for want of a weapon, and the maneuvers it has besides."""
    at, usual = fighter.index, fights.rules.conflict.maneuvers
    able = fights.rebooting[at].take(where) == 0 if fights.has_rebooted else np.ones(len(where), bool)
    if fighter.tactics.out_if_disarmed:
        disarmed = able.copy()
        for state in states:
            disarmed &= ~state.usable
        if disarmed.any():
            fights.put_out(fighter.side, at * fights.count + where[disarmed])
            able &= ~disarmed
    if not fights.lineup.order:
        return able, np.full(len(where), usual - 1, np.int8)
    idle, left = fights.idle[at].take(where), fights.maneuvers[at].take(where)
    fights.idle[at][where], fights.maneuvers[at][where] = idle >> 1, 0
    return able & (idle & 1 == 0), np.where(left > 0, left, usual) - 1


def _readiness(fights: Fights, fighter: Fighter, arm: Arm, where: Counts, score: Counts) -> Readiness:
    place, weapon = (arm.index, fighter.index), arm.weapon
    usable = score > 0 if fighter.has[arm.attribute] else np.ones(len(where), bool)
    if not arm.item:
        return Readiness(arm, usable, score + arm.tool.bonus, 0)
    bonus, readying = fights.bonus[place].take(where), np.zeros(len(where), np.int8)
    if arm.tool.bonus or arm.tool.broken:
        usable &= bonus > 0
    if arm.item.place != "mounted":
        readying += ~fights.ready[place].take(where)
    if arm.power == "own power":
        usable &= fights.spare_energy(fighter, where) >= fights.rules.energy.shot
    elif arm.power and fighter.packs:
        drained = fights.fired[place].take(where) > 0
        usable &= ~drained | (fights.packs[fighter.index].take(where) > 0)
        readying += drained
    elif arm.power:
        usable &= fights.fired[place].take(where) == 0
    else:
        if weapon.ammunition:
            usable &= fights.rounds[place].take(where) != 0
        if weapon.shots:
            readying += fights.fired[place].take(where) >= weapon.shots
    return Readiness(arm, usable, score + bonus, readying)


def _whom(fights: Fights, fighter: Fighter, where: Counts, reach: Counts, able: Flags) -> tuple[Counts, Counts, Flags]:
    """Return the target, its range band, and whether that is beyond reach. The first enemy with the least key wins."""
    team, policy = fights.lineup.teams[1 - fighter.side], fighter.tactics.target
    margins, bands = fights.margin[team].take(where, axis=1), fights.ranges[fighter.index, team].take(where, axis=1)
    beyond = ~reach >> bands & 1
    nearness = beyond * _BEYOND | bands if policy == "nearest" else beyond * (bands | _BEYOND)
    nearness |= (margins == 0).view(np.int8) * _OUT
    keys = nearness.astype(np.int16) << _MARGIN_BITS
    if policy != "random":
        keys |= margins ^ (2**_MARGIN_BITS - 1) if policy == "strongest" else margins
    least = keys.min(axis=0)
    equals = keys == least
    if policy == "random":
        equals &= equals.cumsum(axis=0) > fights.dice.below(equals.sum(axis=0) * able)
    from_last = np.arange(len(keys), 0, -1, dtype=np.int16)[:, None] << 3
    first = ((from_last | bands) * equals).max(axis=0)
    return team.stop - (first >> 3), (first & 7).astype(np.int8), least >= _BEYOND << _MARGIN_BITS


def _worth(fights: Fights, fighter: Fighter, state: Readiness, where: Counts, modification: Counts) -> Counts:
    arm = state.arm
    dice: Counts = less(
        state.dice + modification if arm.weapon.ranged else state.dice,
        -attacks.program_dice(fights, fighter, arm, where),
    )
    if not (arm.weapon.unarmed and fighter.adds_damage):
        return dice * arm.harm.points
    module, use = fighter.adds_damage
    adds = fights.modules[module, fighter.index].take(where) & (fights.spare_energy(fighter, where) >= use.ep)
    dice *= arm.harm.points + adds * np.int16(use.by)
    return dice


def _step(
    fights: Fights, fighter: Fighter, where: Counts, target: Counts, distance: Counts, spare: Counts, some: Counts
) -> Counts:
    """Move a band nearer in `some` of the fights, and return where it could. This changes `distance` and `spare`."""
    costs = fights.lineup.step_costs.take(distance[some])
    moving = (distance[some] > 0) & (costs <= spare[some] + 1)
    if len(some := some[moving]):
        distance[some] -= 1
        spare[some] -= costs[moving]
        attacks.place(fights, fighter, where[some], target[some], distance[some])
    return some
