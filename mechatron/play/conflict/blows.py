"""What a hit with a weapon does."""

from mechatron.dice import Note, Option, Procedure
from mechatron.play.conflict import strike, stunts
from mechatron.play.damage.harm import Harm
from mechatron.play.damage.hazards import explode, wound
from mechatron.play.energy.activation import offer
from mechatron.play.stage import Actor
from mechatron.robot import Condition, Tool
from mechatron.robot.unit import Status
from mechatron.rulebook import Cause, Trait
from mechatron.rulebook.entries import Weapon


def harm_of(attacker: Actor, target: Actor, tool: Tool) -> Harm:
    """Return what a unit's hit with a weapon does to a target, before any stunt."""
    assert tool.weapon
    return strike.harm_of(tool.weapon, damage_of(attacker, target, tool.weapon), attacker)


def damage_of(attacker: Actor, target: Actor, weapon: Weapon) -> int:
    """Return a weapon's damage in this unit's pincers, with any bonus for having Targeted the target."""
    sheet = attacker.sheet
    bonuses = [lock.count for lock in sheet.conditions(Status.TARGETING) if lock.other == target.id]
    damage = sheet.weapon_damage(weapon)
    return damage and damage + sum(bonuses)


def land(attacker: Actor, target: Actor, tool: Tool, successes: int) -> Procedure[None]:
    """Play a hit with so many successes: its explosion, or else its stunts, damage and other effects."""
    weapon, harm = tool.weapon, harm_of(attacker, target, tool)
    assert weapon
    if weapon.blast_power:
        yield from explode(target, weapon.blast_power, harm)
        return
    extra = (yield from _spend_stunts(attacker, target, harm, successes - 1)) if harm.points else 0
    if weapon.unarmed:
        extra += (yield from offer(attacker, "adds damage", "A bare hit. Add to it?", "+{} damage"))[1]
    can_hold = not (weapon.ranged or target.sheet.condition(Status.GRAPPLED) or target.sheet.has(Trait.SWARM))
    if can_hold and (yield from offer(attacker, "grapples", f"Grapple {attacker.name_for(target)} too?"))[1]:
        yield from stunts.grapple(attacker, target)
    if harm.points:
        yield Note.of(
            weapon.program,
            "hits",
            who=attacker,
            other=target,
            damage=harm.points + extra,
            ignores_armor=harm.ignores_armor,
        )
        yield from wound(target, harm.of(harm.points + extra))
    if weapon.condition:
        rule = attacker.rules.conditions[weapon.condition]
        target.impose(Condition(name=rule.name, other=attacker.id if rule.held else None))
        yield Note.of(rule.name, "condition", who=target, condition=rule.name, effect=rule.about)
    if weapon.attaches and tool.slot is not None:
        attacker.change_item(tool.slot, place="gone")
    if weapon.decides:
        yield Note.of("GM’s call", "gm-decides", who=attacker, what=weapon.decides.rstrip("."))


def _spend_stunts(attacker: Actor, target: Actor, harm: Harm, left: int) -> Procedure[int]:
    """Spend a hit's stunts, and return the damage that they add. Damage takes all that are left, so it comes last."""
    each, taken = attacker.rules.conflict.damage_stunt, list[str]()
    also = ["shove"] if Cause.RANGED in harm.causes else ["shove", "grapple"]
    while left:
        damage = Option("damage", f"+{left * each} damage", f"{harm.points + left * each} in all")
        stunt = yield from stunts.spend(attacker, left, [damage, *stunts.tactical(attacker, target, taken, *also)])
        if stunt == "damage":
            yield Note.of("Stunts", "adds-damage", who=attacker, damage=left * each)
            return left * each
        yield from stunts.take(attacker, target, stunt)
        taken.append(stunt)
        left -= 1
    return 0
