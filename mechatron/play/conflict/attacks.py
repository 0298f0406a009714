"""Assault and Shoot: whether an attack can be made, its pool, and its roll."""

from __future__ import annotations  # or those of the inner functions are evaluated for each attack

from dataclasses import dataclass, replace

from mechatron.dice import Note, Option, Procedure, Roll, Source
from mechatron.dice.procedure import pick
from mechatron.play import gate, rolls
from mechatron.play.conflict import blows, defense, movement, strike, stunts, turns
from mechatron.play.conflict.strike import Strike
from mechatron.play.damage import hazards
from mechatron.play.damage.armor import Protection
from mechatron.play.deed import UNAIDED, Intent
from mechatron.play.energy.activation import enhancements, offer
from mechatron.play.gate import Takes
from mechatron.play.gear import ammunition, pincers
from mechatron.play.scene import SNEAK_TURN
from mechatron.play.stage import Actor
from mechatron.refusal import Refusal
from mechatron.robot import Condition, Tool
from mechatron.robot.rolls import pay, reroll, will_push
from mechatron.robot.unit import Status
from mechatron.rulebook import Event, Range, Trait
from mechatron.rulebook.effects import Pins
from mechatron.rulebook.entries import Weapon
from mechatron.rulebook.names import find


@dataclass(frozen=True)
class Attack:
    """One unit's attack on another, as it was declared."""

    attacker: Actor
    target: Actor
    label: str  # of the weapon
    distance: Range
    intent: Intent = UNAIDED
    pin: bool = False
    full_auto: bool = False
    from_ambush: bool = False  # it is a hidden NPC's free action, for which the table has no turn of its own

    @property
    def tool(self) -> Tool:
        weapons = self.attacker.sheet.weapons
        return weapons.get(self.label) or weapons[find(self.label, weapons, "weapon at hand")]

    @property
    def weapon(self) -> Weapon:
        weapon = self.tool.weapon
        assert weapon
        return weapon

    @property
    def grappling(self) -> bool:
        return self.target in gate.held_by(self.attacker)

    @property
    def unaware(self) -> bool:
        """Whether the target does not expect the attack, as it never does one from ambush."""
        return self.from_ambush or _is_unaware(self.target)

    @property
    def strike(self) -> Strike:
        """The attack's dice as things stand. It is refused if the weapon does not reach, or not work on the target."""
        attacker, target, weapon = self.attacker, self.target, self.weapon
        return Strike.of(
            weapon,
            self.distance,
            Protection.of(target.sheet),
            attacker.rules,
            damage=blows.damage_of(attacker, target, weapon),
            aim=strike.aim_of(attacker.sheet),
            target=strike.states(target.sheet, unaware=self.unaware),
            name=target.name,
        )


def attack(planned: Attack, *, aim: bool = False) -> Procedure[None]:
    """Play a declared attack: any maneuver to close in, draw or aim, the action, and a second blow if one can be had.

    >>> from mechatron import robot
    >>> from mechatron.dice import RandomDice, play
    >>> from mechatron.play import Scene, Stage
    >>> from mechatron.play.conflict.tactics import CAUTIOUS
    >>> rani = robot.load("data/demo/rani.json")
    >>> stage = Stage(Scene({"rani": rani, "twin": rani.but(name="Twin")}))
    >>> punch = Attack(stage["rani"], stage["twin"], "Unarmed", Range.ARMS_LENGTH)
    >>> play(attack(punch), RandomDice(1), CAUTIOUS.plainly).notes[1].text
    'Rani NON-836 hits Twin for 1 damage.'
    """
    attacker = planned.attacker
    if attacker.combatant and attacker.hidden:
        planned = replace(planned, from_ambush=attacker.combatant.sneaking)
        turns.take_sides(attacker.stage, attacker)
    on_watch = bool(attacker.sheet.condition(Status.OVERWATCH)) and planned.weapon.program == "Shoot"
    if not on_watch:
        gate.check_up(attacker)
        planned = yield from _close_in(planned)
    if aim:
        if not planned.weapon.ranged:
            raise Refusal("Only a ranged weapon can be aimed.")
        yield from take_aim(attacker, planned.tool)
    program = planned.weapon.program
    yield from _resolve(planned, "saved action" if on_watch else "action")
    if planned.target.sheet.out or not any(enhancements(attacker, "strikes again", program)):
        return
    again = replace(planned, intent=planned.intent.but(helpers=()))
    if is_legal(again):
        question = f"Attack {attacker.name_for(planned.target)} a second time?"
        _, strikes = yield from offer(attacker, "strikes again", question, program=program)
        if strikes and is_legal(again):
            yield from _resolve(again, "no time")


def take_aim(actor: Actor, tool: Tool | None = None) -> Procedure[None]:
    """Spend a maneuver on aiming, for a bonus to the next shot. A weapon that is named is taken in hand first."""
    if tool and tool.slot is not None:
        yield from pincers.ready(actor, tool.slot)  # first, since any later maneuver would spoil the aim
    gate.spend_maneuvers(actor, "Aiming")
    bonus = strike.aim_bonus(actor.rules, from_cover=bool(actor.sheet.condition(Status.COVER)))
    actor.impose(Condition(name=Status.AIMING, value=bonus))
    yield Note.of("Aiming", "aims", who=actor, bonus=bonus)


def is_legal(planned: Attack) -> bool:
    """Return whether an attack could be made as things stand, with no maneuver."""
    try:
        _check(planned)
        planned.attacker.sheet.pool(planned.weapon.program, planned.tool, *_sources(planned))
    except Refusal:
        return False
    slot = planned.tool.slot
    thing = None if slot is None else pincers.belonging(planned.attacker, slot)
    return not thing or (pincers.is_ready(thing) and thing.item.understood)


def closes_in(weapon: Weapon, start: Range) -> bool:
    """Return whether an attack with this weapon from this range begins by closing in.

    A maneuver takes a close combat weapon the last step, and a charge all the way.
    """
    if weapon.charge_from:
        return start is weapon.charge_from
    return not weapon.ranged and start.band == weapon.range.band + 1


def can_start(weapon: Weapon, start: Range) -> bool:
    """Return whether an attack with this weapon can begin at this range, with a maneuver to close in if need be."""
    return closes_in(weapon, start) or (not weapon.charge_from and weapon.range.reaches(start))


def _close_in(planned: Attack) -> Procedure[Attack]:
    attacker, weapon, start = planned.attacker, planned.weapon, planned.distance
    if weapon.charge_from and start is not weapon.charge_from:
        raise Refusal(f"{planned.tool.label} has to start from {weapon.charge_from} range.")
    if not closes_in(weapon, start):
        return planned
    if hazards.blind(attacker):
        raise Refusal(f"In the dark, {attacker} has to move to {weapon.range} before it attacks.")
    gate.check_can_move(attacker)
    gate.spend_maneuvers(attacker, f"Closing to {weapon.range}")
    movement.place(attacker, planned.target, weapon.range)
    yield Note.of(movement.RULE, "closes-in", who=attacker, other=planned.target)
    return replace(planned, distance=weapon.range)


def _check(planned: Attack) -> None:
    attacker, target, tool, weapon = planned.attacker, planned.target, planned.tool, planned.weapon
    gate.check_can_roll(attacker, weapon.program, tool, unbarred=True)
    gate.check_unbarred(attacker, "exertion", "actions")
    if not planned.grappling:
        gate.check_hands_free(attacker)
    elif not weapon.unarmed:
        raise Refusal("In a grapple, an attack has to be unarmed.")
    if lack := ammunition.lacks(attacker.sheet, tool):
        raise Refusal(f"{attacker}’s {tool.label} {lack}.")
    reach = attacker.rules.hazards.darkness_reach
    if hazards.blind(attacker, shooting=weapon.ranged) and not reach.reaches(planned.distance):
        raise Refusal(f"In the dark, nothing beyond {reach} range can be attacked.")
    if planned.pin and (weapon.ranged or not attacker.sheet.effects(Pins) or target.sheet.has(Trait.SWARM)):
        raise Refusal("Pinning takes an Armlock, close combat, and something to hold on to.")
    if planned.full_auto and not weapon.full_auto:
        raise Refusal(f"{tool.label} is not fully automatic.")


def _sources(planned: Attack) -> list[Source]:
    attacker = planned.attacker
    sources = [Source(name, effect.by) for name, effect in attacker.sheet.effects(Pins)] if planned.pin else []
    sources += planned.strike.modifications
    if planned.grappling:
        sources.append(Source("Grapple", attacker.rules.conflict.grapple_bonus))
    return [*sources, *_edge(attacker, planned.target)]


def throwing(attacker: Actor, target: Actor) -> list[Source]:
    """Return the modifications for throwing a charge at a target, which are those of a shot."""
    distance = attacker.range_to(target) or Range.NEAR
    defenseless = "defenseless" in strike.states(target.sheet, unaware=_is_unaware(target))
    shot = strike.shooting(distance, attacker.rules, aim=strike.aim_of(attacker.sheet), defenseless=defenseless)
    return [*shot, *_edge(attacker, target)]


def _is_unaware(target: Actor) -> bool:
    """Return whether a unit expects no attack at all: in a sneak attack, or outside a conflict."""
    return not target.combatant or target.stage.fight.turn == SNEAK_TURN


def _edge(attacker: Actor, target: Actor) -> list[Source]:
    """Return what any attack gains from sneaking up, and from either side's Target."""
    if not (attacker.sheet.unit.conditions or target.sheet.unit.conditions):
        return []
    sources = [Source(unseen.name, unseen.value) for unseen in attacker.sheet.conditions(Status.UNSEEN)]
    sources += [Source("Target", c.value) for c in attacker.sheet.conditions(Status.TARGETING) if c.other == target.id]
    if any(lock.other != attacker.id for lock in target.sheet.conditions(Status.TARGETING)):
        sources.append(Source("It is Targeting another", attacker.rules.special.target_exposure))
    return sources


def _resolve(planned: Attack, takes: Takes) -> Procedure[None]:
    attacker, target, tool, weapon = planned.attacker, planned.target, planned.tool, planned.weapon
    parry, elsewhere = None, dict[Actor, int]()

    def face_the_target() -> Procedure[None]:
        nonlocal parry
        if hazards.blind(attacker, shooting=weapon.ranged) and not planned.grappling:
            yield from hazards.find_in_the_dark(attacker, target)
        if weapon.ranged and planned.distance is Range.ARMS_LENGTH and not (planned.unaware or target.sheet.out):
            yield from rolls.leave_out(target, "whether it is defenseless, which would lift the penalty for the range")
        if not weapon.ranged:
            target.after(Event.ASSAULTED)
            parry = None if planned.grappling or planned.from_ambush else (yield from defense.declare(target, attacker))

    def fire(first: Roll) -> Procedure[Roll]:
        attacker.lift(*attacker.sheet.conditions(Status.UNSEEN))
        yield from ammunition.fire(attacker, tool, first)
        if planned.full_auto:
            return (yield from _full_auto(planned, first, elsewhere))
        return (yield from rolls.push(attacker, weapon.program, first, tool))

    _check(planned)
    if tool.slot is not None:
        yield from pincers.ready(attacker, tool.slot)  # first, since taking it in hand spoils an earlier aim
    successes = yield from rolls.roll(
        attacker,
        weapon.program,
        planned.intent,
        *_sources(planned),
        takes=takes,
        bodily=not planned.grappling,
        weapon=tool,
        meanwhile=face_the_target(),
        then=fire,
    )
    for victim, hits in {target: successes - sum(elsewhere.values()), **elsewhere}.items():
        if hits > 0 and parry:
            hits = yield from defense.defend(victim, attacker, parry, hits, planned.distance)
        if hits <= 0:
            yield Note.of(weapon.program, "misses", who=attacker, other=victim)
        elif planned.pin:
            yield from stunts.grapple(attacker, victim, min(pin.escape for _, pin in attacker.sheet.effects(Pins)))
        else:
            yield from blows.land(attacker, victim, tool, hits)


def _full_auto(planned: Attack, roll: Roll, elsewhere: dict[Actor, int]) -> Procedure[Roll]:
    """Push a roll as often as the shooter likes. What a push adds against another target is counted in `elsewhere`."""
    attacker, tool = planned.attacker, planned.tool
    attribute = attacker.sheet.program(planned.weapon.program).attribute
    others = [enemy for enemy in attacker.enemies if attacker.reaches(enemy, planned.weapon.range)]
    options = {
        Option(v.id if attacker.sees(v) else "unseen", attacker.name_for(v)): v for v in [planned.target, *others]
    }
    while _has_rounds(attacker, tool) and (yield from will_push(attacker.sheet, roll, attribute, tool, 1)):
        victim = yield from pick(attacker, "Full auto", "Who is this burst aimed at?", options)
        yield from ammunition.spend_round(attacker, tool)
        before, roll = roll.successes, (yield from reroll(attacker.sheet, roll))
        if victim is not planned.target:
            elsewhere[victim] = elsewhere.get(victim, 0) + roll.successes - before
    attacker.sheet = yield from pay(attacker.sheet, roll, attribute, tool)
    return roll


def _has_rounds(attacker: Actor, tool: Tool) -> bool:
    return tool.slot is None or attacker.sheet.unit.gear[tool.slot].uses != 0
