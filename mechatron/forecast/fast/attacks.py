"""Assault and Shoot: closing in, ammunition, the roll and its push."""

from dataclasses import dataclass

import numpy as np

from mechatron import limits
from mechatron.dice.roll import FACES
from mechatron.forecast.fast import harm, overheating
from mechatron.forecast.fast.dice import ANY_FACE, Dice
from mechatron.forecast.fast.fights import UNCOUNTED, Fights, less, which
from mechatron.forecast.fast.lineup import NETWORK, SERVOS, STABILITY, Arm, Fighter
from mechatron.forecast.outcomes import Counts, Flags
from mechatron.play.conflict.strike import aim_bonus

_BASE, _PROGRAM, _GEAR = range(3)


@dataclass(frozen=True)
class Shot:
    """An attack's target, range and aim, in each of the fights in which it is made."""

    where: Counts
    target: Counts
    distance: Counts
    modification: Counts  # to Shoot, at that distance
    aims: Flags | None


@dataclass
class Rolls:
    """A roll in each of some fights. The first three have a row for Base, Program and Gear Dice."""

    loose: Counts  # the dice of the last throw
    sixes: Counts  # among them
    ones: Counts
    sign: Counts  # -1 where the Program Dice are negative dice
    tally: Counts
    banes: Counts  # all that show

    @classmethod
    def first(cls, dice: Dice, pool: Counts, sign: Counts) -> "Rolls":
        sixes, ones = dice.roll(pool)
        return cls(pool, sixes, ones, sign, sixes[_BASE] + sign * sixes[_PROGRAM] + sixes[_GEAR], ones)

    def among(self, some: Counts) -> "Rolls":
        loose, ones = (self.loose - self.sixes).take(some, axis=1), self.ones.take(some, axis=1)
        return Rolls(loose, np.zeros_like(ones), ones, self.sign.take(some), self.tally.take(some), ones.copy())

    def lock(self) -> None:
        self.ones[_PROGRAM] = 0
        self.loose -= self.sixes + self.ones

    def push(self, dice: Dice, willing: Flags) -> None:
        self.loose *= willing
        self.sixes, self.ones = dice.roll(self.loose)
        self.tally += self.sixes[_BASE] + self.sign * self.sixes[_PROGRAM] + self.sixes[_GEAR]
        self.banes += self.ones


def place(fights: Fights, fighter: Fighter, where: Counts, other: Counts, distance: Counts) -> None:
    """Put a fighter at this range from another, and at the longer of that and the other's range from the rest."""
    at, rows = fighter.index, np.arange(0, fights.cells, fights.count)[:, None]
    others = rows + where
    farther = np.maximum(fights.ranges.take(np.multiply(other, fights.cells, dtype=np.intp) + others), distance)
    farther[at] = 0
    fights.ranges[at].ravel()[others] = farther
    fights.ranges.ravel()[rows * len(rows) + (at * fights.count + where)] = farther
    if fights.has_cover:
        fights.cover[at][where] = 0


def attack(fights: Fights, fighter: Fighter, arm: Arm, shot: Shot) -> None:
    """Play a fighter's attack with one weapon, from closing in to the damage, in each of the fights of a `shot`."""
    at, weapon, where, figures = fighter.index, arm.weapon, shot.where, fights.rules.conflict
    cells = np.multiply(shot.target, fights.count, dtype=np.intp)
    cells += where
    if arm.item:
        _ready(fights, fighter, arm, where)
    pool = np.empty((3, len(where)), np.int16)
    pool[_BASE], pool[_GEAR] = fights.scores[arm.attribute, at].take(where), fights.bonus[arm.index, at].take(where)
    pool[_PROGRAM], program = program_dice(fights, fighter, arm, where), pool[_PROGRAM]
    if not weapon.ranged:
        if len(far := which(arm.closes_from >> shot.distance & 1 == 1)):
            place(
                fights, fighter, where.take(far), shot.target.take(far), np.full(len(far), weapon.range.band, np.int8)
            )
    else:
        program += shot.modification
        if len(close := which(shot.distance == 0)):  # a target that is defenseless is no harder to hit up close
            program[close] -= shot.modification.take(close) * _defenseless(fights, cells.take(close))
    if shot.aims is not None:
        covered = fights.cover[at].take(where) > 0
        program += shot.aims * np.where(covered, *(aim_bonus(fights.rules, from_cover=c) for c in (True, False)))

    sign = np.sign(program)
    program *= sign
    rolls = Rolls.first(fights.dice, pool, sign)
    fires = _fire(fights, fighter, arm, where, (pool[_GEAR] > 0) & (rolls.banes[_GEAR] == pool[_GEAR]))
    if fighter.pushes and len(misses := which((rolls.tally <= 0) & fires)):
        rolls.tally[misses] = _push(fights, fighter, arm, where.take(misses), rolls.among(misses))
    if len(hits := which((rolls.tally > 0) & fires)):
        points = (rolls.tally.take(hits) - 1) * figures.damage_stunt + arm.harm.points
        if weapon.unarmed and fighter.adds_damage:
            points += _add_damage(fights, fighter, where.take(hits))
        harm.inflict(fights, fighter, arm.harm, cells.take(hits), points)


def program_dice(fights: Fights, fighter: Fighter, arm: Arm, where: Counts) -> Counts | int:
    """Return the Program Dice of an attack before range and aim. A broken Network takes away what being online gave."""
    if not arm.online:
        return arm.program
    return np.where(
        fights.scores[NETWORK, fighter.index].take(where) > 0, arm.program, arm.program - arm.online
    ).astype(np.int16)


def _defenseless(fights: Fights, cells: Counts) -> Flags:
    """Return where a target is defenseless. One whose Stability is broken is out, so only Servos need a look."""
    lamed: Flags = fights.lineup.has_servos.take(cells // fights.count) & (fights.scores[SERVOS].take(cells) == 0)
    return lamed | (fights.rebooting.take(cells) > 0)


def _ready(fights: Fights, fighter: Fighter, arm: Arm, where: Counts) -> None:
    """Reload a weapon and take it in hand, which puts away whatever is in its way."""
    at, fired = fighter.index, fights.fired[arm.index, fighter.index]
    if (arm.power == "E-pack" and fighter.packs) or (not arm.power and arm.weapon.shots):
        empty = where[fired.take(where) >= (1 if arm.power else arm.weapon.shots or 0)]
        fired[empty] = 0
        fights.packs[at][empty] -= bool(arm.power)
    loose = [other for other in fighter.arms if other.item and other.item.place != "mounted" and other.weapon.pincers]
    if any(other is arm for other in loose) and len(drawing := where[~fights.ready[arm.index, at].take(where)]):
        held = [fights.ready[other.index, at].take(drawing) * other.weapon.pincers for other in loose]
        needed = np.sum(held, axis=0) + arm.weapon.pincers
        for other, pincers in zip(loose, held, strict=True):
            stowing = needed > fighter.sheet.pincers
            fights.ready[other.index, at][drawing[stowing]] = False
            needed -= pincers * stowing
        fights.ready[arm.index, at][drawing] = True


def _fire(fights: Fights, fighter: Fighter, arm: Arm, where: Counts, all_banes: Flags) -> Flags:
    """Pay for a shot, and return where it goes off."""
    place, weapon = (arm.index, fighter.index), arm.weapon
    if arm.power == "E-pack":
        fights.fired[place][where.take(which(all_banes))] = 1
        return ~all_banes
    if arm.power:
        fights.spend(fighter, where, fights.rules.energy.shot)
    elif arm.item:
        if weapon.ammunition:
            rounds = fights.rounds[place]
            if weapon.use_dice and len(new := where[rounds.take(where) == UNCOUNTED]):
                faces = [fights.dice.face(np.full(len(new), ANY_FACE)) + FACES[0] for _ in range(weapon.use_dice)]
                rounds[new] = np.minimum(np.sum(faces, axis=0), limits.DICE)
            rounds[where] -= rounds.take(where) > 0
        fights.fired[place][where] += bool(weapon.shots)
    return np.ones(len(where), bool)


def _push(fights: Fights, fighter: Fighter, arm: Arm, where: Counts, rolls: Rolls) -> Counts:
    """Push the misses and pay for that, and return their tallies."""
    pushed = np.zeros(len(where), bool)
    for _ in range(fighter.pushes):
        rolls.lock()
        at_best = rolls.tally + rolls.loose[_BASE] + rolls.loose[_GEAR] + rolls.loose[_PROGRAM] * (rolls.sign > 0)
        willing = (rolls.tally <= 0) & (at_best > 0)
        if fighter.tactics.push != "always":
            willing &= _survives(fights, fighter, arm, where, rolls.banes[_BASE])
        rolls.push(fights.dice, willing)
        pushed |= willing
    if len(some := which(pushed & (rolls.banes[_BASE] > 0))):
        paying = where.take(some)
        energy, damage = _costs(fights, fighter, paying, rolls.banes[_BASE].take(some))
        if len(some := which(damage > 0)):
            cells = fighter.index * fights.count + paying.take(some)
            fights.hurt(cells, arm.attribute, damage.take(some))
            fights.reckon(fighter.side, cells)
        fights.spend(fighter, paying, energy)
    if arm.item and arm.tool.bonus:
        bonus, wear = fights.bonus[arm.index, fighter.index], fights.rules.pushing.wear_per_bane
        bonus[where] = less(bonus.take(where), rolls.banes[_GEAR] * pushed * wear)
    return rolls.tally


def _costs(fights: Fights, fighter: Fighter, where: Counts, banes: Counts) -> tuple[Counts, Counts]:
    """Return the EP and the damage with which a fighter would pay for Base banes."""
    costs = fights.rules.pushing
    if fighter.sheet.living or fighter.tactics.pay == "damage":
        return np.zeros_like(banes), banes * costs.damage_per_bane
    in_energy = np.minimum(banes, fights.spare_energy(fighter, where) // costs.energy_per_bane)
    return in_energy * costs.energy_per_bane, (banes - in_energy) * costs.damage_per_bane


def _survives(fights: Fights, fighter: Fighter, arm: Arm, where: Counts, banes: Counts) -> Flags:
    energy, damage = _costs(fights, fighter, where, banes)
    awake = np.ones(len(where), bool) if fighter.sheet.npc else fights.energy(fighter).take(where) > energy
    vital = fighter.sheet.living or arm.attribute == STABILITY
    if vital and fighter.has[arm.attribute]:
        awake &= fights.scores[arm.attribute, fighter.index].take(where) > damage
    return awake


def _add_damage(fights: Fights, fighter: Fighter, where: Counts) -> Counts:
    assert fighter.adds_damage
    module, use = fighter.adds_damage
    times = np.minimum(overheating.affordable(fights, fighter, module, use, where), fighter.tactics.times(use))
    some = which((times > 0) & fights.scores[:, fighter.index].take(where, axis=1).any(axis=0))
    added = np.zeros(len(where), np.int16)
    added[some] = overheating.activate(fights, fighter, module, use, where.take(some), times.take(some), np.False_)
    return added * use.by
