"""The course of the battle: its turns and reinforcements, who controls what and at what cost, and how it ends."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from mechatron.collective.battle import Battle, Unit
from mechatron.collective.combat import RULE, combat_roll
from mechatron.collective.levels import WHO, Collective
from mechatron.dice import Note, Procedure, run
from mechatron.dice.procedure import at_random, d6
from mechatron.refusal import Refusal
from mechatron.rulebook.battle import BattleRules, Side, Troop

War: TypeAlias = tuple[Battle, Collective]


def deployment(rules: BattleRules) -> Battle:
    """Return the battle as it would begin, with the civilians and the first turn's forces on the map."""
    return run(_deploy(rules))


def begin(collective: Collective, rules: BattleRules) -> Procedure[War]:
    """Deploy the forces and see which districts they take, and return the battle and the Collective."""
    battle = yield from _deploy(rules)
    return (yield from _take_stock(battle, collective, rules, rules.districts))


def move(battle: Battle, markers: Sequence[str], to: str, rules: BattleRules) -> Procedure[Battle]:
    """Move the units with these markers to a neighboring district, and return the battle."""
    after = battle.moved(markers, to, rules)
    yield Note.of(RULE, "units-move", markers=markers, several=len(markers) > 1, place=rules.called(to))
    return after


def fight(
    battle: Battle, collective: Collective, rules: BattleRules, place: str, *, spread: bool = False
) -> Procedure[War]:
    """Make one district's combat roll, after which the side can move no more. Return the battle and the Collective."""
    battle.check_under_way()
    battle = yield from combat_roll(battle, place, rules, spread=spread)
    return (yield from _take_stock(battle, collective, rules, [place]))


def hand_over(battle: Battle, collective: Collective, rules: BattleRules, *, spread: bool = False) -> Procedure[War]:
    """Make the combat rolls that are still due, and let the other side act."""
    battle.check_under_way()
    while due := battle.combats(rules):
        battle, collective = yield from fight(battle, collective, rules, due[0], spread=spread)
    if not battle.ending:
        battle, collective = yield from _take_stock(battle, collective, rules, rules.districts)
    if battle.ending:
        return battle, collective
    battle = battle.with_units(unit.but(moved=False) for unit in battle.units).but(side=battle.side.other, fought=())
    if battle.side is Side.DEFENDERS:
        yield Note.of(RULE, "defenders-act", turn=battle.turn)
        return battle, collective
    battle = yield from _open_turn(battle.but(turn=battle.turn + 1), rules)
    return (yield from _take_stock(battle, collective, rules, rules.districts))


def override(battle: Battle, collective: Collective, rules: BattleRules, marker: str, power: int) -> Procedure[War]:
    """Set a unit's Attack Power, for what the players' robots do between turns. At 0 it is defeated."""
    battle.check_under_way()
    unit = battle.unit(marker)
    if not 0 <= power <= (full := rules.troops[unit.troop].attack_power):
        raise Refusal(f"{marker}’s Attack Power runs from 0 to {full}.")
    yield Note.of("GM’s call", "power-set", marker=marker, power=power)
    if power:
        return battle.with_units([unit.but(losses=full - power)]), collective
    return (yield from _take_stock(battle.without(unit), collective, rules, [unit.place]))


def _deploy(rules: BattleRules) -> Procedure[Battle]:
    marker = rules.troops[Troop.CIVILIANS].marker
    inhabited = (place for place, district in rules.districts.items() if not district.ruins)
    civilians = tuple(Unit(marker=f"{marker}{place}", troop=Troop.CIVILIANS, place=place) for place in inhabited)
    return _open_turn(Battle(units=civilians), rules)


def _open_turn(battle: Battle, rules: BattleRules) -> Procedure[Battle]:
    yield Note.of(RULE, "attackers-act", turn=battle.turn, first=battle.turn == 1)
    for force in (force for force in rules.forces.values() if battle.turn in force.turns):
        arrivals: list[Unit] = []
        for troop, number in force.units.items():
            earlier = sum(unit.troop is troop for unit in (*battle.units, *battle.defeated))
            markers = (f"{rules.troops[troop].marker}{earlier + n + 1}" for n in range(number))
            arrivals += (Unit(marker=marker, troop=troop, place=force.district) for marker in markers)
        if arrivals:
            yield Note.of(
                "Order of battle",
                "force-arrives",
                force=force.name,
                place=rules.called(force.district),
                markers=[unit.marker for unit in arrivals],
            )
        battle = battle.but(units=(*battle.units, *arrivals))
    return battle


def _take_stock(battle: Battle, collective: Collective, rules: BattleRules, places: Iterable[str]) -> Procedure[War]:
    """Scatter stray monsters, give these districts to whoever is alone in them, and see whether the battle ends."""
    for stray in battle.strays():
        yield Note.of(RULE, "scatters", marker=stray.marker)
        battle = battle.without(stray)
    for place in (place for place in places if place in rules.districts):
        present = [side for side in Side if battle.at(place, side, rules)]
        if present == [Side.ATTACKERS] and place not in battle.held:
            battle, collective = yield from _capture(battle, collective, rules, place)
        elif present == [Side.DEFENDERS] and place in battle.held:
            yield Note.of("Districts", "district-won-back", place=rules.called(place))
            battle = battle.but(held=tuple(other for other in battle.held if other != place))
    return (yield from _ending(battle, rules)), collective


def _capture(battle: Battle, collective: Collective, rules: BattleRules, place: str) -> Procedure[War]:
    again, district = place in battle.sacked, rules.districts[place]
    yield Note.of(
        "Districts",
        "district-falls",
        place=rules.called(place),
        name=district.name,
        again=again,
        district=f"{rules.called(place)} ({district.name})",
    )
    battle, before = battle.but(held=(*battle.held, place)), sum(collective.levels.values())
    if again:
        return battle, collective
    for dev in district.devs:
        roll = yield from d6(WHO, f"the loss of {dev.label}", rules.dev_dice)
        level, collective = collective.levels[dev], collective.moved(dev, -sum(roll.faces), f"District {place} falls")
        yield Note.of("Districts", "level-changes", roll, dev=dev.label, before=level, after=collective.levels[dev])
    return battle.but(sacked=battle.sacked | {place: before - sum(collective.levels.values())}), collective


def _ending(battle: Battle, rules: BattleRules) -> Procedure[Battle]:
    if len(battle.held) == len(rules.districts):
        yield Note.of(RULE, "conquest")
        return battle.but(ending="conquest")
    if (left := battle.mutants_left(rules)) > rules.gigalodon_at:
        return battle
    yield Note.of(RULE, "gigalodon", left=left)
    last = [unit for unit in battle.units if unit.troop is Troop.MUTANTS]
    lairs = list(dict.fromkeys(unit.place for unit in last))
    return battle.but(ending="gigalodon", lair=(yield from at_random("The GM", "a secret", lairs)) if lairs else None)
