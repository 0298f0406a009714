"""One combat roll of the battle: the dice, sharing out the losses, and Armor."""

from collections import Counter
from collections.abc import Sequence

from mechatron.collective.battle import Battle, Unit
from mechatron.dice import Kind, Note, Option, Procedure, Roll
from mechatron.dice.notes import counted
from mechatron.dice.procedure import pick, throw
from mechatron.refusal import Refusal
from mechatron.rulebook.battle import BattleRules, Side

RULE = "Mass battle"


def combat_roll(battle: Battle, place: str, rules: BattleRules, *, spread: bool = False) -> Procedure[Battle]:
    """Make one district's combat roll, and return the battle after its losses.

    With `spread`, the loser is not asked which units take them.
    """
    if place not in battle.combats(rules):
        raise Refusal(f"No combat roll is due in {rules.called(place)}.")
    successes = {}
    for side in battle.side, battle.side.other:
        roll = yield from _roll(side, f"combat in {rules.called(place)}", battle.power(place, side, rules))
        successes[side] = roll.successes
        yield Note.of(RULE, "side-rolls", roll, place=rules.called(place), side=side, successes=roll.successes)
    battle, loser = battle.but(fought=(*battle.fought, place)), min(Side, key=successes.__getitem__)
    if not (losses := successes[loser.other] - successes[loser]):
        yield Note.of(RULE, "stalemate")
        return battle
    yield Note.of(RULE, "side-loses", side=loser, losses=losses)
    units = battle.at(place, loser, rules)
    shares = _spread(units, losses, Counter(), rules) if spread else (yield from _share(units, losses, rules))
    for unit in units:
        if shares[unit]:
            battle = yield from _suffer(battle, unit, shares[unit], rules)
    return battle


def _roll(side: Side, why: str, dice: int) -> Procedure[Roll]:
    """Roll so many dice for a side. Any kind would do, and Program Dice have no banes to distract."""
    return throw(f"The {side}", why, (Kind.PROGRAM,) * dice)


def _share(units: Sequence[Unit], losses: int, rules: BattleRules) -> Procedure[Counter[Unit]]:
    """Return the losses by unit, as the loser places them. It is not asked if that would make no difference."""
    shares, singly = Counter[Unit](), False
    while left := losses - shares.total():
        room = {unit: room for unit in units if (room := unit.power(rules) - shares[unit])}
        if len(room) == 1 or left >= sum(room.values()):
            return _spread(units, left, shares, rules)
        options: dict[Option, Counter[Unit]] = {}
        if left > 1:
            spread = _spread(units, left, shares, rules) - shares
            hint = ", ".join(f"{unit.marker} takes {points}" for unit, points in spread.items())
            options[Option("spread", "Spread them", hint)] = spread
        unlike = {(unit.troop, unit.losses, shares[unit]): unit for unit in reversed(room)}
        for unit in sorted(unlike.values(), key=lambda unit: -rules.troops[unit.troop].armor):
            points = 1 if singly else min(left, room[unit])
            hint = f"Attack Power {room[unit]}, Armor {rules.troops[unit.troop].armor}"
            options[Option(unit.marker, f"{unit.marker} takes {points}", hint)] = Counter({unit: points})
        if left > 1 and not singly:
            options[Option("singly", "Point by point")] = Counter()
        question = f"Who takes {counted(left, 'loss')} in {rules.called(units[0].place)}?"
        placed = yield from pick(f"The {units[0].side(rules)}", RULE, question, options)
        shares, singly = shares + placed, singly or not placed
    return shares


def _spread(units: Sequence[Unit], losses: int, placed: Counter[Unit], rules: BattleRules) -> Counter[Unit]:
    """Return the losses by unit, with each further point placed where it is least likely to tell.

    That is on a unit with room, the fewest so far and the best Armor.
    """
    shares = placed.copy()

    def cost(unit: Unit) -> tuple[int, ...]:
        room = unit.power(rules) - shares[unit]
        return max(0, 1 - room), shares[unit], -rules.troops[unit.troop].armor, -room

    for _ in range(losses):
        shares[min(units, key=cost)] += 1
    return shares


def _suffer(battle: Battle, unit: Unit, points: int, rules: BattleRules) -> Procedure[Battle]:
    roll = yield from _roll(unit.side(rules), f"{unit.marker}’s Armor", rules.troops[unit.troop].armor)
    lost, power = max(0, points - roll.successes), unit.power(rules)
    yield Note.of(
        RULE,
        "unit-suffers",
        roll if roll.dice else None,
        marker=unit.marker,
        points=points,
        stopped=points - lost,
        left=max(0, power - lost),
    )
    return battle.without(unit) if lost >= power else battle.with_units([unit.but(losses=unit.losses + lost)])
