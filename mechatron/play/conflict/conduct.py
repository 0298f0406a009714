"""A unit's whole turn, played by its tactics: whom to go for, when to close in, and when to take cover or flee.

The GM's screen and the forecast's reference engine both play their turns here.
"""

from collections import Counter
from collections.abc import Mapping

from mechatron.dice import Note, Procedure
from mechatron.dice.procedure import at_random
from mechatron.play import conditions, gate, uses
from mechatron.play.conflict import attacks, movement, overwatch, places
from mechatron.play.conflict.arsenal import Arm, Arsenal, can_move, spare_maneuvers
from mechatron.play.conflict.tactics import Tactics
from mechatron.play.damage import hazards
from mechatron.play.deed import UNAIDED
from mechatron.play.energy.activation import check_commanded, cost
from mechatron.play.gear import ammunition, handling, pincers
from mechatron.play.programs import planning
from mechatron.play.stage import Actor
from mechatron.refusal import Refusal
from mechatron.robot import Tool
from mechatron.robot.unit import Status
from mechatron.rulebook import Range

RULE = "Tactics"
AT_RANDOM = "Which enemy"  # why dice are rolled for a target
_LONG_FIGHT = 16  # hits on an unarmored enemy, which is twice as many as a lock takes to break even
Enemies = Mapping[Actor, int]  # those who are still in the fight, each with the damage that it takes to put it out


def is_armed(actor: Actor, tactics: Tactics, enemies: Enemies) -> bool:
    """Return whether a unit has an attack that can harm one of these enemies, at some range, once it is free to act."""
    if actor.sheet.barring() or any(t.item.place == "dropped" and t.as_weapon for t in actor.sheet.belongings.values()):
        return True
    if not _is_commanded(actor, tactics):
        return bool(actor.sheet.npc and actor.stage[actor.sheet.npc.owner or actor.id].sheet.barring())
    return Arsenal(actor, tactics).can_harm(enemies)


def is_worth_targeting(actor: Actor, tactics: Tactics, enemy: Actor) -> bool:
    """Return whether a unit has Target, and an enemy will last long enough for a lock to repay the action.

    That takes much armor, or many points for each on the unit's side. Damage to the enemy never makes it true.
    """
    if tactics.targets == "never" or not actor.sheet.levels.get("Target"):
        return False
    sheet, own = enemy.sheet, actor.sheet
    points = tactics.margin(sheet) if sheet.living else sum(sheet.scores.values())
    points *= sheet.block.resilience if sheet.block else 1
    side = sum(actor.allied(other) for other in actor.stage.combatants if actor.sees(other))
    damage = max((own.weapon_damage(tool.weapon) for tool in own.weapons.values() if tool.weapon), default=0)
    return tactics.targets == "always" or points >= side * damage * (_LONG_FIGHT - sheet.armor)


def take_turn(actor: Actor, tactics: Tactics, enemies: Enemies) -> Procedure[None]:
    """Play a unit's go by its tactics, after any shot from overwatch. It ends early at whatever the rules refuse."""
    if not gate.has_action(actor) or actor.sheet.out or actor.sheet.barring("actions"):
        return
    try:
        standing = tactics.margin(actor.sheet)
        yield from overwatch.interrupt(actor)
        if actor.sheet.out or (standing and not tactics.margin(actor.sheet)):
            return
        if not (yield from _recover(actor)) or not _is_commanded(actor, tactics) or not enemies:
            return
        if tactics.would_flee(actor.sheet) and can_move(actor) and gate.can_roll(actor, "Move"):
            yield from _flee(actor, enemies)
        else:
            yield from _fight(actor, tactics, enemies)
    except Refusal as why_not:
        yield Note.of(RULE, "stymied", who=actor, reason=str(why_not))


def _recover(actor: Actor) -> Procedure[bool]:
    """Have a unit get free, get up, and pick up or crank a weapon. Return whether it can still attack."""
    yield from conditions.let_go(actor)
    if actor.sheet.barring("exertion") or (
        actor.sheet.barring("movement", despite=Status.PRONE) and actor.sheet.can_use("Force")
    ):
        for condition in conditions.escapable(actor, actor)[:1]:
            yield Note.of(RULE, "struggles", who=actor)
            yield from conditions.break_free(actor, actor, condition, UNAIDED)
        return False
    if actor.sheet.condition(Status.PRONE) and spare_maneuvers(actor) > 0 and can_move(actor, despite=Status.PRONE):
        yield from movement.get_up(actor)
    for thing in actor.sheet.belongings.values():
        if thing.item.place == "dropped" and thing.as_weapon and spare_maneuvers(actor) > 0:
            yield from handling.draw(actor, thing)
    for thing in ammunition.unloaded(actor.sheet):
        if thing.item.power == "crank" and thing.item.place != "carried":
            yield from ammunition.reload(actor, thing)
            return False
    return True


def _flee(actor: Actor, enemies: Enemies) -> Procedure[None]:
    """Have a unit back away from the nearest enemy, if a spare maneuver takes it clear of them all, and flee."""
    first, *others = sorted(enemies, key=lambda enemy: movement.distance_to(actor, enemy).band)
    start = movement.distance_to(actor, first)
    alone = not others or not actor.reaches(others[0], start) or actor.stage.scene.ground.places
    if (
        alone
        and start is not Range.DISTANT
        and movement.step_cost(actor, start, start.steps(1)) <= spare_maneuvers(actor)
    ):
        yield from movement.step(actor, first, 1)
    yield Note.of(RULE, "flees", who=actor)
    yield from movement.flee(actor, UNAIDED)


def _fight(actor: Actor, tactics: Tactics, enemies: Enemies) -> Procedure[None]:
    arsenal = Arsenal(actor, tactics)
    target = yield from _whom(arsenal, enemies)
    if actor.combatant and actor.combatant.quarry != target.id:
        actor.mark(quarry=target.id)
    advancing = tactics.closes_in and not arsenal.proper(target)
    if advancing and _can_approach(actor, target):
        yield from _approach(actor, target)
        arsenal = Arsenal(actor, tactics)
    elif tactics.takes_cover and (kind := _cover(arsenal, target)):
        yield from movement.take_cover(actor, kind)
        arsenal = Arsenal(actor, tactics)
    if not gate.has_action(actor) or actor.sheet.out:  # in the dark, a step can do damage
        return
    if _would_target(actor, tactics, target, enemies):
        yield Note.of(RULE, "locks-on", who=actor, other=target)
        yield from planning.target(actor, target, UNAIDED)
    elif arm := arsenal.best(target):
        yield from _attack(arsenal, arm, target)
    else:
        while advancing and _can_approach(actor, target):
            yield from _approach(actor, target)


def _whom(arsenal: Arsenal, enemies: Enemies) -> Procedure[Actor]:
    """Return the enemy in reach that the tactics prefer, or else one of the nearest. Of equals it is the first.

    The one that it has Targeted comes first, and then the one that it remembers, even out of reach if it closes in.
    """
    actor, tactics = arsenal.actor, arsenal.tactics
    kept = [lock.other for lock in actor.sheet.conditions(Status.TARGETING)]
    kept += [actor.combatant.quarry] if tactics.remembers and actor.combatant else []
    known = [enemy for id in kept for enemy in enemies if enemy.id == id]
    friends = (ally for ally in actor.allies if tactics.margin(ally.sheet)) if tactics.spreads else ()
    crowd = Counter(friend.combatant.quarry for friend in friends if friend.combatant)

    def band(enemy: Actor) -> int:
        return movement.distance_to(actor, enemy).band

    def preference(enemy: Actor) -> tuple[int, ...]:
        spread = (band(enemy) > 0, crowd[enemy.id]) if tactics.spreads else ()
        margin = {"strongest": -enemies[enemy], "random": 0}.get(tactics.target, enemies[enemy])
        return *spread, band(enemy) if tactics.target == "nearest" else 0, margin

    ranked = sorted(enemies, key=preference)
    in_reach = next(filter(arsenal.proper, [*known, *ranked]), None)
    first = in_reach or next(iter(known if tactics.closes_in else ()), None) or min(ranked, key=band)
    if tactics.target != "random" or first in known:
        return first
    equals = filter(arsenal.proper, ranked) if in_reach else (e for e in ranked if band(e) == band(first))
    return (yield from at_random(actor, AT_RANDOM, list(equals)))


def _can_approach(actor: Actor, target: Actor) -> bool:
    start = movement.distance_to(actor, target)
    return start is not Range.ARMS_LENGTH and movement.can_pace(actor, start, -1) and can_move(actor)


def _approach(actor: Actor, target: Actor) -> Procedure[None]:
    """Move a unit a range band nearer to its target, which among named places is towards the target's."""
    scene = actor.stage.scene
    if scene.ground.places and not actor.reaches(target, Range.NEAR):
        there = scene.position(target.id)
        if there.off is Range.NEAR and there != scene.position(actor.id):
            return places.go(actor, scene.ground.place(there.place))
    return movement.step(actor, target, -1)


def _cover(arsenal: Arsenal, target: Actor) -> str | None:
    """Return the kind of cover that a unit can take without giving up its attack, unless it is in close combat."""
    actor, arm = arsenal.actor, arsenal.best(target)
    shoots = not isinstance(arm, Tool) or (arm.weapon and arm.weapon.ranged and arsenal.readying(arm) < arsenal.spare)
    exposed = not actor.sheet.condition(Status.COVER) and not actor.reaches(target, Range.ARMS_LENGTH)
    able = shoots and exposed and arsenal.spare > 0 and can_move(actor)
    return next(iter(places.cover_at_hand(actor)), None) if able else None


def _would_target(actor: Actor, tactics: Tactics, target: Actor, enemies: Enemies) -> bool:
    """Return whether a unit spends its action on Target. Any other enemy would gain by it, so it waits for the last."""
    if not is_worth_targeting(actor, tactics, target) or (len(enemies) > 1 and tactics.targets != "always"):
        return False
    locked = {lock.other for lock in actor.sheet.conditions(Status.TARGETING)}
    failed = any(lost.other == target.id for lost in actor.sheet.conditions(Status.NO_LOCK))
    able = gate.can_roll(actor, "Target") and not hazards.blind(actor)
    return able and not failed and not any(enemy.id in locked for enemy in enemies)


def _attack(arsenal: Arsenal, arm: Arm, target: Actor) -> Procedure[None]:
    actor = arsenal.actor
    if not isinstance(arm, Tool):
        yield Note.of(RULE, "attacks", who=actor, other=target, means=arm.source)
        yield from uses.make(actor, arm, target)
        return
    assert arm.weapon
    distance = movement.distance_to(actor, target)
    aim = arsenal.tactics.aims and arm.weapon.ranged and arsenal.spare > arsenal.readying(arm)
    if arm.slot is not None and ammunition.lacks(actor.sheet, arm):
        yield from ammunition.reload(actor, pincers.belonging(actor, arm.slot))
    yield Note.of(RULE, "attacks", who=actor, other=target, means=arm.label)
    yield from attacks.attack(attacks.Attack(actor, target, arm.label, distance), aim=aim)


def _is_commanded(actor: Actor, tactics: Tactics) -> bool:
    """Return whether a unit is free to act, which a drone is only if its owner can spare what the order takes."""
    try:
        command = check_commanded(actor)
    except Refusal:
        return False
    return not command or cost(*command) <= tactics.spare_energy(command[0].sheet)
