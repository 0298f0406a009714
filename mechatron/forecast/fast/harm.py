"""The way that damage takes: past cover, armor and reactive modules, to the damage roll."""

import numpy as np

from mechatron import limits
from mechatron.dice.roll import FACES
from mechatron.forecast.fast import overheating
from mechatron.forecast.fast.fights import Fights, less, which
from mechatron.forecast.fast.lineup import ATTRIBUTES, MODULE, MODULE_OR_WEAPON, SERVOS, STABILITY, Fighter
from mechatron.forecast.outcomes import Counts, Flags
from mechatron.play.damage.harm import Harm
from mechatron.rulebook import Cause, Trait


def inflict(fights: Fights, by: Fighter, harm: Harm, cells: Counts, points: Counts) -> None:
    """Take harm through cover, armor and reactive modules to the damage roll, with `points` in place of its own."""
    side = 1 - by.side
    if fights.has_cover and Cause.RANGED in harm.causes:
        cover = fights.cover.take(cells)
        points, wear = _layer(fights, cover, cover, points)
        fights.cover.ravel()[cells] = cover - wear
    if not harm.ignores_armor:
        points = _absorb(fights, harm, cells, points)
    for target in fights.lineup.fighters[fights.lineup.teams[side]]:
        if target.reacts:
            _react(fights, by, target, harm, cells, points)
    if not len(through := which(points > 0)):
        return
    cells, points = cells.take(through), points.take(through)
    if harm.only:
        fights.hurt(cells, STABILITY, points)
    else:
        robots = cells
        if fights.lineup.has_living[side]:
            living = fights.lineup.living.take(cells // fights.count)
            fights.hurt(cells[living], SERVOS, points[living])
            robots, points = cells[~living], points[~living]
        (_aimed if Trait.PICKS_SYSTEM in by.traits else _rolled)(fights, robots, points)
    fights.reckon(side, cells)


def _layer(fights: Fights, dice: Counts, rating: Counts, points: Counts) -> tuple[Counts, Counts]:
    """Roll one layer of protection, and return the damage that gets through and the wear."""
    figures = fights.rules.conflict
    sixes, ones = fights.dice.roll(dice * (points > 0))
    through = less(points, sixes * figures.blocked_per_success)
    return through, np.minimum(rating, ones * figures.armor_wear_per_bane) * (through > 0)


def _absorb(fights: Fights, harm: Harm, cells: Counts, points: Counts) -> Counts:
    own = rating = fights.armor.take(cells)
    if wears := fights.has_worn and not harm.only:
        rating = np.maximum(own, worn := fights.worn.take(cells))
    dice = less(rating, min(harm.pierces, limits.DICE)) if harm.pierces else rating
    if Cause.CLOSE in harm.causes or Cause.FALL in harm.causes:
        dice = dice + fights.lineup.padding.take(cells // fights.count)
    through, wear = _layer(fights, dice, rating, points)
    if wears:
        fights.worn.ravel()[cells] = worn - wear * (worn > own)
        wear *= worn <= own
    fights.armor.ravel()[cells] = own - wear
    return through


def _react(fights: Fights, by: Fighter, target: Fighter, harm: Harm, cells: Counts, points: Counts) -> None:
    """Have a target's modules stop just enough damage to keep it in the fight. This changes `points`."""
    its = which((cells // fights.count == target.index) & (points >= fights.margin.take(cells)))
    for moment in "shields", "blocks":
        uses = [
            (m, u) for m, u in target.uses if u.kind == moment and not u.programs and u.against in (None, *harm.causes)
        ]
        asked = its
        while uses and len(asked):
            where = cells.take(asked) - target.index * fights.count
            needed = points.take(asked) - fights.scores[STABILITY, target.index].take(where) + 1
            to_come = fights.place[target.index].take(where) > fights.place[by.index].take(where)
            open_, stopped = needed > 0, np.zeros(len(asked), np.int16)
            for module, use in uses:
                times = np.minimum(overheating.affordable(fights, target, module, use, where), -(-needed // use.by))
                some = which(open_ & (times > 0))
                open_[some] = False
                bid = where.take(some), times.take(some), to_come.take(some)
                stopped[some] = overheating.activate(fights, target, module, use, *bid) * use.by
            points[asked] = (
                points[asked] * (stopped == 0) if moment == "shields" else np.maximum(points[asked] - stopped, 0)
            )
            asked = asked[stopped > 0]


def _rolled(fights: Fights, cells: Counts, points: Counts) -> None:
    """Make the damage roll for robots. What is left when a system breaks goes on to another."""
    lineup = fights.lineup
    tables = cells // fights.count * len(FACES)
    while len(cells):
        faces = fights.faces.take(cells)
        hits = tables + fights.dice.face(faces)
        system = lineup.systems.take(hits)
        attribute = system < MODULE
        taken, score = fights.hurt(cells, system * attribute, points * attribute)
        spent = score == 0
        if not attribute.all():
            some = which(~attribute)
            taken[some] = broke = _break_a_part(fights, cells.take(some), system.take(some))
            spent[some] = ~broke
        fights.faces.ravel()[cells] = faces & ~(lineup.same_system.take(hits) * spent)
        more = which(points > taken)
        more = more.take(
            which(fights.scores.reshape(len(ATTRIBUTES), -1).take(cells.take(more), axis=1).max(axis=0) > 0)
        )
        cells, tables, points = cells.take(more), tables.take(more), (points - taken).take(more)


def _aimed(fights: Fights, cells: Counts, points: Counts) -> None:
    for attribute in STABILITY, *range(len(ATTRIBUTES)):
        points = points - fights.hurt(cells, attribute, points)[0]


def _break_a_part(fights: Fights, cells: Counts, system: Counts) -> Flags:
    """Break the dummy if there is one, or else a module or a drone's weapon at random. Return where anything broke."""
    dummy: Flags = fights.decoy.take(cells)
    fights.decoy.ravel()[cells] = False
    modules, bonus = (listed.reshape(len(listed), fights.cells) for listed in (fights.modules, fights.bonus))
    carried = fights.lineup.carried.take(cells // fights.count, axis=1)
    weapons = (bonus.take(cells, axis=1) > 0) & carried & (system == MODULE_OR_WEAPON)
    parts = np.concatenate([modules.take(cells, axis=1), weapons]) & ~dummy
    broken = parts & (parts.cumsum(axis=0) == 1 + fights.dice.below(parts.sum(axis=0)))
    modules[:, cells] &= ~broken[: len(modules)]
    bonus[:, cells] *= ~broken[len(modules) :]
    dummy |= broken.any(axis=0)
    return dummy
