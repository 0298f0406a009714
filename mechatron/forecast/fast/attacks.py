"""Assault and Shoot, from closing in to the hit. One call plays all of a fighter's weapons."""

from dataclasses import dataclass

import numpy as np

from mechatron.forecast.fast import ammunition, defense, harm, movement, overheating
from mechatron.forecast.fast.arrays import Rows, either, flag, positive, some, times, which
from mechatron.forecast.fast.fights import Fights
from mechatron.forecast.fast.lineup import ARMS_LENGTH, SERVOS, Fighter
from mechatron.forecast.fast.rolls import Rolls
from mechatron.forecast.outcomes import Counts
from mechatron.play.conflict.strike import aim_bonus


@dataclass
class Attack:
    """A fighter's attack in some fights. It is only made in those that are `attacking`."""

    who: Rows
    weapon: Rows
    target: Rows
    attacking: Counts
    distance: Counts
    modification: Counts  # to Shoot, at that distance
    spare: Counts  # maneuvers, besides its action


def attack(fights: Fights, fighter: Fighter, made: Attack) -> None:
    """Play a fighter's attack."""
    who, weapon, target, attacking = made.who, made.weapon, made.target, made.attacking
    modification = _modification(fights, fighter, made, ammunition.ready(fights, fighter, who, weapon, attacking))
    defending = None
    if len(melee := which(attacking & ~weapon.ranged)):
        if len(far := which(attacking & positive(made.distance & weapon.closes_from))):
            made.distance[far] = weapon.among(far).reach
            movement.place(fights, fighter, target.among(far), made.distance.take(far))
        defending = defense.declare(fights, fighter, target, melee)

    rolls = Rolls(fights, who, weapon, modification, attacking)
    ammunition.spend_shot(fights, who, weapon, attacking)
    if some(weapon.e_pack) and some(drained := rolls.only_gear_banes & weapon.e_pack):
        weapon.mark(fights.fired, drained)
        attacking = attacking - drained
        rolls.tally *= attacking
    rolls.push(until=attacking)
    successes = rolls.tally
    if defending:
        defense.defend(fights, fighter, who, defending, made.distance, successes)
    if some(hits := positive(successes)):
        points = (times(successes - 1, fights.rules.conflict.damage_stunt) + weapon.points) * hits
        if fighter.adds_damage and len(bare := which(hits & weapon.added_to)):
            points = points.astype(np.int16)
            points[bare] += _add_damage(fights, fighter, who.among(bare))
        harm.inflict(fights, fighter, weapon, target, points)


def _modification(fights: Fights, fighter: Fighter, made: Attack, readying: Counts) -> Counts:
    """Return what the range and the aim add to a shot. An earlier aim is used up, and a maneuver has spoiled it."""
    who, target, dice = made.who, made.target, made.modification
    if some(close := flag(made.distance == ARMS_LENGTH) & made.weapon.ranged & made.attacking):
        # A defenseless target is no harder to hit up close. One whose Stability is broken is out already.
        defenseless = flag(target.get(fights.scores[SERVOS]) < target.has_servos)
        if fights.has_rebooted:
            defenseless |= positive(target.get(fights.rebooting))
        dice = dice * (1 - (close & defenseless))
    aims = flag(made.spare > readying) if fighter.tactics.aims else np.int8(0)
    if fights.has_aim:
        earlier = who.get(fights.aim) * made.attacking
        dice = dice + earlier * flag(readying + aims == 0)
        who.lose(fights.aim, earlier)
    if fighter.tactics.aims:
        plain, braced = (aim_bonus(fights.rules, from_cover=covered) for covered in (False, True))
        dice = dice + aims * (plain + (braced - plain) * positive(who.get(fights.cover)))
    return dice * made.weapon.ranged


def _add_damage(fights: Fights, fighter: Fighter, who: Rows) -> Counts:
    assert fighter.adds_damage
    (module, use), where = fighter.adds_damage, who.fights
    stake = np.minimum(overheating.affordable(fights, fighter, module, use, where), fighter.tactics.times(use))
    paying, added = which((stake > 0) & (either(who.get(fights.scores)) > 0)), np.zeros(len(where), np.int16)
    added[paying] = overheating.activate(fights, fighter, module, use, where[paying], stake[paying], np.False_)
    return added * use.by
