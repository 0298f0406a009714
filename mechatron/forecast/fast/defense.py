"""Defending against an attack in close combat."""

from typing import NamedTuple

import numpy as np

from mechatron.forecast.fast import ammunition, harm
from mechatron.forecast.fast.arrays import Rows, first, flag, less, positive, some, which
from mechatron.forecast.fast.fights import Fights
from mechatron.forecast.fast.lineup import SERVOS, STABILITY, Fighter
from mechatron.forecast.fast.rolls import Rolls
from mechatron.forecast.outcomes import Counts


class Defense(NamedTuple):
    """Those who defend, and with what. `places` are those of their fights among the attack's."""

    places: Counts
    who: Rows
    weapon: Rows


def declare(fights: Fights, attacker: Fighter, target: Rows, places: Counts) -> Defense | None:
    """Have the targets in these places give up an action, if they want to defend and can. Return the defense."""
    if not some(target.may_defend):
        return None
    places = places.take(which(_wants_to(fights, attacker, target.among(places))))
    if not len(places):
        return None
    who, lineup = target.among(places), fights.lineup
    rows, defended, turn = who.column(lineup.parrying), who.get(fights.defended), who.read(fights.turn)
    weapons = who.beside(lineup.by_arm, rows)
    able = (defended != turn) & (who.get(fights.scores[lineup.assault]) >= who.has[lineup.assault])
    if fights.has_rebooted:
        able &= who.get(fights.rebooting) == 0
    bonus = weapons.get(fights.bonus)
    usable = flag(able & (rows >= 0) & (bonus >= weapons.least_bonus)) & ammunition.is_loaded(fights, who, weapons)
    if some(weapons.loose):
        usable &= ~weapons.get(fights.stowed)
    keys = ((bonus.astype(np.int16) << 8) + weapons.points + 1) * usable
    best = np.maximum.reduce(keys)
    if not len(armed := which(best > 0)):
        return None

    who = who.among(armed)
    to_come = flag(who.get(fights.place) > who.read(fights.place[attacker.index]))
    who.mark(fights.idle, 1 + 2 * (who.get(fights.idle) & to_come))  # the first action that it has not lost already
    who.lose(fights.defended, (defended - turn).take(armed))
    if fights.has_aim:
        who.lose(fights.aim, who.get(fights.aim))
    fights.has_idle, row = True, rows[first(keys == best).take(armed), armed]
    return Defense(places.take(armed), who, who.beside(lineup.by_arm, row))


def _wants_to(fights: Fights, attacker: Fighter, who: Rows) -> Counts:
    """Sparing tactics defend if the attacker's hardest blow could put them out, and a friend is left to fight on."""
    margin, team = who.get(fights.scores[STABILITY]), fights.lineup.teams[1 - attacker.side]
    if some(who.living):
        margin = margin + (who.get(fights.scores[SERVOS]) - margin) * who.living
    if some(wants := flag(margin <= attacker.blow)):
        fallen = who.read(fights.out[team]) - who.read(fights.disarmed[team])
        wants &= flag(np.add.reduce(fallen, dtype=np.int8) < len(fallen) - 1)
    wants &= who.may_defend
    wants |= who.must_defend
    return wants


def defend(fights: Fights, attacker: Fighter, up: Rows, defense: Defense, distance: Counts, successes: Counts) -> None:
    """Roll the defense, and take what it cancels off the `successes`. What is over strikes back, and knocks down."""
    places, who, weapon = defense
    if not some(hit := flag((against := successes.take(places)) > 0)):
        return
    rolls = Rolls(fights, who, weapon, np.zeros_like(hit), hit)
    rolls.push(until=against)
    over = (less(rolls.tally, 0) - against) * hit
    successes[places] = less(-over, 0)
    if some(stunts := positive(over)):
        strikes = stunts & flag(weapon.reach >= distance.take(places)) & weapon.works & ~who.get(fights.prone)
        strikes &= ammunition.is_loaded(fights, who, weapon)
        ammunition.spend_shot(fights, who, weapon, strikes)
        harm.inflict(fights, attacker, weapon, struck := up.among(places), strikes * weapon.points)
        if some(toppled := flag(over > strikes)):
            struck.mark(fights.prone, toppled)
            fights.has_prone = True
