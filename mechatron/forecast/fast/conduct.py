"""A fighter's turn: which weapon, whom to attack, and when to close in."""

import numpy as np

from mechatron.forecast.fast import attacks, movement
from mechatron.forecast.fast.arrays import MANY, Rows, among, either, first, flag, less, positive, some, which
from mechatron.forecast.fast.fights import Fights
from mechatron.forecast.fast.lineup import ARMS_LENGTH, NETWORK, RANGES, SERVOS, STABILITY, Fighter
from mechatron.forecast.outcomes import Counts
from mechatron.rulebook import Trait

_BEYOND, _OUT = 32, 64  # in the key of an enemy, past any range or margin
_SPARSE = 2.5  # it pays to pick out the fights in which a fighter is up if they are fewer than one in so many


def take_turn(fights: Fights, fighter: Fighter, acting: Counts) -> None:
    """Play a fighter's go by its tactics, in each of the fights in which it is `acting`."""
    go = Go(fights, fighter, acting)
    bands = go.bands()
    recalls = fighter.tactics.spreads or fighter.tactics.remembers
    target, distance, beyond = (go.whom_by_memory if recalls else go.whom)(either(bands * fighter.by_arm.proper))
    if fights.lineup.recalls:
        go.who.lose(fights.quarry, (go.who.get(fights.quarry) - target.row - 1).astype(np.int8) * go.able)
    advancing = which(go.mobile & beyond)[: None if fighter.tactics.closes_in else 0]
    if len(advancing := go.step(target, distance, advancing)):
        bands = go.bands()
    modification = either(flag(distance == RANGES) * fights.lineup.range_modifications)
    worths = go.worths(modification) * positive(bands & distance)
    best = np.maximum.reduce(worths, initial=0)
    if some(attacking := positive(best)):
        weapon = go.who.beside(fights.lineup.by_arm, first(worths == best), go.arms)
        made = attacks.Attack(go.who, weapon, target, attacking, distance, modification, go.spare)
        attacks.attack(fights, fighter, made)
    while len(advancing := advancing[attacking.take(advancing) == 0]):
        advancing = go.step(target, distance, advancing)


class Go:
    """A fighter's go in many fights. What concerns its weapons has a row for each."""

    def __init__(self, fights: Fights, fighter: Fighter, acting: Counts) -> None:
        """Begin the go: see what the fighter can use, count it out if that is nothing, and have it get up."""
        where = which(acting) if np.count_nonzero(acting) * _SPARSE < len(acting) > MANY else None
        self.fights, self.fighter, self.arms, arms = (
            fights,
            fighter,
            fights.lineup.arms_of[fighter.index],
            fighter.by_arm,
        )
        self.who = who = fights.lineup.by_fighter.rows(np.array(fighter.index), fights.count, where)
        acting, scores, bonus = who.read(acting), who.get(fights.scores), who.read(fights.bonus[self.arms])
        base = scores.take(arms.attribute[:, 0], 0)
        self.dice, (self.usable, self.readying) = base + bonus, self._fed()
        self.usable &= flag((base >= arms.least_score) & (bonus >= arms.least_bonus))

        self.able = self._able(acting)
        self.usable &= self.able
        self.spare = np.full(len(acting), fights.rules.conflict.maneuvers - 1, np.int8)  # besides its action
        if fighter.maneuvers:
            self.spare -= flag(who.read(fights.turn) == 1) * fighter.maneuvers
        self.mobile = self.able * (Trait.IMMOBILE not in fighter.traits)
        if fighter.has_servos:
            self.mobile &= positive(scores[SERVOS])
        if fights.has_prone and some(prone := who.get(fights.prone) & self.able):
            rises = prone & self.mobile & positive(self.spare)
            who.lose(fights.prone, rises)
            who.lose(fights.aim, who.get(fights.aim) * rises)
            self.spare -= rises
            self.mobile &= (upright := 1 - prone + rises)
            self.usable &= upright | arms.ranged

    def bands(self) -> Counts:
        """Return the ranges at which each weapon can attack this turn."""
        arms, spare = self.fighter.by_arm, self.spare - self.readying
        bands: Counts = (positive(spare) & self.mobile) * arms.closes_from
        bands |= arms.in_range
        bands *= self.usable
        bands *= flag(spare >= 0)
        return bands

    def whom(self, reach: Counts) -> tuple[Rows, Counts, Counts]:
        """Return the target, its range, and whether that is beyond `reach`. Of equal enemies it is the first."""
        fights, fighter, read, policy = self.fights, self.fighter, self.who.read, self.fighter.tactics.target
        team = fights.lineup.teams[1 - fighter.side]
        ranges = read(fights.ranges[fighter.index, team])
        beyond = flag(ranges & reach == 0)
        keys = beyond * _BEYOND | ranges if policy == "nearest" else beyond * ranges
        keys |= read(fights.out[team]) * _OUT
        least = np.minimum.reduce(keys)
        if policy == "random":
            counted = (keys == least).cumsum(axis=0, dtype=np.int8)
            index = first(counted > fights.dice.below(counted[-1] * self.able))
        else:
            margins = read(fights.scores[STABILITY, team])
            if fights.lineup.has_living[1 - fighter.side]:
                living = fights.lineup.by_fighter.living[team]
                margins = margins + (read(fights.scores[SERVOS, team]) - margins) * living
            keys = flag(keys != least) * _OUT | (margins ^ _OUT - 1 if policy == "strongest" else margins)
            index = first(keys == np.minimum.reduce(keys))
        target = self.who.beside(fights.lineup.by_fighter, index, team)
        return (
            target,
            target.get(fights.ranges[fighter.index]).copy(),
            flag(least >= (_BEYOND if policy == "nearest" else 1)),
        )

    def whom_by_memory(self, reach: Counts) -> tuple[Rows, Counts, Counts]:
        """Return what `whom` does, for a fighter that keeps to its quarry or leaves its friends theirs."""
        fights, tactics, read, teams = self.fights, self.fighter.tactics, self.who.read, self.fights.lineup.teams
        own, team = teams[self.fighter.side], teams[1 - self.fighter.side]
        numbers = np.arange(team.start + 1, team.stop + 1, dtype=np.int8)[:, None]
        ranges, mine = read(fights.ranges[self.fighter.index, team]), self.who.get(fights.quarry) == numbers
        beyond, scores = flag(ranges & reach == 0), read(fights.scores[:, team])
        margins = np.where(fights.lineup.by_fighter.living[team], scores[SERVOS], scores[STABILITY])
        kept = mine if tactics.closes_in else mine & (beyond == 0)
        keys = [read(fights.out[team]), beyond, *[~kept] * tactics.remembers, beyond * ranges]
        if tactics.spreads:
            friends = read(fights.quarry[own]) * (read(fights.out[own]) == read(fights.disarmed[own]))
            keys += [ranges > ARMS_LENGTH, (friends[:, None] == numbers).sum(axis=0) - mine]
        keys += [*[ranges] * (tactics.target == "nearest"), -margins if tactics.target == "strongest" else margins]
        target = self.who.beside(fights.lineup.by_fighter, np.lexsort(keys[::-1], axis=0)[0].astype(np.int8), team)
        distance = target.get(fights.ranges[self.fighter.index]).copy()
        return target, distance, flag(distance & reach == 0)

    def worths(self, modification: Counts) -> Counts:
        """Return each weapon's dice times its damage, and 1 more, with this modification to a shot."""
        fights, fighter, arms = self.fights, self.fighter, self.fighter.by_arm
        dice, points = self.dice + modification * arms.ranged, arms.points
        if some(arms.online):
            dice -= flag(self.who.get(fights.scores[NETWORK]) == 0) * arms.online
        if fighter.adds_damage:
            module, use = fighter.adds_damage
            adds = self.who.get(fights.modules[module]) & (self._spare_energy() >= use.ep)
            points = points + flag(adds) * arms.added_to * use.by
        worths: Counts = less(dice, -arms.program).astype(fighter.worth, copy=False)
        worths *= points
        worths += 1
        return worths

    def step(self, target: Rows, distance: Counts, these: Counts) -> Counts:
        """Move a band nearer in some of the fights, and return where it could. This changes `distance` and `spare`."""
        if len(these):
            fights, start, left = self.fights, distance.take(these), self.spare.take(these) + 1
            moving = which((start > ARMS_LENGTH) & (fights.lineup.step_costs.take(start) <= left))
            these, start, left = among(moving, these, start, left)
        if len(these):
            target = target.among(these)
            self.spare[these] = movement.approach(fights, self.fighter, target, start, left) - 1
            distance[these] = target.get(fights.ranges[self.fighter.index])
        return these

    def _fed(self) -> tuple[Counts, Counts | int]:
        """Return where each weapon works and is loaded or can be, and the maneuvers to reload and draw it."""
        fights, arms, read = self.fights, self.fighter.by_arm, self.who.read
        empty = flag(read(fights.fired[self.arms]) >= arms.shots)
        readying = read(fights.stowed[self.arms]) if some(arms.loose) else 0
        if some(arms.reloads):
            readying = readying + empty
            empty &= arms.e_pack & flag(self.who.get(fights.packs) == 0)
        if some(arms.own_power):
            empty |= arms.own_power & flag(self._spare_energy() < fights.rules.energy.shot)
        if some(arms.counts_rounds):
            empty |= arms.counts_rounds & flag(read(fights.rounds[self.arms]) == 0)
        return flag(empty < arms.works), readying

    def _able(self, acting: Counts) -> Counts:
        """Return where the fighter has its action, and is not out for want of a weapon."""
        fights, who = self.fights, self.who
        able = acting & flag(who.get(fights.rebooting) == 0) if fights.has_rebooted else acting
        if self.fighter.tactics.out_if_disarmed and some(disarmed := able & ~either(self.usable)):
            who.mark(fights.out, disarmed)
            who.mark(fights.disarmed, disarmed)
            able = able - disarmed
        if fights.has_idle and some(idle := who.get(fights.idle) * acting):
            able = able & ~idle
            who.lose(fights.idle, idle - (idle >> 1))
        return able

    def _spare_energy(self) -> Counts:
        return less(self.who.read(self.fights.energy[self.fighter.purse]), self.fighter.reserve)
